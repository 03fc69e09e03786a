"""Choosing a pair. It reads a few short runs of an index, so its cost does not grow with the pool or the log."""

import json
import math
import random
from typing import Any, NamedTuple

from arena.ballots import Ballot
from arena.models import Pool, Standing
from arena.sql import rows
from scoring.suite import Task, suites
from submissions.errors import Declined

WINDOW = 8
# A rival this many Elo points away is 1/e as likely as an equal.
REACH = 150
# Past this many drawings, a suite or a kind of standing is dealt no more often for having more.
PLENTY = 100
# Models mostly meet models, since only those votes feed the Bradley-Terry rating.
OWN_KIND = 3
TRIES = 3

POOLS = "SELECT id, suite, CAST(tasks AS text), attempts, uploads FROM arena_pool"
CANDIDATES = """SELECT * FROM (
    SELECT id, elo, games, {number} FROM arena_standing s WHERE pool_id = %s AND kind = %s AND active
    AND (SELECT 1 FROM arena_exhibit WHERE standing_id = s.id AND task = %s LIMIT 1) IS NOT NULL {rest} LIMIT {limit}
) AS run_{number}"""
DRAWING = "(SELECT entry_id FROM arena_exhibit WHERE standing_id = %s AND task = %s ORDER BY random() LIMIT 1)"


class Candidate(NamedTuple):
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


def find_task(suite: str, task_id: str) -> Task:
    """The suite's own wording. An imported run's wording would give its drawings away."""
    tasks = suites()[suite].tasks if suite in suites() else ()
    known = next((task for task in tasks if task.id == task_id), None)
    return known or Task.model_construct(id=task_id, title=task_id, prompt=task_id)


def open_pools(suite: str = "") -> list[Pool]:
    """The pools that have a pair."""
    return [
        Pool(pk=pk, suite=name, tasks=json.loads(tasks), attempts=attempts, uploads=uploads)
        for pk, name, tasks, attempts, uploads in rows(POOLS)
        if tasks != "[]" and suite in {"", name}
    ]


def deal(suite: str = "") -> Deal:
    # Another try is needed only when a drawing leaves the pool between two queries.
    for _ in range(TRIES):
        if pools := open_pools(suite):
            pool = random.choices(pools, [min(pool.attempts + pool.uploads, PLENTY) for pool in pools])[0]
            task = random.choice(pool.tasks)
            if pair := pick_pair(pool, task):
                left, right = random.sample(pair, 2)
                return Deal(Ballot(left, right), pool, task)
    raise Declined(404, "There is no pair to vote on yet. It takes two drawings of one task by different contestants.")


def pick_pair(pool: Pool, task: str) -> list[int] | None:
    for kind in kinds_in_turn(pool):
        if options := candidates(pool, kind, task, ("ORDER BY games, lot",)):
            first = random.choices(options, [option.need for option in options])[0]
            if rival := pick_rival(pool, task, first, kind):
                [pair] = rows(f"SELECT {DRAWING}, {DRAWING}", first.id, task, rival.id, task)
                return list(pair) if all(pair) else None
    return None


def pick_rival(pool: Pool, task: str, first: Candidate, own_kind: str) -> Candidate | None:
    above = ("AND elo > %s ORDER BY elo", first.elo)
    below = ("AND elo <= %s ORDER BY elo DESC", first.elo)
    for kind in kinds_in_turn(pool, own_kind):
        if options := [option for option in candidates(pool, kind, task, above, below) if option.id != first.id]:
            weights = [option.need * math.exp(-abs(option.elo - first.elo) / REACH) for option in options]
            return random.choices(options, weights)[0]
    return None


def kinds_in_turn(pool: Pool, favoured: str = "") -> list[str]:
    """The kinds of standing that the pool has, in a weighted random order."""
    sizes = {Standing.Kind.CONTESTANT.value: pool.attempts, Standing.Kind.UPLOAD.value: pool.uploads}
    weights = {kind: min(size, PLENTY) * (OWN_KIND if kind == favoured else 1) for kind, size in sizes.items() if size}
    return sorted(weights, key=lambda kind: random.expovariate(weights[kind]))


def candidates(pool: Pool, kind: str, task: str, *runs: tuple[Any, ...]) -> list[Candidate]:
    """The standings with a drawing of the task at the head of each run, and a random handful more."""
    # The random run wraps round to the lowest lots when it reaches the end.
    every = [*runs, ("AND lot >= %s ORDER BY lot", random.random()), ("ORDER BY lot",)]
    sql = " UNION ALL ".join(CANDIDATES.format(number=n, rest=run[0], limit=WINDOW) for n, run in enumerate(every))
    found = rows(sql, *(value for run in every for value in (pool.pk, kind, task, *run[1:])))
    handful = sorted((row for row in found if row[3] >= len(runs)), key=lambda row: row[3])[:WINDOW]
    return list({Candidate(*row[:3]) for row in [*handful, *(row for row in found if row[3] < len(runs))]})
