import json

import pytest

from leaderboard.evidence.bundles import bundle
from leaderboard.evidence.reading import Altered
from leaderboard.evidence.snapshots import count_rows, freeze
from leaderboard.evidence.verifying import verify
from tests.support.evidence import board_of, judged, lines_of, unzipped, with_fresh_hashes, zipped

pytestmark = pytest.mark.django_db


def test_a_snapshot_keeps_the_arithmetic_that_it_was_made_with(tmp_path):
    for points in 10, 12, 14, 20:
        judged("acme/large", (points, points))
    board = board_of(judged("acme/once", (5, 5)))
    snapshot = freeze(board)
    new = unzipped(b"".join(bundle(board, snapshot)))
    snapshot.arithmetic = ""
    old = unzipped(b"".join(bundle(board, snapshot)))

    def figures(rows):
        return [(row["rank"], row["score"], row["low"], row["high"]) for row in rows]

    assert figures(lines_of(old, "rows.jsonl")) == [(1, 68, 65, 75), (None, 60, None, None)]
    assert figures(count_rows(snapshot)) == figures(lines_of(old, "rows.jsonl"))
    assert figures(lines_of(new, "rows.jsonl")) == [(1, 68, 60.52, 75.48), (2, 60, 46.25, 73.75)]
    headers = [verify(zipped(files, tmp_path / "bundle.zip")).header for files in (old, new)]
    assert [header.get("arithmetic") for header in headers] == [None, "pooled-1"]

    # The old, narrower intervals cannot be passed off under the new fingerprint.
    forged = old | {"board.json": json.dumps(headers[0] | {"fingerprint": headers[1]["fingerprint"]}).encode()}
    with pytest.raises(Altered, match="fingerprint"):
        verify(zipped(with_fresh_hashes(forged), tmp_path / "bundle.zip"))
