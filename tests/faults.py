"""Breaks a production fleet in six ways under uploads, votes and a run, then checks the books.

python -m tests.faults
"""

import itertools
import json
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.support.drawings import drawing
from tests.support.fleet import fleet
from tests.support.provider import HANG_UP, MODELS, error
from tests.support.site import wait_for

ATTEMPTS = 10
BOOKS = """
import json
from collections import Counter
from arena.elo import START
from arena.models import Pool, Standing, Vote
from jobs.models import Job
from leaderboard.runs.models import Run
from scoring import files
from submissions.models import Entry, EntryFile
attempts = Entry.objects.filter(origin="run")
moved = Counter()
for left, right, change in Vote.objects.values_list("left_standing", "right_standing", "change"):
    moved[left] += change
    moved[right] -= change
print(json.dumps({
    "run": Run.objects.get().status,
    "attempts": sorted(Counter(attempts.values_list("contestant", "task")).values()),
    "attempts unscored": attempts.filter(score=None).count(),
    "uploads": list(Entry.objects.filter(origin="upload").values_list("claimed_model", flat=True)),
    "votes": Vote.objects.count(),
    "votes counted": sum(Pool.objects.values_list("votes", flat=True)),
    "games": sum(Standing.objects.values_list("games", flat=True)),
    "ratings adrift": sum(abs(row.elo - START - moved[row.pk]) > 1e-6 for row in Standing.objects.all()),
    "files torn": sum(files.sha256(files.get(row.hash)) != row.hash for row in EntryFile.objects.all()),
}))
"""


class Traffic:
    """Visitors who remember what the site acknowledged, and what they never heard back about."""

    def __init__(self, site):
        self.site, self.done = site, threading.Event()
        self.uploads, self.votes, self.votes_unheard = {}, 0, 0
        self.threads = [
            threading.Thread(target=self.repeat, args=[act], daemon=True) for act in (self.upload, self.vote)
        ]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *exception):
        self.done.set()
        for thread in self.threads:
            thread.join()

    def repeat(self, act):
        for number in itertools.count():
            if self.done.wait(0.7):
                return
            with suppress(httpx.TransportError):
                act(number)

    def upload(self, number):
        reply = self.site.upload(drawing(100_000 + number), model=f"upload-{number}")
        if reply.status_code == 202:
            self.uploads[reply.json()["id"]] = f"upload-{number}"

    def vote(self, number):
        dealt = self.site.http.post("/api/v1/arena/ballots")
        if not dealt.is_success:
            return
        vote = {"ballot": dealt.json()["ballot"], "choice": "left"}
        address = {"X-Forwarded-For": f"192.0.2.{number % 250}"}
        self.votes_unheard += 1
        # Sent twice, as an impatient client would.
        statuses = [self.site.http.post("/api/v1/arena/votes", json=vote, headers=address).status_code for _ in "12"]
        if 200 in statuses:
            self.votes_unheard -= 1
            self.votes += 1


def kill_children(process):
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()


def outage():
    """It drops a question once at most: a second call that may have been billed rightly fails it."""
    dropped, refusals = set(), itertools.cycle([error(503), error(429, headers={"Retry-After": 2})])

    def answer(request):
        question = json.dumps([request["model"], request["messages"]])
        if question in dropped:
            return next(refusals)
        dropped.add(question)
        return HANG_UP

    return answer


def break_things(site, outage_seconds):
    """Yields the name of each fault once it is over."""
    kill_children(site.worker.processes[-1])
    yield "killed the workers"

    kill_children(site.web.server)
    yield "killed the web processes"

    site.postgres.stop()
    time.sleep(5)
    site.postgres.start()
    yield "restarted PostgreSQL"

    bucket = psutil.Process(site.bucket.process.pid)
    bucket.suspend()
    time.sleep(outage_seconds / 2)
    bucket.resume()
    yield "froze the bucket"

    site.provider.default = outage()
    time.sleep(outage_seconds)
    del site.provider.default
    yield "took the provider down"

    key = os.urandom(32).hex()
    for machine in site.web, site.worker:
        machine.stop()
        machine.env["SECRET_KEY"] = key
    site.worker.spawn("worker")
    site.web.serve("--no-workers", "--processes", 1)
    yield "changed SECRET_KEY"


def audit(site, traffic):
    books = json.loads(site.web.shell(BOOKS))
    logs = site.web.log.read_text() + site.worker.log.read_text()
    statuses = [site.web.finished(public_id)["status"] for public_id in traffic.uploads]
    checks = {
        "there was traffic": len(traffic.uploads) > 10 and traffic.votes > 10,
        "every acknowledged upload is scored": set(statuses) == {"scored"},
        "no upload is stored twice": len(set(books["uploads"])) == len(books["uploads"]),
        "every acknowledged vote counts once": 0 <= books["votes"] - traffic.votes <= traffic.votes_unheard,
        "the tallies match the log": books["games"] == 2 * books["votes"] == 2 * books["votes counted"],
        "the ratings match the log": books["ratings adrift"] == 0,
        "the run has exactly its attempts": books["attempts"] == [ATTEMPTS] * 6 * len(MODELS),
        "no attempt was zeroed or left": books["run"] == "done" and books["attempts unscored"] == 0,
        "every file is whole": books["files torn"] == 0,
        "the logs hold no key or address": "sk-test" not in logs and "192.0.2." not in logs,
    }
    print(f"{len(traffic.uploads)} uploads and {traffic.votes} votes acknowledged; {sum(books['attempts'])} attempts")
    return [name for name, holds in checks.items() if not holds]


def run(folder, outage_seconds=60):
    """Returns the checks that failed."""
    with fleet(folder, "web", "worker") as site:
        site.provider.delay = 0.5
        site.worker.spawn("worker")
        site.web.serve("--no-workers", "--processes", 1)
        arguments = ["--models", ",".join(MODELS), "--attempts", ATTEMPTS, "--concurrency", 3, "--budget", 50, "--yes"]
        follower = site.web.spawn("run", "cats", *arguments)
        wait_for(lambda: site.provider.requests)
        # From here on nobody watches the run.
        follower.kill()
        with Traffic(site.web) as traffic:
            time.sleep(8)
            for fault in break_things(site, outage_seconds):
                print(fault, flush=True)
                wait_for(site.web.healthy)
                time.sleep(8)
        site.provider.delay = 0
        idle = "from leaderboard.runs.models import Run; print(Run.objects.get().status)"
        wait_for(lambda: site.web.shell(idle) != "running", seconds=900, pause=5)
        return audit(site, traffic)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        failed = run(Path(folder))
    print("Failed: " + "; ".join(failed) if failed else "Nothing was lost or counted twice.")
    sys.exit(bool(failed))
