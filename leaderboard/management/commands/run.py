from argparse import ArgumentParser
from typing import Any

from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import parse_models, split_names
from leaderboard.runs.models import Run
from leaderboard.runs.planner import plan_suites, planners_for, track_arguments
from leaderboard.runs.plans import Plan, plan_resume
from leaderboard.runs.terminal import PaidCommand
from leaderboard.tracks import claimed_suites
from scoring.suite import suites


class Command(PaidCommand):
    help = "Ask models for suites' entries, score them, and follow the run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "suite",
            metavar="SUITE[,SUITE]",
            help=", ".join([*suites(), *claimed_suites(), "or an imported run's board"]),
        )
        parser.add_argument(
            "--models",
            default="",
            metavar="A,B",
            help="API ids; id@high sets a reasoning effort, and lab::id a provider",
        )
        parser.add_argument("--attempts", type=int, metavar="N", help="at each task (the suite's own number)")
        parser.add_argument("--max-tokens", type=int, metavar="N", help="the output cap (fitted to model and effort)")
        for name, spec in track_arguments().items():
            parser.add_argument(f"--{name}", **spec)
        super().add_arguments(parser)

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan:
        chosen = split_names(options["suite"])
        planners = planners_for(chosen, options)
        models = options["models"]
        work = {name: options[name] for name in ("attempts", "max_tokens")}
        if not existing:
            return plan_suites(planners, models, name=options["name"], **work, **limits)
        same_models = not models or set(map(str, parse_models(models))) == set(existing.contestants)
        same_work = all(value in {None, getattr(existing, name)} for name, value in work.items())
        if set(chosen) != set(existing.suites) or not same_models or not same_work:
            raise RunError(
                f"{existing.name} is another run: its suites, models, attempts or output cap differ. "
                f"Choose a new name, or resume it with: {existing.resume_command}"
            )
        for planner in planners:
            planner.check_same_run(existing)
        return plan_resume(existing, **limits)
