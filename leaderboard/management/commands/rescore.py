from argparse import ArgumentParser
from typing import Any

from leaderboard.runs.errors import RunError
from leaderboard.runs.models import Run
from leaderboard.runs.plans import Plan, plan_resume
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for, runners
from leaderboard.runs.terminal import PaidCommand


class Command(PaidCommand):
    help = "Score stored entries under the current engine, without drawing again. Old boards stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("suites", nargs="*", metavar="SUITE", help="only these suites")
        super().add_arguments(parser)

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan | None:
        if existing and existing.suite:
            raise RunError(f"{existing.name} is not a rescore. Choose a new name.")
        if existing:
            return plan_resume(existing, **limits)
        chosen = [runner_for(suite) for suite in dict.fromkeys(options["suites"] or runners())]
        if not (plan := plan_rescore(chosen, name=options["name"], **limits)):
            self.console.print("Nothing to rescore: every entry has a score from the current engine.")
        return plan
