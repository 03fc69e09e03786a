import csv
from datetime import UTC, datetime
from io import StringIO

import pytest

from leaderboard.boards import upload_rows
from tests.support.boards import add_attempt, add_attempts, add_upload, make_board
from tests.support.endpoints import reads, urls_for

pytestmark = pytest.mark.django_db


def spreadsheet(client, board):
    response = client.get(f"/api/v1/boards/{board.slug}.csv")
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(StringIO(response.getvalue().decode(), newline="")))


def test_json_and_csv_have_the_same_rows(client):
    board = make_board("pelican")
    add_attempts(board, "acme/large", [80, 82, 84, 90])
    add_attempt(board, "-acme/partial", "pelican", 50)
    (listed,) = client.get("/api/v1/boards").json()["results"]
    assert (listed["slug"], listed["suite"], listed["demo"]) == (board.slug, "pelican", False)
    first, partial = client.get("/api/v1/boards/pelican-v1").json()["rows"]
    expected = {
        "rank": 1,
        "contestant": "acme/large",
        "model": "acme/large",
        "score": 83.0,
        "low": 75.52,
        "high": 90.48,
    }
    assert expected.items() <= first.items()
    assert (partial["rank"], partial["complete"], partial["tasks"]["pelican"]["count"]) == (2, False, 1)
    first, partial = spreadsheet(client, board)
    assert {name: str(value) for name, value in expected.items()}.items() <= first.items()
    assert (partial["rank"], partial["model"], partial["pelican_count"]) == ("2", "'-acme/partial", "1")


def test_uploads_come_by_cursor_in_json_and_whole_in_csv(client, monkeypatch):
    monkeypatch.setattr(upload_rows, "BATCH", 2)
    board = make_board("pelican", "upload")
    entries = [add_upload(board, value, claimed_model="openai/gpt-5") for value in (90, 70, 70, 70, 30)]
    url, rows = f"/api/v1/boards/{board.slug}?page_size=2", []
    while url:
        page = client.get(url).json()
        url, rows = page["next"], rows + page["rows"]
    expected = list(zip([1, 2, 2, 2, 5], [entry.public_id for entry in entries], strict=True))
    assert [(row["rank"], row["entry"]) for row in rows] == expected
    assert [(int(row["rank"]), row["entry"]) for row in spreadsheet(client, board)] == expected
    assert (rows[0]["model"], rows[0]["self_reported"], rows[0]["vision_score"]) == (None, True, 70)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "  =1", "\r=1", "＝1"])
def test_a_name_like_a_formula_stays_text(client, name):
    board = make_board("pelican", "upload")
    add_upload(board, 50, claimed_model=name, author='a, "b"\n=c')
    (row,) = spreadsheet(client, board)
    assert (row["contestant"], row["author"]) == (f"'{name}", 'a, "b"\n=c')


def test_a_demo_is_marked_in_both_forms(client):
    board = make_board(mock=True)
    add_attempt(board, "demo/cat", "minimal", 5)
    assert client.get(f"/api/v1/boards/{board.slug}").json()["demo"] is True
    assert spreadsheet(client, board)[0]["demo"] == "Development Mock Score"


@pytest.mark.parametrize(
    ("path", "status"), [("none", 404), ("none.csv", 404), ("a%00", 422), ("a?page_size=501", 422), ("a?cursor=x", 422)]
)
def test_errors_have_one_shape(client, path, status):
    response = client.get(f"/api/v1/boards/{path}")
    assert (response.status_code, list(response.json())) == (status, ["detail"])


def test_every_endpoint_refuses_an_unknown_filter(client):
    examples = {"hash": ["0" * 64], "id": ["7", "k3v9x2m7q4w8zt"]}
    for path, parameters in reads(client).items():
        # An example that is not valid is refused first, so some choice of them must get as far as the filter.
        urls = [f"{url}{'&' if '?' in url else '?'}colour=red" for url in urls_for(path, parameters, examples)]
        replies = [client.get(url) for url in urls]
        assert {reply.status_code for reply in replies} == {422}, path
        assert any(reply.json()["detail"].startswith("colour: There is no such") for reply in replies), path
    assert "page_size, run, since, suite" in client.get("/api/v1/entries?sinse=2030-01-01").json()["detail"]
    assert client.get("/api/v1/suites/cats?id=cats").status_code == 422


def test_entries_are_filtered_by_model_and_date(client):
    board = make_board("pelican")
    old = add_attempt(board, "acme/a", "pelican", 50, created_at=datetime(2026, 3, 1, 12, tzinfo=UTC))
    new = add_attempt(board, "acme/b", "pelican", 60, created_at=datetime(2026, 5, 1, tzinfo=UTC))

    def listed(**query):
        rows = client.get("/api/v1/entries", query).json()["results"]
        assert {row["board"] for row in rows} <= {board.slug}
        return [row["id"] for row in rows]

    assert (
        listed(since="2030-01-01") == listed(model="acme/a", since="2026-03-01T12:00:01Z") == listed(model="acme") == []
    )
    assert listed(since="2026-05-01") == listed(model="acme/b") == [new.public_id]
    assert listed(since="2026-03-01T14:00:00+02:00") == [new.public_id, old.public_id]
    for since in "yesterday", "0001-01-01T00:00:00+14:00":
        assert client.get("/api/v1/entries", {"since": since}).status_code == 422
