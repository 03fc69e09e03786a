"""CSS's basic shapes in `clip-path`, as clipPath content. An invalid one raises ValueError."""

from lxml import etree

from scoring.svg import css
from scoring.svg.css import Token
from scoring.svg.geometry import Bounds, Size
from scoring.svg.quantities import Undrawable, lengths, quantity
from scoring.svg.transforms import position
from scoring.svg.tree import Element


def clip_shape(text: str, box: Bounds) -> Element:
    """`box` is what the shape's lengths start from."""
    try:
        shape = next(token for token in css.terms(text) if token.type == "function")
        tag, attributes = _shape(shape.lower_name, css.significant(shape.arguments), box.size)
    except (LookupError, StopIteration) as error:
        raise ValueError(text) from error
    written = {name: str(value) for name, value in attributes.items()}
    return etree.Element(tag, written, transform=f"translate({box.left} {box.top})")


def _shape(name: str, arguments: list[Token], size: Size) -> tuple[str, dict[str, float | str]]:
    across, down = lengths(size.width), lengths(size.height)
    parts = css.split(arguments)
    rule = "evenodd" if "evenodd" in map(css.keyword, parts[0]) else "nonzero"
    if name == "polygon":
        points = (f"{quantity(part[0], across)},{quantity(part[1], down)}" for part in parts if len(part) == 2)
        return name, {"points": " ".join(points), "clip-rule": rule}
    if name == "path" and arguments[-1].type == "string":
        return name, {"d": arguments[-1].value, "clip-rule": rule}
    if name == "inset":
        sides, radii = _around(arguments, "round")
        top, right, bottom, left = [*sides, sides[1]] if len(sides) == 3 else (sides * 4)[:4]
        x, y = quantity(left, across), quantity(top, down)
        width, height = size.width - x - quantity(right, across), size.height - y - quantity(bottom, down)
        rounding = {"rx": quantity(radii[0], across), "ry": quantity(radii[0], down)} if radii else {}
        return "rect", {"x": x, "y": y, "width": width, "height": height, **rounding}
    if name not in ("circle", "ellipse"):
        raise Undrawable("this shape in clip-path")
    radii, centre = _around(arguments, "at")
    x, y = position(centre or css.terms("center"), size)
    radii = radii or css.terms("closest-side")
    reach = {"rx": [abs(x), abs(size.width - x)], "ry": [abs(y), abs(size.height - y)]}
    if name == "circle":
        reach = {"r": reach["rx"] + reach["ry"]}
    found = {
        key: quantity(token, lengths(size.along(key)), {"closest-side": min(sides), "farthest-side": max(sides)})
        for (key, sides), token in zip(reach.items(), radii * 2, strict=False)
    }
    return name, {"cx": x, "cy": y, **found}


def _around(tokens: list[Token], word: str) -> tuple[list[Token], list[Token]]:
    index = next((index for index, token in enumerate(tokens) if css.keyword(token) == word), len(tokens))
    return tokens[:index], tokens[index + 1 :]
