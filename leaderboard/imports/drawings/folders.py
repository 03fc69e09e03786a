"""Reading a folder of drawings or replies, by its manifest or else by its files' names."""

import json
import os
import re
import unicodedata
from datetime import UTC, date, datetime, time
from pathlib import Path, PurePosixPath

from leaderboard.imports.drawings import manifest
from leaderboard.imports.drawings.collection import CollectedDrawing, Collection, check_size, choose_task, task_named
from leaderboard.imports.files import BrokenInput, raise_for, read_bytes, read_text
from leaderboard.runs.lineup import EFFORTS
from scoring.suite import Suite
from scoring.svg.decode import decode
from scoring.svg.refusal import Refusal
from scoring.svg.saved_reply import reply_in

SUFFIXES = {".svg", ".txt", ".md", ".html", ".htm", ".xml", ".json"}
NOT_MODELS = {"readme", "license", "licence", "changelog", "notes", "prompt", "prompts", "index", "manifest"}
NAMES_SHOWN = 5
# A file that is named only by its number takes its model from its folder.
NUMBER_ALONE = re.compile(r"(?i)((sample|attempt|run|try)[-_ ]?)?\d+")
COPY = re.compile(r"(?i) ?\(\d+\)$|( -)? copy( \d+)?$")
# After a digit it is more likely a version, as in claude-opus-4-5.
REPEAT = re.compile(r"(.*\D)[-_ ]([2-9]|\d\d)")


def files_in(folder: Path) -> list[str]:
    """Their paths within it, without what a desktop or git leaves behind."""
    names = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        names += [Path(parent, name).relative_to(folder).as_posix() for name in files if not name.startswith(".")]
    return sorted(names, key=lambda name: name.rpartition(".")[0])


def read_reply(path: Path, folder: Path) -> str:
    raw = read_bytes(path, folder)
    try:
        return decode(raw).encode(errors="replace").decode()
    except Refusal as refusal:
        if refusal.code == "several_replies":
            raise BrokenInput("It is a log of several replies. Import it by itself.") from None
        # Scoring refuses it again, and gives the zero its reason.
        return raw.decode(errors="replace")


def left_out(names: list[str], why: str) -> list[str]:
    if not names:
        return []
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return [f"Left out, {why}: {', '.join(map(repr, names[:NAMES_SHOWN]))}{more}."]


def split_effort(name: str) -> tuple[str, str]:
    model, _, effort = name.rpartition("@")
    return (model, effort) if model and effort.lower() in EFFORTS else (name, "")


def stem_of(name: str) -> str:
    """Without its suffixes, as in gpt-4.1.svg.txt, and spelt alike on every system."""
    path = PurePosixPath(unicodedata.normalize("NFC", name))
    while path.suffix.lower() in SUFFIXES:
        path = path.with_suffix("")
    return COPY.sub("", str(path))


def without_repeat(stem: str, stems: set[str]) -> str:
    """`name-2` is a second attempt only beside `name`, and `name-3` only beside both."""
    if not (found := REPEAT.fullmatch(stem)):
        return stem
    base = found[1]
    earlier = [base, *(f"{stem[: found.start(2)]}{number}" for number in range(2, int(found[2])))]
    return base if stems.issuperset(earlier) else stem


def split_task(stem: str, suite: Suite) -> tuple[list[str], str]:
    """The parts of `model__harness__label`, and the task that a folder or a part names."""
    task, kept = "", []
    for piece in stem.split("/"):
        parts = piece.split("__")
        task = next(filter(None, (task_named(part, suite) for part in parts)), task)
        kept.append("__".join(part for part in parts if not task_named(part, suite)))
    kept = list(filter(None, kept))
    if len(kept) > 1 and NUMBER_ALONE.fullmatch(kept[-1]):
        kept.pop()
    return "/".join(kept).split("__"), task


def is_svg(name: str) -> bool:
    return name.lower().endswith(".svg")


def is_drawing(name: str, folder: Path) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in SUFFIXES or PurePosixPath(stem_of(name)).name.lower() in NOT_MODELS:
        return False
    if suffix != ".json":
        return True
    try:
        saved = json.loads(read_bytes(folder / name, folder))
    except (ValueError, RecursionError):
        return False
    return any(reply_in(record) is not None for record in (saved if isinstance(saved, list) else [saved]))


def read_by_names(folder: Path, names: list[str], suite: Suite, task: str) -> Collection:
    # A reply that lies beside the SVG that was taken from it is the same attempt.
    svgs = {name.rpartition(".")[0] for name in names if is_svg(name)}
    distinct = [name for name in names if is_svg(name) or name.rpartition(".")[0] not in svgs]
    wanted = [name for name in distinct if is_drawing(name, folder)]
    check_size(len(wanted))
    stems = set(map(stem_of, wanted))
    drawings, problems = [], []
    for name in wanted:
        parts, named_task = split_task(without_repeat(stem_of(name), stems), suite)
        model, effort = split_effort(parts[0])
        harness = parts[1] if len(parts) > 1 else ""
        try:
            fields = {"task": choose_task(named_task or task, suite), "reply": read_reply(folder / name, folder)}
            drawings.append(CollectedDrawing.checked(model=model, effort=effort, harness=harness, **fields))
        except BrokenInput as error:
            problems.append(f"{name!r}: {error}")
    raise_for(problems)
    return Collection(drawings, left_out(sorted(set(names) - set(wanted)), "as not attempts"))


def spelling(name: str) -> str:
    """The same for every way that Windows, macOS or a person writes one path."""
    return unicodedata.normalize("NFC", name.replace("\\", "/").removeprefix("./")).casefold()


def read_row(row: manifest.Cells, path: Path, folder: Path, task: str, orders: list[list[str]]) -> CollectedDrawing:
    model, effort = split_effort(row.get("model", ""))
    day = manifest.parse_date(row, "date", orders)
    return CollectedDrawing.checked(
        model=model,
        effort=row.get("effort", effort),
        harness=row.get("harness", ""),
        task=task,
        reply=read_reply(path, folder),
        drawn_at=day and datetime.combine(day, time(), UTC),
        released=manifest.parse_date(row, "released", orders),
        cost=manifest.parse_cost(row),
    )


def read_by_manifest(folder: Path, text: str, names: list[str], suite: Suite, task: str) -> Collection:
    rows, other_columns = manifest.read_manifest(text)
    check_size(len(rows))
    orders = manifest.date_orders(list(rows.values()))
    exact = set(names)
    by_spelling = {spelling(name): name for name in names}
    line_of: dict[str, int] = {}
    released: dict[str, date] = {}
    drawings, problems = [], []
    for number, row in rows.items():
        try:
            if "file" not in row:
                raise BrokenInput("It names no file.")
            name = row["file"] if row["file"] in exact else by_spelling.get(spelling(row["file"]), "")
            if not name:
                raise BrokenInput(f"There is no file {row['file']!r} in the folder.")
            if line_of.setdefault(name, number) != number:
                raise BrokenInput(f"{name!r} is also on line {line_of[name]}.")
            _, named_task = split_task(stem_of(name), suite)
            chosen = choose_task(row.get("task") or named_task or task, suite)
            drawing = read_row(row, folder / name, folder, chosen, orders)
            if drawing.released and released.setdefault(drawing.model, drawing.released) != drawing.released:
                raise BrokenInput(f"released: An earlier line gives {released[drawing.model]} for {drawing.model}.")
            drawings.append(drawing)
        except BrokenInput as error:
            problems.append(f"{manifest.NAME}, line {number}: {error}")
    raise_for(problems)
    notes = left_out([name for name in names if name not in line_of], f"as not in {manifest.NAME}")
    return Collection(drawings, notes + left_out(other_columns, "as unknown columns"))


def read_folder(folder: Path, suite: Suite, task: str) -> Collection:
    """`task` is for the files that name none. Raises BrokenInput."""
    names = files_in(folder)
    for name in names:
        if name.lower() == manifest.NAME:
            others = [other for other in names if other != name]
            return read_by_manifest(folder, read_text(folder / name, folder), others, suite, task)
    for name in names:
        if name.lower().startswith("manifest."):
            raise BrokenInput(f"{name}: A manifest is read only as {manifest.NAME}. Save it as that, or move it away.")
    return read_by_names(folder, names, suite, task)
