"""How the `run` command and the admin plan suites. A track with options of its own subclasses Planner."""

from typing import Any

from django.utils.module_loading import import_string

from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import parse_models
from leaderboard.runs.models import Run
from leaderboard.runs.plans import Plan, combined, default_name, plan_run
from leaderboard.runs.runner import Runner
from leaderboard.runs.runners import runner_for
from leaderboard.tracks import track_of, tracks


class Planner:
    # The track's own options: for each name, what `add_argument` takes.
    arguments: dict[str, dict[str, Any]] = {}

    def __init__(self, runner: Runner, suites: list[str], options: dict[str, Any]) -> None:
        """It plans the runner's suite, which is one of the run's `suites`."""
        self.runner = runner
        self.suites = suites
        self.options = options

    def plan(self, models: str, **settings: Any) -> Plan:
        """`models` is as it was typed, and `settings` are the keywords of `plan_run`."""
        return plan_run(self.runner, parse_models(models), **settings)

    def check_same_run(self, run: Run) -> None:
        """Raise RunError if the track's own options ask for something else than the run that is being resumed."""


def track_arguments() -> dict[str, dict[str, Any]]:
    return {name: spec for track in tracks() for name, spec in import_string(track.planner).arguments.items()}


def planners_for(suites: list[str], options: dict[str, Any]) -> list[Planner]:
    """Raises RunError for an option that none of their tracks takes."""
    if not suites:
        raise RunError("Name at least one suite.")
    planners: list[Planner] = []
    for suite in suites:
        track = track_of(suite)
        kind = import_string(track.planner) if track else Planner
        planners.append(kind(runner_for(suite), suites, options))
    taken = {name for planner in planners for name in planner.arguments}
    for track in tracks():
        names = import_string(track.planner).arguments
        if any(options[name] and name not in taken for name in names):
            flags = " and ".join(f"--{name}" for name in names)
            raise RunError(f"{flags} go with the {track.name} suite.")
    return planners


def plan_suites(planners: list[Planner], models: str, *, name: str = "", **settings: Any) -> Plan:
    name = name or default_name("+".join(planner.runner.id for planner in planners))
    return combined([planner.plan(models, name=name, **settings) for planner in planners])
