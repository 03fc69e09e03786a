"""Changes to a run and its slots. Each holds the run's lock, so a pause, a resume and a worker never cross."""

from typing import Any

from django.db.models import Q
from django.utils import timezone

from jobs.database import locked
from jobs.models import Job
from jobs.queue import HANDLERS, enqueue
from leaderboard.evidence.snapshots import freeze
from leaderboard.runs.ledger import write_off
from leaderboard.runs.models import Run, Slot
from leaderboard.runs.runner import Prompt
from leaderboard.runs.runners import runners
from scoring.hashing import digest, sha256
from scoring.provider.replies import Reply
from submissions.models import Entry, Origin
from submissions.progress import record_failure
from submissions.storage import attach

CANCELLED = "The run was cancelled before this was scored."
JUDGE_FAILURES_IN_A_ROW = 5


def queue(run: Run, state: str, slot_ids: list[int]) -> None:
    """Each open state has the handler of the same name."""
    enqueue(HANDLERS[state], slot_ids, batch=run.batch)


def queue_all(run: Run, state: str) -> None:
    queue(run, state, list(run.slots.filter(state=state).order_by("pk").values_list("pk", flat=True)))


def steps_done(run: Run) -> int:
    """A slot takes two steps: its reply, and its score."""
    return run.slots.exclude(state=Slot.State.DRAW).count() + run.slots.exclude(state__in=Slot.OPEN).count()


def go(run: Run) -> None:
    """Queue whatever is open. Call it under the run's lock."""
    run.status = Run.Status.RUNNING
    run.reason, run.resumes_itself = "", False
    run.started_at, run.finished_at = timezone.now(), None
    run.head_start = steps_done(run)
    run.save(update_fields=["status", "reason", "resumes_itself", "started_at", "finished_at", "head_start"])
    queue_all(run, Slot.State.SCORE)
    if run.slots.filter(state=Slot.State.DRAW).exists():
        enqueue(HANDLERS["try_judges"], [run.pk], batch=run.batch)
    Job.objects.filter(batch=run.batch).hurry()
    end_if_done(run)


def begin_drawing(job: Job, run: Run) -> None:
    """The judges have passed their trial."""
    with locked(run.batch):
        Job.objects.filter(pk=job.pk).cancel()
        queue_all(run, Slot.State.DRAW)


def set_tried(run: Run, judge: str, *, passed: bool) -> None:
    """A judge that has failed is tried again before any more is drawn."""
    with locked(run.batch):
        runs = Run.objects.filter(pk=run.pk)
        tried = set(runs.get().tried_judges)
        runs.update(tried_judges=sorted(tried | {judge} if passed else tried - {judge}))


def try_again(run: Run) -> None:
    """Carry on with a run that a provider blocked, unless staff have stopped it meanwhile."""
    with locked(run.batch):
        run.refresh_from_db()
        if run.status == Run.Status.PAUSED and run.resumes_itself:
            go(run)


def reopen(slot: Slot) -> None:
    Entry.objects.filter(slots=slot, status=Entry.Status.FAILED).update(status=Entry.Status.QUEUED, reason="")
    slot.state = Slot.State.DRAW if slot.needs_reply else Slot.State.SCORE
    slot.reason = ""
    slot.save(update_fields=["state", "reason"])


def resume(run: Run) -> None:
    """Carry on under the limits that `run` now has, and try its failed calls again."""
    with locked(run.batch):
        run.save(update_fields=["budget", "concurrency", "prices", "providers"])
        run.refresh_from_db()
        for slot in run.slots.filter(state__in=[Slot.State.FAILED, Slot.State.CANCELLED]).select_related("entry"):
            reopen(slot)
        go(run)


def retry(entry: Entry) -> None:
    """Try one failed entry again, under its run's budget. In a paused run it waits with the rest."""
    if not (slot := entry.slots.select_related("run", "entry").order_by("pk").last()):
        return
    with locked(slot.run.batch):
        reopen(slot)
        slot.run.refresh_from_db()
        if slot.run.status != Run.Status.PAUSED:
            go(slot.run)


def pause(run: Run, reason: str, *, resumes_itself: bool = False) -> bool:
    """No new call goes out. Those in flight land, and are kept. Any other pause outranks one that resumes itself."""
    going = Q(status=Run.Status.RUNNING)
    if not resumes_itself:
        going |= Q(status=Run.Status.PAUSED, resumes_itself=True)
    with locked(run.batch):
        runs = Run.objects.filter(going, pk=run.pk)
        if not runs.update(status=Run.Status.PAUSED, reason=reason, resumes_itself=resumes_itself):
            return False
        Job.objects.filter(batch=run.batch).waiting().cancel()
        return True


def cancel(run: Run) -> bool:
    with locked(run.batch):
        if not Run.objects.filter(pk=run.pk, status__in=[Run.Status.RUNNING, Run.Status.PAUSED]).exists():
            return False
        unscored = list(run.slots.filter(state__in=Slot.OPEN).exclude(entry=None).values_list("entry", flat=True))
        run.slots.filter(state__in=Slot.OPEN).update(state=Slot.State.CANCELLED)
        Job.objects.filter(batch=run.batch).waiting().cancel()
        end_if_done(run)
    for entry_id in unscored:
        record_failure(entry_id, CANCELLED)
    return True


def step_aside(job: Job, run: Run) -> bool:
    """Drop the job of a halted run, unless it was resumed meanwhile. A resume queues the slot again."""
    with locked(run.batch):
        if Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING).exists():
            return False
        Job.objects.filter(pk=job.pk).delete()
        return True


def entry_for(slot: Slot, **fields: Any) -> Entry:
    """The slot's entry with these fields. After a failed call there already is one."""
    if slot.entry_id:
        Entry.objects.filter(pk=slot.entry_id).update(**fields)
    else:
        place = {"suite": slot.suite, "task": slot.task, "contestant_id": slot.contestant_id, "attempt": slot.attempt}
        slot.entry = Entry.objects.create(origin=Origin.RUN, **place, **fields)
    assert slot.entry
    return slot.entry


def keep_reply(slot: Slot, prompt: Prompt, reply: Reply) -> None:
    """The first reply for a slot is the one that stands, even when the run was cancelled while it was in flight."""
    run, raw = slot.run, reply.text.encode()
    with locked(run.batch):
        slot = Slot.objects.get(pk=slot.pk)
        if not slot.needs_reply:
            return
        if slot.state == Slot.State.CANCELLED:
            status, reason = Entry.Status.FAILED, CANCELLED
        else:
            status, reason = Entry.Status.QUEUED, ""
            slot.state = Slot.State.SCORE
            queue(run, slot.state, [slot.pk])
        call = {**reply.record(), "prompt_hash": digest(prompt)}
        entry = entry_for(slot, raw_hash=sha256(raw), call=call, cost=reply.cost, status=status, reason=reason)
        attach(entry, raw)
        slot.save(update_fields=["entry", "state"])


def finish(slot: Slot) -> None:
    with locked(slot.run.batch):
        Slot.objects.filter(pk=slot.pk).update(state=Slot.State.DONE, reason="", finished_at=timezone.now())
        end_if_done(slot.run)


def fail(job: Job, reason: str, *, by_judge: bool = False) -> None:
    """Not the model's failure, so the score is missing until someone retries it."""
    run = Run.objects.get(slots=job.subject)
    # The entries' lock comes before the run's wherever both are held.
    with locked("entries"), locked(run.batch):
        # Gone before the lock is, so that a retry can queue the slot again at once.
        Job.objects.filter(pk=job.pk).delete()
        if slot := Slot.objects.filter(pk=job.subject, state__in=Slot.OPEN).first():
            record_failure(slot.entry_id or entry_for(slot).pk, reason)
            slot.state, slot.reason = Slot.State.FAILED, reason
            slot.finished_at = timezone.now()
            slot.save(update_fields=["entry", "state", "reason", "finished_at"])
            end_if_done(run)
        if by_judge and judging_keeps_failing(run):
            Run.objects.filter(pk=run.pk).update(tried_judges=[])
            pause(run, f"Judging failed for {JUDGE_FAILURES_IN_A_ROW} entries in a row. {reason}")


def judging_keeps_failing(run: Run) -> bool:
    judged = run.slots.filter(finished_at__gte=run.started_at, entry__outcome=Entry.Outcome.VALID)
    latest = judged.exclude(entry__raw_hash="").order_by("-finished_at")[:JUDGE_FAILURES_IN_A_ROW]
    return list(latest.values_list("state", flat=True)) == [Slot.State.FAILED] * JUDGE_FAILURES_IN_A_ROW


def final_status(run: Run) -> str:
    states = set(run.slots.values_list("state", flat=True).distinct())
    if Slot.State.CANCELLED in states:
        return Run.Status.CANCELLED
    return Run.Status.FAILED if states == {Slot.State.FAILED} else Run.Status.DONE


def end_if_done(run: Run) -> None:
    if run.slots.filter(state__in=Slot.OPEN).exists():
        return
    Run.objects.filter(pk=run.pk).update(
        status=final_status(run), reason="", resumes_itself=False, finished_at=timezone.now()
    )
    write_off(run.pk)
    for board in run.boards().order_by("pk"):
        freeze(board, run_id=run.pk)
    for suite, runner in runners().items():
        scored = Entry.objects.filter(slots__run=run, suite=suite, status=Entry.Status.SCORED)
        runner.afterwards(scored.defer("call").iterator())
