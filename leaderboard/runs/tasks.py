"""A slot's two jobs: asking for the reply, and scoring it."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.db.models import prefetch_related_objects
from django.dispatch import receiver

from jobs.database import db
from jobs.models import Job
from jobs.queue import Wait, handler
from leaderboard.runs import control
from leaderboard.runs.errors import Halted, RunError
from leaderboard.runs.gate import Meter
from leaderboard.runs.models import Call, Run, Slot
from leaderboard.runs.plans import MAX_CONCURRENCY
from leaderboard.runs.runner import Runner
from leaderboard.runs.runners import runner_for
from scoring.judges.verdicts import JudgeClient
from scoring.provider.client import persist
from scoring.provider.errors import CallFailed, ProviderBlocked
from scoring.provider.questions import Question
from submissions.models import Entry, Origin
from submissions.moderation import retry_requested

TEMPERATURE = 1.0


def give_up(job: Job) -> None:
    control.fail(job, job.error)


def load(slot_id: int, state: str) -> Slot | None:
    """With only the rows that this step reads, since a wide join costs more to build than to run."""
    related = ["contestant"] if state == Slot.State.DRAW else ["board", "entry"]
    slot = Slot.objects.select_related("run", "engine", *related).filter(pk=slot_id, state=state).first()
    if slot and slot.entry and slot.entry.report_id:
        prefetch_related_objects([slot.entry], "report")
    return slot


async def pinned_runner(slot: Slot) -> Runner:
    if not settings.PROVIDER_URL:
        raise RunError("The worker has no provider. Restart it with OPENROUTER_API_KEY set, then resume the run.")
    runner = await db(runner_for, slot.suite)
    upload = bool(slot.entry and slot.entry.origin == Origin.UPLOAD)
    if parts := runner.drift(slot.task, slot.engine.description, upload=upload):
        raise RunError(
            f"The worker's {' and '.join(parts)} is not what the run is pinned to. "
            "Restart it with the run's settings and version, then resume; or start a new run."
        )
    return runner


async def attend(job: Job, state: str, step: Callable[[Slot, Runner], Awaitable[None]]) -> None:
    if not (slot := await db(load, job.subject, state)):
        return
    try:
        if slot.run.status == Run.Status.RUNNING:
            await step(slot, await pinned_runner(slot))
            return
    except (RunError, ProviderBlocked) as error:
        await db(control.pause, slot.run, str(error))
    except CallFailed as error:
        await db(control.fail, job, str(error))
        return
    except Halted:
        pass
    if not await db(control.step_aside, job, slot):
        raise Wait(0)


@handler("draw", window=MAX_CONCURRENCY, give_up=give_up)
async def draw(job: Job) -> None:
    async def step(slot: Slot, runner: Runner) -> None:
        assert slot.contestant
        await runner.prepare(slot.task)
        prompt = runner.prompt(slot.task)
        question = Question(slot.contestant.model, *prompt, temperature=TEMPERATURE, effort=slot.contestant.effort)
        async with Meter(job, slot, Call.Purpose.DRAW) as meter:
            await db(control.keep_reply, slot, prompt, await persist(meter.ask, question))

    await attend(job, Slot.State.DRAW, step)


# The window is wide so that rendering can run ahead while draws have most of the places.
@handler("score", window=768, give_up=give_up)
async def score(job: Job) -> None:
    async def step(slot: Slot, runner: Runner) -> None:
        if slot.entry and slot.entry.visibility != Entry.Visibility.DELETED:
            async with Meter(job, slot, Call.Purpose.JUDGE) as meter:
                await runner.score(slot.entry, slot, JudgeClient(ask=meter.ask, since=job.created_at))
        await db(control.finish, slot)

    await attend(job, Slot.State.SCORE, step)


@receiver(retry_requested)
def retry_entry(entry: Entry, **kwargs: Any) -> None:
    control.retry(entry)
