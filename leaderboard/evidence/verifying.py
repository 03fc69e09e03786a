"""Checking a whole bundle, with no database or network.

The arithmetic comes first and the file hashes last, so that the message names what changed and not just its file.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from pydantic import TypeAdapter

from leaderboard.boards.tally import ARITHMETIC
from leaderboard.evidence import records
from leaderboard.evidence.reading import Altered, Bundle, Unreadable, open_bundle, parse
from leaderboard.evidence.recomputing import check_engine, recompute, require, same
from leaderboard.evidence.records import Fingerprint, Header, Json, Record, ResultValue, files_of, rows_of
from leaderboard.evidence.track_evidence import evidence_of_track
from scoring.hashing import digest

HEADER = TypeAdapter(Header)
ENGINES = TypeAdapter(dict[str, Json])
RECORD = TypeAdapter(Record)
ROW = TypeAdapter(Json)
MOST_TASKS = 1000


@dataclass(frozen=True)
class Proof:
    header: Header
    scores: int
    zeros: int
    gaps: int
    rows: int
    files: int


@contextmanager
def checking(what: str) -> Iterator[None]:
    """Say where a fault lies. The arithmetic trusts its input, so its own errors are faults of the bundle too."""
    try:
        yield
    except Altered as error:
        raise Altered(f"{what}: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Altered(f"{what}: a field is missing or of the wrong kind ({error!r:.120}).") from None


def title_of(record: Record, place: str) -> str:
    if not (evidence := record["evidence"]):
        return place
    who = record["contestant"]
    about = f"{who['name']}, {record['task']}, attempt {evidence['attempt']}; " if who else ""
    return f"entry {evidence['entry']} ({about}{place})"


def check_header(header: Header, engines: dict[str, Json]) -> None:
    require("scoring" in header["setup"] and isinstance(header["setup"]["judges"], list), "It names no judges.")
    require(len(header["setup"]["tasks"]) <= MOST_TASKS, f"It has more than {MOST_TASKS} tasks.")
    for engine_hash, description in engines.items():
        check_engine(engine_hash, description, header)
    track = evidence_of_track(header["suite"])
    known = [track.arithmetic] if track else [ARITHMETIC, None]
    if header.get("arithmetic") not in known:
        raise Unreadable("It names an arithmetic that this version of Pelicat does not have.")
    if not track and header["origin"] != "import" and "withheld" not in header:
        ending = digest([header["suite"], header["setup"]])[:6]
        require(header["slug"].endswith(ending), "The board's setup is not the one that its slug names.")


def check_record(record: Record, bundle: Bundle, header: Header, engines: dict[str, Json]) -> None:
    evidence, origin = record["evidence"], header["origin"]
    require(record["gap"] == (evidence is None), "a gap has no evidence, and every other result has.")
    require((record["contestant"] is None) == (origin == "upload"), "its contestant does not fit the board.")
    if evidence is None:
        return
    require("withheld" not in header, "a bundle that withholds its rules has only gaps.")
    for name, content_hash in files_of(evidence, header).items():
        require(bundle.hash_of(name) == content_hash, f"{name} is not the file that was scored.")
    score = evidence["score"]
    require(not score or score["engine"] in engines, f"its engine is not in {records.ENGINES}.")
    engine = engines[score["engine"]] if score else {}
    if track := evidence_of_track(header["suite"]):
        value, parts = track.recompute(evidence, engine, header["setup"])
        same(record["parts"], parts, "its parts")
    else:
        value = recompute(evidence, score, engine) if score else 0.0
    same(record["value"], value, "its value")
    require(digest(evidence) == record["seal"], "its evidence does not fit its seal.")


def check_rows(bundle: Bundle, header: Header, results: list[ResultValue]) -> int:
    with checking(records.HEADER):
        rows = list(rows_of(header, results))
    for stated, row in zip_longest(bundle.lines(records.ROWS), rows):
        require(
            stated and row, f"{records.ROWS} should have {len(rows):,} rows, and has {'more' if stated else 'fewer'}."
        )
        place, text = stated
        same(parse(ROW, text, place), row, f"the row of {row.get('contestant') or row['entry'] or 'a gap'} ({place})")
    return len(rows)


def check_files(bundle: Bundle) -> None:
    # With these, every file that belongs in the bundle has been hashed.
    for name in records.HEADER, records.ENGINES, records.RECORDS, records.ROWS, records.README:
        bundle.hash_of(name)
    if strays := bundle.members.keys() - bundle.hashes.keys() - {records.CHECKSUMS}:
        raise Altered(f"{min(strays)} belongs to no result.")
    unlisted = dict(bundle.hashes)
    for place, line in bundle.lines(records.CHECKSUMS):
        stated, _, name = line.decode(errors="replace").rstrip().partition("  ")
        require(name in unlisted, f"{place} names a file that is missing: {name:.80}")
        require(unlisted.pop(name) == stated, f"{name} does not fit its hash in {records.CHECKSUMS}.")
    require(not unlisted, f"{min(unlisted, default='')} is not in {records.CHECKSUMS}.")


def verify(path: Path, cited: str = "") -> Proof:
    """Raises Unreadable or Altered. `cited` is the fingerprint that it should have."""
    with open_bundle(path) as bundle:
        header = bundle.json(records.HEADER, HEADER)
        engines = bundle.json(records.ENGINES, ENGINES)
        with checking(f"{records.HEADER} or {records.ENGINES}"):
            check_header(header, engines)
        fingerprint = Fingerprint(header)
        results = []
        seen: set[str | None] = set()
        scores = 0
        for place, line in bundle.lines(records.RECORDS):
            record = parse(RECORD, line, place)
            with checking(title_of(record, place)):
                check_record(record, bundle, header, engines)
                result = ResultValue.of(record)
                require((result.entry or record["seal"]) not in seen, "it is there twice.")
            seen |= {result.entry, record["seal"]}
            fingerprint.add(record)
            results.append(result)
            scores += bool(record["evidence"] and record["evidence"]["score"])
        same(len(results), header["results"], f"the number of results in {records.RECORDS}")
        rows = check_rows(bundle, header, results)
        require(str(fingerprint) == header["fingerprint"], "The results do not make the bundle's own fingerprint.")
        check_files(bundle)
        require(
            cited.strip().lower() in {"", str(fingerprint)}, f"Its fingerprint is {fingerprint}, not the one given."
        )
        gaps = sum(not result.entry for result in results)
        return Proof(header, scores, len(results) - scores - gaps, gaps, rows, len(bundle.hashes))
