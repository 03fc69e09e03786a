from argparse import ArgumentParser
from typing import Any

from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import parse_models
from leaderboard.runs.models import Run
from leaderboard.runs.planner import planner_for, track_arguments
from leaderboard.runs.plans import Plan, plan_resume
from leaderboard.runs.runners import runner_for
from leaderboard.runs.terminal import PaidCommand
from leaderboard.tracks import claimed_suites
from scoring.suite import suites


class Command(PaidCommand):
    help = "Ask models for a suite's entries, score them, and follow the run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("suite", help=", ".join([*suites(), *claimed_suites(), "or an imported run's board"]))
        parser.add_argument("--models", default="", metavar="A,B", help="API ids; write id@high for a reasoning effort")
        parser.add_argument("--attempts", type=int, metavar="N", help="at each task (the suite's own number)")
        for name, spec in track_arguments().items():
            parser.add_argument(f"--{name}", **spec)
        super().add_arguments(parser)

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan:
        runner = runner_for(options["suite"])
        planner = planner_for(runner, options)
        models, attempts = options["models"], options["attempts"]
        if not existing:
            return planner.plan(models, name=options["name"], attempts=attempts, **limits)
        same_models = not models or set(map(str, parse_models(models))) == set(existing.contestants)
        if existing.suite != runner.id or not same_models or attempts not in {None, existing.attempts}:
            raise RunError(
                f"{existing.name} is another run: its suite, models or attempts differ. Choose a new name, "
                "or leave out --models and --attempts to resume it."
            )
        planner.check_same_run(existing)
        return plan_resume(existing, **limits)
