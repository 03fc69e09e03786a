"""Opening a bundle that anyone may have made. Nothing is unpacked to disk, and every size has a limit."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import TypeAdapter, ValidationError

from leaderboard.evidence.records import HEADER
from leaderboard.evidence.spooling import hash_of_file

T = TypeVar("T")

MEGABYTE = 1 << 20
MOST_FILES = 2_000_000
LONGEST_JSON = 16 * MEGABYTE
# Hashes and pictures do not compress, so a real bundle stays far below this.
MOST_GROWTH, FREE_BYTES = 100, 64 * MEGABYTE
# What a file manager adds when the folder is zipped again.
DESKTOP_FILES = ("__MACOSX/", ".DS_Store", "Thumbs.db")
DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, UnicodeDecodeError, zlib.error)


class Unreadable(Exception):
    """It is not a bundle that can be checked."""


class Altered(Exception):
    """The first thing that does not add up."""


def parse(shape: TypeAdapter[T], text: bytes, place: str) -> T:
    if len(text) > LONGEST_JSON:
        raise Unreadable(f"{place} is longer than {LONGEST_JSON // MEGABYTE} MB.")
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Altered(f"{place}: {'.'.join(map(str, problem['loc'])) or 'JSON'}: {problem['msg']}.") from None


class Bundle:
    """`hashes` has the hash of each file that was asked for."""

    def __init__(self, archive: ZipFile, size: int) -> None:
        members = [info for info in archive.infolist() if not info.filename.endswith("/")]
        if len(members) > MOST_FILES:
            raise Unreadable(f"It has more than {MOST_FILES:,} files.")
        if sum(info.file_size for info in members) > MOST_GROWTH * size + FREE_BYTES:
            raise Unreadable(f"It would unpack to more than {MOST_GROWTH} times its size, which no bundle does.")
        if sum(info.compress_size for info in members) > size:
            raise Unreadable("Its files overlap, or it is cut short.")
        if any(info.flag_bits & 1 or info.compress_type not in {ZIP_STORED, ZIP_DEFLATED} for info in members):
            raise Unreadable("It is encrypted, or compressed with something other than deflate.")
        members = [info for info in members if not any(name in info.filename for name in DESKTOP_FILES)]
        headers = [info.filename for info in members if info.filename.rpartition("/")[2] == HEADER]
        if not headers:
            raise Unreadable(f"It has no {HEADER}, so it is not an evidence bundle.")
        # A bundle that was unpacked and zipped again lies inside a folder.
        folder = min(headers, key=len).removesuffix(HEADER)
        self.archive = archive
        self.members = {info.filename.removeprefix(folder): info for info in members}
        if len(self.members) < len(members):
            raise Unreadable("Two of its files have the same name.")
        self.hashes: dict[str, str] = {}

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.members:
            raise Altered(f"{name} is missing.")
        try:
            with self.archive.open(self.members[name]) as file:
                yield file
        except (*DAMAGE, ValueError) as error:
            raise Altered(f"{name} is damaged: {error}.") from None

    def hash_of(self, name: str) -> str:
        if name not in self.hashes:
            with self.open(name) as file:
                self.hashes[name] = hash_of_file(file)
        return self.hashes[name]

    def json(self, name: str, shape: TypeAdapter[T]) -> T:
        with self.open(name) as file:
            return parse(shape, file.read(LONGEST_JSON + 1), name)

    def lines(self, name: str) -> Iterator[tuple[str, bytes]]:
        """Each line, after the words that name it."""
        with self.open(name) as file:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_JSON + 1), b""), 1):
                yield f"{name}, line {number}", line


@contextmanager
def open_bundle(path: Path) -> Iterator[Bundle]:
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("It is not a file. Name the zip itself.")
        archive = ZipFile(path)
    except OSError as error:
        raise Unreadable(f"{error.strerror}.") from None
    except (*DAMAGE, ValueError) as error:
        raise Unreadable(f"It is not a whole zip file ({error}).") from None
    with archive:
        yield Bundle(archive, path.stat().st_size)
