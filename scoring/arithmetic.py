"""From verdicts to one entry's score. Plain values only, so that `verify` can repeat it."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from statistics import median
from typing import Any, NamedTuple

Verdict = Mapping[str, Any]


class Dimension(NamedTuple):
    label: str
    maximum: int
    looks_for: str


DIMENSIONS = {
    "pelican": Dimension("Pelican", 15, "a long bill, a throat pouch, and a body that holds together"),
    "bicycle": Dimension("Bicycle", 15, "two wheels, a joined frame, a seat, handlebars and pedals"),
    "riding": Dimension("Riding", 25, "the body on the seat, the feet at the pedals, and believable contact"),
    "mechanics": Dimension("Mechanics", 15, "wheels that line up, and a frame, fork and drivetrain that could work"),
    "composition": Dimension("Composition", 10, "a subject that reads at once, a clear layout and good framing"),
}
AGREEMENT_POINTS = 5


def exact(value: float) -> Decimal:
    return Decimal(str(value))


def round_half_up(value: float | Decimal, places: int = 0) -> float:
    return float(Decimal(str(value)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP))


def vision_total(verdict: Verdict) -> Decimal:
    return sum((exact(verdict[name]["points"]) for name in DIMENSIONS), Decimal(0))


def runs_agree(first: Verdict, second: Verdict) -> bool:
    return abs(vision_total(first) - vision_total(second)) <= AGREEMENT_POINTS


def settle(runs: Sequence[Verdict]) -> dict[str, Any]:
    """One run stands. Two are averaged, with the lower one's words. Of three, the middle one stands whole."""
    ordered = sorted(runs, key=vision_total)
    if len(ordered) != 2:
        return dict(ordered[len(ordered) // 2])
    low, high = ordered
    points = {name: float((exact(low[name]["points"]) + exact(high[name]["points"])) / 2) for name in DIMENSIONS}
    return {**low, **{name: {**low[name], "points": points[name]} for name in DIMENSIONS}}


def pelican_score(machine: int, runs: Sequence[Verdict]) -> int:
    return int(round_half_up(machine + vision_total(settle(runs))))


def axis_medians(verdicts: Sequence[Verdict], axes: Sequence[str]) -> dict[str, float]:
    return {axis: float(median(exact(verdict[axis]) for verdict in verdicts)) for axis in axes}


def panel_score(verdicts: Sequence[Verdict], axes: Sequence[str]) -> float:
    return float(sum(map(exact, axis_medians(verdicts, axes).values())) / len(axes))
