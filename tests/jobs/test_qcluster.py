"""django-q2 as real processes."""

import sys

import pytest

from tests.support.drawings import PELICAN
from tests.support.site import wait_for

WAIT_FOR_TASKS = """
import time
from django_q.models import Schedule
from django_q.tasks import async_task, result
from jobs.schedules import SCHEDULED

print(result(async_task("math.floor", 2.5), wait=100_000))
while sum(bool(schedule.last_run()) for schedule in Schedule.objects.all()) < len(SCHEDULED):
    time.sleep(0.2)
print(all(schedule.success() for schedule in Schedule.objects.all()))
"""


def test_qcluster_alone_scores_uploads_and_runs_schedules_and_plain_tasks(site):
    site.serve_without_workers("--no-demo")
    site.spawn("qcluster")
    wait_for(site.healthy)
    assert site.finished(site.upload(PELICAN).json()["id"])["score"] == 70
    assert site.shell(WAIT_FOR_TASKS).split() == ["2", "True"]


# The command, with short leases and a handler whose job 0 kills its worker.
WITH_A_DEADLY_JOB = """
import asyncio, os, sys, django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
from config.cli import main
from jobs import claims, drain, queue

claims.LEASE_SECONDS = drain.LEASE_SECONDS = 2


@queue.handler("deadly", window=9, give_up=lambda job: print("Gave up", job.subject, flush=True))
async def deadly(job):
    await asyncio.sleep(0.3 if job.subject else 0.1)
    if not job.subject:
        os._exit(1)
    print("Did", job.subject, flush=True)


main()
"""


@pytest.mark.slow
def test_a_job_that_keeps_killing_its_worker_fails_and_its_neighbours_do_not(site):
    site.command = [sys.executable, "-c", WITH_A_DEADLY_JOB]
    assert site.run("migrate").returncode == 0
    site.shell("from jobs.queue import *; enqueue(HANDLERS['deadly'], range(3), queue='uploads')")
    site.spawn("qcluster", "--name", "uploads")
    wait_for(lambda: all(said in site.log.read_text() for said in ["Gave up 0", "Did 1", "Did 2"]), seconds=300)
