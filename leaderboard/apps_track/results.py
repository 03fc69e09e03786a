"""The track's results as pages and the API show them, worked out once for each state of the board."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import Exists, OuterRef

from leaderboard.apps_track.attempts import EVIDENCE, Attempt, Design, State, current_pools, read_attempts
from leaderboard.apps_track.figures import ByTask, Comparison, compare, counted
from leaderboard.apps_track.roster import roster
from leaderboard.boards import APPS
from leaderboard.models.apps import Artifact
from submissions.models import Board, Contestant, Entry


@dataclass
class Row:
    """One configuration."""

    contestant: Contestant
    attempts: list[Attempt]

    @cached_property
    def counted(self) -> ByTask:
        return counted(self.attempts)

    @cached_property
    def current(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.state != State.OLDER]

    @cached_property
    def evidence(self) -> dict[str, int]:
        return {name: sum(getattr(attempt, name) for attempt in self.current) for name in EVIDENCE}

    @cached_property
    def strict(self) -> int:
        return sum(bool(attempt.strict) for attempt in self.current if attempt.judged)

    @cached_property
    def faults(self) -> int:
        return sum(attempt.state == State.FAULT for attempt in self.attempts)


@dataclass
class Results:
    demo: bool = False
    panel: list[str] = field(default_factory=list)
    rows: dict[int, Row] = field(default_factory=dict)
    by_task: dict[str, list[Attempt]] = field(default_factory=dict)

    @cached_property
    def by_slug(self) -> dict[str, Row]:
        return {row.contestant.slug: row for row in self.rows.values()}

    @property
    def has_judged(self) -> bool:
        return any(row.counted for row in self.rows.values())

    @cached_property
    def full(self) -> Comparison:
        """Those that have every task of the roster judged."""
        return compare(
            {key: row.counted for key, row in self.rows.items() if len(row.counted) == len(roster())}, roster()
        )

    @cached_property
    def ordered(self) -> list[Row]:
        rest = sorted(self.rows.values(), key=lambda row: (-len(row.counted), row.contestant.name))
        return [self.rows[key] for key in dict.fromkeys([*self.full.figures, *(row.contestant.pk for row in rest)])]

    @cached_property
    def shared_by_all(self) -> Comparison:
        return self.shared_by([row for row in self.ordered if row.counted])

    def shared_by(self, rows: Collection[Row]) -> Comparison:
        """On the tasks that are judged for all of them."""
        tasks = [task for task in roster() if rows and all(task in row.counted for row in rows)]
        return compare({row.contestant.pk: row.counted for row in rows}, tasks)

    def chosen(self, slugs: Collection[str]) -> list[Row]:
        return [self.by_slug[slug] for slug in dict.fromkeys(slugs) if slug in self.by_slug]

    def lines(self, comparison: Comparison) -> list[dict[str, Any]]:
        ranked = comparison.figures.items()
        return [{"row": self.rows[key], "figures": figures, "rank": comparison.ranks[key]} for key, figures in ranked]

    def on_task(self, task: str) -> Comparison:
        return compare({key: row.counted for key, row in self.rows.items() if task in row.counted}, [task])


@lru_cache(maxsize=2)
def results_at(demo: bool, version: str) -> Results:
    attempts = read_attempts(Artifact.objects.filter(entry__demo=demo))
    panel, scores = current_pools()
    designs = {key: Design(*rest) for key, *rest in scores.values_list("artifact", *Design._fields)}
    contestants = Contestant.objects.in_bulk({attempt.contestant for attempt in attempts})
    results = Results(
        demo, [] if demo else panel, {key: Row(contestant, []) for key, contestant in contestants.items()}
    )
    for attempt in attempts:
        attempt.design = designs.get(attempt.id) if attempt.judged else None
        results.rows[attempt.contestant].attempts.append(attempt)
        results.by_task.setdefault(attempt.task, []).append(attempt)
    return results


def current_results(*, demo: bool | None = None) -> Results:
    """The real results, or the demo's where there is nothing real yet."""
    entered = Artifact.objects.filter(entry__demo=OuterRef("demo"), entry__visibility=Entry.Visibility.VISIBLE)
    boards = Board.objects.public().filter(Exists(entered), suite=APPS).order_by("demo", "-pk")
    board = (boards if demo is None else boards.filter(demo=demo)).first()
    return results_at(board.demo, board.version) if board else Results()
