"""Path data as polylines: exact enough for bounding boxes, lengths and points along the way."""

import cmath
import math
import re
from dataclasses import dataclass, field
from itertools import pairwise

NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_NUMBER, _FLAG = rf"[\s,]*+((?>{NUMBER}))", r"[\s,]*+([01])"
COMMAND = re.compile(r"[\s,]*+([MLHVCSQTAZmlhvcsqtaz])")
ARGUMENTS = {
    "a": re.compile(_NUMBER * 3 + _FLAG * 2 + _NUMBER * 2, re.A),
    **{
        letter: re.compile(_NUMBER * count, re.A)
        for letter, count in zip("zhvmltsqc", (0, 1, 1, 2, 2, 2, 4, 4, 6), strict=True)
    },
}
STEPS = 12
CUBIC = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (n / STEPS for n in range(1, STEPS + 1))
]
FAR = 1e15  # keeps the arithmetic finite


@dataclass
class Outline:
    lines: list[list[complex]] = field(default_factory=list)
    readable: bool = True

    def length(self) -> float:
        return sum(abs(end - start) for line in self.lines for start, end in pairwise(line))

    def at(self, share: float) -> tuple[complex, float]:
        """The point at a share of the length, and the direction there in degrees."""
        left, found = self.length() * share, (self.lines[0][0] if self.lines else 0j, 0.0)
        for start, end in (pair for line in self.lines for pair in pairwise(line) if pair[0] != pair[1]):
            step = end - start
            found = start + step * min(1, left / abs(step)), math.degrees(math.atan2(step.imag, step.real))
            if (left := left - abs(step)) <= 0:
                break
        return found


def number(text: str) -> float:
    return max(-FAR, min(FAR, float(text)))


def numbers(text: str) -> list[float]:
    return [number(found) for found in re.findall(NUMBER, text, re.A)]


def read_path(data: str) -> Outline:
    """Like a browser, keeps what comes before the first error."""
    pen, position, letter = _Pen(), 0, ""
    while True:
        if command := COMMAND.match(data, position):
            letter, position = command[1], command.end()
        elif letter in "Zz":
            break
        found = ARGUMENTS[letter.lower()].match(data, position)
        if not found or not (pen.lines or letter in "Mm"):
            if command:
                return Outline(pen.lines, readable=False)
            break
        pen.draw(letter, [number(value) for value in found.groups()])
        position, letter = found.end(), {"M": "L", "m": "l"}.get(letter, letter)
    return Outline(pen.lines, readable=data[position:].strip(" \t\n,") in ("", "none"))


def ellipse(centre: complex, rx: float, ry: float, start: float = 0, sweep: float = math.tau) -> list[complex]:
    count = max(2, math.ceil(abs(sweep) / math.tau * 4 * STEPS))
    angles = (start + sweep * step / count for step in range(count + 1))
    return [centre + complex(rx * math.cos(angle), ry * math.sin(angle)) for angle in angles]


class _Pen:
    def __init__(self) -> None:
        self.lines: list[list[complex]] = []
        self.here = self.control = 0j
        self.previous = ""

    def draw(self, letter: str, values: list[float]) -> None:
        kind, here = letter.lower(), self.here
        origin = here if letter == kind else 0j
        pairs = values[5:] if kind == "a" else values
        points = [origin + complex(x, y) for x, y in zip(pairs[::2], pairs[1::2], strict=False)]
        if kind == "m":
            self.lines.append([])
        elif kind == "z":
            points = self.lines[-1][:1]
        elif kind == "h":
            points = [complex(origin.real + values[0], here.imag)]
        elif kind == "v":
            points = [complex(here.real, origin.imag + values[0])]
        elif kind == "a":
            points = _arc(here, points[0], *values[:5])
        elif kind != "l":
            points = self._curve(kind, points)
        self.lines[-1] += points
        self.here, self.previous = points[-1], kind

    def _curve(self, kind: str, points: list[complex]) -> list[complex]:
        start = self.here
        if kind in "st":
            follows = self.previous in (("c", "s") if kind == "s" else ("q", "t"))
            points = [2 * start - self.control if follows else start, *points]
        self.control, end = points[-2:]
        first, second = points[:2] if kind in "cs" else ((start + 2 * self.control) / 3, (end + 2 * self.control) / 3)
        return [a * start + b * first + c * second + d * end for a, b, c, d in CUBIC]


def _arc(start: complex, end: complex, rx: float, ry: float, tilt: float, large: float, sweep: float) -> list[complex]:
    """Solved on the unit circle, then stretched and turned back."""
    rx, ry, turn = abs(rx), abs(ry), cmath.rect(1, math.radians(tilt))
    if min(rx, ry, abs(start - end)) < 1e-9:
        return [end]
    half = (start - end) / 2 / turn
    half = complex(half.real / rx, half.imag / ry)
    if (reach := abs(half)) > 1:
        rx, ry, half = rx * reach, ry * reach, half / reach
    centre = half * (1j if large == sweep else -1j) * math.sqrt(max(0, 1 / abs(half) ** 2 - 1))
    first, last = (math.atan2(point.imag, point.real) for point in (half - centre, -half - centre))
    angle = (last - first) % math.tau - (0 if sweep else math.tau)
    points = ellipse(complex(centre.real * rx, centre.imag * ry), rx, ry, first, angle)
    return [(start + end) / 2 + point * turn for point in points[1:-1]] + [end]
