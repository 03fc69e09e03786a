"""The one django-q2 task: claim due jobs under a lease and drive many of them at once."""

import asyncio
import inspect
import logging
import multiprocessing
import random
import secrets
import time
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from jobs.database import db
from jobs.models import Job
from jobs.queue import HANDLERS, Retry, Wait

logger = logging.getLogger(__name__)

LEASE_SECONDS = 15
POLL_SECONDS = 0.03
# With this many jobs in hand, a new one gains nothing from being claimed at once.
BUSY_JOBS, BUSY_POLL_SECONDS = 64, 0.15
GRACE_SECONDS = 3
LONGEST_BACKOFF_SECONDS = 120
LONGEST_SHIFT_SECONDS = 12 * 3600
GIVE_UP_AFTER = timedelta(days=1)


class Signals:
    """Memory that a cluster's processes share through the fork. It has no locks, so a kill cannot leave one held."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.stopping = multiprocessing.RawValue("b", False)
        self.pulse = multiprocessing.RawValue("d", 0.0)
        self.spawns = multiprocessing.RawValue("i", 0)


signals = Signals()


def drain(queue: str) -> None:
    """Work until nothing in the queue is due or running."""
    async_to_sync(Drain(queue).run)()


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def in_own_connection(function: Callable[[Job], Any], job: Job) -> None:
    try:
        function(job)
    finally:
        connection.close()


class Drain:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.lease = secrets.token_hex(16)
        self.running: dict[asyncio.Task[None], Job] = {}

    def held(self, *jobs: Job) -> QuerySet[Job]:
        return Job.objects.filter(pk__in=[job.pk for job in jobs], lease=self.lease)

    async def run(self) -> None:
        began = renewed = time.monotonic()
        while not signals.stopping.value:
            now = signals.pulse.value = time.monotonic()
            self.running = {task: job for task, job in self.running.items() if not task.done()}
            jobs = list(self.running.values())
            if now - renewed > LEASE_SECONDS / 5:
                renewed = now
                await db(self.held(*jobs).update, due_at=after(LEASE_SECONDS))
            if now - began < LONGEST_SHIFT_SECONDS:
                for job in await db(self.claim, jobs):
                    self.running[asyncio.create_task(self.work(job))] = job
            if not self.running:
                return
            await asyncio.sleep(POLL_SECONDS if len(self.running) < BUSY_JOBS else BUSY_POLL_SECONDS)
        await self.stop()

    def claim(self, running: list[Job]) -> list[Job]:
        due = Job.objects.filter(queue=self.queue).due()
        busy = Counter(job.handler for job in running)
        room = {name: handler.window - busy[name] for name, handler in HANDLERS.items()}
        full = [name for name in room if room[name] <= 0]
        picked: list[int] = []
        for name in due.filter(handler__in=room.keys() - full).values_list("handler", flat=True).distinct():
            picked += due.filter(handler=name).order_by("due_at", "pk").values_list("pk", flat=True)[: room[name]]
        picked = list(set(picked) - {job.pk for job in running})
        if not picked:
            return []
        due.filter(pk__in=picked).update(lease=self.lease, due_at=after(LEASE_SECONDS))
        return list(Job.objects.filter(pk__in=picked, lease=self.lease).order_by("pk"))

    async def work(self, job: Job) -> None:
        handler = HANDLERS[job.handler]
        try:
            if inspect.iscoroutinefunction(handler.function):
                await handler.function(job)
            else:
                await asyncio.to_thread(in_own_connection, handler.function, job)
        except Wait as wait:
            await db(self.postpone, job, wait.seconds)
        except Exception as error:
            logger.warning("%s will be tried again: %s", job, error, exc_info=not isinstance(error, Retry))
            await db(self.back_off, job, error)
        else:
            await (db(self.postpone, job, handler.every) if handler.every else db(self.held(job).delete))

    def postpone(self, job: Job, seconds: float | None) -> None:
        due_at = None if seconds is None else after(seconds)
        self.held(job).update(lease="", due_at=due_at, faults=0, failing_since=None, error="")

    def back_off(self, job: Job, error: Exception) -> None:
        handler = HANDLERS[job.handler]
        job.error = str(error) if isinstance(error, Retry) else f"Internal error ({type(error).__name__})."
        since = job.failing_since or timezone.now()
        if handler.give_up and timezone.now() - since > GIVE_UP_AFTER:
            handler.give_up(job)
            self.held(job).delete()
            return
        backoff = min(2 ** min(job.faults, 10), LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
        due_at = after(max(backoff, error.after if isinstance(error, Retry) else 0))
        self.held(job).update(lease="", due_at=due_at, faults=job.faults + 1, failing_since=since, error=job.error)

    async def stop(self) -> None:
        """Let quick jobs end, and hand the rest back at once."""
        if not self.running:
            return
        _, unfinished = await asyncio.wait(self.running, timeout=GRACE_SECONDS)
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await db(self.held(*self.running.values()).update, lease="", due_at=timezone.now())
