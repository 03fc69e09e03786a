"""Where the shapes of a flattened drawing lie. Strokes, clips and filters are left out; lettering is estimated."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scoring.svg.allowlist import SHAPES
from scoring.svg.limits import Allowance
from scoring.svg.paths import NUMBER, Outline, ellipse, number, numbers, read_path
from scoring.svg.tree import Element, index_ids, inherited, resolve

PIXELS = {"px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6, "pt": 4 / 3, "pc": 16}
FONT_PIXELS = {"em": 16, "rem": 16, "ex": 8, "ch": 8}
UNITS = {"": 1} | PIXELS | FONT_PIXELS
LENGTH = re.compile(rf"\s*({NUMBER})([a-zA-Z%]*)", re.A)
TRANSFORM = re.compile(r"[\s,]*+(matrix|translate|scale|rotate|skewX|skewY)\s*\(([-+.,\deE\s]*)\)")


class Size(NamedTuple):
    width: float
    height: float

    def along(self, name: str) -> float:
        """What a percentage in this attribute is a share of."""
        if name in ("x", "cx", "x1", "x2", "dx", "rx", "width"):
            return self.width
        if name in ("y", "cy", "y1", "y2", "dy", "ry", "height"):
            return self.height
        return math.hypot(*self) / math.sqrt(2)


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self) -> Size:
        return Size(self.right - self.left, self.bottom - self.top)

    def share_inside(self, frame: Size) -> float:
        return _overlap(self.left, self.right, frame.width) * _overlap(self.top, self.bottom, frame.height)


class Matrix(NamedTuple):
    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def __matmul__(self, other: "Matrix") -> "Matrix":
        a, b, c, d, e, f = self
        g, h, i, j, k, m = other
        return Matrix(a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f)

    def __str__(self) -> str:
        return f"matrix({' '.join(f'{value:.9g}' for value in self)})"

    def move(self, box: Bounds) -> Bounds:
        a, b, c, d, e, f = self
        x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        width, height = box.right - x, box.bottom - y
        dx, dy = abs(a * width) + abs(c * height), abs(b * width) + abs(d * height)
        x, y = a * x + c * y + e, b * x + d * y + f
        return Bounds(x - dx, y - dy, x + dx, y + dy)


IDENTITY = Matrix()


def translation(x: float, y: float = 0) -> Matrix:
    return Matrix(e=x, f=y)


def rotation(radians: float) -> Matrix:
    return Matrix(math.cos(radians), math.sin(radians), -math.sin(radians), math.cos(radians))


def read_transform(text: str) -> Matrix:
    """A transform attribute. One error voids it all, as in a browser."""
    matrix, position = IDENTITY, 0
    while found := TRANSFORM.match(text, position):
        position = found.end()
        match found[1], numbers(found[2]):
            case "matrix", [_, _, _, _, _, _] as values:
                matrix @= Matrix(*values)
            case "translate", ([_] | [_, _]) as values:
                matrix @= translation(*values)
            case "scale", ([_] | [_, _]) as values:
                matrix @= Matrix(a=values[0], d=values[-1])
            case "rotate", [angle]:
                matrix @= rotation(math.radians(angle))
            case "rotate", [angle, x, y]:
                matrix @= translation(x, y) @ rotation(math.radians(angle)) @ translation(-x, -y)
            case "skewX", [angle]:
                matrix @= Matrix(c=math.tan(math.radians(angle)))
            case "skewY", [angle]:
                matrix @= Matrix(b=math.tan(math.radians(angle)))
            case _:
                return IDENTITY
    return IDENTITY if text[position:].strip() else matrix


def pixels(text: str | None, whole: float = 0, default: float = 0) -> float:
    """A length attribute, or the first in a list of them."""
    if not text or not (found := LENGTH.match(text)):
        return default
    return number(found[1]) * (whole / 100 if found[2] == "%" else UNITS.get(found[2].lower(), 0))


def view_box(element: Element) -> Bounds | None:
    parts = element.get("viewBox", "").replace(",", " ").split()
    if len(parts) != 4 or not all(re.fullmatch(NUMBER, part, re.A) for part in parts):
        return None
    x, y, width, height = map(number, parts)
    return Bounds(x, y, x + width, y + height) if min(width, height) >= 0 else None


def fit(element: Element, size: Size) -> tuple[Matrix, Size]:
    """How an svg or symbol places its viewBox in `size`, and the viewport that its content sees."""
    box = view_box(element)
    if not box or not min(box.size):
        return IDENTITY, size
    x, y, rule = size.width / box.size.width, size.height / box.size.height, element.get("preserveAspectRatio", "")
    if "none" not in rule:
        x = y = max(x, y) if "slice" in rule else min(x, y)
    left = (size.width - box.size.width * x) * (0 if "xMin" in rule else 1 if "xMax" in rule else 0.5)
    top = (size.height - box.size.height * y) * (0 if "YMin" in rule else 1 if "YMax" in rule else 0.5)
    return Matrix(x, 0, 0, y, left - box.left * x, top - box.top * y), box.size


def union(boxes: Iterable[Bounds]) -> Bounds | None:
    if not (sides := list(zip(*boxes, strict=True))):
        return None
    return Bounds(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3]))


def _is_hidden(element: Element) -> bool:
    return element.get("display") == "none" or (element.tag in SHAPES and element.get("visibility") == "hidden")


def _overlap(start: float, end: float, whole: float) -> float:
    if end - start < 1e-9:
        return float(0 <= start <= whole)
    return max(0, min(end, whole) - max(start, 0)) / (end - start)


class Geometry:
    def __init__(self, root: Element, steps: Allowance | None = None) -> None:
        self.root = root
        self.ids = index_ids(root)
        self.steps = steps or Allowance(math.inf, "")
        self.paths: dict[str, Outline] = {}
        self._boxes: dict[Element, Bounds | None] = {}
        self._transforms: dict[str, Matrix] = {}

    def boxes(
        self, element: Element, viewport: Size, matrix: Matrix = IDENTITY, use: Element = None
    ) -> Iterator[Bounds]:
        """A box for each shape that `element` draws, before its own transform."""
        self.steps.spend(4)
        tag = element.tag
        if tag in SHAPES:
            if box := self._box(element, viewport):
                yield box if matrix is IDENTITY else matrix.move(box)
            return
        if tag in ("use", "svg"):
            matrix @= translation(pixels(element.get("x"), viewport.width), pixels(element.get("y"), viewport.height))
        if tag == "svg" or (tag == "symbol" and use is not None):
            sizes = {
                name: element.get(name) if use is None else use.get(name, element.get(name)) for name in Size._fields
            }
            size = Size(*(pixels(text, viewport.along(name), viewport.along(name)) for name, text in sizes.items()))
            inner, viewport = fit(element, size)
            matrix @= inner
        elif tag not in ("g", "a", "use", "switch"):
            return
        for child in self._drawn_children(element):
            placed = matrix @ self.transform(child) if "transform" in child.attrib else matrix
            yield from self.boxes(child, viewport, placed, element if tag == "use" else None)

    def transform(self, element: Element, attribute: str = "transform") -> Matrix:
        text = element.get(attribute, "")
        if text not in self._transforms:
            self._transforms[text] = read_transform(text)
        return self._transforms[text]

    def outline(self, element: Element, viewport: Size) -> Outline:
        def length(name: str, default: float = 0) -> float:
            return pixels(element.get(name), viewport.along(name), default)

        tag = element.tag
        if tag == "path":
            data = element.get("d", "")
            if data not in self.paths:
                self.paths[data] = read_path(data)
            return self.paths[data]
        if tag == "line":
            return Outline([[complex(length("x1"), length("y1")), complex(length("x2"), length("y2"))]])
        if tag in ("polyline", "polygon"):
            values = numbers(element.get("points", ""))
            points = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=False)]
            return Outline([points + points[:1] * (tag == "polygon")] if points else [])
        rx, ry = (length("r"),) * 2 if tag == "circle" else (length("rx", length("ry")), length("ry", length("rx")))
        if tag in ("circle", "ellipse"):
            return Outline([ellipse(complex(length("cx"), length("cy")), rx, ry)] if min(rx, ry) > 0 else [])
        x, y, width, height = length("x"), length("y"), length("width"), length("height")
        if tag == "text":
            size = pixels(inherited(element, "font-size", "16"), 16, 16)
            width, height = 0.55 * size * len(" ".join("".join(element.itertext()).split())), 1.15 * size
            x -= width * {"middle": 0.5, "end": 1}.get(inherited(element, "text-anchor", ""), 0)
            y -= 0.9 * size
        return Outline([_rectangle(x, y, width, height, rx, ry)] if min(width, height) > 0 else [])

    def _drawn_children(self, element: Element) -> list[Element]:
        children = [resolve(element.get("href"), self.ids)] if element.tag == "use" else element
        drawn = [child for child in children if child is not None and not _is_hidden(child)]
        if element.tag == "switch":
            drawn = [child for child in drawn if "requiredExtensions" not in child.attrib][:1]
        return drawn

    def _box(self, element: Element, viewport: Size) -> Bounds | None:
        if element not in self._boxes:
            points = [point for line in self.outline(element, viewport).lines for point in line]
            xs, ys = [point.real for point in points], [point.imag for point in points]
            self._boxes[element] = Bounds(min(xs), min(ys), max(xs), max(ys)) if len(points) > 1 else None
        return self._boxes[element]


def shapes_of(geometry: Geometry, size: Size) -> list[Bounds]:
    """The shapes of a flattened picture, without its CSS background."""
    content = geometry.root.find("g")
    return list(geometry.boxes(content, size, geometry.transform(content)))


def _rectangle(x: float, y: float, width: float, height: float, rx: float, ry: float) -> list[complex]:
    rx, ry = max(0, min(rx, width / 2)), max(0, min(ry, height / 2))
    left, top, right, bottom = x + rx, y + ry, x + width - rx, y + height - ry
    points = [complex(right, bottom), complex(left, bottom), complex(left, top), complex(right, top)]
    if rx and ry:
        corners = (ellipse(centre, rx, ry, turn * math.pi / 2, math.pi / 2) for turn, centre in enumerate(points))
        points = [point for corner in corners for point in corner]
    return points + points[:1]
