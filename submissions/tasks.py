"""The uploads queue."""

import logging
from datetime import UTC, datetime, time

from django.utils import timezone

from jobs.database import db
from jobs.models import Job, Queue
from jobs.queue import Retry, enqueue, handler
from jobs.schedules import scheduled
from scoring.engines import current_engine
from scoring.judges.choice import NoJudge
from scoring.judges.verdicts import JudgeClient
from scoring.provider.errors import CallFailed
from scoring.suite import suites
from scoring.svg.refusal import Refusal
from scoring.svg.render import RenderFault
from submissions import progress
from submissions.models import Counter, Entry
from submissions.motion import queue_motion
from submissions.storage import remove_files

logger = logging.getLogger(__name__)


def give_up(job: Job) -> None:
    progress.record_failure(job.subject, job.error)


def queue_judging(entry: Entry) -> None:
    day_begins = datetime.combine(entry.judge_on or timezone.now(), time(), UTC)
    enqueue(judge_upload, [entry.pk], queue=Queue.UPLOADS, at=max(day_begins, timezone.now()))


# The window is wide because the renderer's own lanes decide what runs first.
@handler("render_upload", window=300, give_up=give_up)
async def render_upload(job: Job) -> None:
    if not (entry := await db(progress.load, job.subject)):
        return
    try:
        await progress.render_entry(entry)
    except Refusal as refusal:
        await db(progress.record_failure, entry.pk, str(refusal))
    except RenderFault as fault:
        raise Retry(str(fault)) from fault
    else:
        if not entry.check_only:
            await db(queue_judging, entry)


@handler("judge_upload", window=64, give_up=give_up)
async def judge_upload(job: Job) -> None:
    entry = await db(progress.load, job.subject)
    if not entry or not entry.pending:
        return
    try:
        engine = await db(current_engine, suites()[entry.suite], upload=True, free=entry.sample)
        score = await progress.judge_entry(entry, engine, JudgeClient(since=job.created_at))
        logger.info("Upload %s scored %g under %s.", entry.pk, score.value, engine)
        await db(queue_motion, [entry])
    except (CallFailed, Refusal) as error:
        await db(progress.record_failure, entry.pk, str(error))
    except (NoJudge, RenderFault) as fault:
        raise Retry(str(fault)) from fault


@handler("purge_files", window=4)
async def purge_files(job: Job) -> None:
    await db(remove_files, job.subject)


@scheduled(minutes=60)
def forget_counters() -> None:
    Counter.objects.filter(expires_at__lt=timezone.now()).delete()
