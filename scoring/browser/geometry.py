"""Points, boxes, colours and numbers as they appear on screen. Units are CSS pixels; y grows downwards."""

import colorsys
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

NUMBER = re.compile(r"(?:(?<![\w.])([-−–])[$€£]?)?(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)")


class Pixels(float):
    """A coordinate or length that remembers the box it was measured on, so that a failure can name and mark it.

    Arithmetic on it gives a plain number, which may be in any unit.
    """

    place: "Box"

    @classmethod
    def on(cls, place: "Box", value: float) -> "Pixels":
        pixels = cls(value)
        pixels.place = place
        return pixels


class Point(NamedTuple):
    x: float
    y: float

    def moved(self, dx: float = 0, dy: float = 0) -> "Point":
        return Point(self.x + dx, self.y + dy)

    def distance(self, other: tuple[float, float]) -> float:
        return math.dist(self, other)

    def bearing(self, other: tuple[float, float]) -> float:
        """The direction of `other` in degrees, clockwise from twelve o'clock."""
        return math.degrees(math.atan2(other[0] - self.x, self.y - other[1])) % 360

    def toward(self, bearing: float, distance: float) -> "Point":
        angle = math.radians(bearing)
        return self.moved(distance * math.sin(angle), -distance * math.cos(angle))


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def measured(cls, values: Iterable[float]) -> "Box":
        plain = cls(*values)
        return cls(*(Pixels.on(plain, value) for value in plain))

    @property
    def right(self) -> float:
        return Pixels.on(self, self.left + self.width)

    @property
    def bottom(self) -> float:
        return Pixels.on(self, self.top + self.height)

    @property
    def center(self) -> Point:
        return self.at(0.5, 0.5)

    @property
    def area(self) -> float:
        return self.width * self.height

    def at(self, across: float, down: float) -> Point:
        x, y = self.left + self.width * across, self.top + self.height * down
        return Point(Pixels.on(self, x), Pixels.on(self, y))

    def overlap(self, other: "Box") -> float:
        """The area that the two boxes share."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)

    def holds(self, other: "Box | Point", slack: float = 0) -> bool:
        corners = [other.at(0, 0), other.at(1, 1)] if isinstance(other, Box) else [other]
        return all(
            self.left - slack <= x <= self.right + slack and self.top - slack <= y <= self.bottom + slack
            for x, y in corners
        )


class Color(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    @property
    def hue(self) -> float:
        return colorsys.rgb_to_hsv(self.red, self.green, self.blue)[0] * 360

    @property
    def lightness(self) -> float:
        """Perceived brightness, from 0 for black to 1 for white."""
        return (0.299 * self.red + 0.587 * self.green + 0.114 * self.blue) / 255

    @property
    def hex(self) -> str:
        return f"#{self.red:02x}{self.green:02x}{self.blue:02x}"

    def distance(self, other: "Color") -> float:
        return math.dist(self, other)


def place_of(seen: object) -> Box | None:
    """Where in the window a value was measured, if it is in pixels."""
    if isinstance(seen, Box):
        return seen
    if isinstance(seen, Point):
        return Box(*seen, 0, 0)
    return seen.place if isinstance(seen, Pixels) else None


def turn(start: float, end: float) -> float:
    """The shortest turn between two angles, in degrees; clockwise is positive."""
    return (end - start + 180) % 360 - 180


def numbers_in(text: str) -> list[float]:
    """Every number in a text, allowing thousands commas, a currency sign and a typographic minus."""
    return [float(digits.replace(",", "")) * (-1 if sign else 1) for sign, digits in NUMBER.findall(text)]
