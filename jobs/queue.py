"""Declaring handlers and queueing jobs for them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from jobs.models import Job, Queue


class Retry(Exception):
    """A passing fault: the job runs again after a backoff, for up to a day. Any other error is logged and does too."""

    def __init__(self, message: str, after: float = 0) -> None:
        super().__init__(message)
        self.after = after


class Wait(Exception):
    """Not a fault: the job runs again in `seconds`, or is parked until `release` when there are none."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Handler:
    name: str
    function: Callable[[Job], Any]
    window: int
    give_up: Callable[[Job], None] | None
    every: float | None


HANDLERS: dict[str, Handler] = {}


def handler(
    name: str, *, window: int = 1, give_up: Callable[[Job], None] | None = None, every: float | None = None
) -> Callable[[Callable[[Job], Any]], Handler]:
    """Declare a function in an app's `tasks.py` as a handler. It must be safe to run twice.

    Queued jobs store the `name`, so changing it takes a migration.

    A coroutine function shares the worker's event loop; a plain one gets a thread. One worker runs `window` of its jobs
    at once. `give_up` is called after a day of faults. With `every`, it is scheduled that many seconds apart.
    """

    def register(function: Callable[[Job], Any]) -> Handler:
        HANDLERS[name] = Handler(name, function, window, give_up, every)
        return HANDLERS[name]

    return register


def enqueue(
    handler: Handler, subjects: Iterable[int], *, queue: str = Queue.RUNS, batch: str = "", at: datetime | None = None
) -> None:
    """Queue a job for each subject that has none. It commits or rolls back with the caller's transaction."""
    due_at = at or timezone.now()
    jobs = [Job(queue=queue, handler=handler.name, subject=subject, batch=batch, due_at=due_at) for subject in subjects]
    Job.objects.bulk_create(jobs, ignore_conflicts=True)
    wake(queue)


def release(batch: str) -> None:
    """Make the parked jobs of a batch due."""
    Job.objects.filter(batch=batch, due_at=None).update(due_at=timezone.now())


def wake(queue: str) -> None:
    """Have django-q2 start a drain, unless one is already waiting to be picked up."""
    if not OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists():
        async_task("jobs.drain.drain", str(queue), cluster=str(queue))


def schedule() -> None:
    """Make sure that every scheduled handler has its job."""
    for scheduled in HANDLERS.values():
        if scheduled.every:
            enqueue(scheduled, [0])
