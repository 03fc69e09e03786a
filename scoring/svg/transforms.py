"""CSS transforms as one matrix. An invalid value raises ValueError."""

import math
from collections.abc import Mapping

from scoring.svg import css
from scoring.svg.css import Token
from scoring.svg.geometry import IDENTITY, Bounds, Matrix, Size, rotation, translation
from scoring.svg.quantities import ANGLES, NUMBERS, SHARES, Undrawable, lengths, quantity

SIDES = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}


def placed(style: Mapping[str, str], attribute: Matrix, box: Bounds) -> Matrix:
    """The element's whole transform. `box` is what its origin and percentages refer to."""
    matrix = IDENTITY
    for name in ("translate", "rotate", "scale"):
        matrix @= read(name, style.get(name, "none"), box.size)
    matrix @= read("transform", style["transform"], box.size) if "transform" in style else attribute
    x, y = position(css.terms(style.get("transform-origin", "0 0")), box.size)
    x, y = x + box.left, y + box.top
    return translation(x, y) @ matrix @ translation(-x, -y)


def read(name: str, text: str, size: Size) -> Matrix:
    """The property `transform`, `translate`, `rotate` or `scale`."""
    if text.lower() == "none":
        return IDENTITY
    tokens = css.terms(text)
    if name == "rotate" and len(tokens) > 1:
        axis = AXES.get(css.keyword(tokens[0])) or [quantity(token, NUMBERS) for token in tokens[:-1]]
        return _turn(*axis, angle=quantity(tokens[-1], ANGLES))
    if name != "transform":
        return _function(name, tokens[:2], size)
    matrix = IDENTITY
    for token in tokens:
        arguments = [argument for (argument,) in css.split(css.significant(css.children(token)))]
        matrix @= _function(css.function(token), arguments, size)
    return matrix


def position(tokens: list[Token], size: Size) -> tuple[float, float]:
    x, y = [*tokens, *css.terms("center")][:2]
    if css.keyword(x) in ("top", "bottom") or css.keyword(y) in ("left", "right"):
        x, y = y, x
    return _offset(x, size.width), _offset(y, size.height)


def _offset(token: Token, whole: float) -> float:
    side = css.keyword(token)
    return SIDES[side] * whole if side in SIDES else quantity(token, {**lengths(whole), "": 1})


def _function(name: str, arguments: list[Token], size: Size) -> Matrix:
    across, down = lengths(size.width), lengths(size.height)
    match name, arguments:
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return translation(quantity(x, across), quantity(y, down))
        case "translate" | "translatex", [x]:
            return translation(quantity(x, across))
        case "translatey", [y]:
            return translation(0, quantity(y, down))
        case ("scale", [x, y]) | ("scale3d", [x, y, _]) | ("scale", [x as y]):
            return Matrix(a=quantity(x, SHARES), d=quantity(y, SHARES))
        case "scalex", [x]:
            return Matrix(a=quantity(x, SHARES))
        case "scaley", [y]:
            return Matrix(d=quantity(y, SHARES))
        case "rotate", [angle]:
            return rotation(quantity(angle, ANGLES))
        case "rotatex" | "rotatey" | "rotatez", [angle]:
            return _turn(*AXES[name[-1]], angle=quantity(angle, ANGLES))
        case "rotate3d", [_, _, _, angle]:
            return _turn(*(quantity(token, NUMBERS) for token in arguments[:3]), angle=quantity(angle, ANGLES))
        case "skew", [x, y]:
            return Matrix(b=math.tan(quantity(y, ANGLES)), c=math.tan(quantity(x, ANGLES)))
        case "skew" | "skewx", [x]:
            return Matrix(c=math.tan(quantity(x, ANGLES)))
        case "skewy", [y]:
            return Matrix(b=math.tan(quantity(y, ANGLES)))
        case "matrix", [_, _, _, _, _, _]:
            return Matrix(*(quantity(token, NUMBERS) for token in arguments))
        case "matrix3d", _ if len(arguments) == 16:
            return Matrix(*(quantity(arguments[index], NUMBERS) for index in (0, 1, 4, 5, 12, 13)))
        case "translatez" | "scalez", [_]:
            return IDENTITY
        case "perspective", _:
            raise Undrawable("a transform with perspective")
    raise ValueError(name)


def _turn(*axis: float, angle: float) -> Matrix:
    """A rotation in space, seen from the front."""
    x, y, z = (part / (math.hypot(*axis) or 1) for part in axis)
    cos, sin = math.cos(angle), math.sin(angle)
    cross = x * y * (1 - cos)
    return Matrix(cos + x * x * (1 - cos), cross + z * sin, cross - z * sin, cos + y * y * (1 - cos))
