"""The data folder, which holds raw uploads, password hashes and keys, and so is for its owner alone."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from config.environment import cannot_start

OURS = ["pelicat.sqlite3", "pelicat.sqlite3-wal", "pelicat.sqlite3-shm", "files", "secret-key"]


def prepare(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder may be one that others use too, such as /tmp, so only what is ours is closed to them.
        for name in OURS:
            close_to_others(folder / name)
    except OSError as error:
        raise cannot_start(f"PELICAT_DATA cannot be used: {error}") from None
    return folder


def close_to_others(path: Path) -> None:
    with suppress(FileNotFoundError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def private_database(path: Path) -> None:
    """SQLite would make the file readable by all. Its journals take the file's own permissions."""
    try:
        # Never open one that exists: closing it would drop the locks that SQLite holds on it in this process.
        if not path.exists():
            path.touch(0o600)
        close_to_others(path)
    except OSError as error:
        raise cannot_start(f"The database {path} cannot be used: {error.strerror}.") from None


def kept_secret(path: Path) -> str:
    """A key that is generated once. Linking is atomic, so processes that start together agree on it."""
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.touch(0o600)
        draft.write_text(secrets.token_urlsafe(50))
        with suppress(FileExistsError):
            path.hardlink_to(draft)
        draft.unlink()
    return path.read_text()
