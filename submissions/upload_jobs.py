"""The uploads queue: render, then judge."""

import logging
from functools import partial

from jobs.database import db
from jobs.errors import Blocked, Retry, Wait
from jobs.models import Job, Queue
from jobs.queue import enqueue, handler
from scoring.engines import current_engine
from scoring.judges.choice import NoJudge
from scoring.judges.verdicts import JudgeClient
from scoring.provider.errors import CallFailed, ContentFiltered, ModelUnavailable, Unreachable
from scoring.provider.questions import Question
from scoring.provider.replies import Reply
from scoring.suite import suites
from scoring.svg.drawing import Drawing
from scoring.svg.refusal import Refusal
from scoring.svg.render import RenderFault
from submissions import places, progress, spending
from submissions.errors import Declined
from submissions.listing import uploads_of
from submissions.models import Entry
from submissions.motion import check_motion, queue_motion
from submissions.storage import remove_files
from submissions.visibility import flag_picture

logger = logging.getLogger(__name__)

# A worker holds hundreds of small drawings at once, so that the renderer's lanes can pick the quick ones out. It has
# the memory for only a few large ones, which therefore have a handler of their own.
LARGE_FILE_BYTES = 50_000
LARGE_DRAWING_CHARACTERS = 200_000
# Not until midnight, since the operator may raise the budget.
OVER_BUDGET_SECONDS = 600


class LargeDrawing(Exception):
    """A small file that grew large once its `use` elements were copied out."""


def queue_rendering(entry: Entry, *, large: bool = False) -> None:
    enqueue(render_large_upload if large else render_upload, [entry.pk], queue=Queue.UPLOADS, owner=entry.address_hash)


def cancel_work(entry: Entry) -> None:
    for work in render_upload, render_large_upload, check_motion:
        work.jobs.filter(subject=entry.pk).cancel()
    # A call that is under way will be billed, so its verdict is worth keeping. No further call is made.
    judge_upload.jobs.filter(subject=entry.pk).waiting().cancel()


def fail(entry: Entry, reason: str) -> None:
    progress.record_failure(entry.pk, reason)
    places.release(entry)


def give_up(job: Job) -> None:
    if entry := progress.load(job.subject):
        fail(entry, job.error)


def require_small(drawing: Drawing) -> None:
    if len(drawing.markup) + len(drawing.safe) > LARGE_DRAWING_CHARACTERS:
        raise LargeDrawing


async def render(entry_id: int, *, large: bool) -> None:
    if not (entry := await db(progress.load, entry_id)):
        return
    try:
        await progress.render_entry(entry, check=None if large else require_small)
    except LargeDrawing:
        await db(queue_rendering, entry, large=True)
    except Refusal as refusal:
        await db(fail, entry, refusal.message)
    except RenderFault as fault:
        raise Retry(str(fault)) from fault
    else:
        if not entry.check_only:
            await db(enqueue, judge_upload, [entry.pk], queue=Queue.UPLOADS, owner=entry.address_hash)


@handler("render_upload", window=600, per_owner=40, give_up=give_up)
async def render_upload(job: Job) -> None:
    await render(job.subject, large=False)


@handler("render_large_upload", window=32, per_owner=1, give_up=give_up)
async def render_large_upload(job: Job) -> None:
    await render(job.subject, large=True)


def wait_for_place(entry_id: int) -> None:
    """Raises Wait unless the judge may be called for this upload now."""
    if not (entry := progress.load(entry_id)):
        raise CallFailed("The entry was deleted.")
    try:
        # There is one example for the whole site, and it should never be kept waiting.
        day = places.today() if entry.example else places.claim(entry)
    except Declined:
        day = places.today() + places.DAY
    Entry.objects.filter(pk=entry_id).update(judge_on=day)
    if day > places.today():
        raise Wait(places.seconds_until(day))


async def ask_with_place(entry_id: int, question: Question) -> Reply:
    """Only a call to a provider comes here: a stored verdict or a free judge needs no place."""
    await db(wait_for_place, entry_id)
    try:
        return await spending.ask_within_budget(question)
    except spending.OverBudget:
        await db(Entry.objects.filter(pk=entry_id).update, judge_on=places.today() + places.DAY)
        raise Wait(OVER_BUDGET_SECONDS) from None


def hurry_copies(entry: Entry) -> None:
    """Other uploads of this picture now have a verdict to reuse, so they need not wait for a place or a budget."""
    judge_upload.jobs.filter(subject__in=uploads_of(entry.render_hash).values("pk")).hurry()


@handler("judge_upload", window=64, per_owner=60, give_up=give_up)
async def judge_upload(job: Job) -> None:
    entry = await db(progress.load, job.subject)
    if not entry or not entry.pending:
        return
    judge_client = JudgeClient(ask=partial(ask_with_place, entry.pk), since=job.created_at)
    try:
        engine = await db(current_engine, suites()[entry.suite], upload=True, free=entry.sample)
        score = await progress.judge_entry(entry, engine, judge_client)
    except ContentFiltered as error:
        await db(flag_picture, entry.render_hash, "The judge's content filter refused it.")
        await db(fail, entry, str(error))
    except (ModelUnavailable, Unreachable, NoJudge) as error:
        raise Blocked(str(error)) from error
    except CallFailed as error:
        await db(fail, entry, str(error))
    except Refusal as refusal:
        await db(fail, entry, refusal.message)
    except RenderFault as fault:
        raise Retry(str(fault)) from fault
    else:
        logger.info("Upload %s scored %g under %s.", entry.pk, score.value, engine)
        await db(places.release, entry)
        await db(hurry_copies, entry)
        await db(queue_motion, [entry])


@handler("purge_files", window=4)
async def purge_files(job: Job) -> None:
    await db(remove_files, job.subject)
