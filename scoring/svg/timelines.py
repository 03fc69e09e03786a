"""One animated value over time, and which moment of it a still picture shows."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from statistics import median

from scoring.svg.allowlist import words
from scoring.svg.paths import NUMBER, number, numbers

MEASURE = re.compile(rf"({NUMBER})(px|deg|turn|rad|%|)", re.A)
SCALE = re.compile(r"scale[xy]?\(([^()]*)\)", re.I)
# At zero, or hidden, these leave nothing to see.
PRESENCE = words("opacity fill-opacity stroke-opacity stroke-width r rx ry width height visibility display scale")
# Without a value of its own, an element is whole as far as these go.
OPTIONAL = words("opacity fill-opacity stroke-opacity stroke-dashoffset visibility display transform scale translate")
MOMENTS = [step / 16 for step in range(16)] + [1.0]


@dataclass(frozen=True)
class Timing:
    loops: bool
    holds: bool  # keeps its last value when it ends
    start: float = 0  # the progress, from 0 to 1, at time zero
    end: float = 1  # and when it ends

    def progress(self, phase: float) -> float:
        if self.loops:
            return (self.start + phase) % 1 if phase else self.start
        return self.end if self.holds else self.start


@dataclass(frozen=True)
class Timeline:
    name: str
    times: list[float]
    values: list[str]
    timing: Timing
    discrete: bool = False

    def still(self, phase: float, has_base: bool) -> str | None:
        """The value to show, or None for the element's own. A loop is shown `phase` of the way round."""
        timing = self.timing
        if timing.holds and not timing.loops:
            return self.at(timing.end)
        if not timing.loops and (has_base or self.name in OPTIONAL):
            return None
        value = self.at(timing.progress(phase))
        if self.name == "stroke-dashoffset":  # a line that draws itself is shown drawn
            return min(self.values, key=lambda offset: sum(map(abs, numbers(offset))))
        if self._presence(value) < 0.1:
            # What is there most of the time is shown, but not what only flashes, like a blinking eyelid.
            presences = {moment: self._presence(self.at(moment)) for moment in MOMENTS}
            fullest = max(presences, key=presences.__getitem__)
            if median(presences.values()) > presences[fullest] / 4:
                return self.at(fullest)
        return value

    def at(self, progress: float) -> str:
        index = max(0, bisect_right(self.times, progress) - 1)
        if self.discrete or index + 1 >= len(self.values) or progress <= self.times[index]:
            return self.values[index]
        share = min(1, (progress - self.times[index]) / (self.times[index + 1] - self.times[index] or 1))
        return _between(self.values[index], self.values[index + 1], share)

    def _presence(self, value: str) -> float:
        if self.name == "transform":
            value = " ".join(SCALE.findall(value))
        elif self.name not in PRESENCE:
            return 1
        elif self.name != "scale" and value in ("hidden", "none", "collapse"):
            return 0
        return min(map(abs, numbers(value)), default=1)


def _between(first: str, second: str, share: float) -> str:
    """Blends the numbers of two values of one shape, and otherwise takes the nearer."""
    one, other = MEASURE.split(first), MEASURE.split(second)
    shapes = [[text.strip(" ,\n\t") for text in parts[::3]] for parts in (one, other)]
    if shapes[0] != shapes[1] or "#" in first:
        return first if share < 0.5 else second
    for index in range(1, len(one), 3):
        one[index] = f" {number(one[index]) * (1 - share) + number(other[index]) * share:.6g}"
        one[index + 1] = one[index + 1] or other[index + 1]
    return "".join(one).strip()
