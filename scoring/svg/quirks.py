"""Mends, in a flattened tree, the places where resvg draws otherwise than a browser."""

import math

from lxml import etree

from scoring.svg.findings import Findings
from scoring.svg.geometry import Geometry, Size, pixels
from scoring.svg.tree import Element, inherited


def mend_filters(root: Element, findings: Findings) -> None:
    for light in root.iter("feDiffuseLighting", "feSpecularLighting"):
        findings.add("undrawable", "a lighting filter, which is shaded differently here", light.sourceline)
    for displacement in list(root.iter("feDisplacementMap")):
        scale = pixels(displacement.get("scale"))
        displacement.set("scale", f"{math.sqrt(abs(scale)):.9g}")  # resvg multiplies by it twice
        if scale < 0:
            _invert_map(displacement)


def _invert_map(displacement: Element) -> None:
    """Squaring loses the sign, so the map is turned round instead."""
    previous = displacement.getprevious()
    if previous is not None and not previous.get("result"):
        previous.set("result", f"before{displacement.sourceline}")
    before = "SourceGraphic" if previous is None else previous.get("result")
    inverse = etree.Element("feComponentTransfer", {"in": displacement.get("in2", before), "result": "inverse-map"})
    for channel in {displacement.get("xChannelSelector", "A"), displacement.get("yChannelSelector", "A")} & set("RGBA"):
        etree.SubElement(inverse, f"feFunc{channel}", type="table", tableValues="1 0")
    inverse[:] = sorted(inverse, key=lambda function: function.tag)
    displacement.addprevious(inverse)
    displacement.attrib.update({"in": displacement.get("in", before), "in2": "inverse-map"})


def mend_strokes(root: Element, geometry: Geometry, viewport: Size, zoom: float) -> None:
    """`zoom` is the number of the author's screen pixels in one unit of the viewport."""
    for shape in root.xpath(".//*[@pathLength]"):
        if (claimed := pixels(shape.get("pathLength"))) > 0:
            geometry.steps.spend(len(shape.get("d", "")) / 10)
            factor = geometry.outline(shape, viewport).length() / claimed
            _scale(shape, factor, viewport, {"stroke-dasharray": "none", "stroke-dashoffset": "0"})
    for shape in root.xpath(".//*[@vector-effect='non-scaling-stroke' and not(self::g)]"):
        scale = zoom
        for element in (shape, *shape.iterancestors()):
            geometry.steps.spend()
            a, b, c, d, _, _ = geometry.transform(element)
            scale *= math.sqrt(abs(a * d - b * c))
        if scale > 0:
            _scale(
                shape, 1 / scale, viewport, {"stroke-width": "1", "stroke-dasharray": "none", "stroke-dashoffset": "0"}
            )


def _scale(shape: Element, factor: float, viewport: Size, defaults: dict[str, str]) -> None:
    for name, default in defaults.items():
        if (value := inherited(shape, name, default)) != "none":
            parts = value.split(maxsplit=64)[:64]
            shape.set(name, " ".join(f"{pixels(part, viewport.along(name)) * factor:.6g}" for part in parts))
