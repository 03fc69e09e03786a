"""Changes to a run and its slots. Each holds the run's lock, so a pause, a resume and a worker never cross."""

from typing import Any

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


def queue(run: Run, state: str, slot_ids: list[int]) -> None:
    """Each open state has the handler of the same name."""
    enqueue(HANDLERS[state], slot_ids, batch=run.batch)


def steps_done(run: Run) -> int:
    """A slot takes two steps: its reply, and its score."""
    return run.slots.exclude(state=Slot.State.DRAW).count() + run.slots.exclude(state__in=Slot.OPEN).count()


def go(run: Run) -> None:
    """Queue whatever is open. Call it under the run's lock."""
    run.status, run.reason, run.finished_at = Run.Status.RUNNING, "", None
    run.started_at, run.head_start = timezone.now(), steps_done(run)
    run.save(update_fields=["status", "reason", "finished_at", "started_at", "head_start"])
    for state in Slot.OPEN:
        queue(run, state, list(run.slots.filter(state=state).order_by("pk").values_list("pk", flat=True)))
    Job.objects.filter(batch=run.batch).hurry()
    end_if_done(run)


def reopen(slot: Slot) -> None:
    Entry.objects.filter(slots=slot, status=Entry.Status.FAILED).update(status=Entry.Status.QUEUED, reason="")
    slot.state, slot.reason = Slot.State.DRAW if slot.needs_reply else Slot.State.SCORE, ""
    slot.save(update_fields=["state", "reason"])


def resume(run: Run, *, budget: float | None, concurrency: int) -> None:
    """Carry on, and try its failed calls again."""
    with locked(run.batch):
        run.budget, run.concurrency = budget, concurrency
        run.save(update_fields=["budget", "concurrency"])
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


def pause(run: Run, reason: str) -> bool:
    """No new call goes out. Those in flight land, and are kept."""
    with locked(run.batch):
        running = Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING)
        return bool(running.update(status=Run.Status.PAUSED, reason=reason))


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


def step_aside(job: Job, slot: Slot) -> bool:
    """Drop the job of a halted run, unless it was resumed meanwhile. A resume queues the slot again."""
    with locked(slot.run.batch):
        if Run.objects.filter(pk=slot.run_id, status=Run.Status.RUNNING).exists():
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
            status, reason, slot.state = Entry.Status.QUEUED, "", Slot.State.SCORE
            queue(run, slot.state, [slot.pk])
        call = {**reply.record(), "prompt_hash": digest(prompt)}
        attach(entry_for(slot, raw_hash=sha256(raw), call=call, cost=reply.cost, status=status, reason=reason), raw)
        slot.save(update_fields=["entry", "state"])


def finish(slot: Slot) -> None:
    with locked(slot.run.batch):
        Slot.objects.filter(pk=slot.pk).update(state=Slot.State.DONE, reason="")
        end_if_done(slot.run)


def fail(job: Job, reason: str) -> None:
    """Not the model's failure, so the score is missing until someone retries it."""
    run = Run.objects.get(slots=job.subject)
    # The entries' lock comes before the run's wherever both are held.
    with locked("entries"), locked(run.batch):
        # Gone before the lock is, so that a retry can queue the slot again at once.
        Job.objects.filter(pk=job.pk).delete()
        if slot := Slot.objects.filter(pk=job.subject, state__in=Slot.OPEN).first():
            record_failure(slot.entry_id or entry_for(slot).pk, reason)
            slot.state, slot.reason = Slot.State.FAILED, reason
            slot.save(update_fields=["entry", "state", "reason"])
            end_if_done(run)


def end_if_done(run: Run) -> None:
    if run.slots.filter(state__in=Slot.OPEN).exists():
        return
    status = Run.Status.CANCELLED if run.slots.filter(state=Slot.State.CANCELLED).exists() else Run.Status.DONE
    Run.objects.filter(pk=run.pk).update(status=status, reason="", finished_at=timezone.now())
    write_off(run.pk)
    for board in run.boards().order_by("pk"):
        freeze(board, run_id=run.pk)
    for suite, runner in runners().items():
        scored = Entry.objects.filter(slots__run=run, suite=suite, status=Entry.Status.SCORED)
        runner.afterwards(scored.defer("call").iterator())
