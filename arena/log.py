"""The vote log as arrays, for work that reads all of it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bradley_terry import Floats, Ints
from arena.elo import SHARES
from arena.models import Vote

PAGE = 20_000
COLUMNS = ["id", "pool", "voter", "left", "right", "left_standing", "right_standing", "choice"]


class Log(NamedTuple):
    """One array per column, oldest vote first. `left` and `right` are standings."""

    id: Ints
    pool: Ints
    voter: Ints
    left_entry: Ints
    right_entry: Ints
    left: Ints
    right: Ints
    choice: Ints

    @property
    def share(self) -> Floats:
        """The left side's share of each win."""
        return np.array(SHARES)[self.choice]

    def where(self, keep: NDArray[np.bool_]) -> "Log":
        return Log(*(column[keep] for column in self))

    def without(self, voters: set[int]) -> "Log":
        return self.where(~np.isin(self.voter, list(voters))) if voters else self


def read_log(after: int = 0) -> Log:
    """It takes no lock. Votes commit in the order of their ids, so what it reads has no gaps."""
    pages = [np.empty((0, len(Log._fields)), np.int64)]
    while page := list(Vote.objects.filter(pk__gt=after).order_by("pk").values_list(*COLUMNS)[:PAGE]):
        pages.append(np.array(page, np.int64))
        after = page[-1][0]
    return Log(*np.concatenate(pages).T)
