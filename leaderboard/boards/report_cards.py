"""Working out each board's report card from its verdicts and the vote log."""

from functools import cache
from typing import Any

import numpy as np

from arena.bradley_terry import Floats
from arena.exclusion import excluded_voters
from arena.log import Log, read_log
from arena.models import Pool
from leaderboard.boards import judge_figures as figures
from leaderboard.boards.lookup import drawing_boards
from leaderboard.boards.models import ReportCard
from scoring.methods import method_of
from scoring.models import Measurement, Score
from submissions.makers import maker_of
from submissions.models import Board

PLOTTED = 50
# More than the page shows, since some may be hidden before the next refresh.
DISPUTES = 12
# Raise it with any change to the figures, so that stored cards are worked out again.
FORMAT = 2


def refresh_cards() -> None:
    pools = {pool.suite: pool for pool in Pool.objects.all()}
    made = dict(ReportCard.objects.values_list("board", "version"))
    counted = cache(lambda: read_log().without(excluded_voters()))
    for board in drawing_boards():
        if pool := pools.get(board.suite):
            version = f"{FORMAT}:{board.version}:{pool.revision}:{pool.fitted_revision}"
            if made.get(board.pk) != version:
                card = VotedDrawings(board, pool, counted()).card()
                ReportCard.objects.update_or_create(
                    board=board, defaults={"version": version, "votes": card.pop("votes"), "figures": card}
                )


class VotedDrawings:
    """The drawings of a board that the crowd can see, with what the judges and the crowd made of them."""

    def __init__(self, board: Board, pool: Pool, log: Log) -> None:
        self.board = board
        self.judges = list(board.setup["judges"])
        self.results = board.results.filter(ranked=True, score__isnull=False, entry__pool_entry__isnull=False)
        rows = self.results.order_by("entry").values_list("entry", "entry__pool_entry__standing", "score", "value")
        table = np.array(list(rows), float).reshape(-1, 4)
        self.entries, self.standings, self.score_ids = table[:, :3].T.astype(np.int64)
        self.scores = table[:, 3] * 100 / board.maximum

        contestants = pool.standings.filter(contestant__isnull=False)
        makers = {pk: maker_of(model) for pk, model in contestants.values_list("pk", "contestant__model")}
        firm = dict(contestants.filter(provisional=False).values_list("pk", "rating"))
        self.makers = np.array([makers.get(pk, "") for pk in self.standings.tolist()], str)
        self.crowd = np.array([firm.get(pk, np.nan) for pk in self.standings.tolist()], float)

        log = log.where(np.isin(log.left_entry, self.entries) & np.isin(log.right_entry, self.entries))
        self.log = log
        # Each vote's two drawings, as positions in `entries`.
        self.sides = self.entries.searchsorted([log.left_entry, log.right_entry])
        left, right = self.sides
        winner, loser = np.where(log.share == 1, [left, right], [right, left])[:, log.share != 0.5]
        self.picks = figures.Picks(winner, loser)

    def marks(self) -> Floats:
        """A row per drawing and a column per judge. A judge's repeated runs are averaged."""
        scores, row = np.unique(self.score_ids, return_inverse=True)
        place = {pk: index for index, pk in enumerate(scores.tolist())}
        totals, runs = np.zeros((2, len(scores), len(self.judges)))
        verdicts = Score.measurements.through.objects.filter(
            score__in=self.results.values("score"),
            measurement__kind=Measurement.Kind.VERDICT,
            measurement__judge__in=self.judges,
        )
        for score, judge, data in verdicts.values_list("score", "measurement__judge", "measurement__data").iterator():
            if score in place:
                cell = place[score], self.judges.index(judge)
                totals[cell] += method_of(self.board.setup).percent(self.board.setup, data)
                runs[cell] += 1
        return np.where(runs, totals / np.maximum(runs, 1), np.nan)[row]

    def card(self) -> dict[str, Any]:
        marks = self.marks()
        loved, scorned = figures.disputes(self.scores, self.picks, DISPUTES)
        for dispute in [*loved, *scorned]:
            drawing = dispute.pop("drawing")
            dispute |= {
                "entry": int(self.entries[drawing]),
                "score": self.scores[drawing] * self.board.maximum / 100,
            }
        return {
            "votes": len(self.log.id),
            "drawings": len(self.entries),
            "agreement": figures.agreement(self.scores, self.picks),
            "judges": [self.judge(index, marks) for index in range(len(self.judges))],
            "players": self.players(),
            "loved": loved,
            "scorned": scorned,
        }

    def judge(self, index: int, marks: Floats) -> dict[str, Any]:
        own = marks[:, index]
        others = figures.row_means(np.delete(marks, index, axis=1))
        maker = maker_of(self.judges[index])
        makers = np.array([maker_of(judge) for judge in self.judges])
        ours = (self.makers == maker) & bool(maker)
        outsiders = makers != maker
        # Another judge's lean would otherwise bend the yardstick.
        neutral = ~np.isin(self.makers, makers[outsiders & (makers != "")])
        reference = figures.row_means(marks[:, outsiders]) if outsiders.any() else self.crowd
        given = own[~np.isnan(own)]
        return {
            "name": self.judges[index],
            "maker": maker,
            "drawings": len(given),
            "mean": float(given.mean()) if len(given) else None,
            "crowd": figures.agreement(own, self.picks),
            "peers": figures.correlation(own, others),
            "severity": figures.severity(own, others),
            "lean": figures.lean(own, np.where(neutral, reference, np.nan), self.standings, ours),
            "own_drawings": int(ours.sum()),
            "yardstick": "the other judges" if outsiders.any() else "the crowd",
        }

    def players(self) -> list[tuple[int, float]]:
        """The most voted-on standings, each with the mean score of its drawings."""
        standings, player, drawings = np.unique(self.standings, return_inverse=True, return_counts=True)
        votes = np.bincount(player[self.sides.ravel()], minlength=len(standings))
        means = np.bincount(player, self.scores) / drawings
        return [(int(standings[i]), float(means[i])) for i in np.argsort(-votes, kind="stable")[:PLOTTED] if votes[i]]
