"""Maps the fonts that a drawing asks for to the three bundled families."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from scoring.svg import css
from scoring.svg.allowlist import TEXT
from scoring.svg.css import Token
from scoring.svg.findings import Findings
from scoring.svg.render_child import FONTS
from scoring.svg.tree import XML_SPACE, Element, inherited

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

# The first of these words that occurs in a font's name decides.
FAMILIES = {
    "monospace": ("mono", "courier", "consol", "menlo", "monaco", "code"),
    "sans-serif": ("sans", "arial", "helvetica", "verdana", "tahoma", "system", "segoe", "roboto", "trebuchet"),
    "serif": ("serif", "times", "georgia", "garamond", "palatino", "cambria", "baskerville", "roman", "book"),
}
SIZES = {
    **{"xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18", "x-large": "24"},
    **{"xx-large": "32", "xxx-large": "48", "smaller": "83%", "larger": "120%"},
}
CASES = {"uppercase": str.upper, "lowercase": str.lower, "capitalize": str.title}
MOST_GLYPHS = 200  # are looked up for one drawing


def family(tokens: list[Token]) -> str:
    for part in css.split(tokens):
        name = css.text_of(part).lower()
        for generic, signs in FAMILIES.items():
            if any(sign in name for sign in signs):
                return generic
    return "sans-serif"


def font_shorthand(tokens: list[Token]) -> dict[str, str]:
    parts = {"font-style": "normal", "font-weight": "normal"}
    for index, token in enumerate(tokens):
        word, rest = css.keyword(token), tokens[index + 1 :]
        if token.type in ("dimension", "percentage", "function") or word in SIZES:
            rest = rest[2:] if rest[:1] == ["/"] else rest
            return parts | {"font-size": token.serialize(), "font-family": " ".join(css.text_of([t]) for t in rest)}
        if word in ("italic", "oblique"):
            parts["font-style"] = word
        elif token.type == "number" or word in ("bold", "bolder", "lighter"):
            parts["font-weight"] = token.serialize()
        elif index > 3:
            break
    raise ValueError("a font needs a size and a family")


def mend_text(root: Element, findings: Findings) -> None:
    """Applies the text properties that resvg lacks or does not inherit, and reports characters that it cannot draw."""
    rare: dict[str, int] = {}
    for element in root.iter(*TEXT, "a"):
        if element.tag == "text":
            if (baseline := inherited(element, "dominant-baseline", "auto")) != "auto":
                element.set("dominant-baseline", baseline)
            if inherited(element, "white-space", "") in ("pre", "pre-wrap", "break-spaces"):
                element.set(XML_SPACE, "preserve")
        if change := CASES.get(inherited(element, "text-transform", "")):
            element.text = element.text and change(element.text)
            for child in element:
                child.tail = child.tail and change(child.tail)
        letters = "".join([element.text or "", *(child.tail or "" for child in element)])
        rare |= {letter: element.sourceline for letter in letters if letter > "\u017f" and letter.isprintable()}
    if missing := [letter for letter in list(rare)[:MOST_GLYPHS] if _glyph(letter) == _glyph("\U0010fffd")]:
        findings.add("undrawable", "characters that the font lacks", rare[missing[0]], "".join(missing))


@cache
def _font() -> "FreeTypeFont":
    from PIL import ImageFont  # slow to import, and few drawings need it

    return ImageFont.truetype(Path(FONTS) / "LiberationSans-Regular.ttf", 16, layout_engine=ImageFont.Layout.BASIC)


def _glyph(letter: str) -> bytes:
    return bytes(_font().getmask(letter))
