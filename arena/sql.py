"""Plain SQL for dealing and voting, where building a query with the ORM costs several times more than running it."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection


def rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []


def for_each(sql: str, parameters: Iterable[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(parameters))
