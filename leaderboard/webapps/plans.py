"""Planning the paid parts of the apps track: generating artifacts, and measuring D."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import Model, parse_models
from leaderboard.runs.models import Run, Slot
from leaderboard.runs.planner import Planner
from leaderboard.runs.plans import Plan, demands_of, new_run, plan_run
from leaderboard.runs.rescoring import stored
from leaderboard.webapps.attempts import State, read_attempts
from leaderboard.webapps.models import APPS, Artifact
from leaderboard.webapps.records import apps_board
from leaderboard.webapps.runner import AppsRunner
from scoring.hashing import digest
from scoring.models import Engine
from submissions.models import Entry

ALONE = "D compares models on the same task, so it needs at least two of them, in this run or already judged."
AT_MOST = "The count of verdicts is a ceiling: one that is already stored, or that two artifacts share, is paid once."


def judged_slots(run: Run, runner: AppsRunner) -> list[Slot]:
    """A slot for each entry that is already judged, so that the new pool holds everyone."""
    descriptions = {task: runner.describe(task) for task in runner.tasks()}
    engines = {task: Engine(hash=digest(one), description=one) for task, one in descriptions.items()}
    attempts = read_attempts(Artifact.objects.filter(entry__sample=False))
    ids = [attempt.id for attempt in attempts if attempt.state == State.JUDGED and attempt.task in engines]
    shared = {"run": run, "suite": APPS, "board": apps_board(), "state": Slot.State.SCORE}
    entries = Entry.objects.defer("call").in_bulk(ids).values()
    return [Slot(entry=entry, task=entry.task, engine=engines[entry.task], **shared) for entry in entries]


def plan_design(tasks: Sequence[str], **settings: Any) -> Plan:
    """Measure D for what is stored, and generate nothing."""
    run = new_run("design", **settings)
    runner = AppsRunner(chosen=tasks, with_design=True)
    run.suite = APPS
    notes = runner.preflight()
    slots = judged_slots(run, runner)
    entrants = Counter(task for task, _ in {(slot.task, slot.entry and slot.entry.contestant_id) for slot in slots})
    if not (slots := [slot for slot in slots if entrants[slot.task] > 1]):
        raise RunError(ALONE)
    summary = f"Design: the panel compares {len(slots):,} stored artifacts."
    notes = [note for note in notes if note.startswith("Left pending")]
    return Plan(run, summary, demands_of(slots), lambda: stored(slots), [*notes, AT_MOST])


def plan_apps(models: list[Model], tasks: Sequence[str], *, design: bool, **options: Any) -> Plan:
    runner = AppsRunner(chosen=tasks, with_design=design)
    plan = plan_run(runner, models, **options)
    if not design:
        return plan
    slots = judged_slots(plan.run, runner)
    if len(models) < 2 and not slots:
        raise RunError(ALONE)
    return replace(
        plan,
        summary=f"{plan.summary} The design panel compares them, and {len(slots):,} stored artifacts.",
        demands=plan.demands + demands_of(slots),
        make_slots=lambda: chain(plan.make_slots(), stored(slots)),
        notes=[*plan.notes, AT_MOST],
    )


class AppsPlanner(Planner):
    arguments = {
        "tasks": {"default": "", "metavar": "A,B", "help": "apps only: these tasks, not the whole roster"},
        "design": {
            "action": "store_true",
            "help": "apps only: also pay the vision panel for D; alone, for stored artifacts",
        },
    }

    @property
    def tasks(self) -> list[str]:
        return str(self.options["tasks"]).replace(",", " ").split()

    def plan(self, models: str, **settings: Any) -> Plan:
        if self.options["design"] and not models:
            del settings["attempts"], settings["max_tokens"]
            return plan_design(self.tasks, **settings)
        return plan_apps(parse_models(models), self.tasks, design=self.options["design"], **settings)

    def check_same_run(self, run: Run) -> None:
        other_tasks = self.tasks and run.slots.filter(suite=self.runner.id).exclude(task__in=self.tasks).exists()
        lacks_panel = self.options["design"] and not run.slots.filter(engine__description__has_key="design").exists()
        if other_tasks or lacks_panel:
            raise RunError(
                f"{run.name} has other tasks, or no design panel. Choose a new name, or leave those options out."
            )
