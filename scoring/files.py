"""Private files, named by the hash of their content."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from jobs.database import StorageFault
from scoring.hashing import sha256

VARIANTS = ["thumbnail"]


class AtomicStorage(FileSystemStorage):
    """A file appears whole or not at all, so a killed process cannot leave a torn one under a good name."""

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, part = tempfile.mkstemp(dir=path.parent, suffix=".part")
        try:
            with open(descriptor, "wb") as file:
                file.writelines(content.chunks())
            os.replace(part, path)
        except BaseException:
            os.unlink(part)
            raise
        return name


@contextmanager
def storing() -> Iterator[None]:
    """Give one name to the errors of every backend."""
    try:
        yield
    except FileNotFoundError:
        raise
    except Exception as error:
        raise StorageFault(f"File storage failed: {error}") from error


def name_of(content_hash: str, variant: str = "") -> str:
    return f"{content_hash[:2]}/{content_hash}{'.' + variant if variant else ''}"


@storing()
def put(content: bytes) -> str:
    """Store the content and return its hash."""
    content_hash = sha256(content)
    default_storage.save(name_of(content_hash), ContentFile(content))
    return content_hash


@storing()
def get(content_hash: str, variant: str = "") -> bytes:
    with default_storage.open(name_of(content_hash, variant)) as file:
        content: bytes = file.read()
    return content


@storing()
def derive(content_hash: str, variant: str, make: Callable[[bytes], bytes]) -> bytes:
    """A variant of a file, made when it is first asked for."""
    try:
        return get(content_hash, variant)
    except FileNotFoundError:
        content = make(get(content_hash))
        default_storage.save(name_of(content_hash, variant), ContentFile(content))
        return content


@storing()
def delete(content_hash: str) -> None:
    for variant in ["", *VARIANTS]:
        default_storage.delete(name_of(content_hash, variant))
