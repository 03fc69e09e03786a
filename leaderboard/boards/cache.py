"""The one cache of standings, for every track.

It lives in each process's memory, so no figure outlasts the code that worked it out. Every change to a board's data
raises its revision, and the next reader brings the standings up to date.
"""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from submissions.models import Board

T = TypeVar("T")


class Cached(NamedTuple):
    rules: object
    revision: int
    standings: Any


by_board: dict[tuple[int, datetime], Cached] = {}
# Threads wait for one count, instead of each making its own.
counting = threading.RLock()


def standings_of(board: Board, rules: object, count: Callable[[T | None, int], T]) -> T:
    """The board's standings, as of its revision or a later one.

    `rules` is whatever else they depend on. `count(old, revision)` makes them: from the `old` ones, which it must leave
    unchanged, and what has changed since their revision; or afresh, when `old` is None.
    """
    # A database may give a new board the id of one that was rolled back.
    key = board.pk, board.created_at
    with counting:
        old = by_board.get(key)
        if not old or old.rules != rules:
            by_board[key] = Cached(rules, board.revision, count(None, 0))
        elif old.revision < board.revision:
            by_board[key] = Cached(rules, board.revision, count(old.standings, old.revision))
        return by_board[key].standings
