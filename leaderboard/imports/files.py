"""Reading the files of a folder that came from elsewhere."""

from io import BytesIO, TextIOWrapper
from pathlib import Path

MAX_FILE_BYTES = 5 * 1024**2
PROBLEMS_SHOWN = 10


class BrokenInput(Exception):
    """Nothing may be imported. The message says where the fault is, and what it is."""


def read_bytes(path: Path, folder: Path) -> bytes:
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise BrokenInput(f"{path}: it leads outside the folder.")
        if not path.is_file():
            raise BrokenInput(f"{path}: the file is missing.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BrokenInput(f"{path}: it is larger than {MAX_FILE_BYTES >> 20} MB.")
        return path.read_bytes()
    except (OSError, RuntimeError) as error:  # A loop of links is a RuntimeError.
        raise BrokenInput(f"{path}: it cannot be read ({error}).") from None


def read_text(path: Path, folder: Path) -> str:
    """With Unix line ends."""
    try:
        return TextIOWrapper(BytesIO(read_bytes(path, folder)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise BrokenInput(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from None


def raise_for(problems: list[str]) -> None:
    """Report them together, so that one round of mending is enough."""
    if not problems:
        return
    lines = problems[:PROBLEMS_SHOWN]
    if len(problems) > PROBLEMS_SHOWN:
        lines.append(f"And {len(problems) - PROBLEMS_SHOWN:,} more.")
    raise BrokenInput("\n".join(lines))
