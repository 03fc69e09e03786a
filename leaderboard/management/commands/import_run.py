from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from jobs.commands import DatabaseCommand
from leaderboard.imports.files import BrokenInput
from leaderboard.imports.meowbench.reading import read_run
from leaderboard.imports.meowbench.storing import import_run
from scoring.svg.render import RenderFault
from submissions.models.suites import source_boards

RESUME = "Run the same command again to carry on."


class Command(DatabaseCommand):
    help = "Import a meowbench run folder as a board. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path, help="one run, such as runs/2026-07-04_run-001")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            run = read_run(folder)
        except BrokenInput as error:
            raise CommandError(f"Nothing was imported. {error}") from error
        total = len(run.attempts)
        models = len({attempt.model for attempt in run.attempts})
        self.stdout.write(f"Importing {total} attempts by {models} models.")
        console = Console(stderr=True)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Rendering", total=total)

            def advance(count: int) -> None:
                progress.advance(bar, count)
                done = int(progress.tasks[0].completed)
                # A log gets a line for each tenth, in place of the bar.
                if not console.is_terminal and 10 * done // total > 10 * (done - count) // total:
                    self.stdout.write(f"{done}/{total}")
                    self.stdout.flush()

            try:
                board, new = import_run(run, advance)
            except (RenderFault, OSError) as error:
                raise CommandError(f"The import stopped. {error} {RESUME}") from error
            except KeyboardInterrupt:
                raise CommandError(f"Interrupted. {RESUME}") from None
        self.stdout.write(f"{new} new, {total - new} already here. The board is at {board.get_absolute_url()}")
        for suite, source in source_boards().items():
            if source == board:
                self.stdout.write(f"To rank a new model against these: pelicat rescore {suite}")
                self.stdout.write(f"and then: pelicat run {suite} --models MODEL")
