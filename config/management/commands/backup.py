from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from config.backups.archive import back_up
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Save the database and every file to one zip. The site can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            manifest = back_up(file)
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from error
        self.stdout.write(f"Saved {manifest['entries']:,} entries and {manifest['files']:,} files to {file}.")
        if lost := manifest["lost"]:
            raise CommandError(f"{len(lost):,} files were missing from storage; manifest.json lists them.")
