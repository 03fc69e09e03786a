"""What commands that use the database have in common."""

import fcntl
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal

from jobs.database import OUTAGE

MIGRATION_LOCK = 7355

# Sent when a command has migrated, before it does its work.
database_ready = Signal()


def migrate() -> None:
    """Bring the database up to date, one process at a time."""
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise CommandError(f"The database cannot be opened: {error}") from error
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", verbosity=0, skip_checks=True)
        connection.close()


class DatabaseCommand(BaseCommand):
    """A command that migrates first, so that it works on a new data folder."""

    # The checks import every page, which is most of a short command's time. `serve` runs them.
    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            migrate()
            database_ready.send(type(self))
            return super().execute(*args, **options)
        except OUTAGE as error:
            raise CommandError(f"The database or the file storage is out of reach: {error}") from error
