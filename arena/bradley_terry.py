"""Bradley-Terry ratings with intervals, on plain arrays.

Votes on one drawing share its luck, so a thousand votes on four drawings are not a thousand samples of a contestant.
The intervals come from a parametric bootstrap that draws both again: every drawing's luck, and the votes.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.elo import SCALE, START

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

POINTS = SCALE / math.log(10)
# Everyone has drawn this many games with an average contestant, which keeps every rating finite.
PRIOR_GAMES = 1.0
RESAMPLES = 1000
FIRM_GAMES = 30
# The variance of a drawing's luck, in log-odds, that is assumed until the votes say otherwise.
USUAL_LUCK = 0.6
Z95 = 1.96


@dataclass(frozen=True)
class Games:
    """One item per vote: the contestants, their drawings, and the left side's share of the win."""

    left: Ints
    right: Ints
    left_drawing: Ints
    right_drawing: Ints
    share: Floats


@dataclass(frozen=True)
class Rating:
    rating: float
    low: float
    high: float
    rank_low: int
    rank_high: int
    provisional: bool


def rate(games: Games, ranked: set[int] | None = None) -> dict[int, Rating]:
    """Ratings on Elo's scale, with a mean of 1500. All contestants are fitted; those in `ranked` are returned."""
    if not len(games.share):
        return {}
    ids, players = np.unique([games.left, games.right], return_inverse=True)
    wins = tally(players[0], players[1], games.share, len(ids))
    wins += tally(players[1], players[0], 1 - games.share, len(ids))
    strengths = fit(wins)
    errors = resample(games, players, wins, strengths)
    shown = np.flatnonzero([ranked is None or pk in ranked for pk in ids.tolist()])
    ratings, margins = START + POINTS * (strengths - strengths.mean()), Z95 * POINTS * errors.std(axis=0)
    ranks = (-(strengths + errors)[:, shown]).argsort(axis=1).argsort(axis=1) + 1
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest").tolist()
    firm = is_firm(games, players, wins)
    return {
        int(ids[i]): Rating(
            float(ratings[i]), float(ratings[i] - margins[i]), float(ratings[i] + margins[i]), low, high, not firm[i]
        )
        for i, low, high in zip(shown, best, worst, strict=True)
    }


def tally(row: Ints, column: Ints, weights: Floats, size: int) -> Floats:
    return np.bincount(row * size + column, weights, size * size).reshape(size, size).astype(float)


def chance(difference: Floats) -> Floats:
    return (1 + np.tanh(difference / 2)) / 2


def information(wins: Floats, strengths: Floats) -> tuple[Floats, Floats]:
    """The curvature of the log-likelihood: from the votes, and from the prior."""
    expected, against_average = chance(strengths[:, None] - strengths), chance(strengths)
    weights = (wins + wins.T) * expected * (1 - expected)
    return np.diag(weights.sum(axis=1)) - weights, np.diag(PRIOR_GAMES * against_average * (1 - against_average))


def fit(wins: Floats) -> Floats:
    """Strengths in log-odds, by Newton's method. `wins[i, j]` is how often i beat j, a tie counting half."""
    strengths = np.zeros(len(wins))
    for _ in range(200):
        expected = (wins + wins.T) * chance(strengths[:, None] - strengths)
        slope = (wins - expected).sum(axis=1) + PRIOR_GAMES * (0.5 - chance(strengths))
        step = np.linalg.solve(np.add(*information(wins, strengths)), slope)
        # Short steps cannot overshoot into the flat tails.
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return strengths


def resample(games: Games, players: Ints, wins: Floats, strengths: Floats) -> Floats:
    """How far each strength moves in each resample, by one Newton step from the fit."""
    size, random = len(wins), np.random.default_rng(0)
    expected = chance(strengths[players[0]] - strengths[players[1]])
    weight, surprise = expected * (1 - expected), games.share - expected
    # Ties make votes less noisy than coin tosses. With few votes that cannot be told, and coin tosses are assumed.
    dispersion = (surprise @ surprise + size + 2) / (weight.sum() + size + 2)
    own, opponent, weights = players.ravel(), players[::-1].ravel(), np.tile(weight, 2)
    drawings, surprises = np.concatenate([games.left_drawing, games.right_drawing]), np.append(surprise, -surprise)
    sides = np.split(own.argsort(kind="stable"), np.bincount(own).cumsum()[:-1])
    numbers = [np.unique(drawings[side], return_inverse=True)[1] for side in sides]
    evidence = [
        luck_evidence(np.bincount(number, surprises[side]), np.bincount(number, weights[side]), dispersion)
        for side, number in zip(sides, numbers, strict=True)
    ]
    usual_weight = weight @ weight / weight.sum()
    common, lucks = luck_variances(np.array(evidence), dispersion, usual_weight)

    votes, prior = information(wins, strengths)
    # The two drawings' luck is part of a single vote's noise, and is drawn below.
    noise = max(dispersion - 2 * common * usual_weight, dispersion / 4) * votes + prior
    pushes = random.standard_normal((RESAMPLES, size)) @ np.linalg.cholesky(noise).T
    for player, (side, number) in enumerate(zip(sides, numbers, strict=True)):
        met, column = np.unique(opponent[side], return_inverse=True)
        count = number.max() + 1
        exposure = np.bincount(number * len(met) + column, weights[side], count * len(met)).reshape(count, -1)
        gains = math.sqrt(lucks[player]) * random.standard_normal((RESAMPLES, count)) @ exposure
        pushes[:, met] -= gains
        pushes[:, player] += gains.sum(axis=1)
    errors: Floats = np.linalg.solve(votes + prior, pushes.T).T.astype(float)
    return errors - errors.mean(axis=1, keepdims=True)


def luck_evidence(surprise: NDArray[Any], weight: NDArray[Any], dispersion: float) -> tuple[float, float, int]:
    """DerSimonian and Laird's terms for one contestant's drawings: excess scatter, its scale, degrees of freedom."""
    total, freedom = weight.sum(), len(weight) - 1
    scatter = (surprise**2 / weight).sum() - surprise.sum() ** 2 / total
    return scatter - dispersion * freedom, total - weight @ weight / total, freedom


def luck_variances(evidence: Floats, dispersion: float, usual_weight: float) -> tuple[float, list[float]]:
    """The variance of a drawing's luck: in the whole pool, and for each contestant, leaning on the pool's."""

    def estimate(terms: Floats, prior: float, prior_freedom: float) -> float:
        excess, scale, freedom = terms
        # A drawing with one vote says nothing about its luck.
        scale -= freedom * usual_weight
        if not freedom or scale <= 0:
            return prior
        worth = freedom / (1 + dispersion * freedom / (scale * prior)) ** 2
        return float(max((worth * excess / scale + prior_freedom * prior) / (worth + prior_freedom), prior / 50))

    common = estimate(evidence.sum(axis=0), USUAL_LUCK, 2)
    return common, [estimate(terms, common, 6) for terms in evidence]


def is_firm(games: Games, players: Ints, wins: Floats) -> NDArray[np.bool_]:
    """Enough games, a win and a loss, and a chain of wins both to and from the main group."""
    reach = (wins > 0) | np.eye(len(wins), dtype=bool)
    for _ in range(len(wins).bit_length()):
        reach = reach.astype(np.float32) @ reach.astype(np.float32) > 0
    group = reach & reach.T
    played = (wins + wins.T).sum(axis=1)
    won = np.append(players[0][games.share == 1], players[1][games.share == 0])
    lost = np.append(players[0][games.share == 0], players[1][games.share == 1])
    everyone = np.arange(len(wins))
    main: NDArray[np.bool_] = group[(group @ played).argmax()]
    return main & (played >= FIRM_GAMES) & np.isin(everyone, won) & np.isin(everyone, lost)
