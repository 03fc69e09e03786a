"""What commands that use the database have in common."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal

from jobs.database import OUTAGE

MIGRATION_LOCK = 7356

# Sent when a command has migrated, before it does its work.
database_ready = Signal()


@contextmanager
def migration_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with (settings.DATA_DIR / "migrate.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    # Held by a transaction on a connection of its own. Behind PgBouncer, a session's lock would outlive this process.
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        holder.set_autocommit(False)
        # A waiter that blocked would take up a place in PgBouncer's pool.
        while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK]).fetchone()[0]:
            holder.rollback()
            time.sleep(0.2)
        try:
            yield
        finally:
            holder.rollback()


def migrate() -> None:
    """Bring the database up to date, one process at a time."""
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise CommandError(f"The database cannot be opened: {error}") from error
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        with migration_lock():
            call_command("migrate", verbosity=0, skip_checks=True)


class DatabaseCommand(BaseCommand):
    """A command that migrates first, so that it works on a new data folder."""

    # The checks import every page, which is most of a short command's time. `serve` runs them.
    requires_system_checks: Any = []
    # Whether it may score anything, for those who hear `database_ready`.
    does_work = False

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            migrate()
            database_ready.send(type(self))
            return super().execute(*args, **options)
        except OUTAGE as error:
            raise CommandError(f"The database or the file storage is out of reach: {error}") from error
