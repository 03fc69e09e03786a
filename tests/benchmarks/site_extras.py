"""What the site benchmark adds to a seeded site: zeros, runs, apps results, snapshots and logins.

It runs in the site's own process, before every measurement, and adds only what is missing.
"""

import sys

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from jobs.drain import drain
from jobs.models import Queue
from leaderboard.evidence.snapshots import freeze
from leaderboard.runs.models import Run, Slot
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.roster import find_task, headings
from scoring.hashing import sha256
from submissions.listing import changing
from submissions.models import Board, Contestant, Entry, Result
from submissions.uploaders import Uploader
from tests.benchmarks.site_urls import LOGIN, SECRET
from tests.support.apps import add_result
from tests.support.boards import add_attempt

MODELS_IN_A_RUN = 10
OWN_UPLOADS = 12


def add_extras():
    contestants = list(Contestant.objects.order_by("pk"))
    if not Run.objects.exists():
        with transaction.atomic():
            add_runs(contestants)
            add_logins()
    for slug in headings():
        add_apps(find_task(slug), contestants)
    for board in Board.objects.filter(snapshots=None):
        freeze(board)
    for queue in Queue.values:
        drain(queue)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def add_runs(contestants):
    """The runs that made the cats, and a refusal by each model for the hall of shame."""
    board = Board.objects.get(suite="cats")
    for start in range(0, len(contestants), MODELS_IN_A_RUN):
        group = contestants[start : start + MODELS_IN_A_RUN]
        fields = {"suite": "cats", "attempts": board.attempts, "status": "done", "finished_at": timezone.now()}
        run = Run.objects.create(name=f"run-{start}", contestants=[one.name for one in group], **fields)
        entries = Entry.objects.filter(suite="cats", contestant__in=group)
        rows = entries.values(
            "suite", "task", "attempt", "contestant_id", entry_id=F("pk"), engine_id=F("score__engine")
        )
        Slot.objects.bulk_create(Slot(run=run, board=board, state="done", **row) for row in rows)
    for contestant in contestants:
        add_attempt(board, contestant.model, "minimal", "refused")


def add_logins():
    """One for the admin, and an uploader whose token is the same as their secret."""
    User.objects.create_superuser(LOGIN, password=LOGIN)
    for entry in Entry.objects.filter(origin="upload").order_by("pk")[:OWN_UPLOADS]:
        Entry.objects.filter(pk=entry.pk).update(token_hash=sha256(SECRET.encode()))
        Uploader(SECRET).add(entry, SECRET)


def copy_of(row, **changes):
    kept = [field.attname for field in row._meta.fields if not field.primary_key and field.name != "public_id"]
    return type(row)(**{name: getattr(row, name) for name in kept} | changes)


@transaction.atomic
def add_apps(task, contestants):
    """A result for every model. If the task was edited since, they replace the results that no longer count."""
    earlier = Entry.objects.filter(suite=task.suite, task=task.slug, shown=True)
    if earlier.filter(score__detail__task_hash=task.hash).exists():
        return
    Result.objects.filter(entry__in=earlier).update(ranked=False)
    earlier.update(wants_listing=False, shown=False)
    # Three are recorded as the judge would, and the others are copies of those.
    real = [add_result(one.model, task.slug, checks=4 + 3 * n) for n, one in enumerate(contestants[:3])]
    results = [artifact.entry.results.get() for artifact in real]
    picks = {one: int(sha256(f"{one.model}{task.slug}".encode()), 16) % len(real) for one in contestants[len(real) :]}
    entries = Entry.objects.bulk_create(copy_of(real[n].entry, contestant_id=one.pk) for one, n in picks.items())
    copies = list(zip(entries, picks.values(), strict=True))
    Artifact.objects.bulk_create(copy_of(real[n], entry=entry) for entry, n in copies)
    Result.objects.bulk_create(copy_of(results[n], entry_id=entry.pk) for entry, n in copies)


def change_on_request():
    """For each slug that is read, mark one of that board's results as changed, as a new score would."""
    for slug in sys.stdin:
        board = Board.objects.get(slug=slug.strip())
        if board.origin == "upload":
            # Seeded uploads share pictures, so that `changing` would unlist thousands as repeats.
            Board.objects.filter(pk=board.pk).touch()
        else:
            with changing(board.results.filter(ranked=True).order_by("-value", "entry")[0].entry_id) as entry:
                entry.save()
        print(flush=True)
