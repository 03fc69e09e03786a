"""Several machines, and what they survive."""

from collections import Counter

import pytest

from tests import faults
from tests.conftest import require
from tests.support.drawings import PELICAN
from tests.support.fleet import SERVERS, fleet
from tests.support.provider import COST, MODELS, is_judging
from tests.support.site import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _servers():
    for server in SERVERS:
        require(server.find(), server.program)


def test_machines_with_no_shared_disk_serve_one_site_and_share_one_run(tmp_path):
    with fleet(tmp_path, "web1", "web2", "worker1", "worker2") as site:
        site.provider.delay = 0.3
        for worker in site.worker1, site.worker2:
            worker.spawn("worker")
        for web in site.web1, site.web2:
            web.serve("--no-workers", "--processes", 1)
        wait_for(lambda: site.web1.http.get("/healthz").json()["workers"] == {"uploads": 2, "runs": 2})

        entry = site.web2.finished(site.web1.upload(PELICAN).json()["id"])
        assert entry["score"] == 70 and len(site.provider.requests) == 2
        assert site.web2.http.get(entry["image_url"]).content.startswith(b"\x89PNG")
        site.provider.requests.clear()

        run = ["run", "cats", "--models", ",".join(MODELS), "--name", "shared", "--concurrency", 4, "--yes"]
        assert site.web1.run(*run, "--budget", 0.2).returncode == 1
        assert 0 < len(site.provider.requests) * COST <= 0.2
        done = site.web2.run(*run, "--budget", 5)
        assert done.returncode == 0, done.stderr
        assert Counter(map(is_judging, site.provider.requests)) == {False: 72, True: 216}
        shared = "from leaderboard.runs.models import Call; print(Call.objects.values('lease').distinct().count())"
        assert int(site.web1.shell(shared)) >= 2

        site.redis.stop()
        assert site.web1.http.get("/boards/cats-v1/", follow_redirects=True).status_code == 200
        for machine in site.web1, site.web2, site.worker1, site.worker2:
            assert not (machine.folder / "data/files").exists()
        site.worker1.stop()
        site.worker2.stop()
        wait_for(lambda: site.web1.http.get("/healthz").status_code == 503)


def test_nothing_acknowledged_is_lost_or_counted_twice(tmp_path):
    assert faults.run(tmp_path, outage_seconds=10) == []
