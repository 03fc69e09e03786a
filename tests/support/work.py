"""Doing queued work inside the test's own process."""

from django.utils import timezone

from jobs.drain import drain
from jobs.models import Job, Queue
from jobs.schedules import SCHEDULED
from submissions.models import Entry
from submissions.uploads import submit


def work(*, hurry=False):
    """Run every due job. With `hurry`, jobs that are backing off or booked for later run now."""
    if hurry:
        Job.objects.update(due_at=timezone.now())
    for queue in Queue.values:
        drain(queue)


def housekeep():
    """Run every scheduled task once."""
    for task in SCHEDULED:
        task()


def scored_upload(svg, **fields):
    entry, _ = submit(svg.encode(), **fields)
    work()
    return Entry.objects.get(pk=entry.pk)
