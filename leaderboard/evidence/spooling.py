"""Writing a zip of any size as a stream, in flat memory."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from functools import partial
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from scoring.hashing import sha256

CHUNK = 256 * 1024


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, CHUNK), b"")


def hash_of_file(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


class Spool(AbstractContextManager["Spool"]):
    """A list on disk: fill it, then read it as often as needed."""

    def __init__(self) -> None:
        self.file, self.count = TemporaryFile(), 0  # noqa: SIM115

    def __exit__(self, *exception: object) -> None:
        self.file.close()

    def append(self, item: Any) -> None:
        pickle.dump(item, self.file)
        self.count += 1

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Any]:
        self.file.seek(0)
        return (pickle.load(self.file) for _ in range(self.count))


class Outlet:
    """It cannot seek, so ZipFile never goes back to what was sent."""

    def __init__(self) -> None:
        self.buffer = SpooledTemporaryFile(16 * CHUNK)  # noqa: SIM115
        self.write, self.flush = self.buffer.write, self.buffer.flush

    def drain(self, least: int = CHUNK) -> Iterator[bytes]:
        if self.buffer.tell() >= least:
            yield from chunks_of(self.buffer)
            self.buffer.seek(0)
            self.buffer.truncate()


class Archive(AbstractContextManager["Archive"]):
    """Each method yields the bytes that are ready to send. `checksums` gains a line for every file."""

    def __init__(self, stamp: datetime) -> None:
        self.stamp, self.outlet, self.directory = stamp.timetuple()[:6], Outlet(), Spool()
        self.checksums = TemporaryFile()  # noqa: SIM115
        self.zip: Any = ZipFile(self.outlet, "w")  # type: ignore[call-overload]
        # ZipFile would keep half a kilobyte in memory for every file.
        self.zip.filelist = self.directory

    def __exit__(self, *exception: object) -> None:
        for opened in self.zip, self.directory.file, self.checksums, self.outlet.buffer:
            opened.close()

    def info(self, name: str, size: int) -> ZipInfo:
        self.zip.NameToInfo.clear()
        info = ZipInfo(name, self.stamp)
        info.compress_type, info.file_size, info.external_attr = ZIP_DEFLATED, size, 0o100644 << 16
        return info

    def add(self, name: str, content: bytes, content_hash: str = "") -> Iterator[bytes]:
        self.zip.writestr(self.info(name, len(content)), content, compresslevel=0 if name.endswith(".png") else 6)
        self.checksums.write(f"{content_hash or sha256(content)}  {name}\n".encode())
        return self.outlet.drain()

    def copy(self, name: str, size: int, chunks: Iterable[bytes]) -> Iterator[bytes]:
        with self.zip.open(self.info(name, size), "w") as member:
            for chunk in chunks:
                member.write(chunk)
                yield from self.outlet.drain()

    def add_file(self, name: str, file: IO[bytes]) -> Iterator[bytes]:
        """A temporary file that has just been written."""
        size = file.tell()
        file.seek(0)
        self.checksums.write(f"{hash_of_file(file)}  {name}\n".encode())
        return self.copy(name, size, chunks_of(file))

    def finish(self, checksums_name: str) -> Iterator[bytes]:
        yield from self.copy(checksums_name, self.checksums.tell(), chunks_of(self.checksums))
        self.zip.close()
        yield from self.outlet.drain(least=0)
