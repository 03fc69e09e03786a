"""The django-q2 task that does what django-q2 cannot: keep many jobs in flight in one process, each with a backoff."""

import asyncio
import inspect
import logging
import random
import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.db import connection
from django.utils import timezone
from django_q.models import Task

from jobs.claims import LEASE_SECONDS, Claims
from jobs.database import db
from jobs.errors import Blocked, Retry, Wait
from jobs.models import Job, after
from jobs.queue import HANDLERS
from jobs.shared import shared, worker_is_stopping

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.03
# With this many jobs in hand, a new one gains nothing from being claimed at once.
BUSY_JOBS = 64
BUSY_POLL_SECONDS = 0.15
REVIEW_SECONDS = 0.5
GRACE_SECONDS = 3
LONGEST_BACKOFF_SECONDS = 120
# Well inside django-q2's timeout. The sweeper then starts a new drain.
LONGEST_DRAIN_SECONDS = 12 * 3600
GIVE_UP_AFTER = timedelta(days=1)
MOST_CRASHES = 5


def drain(queue: str) -> None:
    """Work until nothing in the queue is due or running."""
    async_to_sync(Drain(queue).run)()


def in_own_connection(function: Callable[[Job], Any], job: Job) -> None:
    try:
        function(job)
    finally:
        connection.close()


def report_failure(job: Job) -> None:
    """Log it, and list it in the admin among django-q2's failed tasks."""
    logger.error("%s failed: %s", job, job.error)
    times = {"started": job.created_at, "stopped": timezone.now()}
    Task.objects.create(id=uuid.uuid4().hex, name=str(job), func=job.handler, result=job.error, success=False, **times)


class Drain:
    def __init__(self, queue: str) -> None:
        self.claims = Claims(queue)
        self.running: dict[asyncio.Task[None], Job] = {}

    async def run(self) -> None:
        began = renewed = time.monotonic()
        reviewed = 0.0
        while not worker_is_stopping():
            now = time.monotonic()
            shared.drained_at.value = now
            self.running = {task: job for task, job in self.running.items() if not task.done()}
            jobs = list(self.running.values())
            if now - renewed > LEASE_SECONDS / 5:
                renewed = now
                await db(self.claims.renew, jobs)
            if now - reviewed > REVIEW_SECONDS:
                reviewed = now
                await db(self.claims.recover, jobs)
                self.interrupt(await db(self.claims.cancelled, jobs))
            if now - began < LONGEST_DRAIN_SECONDS:
                for job in await db(self.claims.claim, jobs):
                    self.running[asyncio.create_task(self.work(job))] = job
            if not self.running:
                return
            await asyncio.sleep(POLL_SECONDS if len(self.running) < BUSY_JOBS else BUSY_POLL_SECONDS)
        await self.stop()

    def interrupt(self, job_ids: set[int]) -> None:
        for task, job in self.running.items():
            if job.pk in job_ids and not task.cancelling():
                task.cancel()

    async def work(self, job: Job) -> None:
        if job.handler not in HANDLERS:
            await db(self.set_aside_unknown, job)
            return
        if job.crashes >= MOST_CRASHES:
            await db(self.give_up, job, f"Working on it stopped the worker {job.crashes} times in a row.")
            return
        function = HANDLERS[job.handler].function
        try:
            if inspect.iscoroutinefunction(function):
                await function(job)
            else:
                await asyncio.to_thread(in_own_connection, function, job)
        except Wait as wait:
            await db(self.release, job, due_at=after(wait.seconds), faults=0, failing_since=None, error="")
        except Retry as fault:
            logger.warning("%s will be tried again: %s", job, fault)
            await db(self.back_off, job, fault)
        except Exception as error:
            logger.exception("%s will be tried again.", job)
            # The words of an unforeseen error are for the log only: a job's error may be shown to visitors.
            await db(self.back_off, job, Retry(f"Internal error ({type(error).__name__})."))
        else:
            await db(self.claims.held(job).delete)

    def release(self, job: Job, **fields: Any) -> None:
        self.claims.held(job).update(lease="", crashes=0, **fields)

    def back_off(self, job: Job, fault: Retry) -> None:
        now = timezone.now()
        # Time spent waiting for the operator does not count towards the day.
        since = now if isinstance(fault, Blocked) else job.failing_since or now
        if now - since > GIVE_UP_AFTER and HANDLERS[job.handler].give_up:
            self.give_up(job, f"It still failed after a day of trying. {fault}")
            return
        backoff = min(2 ** min(job.faults, 10), LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
        due_at = after(max(backoff, fault.after))
        self.release(job, due_at=due_at, faults=job.faults + 1, failing_since=since, error=str(fault))

    def give_up(self, job: Job, reason: str) -> None:
        job.error = reason
        if give_up := HANDLERS[job.handler].give_up:
            give_up(job)
        report_failure(job)
        self.claims.held(job).delete()

    def set_aside_unknown(self, job: Job) -> None:
        """The row stays, since in the middle of an upgrade another worker may know the handler."""
        known_already = job.error.startswith("No handler")
        job.error = f"No handler is named {job.handler}."
        if not known_already:
            report_failure(job)
        self.back_off(job, Blocked(job.error))

    async def stop(self) -> None:
        """Let quick jobs end, and hand the rest back at once."""
        if not self.running:
            return
        _, unfinished = await asyncio.wait(self.running, timeout=GRACE_SECONDS)
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await db(self.claims.held(*self.running.values()).update, lease="", due_at=timezone.now())
