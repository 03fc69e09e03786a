"""Declaring handlers and queueing jobs for them. Work that needs no retries is a schedule: see `jobs.schedules`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from jobs.models import Job, JobQuerySet, Queue


@dataclass(frozen=True)
class Handler:
    name: str
    function: Callable[[Job], Any]
    window: int = 1
    per_owner: int | None = None
    give_up: Callable[[Job], None] | None = None
    skip: Callable[[], Iterable[str]] | None = None

    @property
    def jobs(self) -> JobQuerySet:
        return Job.objects.filter(handler=self.name)


HANDLERS: dict[str, Handler] = {}


def handler(
    name: str,
    *,
    window: int = 1,
    per_owner: int | None = None,
    give_up: Callable[[Job], None] | None = None,
    skip: Callable[[], Iterable[str]] | None = None,
) -> Callable[[Callable[[Job], Any]], Handler]:
    """Declare a function in an app's `tasks.py` as a handler. It must be safe to run twice.

    Queued jobs store the `name`, so changing it takes a migration.

    A coroutine function shares the worker's event loop; a plain one gets a thread. One worker runs `window` of its jobs
    at once. With `per_owner`, owners take turns, and none has more than that many running.

    `give_up` is called after a day of faults, or when the job keeps killing its worker. `job.error` says which.
    `skip` names the batches that this worker must leave to others.
    """

    def register(function: Callable[[Job], Any]) -> Handler:
        HANDLERS[name] = Handler(name, function, window, per_owner, give_up, skip)
        return HANDLERS[name]

    return register


def enqueue(
    handler: Handler,
    subjects: Iterable[int],
    *,
    queue: str = Queue.RUNS,
    batch: str = "",
    owner: str = "",
    at: datetime | None = None,
) -> None:
    """Queue a job for each subject that has none. It commits or rolls back with the caller's transaction."""
    shared = {"queue": queue, "handler": handler.name, "batch": batch, "owner": owner, "due_at": at or timezone.now()}
    Job.objects.bulk_create([Job(subject=subject, **shared) for subject in subjects], ignore_conflicts=True)
    wake(queue)


def wake(queue: str) -> None:
    """Have django-q2 start a drain, unless one is already waiting to be picked up."""
    if not OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists():
        async_task("jobs.drain.drain", str(queue), cluster=str(queue), save=False)
