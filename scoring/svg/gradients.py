"""CSS gradients as SVG ones. One that cannot be drawn raises ValueError, LookupError or ArithmeticError."""

import math

from lxml import etree

from scoring.svg import css
from scoring.svg.colours import colour
from scoring.svg.css import Token
from scoring.svg.geometry import Size
from scoring.svg.quantities import ANGLES, lengths, quantity
from scoring.svg.transforms import position
from scoring.svg.tree import Element

TRANSPARENT = "#00000000"


def svg_gradient(image: Token, size: Size) -> Element:
    kind = css.function(image).removeprefix("repeating-")
    make = {"linear-gradient": _linear, "radial-gradient": _radial}[kind]
    parts = css.split(css.significant(image.arguments))
    try:
        colour(parts[0][0])
        shape = []
    except ValueError:
        shape = parts.pop(0)
    gradient, length = make(shape, size)
    gradient.set("gradientUnits", "userSpaceOnUse")
    stops = [
        (colour(paint), quantity(place, lengths(length)) / length if place else None)
        for paint, *places in parts
        if paint.type != "percentage"  # a hint, which only moves the middle of a blend
        for place in places or [None]
    ]
    paints, offsets = [paint for paint, _ in stops], _spread([offset for _, offset in stops])
    if kind != css.function(image):
        _repeat(gradient, offsets[-1])
        offsets = [offset / offsets[-1] for offset in offsets]
    for index, offset in enumerate(offsets):
        # CSS fades the neighbouring colours out, where SVG would fade them to black.
        neighbours = paints[max(0, index - 1) : index] + paints[index + 1 : index + 2]
        for paint in [f"{near[:7]}00" for near in neighbours] if paints[index] == TRANSPARENT else [paints[index]]:
            etree.SubElement(gradient, "stop", {"offset": str(offset), "stop-color": paint})
    return gradient


def _repeat(gradient: Element, share: float) -> None:
    """Shortens the gradient to one period."""
    gradient.set("spreadMethod", "repeat")
    if gradient.tag == "radialGradient":
        gradient.set("r", str(share))
        return
    for axis in "xy":
        start, end = float(gradient.get(f"{axis}1")), float(gradient.get(f"{axis}2"))
        gradient.set(f"{axis}2", str(start + (end - start) * share))


def _linear(shape: list[Token], size: Size) -> tuple[Element, float]:
    sides = [css.keyword(token) for token in shape]
    if "to" in sides:
        across, up = ("right" in sides) - ("left" in sides), ("top" in sides) - ("bottom" in sides)
        angle = math.atan2(across * size.height, up * size.width)
    else:
        angle = quantity(shape[0], ANGLES) if shape and sides[0] != "in" else math.pi
    length = abs(size.width * math.sin(angle)) + abs(size.height * math.cos(angle))
    x, y, dx, dy = size.width / 2, size.height / 2, math.sin(angle) * length / 2, -math.cos(angle) * length / 2
    return etree.Element("linearGradient", x1=str(x - dx), y1=str(y - dy), x2=str(x + dx), y2=str(y + dy)), length


def _radial(shape: list[Token], size: Size) -> tuple[Element, float]:
    names = [css.keyword(token) for token in shape]
    at = names.index("at") if "at" in names else len(names)
    x, y = position(shape[at + 1 :] or css.terms("center"), size)
    extent = next((name for name in names if name.startswith(("closest", "farthest"))), "farthest-corner")
    pick = min if extent.startswith("closest") else max
    rx, ry = pick(abs(x), abs(size.width - x)), pick(abs(y), abs(size.height - y))
    if given := [token for token in shape[:at] if token.type != "ident"]:
        rx, ry = quantity(given[0], lengths(size.width)), quantity(given[-1], lengths(size.height))
    elif "circle" in names:
        rx = ry = math.hypot(rx, ry) if extent.endswith("corner") else pick(rx, ry)
    elif extent.endswith("corner"):
        rx, ry = rx * math.sqrt(2), ry * math.sqrt(2)
    placement = f"translate({x} {y}) scale({rx} {ry})"
    return etree.Element("radialGradient", cx="0", cy="0", r="1", gradientTransform=placement), rx


def _spread(offsets: list[float | None]) -> list[float]:
    """Stops without a position are spaced evenly between those with one."""
    known = {0: 0.0, len(offsets) - 1: 1.0} | {index: at for index, at in enumerate(offsets) if at is not None}
    spread, previous = [known[0]], 0
    for index in sorted(known)[1:]:
        known[index] = max(known[index], known[previous])
        step = (known[index] - known[previous]) / (index - previous)
        spread += [known[previous] + step * count for count in range(1, index - previous + 1)]
        previous = index
    return spread
