"""Tables as lines of JSON, the same from either database."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection, connections, models

# What a restored site makes afresh.
LEFT_OUT = {"django_q", "sessions", "jobs.worker", "submissions.counter"}
BATCH = 5000
# JSON gives these fields' values as the database takes them.
PLAIN = (models.BooleanField, models.CharField, models.FloatField, models.IntegerField, models.TextField)
# Each gives the statements that drop, and that make again, what slows a table's loading. Unique constraints stay.
POSTGRES_INDEXES = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
           format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conrelid = quote_ident(%(table)s)::regclass
    UNION ALL
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE NOT indisunique AND indrelid = quote_ident(%(table)s)::regclass
"""
SQLITE_INDEXES = """
    SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
    WHERE type = 'index' AND sql IS NOT NULL AND tbl_name = %(table)s
"""


def tables(apps: Apps) -> dict[str, type[models.Model]]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy and not {model._meta.app_label, model._meta.label_lower} & LEFT_OUT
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


def as_text(value: Any) -> str:
    """In the form that a field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def dump(model: type[models.Model], file: IO[bytes]) -> None:
    """The first line names the columns; each later line is a batch of rows."""
    names = columns(model)
    file.write(json.dumps(names).encode() + b"\n")
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        file.write(json.dumps(batch, default=as_text).encode() + b"\n")


@contextmanager
def indexed_afterwards(loaded: Iterable[type[models.Model]]) -> Iterator[None]:
    """Checking keys and filling indexes row by row would put `restore` past its target in docs/performance.md."""
    query = POSTGRES_INDEXES if connection.vendor == "postgresql" else SQLITE_INDEXES
    with connection.cursor() as cursor:
        statements = []
        for model in loaded:
            cursor.execute(query, {"table": model._meta.db_table})
            statements += cursor.fetchall()
        for drop, _ in statements:
            cursor.execute(drop)
        yield
        for _, create in statements:
            cursor.execute(create)


def rows_in(batches: Iterable[list[list[Any]]], fields: list[models.Field]) -> Iterator[list[Any]]:
    database = connections["default"]
    converted = [
        (place, field)
        for place, field in enumerate(fields)
        if not isinstance(getattr(field, "target_field", field), PLAIN)
    ]
    for row in chain.from_iterable(batches):
        for place, field in converted:
            row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
        yield row


def load(model: type[models.Model], lines: Iterable[bytes]) -> None:
    # Plain SQL, because the ORM would stamp new times on some rows.
    batches = map(json.loads, lines)
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in next(batches)]
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows_in(batches, fields):
                    copy.write_row(row)
        else:
            places = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({places})", rows_in(batches, fields))  # type: ignore[arg-type]
