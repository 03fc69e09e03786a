from datetime import timedelta

from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    UPLOADS = "uploads"
    RUNS = "runs"


class JobQuerySet(models.QuerySet["Job"]):
    def due(self) -> "JobQuerySet":
        return self.filter(due_at__lte=timezone.now())


class Job(models.Model):
    """Work that is still to do. The row goes when the work is done."""

    queue = models.CharField(max_length=10, choices=Queue)
    handler = models.CharField(max_length=120)
    subject = models.BigIntegerField(help_text="The id of the row to work on.")
    batch = models.CharField(max_length=40, blank=True, db_index=True)
    # A claim moves this forward, so a job whose worker died falls due again by itself.
    due_at = models.DateTimeField(null=True, help_text="Empty while the job is parked.")
    lease = models.CharField(max_length=32, blank=True)
    faults = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["handler", "subject"], name="one_job_per_subject")]
        indexes = [models.Index(fields=["queue", "due_at"]), models.Index(fields=["queue", "handler", "due_at"])]

    def __str__(self) -> str:
        return f"{self.handler}({self.subject})"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=timezone.now() - timedelta(seconds=10))


class Worker(models.Model):
    """The heartbeat of one django-q2 cluster."""

    name = models.CharField(max_length=32, primary_key=True)
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()
