from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from rich.table import Table

from leaderboard.imports.drawings.collection import CollectedDrawing, Collection, Configuration, choose_task
from leaderboard.imports.drawings.folders import read_by_names, read_folder
from leaderboard.imports.drawings.llm_logs import read_log
from leaderboard.imports.drawings.plans import DrawingImport
from leaderboard.imports.drawings.releases import fill_release_dates
from leaderboard.imports.files import BrokenInput
from leaderboard.runs.errors import RunError
from leaderboard.runs.models import Run
from leaderboard.runs.plans import Plan, new_run, plan_resume
from leaderboard.runs.terminal import PaidCommand
from scoring.judges.choice import MOCK, NoJudge, judges_for
from scoring.suite import Suite
from submissions.models.suites import all_suites

LONGEST_SOURCE = 80


def drawing_suite(name: str) -> Suite:
    suites = all_suites()
    if name not in suites:
        raise RunError(f"There is no drawing suite named {name!r}. Choose from {', '.join(suites)}.")
    return suites[name]


def require_judge(suite: Suite) -> None:
    try:
        if judges_for(suite) == [MOCK]:
            raise NoJudge
    except NoJudge as error:
        raise RunError(f"Nothing was imported. {error}") from error


def read_collection(path: Path, suite: Suite, task: str) -> Collection:
    task = task and choose_task(task, suite)
    if path.is_dir():
        collection = read_folder(path, suite, task)
    elif path.suffix.lower() == ".svg":
        collection = read_by_names(path.parent, [path.name], suite, task)
    else:
        collection = read_log(path, suite, task)
    if not collection.drawings:
        raise BrokenInput(" ".join([f"{path} has no drawings.", *collection.notes]))
    return collection


def contestants_table(drawings: list[CollectedDrawing]) -> Table:
    by_contestant: dict[Configuration, list[CollectedDrawing]] = defaultdict(list)
    for drawing in drawings:
        by_contestant[drawing.configuration].append(drawing)
    rows = []
    for who, theirs in sorted(by_contestant.items()):
        tasks = Counter(drawing.task for drawing in theirs)
        days = sorted({str(drawing.drawn_at.date()) for drawing in theirs if drawing.drawn_at})
        costs = [drawing.cost for drawing in theirs if drawing.cost is not None]
        rows.append(
            {
                "Model": who.model,
                "Effort": who.effort,
                "Harness": who.harness,
                "Attempts": ", ".join(f"{count} {task}" for task, count in tasks.items()),
                "Drawn": " to ".join(dict.fromkeys(days[:1] + days[-1:])),
                "Released": next((str(drawing.released) for drawing in theirs if drawing.released), ""),
                "Cost": f"${sum(costs):.4g}" if costs else "",
            }
        )
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    table = Table(box=None, pad_edge=False)
    for name in columns:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*(row[name] for name in columns))
    return table


class Command(PaidCommand):
    help = "Judge drawings that were collected elsewhere, and rank them beside the models run here. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path, help="a folder, or a file from `llm logs --json`")
        parser.add_argument("--suite", required=True, metavar="S", help="such as pelican or cats")
        parser.add_argument("--task", default="", metavar="T", help="for drawings that do not name theirs")
        parser.add_argument("--source", required=True, metavar="NAME", help="who collected them; boards show it")
        super().add_arguments(parser)

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan | None:
        source = " ".join(options["source"].split())
        if not (0 < len(source) <= LONGEST_SOURCE and source.isprintable()):
            raise RunError(f"A source is a name of 1 to {LONGEST_SOURCE} characters.")
        suite = drawing_suite(options["suite"])
        try:
            collection = read_collection(options["path"], suite, options["task"])
        except BrokenInput as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        fill_release_dates(collection.drawings)
        batch = DrawingImport(collection.drawings, suite, source)
        self.show_understood(collection, len(batch.new))
        if batch.new:
            if existing:
                raise RunError(f"There is a run named {existing.name}. Choose a new name.")
            require_judge(suite)
            return batch.plan(new_run("import", options["name"], **limits))
        if not options["estimate"]:
            # A manifest may have gained release dates since.
            batch.enrol()
        unfinished = batch.unfinished_run()
        return plan_resume(unfinished, **limits) if unfinished else None

    def show_understood(self, collection: Collection, new: int) -> None:
        self.console.print(contestants_table(collection.drawings), soft_wrap=False)
        for note in collection.notes:
            self.console.print(note, style="yellow")
        self.console.print(f"{new:,} new, {len(collection.drawings) - new:,} already here.")
