"""Choosing a pair. It reads one short run of an index, so its cost does not grow with the pool or the log."""

import math
import random
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from django.db.models import Exists, OuterRef, QuerySet

from arena.ballots import Ballot
from arena.models import Pool, PoolEntry, Standing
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
            if pair := pick_drawings(pool, PoolEntry.objects.filter(task=task).exclude(entry__in=avoiding)):
                left, right = random.sample(pair, 2)
                return Deal(Ballot(left, right), pool, task)
    return None


def pick_drawings(pool: Pool, drawings: QuerySet[PoolEntry]) -> list[int] | None:
    """The entry ids of two of these, by different contestants."""
    if not (standings := pick_standings(pool, drawings)):
        return None
    theirs = list(drawings.filter(standing__in=[one.id for one in standings]).values_list("standing", "entry"))
    random.shuffle(theirs)
    one_each = dict(theirs)
    # A drawing may have left the pool since its standing was picked.
    return list(one_each.values()) if len(one_each) == 2 else None


def pick_standings(pool: Pool, drawings: QuerySet[PoolEntry]) -> list[Candidate] | None:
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


def find_candidates(pool: Pool, kind: str, drawings: QuerySet[PoolEntry]) -> list[Candidate]:
    """Half the time those with the fewest votes. Otherwise a random sample, so that newcomers also meet the rest."""
    has_drawing = Exists(drawings.filter(standing=OuterRef("pk")))
    rows = Standing.objects.filter(has_drawing, pool=pool, kind=kind, active=True).values_list(*Candidate._fields)
    if random.random() < 0.5:
        found = list(rows.order_by("games", "lot")[:SAMPLE])
    else:
        start = random.random()
        found = list(rows.filter(lot__gte=start).order_by("lot")[:SAMPLE])
        if len(found) < SAMPLE:
            found += rows.filter(lot__lt=start).order_by("lot")[: SAMPLE - len(found)]
    return [Candidate(*row) for row in found]
