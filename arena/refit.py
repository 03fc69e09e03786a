"""Everything that is worked out from the whole log. It holds the lock only to store results."""

import json
from dataclasses import astuple

import numpy as np
from django.db.models import F
from django.utils import timezone

from arena import rigging
from arena.bradley_terry import Games, rate
from arena.exclusion import excluded_voters
from arena.log import Log, read_log
from arena.models import LOCK, Pool, Voter
from arena.sql import for_each
from jobs.database import locked

BATCH = 500
STORE_RATING = """UPDATE arena_standing SET rating = %s, low = %s, high = %s, rank_low = %s, rank_high = %s,
    provisional = %s WHERE id = %s"""
STORE_HABITS = "UPDATE arena_voter SET habits = %s, signs = %s WHERE id = %s"
UNRATED = (None,) * 6


def refit() -> bool:
    """Returns whether anything had changed."""
    # Read before the log, so that a vote which arrives meanwhile leaves its pool due again.
    pools = list(Pool.objects.exclude(fitted_revision=F("revision")))
    if not pools:
        return False
    excluded, log = excluded_voters(), read_log()
    review_voters(log, excluded)
    counted = log.without(excluded)
    for pool in pools:
        fit_pool(pool, counted)
    return True


def fit_pool(pool: Pool, log: Log) -> None:
    active = dict(pool.standings.filter(contestant__isnull=False).values_list("pk", "active"))
    # An upload is anybody's drawing, so only votes between two contestants are fitted.
    log = log.where(np.isin(log.left, list(active)) & np.isin(log.right, list(active)))
    games = Games(log.left, log.right, log.left_entry, log.right_entry, log.share)
    ratings = rate(games, ranked={pk for pk in active if active[pk]})
    with locked(LOCK):
        for_each(STORE_RATING, ((*(astuple(ratings[pk]) if pk in ratings else UNRATED), pk) for pk in active))
        Pool.objects.filter(pk=pool.pk).update(fitted_revision=pool.revision, fitted_at=timezone.now())


def review_voters(log: Log, excluded: set[int]) -> None:
    stored = dict(Voter.objects.filter(habits__isnull=False).values_list("pk", "habits"))
    changed = [
        (json.dumps(habits), sum(habit["sign"] for habit in habits.values()), pk)
        for pk, habits in rigging.review(log, excluded).items()
        if habits != stored.get(pk)
    ]
    for start in range(0, len(changed), BATCH):
        with locked(LOCK):
            for_each(STORE_HABITS, changed[start : start + BATCH])
