"""Laying out the plot of score against cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from leaderboard.boards.standings import Row

WIDTH, HEIGHT = 900, 400
LEFT, RIGHT, TOP, BOTTOM = 48, 870, 16, 350
FREE_WIDTH = 70
LETTER_WIDTH, LINE_HEIGHT = 7, 15


@dataclass
class Point:
    row: Row
    score: float
    x: float
    y: float
    y_low: float
    y_high: float
    frontier: bool = False
    label: str = ""

    @property
    def flipped(self) -> bool:
        """Whether its label goes to the left, where a point on the frontier has nothing above it."""
        return self.x - self.label_width > LEFT

    @property
    def label_width(self) -> float:
        return LETTER_WIDTH * len(self.label) + 10

    @property
    def label_span(self) -> tuple[float, float]:
        return (self.x - self.label_width, self.x) if self.flipped else (self.x, self.x + self.label_width)

    def label_meets(self, other: "Point") -> bool:
        (start, end), (other_start, other_end) = self.label_span, other.label_span
        return abs(self.y - other.y) < LINE_HEIGHT and start < other_end and other_start < end


@dataclass(frozen=True)
class Plot:
    points: list[Point]
    costs: list[tuple[float, float]]  # the position and value of each grid line
    scores: list[tuple[float, int]]
    frame: ClassVar = {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM}

    @property
    def frontier(self) -> list[Point]:
        return [point for point in self.points if point.frontier]

    @property
    def whiskers(self) -> str:
        """Every interval, as one path."""
        return "".join(f"M{point.x} {point.y_low}V{point.y_high}" for point in self.points)


def height_of(score: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * score / 100, 1)


def mark_frontier(points: list[Point]) -> None:
    """The frontier is the contestants that outscore everything cheaper. They are labelled where there is room."""
    record = -1.0
    for point in points:
        if point.score > record:
            point.frontier, record = True, point.score
    labelled: list[Point] = []
    for point in reversed(points):
        if point.frontier:
            point.label = point.row.name.split("/", 1)[-1][:36]
            if any(map(point.label_meets, labelled)):
                point.label = ""
            else:
                labelled.append(point)


def cost_plot(rows: Sequence[Row]) -> Plot | None:
    """Ranked contestants of known cost, on a logarithmic axis with a column of its own for those that are free."""
    known = [(row.cost, row.score, row) for row in rows if row.place and row.score and row.cost is not None]
    if not known:
        return None
    powers = [math.log10(cost) for cost, *_ in known if cost] or [-3]
    first = math.floor(min(powers))
    last = max(math.ceil(max(powers)), first + 1)
    free = [0.0] if any(not cost for cost, *_ in known) else []
    start = LEFT + 20 + FREE_WIDTH * len(free)

    def across(cost: float) -> float:
        return round(start + (RIGHT - start) * (math.log10(cost) - first) / (last - first), 1) if cost else LEFT + 20

    points = []
    for cost, score, row in sorted(known, key=lambda item: (item[0], -item[1].value)):
        low, high = (height_of(score.value if end is None else end) for end in (score.low, score.high))
        points.append(Point(row, score.value, across(cost), height_of(score.value), low, high))
    mark_frontier(points)
    ticks = [*free, *(10.0**power for power in range(first, last + 1))]
    return Plot(points, [(across(cost), cost) for cost in ticks], [(height_of(n), n) for n in range(0, 101, 20)])
