from argparse import ArgumentParser
from typing import Any

from leaderboard.boards.lookup import APPS
from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import parse_models
from leaderboard.runs.models import Run
from leaderboard.runs.plans import Plan, plan_resume, plan_run
from leaderboard.runs.terminal import PaidCommand
from leaderboard.runs.tracks import track_for, tracks
from leaderboard.webapps.plans import check_same_run, plan_apps, plan_design


class Command(PaidCommand):
    help = "Ask models for a suite's entries, score them, and follow the run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("suite", help=", ".join(tracks()))
        parser.add_argument("--models", default="", metavar="A,B", help="API ids; write id@high for a reasoning effort")
        parser.add_argument("--attempts", type=int, metavar="N", help="at each task (the suite's own number)")
        parser.add_argument("--tasks", default="", metavar="A,B", help="apps only: these tasks, not the whole roster")
        parser.add_argument(
            "--design",
            action="store_true",
            help="apps only: also pay the vision panel for D; alone, for stored artifacts",
        )
        super().add_arguments(parser)

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan:
        track, models, attempts = track_for(options["suite"]), options["models"], options["attempts"]
        tasks, design = options["tasks"].replace(",", " ").split(), options["design"]
        if (tasks or design) and track.id != APPS:
            raise RunError("--tasks and --design go with the apps suite.")
        if not existing and design and not models:
            return plan_design(tasks, name=options["name"], **limits)
        if not existing and track.id == APPS:
            return plan_apps(
                parse_models(models), tasks, design=design, name=options["name"], attempts=attempts, **limits
            )
        if not existing:
            return plan_run(track, parse_models(models), name=options["name"], attempts=attempts, **limits)
        same_models = not models or set(map(str, parse_models(models))) == set(existing.contestants)
        if existing.suite != track.id or not same_models or attempts not in {None, existing.attempts}:
            raise RunError(
                f"{existing.name} is another run: its suite, models or attempts differ. Choose a new name, "
                "or leave out --models and --attempts to resume it."
            )
        if tasks or design:
            check_same_run(existing, tasks, design=design)
        return plan_resume(existing, **limits)
