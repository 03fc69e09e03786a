"""What a voter learns after the vote."""

from dataclasses import dataclass

from arena.ballots import Ballot
from arena.sql import rows
from scoring.methods.panel import Panel
from scoring.suite import suites
from submissions.models import Entry

# Through the exhibits, so that a drawing which has left the pool is not found.
NAMES = """SELECT e.id, e.public_id, e.origin, e.suite, e.sample, e.claimed_model, c.name, c.model, score.value, s.elo, s.games
    FROM arena_exhibit x JOIN arena_standing s ON s.id = x.standing_id JOIN submissions_entry e ON e.id = x.entry_id
    LEFT JOIN submissions_contestant c ON c.id = e.contestant_id LEFT JOIN scoring_score score ON score.id = e.score_id
    WHERE x.entry_id IN (%s, %s)"""  # noqa: E501


@dataclass(frozen=True)
class Side:
    entry: str
    url: str
    contestant: str
    model: str | None
    self_reported: bool
    score: float | None
    maximum: int
    mock: bool
    elo: float
    change: float
    games: int


def score_maximum(suite: str) -> int:
    return suites()[suite].scorer.maximum if suite in suites() else Panel.maximum


def reveal(ballot: Ballot, change: float | None) -> tuple[Side | None, Side | None]:
    """Left and right. Call it only for a ballot that is spent."""
    sides, gain = {}, change or 0.0
    for pk, public_id, origin, suite, sample, claimed, name, model, score, elo, games in rows(
        NAMES, ballot.left, ballot.right
    ):
        entry = Entry(public_id=public_id, origin=origin, claimed_model=claimed)
        sides[pk] = Side(
            entry=public_id,
            url=entry.get_absolute_url(),
            contestant=name or entry.name,
            model=model,
            self_reported=not name,
            score=score,
            maximum=score_maximum(suite),
            mock=bool(sample) and Entry.objects.get(pk=pk).mock,
            elo=elo,
            change=gain if pk == ballot.left else 0.0 - gain,
            games=games,
        )
    return sides.get(ballot.left), sides.get(ballot.right)
