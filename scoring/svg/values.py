"""Rewrites one declaration as the plain values that resvg reads as a browser would."""

import re

from scoring.svg import css, lettering, transforms
from scoring.svg.allowlist import GEOMETRY, words
from scoring.svg.background import background_colour
from scoring.svg.clips import clip_shape
from scoring.svg.colours import colour
from scoring.svg.css import Token
from scoring.svg.findings import Findings
from scoring.svg.geometry import Bounds, Size
from scoring.svg.keyframes import animation_shorthand
from scoring.svg.limits import LONGEST_PLAIN_VALUE, Allowance
from scoring.svg.quantities import ANGLES, LENGTHS, NUMBERS, SHARES, Undrawable, lengths, quantity
from scoring.svg.tree import Element, resolve

COLOURS = words("color stop-color flood-color lighting-color background-color")
OPACITIES = words("opacity fill-opacity stroke-opacity stop-opacity flood-opacity")
SIZES = (GEOMETRY - {"d"}) | words("x1 y1 x2 y2 stroke-width stroke-dashoffset font-size letter-spacing word-spacing")
NEVER_NEGATIVE = words("r rx ry width height stroke-width font-size stroke-dasharray")
NOT_INHERITED = words("overflow display clip-path mask filter vector-effect mix-blend-mode baseline-shift")
MOST_DASHES = 64
MARKERS = ("marker-start", "marker-mid", "marker-end")
TARGETS = {"clip-path": "clipPath", "mask": "mask", **dict.fromkeys(MARKERS, "marker")}
PAINT_SERVERS = ("linearGradient", "radialGradient", "pattern")
KEYWORDS = {
    name: {word.lower(): word for word in allowed.split()}
    for name, allowed in {
        "fill-rule": "nonzero evenodd",
        "clip-rule": "nonzero evenodd",
        "stroke-linecap": "butt round square",
        "stroke-linejoin": "miter round bevel",
        "text-anchor": "start middle end",
        "visibility": "visible hidden collapse",
        "color-interpolation-filters": "auto sRGB linearRGB",
        "shape-rendering": "auto optimizeSpeed crispEdges geometricPrecision",
        "transform-box": "view-box fill-box stroke-box content-box border-box",
    }.items()
}
INITIAL = {
    "fill": "#000000",
    "color": "#000000",
    "stroke": "none",
    "stroke-width": "1",
    "stroke-dasharray": "none",
    "stroke-dashoffset": "0",
    "fill-opacity": "1",
    "stroke-opacity": "1",
    "font-size": "16",
    "font-weight": "normal",
    "font-style": "normal",
    **dict.fromkeys(MARKERS, "none"),
    **{name: next(iter(allowed.values())) for name, allowed in KEYWORDS.items() if name != "transform-box"},
}
UNSET = ""
PLAIN_NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,20})?|\.\d{1,20}", re.A)
PLAIN_COLOUR = re.compile(r"#(?:[\da-fA-F]{3}){1,2}", re.A)
ANY_SIZE = Size(100, 100)


class Values:
    def __init__(
        self, ids: dict[str, Element], names: dict[Element, str], viewport: Size, findings: Findings, steps: Allowance
    ) -> None:
        self.ids = ids
        self.names = names
        self.viewport = viewport
        self.findings = findings
        self.steps = steps
        self.line: int | None = None  # of the element being read
        self._known: dict[tuple[str, str, str], dict[str, str]] = {}

    def read(self, name: str, text: str, current: str) -> dict[str, str]:
        """The longhands that a declaration sets: none if it is invalid. `current` is the element's colour."""
        if (name, text, "") in self._known:
            return self._known[name, text, ""]
        mixes_current = "(" in text and "currentcolor" in text.lower()
        key = (name, text, current if mixes_current else "")
        if key not in self._known:
            if mixes_current:  # the one case in which a text is parsed more than once
                self.steps.spend(len(text) / 4)
            try:
                longhands = self._longhands(name, text.strip(), current)
            except ValueError as error:
                longhands = {}
                if isinstance(error, Undrawable):
                    self.findings.add("undrawable", str(error), self.line)
            self._known[key] = {part: value for part, value in longhands.items() if not css.NOT_XML.search(value)}
        return self._known[key]

    def link(self, reference: str, *tags: str) -> str | None:
        """The new `#id` of the element that is referred to, if there is one of the right kind."""
        target = resolve(reference, self.ids)
        if target is not None and (not tags or target.tag in tags):
            return f"#{self.names[target]}"
        self.findings.add("repaired", "a broken reference", self.line, reference)
        return None

    def _longhands(self, name: str, text: str, current: str) -> dict[str, str]:
        word = text.lower()
        if word in ("inherit", "initial", "unset", "revert", "revert-layer"):
            if word == "inherit" and name in COLOURS | OPACITIES | NOT_INHERITED:
                return {name: word}
            return {name: INITIAL.get(name, UNSET) if word == "initial" else UNSET}
        if (name in SIZES or name in OPACITIES) and PLAIN_NUMBER.fullmatch(text):
            return {name: text}
        if (name in COLOURS or name in ("fill", "stroke")) and PLAIN_COLOUR.fullmatch(text):
            return {name: text}
        if not (tokens := css.terms(text)):
            raise ValueError(name)
        if name == "font":
            parts = lettering.font_shorthand(tokens)
            return {part: self._longhands(part, value, current)[part] for part, value in parts.items()}
        if name == "animation":
            return animation_shorthand(tokens)
        if name == "marker":
            return dict.fromkeys(MARKERS, self._value("marker-start", text, tokens, current))
        if name == "background":
            reset = {f"background-{part}": UNSET for part in ("position", "size", "repeat")}
            return {"background-color": background_colour(tokens, current), "background-image": text, **reset}
        return {name.removesuffix("-line"): self._value(name, text, tokens, current)}

    def _value(self, name: str, text: str, tokens: list[Token], current: str) -> str:
        word = css.keyword(tokens[0]) if len(tokens) == 1 else ""
        if name in ("fill", "stroke"):
            return self._paint(tokens, current)
        if name in COLOURS:
            (token,) = tokens
            return UNSET if (name, word) == ("color", "currentcolor") else colour(token, current)
        if name in OPACITIES or name == "stroke-miterlimit":
            (token,) = tokens
            return f"{quantity(token, SHARES):g}"
        if name in KEYWORDS:
            if word not in KEYWORDS[name]:
                raise ValueError(word)
            return KEYWORDS[name][word]
        if word == "none":
            return word
        if name in SIZES or name == "stroke-dasharray":
            return self._sizes(name, word, tokens)
        if name == "clip-path" and css.url_of(tokens[0]) is None:
            clip_shape(text, Bounds(0, 0, *ANY_SIZE))
            return text
        if name in TARGETS:
            return self._reference(name, tokens[0])
        if name == "filter":
            return " ".join(filter(None, (self._filter(token, current) for token in tokens))) or "none"
        if name == "font-family":
            return lettering.family(tokens)
        if name == "font-weight" and not word:
            return "bold" if quantity(tokens[0], NUMBERS) > 500 else "normal"
        if name == "d":
            (path,) = css.significant(css.children(tokens[0]))
            if path.type != "string":
                raise ValueError(path)
            return path.value
        if name == "transform-origin":
            transforms.position(tokens, ANY_SIZE)
        elif name in ("transform", "translate", "rotate", "scale"):
            transforms.read(name, text, ANY_SIZE)
        elif name.startswith(("animation", "background")):
            return text
        elif len(word or text) > LONGEST_PLAIN_VALUE:
            raise ValueError(name)  # what is left takes a keyword or two, which descendants may inherit
        return word or text

    def _paint(self, tokens: list[Token], current: str) -> str:
        if (url := css.url_of(tokens[0])) is not None:
            if link := self.link(url, *PAINT_SERVERS):
                fallback = self._paint(tokens[1:2], current) if tokens[1:] else ""
                return f"url({link}) {fallback}".strip()
            return self._paint(tokens[1:2], current) if tokens[1:] else "none"
        if len(tokens) > 1 and css.function(tokens[1]) != "icc-color":
            raise ValueError(tokens)
        word = css.keyword(tokens[0])
        return word if word in ("none", "context-fill", "context-stroke") else colour(tokens[0], current)

    def _reference(self, name: str, token: Token) -> str:
        if (url := css.url_of(token)) is not None:
            return f"url({link})" if (link := self.link(url, TARGETS[name])) else "none"
        if css.function(token) and name == "mask":
            raise Undrawable("a CSS gradient as a mask")
        raise ValueError(token)

    def _sizes(self, name: str, word: str, tokens: list[Token]) -> str:
        if name == "font-size" and word in lettering.SIZES:
            return lettering.SIZES[word]
        if word in ("auto", "normal"):
            return UNSET if word == "auto" else "0"
        if len(tokens) > 1 and name != "stroke-dasharray":
            raise ValueError(tokens)
        sizes = [self._size(name, token) for token in tokens if token != ","]
        return " ".join(sizes[:MOST_DASHES])

    def _size(self, name: str, token: Token) -> str:
        unit = "%" if token.type == "percentage" else getattr(token, "lower_unit", "")
        if unit in ("%", "em", "ex"):  # resvg knows what these are relative to
            value = quantity(token, {unit: 1})
        else:
            whole = 16 if name == "font-size" else self.viewport.along(name)
            value = quantity(token, {**lengths(whole), "": 1})
            unit = ""
        if value < 0 and name in NEVER_NEGATIVE:
            raise ValueError(token)
        return f"{value:.9g}{unit}"

    def _filter(self, token: Token, current: str) -> str:
        if (url := css.url_of(token)) is not None:
            return f"url({link})" if (link := self.link(url, "filter")) else ""
        name, arguments = css.function(token), css.significant(css.children(token))
        if name in ("blur", "drop-shadow"):
            parts = [
                f"{quantity(part, LENGTHS):g}px"
                if part.type in ("number", "dimension") or css.function(part) == "calc"
                else colour(part, current)
                for part in arguments
            ]
        elif name == "hue-rotate":
            parts = [f"{quantity(part, ANGLES):g}rad" for part in arguments]
        elif name in ("brightness", "contrast", "grayscale", "invert", "opacity", "saturate", "sepia"):
            parts = [f"{quantity(part, SHARES):g}" for part in arguments]
        else:
            raise ValueError(name)
        return f"{name}({' '.join(parts)})"
