"""What work that spans processes needs from the database."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import InterfaceError, OperationalError, connection, transaction

P = ParamSpec("P")
T = TypeVar("T")


class StorageFault(Exception):
    """The disk or bucket failed."""


OUTAGE = (InterfaceError, OperationalError, StorageFault)
PATIENCE_SECONDS = 120


@contextmanager
def locked(*names: str) -> Iterator[None]:
    """A transaction that no other with one of these names overlaps."""
    with transaction.atomic():
        # SQLite needs nothing more: its transactions take the one write lock as they begin.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                for name in sorted(names):
                    cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
        yield


async def db(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call ORM code from a coroutine, on the worker's one connection.

    It waits out a database or storage fault, so that a paid reply is not dropped. The function must be safe to repeat.
    """

    def call() -> T:
        try:
            return function(*args, **kwargs)
        except OUTAGE:
            connection.close()
            raise

    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await sync_to_async(call)()
        except OUTAGE:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.5)
