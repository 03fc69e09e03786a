"""What the checks of charts share. A scale is recovered from the marks, so that any layout can pass."""

import itertools
import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from scoring.browser.errors import Failed
from scoring.browser.expectations import expect
from scoring.browser.geometry import Box, Color, Point, place_of
from scoring.browser.reader import PageReader, Where

Axis = Literal["x", "y"]
SHORTEST_SCALE = 60
MARK_TOLERANCE = 2.5
LABEL_TOLERANCE = 10
COLOR_DIFFERENCE = 30
# Longer than any window.
ACROSS = 10_000


class Scale(NamedTuple):
    """Turns a value into a window coordinate. `unit` is pixels per 1, and negative on an upright axis."""

    axis: Axis
    origin: float
    unit: float

    def __call__(self, value: float) -> float:
        return self.origin + self.unit * value


def expect_at(scale: Scale, value: float, coordinate: float, what: str, tolerance: float) -> None:
    """A failure gives the place both in the chart's own units and in pixels."""
    if abs(coordinate - scale(value)) <= tolerance:
        return
    reads_as = (coordinate - scale.origin) / scale.unit
    expected = f"{value:g} on the scale, at {scale.axis} = {scale(value):.1f} ± {tolerance} px"
    seen = f"{reads_as:.6g} on the scale, at {scale.axis} = {coordinate:.1f} px"
    line = Box(coordinate, 0, 0, ACROSS) if scale.axis == "x" else Box(0, coordinate, ACROSS, 0)
    raise Failed(what, expected, seen, place_of(coordinate) or line)


def fit_scale(axis: Axis, marks: Iterable[tuple[float, float]], what: str) -> Scale:
    """The linear scale, growing rightwards or upwards, on which every (value, coordinate) is expected to lie."""
    marks = list(marks)
    values, coordinates = [value for value, _ in marks], [coordinate for _, coordinate in marks]
    expect(len(set(values)), f"number of different {what}").at_least(2)
    unit, origin = statistics.linear_regression(values, coordinates)
    scale = Scale(axis, origin, unit)
    length = (max(values) - min(values)) * (unit if axis == "x" else -unit)
    expect(length, f"pixels from the least of the {what} to the greatest").at_least(SHORTEST_SCALE)
    value, coordinate = max(marks, key=lambda mark: abs(scale(mark[0]) - mark[1]))
    expect_at(scale, value, coordinate, f"the mark for {value:g} among the {what}", MARK_TOLERANCE)
    return scale


async def expect_ticks(ui: PageReader, target: Where, scale: Scale, fewest: int = 4) -> list[float]:
    """Numeric labels are centred on their values. Returns the values."""
    ticks = await ui.numbers(target)
    expect(len(set(ticks)), f"number of different {target} labels").at_least(fewest)
    for tick, center in zip(ticks, await ui.centers(target), strict=True):
        expect_at(scale, tick, getattr(center, scale.axis), f"the label {tick:g}", LABEL_TOLERANCE)
    return ticks


async def boxes_by(ui: PageReader, target: Where, key: str) -> dict[str, Box]:
    """The box of each match, by its `data-<key>`, which is expected to be unique."""
    names = [str(name) for name in await ui.attrs(target, f"data-{key}")]
    expect(len(names) - len(set(names)), f"repeats of a data-{key} among {target}").equals(0)
    return dict(zip(names, await ui.boxes(target), strict=True))


async def cross_section(ui: PageReader, target: Where, x: float, top: float, bottom: float) -> tuple[int, int] | None:
    """The highest and lowest y at which a shape's fill or stroke crosses an upright line."""
    heights = range(int(top), int(bottom) + 1)
    covered = list(itertools.compress(heights, await ui.covers_each(target, [(x, y + 0.5) for y in heights])))
    return (covered[0], covered[-1] + 1) if covered else None


def distance_to_line(point: Point, line: Sequence[Point]) -> float:
    """How far a point is from the straight pieces that join the points of `line`."""

    def to_piece(start: Point, end: Point) -> float:
        dx, dy = end.x - start.x, end.y - start.y
        along = ((point.x - start.x) * dx + (point.y - start.y) * dy) / (dx * dx + dy * dy or 1)
        along = min(max(along, 0), 1)
        return point.distance(start.moved(dx * along, dy * along))

    return min(to_piece(start, end) for start, end in itertools.pairwise(line))


def expect_distinct(colors: Mapping[str, Color]) -> None:
    for one, other in itertools.combinations(colors, 2):
        difference = colors[one].distance(colors[other])
        expect(difference, f"difference between the colours of {one} and {other}").above(COLOR_DIFFERENCE)
