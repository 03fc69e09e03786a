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
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.records import apps_board
from leaderboard.webapps.roster import headings, roster
from leaderboard.webapps.runner import AppsRunner, unknown_task
from scoring.hashing import digest
from scoring.models import Engine
from submissions.models import Entry

ALONE = "D compares models on the same task, so it needs at least two of them in {}, in this run or already judged."
AT_MOST = "The count of verdicts is a ceiling: one that is already stored, or that two artifacts share, is paid once."


def judged_slots(run: Run, runner: AppsRunner) -> list[Slot]:
    """A slot for each entry that is already judged, so that the new pool holds everyone."""
    descriptions = {task: runner.describe(task) for task in runner.tasks()}
    engines = {task: Engine(hash=digest(one), description=one) for task, one in descriptions.items()}
    attempts = read_attempts(Artifact.objects.filter(entry__suite=runner.id, entry__sample=False))
    ids = [attempt.id for attempt in attempts if attempt.state == State.JUDGED and attempt.task in engines]
    shared = {"run": run, "suite": runner.id, "board": apps_board(runner.id), "state": Slot.State.SCORE}
    entries = Entry.objects.defer("call").in_bulk(ids).values()
    return [Slot(entry=entry, task=entry.task, engine=engines[entry.task], **shared) for entry in entries]


def plan_design(runners: Sequence[AppsRunner], **settings: Any) -> Plan:
    """Measure D for what is stored, and generate nothing."""
    run = new_run("design", **settings)
    run.suite = ",".join(runner.id for runner in runners)
    notes = [note for runner in runners for note in runner.preflight()]
    slots = [slot for runner in runners for slot in judged_slots(run, runner)]
    entrants = Counter(task for task, _ in {(slot.task, slot.entry and slot.entry.contestant_id) for slot in slots})
    if not (slots := [slot for slot in slots if entrants[slot.task] > 1]):
        raise RunError(ALONE.format(" or ".join(run.suites)))
    summary = f"Design: the panel compares {len(slots):,} stored artifacts of {' and '.join(run.suites)}."
    notes = [note for note in notes if note.startswith("Left pending")]
    return Plan(run, summary, demands_of(slots), lambda: stored(slots), [*notes, AT_MOST])


def plan_apps(runner: AppsRunner, models: list[Model], **options: Any) -> Plan:
    plan = plan_run(runner, models, **options)
    if not runner.with_design:
        return plan
    slots = judged_slots(plan.run, runner)
    if len(models) < 2 and not slots:
        raise RunError(ALONE.format(runner.id))
    return replace(
        plan,
        summary=f"{plan.summary} The design panel compares them, and {len(slots):,} stored artifacts.",
        demands=plan.demands + demands_of(slots),
        make_slots=lambda: chain(plan.make_slots(), stored(slots)),
        notes=[*plan.notes, AT_MOST],
    )


class AppsPlanner(Planner):
    arguments = {
        "tasks": {"default": "", "metavar": "A,B", "help": "apps and apps-hard: these tasks, not the whole roster"},
        "design": {
            "action": "store_true",
            "help": "apps and apps-hard: also pay the vision panel for D; alone, for stored artifacts",
        },
    }

    @property
    def tasks(self) -> list[str]:
        """This suite's share of --tasks. Raises RunError unless each belongs to the run, and each suite has one."""
        named = str(self.options["tasks"]).replace(",", " ").split()
        if unknown := [slug for slug in named if slug not in headings()]:
            raise RunError("\n".join(map(unknown_task, unknown)))
        for slug in named:
            if (suite := headings()[slug].suite) not in self.suites:
                raise RunError(f"{slug} is a task of {suite}. Add that suite to the run, or leave the task out.")
        own = [slug for slug in named if slug in roster(self.runner.id)]
        if named and not own:
            raise RunError(f"None of those tasks is in {self.runner.id}. Name one, or leave that suite out.")
        return own

    def plan(self, models: str, **settings: Any) -> Plan:
        runner = AppsRunner(self.runner.id, chosen=self.tasks, with_design=self.options["design"])
        if runner.with_design and not models:
            del settings["attempts"], settings["max_tokens"]
            return plan_design([runner], **settings)
        return plan_apps(runner, parse_models(models), **settings)

    def check_same_run(self, run: Run) -> None:
        other_tasks = self.tasks and run.slots.filter(suite=self.runner.id).exclude(task__in=self.tasks).exists()
        lacks_panel = self.options["design"] and not run.slots.filter(engine__description__has_key="design").exists()
        if other_tasks or lacks_panel:
            raise RunError(
                f"{run.name} has other tasks, or no design panel. Choose a new name, or leave those options out."
            )
