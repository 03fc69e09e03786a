import asyncio
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Job
from jobs.queue import HANDLERS, Wait, enqueue, handler, release
from tests.support.work import work

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _own_handlers():
    before = dict(HANDLERS)
    yield
    HANDLERS.clear()
    HANDLERS.update(before)


def test_each_job_runs_once_within_its_window():
    running, peaks, done = set(), [], []

    @handler("test", window=3)
    async def nap(job):
        running.add(job.subject)
        peaks.append(len(running))
        await asyncio.sleep(0.02)
        running.remove(job.subject)
        done.append(job.subject)

    enqueue(nap, range(10))
    enqueue(nap, range(10))
    work()
    work()
    assert sorted(done) == list(range(10)) and max(peaks) == 3


def test_another_workers_job_is_left_alone_until_its_lease_ends():
    done = []

    @handler("test")
    async def note(job):
        done.append(job.subject)

    enqueue(note, [1])
    Job.objects.update(lease="other", due_at=timezone.now() + timedelta(minutes=1))
    work()
    assert done == []
    work(hurry=True)
    assert done == [1]


def test_a_crash_backs_off_and_a_wait_parks():
    steps = [ValueError("private detail"), Wait()]

    @handler("test")
    async def flaky(job):
        if steps:
            raise steps.pop(0)

    enqueue(flaky, [1], batch="b")
    work()
    job = Job.objects.get()
    assert job.faults == 1 and "private" not in job.error
    work(hurry=True)
    assert Job.objects.get().due_at is None
    release("b")
    work()
    assert not Job.objects.exists()
