"""CSS backgrounds: reading their layers, and painting the root's as shapes."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from lxml import etree

from scoring.svg import css
from scoring.svg.colours import colour
from scoring.svg.css import Token
from scoring.svg.findings import Findings
from scoring.svg.geometry import Size
from scoring.svg.gradients import svg_gradient
from scoring.svg.quantities import lengths, quantity
from scoring.svg.transforms import SIDES, position
from scoring.svg.tree import Element

MOST_LAYERS = 12
REPEATS = ("repeat", "no-repeat", "repeat-x", "repeat-y", "round", "space")
FITTED = ("", "auto", "cover", "contain", "100%", "100% 100%")
ANY_SIZE = Size(100, 100)
UNREADABLE = (ValueError, LookupError, ArithmeticError)


@dataclass(frozen=True)
class Layer:
    """Each part is CSS text. A layer without a size fills its box."""

    image: str
    position: str = ""
    size: str = ""
    repeat: str = ""

    @classmethod
    def of_colour(cls, paint: str) -> "Layer":
        return cls(f"linear-gradient({paint}, {paint})")

    def __str__(self) -> str:
        return f"{self.image} {self.position or '0 0'} / {self.size} {self.repeat}" if self.size else self.image

    @property
    def is_opaque(self) -> bool:
        """Whether it hides all that is behind it."""
        stops = svg_gradient(css.terms(self.image)[0], ANY_SIZE)
        is_solid = all(len(stop.get("stop-color")) == len("#rrggbb") for stop in stops)
        return is_solid and (not self.size or self.repeat in ("", "repeat"))


def layers_of(style: Mapping[str, str]) -> list[Layer]:
    """Topmost first, with the colour as the last. Raises ValueError if one cannot be drawn."""
    shorthand = style.get("background", "")
    images, paint = style.get("background-image", shorthand), style.get("background-color", shorthand)
    if "var(" in images + paint:
        raise ValueError("a variable without a value")
    layers = _images(images, style)
    try:
        for layer in layers:
            svg_gradient(css.terms(layer.image)[0], ANY_SIZE)
    except UNREADABLE as error:
        raise ValueError("an image, or a gradient that SVG lacks") from error
    paint = background_colour(css.terms(paint))
    if paint.startswith("#") and paint[7:] != "00":
        layers.append(Layer.of_colour(paint))
    return layers


def background_colour(tokens: list[Token], current: str = "#000000") -> str:
    """The colour in the shorthand's last layer, or nothing."""
    for token in css.split(tokens)[-1]:
        with suppress(ValueError):
            return colour(token, current)
    return ""


def paint_background(parent: Element, style: Mapping[str, str], size: Size, findings: Findings) -> None:
    whole = {"width": str(size.width), "height": str(size.height)}
    if style.get("background-color", "").startswith("#"):
        etree.SubElement(parent, "rect", whole, fill=style["background-color"])
    layers = _images(style.get("background-image", ""), style)
    for number, layer in enumerate(reversed(layers)):
        if layer.image.startswith("url("):  # of an element, by now, for which browsers draw nothing
            continue
        try:
            parent.extend(_shapes(layer, size, f"background{number}"))
        except UNREADABLE:
            findings.add("undrawable", "a background with this gradient", parent.sourceline, layer.image)


def _images(text: str, style: Mapping[str, str]) -> list[Layer]:
    """`text` is the shorthand, or `background-image`."""
    layers = [_layer(tokens) for tokens in css.split(css.terms(text))[:MOST_LAYERS]]
    for part in ("position", "size", "repeat"):
        if written := style.get(f"background-{part}"):
            values = [css.text_of(tokens) for tokens in css.split(css.tokenize(written))]
            layers = [replace(layer, **{part: values[index % len(values)]}) for index, layer in enumerate(layers)]
    return [replace(layer, size="") if layer.size in FITTED else layer for layer in layers if layer.image]


def _layer(tokens: list[Token]) -> Layer:
    parts: dict[str, list[str]] = {"image": [], "position": [], "size": [], "repeat": []}
    measure = "position"
    for token in tokens:
        name, word = css.function(token), css.keyword(token)
        if "gradient" in name or "image" in name or css.url_of(token) is not None:
            parts["image"] = [token.serialize()]
        elif token == "/":
            measure = "size"
        elif word in REPEATS:
            parts["repeat"].append(word)
        elif token.type in ("number", "dimension", "percentage") or name == "calc" or word in (*SIDES, *FITTED[1:]):
            parts[measure].append(token.serialize())
    return Layer(**{part: " ".join(written) for part, written in parts.items()})


def _shapes(layer: Layer, size: Size, name: str) -> list[Element]:
    """A gradient, and the rectangle that shows it once or as tiles."""
    width, height, *_ = [*css.terms(layer.size), *css.terms("auto auto")]
    tile = Size(_side(width, size.width), _side(height, size.height))
    room = Size(size.width - tile.width, size.height - tile.height)
    x, y = position(css.terms(layer.position), room) if layer.position and layer.size else (0, 0)
    if not (min(tile) > 0 and math.isfinite(x + y)):
        return []
    gradient = svg_gradient(css.terms(layer.image)[0], tile)
    gradient.set("id", name)
    one = etree.Element("rect", width=str(tile.width), height=str(tile.height), fill=f"url(#{name})")
    across = layer.repeat not in ("no-repeat", "repeat-y") and not room.width <= x <= 0
    down = layer.repeat not in ("no-repeat", "repeat-x") and not room.height <= y <= 0
    if not (across or down):
        one.set("transform", f"translate({x} {y})")
        return [gradient, one]
    pattern = etree.Element("pattern", id=f"{name}-tiles", patternUnits="userSpaceOnUse", x=str(x), y=str(y))
    pattern.attrib.update({"width": str(tile.width), "height": str(tile.height)})
    pattern.append(one)
    area = etree.Element("rect", x=str(0 if across else x), y=str(0 if down else y), fill=f"url(#{name}-tiles)")
    area.set("width", str(size.width if across else tile.width))
    area.set("height", str(size.height if down else tile.height))
    return [gradient, pattern, area]


def _side(token: Token, whole: float) -> float:
    return whole if token.type == "ident" else quantity(token, lengths(whole))
