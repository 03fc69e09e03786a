"""Storing artifacts that were made elsewhere: a harness's, and the samples."""

from pathlib import Path
from typing import Any

from django.db.models import Max

from jobs.database import locked
from leaderboard.imports.files import read_text
from leaderboard.imports.samples.contestants import sample_contestant
from leaderboard.webapps.manifest import Item
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.records import apps_board, record_artifact
from leaderboard.webapps.roster import find_task
from scoring.browser.tasks import BrowserTask
from scoring.hashing import digest
from submissions.listing import unlist_samples
from submissions.models import Contestant, Entry, Origin
from submissions.storage import create_entry

SAMPLE_TASKS = ["merge-tiles", "kanban", "bar-chart", "todo-server"]
# Each sample contestant, and which of a task's mutants it hands in. None is the reference.
SAMPLE_MUTANTS: dict[tuple[str, str], int | None] = {
    ("demo/reference", "Sample Reference"): None,
    ("demo/mutant-a", "Sample Mutant A"): 0,
    ("demo/mutant-b", "Sample Mutant B"): 1,
}


def store(
    key: str, contestant: Contestant, task: BrowserTask, source: str | None, ending: str, **fields: Any
) -> tuple[Entry, bool]:
    """The entry with this key, and whether it is new."""
    with locked("importing artifacts"):
        if known := Entry.objects.filter(suite=task.suite, artifact__import_key=key).first():
            return known, False
        apps_board(task.suite)
        place = {"suite": task.suite, "task": task.slug, "contestant": contestant}
        last = Entry.objects.filter(**place).aggregate(last=Max("attempt"))["last"] or 0
        entry = create_entry((source or "").encode(), origin=Origin.IMPORT, attempt=last + 1, **place, **fields)
        record_artifact(entry, task, source, ending, key)
    return entry, True


def key_of(item: Item, taken: set[str]) -> str:
    """Runs with one identity are numbered. One without a file is also told apart by its ending, cost and time."""
    run, number = item.run, 0
    while True:
        number += 1
        key = digest([item.identity, number])
        if key in taken:
            continue
        same_key = Artifact.objects.filter(import_key=key, entry__suite=item.task.suite)
        known = same_key.values_list("ending", "entry__cost", "entry__call").first()
        if run.file or known in [None, (run.ended, run.cost, {"seconds": run.seconds})]:
            return key


def import_items(folder: Path, items: list[Item]) -> list[tuple[Entry, bool]]:
    # An artifact is listed before it has a score.
    unlist_samples()
    stored = []
    taken: set[str] = set()
    for item in items:
        run = item.run
        source = read_text(folder / run.file, folder) if run.file else None
        contestant = Contestant.objects.configured(**run.configuration)
        call = {"seconds": run.seconds}
        key = key_of(item, taken)
        taken.add(key)
        stored.append(store(key, contestant, item.task, source, run.ended, cost=run.cost, call=call))
    return stored


def store_samples() -> list[Entry]:
    contestants = {sample_contestant(*names): mutant for names, mutant in SAMPLE_MUTANTS.items()}
    entries = []
    for task in filter(None, map(find_task, SAMPLE_TASKS)):
        for contestant, index in contestants.items():
            mutant = None if index is None else task.mutants[index]
            source, call = (mutant.apply(task.reference), {"mutant": mutant.name}) if mutant else (task.reference, {})
            key = digest(["demo", contestant.slug, task.slug])
            entries.append(store(key, contestant, task, source, Artifact.Ending.COMPLETED, sample=True, call=call)[0])
    return entries
