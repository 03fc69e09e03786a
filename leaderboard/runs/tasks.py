"""A run's jobs: trying its judges, and then, for each slot, asking for the reply and scoring it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

from django.db.models import Min, prefetch_related_objects
from django.dispatch import receiver
from django.utils import timezone

from jobs.database import db
from jobs.errors import Wait
from jobs.models import Job
from jobs.queue import handler
from jobs.schedules import scheduled
from leaderboard.runs import control
from leaderboard.runs.errors import Halted, RunError
from leaderboard.runs.meter import Meter
from leaderboard.runs.models import MAX_CONCURRENCY, Call, Run, Slot
from leaderboard.runs.runner import Runner
from leaderboard.runs.runners import runner_for
from leaderboard.runs.trials import JudgeTrial, try_judge
from scoring.concurrency import together
from scoring.judges.verdicts import JudgeClient
from scoring.provider.client import LossLimit, persist
from scoring.provider.errors import CallFailed, PassingFault, ProviderBlocked
from scoring.provider.questions import Question
from submissions.models import Entry, Origin
from submissions.moderation import retry_requested

TEMPERATURE = 1.0
TRIAL_FAULTS = 2
JUDGE_OUTAGE = timedelta(minutes=5)
LEAVE_SECONDS = 1


def give_up(job: Job) -> None:
    control.fail(job, job.error)


def batches_for_others() -> list[str]:
    """Those of the runs whose calls this worker would send to other servers than they named."""
    runs = Run.objects.filter(status=Run.Status.RUNNING).only("providers")
    return [run.batch for run in runs if run.providers_missing_here()]


def load(slot_id: int, state: str) -> Slot | None:
    """With only the rows that this step reads, since a wide join costs more to build than to run."""
    related = ["contestant"] if state == Slot.State.DRAW else ["board", "entry"]
    slot = Slot.objects.select_related("run", "engine", *related).filter(pk=slot_id, state=state).first()
    if slot and slot.entry and slot.entry.report_id:
        prefetch_related_objects([slot.entry], "report")
    return slot


def pinned_runner(slot: Slot) -> Runner:
    """Raises Halted, Wait or RunError unless this worker may go on with the slot now."""
    if slot.run.status != Run.Status.RUNNING:
        raise Halted
    if slot.run.providers_missing_here():
        raise Wait(LEAVE_SECONDS)
    runner = runner_for(slot.suite)
    upload = bool(slot.entry and slot.entry.origin == Origin.UPLOAD)
    if parts := runner.drift(slot.task, slot.engine.description, upload=upload):
        raise RunError(
            f"The worker's {' and '.join(parts)} is not what the run is pinned to. "
            "Restart it with the run's settings and version, then resume; or start a new run."
        )
    return runner


@asynccontextmanager
async def pausing(job: Job, run: Run) -> AsyncIterator[None]:
    """Pauses the run for what only the operator can mend, and drops the job of a run that is halted."""
    try:
        yield
        return
    except (RunError, ProviderBlocked) as error:
        await db(control.pause, run, str(error), resumes_itself=isinstance(error, ProviderBlocked))
    except Halted:
        pass
    if not await db(control.step_aside, job, run):
        raise Wait(0)


def trials_of(run: Run) -> list[tuple[str, JudgeTrial]]:
    """One for each judge, with the suite that it is for."""
    first_slots = run.slots.filter(state=Slot.State.DRAW).values("suite").annotate(first=Min("pk")).values("first")
    trials: dict[str, tuple[str, JudgeTrial]] = {}
    for slot in Slot.objects.filter(pk__in=first_slots).select_related("run", "engine", "entry").order_by("pk"):
        for trial in pinned_runner(slot).trials(slot.task, slot.engine.description):
            trials.setdefault(trial.judge, (slot.suite, trial))
    return [found for judge, found in trials.items() if judge not in run.tried_judges]


def give_up_trials(job: Job) -> None:
    control.pause(Run.objects.get(pk=job.subject), job.error)


@handler("try_judges", window=16, give_up=give_up_trials, skip=batches_for_others)
async def try_judges(job: Job) -> None:
    run = await db(Run.objects.get, pk=job.subject)

    async def attempt(suite: str, trial: JudgeTrial) -> None:
        failed = f"The judge {trial.judge} failed its trial, so no drawing is asked for."
        async with Meter(job, run, suite, Call.Purpose.TRIAL) as meter:
            try:
                await try_judge(meter.ask, trial)
            except PassingFault as fault:
                if job.faults < TRIAL_FAULTS:
                    raise
                raise ProviderBlocked(f"{failed} {fault}") from fault
            except CallFailed as error:
                raise RunError(f"{failed} {error}") from error
        await db(control.set_tried, run, trial.judge, passed=True)

    async with pausing(job, run):
        await together(*(attempt(suite, trial) for suite, trial in await db(trials_of, run)))
        await db(control.begin_drawing, job, run)


def calls_lost(job: Job, run: Run) -> int:
    """One that is still on record as in flight was in the hands of a worker that died."""
    return run.calls.filter(job=job.pk, state__in=[Call.State.LOST, Call.State.WASTED, Call.State.FLYING]).count()


@handler("draw", window=MAX_CONCURRENCY, give_up=give_up, skip=batches_for_others)
async def draw(job: Job) -> None:
    if not (slot := await db(load, job.subject, Slot.State.DRAW)):
        return
    run, contestant = slot.run, slot.contestant
    assert contestant
    async with pausing(job, run), Meter(job, run, slot.suite, Call.Purpose.DRAW) as meter:
        runner = await db(pinned_runner, slot)
        prompt = runner.prompt(slot.task)
        question = Question(
            contestant.model, *prompt, temperature=TEMPERATURE, effort=contestant.effort, max_tokens=run.max_tokens
        )
        lost = await db(calls_lost, job, run) if job.faults or job.crashes else 0
        try:
            await runner.prepare(slot.task)
            reply = await persist(LossLimit(meter.ask, lost), question)
        except CallFailed as error:
            await db(control.fail, job, str(error))
        else:
            await db(control.keep_reply, slot, prompt, reply)


def judge_is_down(job: Job, run: Run, judge: str) -> bool:
    """Whether it has answered nobody for a long while, and is not only slowing us down."""
    if not job.failing_since or timezone.now() - job.failing_since < JUDGE_OUTAGE:
        return False
    return not run.calls.filter(model=judge, state=Call.State.BILLED, sent_at__gte=job.failing_since).exists()


# The window is wide so that rendering can run ahead while draws have most of the places.
@handler("score", window=768, give_up=give_up, skip=batches_for_others)
async def score(job: Job) -> None:
    if not (slot := await db(load, job.subject, Slot.State.SCORE)):
        return
    meter = Meter(job, slot.run, slot.suite, Call.Purpose.JUDGE)
    async with pausing(job, slot.run):
        runner = await db(pinned_runner, slot)
        try:
            if slot.entry and not slot.entry.deleted:
                async with meter:
                    await runner.score(slot.entry, slot, JudgeClient(ask=meter.ask, since=job.created_at))
        except PassingFault as fault:
            judge = meter.last_failed or meter.last_asked
            if await db(judge_is_down, job, slot.run, judge):
                await db(control.set_tried, slot.run, judge, passed=False)
                raise ProviderBlocked(f"The judge {judge} keeps failing. {fault}") from fault
            raise
        except CallFailed as error:
            await db(control.fail, job, str(error), by_judge=bool(meter.last_asked))
        else:
            await db(control.finish, slot)


@scheduled(minutes=1)
def resume_blocked_runs() -> None:
    """The only way to learn that a key, a balance or a server is mended is to try it. A refusal costs nothing."""
    for run in Run.objects.filter(status=Run.Status.PAUSED, resumes_itself=True):
        if not run.providers_missing_here():
            control.try_again(run)


@receiver(retry_requested)
def retry_entry(entry: Entry, **kwargs: Any) -> None:
    control.retry(entry)
