import csv
from io import StringIO

import pytest

from leaderboard.boards import upload_rows
from tests.support.boards import add_attempt, add_attempts, add_upload, make_board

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
