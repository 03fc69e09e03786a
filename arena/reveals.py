"""What a voter learns after the vote."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import F

from arena.models import Vote
from submissions.models import Board, Entry, Result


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
    results = results_to_show(list(changes))
    entries = (
        Entry.objects.filter(pk__in=changes, pool_entry__isnull=False)
        .select_related("contestant")
        .only("public_id", "origin", "claimed_model", "example", "contestant")
        .annotate(elo=F("pool_entry__standing__elo"), games=F("pool_entry__standing__games"))
    )
    sides = {}
    for entry in entries:
        result = results.get(entry.pk)
        sides[entry.pk] = Side(
            entry=entry,
            score=result.value if result else None,
            board=result.board if result else None,
            elo=entry.elo,
            change=changes[entry.pk],
            games=entry.games,
        )
    return sides.get(vote.left_id), sides.get(vote.right_id)


def results_to_show(entry_ids: list[int]) -> dict[int, Result]:
    """By entry: its result on the newest board that both are on, or else on its own newest."""
    results = Result.objects.filter(entry__in=entry_ids, score__isnull=False).select_related("board")
    entries_on = Counter(result.board_id for result in results)
    best_last = sorted(results, key=lambda result: (entries_on[result.board_id], result.board_id))
    return {result.entry_id: result for result in best_last}


def judges_choice(left: Side, right: Side) -> str | None:
    """The side with the higher score, or "tie". None unless the same real judges scored both in the same way."""
    if left.score is None or right.score is None or not left.board or not right.board:
        return None
    if left.board.setup != right.board.setup or left.mock:
        return None
    if left.score == right.score:
        return "tie"
    return "left" if left.score > right.score else "right"
