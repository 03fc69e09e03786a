"""Judging artifacts outside a run: those that were imported or sent back, and the samples."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from jobs.database import db, locked
from jobs.errors import Wait
from jobs.models import Job, after
from jobs.queue import enqueue, handler
from leaderboard.runs.models import Slot
from leaderboard.webapps.importing import store_samples
from leaderboard.webapps.models import Artifact
from scoring.browser.errors import JudgeFault
from scoring.browser.tasks import SUITES
from submissions import moderation
from submissions.listing import samples_wanted
from submissions.models import Entry
from submissions.progress import record_failure

LOOK_FOR_TOOLS_SECONDS = 300
# The sample drawings, which the home page shows, get the machine first.
SAMPLE_DELAY_SECONDS = 10


def give_up(job: Job) -> None:
    record_failure(job.subject, job.error)


# Wider than the shared judge, so that the browser stays open from one artifact to the next.
@handler("judge_artifact", window=8, give_up=give_up)
async def judge_artifact(job: Job) -> None:
    # Playwright is slow to import, and most processes never need it.
    from leaderboard.webapps.judging import ToolsMissing, judge_entry

    try:
        with suppress(JudgeFault):  # It is recorded, and waits for staff.
            await judge_entry(job.subject)
    except ToolsMissing as missing:
        raise Wait(LOOK_FOR_TOOLS_SECONDS) from missing


def queue_judging(entries: Iterable[Entry], *, delay: float = 0) -> None:
    ids = [entry.pk for entry in entries]
    with locked("entries"):
        Entry.objects.filter(pk__in=ids, status=Entry.Status.FAILED).update(status=Entry.Status.QUEUED, reason="")
        judge_artifact.jobs.filter(subject__in=ids).waiting().cancel()
        enqueue(judge_artifact, ids, at=after(delay))


def judging_jobs() -> QuerySet[Job]:
    """Those that will end by themselves, and not those that wait for Chromium or bubblewrap."""
    return judge_artifact.jobs.active()


def send_back(artifact: Artifact) -> None:
    """Have it judged again. One that a run still owes goes back to that run."""
    entry = artifact.entry
    if not (entry.slots.filter(state=Slot.State.FAILED).exists() and moderation.retry(entry)):
        queue_judging([entry])


@receiver(moderation.retry_requested)
def retry_import(entry: Entry, **kwargs: Any) -> None:
    if entry.suite in SUITES and not entry.slots.exists():
        queue_judging([entry])


def queue_samples() -> None:
    with locked("entries"):
        if samples_wanted():
            queue_judging(store_samples(), delay=SAMPLE_DELAY_SECONDS)


@handler("load_demo_apps")
async def load_sample_apps(job: Job) -> None:
    await db(queue_samples)
