"""The root's CSS background, as shapes."""

import math
from collections.abc import Mapping

from lxml import etree

from scoring.svg import css
from scoring.svg.colours import colour
from scoring.svg.css import Token
from scoring.svg.findings import Findings
from scoring.svg.geometry import Size
from scoring.svg.quantities import ANGLES, lengths, quantity
from scoring.svg.transforms import position
from scoring.svg.tree import Element

MOST_LAYERS = 8


def paint_background(parent: Element, style: Mapping[str, str], size: Size, findings: Findings) -> None:
    fills = [style["background-color"]] if style.get("background-color", "").startswith("#") else []
    images = [token for token in css.terms(style.get("background-image", "")) if "gradient" in css.function(token)]
    for number, image in enumerate(reversed(images[:MOST_LAYERS])):
        try:
            gradient = _gradient(image, size)
        except (ValueError, LookupError, ArithmeticError):
            findings.add("undrawable", "a background with this gradient", parent.sourceline, image.lower_name)
        else:
            gradient.attrib.update({"id": f"background{number}", "gradientUnits": "userSpaceOnUse"})
            parent.append(gradient)
            fills.append(f"url(#background{number})")
    for fill in fills:
        etree.SubElement(parent, "rect", width=str(size.width), height=str(size.height), fill=fill)


def _gradient(image: Token, size: Size) -> Element:
    parts = css.split(css.significant(image.arguments))
    try:
        colour(parts[0][0])
        shape = []
    except ValueError:
        shape = parts.pop(0)
    gradient, length = {"linear-gradient": _linear, "radial-gradient": _radial}[image.lower_name](shape, size)
    stops = [
        (colour(paint), quantity(place, lengths(length)) / length if place else None)
        for paint, *places in parts
        for place in places or [None]
    ]
    for index, offset in enumerate(_spread([offset for _, offset in stops])):
        paint = stops[index][0]
        if paint == "#00000000":  # CSS fades the neighbouring colour out, where SVG would fade it to black
            paint = stops[index - 1 if index else 1][0][:7] + "00"
        etree.SubElement(gradient, "stop", {"offset": str(offset), "stop-color": paint})
    return gradient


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
        step = (known[index] - known[previous]) / (index - previous)
        spread += [known[previous] + step * count for count in range(1, index - previous + 1)]
        previous = index
    return spread
