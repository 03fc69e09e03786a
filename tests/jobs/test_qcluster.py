"""django-q2 as real processes."""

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
    site.server = site.spawn("serve", "--no-workers", "--no-demo", "--processes", 1, "--port", site.port)
    site.spawn("qcluster")
    wait_for(site.healthy)
    assert site.finished(site.upload(PELICAN).json()["id"])["score"] == 70
    assert site.shell(WAIT_FOR_TASKS).split() == ["2", "True"]
