"""One suite's results as pages and the API show them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from leaderboard.boards.cache import standings_of
from leaderboard.webapps.attempts import DesignPools, TaskAttempt, current_pools, read_attempts
from leaderboard.webapps.figures import (
    S_ALONE,
    Comparison,
    ContestantAttempts,
    Parts,
    comparable,
    compare,
    compare_comparable,
)
from leaderboard.webapps.leads import who_leads
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.roster import Heading, roster
from submissions.models import Board, Contestant


@dataclass
class Results:
    suite: str
    rows: dict[int, ContestantAttempts] = field(default_factory=dict)
    pools: DesignPools = field(default_factory=DesignPools)
    by_task: dict[str, Comparison] = field(default_factory=dict)

    @property
    def roster(self) -> dict[str, Heading]:
        return roster(self.suite)

    @cached_property
    def by_slug(self) -> dict[str, ContestantAttempts]:
        return {row.contestant.slug: row for row in self.rows.values()}

    @cached_property
    def entered(self) -> list[str]:
        """The tasks that have attempts, in the order in which they were first attempted."""
        attempted = dict.fromkeys(task for row in self.rows.values() for task in row.by_task)
        return [task for task in attempted if task in self.roster]

    @property
    def has_samples(self) -> bool:
        return any(row.contestant.sample for row in self.rows.values())

    @property
    def has_judged(self) -> bool:
        return any(row.counted for row in self.rows.values())

    @cached_property
    def full(self) -> Comparison:
        """Those that have every task of the roster judged."""
        return compare([row for row in self.rows.values() if len(row.counted) == len(self.roster)], self.roster)

    @cached_property
    def ordered(self) -> list[ContestantAttempts]:
        ranked = [*self.full.figures, *self.shared_by_all.figures]
        rest = sorted(self.rows.values(), key=lambda row: (-len(row.counted), row.contestant.name))
        return [self.rows[key] for key in dict.fromkeys([*ranked, *(row.contestant.pk for row in rest)])]

    @cached_property
    def shared_by_all(self) -> Comparison:
        return compare_comparable(self.rows.values(), self.roster)

    @cached_property
    def full_lead(self) -> str:
        return who_leads(self.full, self.rows)

    @cached_property
    def shared_lead(self) -> str:
        is_the_same = self.shared_by_all.figures == self.full.figures
        return self.full_lead if is_the_same else who_leads(self.shared_by_all, self.rows)

    def shared_by(self, rows: Collection[ContestantAttempts]) -> Comparison:
        """On the tasks that are judged for all of them."""
        return compare(rows, [task for task in self.roster if rows and all(task in row.counted for row in rows)])

    def on_task(self, task: str) -> Comparison:
        if task not in self.by_task:
            rows = [row for row in self.rows.values() if task in row.counted]
            parts = comparable(attempt for attempt in self.attempts_at(task) if attempt.judged)
            self.by_task[task] = compare(rows, [task], parts)
        return self.by_task[task]

    def parts_for(self, attempt: TaskAttempt) -> Parts:
        """Its task's parts, so that its Q does not depend on what is shown beside it. Its own, if it does not count."""
        if attempt.judged and attempt.contestant in self.rows:
            return self.on_task(attempt.task).parts
        return comparable([attempt]) or S_ALONE

    def attempts_at(self, task: str) -> list[TaskAttempt]:
        return [attempt for row in self.rows.values() for attempt in row.by_task.get(task, [])]

    def chosen(self, slugs: Collection[str]) -> list[ContestantAttempts]:
        return [self.by_slug[slug] for slug in dict.fromkeys(slugs) if slug in self.by_slug]

    def lines(self, comparison: Comparison) -> list[dict[str, Any]]:
        ranked = comparison.figures.items()
        return [{"row": self.rows[key], "figures": figures, "rank": comparison.ranks[key]} for key, figures in ranked]


def catch_up(suite: str, old: Results | None, since: int) -> Results:
    """Only the contestants whose artifacts have changed since the old results' revision are read again."""
    of_suite = Artifact.objects.filter(entry__suite=suite)
    artifacts = of_suite.filter(entry__wants_listing=True)
    pools = current_pools(suite)
    rows = {}
    # A new design pool changes everyone's D.
    if old and old.pools == pools:
        changed = set(of_suite.filter(revision__gt=since).values_list("entry__contestant", flat=True))
        artifacts = artifacts.filter(entry__contestant__in=changed)
        rows = {key: row for key, row in old.rows.items() if key not in changed}
    attempts: dict[int, list[TaskAttempt]] = {}
    for attempt in read_attempts(artifacts, pools):
        attempts.setdefault(attempt.contestant, []).append(attempt)
    for key, contestant in Contestant.objects.in_bulk(attempts).items():
        rows[key] = ContestantAttempts(contestant, attempts[key])
    return Results(suite, dict(sorted(rows.items())), pools)


def current_results(suite: str) -> Results:
    board = Board.objects.filter(suite=suite).order_by("pk").last()
    return standings_of(board, roster(suite), partial(catch_up, suite)) if board else Results(suite)
