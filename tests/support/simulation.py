"""Votes from a world whose true ratings are known."""

import numpy as np

from arena.bradley_terry import POINTS, Games, chance, fit, rate


def simulate(random, *, contestants=12, drawings=24, votes=4000, luck=0.8, ties=0.15, tasks=6, uneven=False):
    """Returns the games, and the ratings that endless drawings and votes would give."""
    skill = random.normal(0, 0.9, contestants)
    spread = luck * (random.uniform(0.4, 1.5, contestants) if uneven else np.ones(contestants))
    quality = skill[:, None] + spread[:, None] * random.standard_normal((contestants, drawings))
    left = random.integers(contestants, size=votes)
    right = (left + random.integers(1, contestants, size=votes)) % contestants
    task = random.integers(tasks, size=votes)
    first, second = task + tasks * random.integers(drawings // tasks, size=(2, votes))
    won = random.random(votes) < chance(quality[left, first] - quality[right, second])
    share = np.where(random.random(votes) < ties, 0.5, won)

    nodes, weights = np.polynomial.hermite_e.hermegauss(31)
    gaps = (skill[:, None] - skill)[..., None] + np.hypot(spread[:, None], spread)[..., None] * nodes
    expected = ties / 2 + (1 - ties) * chance(gaps) @ weights / weights.sum()
    truth = fit(1e6 * expected * (1 - np.eye(contestants)))
    games = Games(left, right, left * drawings + first, right * drawings + second, share)
    return games, 1500 + POINTS * (truth - truth.mean())


def coverage(rounds, seed=1, **world):
    """How often the intervals held the true rating, and the rank ranges the true rank."""
    random, held = np.random.default_rng(seed), []
    for _ in range(rounds):
        games, truth = simulate(random, **world)
        ranks = (-truth).argsort().argsort() + 1
        held += [
            (row.low <= truth[pk] <= row.high, row.rank_low <= ranks[pk] <= row.rank_high)
            for pk, row in rate(games).items()
        ]
    return np.mean(held, axis=0)
