"""The stroke features that resvg lacks, worked into plain widths and dashes."""

import math

from scoring.svg.geometry import Geometry, Size, pixels
from scoring.svg.tree import Element, inherited


def mend_strokes(root: Element, geometry: Geometry, viewport: Size, zoom: float) -> None:
    """`zoom` is the number of the author's screen pixels in one unit of the viewport."""
    for shape in root.xpath(".//*[@pathLength]"):
        if (claimed := pixels(shape.get("pathLength"))) > 0:
            geometry.steps.spend(len(shape.get("d", "")) / 10 + _dashes(shape))
            factor = geometry.outline(shape, viewport).length() / claimed
            _scale(shape, factor, viewport, {"stroke-dasharray": "none", "stroke-dashoffset": "0"})
    for shape in root.xpath(".//*[@vector-effect='non-scaling-stroke' and not(self::g)]"):
        geometry.steps.spend(_dashes(shape))
        scale = zoom
        for element in (shape, *shape.iterancestors()):
            geometry.steps.spend()
            a, b, c, d, _, _ = geometry.transform(element)
            scale *= math.sqrt(abs(a * d - b * c))
        if scale > 0:
            _scale(
                shape, 1 / scale, viewport, {"stroke-width": "1", "stroke-dasharray": "none", "stroke-dashoffset": "0"}
            )


def _dashes(shape: Element) -> int:
    return inherited(shape, "stroke-dasharray", "").count(" ")


def _scale(shape: Element, factor: float, viewport: Size, defaults: dict[str, str]) -> None:
    for name, default in defaults.items():
        if (value := inherited(shape, name, default)) != "none":
            parts = value.split()
            shape.set(name, " ".join(f"{pixels(part, viewport.along(name)) * factor:.6g}" for part in parts))
