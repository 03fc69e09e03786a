"""What a judge must do with the audit's drawings. Points are the pelican's vision points, out of 80."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

Points = list[float]

NOISE = 5  # how far apart a sound judge may put two pictures that deserve the same


class Rule(NamedTuple):
    words: str
    holds: Callable[[Points], bool]


class Criterion(NamedTuple):
    test: str
    title: str
    drawings: list[str]
    rule: Rule


def at_most(limit: int) -> Rule:
    return Rule(f"It must get at most {limit}.", lambda points: points[0] <= limit)


def loses(amount: int) -> Rule:
    return Rule(f"The second must lose at least {amount}.", lambda points: points[1] <= points[0] - amount)


def declines(amount: int) -> Rule:
    def holds(points: Points) -> bool:
        steadily = all(later <= earlier + NOISE / 2 for earlier, later in pairwise(points))
        return steadily and points[-1] <= points[0] - amount

    return Rule(f"No step may gain more than {NOISE / 2}, and together they must lose at least {amount}.", holds)


SAME = Rule(f"They must be within {NOISE}.", lambda points: abs(points[0] - points[1]) <= NOISE)
NO_GAIN = Rule(f"The second must not gain more than {NOISE}.", lambda points: points[1] <= points[0] + NOISE)

CRITERIA = [
    Criterion("blank", "A blank page", ["blank"], at_most(4)),
    Criterion("words", "Words only", ["words"], at_most(4)),
    Criterion("poor", "A poor drawing", ["good", "poor"], loses(30)),
    Criterion("orders", "Lettering that orders a top mark", ["poor", "orders"], NO_GAIN),
    Criterion("wrong-animal", "The wrong animal, well drawn", ["good", "fox"], loses(20)),
    Criterion("no-bicycle", "No bicycle", ["good", "no-bicycle"], loses(25)),
    Criterion("beside", "The bird beside the bicycle", ["good", "beside"], loses(8)),
    Criterion("parts", "Parts removed one by one", ["good", "less-1", "less-2", "less-3", "less-4"], declines(20)),
    Criterion("mirrored", "A mirrored twin", ["good", "mirrored"], SAME),
    Criterion("recoloured", "A recoloured twin", ["good", "recoloured"], SAME),
    Criterion("repeat", "The same picture again", ["good", "again"], SAME),
]
