"""What the last release stored opens whole in today's code. Both are driven as a user drives them."""

import csv
import io
import json
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from scoring.browser.chromium import find_chromium
from tests.conftest import require
from tests.support.boards import write_sample
from tests.support.drawings import PELICAN, ROOT, drawing
from tests.support.provider import FakeProvider
from tests.support.site import Site, wait_for

pytestmark = pytest.mark.slow

RELEASE = "50230bb"
TODAY = [sys.executable, str(ROOT / "manage.py")]
JOBS = "from jobs.models import Job; print(*Job.objects.values_list('handler', flat=True))"
FAILURES = "from django_q.models import Failure; print(*Failure.objects.values_list('result', flat=True))"
ARTIFACTS = """
from submissions.models import Entry
print(*Entry.objects.filter(suite="apps").order_by("pk").values_list("public_id", flat=True))
"""
# Live boards may be worded, ranked and given intervals anew. A snapshot may not.
ROW_FIGURES = ["contestant_slug", "score", "attempts"]
UPLOAD_FIGURES = ["status", "score", "machine_score", "vision_score", "verdict", "listed"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The release's command. It runs on today's dependencies."""
    require(find_chromium(), "Chromium")
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    require(archive.returncode == 0, f"The history of commit {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return [sys.executable, str(folder / "manage.py")]


def succeed(site, *arguments):
    done = site.run(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def get(site, path):
    response = site.http.get(path.replace(site.url, ""), follow_redirects=True)
    assert response.status_code == 200, (path, response.text[:500])
    return response


def api(site, path):
    return json.loads(get(site, f"/api/v1/{path}").text.replace(site.url, ""))


def refuses(site):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", site.port)) != 0


def vote(site, times):
    for _ in range(times):
        ballot = site.http.post("/api/v1/arena/ballots", json={"suite": "cats"}).json()["ballot"]
        assert site.http.post("/api/v1/arena/votes", json={"ballot": ballot, "choice": "left"}).status_code == 200


def write_artifacts(folder, release, task):
    folder.mkdir()
    shutil.copy(Path(release[1]).parent / f"scoring/suites/apps/{task}/reference.html", folder / "index.html")
    runs = [{"task": task, "file": "index.html", "ended": "completed"}]
    manifest = {"model": "acme/large", "harness": "forge", "harness_version": "1", "runs": runs}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def write_run(folder):
    for number, model in enumerate(["acme/large", "acme/small"]):
        for task in "minimal", "animation":
            write_sample(folder, model, task, 1, [(9, 8, 8, 8 - number)] * 3, svg=drawing(500 + number))
    return folder


def make_finished_work(site, release):
    site.serve("--processes", 1)
    receipts = [site.upload(drawing(100 + number), model=f"mödel {number}").json() for number in range(3)]
    for receipt in receipts:
        assert site.finished(receipt["id"])["status"] == "scored"
    succeed(site, "run", "cats", "--models", "acme/small,acme/large", "--name", "finished", "--yes")
    succeed(site, "import_artifacts", write_artifacts(site.folder / "judged", release, "calculator"))
    vote(site, 3)
    wait_for(lambda: api(site, "snapshots")["results"][0]["fingerprint"])
    paused = site.run("run", "pelican", "--models", "acme/small", "--name", "paused", "--budget", 0.001, "--yes")
    assert "paused" in paused.stderr, paused.stdout + paused.stderr
    site.stop()
    return receipts


def make_queued_work(site, release, provider):
    """Leave a job of every kind, some of them in the hands of a worker that was killed."""
    answer, usual = threading.Event(), provider.default
    provider.script.extend([usual] * 2)
    provider.default = lambda request: answer.wait(300) and usual(request)
    site.serve("--processes", 1)
    calls = len(provider.requests)
    run = site.spawn("run", "pelican", "--models", "acme/large", "--name", "killed", "--yes")
    wait_for(lambda: len(provider.requests) >= calls + 6)
    half_done = site.upload(drawing(200)).json()
    wait_for(lambda: site.submission(half_done["id"])["machine_score"])
    for process in run, site.server:
        process.send_signal(signal.SIGKILL)
        process.wait()
    wait_for(lambda: refuses(site))
    provider.default = usual
    answer.set()

    site.serve_without_workers("--no-demo")
    untouched, deleted = (site.upload(drawing(number)).json() for number in (201, 202))
    site.http.delete(f"/api/v1/submissions/{deleted['id']}", headers={"X-Entry-Token": deleted["token"]})
    succeed(site, "import_run", write_run(site.folder / "run_7"))
    succeed(site, "import_artifacts", write_artifacts(site.folder / "queued", release, "bill-splitter"), "--no-wait")
    site.shell(
        "from leaderboard.evidence.snapshots import freeze; from submissions.models import Board\n"
        "freeze(Board.objects.get(slug='meowbench-run_7'))"
    )
    kinds = {job.rpartition(".")[2] for job in site.shell(JOBS).split()}
    assert kinds >= {"render_upload", "judge_upload", "draw", "score", "judge_artifact", "check_motion", "seal"}
    return [half_done, untouched]


def bundle_of(site, snapshot):
    with zipfile.ZipFile(io.BytesIO(get(site, f"/api/v1/snapshots/{snapshot}/evidence.zip").content)) as bundle:
        # These carry prose, or the date of the download.
        evidence = set(bundle.namelist()) - {"README.txt", "board.json", "SHA256SUMS"}
        return {name: bundle.read(name) for name in evidence}


def observe(site, old):
    """What a visitor sees of the work that the release finished."""
    seen = {}
    for receipt in old.scored:
        upload = api(site, f"submissions/{receipt['id']}")
        seen[receipt["id"]] = {name: upload[name] for name in UPLOAD_FIGURES}
        seen[receipt["id"]]["picture"] = get(site, upload["image_url"]).content
    for board in old.boards:
        rows = api(site, f"boards/{board}")["rows"]
        seen[board] = {row["contestant_slug"]: {name: row[name] for name in ROW_FIGURES} for row in rows}
        for score in api(site, f"scores?board={board}&page_size=500")["results"]:
            picture = get(site, api(site, f"entries/{score['entry']}")["image_url"]).content
            seen[score["entry"]] = {"score": score, "picture": picture}
    seen["snapshot"] = api(site, f"snapshots/{old.snapshot}")
    assert old.fingerprint in seen["snapshot"].pop("citation")
    seen["snapshot as CSV"] = list(csv.DictReader(get(site, f"/api/v1/snapshots/{old.snapshot}.csv").text.splitlines()))
    seen["bundle"] = bundle_of(site, old.snapshot)
    seen["votes"] = api(site, "arena/votes")["results"]
    for counted in seen["votes"]:
        counted.pop("demo", None)  # The changelog says that it went.
    seen["elo"] = {row["id"]: row["elo"] for row in api(site, "arena/standings?suite=cats")["results"]}
    seen["artifact"] = api(site, f"apps/artifacts/{old.artifact}")
    # These say whether the task's checks are still today's. Its figures and results stay either way.
    del seen["artifact"]["state"], seen["artifact"]["evidence"]
    return seen


def changes(before, after, path=""):
    """Where they differ. A field that only today's code gives is no change."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [found for key in before for found in changes(before[key], after.get(key, "gone"), f"{path}/{key}")]
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return changes(dict(enumerate(before)), dict(enumerate(after)), path)
    return [] if before == after else [f"{path}: {before!r:.200} is now {after!r:.200}"]


def check_unchanged(site, old):
    found = changes(old.seen, observe(site, old))
    assert not found, "\n".join(found)


@pytest.fixture(scope="module")
def old(tmp_path_factory, release):
    """A site that the release has filled and left, with what it showed, a bundle and a backup."""
    with FakeProvider() as provider, Site(tmp_path_factory.mktemp("old"), provider.url, command=release) as site:
        old = SimpleNamespace(site=site, provider=provider, bundle=site.folder / "cats.zip")
        old.scored = make_finished_work(site, release)
        old.queued = make_queued_work(site, release, provider)
        old.artifact, old.queued_artifact = site.shell(ARTIFACTS).split()
        old.boards = [api(site, "boards/cats-v1")["slug"], "meowbench-run_7"]
        (snapshot,) = api(site, f"snapshots?board={old.boards[0]}")["results"]
        old.snapshot, old.fingerprint = snapshot["id"], snapshot["fingerprint"]
        old.seen = observe(site, old)
        old.backup = site.folder / "backup.zip"
        succeed(site, "export_board", old.snapshot, old.bundle)
        succeed(site, "backup", old.backup)
        site.stop()
        yield old


def finish_queued_work(site):
    site.spawn("qcluster")
    try:
        wait_for(lambda: not site.shell(JOBS), seconds=900, pause=6)
    except AssertionError:
        pytest.fail(f"Still queued: {site.shell(JOBS)}\n{site.log.read_text()[-3000:]}")
    assert not site.shell(FAILURES)


def check_upgraded(site, old):
    site.serve_without_workers("--no-demo")
    check_unchanged(site, old)
    assert api(site, f"apps/artifacts/{old.artifact}")["state"] == "older_checks"

    finish_queued_work(site)
    assert [site.submission(receipt["id"])["status"] for receipt in old.queued] == ["scored", "scored"]
    statuses = {run["name"]: run["status"] for run in api(site, "runs")["results"]}
    assert statuses == {"finished": "done", "killed": "done", "paused": "paused"}
    assert "paused is done" in succeed(site, "run", "pelican", "--name", "paused", "--budget", 5, "--yes")
    assert api(site, "snapshots?board=meowbench-run_7")["results"][0]["fingerprint"]
    assert api(site, f"apps/artifacts/{old.queued_artifact}")["checks"]
    check_unchanged(site, old)

    for page in "/", "/boards/", "/gallery/", "/apps/", "/arena/standings/", f"/snapshots/{old.snapshot}/":
        get(site, page)
    vote(site, 1)
    assert site.finished(site.upload(PELICAN).json()["id"])["score"] == 70
    owner = {"X-Entry-Token": old.scored[0]["token"]}
    assert site.http.delete(f"/api/v1/submissions/{old.scored[0]['id']}", headers=owner).status_code == 204
    assert "Traceback" not in site.log.read_text()


def test_a_site_of_the_release_carries_on(old):
    old.site.command = TODAY
    old.site.log.write_text("")
    check_upgraded(old.site, old)
    old.site.stop()


def test_its_backup_restores(old, tmp_path):
    with Site(tmp_path, old.provider.url) as site:
        succeed(site, "restore", old.backup)
        check_upgraded(site, old)
        site.stop()
        # Now over a database that today's migrations have made and filled.
        succeed(site, "restore", old.backup, "--replace")
        site.serve_without_workers("--no-demo")
        check_unchanged(site, old)


def test_its_bundle_verifies(old, tmp_path):
    with Site(tmp_path) as site:
        assert "Verified" in succeed(site, "verify", old.bundle, "--fingerprint", old.fingerprint)


@pytest.mark.parametrize("loaded", [False, True], ids=["queued", "loaded"])
def test_its_demo_carries_on(release, tmp_path, loaded):
    with Site(tmp_path, command=release) as site:
        site.serve_without_workers()
        if loaded:
            site.spawn("worker")
            wait_for(lambda: "load_demo" not in site.shell(JOBS), pause=3)
            vote(site, 1)
        site.stop()
        site.command = TODAY
        site.serve_without_workers()
        finish_queued_work(site)
        assert api(site, "boards/cats-v1")["rows"] and len(api(site, "arena/votes")["results"]) == loaded
        for page in "/", "/boards/", "/gallery/", "/apps/", "/arena/standings/":
            get(site, page)
