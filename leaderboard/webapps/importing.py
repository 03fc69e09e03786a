"""Storing artifacts that were made elsewhere: a harness's, and the demo's."""

from pathlib import Path
from typing import Any

from django.db.models import Max

from jobs.database import locked
from leaderboard.imports.samples.cast import demo_contestant
from leaderboard.webapps.manifest import Item, read_text
from leaderboard.webapps.models import APPS, Artifact
from leaderboard.webapps.records import apps_board, record_artifact
from leaderboard.webapps.roster import find_task
from scoring.browser.tasks import Task
from scoring.hashing import digest
from submissions.models import Contestant, Entry, Origin
from submissions.storage import create_entry

DEMO_TASKS = ["merge-tiles", "kanban", "bar-chart", "todo-server"]
# Each demo contestant, and which of a task's mutants it hands in. None is the reference.
DEMO_CAST: dict[tuple[str, str], int | None] = {
    ("demo/reference", "Demo Reference"): None,
    ("demo/mutant-a", "Demo Mutant A"): 0,
    ("demo/mutant-b", "Demo Mutant B"): 1,
}


def store(
    key: str, contestant: Contestant, task: Task, source: str | None, ending: str, **fields: Any
) -> tuple[Entry, bool]:
    """The entry with this key, and whether it is new."""
    with locked("importing artifacts"):
        if known := Entry.objects.filter(artifact__import_key=key).first():
            return known, False
        place = {"suite": APPS, "task": task.slug, "contestant": contestant}
        last = Entry.objects.filter(**place).aggregate(last=Max("attempt"))["last"] or 0
        entry = create_entry((source or "").encode(), origin=Origin.IMPORT, attempt=last + 1, **place, **fields)
        record_artifact(entry, task, source, ending, key)
    return entry, True


def import_items(folder: Path, items: list[Item]) -> list[tuple[Entry, bool]]:
    apps_board(demo=False)
    stored = []
    for item in items:
        run, source = item.run, read_text(folder, item.run.file) if item.run.file else None
        contestant, call = Contestant.objects.configured(**run.configuration), {"seconds": run.seconds}
        stored.append(store(item.key, contestant, item.task, source, run.ended, cost=run.cost, call=call))
    return stored


def store_demo() -> list[Entry]:
    apps_board(demo=True)
    cast = {demo_contestant(*names): mutant for names, mutant in DEMO_CAST.items()}
    entries = []
    for task in filter(None, map(find_task, DEMO_TASKS)):
        for contestant, index in cast.items():
            mutant = None if index is None else task.mutants[index]
            source, call = (mutant.apply(task.reference), {"mutant": mutant.name}) if mutant else (task.reference, {})
            key = digest(["demo", contestant.slug, task.slug])
            entries.append(store(key, contestant, task, source, Artifact.Ending.COMPLETED, demo=True, call=call)[0])
    return entries
