"""An element's attributes, read once however often `use` copies it."""

import re
from typing import NamedTuple

from scoring.svg import css
from scoring.svg.allowlist import PRESENTATION, TEXT, words
from scoring.svg.geometry import read_transform
from scoring.svg.limits import LONGEST_PLAIN_VALUE
from scoring.svg.paths import NUMBER, number
from scoring.svg.sheet import Declaration
from scoring.svg.tree import Element
from scoring.svg.values import NEVER_NEGATIVE, SIZES

# These are long for a reason. They are parsed once for each copy, and copies have a limit on their total size.
BULK = words("d points values tableValues kernelMatrix dx dy rotate href")
PLAIN_LENGTH = re.compile(rf"{NUMBER}(?:%|px|em)?", re.A)
PLAIN_LENGTHS = re.compile(rf"\s*+(?:{PLAIN_LENGTH.pattern}(?:[\s,]++|\Z))++", re.A)


class Attributes(NamedTuple):
    properties: list[Declaration]  # the weakest part of the cascade
    plain: dict[str, str]  # handed to resvg as they are


def read_attributes(element: Element) -> Attributes:
    properties, plain = [], {}
    for name, value in element.items():
        if name == "filter":
            properties.append(Declaration(name, _with_units(value)))
        elif name in PRESENTATION:
            properties.append(Declaration(name, value))
        elif name in SIZES and element.tag in TEXT and PLAIN_LENGTHS.fullmatch(value):
            plain[name] = value  # a place for each letter
        elif name in SIZES and not _is_plain_length(name, value):
            properties.append(Declaration(name, value))
        elif name not in ("style", "class", "id"):
            plain[name] = shortened(name, value)
    return Attributes(properties, plain)


def _is_plain_length(name: str, value: str) -> bool:
    return bool(PLAIN_LENGTH.fullmatch(value)) and not (name in NEVER_NEGATIVE and value.startswith("-"))


def shortened(name: str, value: str) -> str:
    """The same meaning in few letters, since a group's value may be read again for every shape inside it."""
    if len(value) <= LONGEST_PLAIN_VALUE or name in BULK:
        return value
    if name.lower().endswith("transform"):
        return str(read_transform(value))
    rounded = re.sub(NUMBER, lambda found: f"{number(found[0]):.9g}", value, flags=re.A)
    return " ".join(rounded.split())[:LONGEST_PLAIN_VALUE]


def _with_units(filters: str) -> str:
    """An attribute may leave out the `px` that CSS needs."""
    if "blur(" not in filters and "shadow(" not in filters:
        return filters
    tokens = css.tokenize(filters)
    for token in tokens:
        if css.function(token) in ("blur", "drop-shadow"):
            written = (part.serialize() + "px" * (part.type == "number") for part in css.significant(token.arguments))
            token.arguments = css.tokenize(" ".join(written))
    return css.text_of(tokens)
