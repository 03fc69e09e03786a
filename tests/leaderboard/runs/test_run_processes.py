"""`pelicat run` as real processes: killed, interrupted, and shared between workers."""

import json
import re
import signal
import threading
from collections import Counter

import pytest

from scoring.hashing import sha256
from tests.conftest import require
from tests.support.drawings import SHARED
from tests.support.provider import FakeProvider, error
from tests.support.replay import RECORDED, recorded_models, replay_provider, replay_stats
from tests.support.runs import draws, verdicts
from tests.support.servers import Postgres
from tests.support.site import Site, wait_for

ATTEMPTS = """
import json
from submissions.models import Entry
fields = "contestant__name", "task", "attempt", "status", "outcome", "results__value"
print(json.dumps(list(Entry.objects.values_list(*fields))))
"""
# As if the dead worker's leases and heartbeat had run out.
LET_TIME_PASS = """
from django.utils import timezone
from jobs.models import Job, Worker
Job.objects.update(due_at=timezone.now())
Worker.objects.all().delete()
"""
ZEROED_REPLIES = """
from submissions.models import Entry
print(*Entry.objects.exclude(outcome="valid").values_list("raw_hash", flat=True))
"""
RUN = [
    "run",
    "pelican",
    "--models",
    "acme/small,acme/large",
    "--name",
    "first",
    "--concurrency",
    3,
    "--budget",
    50,
    "--yes",
]


def attempts(site):
    return json.loads(site.shell(ATTEMPTS))


def stall_after(provider, calls):
    """Later calls hang until the event that this returns is set."""
    release, usual = threading.Event(), provider.default
    provider.script.extend([usual] * calls)
    provider.default = lambda request: release.wait(120) and usual(request)
    return release


def test_a_killed_run_resumes_and_repeats_only_what_was_in_flight(site, provider):
    provider.script.extend([error(429), error(502)])
    release = stall_after(provider, 5)
    first = site.spawn(*RUN)
    wait_for(lambda: len(provider.requests) == 2 + 5 + 3)
    first.kill()
    first.wait()
    site.shell(LET_TIME_PASS)
    release.set()

    resumed = site.run(*RUN)

    assert resumed.returncode == 0, resumed.stderr
    assert "8/8 finished (8 valid)" in resumed.stdout
    assert "lost in flight" in resumed.stdout
    assert len(provider.requests) == 2 + 3 + 16
    assert sorted((row[0], row[2]) for row in attempts(site) if row[5]) == [
        (model, attempt) for model in ("acme/large", "acme/small") for attempt in (1, 2, 3, 4)
    ]


@pytest.mark.slow
def test_ctrl_c_keeps_the_calls_in_flight_and_leaves_the_run_resumable(site, provider):
    release = stall_after(provider, 0)
    first = site.spawn(*RUN)
    wait_for(lambda: provider.in_flight == 3)
    first.send_signal(signal.SIGINT)
    wait_for(lambda: "Waiting for the calls in flight" in site.log.read_text())
    release.set()

    assert first.wait(120) == 1
    assert "pelicat run pelican --name first" in site.log.read_text()
    assert "first is paused" in site.run("runs").stdout
    assert len(provider.requests) == 3
    assert site.run("run", "pelican", "--name", "first", "--yes").returncode == 0
    assert site.run(*RUN).returncode == 0
    assert len(provider.requests) == 16


@pytest.mark.slow
def test_a_run_at_another_server_is_not_carried_out_by_the_sites_worker(site, provider):
    site.run("runs")
    site.spawn("worker", "--queue", "runs")
    wait_for(lambda: site.shell("from jobs.models import Worker; print(Worker.objects.count())") == "1")
    with FakeProvider() as other:
        site.env["PELICAT_PROVIDER_URL"] = other.url
        done = site.run("run", "pelican", "--models", "acme/small", "--yes")
    assert done.returncode == 0, done.stderr
    assert (len(draws(other)), len(verdicts(other)), provider.requests, provider.trials) == (4, 4, [], [])


@pytest.fixture
def postgres_site(tmp_path, provider):
    require(Postgres.find(), "PostgreSQL")
    with Postgres() as postgres, Site(tmp_path, provider.url, DATABASE_URL=postgres.url) as site:
        yield site


@pytest.mark.slow
def test_workers_share_one_run_and_one_limit(postgres_site, provider):
    site, provider.delay = postgres_site, 0.1
    site.run("runs")
    for _ in range(3):
        site.spawn("worker", "--queue", "runs")
    wait_for(lambda: site.shell("from jobs.models import Worker; print(Worker.objects.count())") == "3")

    done = site.run("run", "cats", "--models", "acme/small,acme/large", "--concurrency", 8, "--yes")

    assert done.returncode == 0, done.stderr
    assert (len(draws(provider)), len(verdicts(provider))) == (48, 144)
    assert provider.peak_in_flight <= 8
    assert re.search(r"\$0\.(19|20) of", done.stdout.splitlines()[-2])
    leases = "from leaderboard.runs.models import Call; print(Call.objects.values('lease').distinct().count())"
    assert int(site.shell(leases)) > 1


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared data")
def test_a_full_run_survives_faults_and_a_kill(tmp_path):
    models = recorded_models()
    run = ["run", "cats", "--models", ",".join(models), "--name", "full", "--concurrency", 64, "--yes"]
    with replay_provider("--draw", 0.4, "--judge", 0.1, "--faults", 0.1) as url, Site(tmp_path, url) as site:
        first = site.spawn(*run)
        wait_for(lambda: replay_stats(url).get("draw_calls", 0) > 350, seconds=900, pause=0.5)
        first.kill()
        resumed = site.run(*run, timeout=3000)
        # At this rate of faults, a few questions lose two calls each, and wait for the operator to ask again.
        if "may have been billed" in resumed.stderr:
            resumed = site.run(*run, timeout=3000)
        assert resumed.returncode == 0, resumed.stdout + resumed.stderr
        rows, stats = attempts(site), replay_stats(url)
        zeroed = site.shell(ZEROED_REPLIES).split()
    print(resumed.stdout.splitlines()[-2], stats)

    assert Counter((row[0], row[1]) for row in rows) == {(row[0], row[1]): 4 for row in rows}
    assert len(rows) == 24 * len(models)
    assert all(status == "scored" and (value > 0) == (outcome == "valid") for *_, status, outcome, value in rows)
    assert set(zeroed) <= {sha256(path.read_text().encode()) for path in RECORDED.glob("*/*/*.raw.txt")}
    assert len(zeroed) < 20
    assert stats["faults"] > 100
    assert stats["draw_calls"] <= len(rows) + 64
