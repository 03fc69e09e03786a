"""A backup is a zip of manifest.json, tables/<model>.jsonl and files/<hash>."""

import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.apps import apps
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config.backups import tables
from scoring import files
from submissions import moderation
from submissions.models import Entry, EntryFile

FORMAT = "pelicat-backup-1"
AT_ONCE = 8


def read_if_there(content_hash: str) -> bytes | None:
    try:
        return files.get(content_hash)
    except FileNotFoundError:
        return None


def contents(hashes: list[str]) -> Iterator[tuple[str, bytes | None]]:
    """A few at a time: a bucket is slow to answer, and memory should stay flat."""
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for start in range(0, len(hashes), 8 * AT_ONCE):
            batch = hashes[start : start + 8 * AT_ONCE]
            yield from zip(batch, pool.map(read_if_there, batch), strict=True)


def write_archive(archive: ZipFile) -> dict[str, Any]:
    deleted = Entry.objects.filter(visibility=Entry.Visibility.DELETED).values_list("pk", flat=True)
    with tables.one_moment():
        for label, model in tables.tables(apps).items():
            with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as file:
                tables.dump(model, file)
        hashes = list(EntryFile.objects.values_list("hash", flat=True).distinct())
        deleted_before, entries = set(deleted), Entry.objects.count()
    missing = []
    for content_hash, content in contents(hashes):
        if content is None:
            missing.append(content_hash)
        else:
            archive.writestr(f"files/{content_hash}", content, ZIP_STORED if content[1:4] == b"PNG" else ZIP_DEFLATED)
    manifest = {
        "format": FORMAT,
        "made": timezone.now().isoformat(),
        "migrations": MigrationLoader(connection).graph.leaf_nodes(),
        "entries": entries,
        "files": len(hashes) - len(missing),
        # Their files may have gone while we copied, so a restore deletes them again.
        "deleted_meanwhile": sorted(set(deleted.all()) - deleted_before),
        "lost": [content_hash for content_hash in missing if EntryFile.objects.filter(hash=content_hash).exists()],
    }
    archive.writestr("manifest.json", json.dumps(manifest))
    return manifest


def back_up(path: Path) -> dict[str, Any]:
    """The file appears whole or not at all, readable by its owner only."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "backup.zip"
        draft.touch(0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = write_archive(archive)
        os.replace(draft, path)
    return manifest


def read_manifest(archive: ZipFile) -> dict[str, Any]:
    if "manifest.json" not in archive.namelist():
        raise BadZipFile("it has no manifest")
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} is damaged")
    manifest: dict[str, Any] = json.loads(archive.read("manifest.json"))
    if manifest.get("format") != FORMAT:
        raise BadZipFile("its manifest is not that of a backup")
    manifest["migrations"] = [(app, name) for app, name in manifest["migrations"]]
    if not set(manifest["migrations"]) <= MigrationLoader(connection).graph.nodes.keys():
        raise CommandError("This backup is from a later release of Pelicat. Upgrade, then restore it.")
    return manifest


def rebuild_schema(migrations: list[tuple[str, str]]) -> None:
    """Drop our tables and migrate forward, so that no migration has to be reversible."""
    with connection.cursor() as cursor:
        cascade = " CASCADE" if connection.vendor == "postgresql" else ""
        for table in [*connection.introspection.django_table_names(only_existing=True), "django_migrations"]:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    MigrationExecutor(connection).migrate(migrations)


def load_tables(archive: ZipFile, migrations: list[tuple[str, str]]) -> None:
    """Load into the schema that the backup was made under; later migrations then carry it forward."""
    loader = MigrationLoader(connection)
    models = tables.tables(loader.project_state(migrations).apps)
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        if set(migrations) != set(loader.graph.leaf_nodes()):
            rebuild_schema(migrations)
        names = [model._meta.db_table for model in models.values()] + ["django_session"]
        for statement in connection.ops.sql_flush(no_style(), names):
            cursor.execute(statement)
        with tables.indexed_afterwards(models.values()):
            for label, model in models.items():
                with archive.open(f"tables/{label}.jsonl") as file:
                    tables.load(model, file)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    connection.cursor().execute("ANALYZE")
    call_command("migrate", verbosity=0, skip_checks=True)


def restore(path: Path) -> dict[str, Any]:
    """Nothing changes unless the whole archive reads cleanly."""
    try:
        with ZipFile(path) as archive, ThreadPoolExecutor(AT_ONCE) as pool:
            manifest = read_manifest(archive)
            names = [name for name in archive.namelist() if name.startswith("files/")]
            list(pool.map(lambda name: files.put(archive.read(name)), names))
            discarded = set(EntryFile.objects.values_list("hash", flat=True)) - {Path(name).name for name in names}
            load_tables(archive, manifest["migrations"])
            list(pool.map(files.delete, discarded))
    except (BadZipFile, zlib.error) as error:
        raise CommandError(f"{path} is not a whole Pelicat backup: {error}.") from error
    for entry in Entry.objects.filter(pk__in=manifest["deleted_meanwhile"]):
        moderation.delete(entry)
    return manifest
