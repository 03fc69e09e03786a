"""Everything that is worked out from the whole log. It holds the lock only to store results."""

from dataclasses import fields

import numpy as np
from django.db.models import F
from django.utils import timezone

from arena import rigging
from arena.bradley_terry import Games, Rating, rate
from arena.exclusion import excluded_voters
from arena.log import Log, read_log
from arena.models import LOCK, Pool, Standing, Voter, save_all
from jobs.database import locked

BATCH = 500
FITTED = [field.name for field in fields(Rating)]


def refit() -> bool:
    """Returns whether anything had changed."""
    # Read before the log, so that a vote which arrives meanwhile leaves its pool due again.
    pools = list(Pool.objects.exclude(fitted_revision=F("revision")))
    if not pools:
        return False
    excluded = excluded_voters()
    log = read_log()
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
        standings = list(pool.standings.filter(contestant__isnull=False))
        for standing in standings:
            for name in FITTED:
                setattr(standing, name, getattr(ratings.get(standing.pk), name, None))
        save_all(Standing, standings, FITTED)
        Pool.objects.filter(pk=pool.pk).update(fitted_revision=pool.revision, fitted_at=timezone.now())


def review_voters(log: Log, excluded: set[int]) -> None:
    stored = dict(Voter.objects.filter(habits__isnull=False).values_list("pk", "habits"))
    reviewed = rigging.review(log, excluded)
    changed = [pk for pk, habits in reviewed.items() if habits != stored.get(pk)]
    # In batches, so that no vote waits long for the lock.
    for start in range(0, len(changed), BATCH):
        with locked(LOCK):
            voters = list(Voter.objects.filter(pk__in=changed[start : start + BATCH]))
            for voter in voters:
                voter.habits = reviewed[voter.pk]
                voter.signs = sum(habit["sign"] for habit in voter.habits.values())
            save_all(Voter, voters, ["habits", "signs"])
