"""The still frame of CSS animations."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from scoring.svg import css
from scoring.svg.allowlist import words
from scoring.svg.css import Token
from scoring.svg.quantities import NUMBERS, TIMES, quantity
from scoring.svg.timelines import Timing

DEFAULTS = {
    "name": "none",
    "duration": "0s",
    "delay": "0s",
    "iteration-count": "1",
    "direction": "normal",
    "fill-mode": "none",
    "play-state": "running",
}
PARTS = {
    "infinite": "iteration-count",
    **dict.fromkeys(words("normal reverse alternate alternate-reverse"), "direction"),
    **dict.fromkeys(words("forwards backwards both"), "fill-mode"),
    **dict.fromkeys(words("running paused"), "play-state"),
    **dict.fromkeys(words("none linear ease ease-in ease-out ease-in-out step-start step-end"), ""),
}
MOST_ANIMATIONS = 16  # on one element


def animation_shorthand(tokens: list[Token]) -> dict[str, str]:
    layers = []
    for layer in css.split(tokens):
        given: dict[str, str] = {}
        for token in layer:
            if token.type == "dimension" or css.function(token) == "calc":
                part = "delay" if "duration" in given else "duration"
            elif token.type in ("ident", "string"):
                part = PARTS.get(css.keyword(token), "name")
            else:
                part = "iteration-count" if token.type == "number" else ""
            given[part] = token.serialize()
        layers.append(DEFAULTS | given)
    return {f"animation-{part}": ",".join(layer[part] for layer in layers) for part in DEFAULTS}


def running(style: Mapping[str, str]) -> Iterator[tuple[str, Timing]]:
    """The name and timing of each of an element's animations, weakest first."""
    lists = {part: css.split(css.terms(style.get(f"animation-{part}") or value)) for part, value in DEFAULTS.items()}
    for index in range(min(len(lists["name"]), MOST_ANIMATIONS)):
        with suppress(ValueError, IndexError):
            layer = {part: values[index % len(values)][0] for part, values in lists.items()}
            yield layer["name"].serialize().strip('"'), _timing(layer)


def _timing(layer: dict[str, Token]) -> Timing:
    duration, delay = quantity(layer["duration"], TIMES), quantity(layer["delay"], TIMES)
    endless = css.keyword(layer["iteration-count"]) == "infinite"
    count = 1 if endless else quantity(layer["iteration-count"], NUMBERS)
    direction = css.keyword(layer["direction"])

    def progress(cycle: float, share: float) -> float:
        backwards = direction.endswith("reverse") != (direction.startswith("alternate") and cycle % 2 == 1)
        return 1 - share if backwards else share

    start = progress(*divmod(max(0, -delay) / duration, 1)) if duration > 0 else 0
    if css.keyword(layer["play-state"]) == "paused":
        return Timing(loops=False, holds=True, end=start)
    end = progress(*divmod(count, 1)) if count % 1 else progress(count - 1, 1)
    return Timing(endless and duration > 0, css.keyword(layer["fill-mode"]) in ("forwards", "both"), start, end)
