"""CSS numbers, lengths, angles and times, with calc() and its kin. An invalid one raises ValueError."""

import math
from collections.abc import Callable, Mapping

from scoring.svg import css
from scoring.svg.css import Token
from scoring.svg.frame import WINDOW
from scoring.svg.geometry import FONT_PIXELS, PIXELS
from scoring.svg.paths import FAR

Units = Mapping[str, float]

NUMBERS: Units = {"": 1}
SHARES: Units = {"": 1, "%": 0.01}
WINDOW_UNITS = [kind + side for kind in ("v", "sv", "dv", "lv") for side in ("w", "h", "min", "max")]
LENGTHS: Units = {**PIXELS, **FONT_PIXELS, **dict.fromkeys(WINDOW_UNITS, WINDOW.width / 100)}
ANGLES: Units = {"deg": math.tau / 360, "grad": math.tau / 400, "rad": 1, "turn": math.tau}
TIMES: Units = {"s": 1, "ms": 0.001}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "calc": float,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda low, value, high: max(low, min(value, high)),
    "abs": abs,
    "mod": lambda value, step: value % step,
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "atan2", "sqrt", "pow", "hypot")},
}


class Undrawable(ValueError):
    """A valid value that the renderer cannot draw."""


def lengths(whole: float) -> Units:
    """Lengths, where 100% is `whole`."""
    return {**LENGTHS, "%": whole / 100}


def quantity(token: Token, units: Units, names: Units | None = None) -> float:
    """The value in the base unit of `units`. `names` are the words that stand for numbers."""
    try:
        value = _term(token, units, {"pi": math.pi, "e": math.e, **(names or {})})
    except (ArithmeticError, LookupError, TypeError) as error:
        raise ValueError(token) from error
    if not abs(value) <= FAR:
        raise ValueError(token)
    return value


def _term(token: Token, units: Units, names: Units) -> float:
    if token.type == "number":
        return token.value and token.value * units[""]
    if token.type in ("dimension", "percentage"):
        return token.value * units[getattr(token, "lower_unit", "%")]
    if token.type == "ident":
        return names[token.lower_value]
    operation = float if token.type == "() block" else FUNCTIONS[css.function(token)]
    inner = {**ANGLES, **units, "": 1}
    return operation(*(_sum(part, inner, names) for part in css.split(css.significant(css.children(token)))))


def _sum(tokens: list[Token], units: Units, names: Units) -> float:
    addends = [_term(tokens[0], units, names)]
    for operator, operand in zip(tokens[1::2], tokens[2::2], strict=True):
        value = _term(operand, units, names)
        if operator in ("+", "-"):
            addends.append(value if operator == "+" else -value)
        elif operator in ("*", "/"):
            addends[-1] *= value if operator == "*" else 1 / value
        else:
            raise ValueError(operator)
    return sum(addends)
