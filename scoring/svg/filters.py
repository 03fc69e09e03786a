"""Mends the filters that resvg draws otherwise than a browser."""

import math
import re

from lxml import etree

from scoring.svg.allowlist import SHAPES
from scoring.svg.findings import Findings
from scoring.svg.geometry import Bounds, Geometry, Size, pixels, union
from scoring.svg.paths import numbers
from scoring.svg.tree import Element, inherited

# What applies to an element as a whole, and so moves to a group around it.
EFFECTS = ("id", "transform", "opacity", "clip-path", "mask", "style", "display")
FILTER = re.compile(r"[a-z-]+\([^()]*\)")  # in a value that is already flattened
MOST_FILTERS = 6


def mend_filters(root: Element, geometry: Geometry, viewport: Size, findings: Findings) -> None:
    users = root.xpath(".//*[@filter != 'none']")
    by_filter = {user.get("filter"): user for user in users}
    for light in root.iter("feDiffuseLighting", "feSpecularLighting"):
        findings.add("undrawable", "a lighting filter, whose relief is only approximate", light.sourceline)
        _linear_light(light)
    for composite in root.iterfind(".//feComposite[@operator='lighter']"):
        composite.attrib.update({"operator": "arithmetic", "k1": "0", "k2": "1", "k3": "1", "k4": "0"})
    for number, displacement in enumerate(root.findall(".//filter/feDisplacementMap")):
        owner, box = displacement.getparent(), None
        user = by_filter.get(f"url(#{owner.get('id')})")
        if user is not None and owner.get("primitiveUnits") == "objectBoundingBox":
            box = union(geometry.boxes(user, viewport))
        _prepare_map(displacement, f"map{number}")
        _take_root_of_scale(displacement, box)
    for user in users:
        if user.tag in SHAPES | {"g", "use"} and user.getparent().tag not in ("clipPath", "text", "switch"):
            _one_at_a_time(user, geometry, viewport)


def _linear_light(light: Element) -> None:
    """resvg takes the light's sRGB colour to be linear already."""
    paint = light.get("lighting-color", "")
    if paint.startswith("#") and inherited(light, "color-interpolation-filters", "linearRGB") == "linearRGB":
        digits = "".join(digit * 2 for digit in paint[1:]) if len(paint) == 4 else paint[1:7]
        shares = (channel / 255 for channel in bytes.fromhex(digits))
        linear = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
        light.set("lighting-color", "#" + bytes(round(share * 255) for share in linear).hex())


def _take_root_of_scale(displacement: Element, box: Bounds | None) -> None:
    """resvg multiplies by the scale twice, and in bounding-box units by the mean side each time."""
    scale = math.sqrt(abs(pixels(displacement.get("scale"))))
    if box and sum(box.size) > 0:
        scale *= math.sqrt(box.size.width) / (sum(box.size) / 2)
    displacement.set("scale", f"{scale:.9g}")


def _prepare_map(displacement: Element, name: str) -> None:
    """resvg reads the map premultiplied, so it gets an opaque one: inverted if squaring would lose the scale's sign."""
    previous = displacement.getprevious()
    if previous is not None and not previous.get("result"):
        previous.set("result", f"before-{name}")
    before = "SourceGraphic" if previous is None else previous.get("result")
    sign = -1 if pixels(displacement.get("scale")) < 0 else 1
    # A colour matrix that moves the two chosen channels into red and green.
    rows = [
        [sign * (displacement.get(selector, "A") == channel) for channel in "RGBA"] + [int(sign < 0)]
        for selector in ("xChannelSelector", "yChannelSelector")
    ]
    matrix = " ".join(str(value) for row in [*rows, [0] * 5, [0, 0, 0, 0, 1]] for value in row)
    opaque = etree.Element("feColorMatrix", {"in": displacement.get("in2", before)}, values=matrix, result=name)
    opaque.set("color-interpolation-filters", inherited(displacement, "color-interpolation-filters", "linearRGB"))
    displacement.addprevious(opaque)
    displacement.attrib.update(
        {"in": displacement.get("in", before), "in2": name, "xChannelSelector": "R", "yChannelSelector": "G"}
    )


def _one_at_a_time(element: Element, geometry: Geometry, viewport: Size) -> None:
    """resvg misplaces the later filters of a list, so each gets a group of its own."""
    first, *rest = FILTER.findall(element.get("filter")) or ["none"]
    if len(rest) >= MOST_FILTERS:
        return
    element.set("filter", first)
    element = _with_room(element, geometry, viewport)
    for later in rest:
        group = _wrap(element, EFFECTS)
        group.set("filter", later)
        element = _with_room(group, geometry, viewport, spread=0.5)


def _with_room(element: Element, geometry: Geometry, viewport: Size, spread: float = 0) -> Element:
    """A CSS filter function has no edge, but resvg cuts it off near the bounding box, which a line hardly has."""
    function = element.get("filter")
    if function.startswith("url(") or not (box := union(geometry.boxes(element, viewport))):
        return element
    widths = [inherited(element, "stroke-width", "1"), *element.xpath(".//@stroke-width")]
    geometry.steps.spend(20 + len(widths))
    reach = sum(abs(value) for word in function.split() if "px" in word for value in numbers(word))
    margin = max(pixels(width, viewport.along("")) for width in widths) + 2 * reach
    margin += spread * max(box.size)  # for what earlier filters added
    if margin <= min(box.size) * (0.5 if reach else 0.1):
        return element
    group = _wrap(element, (*EFFECTS, "filter"))
    corners = f"M{box.left - margin} {box.top - margin}L{box.right + margin} {box.bottom + margin}"
    etree.SubElement(group, "path", {"d": corners, "fill": "none", "stroke": "none", "visibility": "hidden"})
    return group


def _wrap(element: Element, moved: tuple[str, ...]) -> Element:
    group = etree.Element("g", {name: element.attrib.pop(name) for name in moved if name in element.attrib})
    element.addprevious(group)
    group.append(element)
    return group
