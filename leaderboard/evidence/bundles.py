"""Writing a board's evidence bundle."""

import json
from collections.abc import Iterator
from tempfile import TemporaryFile

from django.shortcuts import get_list_or_404
from django.template.loader import render_to_string

from leaderboard.boards.lookup import find_board
from leaderboard.evidence import records
from leaderboard.evidence.gathering import as_gap, header_of, records_of, withheld
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.records import Fingerprint, Header, Record, ResultValue, files_of, rows_of
from leaderboard.evidence.snapshots import credit_line
from leaderboard.evidence.spooling import Archive, Spool
from leaderboard.evidence.track_evidence import evidence_of_track
from leaderboard.tracks import claimed_suite_named
from scoring import files
from scoring.models import Engine
from submissions.models import Board, Entry
from submissions.models.suites import is_private


def provable_board(name: str) -> Board:
    """Of drawings or of a track. Raises Http404."""
    if suite := claimed_suite_named(name):
        return get_list_or_404(Board.objects.order_by("pk"), suite=suite)[-1]
    return find_board(name)


def line(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, indent=indent).encode() + b"\n"


def with_files(record: Record, header: Header) -> tuple[Record, list[tuple[str, bytes, str]]]:
    """The record, and each of its files as a name, content and hash."""
    if not (evidence := record["evidence"]):
        return record, []
    try:
        return record, [(name, files.get(hashed), hashed) for name, hashed in files_of(evidence, header).items()]
    except FileNotFoundError:
        # It was deleted since its batch was read. Any other loss must not pass for a gap.
        if Entry.objects.filter(public_id=evidence["entry"], visibility=Entry.Visibility.VISIBLE).exists():
            raise
        return as_gap(record), []


def bundle(board: Board, snapshot: Snapshot | None = None, *, include_private: bool = False) -> Iterator[bytes]:
    """The bytes of the zip: of the snapshot, or else of the board as it is now. A private suite's is all gaps."""
    track = evidence_of_track(board.suite)
    state = track.state() if track and not snapshot else None
    header = header_of(board, snapshot, state)
    withholding = is_private(board.suite) and not include_private
    if withholding:
        header = withheld(header)
    fingerprint = Fingerprint(header)
    engines = set()
    stamp = snapshot.created_at if snapshot else board.updated_at
    with Archive(stamp) as archive, Spool() as results, TemporaryFile() as lines, TemporaryFile() as rows:
        for found in records_of(board, snapshot, state):
            record, contents = with_files(as_gap(found) if withholding else found, header)
            for content in contents:
                yield from archive.add(*content)
            if record["evidence"] and (score := record["evidence"]["score"]):
                engines.add(score["engine"])
            lines.write(line(record))
            results.append(ResultValue.of(record))
            fingerprint.add(record)
        header["results"] = len(results)
        # A snapshot's own fingerprint stands, so that damage to the database would show.
        header["fingerprint"] = header["fingerprint"] or str(fingerprint)
        rows.writelines(map(line, rows_of(header, results)))
        descriptions = Engine.objects.filter(hash__in=engines).order_by("hash").values_list("hash", "description")
        yield from archive.add_file(records.RECORDS, lines)
        yield from archive.add_file(records.ROWS, rows)
        yield from archive.add(records.ENGINES, line(dict(descriptions), indent=2))
        yield from archive.add(records.HEADER, line(header, indent=2))
        readme = render_to_string("evidence/readme.txt", {**header, "credit_line": credit_line(board), "track": track})
        yield from archive.add(records.README, readme.encode())
        yield from archive.finish(records.CHECKSUMS)
