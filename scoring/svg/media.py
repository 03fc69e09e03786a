"""Media and feature queries, answered for a desktop browser with a light theme."""

import operator

from scoring.svg import css
from scoring.svg.css import Token
from scoring.svg.frame import WINDOW
from scoring.svg.quantities import LENGTHS, quantity

FEATURES = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "orientation": "landscape",
    "hover": "hover",
    "pointer": "fine",
}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def applies(query: list[Token], *, supports: bool = False) -> bool:
    """Any feature that `@supports` asks about is taken to be supported."""
    return any(_condition(part, supports) for part in css.split(css.significant(query)))


def _condition(tokens: list[Token], supports: bool) -> bool:
    names = [css.keyword(token) for token in tokens]
    results = [
        name in ("all", "screen") if name else _bracket(css.significant(css.children(token)), supports)
        for name, token in zip(names, tokens, strict=True)
        if name not in ("not", "only", "and", "or")
    ]
    return (any(results) if "or" in names else all(results)) != ("not" in names)


def _bracket(tokens: list[Token], supports: bool) -> bool:
    if tokens and (tokens[0].type == "() block" or css.keyword(tokens[0]) == "not"):
        return _condition(tokens, supports)
    try:
        return supports or _feature(tokens)
    except (ValueError, LookupError):
        return False


def _feature(tokens: list[Token]) -> bool:
    name = css.keyword(tokens[0])
    if name in FEATURES:
        return css.keyword(tokens[2]) == FEATURES[name] if tokens[1:] else name in ("hover", "pointer")
    if name in ("min-width", "min-height", "max-width", "max-height"):
        return COMPARISONS[">=" if name.startswith("min") else "<="](WINDOW.width, quantity(tokens[2], LENGTHS))
    left, sign, holds = None, "", len(tokens) > 2
    for token in tokens:  # a range, such as 400px <= width < 900px
        if token.type == "literal":
            sign += token.value
            continue
        value = quantity(token, LENGTHS, WINDOW._asdict())
        holds = holds and (left is None or COMPARISONS[sign](left, value))
        left, sign = value, ""
    return holds
