import csv
from io import StringIO

import pytest

from jobs.models import Job
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.snapshots import freeze, seal
from submissions import moderation
from tests.support.boards import make_board
from tests.support.evidence import board_of, judged

pytestmark = pytest.mark.django_db


def rows_of(client, snapshot, query=""):
    url, rows = f"/api/v1/snapshots/{snapshot}{query}", []
    while url:
        page = client.get(url).json()
        rows, url = rows + page["rows"], page["next"]
    return rows


def test_staff_freeze_a_board_and_it_stays_as_it_was(client, admin_client):
    for points in 10, 12, 14, 20:
        board = board_of(judged("acme/large", (points, points)))
    live = client.get(f"/api/v1/boards/{board.slug}").json()["rows"]
    action = {"action": "take_snapshot", "_selected_action": [board.pk, make_board().pk]}
    for _ in range(2):
        said = admin_client.post("/admin/submissions/board/", action, follow=True).text
    snapshot = Snapshot.objects.get()
    assert snapshot.get_absolute_url() in said and "has no results to freeze" in said
    judged("acme/large", (25, 25))
    (row,) = rows_of(client, snapshot)
    assert row.pop("gaps") == 0 and row["score"] == 68 and row.items() <= live[0].items()
    assert "still being worked out" in client.get(snapshot.get_absolute_url()).text
    seal.function(Job.objects.get(handler=seal.name))
    snapshot.refresh_from_db()
    cited = f"Fingerprint {snapshot.fingerprint}. http://testserver/snapshots/{snapshot}/"
    assert len(snapshot.fingerprint) == 64 and cited in client.get(snapshot.get_absolute_url()).text
    assert f"/boards/{board.slug}/evidence/" in client.get(board.get_absolute_url()).text
    assert snapshot.get_absolute_url() in client.get(f"/boards/{board.slug}/evidence/").text
    assert admin_client.get(f"/admin/leaderboard/snapshot/{snapshot.pk}/change/").status_code == 200


def test_a_hidden_attempt_becomes_a_gap_at_once(client):
    entries = [judged("acme/large", (n, n)) for n in (10, 12, 14, 20)]
    snapshot = freeze(board_of(entries[0]))
    assert rows_of(client, snapshot)[0]["entry"] == entries[-1].public_id
    moderation.hide(entries[-1])
    (row,) = rows_of(client, snapshot)
    assert (row["entry"], row["gaps"], row["score"]) == (None, 1, 68)
    assert "1 attempt has been withdrawn" in client.get(snapshot.get_absolute_url()).text


def test_uploads_that_leave_keep_only_their_place(client):
    entries = [judged(marks=(n, n), claimed_model=f"=model{n}") for n in (20, 15, 15, 10, 5)]
    snapshot = freeze(board_of(entries[0]))
    moderation.delete(entries[0])
    moderation.set_listing(entries[1], False)
    moderation.hide(entries[3])
    rows = rows_of(client, snapshot, "?page_size=2")
    assert [(row["rank"], row["contestant"], row["gaps"]) for row in rows] == [
        *[(1, None, 1), (2, None, 1), (2, "=model15", 0)],
        *[(4, None, 1), (5, "=model5", 0)],
    ]
    table = csv.DictReader(StringIO(client.get(f"/api/v1/snapshots/{snapshot}.csv").getvalue().decode()))
    assert [row["contestant"] for row in table] == ["", "", "'=model15", "", "'=model5"]
    assert client.get(snapshot.get_absolute_url()).text.count("Withdrawn since") == 3
