from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.http import Http404

from jobs.commands import DatabaseCommand
from leaderboard.boards.lookup import drawing_boards
from leaderboard.evidence.bundles import bundle, provable_board
from leaderboard.evidence.snapshots import public_snapshots
from submissions.models.suites import is_private


class Command(DatabaseCommand):
    help = "Write the evidence bundle of a board or a snapshot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="a board's slug or scoring version, or a snapshot's id")
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        parser.add_argument(
            "--include-private", action="store_true", help="with a private suite's prompts and drawings"
        )

    def handle(self, *args: Any, slug: str, file: Path, include_private: bool, **options: Any) -> None:
        snapshot = public_snapshots().filter(public_id=slug).first()
        try:
            board = snapshot.board if snapshot else provable_board(slug)
        except Http404:
            known = ", ".join(board.slug for board in drawing_boards()) or "none yet"
            raise CommandError(f"There is no board or snapshot called {slug}. The boards are: {known}.") from None
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not a file. Name one, such as {board.slug}.zip.")
        # The file appears whole or not at all.
        part = file.with_name(f"{file.name}.part")
        try:
            with part.open("wb") as output:
                output.writelines(bundle(board, snapshot, include_private=include_private))
            part.replace(file)
        except OSError as error:
            raise CommandError(f"{file} could not be written: {error}") from error
        finally:
            if part.exists():
                part.unlink()
        self.stdout.write(f"Wrote {board.slug} to {file}. Check it with: pelicat verify {file}")
        if is_private(board.suite) and not include_private:
            self.stdout.write("The suite is private, so it holds only scores. Add --include-private for the rest.")
