import random

import pytest

from leaderboard.boards import standings
from leaderboard.boards.cache import by_board
from leaderboard.boards.standings import best_drawings, board_rows
from scoring.suite import suites
from submissions import moderation
from submissions.listing import changing
from tests.support.boards import add_attempt, add_attempts, add_upload, give_score, make_board

pytestmark = pytest.mark.django_db


def rows(board):
    board.refresh_from_db()
    return board_rows(board)


def test_ties_share_a_rank_and_one_attempt_is_enough():
    board = make_board("pelican")
    add_attempts(board, "acme/once", [50])
    add_attempts(board, "acme/b", [60, 70, 81, "refused"], cost=0.02)
    add_attempts(board, "acme/a", [65] * 4)
    add_attempts(board, "acme/weak", [10, 20, 30, 40])
    found = [(row.name, row.place and row.place.rank, row.score.value) for row in rows(board)]
    assert found == [("acme/a", 1, 65), ("acme/b", 1, 65), ("acme/once", 3, 50), ("acme/weak", 4, 25)]
    assert (rows(board)[1].invalid_rate, rows(board)[1].cost, rows(board)[0].cost) == (25, 0.02, None)
    assert [result.value for result in best_drawings(board, 2)] == [65, 81]


def test_only_contestants_that_changed_are_counted_again(monkeypatch, django_assert_num_queries):
    board = make_board("pelican")
    for model in "abc":
        add_attempts(board, model, [50, 60])
    rows(board)
    counted, summarize = [], standings.summarize
    monkeypatch.setattr(standings, "summarize", lambda *given: counted.append(len(given[0])) or summarize(*given))
    rows(board)
    assert counted == []
    add_attempt(board, "b", "pelican", 90)
    assert (rows(board)[0].name, counted) == ("b", [3])
    with django_assert_num_queries(0):
        board_rows(board)


def test_cached_standings_always_equal_a_fresh_count():
    chance, board, other = random.Random(4), make_board(), make_board(judges=["other/judge"])
    entries = [add_attempt(board, "a", "animation", 5)]

    def mark_still(entry):
        with changing(entry.pk) as entry:
            entry.moves = False

    def add(_):
        value = chance.choice([2, 7.25, 9, "invalid"])
        entries.append(add_attempt(board, chance.choice("abc"), chance.choice(["animation", "constraint"]), value))

    def rescore(entry):
        if entry.score:
            give_score(other, entry, 1)

    for _ in range(60):
        step = chance.choice(
            [add, add, add, moderation.hide, moderation.approve, moderation.delete, mark_still, rescore]
        )
        step(chance.choice(entries))
        if chance.random() < 0.6:
            for each in board, other:
                assert rows(each) == standings.rank(each, standings.summaries_of(each, each.results.all()))
    cached = rows(board)
    by_board.clear()
    assert rows(board) == cached != ()


def test_a_board_keeps_its_rules_when_the_suite_is_edited(client, monkeypatch):
    board = make_board()
    add_attempts(board, "acme/a", [5, 6, 7, 8])
    before = client.get(f"/api/v1/boards/{board.slug}").json()
    cats = suites()["cats"]
    tasks = [task.model_copy(update={"title": "Renamed", "max_elements": 1}) for task in reversed(cats.tasks)]
    monkeypatch.setitem(suites(), "cats", cats.model_copy(update={"attempts": 9, "title": "Renamed", "tasks": tasks}))
    by_board.clear()
    assert make_board() == board
    assert client.get(f"/api/v1/boards/{board.slug}").json() == before
    assert "Renamed" not in client.get(board.get_absolute_url()).text.partition('id="standings"')[2]


def test_the_best_uploads_skip_hidden_ones():
    board = make_board("pelican", "upload")
    low, top, middle = (add_upload(board, value) for value in (30, 90, 60))
    moderation.hide(top)
    assert [result.entry for result in best_drawings(board, 5)] == [middle, low]


def test_staff_edit_a_title_and_release_date_and_the_board_shows_them(admin_client):
    board = make_board("pelican")
    contestant = add_attempt(board, "acme/a", "pelican", 70).contestant
    assert "Acme One" not in admin_client.get(board.get_absolute_url()).text
    change = f"/admin/submissions/contestant/{contestant.pk}/change/"
    admin_client.post(change, {"title": "Acme One", "released": "2026-03-05", "model": "other/b"})
    contestant.refresh_from_db()
    assert (str(contestant.released), contestant.model) == ("2026-03-05", "acme/a")
    assert "Acme One" in admin_client.get(board.get_absolute_url()).text
