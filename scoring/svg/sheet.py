"""A drawing's style sheets, as a flat list of the rules that apply on a screen."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.svg import css, media
from scoring.svg.css import Token
from scoring.svg.limits import MAX_SELECTOR_LENGTH, MAX_SELECTORS, Allowance
from scoring.svg.refusal import Refusal
from scoring.svg.selectors import Selectors
from scoring.svg.tree import Element

UNLAYERED = 1 << 30


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool = False


class StyleRule(NamedTuple):
    selector: str
    declarations: list[Declaration]
    layer: int


class StyleSheet:
    def __init__(self) -> None:
        self.rules: list[StyleRule] = []
        self.keyframes: dict[str, dict[str, dict[float, str]]] = {}  # by animation, property and offset
        self.initial: dict[str, str] = {}  # of variables registered with @property
        self.definitions: list[Token] = []  # the at-rules behind those two
        self._selectors: Selectors | None = None
        self._layers: dict[str, int] = {}
        self._room = Allowance(
            MAX_SELECTORS, f"The drawing has more than {MAX_SELECTORS:,} CSS selectors. Merge or remove some rules."
        )

    def add(self, style: Element, text: str) -> None:
        """Adds the text of a style element."""
        if style.get("type", "").lower() in ("", "text/css") and media.applies(css.tokenize(style.get("media", ""))):
            self._read(css.rules(css.tokenize(text)), "", UNLAYERED)

    def matches(self, root: Element, steps: Allowance) -> Iterator[tuple[Element, list[StyleRule]]]:
        """Each element with its rules, weakest first."""
        return ((element, rules) for element, pseudo, rules in self.all_matches(root, steps) if not pseudo)

    def all_matches(self, root: Element, steps: Allowance) -> Iterator[tuple[Element, str | None, list[StyleRule]]]:
        """The same, with `before` and `after` too."""
        if not self.rules:
            return
        if self._selectors is None:
            self._selectors = Selectors(root, steps)
            for rule in self.rules:
                self._selectors.add(rule.selector, rule)
        for element, found in self._selectors.matches(root):
            for pseudo in dict(found):
                rules = [rule for own, rule in found if own == pseudo]
                yield element, pseudo, sorted(rules, key=lambda rule: rule.layer)

    def _read(self, nodes: list[Token], selector: str, layer: int) -> None:
        if selector and (own := declarations(nodes)):
            self._room.spend(selector.count(",") + 1)
            self.rules.append(StyleRule(selector, own, layer))
        for node in nodes:
            if node.type == "qualified-rule":
                self._read(css.contents(node.content), _nested(node.prelude, selector), layer)
            elif node.type == "at-rule":
                self._at_rule(node, selector, layer)

    def _at_rule(self, node: Token, selector: str, layer: int) -> None:
        kind, name, inner = node.lower_at_keyword, css.text_of(node.prelude), css.contents(node.content or [])
        if kind == "layer":
            ranks = [self._layers.setdefault(part.strip(), len(self._layers)) for part in name.split(",")]
            self._read(inner, selector, ranks[0])
        elif kind in ("media", "supports"):
            if media.applies(node.prelude, supports=kind == "supports"):
                self._read(inner, selector, layer)
        elif kind == "property":
            self.definitions.append(node)
            descriptors = {own.name: own.value for own in declarations(inner)}
            self.initial[name] = descriptors.get("initial-value", "initial")
        elif kind in ("keyframes", "-webkit-keyframes"):
            self.definitions.append(node)
            self.keyframes[name.strip('"')] = self._keyframes(inner)

    def _keyframes(self, frames: list[Token]) -> dict[str, dict[float, str]]:
        tracks: dict[str, dict[float, str]] = {}
        for frame in (frame for frame in frames if frame.type == "qualified-rule"):
            own = {name: value for name, value, _ in declarations(css.contents(frame.content)) if name[:2] != "--"}
            for token in frame.prelude:
                offset = token.value if token.type == "percentage" else {"from": 0, "to": 100}.get(css.keyword(token))
                if offset is not None and 0 <= offset <= 100:
                    for name, value in own.items():
                        tracks.setdefault(name, {})[offset / 100] = value
        return tracks


def declarations(nodes: list[Token]) -> list[Declaration]:
    return [
        Declaration(
            node.name if node.name.startswith("--") else node.lower_name, css.text_of(node.value), node.important
        )
        for node in nodes
        if node.type == "declaration"
    ]


def _nested(prelude: list[Token], parent: str) -> str:
    """The selector list, with a parent rule's selector in place of each `&`."""
    parts = []
    for tokens in css.split(prelude):
        text, outer = css.text_of(tokens), f":is({parent})" if parent else ":root"
        if parent and "&" not in text:
            text = f"& {text}"
        if len(text) + text.count("&") * len(outer) > MAX_SELECTOR_LENGTH:
            raise Refusal(
                "too_complex", f"A CSS selector is longer than {MAX_SELECTOR_LENGTH:,} characters. Shorten it."
            )
        parts.append(text.replace("&", outer))
    return ", ".join(parts)
