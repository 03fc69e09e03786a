import asyncio
from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import Failure

from jobs.database import db
from jobs.errors import Blocked, Retry, Wait
from jobs.models import Job
from jobs.queue import HANDLERS, enqueue, handler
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


def test_an_error_backs_off_and_a_wait_clears_it():
    steps = [ValueError("private detail"), Wait(60)]

    @handler("test")
    async def flaky(job):
        if steps:
            raise steps.pop(0)

    enqueue(flaky, [1])
    work()
    assert "private" not in flaky.jobs.failing().get().error
    work(hurry=True)
    assert flaky.jobs.exists() and not flaky.jobs.active().exists()
    work(hurry=True)
    assert not Job.objects.exists()


@pytest.mark.parametrize(("fault", "reasons"), [(Retry, ["It still failed after a day of trying. No."]), (Blocked, [])])
def test_a_day_of_faults_ends_a_job_unless_it_waits_for_the_operator(fault, reasons):
    given_up = []

    @handler("test", give_up=lambda job: given_up.append(job.error))
    async def refused(job):
        raise fault("No.")

    enqueue(refused, [1])
    Job.objects.update(failing_since=timezone.now() - timedelta(days=3))
    work()
    assert given_up == reasons == [failure.result for failure in Failure.objects.all()]
    assert Job.objects.count() == 1 - len(reasons)


def test_cancelling_stops_a_running_job():
    ends = []

    @handler("test")
    async def endless(job):
        await db(endless.jobs.cancel)
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            ends.append(job.subject)
            raise

    enqueue(endless, [1, 2])
    work()
    assert ends == [1] and not Job.objects.exists()


def test_a_skipped_batch_is_left_for_another_worker():
    @handler("test", skip=lambda: ["theirs"])
    async def nothing(job):
        pass

    enqueue(nothing, [1], batch="theirs")
    enqueue(nothing, [2], batch="ours")
    work()
    assert Job.objects.due().get().batch == "theirs"


def test_owners_take_turns():
    order = []

    @handler("test", window=2, per_owner=1)
    async def note(job):
        order.append(job.owner)

    for number, owner in enumerate("abc"):
        enqueue(note, range(10 * number, 10 * number + 4), owner=owner)
    enqueue(note, [99], owner="late")
    work()
    assert len(order) == 13 and set(order[:4]) == {"a", "b", "c", "late"}


def test_jobs_that_saw_crashes_run_alone_and_one_that_keeps_crashing_fails():
    running, peaks, given_up = set(), [], []

    @handler("test", window=10, give_up=lambda job: given_up.append((job.subject, job.error)))
    async def nap(job):
        running.add(job.subject)
        peaks.append(len(running))
        await asyncio.sleep(0.05)
        running.remove(job.subject)

    enqueue(nap, range(4))
    Job.objects.update(lease="dead", crashes=2)
    Job.objects.filter(subject=3).update(crashes=4)
    work()
    assert peaks == [1, 1, 1] and not Job.objects.exists()
    assert given_up == [(3, "Working on it stopped the worker 5 times in a row.")]


def test_an_unknown_handler_is_a_failure_that_the_admin_shows(admin_client):
    Job.objects.create(queue="runs", handler="moved.away", subject=1)
    work()
    work(hurry=True)
    assert Failure.objects.count() == 1
    for page in "django_q/failure", "jobs/job":
        assert "No handler is named moved.away." in admin_client.get(f"/admin/{page}/").text
