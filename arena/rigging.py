"""Signs that a voter is not voting on the pictures. They are prompts for staff; nobody is excluded by them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bradley_terry import Floats, Ints
from arena.log import Log

FEWEST_VOTES = 10
# A sign is a habit this strong, which is also this many standard errors from what the others do.
ALWAYS = 0.9
MOSTLY = 0.7
STANDARD_ERRORS = 3
# The others have a view on a pair when their win rates for its sides are this far apart.
CLEAR_GAP = 0.1


def review(log: Log, excluded: set[int]) -> dict[int, dict[str, Any]]:
    """For each voter with enough votes for a side: `side`, `favourite` and `dissent`, each `count` `of`, and `sign`."""
    log = log.where(log.share != 0.5)
    if not len(log.id):
        return {}
    voters, voter = np.unique(log.voter, return_inverse=True)
    size = int(max(log.left.max(), log.right.max())) + 1
    # A cell is one voter's record with one standing.
    cells, cell = np.unique([voter * size + log.left, voter * size + log.right], return_inverse=True)
    cell_voter, standing = np.divmod(cells, size)
    met, won = np.bincount(cell.ravel()), np.bincount(cell.ravel(), np.append(log.share, 1 - log.share))
    counted = ~np.isin(voters[cell_voter], list(excluded))
    others = (among_others(standing, won * counted) + 1) / (among_others(standing, met * counted) + 2)

    votes, lefts = np.bincount(voter), np.bincount(voter, log.share)
    one_side = np.maximum(lefts, votes - lefts)
    gap = others[cell[0]] - others[cell[1]]
    clear = np.abs(gap) >= CLEAR_GAP
    views, against = np.bincount(voter, clear), np.bincount(voter, clear & ((gap > 0) != (log.share == 1)))
    favour = excess(won, met, others)
    extreme = np.maximum(won, met - won) >= ALWAYS * met
    partial = extreme & (np.where(won > met / 2, favour, -favour) >= STANDARD_ERRORS) & (met >= FEWEST_VOTES)
    # Each voter's most telling standing comes last among their cells.
    favourite = np.lexsort((np.abs(favour), partial, cell_voter))[np.bincount(cell_voter).cumsum() - 1]

    one_sided, contrary = is_habit(one_side, votes, ALWAYS), is_habit(against, views, MOSTLY)
    return {
        int(voters[i]): {
            "side": habit(one_side[i], votes[i], one_sided[i], side="left" if lefts[i] > votes[i] / 2 else "right"),
            "favourite": habit(won[top], met[top], partial[top], standing=int(standing[top])),
            "dissent": habit(against[i], views[i], contrary[i]),
        }
        for i, top in enumerate(favourite.tolist())
        if votes[i] >= FEWEST_VOTES
    }


def among_others(standing: Ints, amounts: NDArray[Any]) -> Floats:
    """For each cell, its standing's total from every other voter."""
    total: Floats = np.bincount(standing, amounts)[standing] - amounts
    return total


def excess(count: NDArray[Any], of: NDArray[Any], chance: Floats | float) -> Floats:
    """In standard errors."""
    errors: Floats = (count - of * chance) / np.sqrt(np.maximum(of, 1) * chance * (1 - chance))
    return errors


def is_habit(count: NDArray[Any], of: NDArray[Any], share: float) -> NDArray[np.bool_]:
    return (count >= share * of) & (excess(count, of, 0.5) >= STANDARD_ERRORS)


def habit(count: Any, of: Any, sign: Any, **more: Any) -> dict[str, Any]:
    return {"count": int(count), "of": int(of), "sign": bool(sign), **more}
