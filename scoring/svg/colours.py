"""Any CSS colour, in the sRGB notation that resvg reads. An invalid one raises ValueError."""

import math
from typing import TYPE_CHECKING

from tinycss2.color4 import parse_color

from scoring.svg import css
from scoring.svg.css import Token
from scoring.svg.quantities import ANGLES, SHARES, Undrawable, quantity

if TYPE_CHECKING:
    from coloraide import Color

SYSTEM = {"canvas": "#ffffff", "canvastext": "#000000", "windowtext": "#000000", "window": "#ffffff"}
DEGREES = {"": 1, **{unit: math.degrees(radians) for unit, radians in ANGLES.items()}}
# For each function, its channels with what 100% means. A hue has no percentage.
CHANNELS: dict[str, dict[str, float]] = {
    "rgb": {"r": 255, "g": 255, "b": 255},
    "hsl": {"h": 0, "s": 100, "l": 100},
    "hwb": {"h": 0, "w": 100, "b": 100},
    "lab": {"l": 100, "a": 125, "b": 125},
    "lch": {"l": 100, "c": 150, "h": 0},
    "oklab": {"l": 1, "a": 0.4, "b": 0.4},
    "oklch": {"l": 1, "c": 0.4, "h": 0},
}


def colour(token: Token, current: str = "#000000") -> str:
    """`current` is the element's `color`, for the functions that calculate with it."""
    if css.keyword(token) == "currentcolor":
        return "currentColor"
    if css.keyword(token) in SYSTEM:
        return SYSTEM[token.lower_value]
    try:
        plain = parse_color(token)
        if plain is not None and plain.space in ("srgb", "hsl", "hwb"):
            return _written(*plain.to("srgb"))
        if token.type != "function":
            raise ValueError(token)
        mixed = _evaluate(token, current).convert("srgb")
        return _written(*mixed.coords(nans=False), mixed.alpha(nans=False))
    except (ArithmeticError, LookupError, NotImplementedError) as error:
        raise ValueError(token) from error


def _written(*channels: float) -> str:
    """Browsers clip what lies outside sRGB."""
    digits = "".join(f"{int(min(1, max(0, channel)) * 255 + 0.5):02x}" for channel in channels)
    return "#" + digits.removesuffix("ff")


def _evaluate(token: Token, current: str) -> "Color":
    from coloraide import Color  # slow to import, and few drawings need it

    name, arguments = css.function(token), css.significant(css.children(token))
    if not name:
        return Color(colour(token).replace("currentColor", current))
    if name == "light-dark":
        return _evaluate(arguments[0], current)
    if name == "color-mix":
        return _mix(css.split(arguments), current)
    if name == "color" and css.keyword(arguments[0]) != "from":
        return Color(css.text_of([token]))
    if name in ("color", "contrast-color"):
        raise Undrawable(f"this use of the colour function {name}()")
    name = name.removesuffix("a")
    space = "srgb" if name == "rgb" else name
    scales = [(whole or 1) if name in ("rgb", "hsl", "hwb") else 1 for whole in CHANNELS[name].values()]
    names = {"none": 0.0, "alpha": 1.0}
    if css.keyword(arguments[0]) == "from":
        origin, arguments = _evaluate(arguments[1], current).convert(space), arguments[2:]
        for channel, value, scale in zip(CHANNELS[name], origin.coords(nans=False), scales, strict=True):
            names[channel] = value * scale
        names["alpha"] = origin.alpha(nans=False)
    values = [argument for argument in arguments if argument not in (",", "/")]
    coordinates = [
        _channel(value, whole, names) / scale
        for value, whole, scale in zip(values[:3], CHANNELS[name].values(), scales, strict=True)
    ]
    return Color(space, coordinates, quantity(values[3], SHARES, names) if values[3:] else names["alpha"])


def _channel(token: Token, whole: float, names: dict[str, float]) -> float:
    return quantity(token, {"": 1, "%": whole / 100} if whole else DEGREES, names)


def _mix(parts: list[list[Token]], current: str) -> "Color":
    method = [css.keyword(token) for token in parts.pop(0)] if len(parts) == 3 else ["in", "oklab"]
    colours, shares = [], []
    for part in parts:
        given = [token for token in part if token.type == "percentage" or css.function(token) == "calc"]
        shares.append(quantity(given[0], SHARES) if given else None)
        colours += [_evaluate(token, current) for token in part if token not in given]
    (first, second), (one, other) = colours, shares
    one = (0.5 if other is None else 1 - other) if one is None else one
    other = 1 - one if other is None else other
    space, hue = "xyz-d65" if method[1] == "xyz" else method[1], (method[2:] or ["shorter"])[0]
    mixed = first.mix(second, other / (one + other), space=space, hue=hue)
    return mixed.set("alpha", mixed.alpha(nans=False) * min(1, one + other))
