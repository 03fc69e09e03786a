"""Tables as lines of JSON, the same from either database."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection, connections, models

# What a restored site makes afresh.
PASSING = {"django_q", "sessions", "jobs.worker", "submissions.counter"}
BATCH = 5000


def tables(apps: Apps) -> dict[str, type[models.Model]]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy and not {model._meta.app_label, model._meta.label_lower} & PASSING
    }


def columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


@contextmanager
def one_moment() -> Iterator[None]:
    """Read a consistent state without holding up writers, as `atomic` would on SQLite."""
    postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if postgres else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(model: type[models.Model], file: IO[bytes]) -> None:
    """The first line names the columns; each later line is a batch of rows."""
    names = columns(model)
    file.write(json.dumps(names).encode() + b"\n")
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        file.write(json.dumps(batch, default=str).encode() + b"\n")


def load(model: type[models.Model], lines: Iterable[bytes]) -> None:
    # Plain SQL, because the ORM would stamp new times on some rows.
    database, batches = connections["default"], map(json.loads, lines)
    fields = [{field.attname: field for field in model._meta.concrete_fields}[name] for name in next(batches)]
    table, *names = map(database.ops.quote_name, [model._meta.db_table, *(str(field.column) for field in fields)])
    insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"

    def prepare(field: models.Field, value: Any) -> Any:
        return field.get_db_prep_save(field.to_python(value), database)

    with database.cursor() as cursor:
        for batch in batches:
            cursor.executemany(insert, [list(map(prepare, fields, row)) for row in batch])
