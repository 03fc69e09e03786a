"""The window through which the author saw the drawing."""

import math
import re

from scoring.svg.geometry import UNITS, Geometry, Size, pixels, union, view_box
from scoring.svg.paths import NUMBER
from scoring.svg.refusal import Refusal
from scoring.svg.tree import Element

WINDOW = Size(1024, 1024)  # stands in for the author's browser window
ABSOLUTE = re.compile(rf"\s*{NUMBER}(?:{'|'.join(UNITS)})\s*", re.I | re.A)
SMALLEST, LARGEST = 1e-6, 1e9


def absolute(text: str | None) -> float | None:
    """A length that does not depend on the window. Browsers ignore a negative one."""
    return pixels(text) if text and ABSOLUTE.fullmatch(text) and pixels(text) >= 0 else None


def declared_size(root: Element) -> Size | None:
    """The picture's size in pixels. Where a side is missing or a percentage, the viewBox decides."""
    width, height, box = absolute(root.get("width")), absolute(root.get("height")), view_box(root)
    sides = [side for side in (width, height, *(box.size if box else ())) if side is not None]
    if not all(SMALLEST <= side <= LARGEST for side in sides):
        raise Refusal(
            "unrenderable",
            f"The <svg> on line {root.sourceline} has a width, height or viewBox that is zero or too extreme to draw. "
            'Give it an ordinary size, such as viewBox="0 0 800 600".',
        )
    if width and height:
        return Size(width, height)
    if not box:
        return None
    scale = WINDOW.width / max(box.size)
    return Size(box.size.width * scale, box.size.height * scale)


def measured_size(root: Element, content: Element) -> Size:
    """For a drawing with no size: from the origin to its far edges, with the margins that it has at the near ones."""
    box = union(Geometry(content).boxes(content, Size(0, 0)))
    width, height = (box.right + max(0, box.left), box.bottom + max(0, box.top)) if box else WINDOW
    if not all(math.isfinite(side) and 1 <= side <= LARGEST for side in (width, height)):
        width, height = WINDOW
    return Size(absolute(root.get("width")) or width, absolute(root.get("height")) or height)
