"""The samples that a first local start loads."""

from django.conf import settings
from django.db import transaction

from jobs.models import Job
from jobs.queue import enqueue, handler
from leaderboard.imports.samples.loading import load_drawings
from leaderboard.tracks import tracks
from submissions.models import Entry


@handler("load_demo_drawings")
async def load_sample_drawings(job: Job) -> None:
    if not settings.PRODUCTION:
        await load_drawings()


@transaction.atomic
def queue_samples() -> bool:
    """Queue the samples if this is an empty local site."""
    if settings.PRODUCTION or Entry.objects.exists():
        return False
    for track in tracks():
        track.queue_samples()
    enqueue(load_sample_drawings, [0])
    return True
