from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone


class Queue(models.TextChoices):
    UPLOADS = "uploads"
    RUNS = "runs"


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


class JobQuerySet(models.QuerySet["Job"]):
    """What other apps may ask of jobs. Only this app knows how leases work."""

    def due(self) -> Self:
        return self.filter(due_at__lte=timezone.now())

    def waiting(self) -> Self:
        """Those that no worker has."""
        return self.filter(lease="")

    def running(self) -> Self:
        return self.exclude(lease="").filter(due_at__gt=timezone.now())

    def failing(self) -> Self:
        """Those whose last try met a fault, which is in `error`."""
        return self.filter(faults__gt=0)

    def active(self) -> Self:
        """Those that are running, due or being retried, and not those that were put off until later."""
        return self.filter(~Q(lease="") | Q(faults__gt=0) | Q(due_at__lte=timezone.now()))

    def hurry(self) -> int:
        """Make the waiting ones due now."""
        return self.waiting().update(due_at=timezone.now())

    def cancel(self) -> None:
        """Remove them. One that is running gets `asyncio.CancelledError` within a second, if it is a coroutine."""
        self.delete()

    def still_running(self, *, job: OuterRef, attempt: OuterRef) -> Exists:
        """For rows that noted a job's id and its `attempt`: whether that attempt's worker still lives."""
        return Exists(self.running().filter(pk=job, lease=attempt))


class Job(models.Model):
    """Work that is still to do. The row goes when the work is done."""

    queue = models.CharField(max_length=10, choices=Queue)
    handler = models.CharField(max_length=120)
    subject = models.BigIntegerField(help_text="The id of the row to work on.")
    batch = models.CharField(max_length=40, blank=True, db_index=True)
    owner = models.CharField(max_length=64, blank=True, help_text="Owners take turns.")
    # A claim moves this forward, so a job whose worker died falls due again by itself.
    due_at = models.DateTimeField(default=timezone.now)
    lease = models.CharField(max_length=32, blank=True)
    faults = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0, help_text="Workers in a row that died while they had it.")
    failing_since = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["handler", "subject"], name="one_job_per_subject")]
        indexes = [models.Index(fields=["queue", "due_at"]), models.Index(fields=["queue", "handler", "due_at"])]

    def __str__(self) -> str:
        return f"{self.handler}({self.subject})"

    @property
    def attempt(self) -> str:
        """Names this worker's hold on the job, for `still_running`."""
        return self.lease


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gte=after(-10))


class Worker(models.Model):
    """The heartbeat of one queue's cluster or, with no queue, of one site."""

    name = models.CharField(max_length=32, primary_key=True)
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()
