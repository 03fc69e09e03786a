"""Choosing a pair. It reads one short run of an index, so its cost does not grow with the pool or the log."""

import math
import random
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from arena.ballots import Ballot
from arena.models import Pool, Standing
from arena.sql import rows
from scoring.suite import Task
from submissions.errors import Declined
from submissions.models.suites import find_suite

T = TypeVar("T")

# How many standings a deal chooses among.
SAMPLE = 24
# A rival this many Elo points away is 1/e as likely as an equal.
REACH = 150
# Past this many drawings, a suite or a kind of standing is dealt no more often for having more.
PLENTY = 100
# Models mostly meet models, since only those votes feed the Bradley-Terry rating.
OWN_KIND = 3

DRAWINGS = "FROM arena_poolentry WHERE task = %s AND entry_id NOT IN ({avoiding})"
CANDIDATES = """SELECT id, elo, games FROM arena_standing s
    WHERE EXISTS (SELECT 1 {drawings} AND standing_id = s.id) AND pool_id = %s AND kind = %s AND active
    {order} LIMIT %s"""


class Drawings(NamedTuple):
    """Those of one task that may be dealt, as a part of a query."""

    sql: str
    parameters: list[str | int]

    @classmethod
    def of(cls, task: str, avoiding: Sequence[int]) -> "Drawings":
        # SQL has no empty list, and no entry has the id 0.
        ids = [0, *avoiding]
        return cls(DRAWINGS.format(avoiding=", ".join(["%s"] * len(ids))), [task, *ids])


class Candidate(NamedTuple):
    """A standing that has a drawing of the task."""

    id: int
    elo: float
    games: int

    @property
    def need(self) -> float:
        """Gentle, or voters could guess that every pair holds the newcomer."""
        return 1 / math.sqrt(self.games + 5)


class Deal(NamedTuple):
    ballot: Ballot
    pool: Pool
    task: str


def find_task(suite_id: str, task_id: str) -> Task:
    """The suite's own wording. An imported run's wording would give its drawings away."""
    suite = find_suite(suite_id)
    known = next((task for task in suite.tasks if task.id == task_id), None) if suite else None
    return known or Task.model_construct(id=task_id, title=task_id, prompt=task_id)


def open_pools(suite: str = "") -> list[Pool]:
    """The pools that have a pair."""
    return [pool for pool in Pool.objects.all() if pool.tasks and suite in {"", pool.suite}]


def in_random_order(weights: dict[T, int]) -> list[T]:
    """The heavier tend to come first. Those that weigh nothing are left out."""
    return sorted((item for item in weights if weights[item]), key=lambda item: random.expovariate(weights[item]))


def deal(suite: str = "", *, seen: Sequence[int] = ()) -> Deal:
    """`seen` is entry ids, the latest first. They are dealt only when no other pair is left, the earliest first."""
    pools = open_pools(suite)
    while not (dealt := deal_from(pools, seen)):
        if not seen:
            message = "There is no pair to vote on yet. It takes two drawings of one task by different contestants."
            raise Declined(404, message)
        seen = seen[: len(seen) // 2]
    return dealt


def deal_from(pools: list[Pool], avoiding: Sequence[int]) -> Deal | None:
    for pool in in_random_order({pool: min(pool.attempts + pool.uploads, PLENTY) for pool in pools}):
        for task in random.sample(pool.tasks, len(pool.tasks)):
            if pair := pick_drawings(pool, Drawings.of(task, avoiding)):
                left, right = random.sample(pair, 2)
                return Deal(Ballot(left, right), pool, task)
    return None


def pick_drawings(pool: Pool, drawings: Drawings) -> list[int] | None:
    """The entry ids of two of these, by different contestants."""
    if not (standings := pick_standings(pool, drawings)):
        return None
    first, rival = standings
    sql = f"SELECT standing_id, entry_id {drawings.sql} AND standing_id IN (%s, %s)"
    theirs = rows(sql, *drawings.parameters, first.id, rival.id)
    random.shuffle(theirs)
    one_each = dict(theirs)
    # A drawing may have left the pool since its standing was picked.
    return list(one_each.values()) if len(one_each) == 2 else None


def pick_standings(pool: Pool, drawings: Drawings) -> list[Candidate] | None:
    """One that needs votes, and a rival with a close rating."""
    candidates = cache(lambda kind: find_candidates(pool, kind, drawings))
    kind = next((kind for kind in kinds_in_turn(pool) if candidates(kind)), None)
    if not kind:
        return None
    [first] = random.choices(candidates(kind), [one.need for one in candidates(kind)])
    for rival_kind in kinds_in_turn(pool, favoured=kind):
        if rivals := [rival for rival in candidates(rival_kind) if rival.id != first.id]:
            weights = [rival.need * math.exp(-abs(rival.elo - first.elo) / REACH) for rival in rivals]
            return [first, *random.choices(rivals, weights)]
    return None


def kinds_in_turn(pool: Pool, favoured: str = "") -> list[str]:
    sizes = {Standing.Kind.CONTESTANT.value: pool.attempts, Standing.Kind.UPLOAD.value: pool.uploads}
    return in_random_order(
        {kind: min(size, PLENTY) * (OWN_KIND if kind == favoured else 1) for kind, size in sizes.items()}
    )


def find_candidates(pool: Pool, kind: str, drawings: Drawings) -> list[Candidate]:
    """Half the time those with the fewest votes. Otherwise a random sample, so that newcomers also meet the rest."""

    def first_in(order: str, *bound: float) -> list[Candidate]:
        sql = CANDIDATES.format(drawings=drawings.sql, order=order)
        return [Candidate(*row) for row in rows(sql, *drawings.parameters, pool.pk, kind, *bound, SAMPLE)]

    if random.random() < 0.5:
        return first_in("ORDER BY games, lot")
    start = random.random()
    found = first_in("AND lot >= %s ORDER BY lot", start)
    if len(found) < SAMPLE:
        found += first_in("AND lot < %s ORDER BY lot", start)
    return found[:SAMPLE]
