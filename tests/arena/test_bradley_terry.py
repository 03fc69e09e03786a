import choix
import numpy as np
import pytest

from arena.bradley_terry import POINTS, Games, rate
from tests.support.simulation import coverage, simulate


def games_of(*results):
    """Each result is a winner, a loser and how many times. Every contestant has one drawing."""
    left, right = np.array([pair for *pair, times in results for _ in range(times)]).T
    return Games(left, right, left, right, np.ones(len(left)))


def test_the_fit_matches_choix():
    games, _ = simulate(np.random.default_rng(3), votes=3000)
    # A tie is a win each way at half the weight, so everything else is entered twice.
    data = []
    for left, right, share in zip(games.left, games.right, games.share, strict=True):
        data += [(left, right)] * int(2 * share) + [(right, left)] * int(2 - 2 * share)
    ours = [row.rating for row in rate(games).values()]
    assert ours == pytest.approx(1500 + POINTS * choix.ilsr_pairwise(12, data), abs=2)
    # With the prior's imaginary opponent spelled out, the match is exact.
    anchored = choix.ilsr_pairwise(13, data + [pair for n in range(12) for pair in ((n, 12), (12, n))], tol=1e-12)[:12]
    assert ours == pytest.approx(1500 + POINTS * (anchored - anchored.mean()), abs=0.01)


def test_the_order_and_sides_of_the_votes_do_not_matter():
    random = np.random.default_rng(4)
    games, _ = simulate(random, votes=500)
    order = random.permutation(500)
    columns = games.right, games.left, games.right_drawing, games.left_drawing, 1 - games.share
    for before, after in zip(rate(games).values(), rate(Games(*(c[order] for c in columns))).values(), strict=True):
        assert vars(after) == pytest.approx(vars(before))


@pytest.mark.parametrize(
    "world",
    [
        {},
        {"votes": 200},
        {"votes": 20_000, "uneven": True},
        {"luck": 0},
        {"luck": 1.5, "ties": 0},
        {"drawings": 4, "tasks": 1},
    ],
    ids=str,
)
def test_intervals_hold_the_true_rating_90_to_98_percent_of_the_time(world):
    ratings, ranks = coverage(50, **world)
    assert 0.90 <= ratings <= 0.98
    assert ranks >= 0.93


def test_more_votes_on_the_same_drawings_soon_stop_narrowing_the_interval():
    def width(**world):
        return np.mean([row.high - row.low for row in rate(simulate(np.random.default_rng(5), **world)[0]).values()])

    few_drawings = width(drawings=6, votes=50_000)
    assert few_drawings > 0.7 * width(drawings=6, votes=2000)
    assert few_drawings > 2.5 * width(drawings=96, votes=50_000)


def test_unbeaten_winless_and_unconnected_contestants_are_finite_and_provisional():
    ratings = rate(
        games_of((1, 2, 90), (2, 1, 60), (3, 1, 5000), (2, 4, 50), (5, 6, 20), (6, 5, 20), (7, 1, 2), (1, 7, 2))
    )
    assert [pk for pk, row in ratings.items() if not row.provisional] == [1, 2]
    assert all(-2000 < row.low < row.rating < row.high < 5000 for row in ratings.values())
    assert ratings[3].rating > ratings[1].rating > ratings[2].rating > ratings[4].rating
    assert ratings[5].rank_high - ratings[5].rank_low >= 2


def test_any_small_log_gives_sound_ratings():
    random = np.random.default_rng(6)
    for _ in range(150):
        world = {
            "contestants": random.integers(2, 7),
            "votes": random.integers(1, 30),
            "ties": random.choice([0, 0.5, 1]),
        }
        ratings = rate(simulate(random, drawings=random.integers(1, 4), tasks=1, **world)[0]).values()
        assert np.mean([row.rating for row in ratings]) == pytest.approx(1500)
        assert all(
            row.low < row.rating < row.high and 1 <= row.rank_low <= row.rank_high <= len(ratings) for row in ratings
        )
