"""Writing a zip of any size as a stream, in flat memory."""

import hashlib
import pickle
import stat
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
        self.file = TemporaryFile()  # noqa: SIM115
        self.count = 0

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


class SendBuffer:
    """It cannot seek, so ZipFile never goes back to what was sent."""

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(16 * CHUNK)  # noqa: SIM115
        self.write, self.flush = self.file.write, self.file.flush

    def drain(self, least: int = CHUNK) -> Iterator[bytes]:
        if self.file.tell() >= least:
            yield from chunks_of(self.file)
            self.file.seek(0)
            self.file.truncate()


class Archive(AbstractContextManager["Archive"]):
    """Each method yields the bytes that are ready to send. `checksums` gains a line for every file."""

    def __init__(self, stamp: datetime) -> None:
        self.stamp = stamp.timetuple()[:6]
        self.output = SendBuffer()
        self.directory = Spool()
        self.checksums = TemporaryFile()  # noqa: SIM115
        self.zip: Any = ZipFile(self.output, "w")  # type: ignore[call-overload]
        # ZipFile keeps a record of every file in `filelist` and `NameToInfo`, and has no public way not to. That is
        # 46 MB for 100,000 files, which misses the flat-memory target for bundles in docs/performance.md.
        self.zip.filelist = self.directory

    def __exit__(self, *exception: object) -> None:
        for opened in self.zip, self.directory.file, self.checksums, self.output.file:
            opened.close()

    def info(self, name: str, size: int) -> ZipInfo:
        self.zip.NameToInfo.clear()
        info = ZipInfo(name, self.stamp)
        info.compress_type = ZIP_DEFLATED
        info.file_size = size
        info.external_attr = (stat.S_IFREG | 0o644) << 16
        return info

    def add(self, name: str, content: bytes, content_hash: str = "") -> Iterator[bytes]:
        level = 0 if name.endswith((".png", ".jpg")) else 6
        self.zip.writestr(self.info(name, len(content)), content, compresslevel=level)
        self.checksums.write(f"{content_hash or sha256(content)}  {name}\n".encode())
        return self.output.drain()

    def copy(self, name: str, size: int, chunks: Iterable[bytes]) -> Iterator[bytes]:
        with self.zip.open(self.info(name, size), "w") as member:
            for chunk in chunks:
                member.write(chunk)
                yield from self.output.drain()

    def add_file(self, name: str, file: IO[bytes]) -> Iterator[bytes]:
        """A temporary file that has just been written."""
        size = file.tell()
        file.seek(0)
        self.checksums.write(f"{hash_of_file(file)}  {name}\n".encode())
        return self.copy(name, size, chunks_of(file))

    def finish(self, checksums_name: str) -> Iterator[bytes]:
        yield from self.copy(checksums_name, self.checksums.tell(), chunks_of(self.checksums))
        self.zip.close()
        yield from self.output.drain(least=0)
