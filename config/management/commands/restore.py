from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.management import CommandError

from config.backups.archive import restore
from jobs.commands import DatabaseCommand
from jobs.models import Worker
from submissions.models import Entry


class Command(DatabaseCommand):
    help = "Load a backup into a stopped site, on either database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard the entries and logins that are here now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if Worker.objects.alive().exists():
            raise CommandError("The site is running, or was until ten seconds ago. Stop `serve` and every `worker`.")
        if not replace and (Entry.objects.filter(sample=False).exists() or User.objects.exists()):
            raise CommandError("This site already has data. Restore into a new one, or discard it with --replace.")
        try:
            manifest = restore(file)
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from error
        cache.clear()
        self.stdout.write(f"Restored {manifest['entries']:,} entries and {manifest['files']:,} files.")
