import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from jobs.commands import DatabaseCommand
from leaderboard.runs import control
from leaderboard.runs.models import Run
from leaderboard.runs.progress import progress_of
from leaderboard.runs.terminal import agrees


class Command(DatabaseCommand):
    help = "List the runs, or pause or cancel one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--pause", metavar="NAME")
        action.add_argument("--cancel", metavar="NAME", help="at a terminal, it asks first")
        parser.add_argument("--yes", "-y", action="store_true", help="do not ask for confirmation")

    def handle(self, *args: Any, pause: str | None, cancel: str | None, **options: Any) -> None:
        runs = Run.objects.order_by("pk")
        if name := pause or cancel:
            runs = runs.filter(name=name)
            if not (run := runs.first()):
                raise CommandError(f"There is no run named {name!r}.")
            if cancel and sys.stdin.isatty() and not options["yes"] and not agrees(f"Cancel {name}?"):
                raise CommandError("Not cancelled.")
            stopped = control.cancel(run) if cancel else control.pause(run, "It was paused from the command line.")
            if not stopped:
                raise CommandError(f"{name} is already {run.status}.")
        lines = [f"{progress_of(run).headline}. {run.pause_notice}".strip() for run in runs]
        self.stdout.write("\n".join(lines) or "There are no runs yet.")
