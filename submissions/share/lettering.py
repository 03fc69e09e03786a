"""Measuring and fitting text in the bundled fonts, so that it is the same on every machine."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

FONTS = Path(__file__).parent / "fonts"
SERIF, SANS = "Fraunces", "Pelicat Sans"
IN_THE_SERIF = re.compile(r"[ -~¡-ÿ–—‘’“”…−]*")
# A line may end after a space, a slash, a hyphen or an @.
PIECES = re.compile(r"[^ /@-]*[ /@-]|[^ /@-]+")
MEASURED_AT = 100
# Persian and Arabic spelling needs these, although they are not printable.
JOINERS = "\u200c\u200d"


class Lettering(NamedTuple):
    lines: list[str]
    size: int
    family: str


@cache
def font(family: str) -> ImageFont.FreeTypeFont:
    # Pillow can shape text only where the system has FriBiDi. Unshaped Arabic is wider, so it errs on the safe side.
    path = FONTS / f"{family.replace(' ', '')}.ttf"
    return ImageFont.truetype(path, MEASURED_AT, layout_engine=ImageFont.Layout.BASIC)


def width_of(text: str, size: float, family: str = SANS) -> float:
    return font(family).getlength(text) * size / MEASURED_AT


def wrap(text: str, width: float, size: int, family: str) -> list[str]:
    lines = [""]
    for piece in PIECES.findall(text):
        too_long = width_of(piece, size, family) > width
        for part in list(piece) if too_long else [piece]:
            if lines[-1] and width_of((lines[-1] + part).rstrip(), size, family) > width:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines]


def fit(text: str, width: float, height: float, largest: int, *, serif: bool = False) -> Lettering:
    """The text as large as fits the box. It is cut short if it does not fit at half the size."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(letter for letter in text if letter.isprintable() or letter in JOINERS)
    family = SERIF if serif and IN_THE_SERIF.fullmatch(text) else SANS
    for size in range(largest, max(largest // 2, 15) - 1, -2):
        lines, room = wrap(text, width, size, family), max(1, int(height / (1.2 * size)))
        if len(lines) <= room:
            return Lettering(lines, size, family)
    return Lettering([*lines[: room - 1], lines[room - 1][:-2] + "…"], size, family)
