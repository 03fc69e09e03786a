"""What a voter learns after the vote."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from arena.models import Vote
from submissions.models import Board, Contestant, Entry

# Plain SQL, for the reason in arena/sql.py. The join leaves out a drawing that has left the pool.
ENTRIES = """SELECT e.id, e.public_id, e.origin, e.claimed_model, e.example, e.contestant_id, s.elo, s.games
    FROM submissions_entry e
    JOIN arena_poolentry p ON p.entry_id = e.id
    JOIN arena_standing s ON s.id = p.standing_id
    WHERE e.id IN (%s, %s)"""
CONTESTANTS = """SELECT c.* FROM submissions_contestant c
    JOIN submissions_entry e ON e.contestant_id = c.id
    WHERE e.id IN (%s, %s)"""
RESULTS = """SELECT b.*, r.entry_id, r.value FROM submissions_board b
    JOIN submissions_result r ON r.board_id = b.id
    WHERE r.entry_id IN (%s, %s) AND r.score_id IS NOT NULL"""


@dataclass(frozen=True)
class Side:
    entry: Entry
    # The judges' score, and the board that it is from.
    score: float | None
    board: Board | None
    elo: float
    change: float
    games: int

    @property
    def mock(self) -> bool:
        return bool(self.board and self.board.mock)


def reveal(vote: Vote) -> tuple[Side | None, Side | None]:
    """Left and right. A drawing that has left the pool is None."""
    change = vote.change or 0.0
    # Not -change, which for a tie would print as -0.0.
    changes = {vote.left_id: change, vote.right_id: 0.0 - change}
    results = results_to_show(*changes)
    contestants = {one.pk: one for one in Contestant.objects.raw(CONTESTANTS, list(changes))}
    sides = {}
    entries: Iterable[Any] = Entry.objects.raw(ENTRIES, list(changes))
    for entry in entries:
        entry.contestant = contestants.get(entry.contestant_id)
        score, board = results.get(entry.pk, (None, None))
        sides[entry.pk] = Side(entry, score, board, elo=entry.elo, change=changes[entry.pk], games=entry.games)
    return sides.get(vote.left_id), sides.get(vote.right_id)


def results_to_show(left: int, right: int) -> dict[int, tuple[float, Board]]:
    """By entry: its score on the newest board that both are on, or else on its own newest."""
    results: list[Any] = list(Board.objects.raw(RESULTS, [left, right]))
    entries_on = Counter(board.pk for board in results)
    best_last = sorted(results, key=lambda board: (entries_on[board.pk], board.pk))
    return {board.entry_id: (board.value, board) for board in best_last}


def judges_choice(left: Side, right: Side) -> str | None:
    """The side with the higher score, or "tie". None unless the same real judges scored both in the same way."""
    if left.score is None or right.score is None or not left.board or not right.board:
        return None
    if left.board.setup != right.board.setup or left.mock:
        return None
    if left.score == right.score:
        return "tie"
    return "left" if left.score > right.score else "right"
