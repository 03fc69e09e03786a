"""Storing an entry's files, and removing those that nothing else uses."""

from typing import Any

from jobs.database import locked
from scoring import files
from scoring.hashing import sha256
from submissions.models import Entry, EntryFile


def attach(entry: Entry, content: bytes) -> str:
    """Store a file for an entry, and return its hash."""
    content_hash = sha256(content)
    with locked(content_hash):
        EntryFile.objects.bulk_create([EntryFile(entry=entry, hash=content_hash)], ignore_conflicts=True)
        return files.put(content)


def create_entry(raw: bytes, **fields: Any) -> Entry:
    with locked(sha256(raw)):
        entry = Entry.objects.create(raw_hash=sha256(raw), **fields)
        attach(entry, raw)
    return entry


def remove_files(entry_id: int) -> None:
    for claim in EntryFile.objects.filter(entry=entry_id):
        with locked(claim.hash):
            claim.delete()
            if not EntryFile.objects.filter(hash=claim.hash).exists():
                files.delete(claim.hash)
