"""Reading CSS with tinycss2, and removing from it what is not allowed."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import tinycss2

from scoring.svg.allowlist import INERT_FAMILIES, PROPERTIES, UNDRAWABLE_PROPERTIES, words
from scoring.svg.findings import Fault, Findings, Kind
from scoring.svg.limits import MAX_CSS_BLOCKS, MAX_CSS_DEPTH
from scoring.svg.refusal import Refusal

Token: TypeAlias = Any  # tinycss2 has no type annotations

GROUP_RULES = words("media supports layer keyframes -webkit-keyframes property")
INERT_RULES = words("charset namespace page -moz-keyframes -o-keyframes -ms-keyframes")
UNDRAWABLE_RULES = words("font-face container scope starting-style")
IMAGE_FUNCTIONS = words("image image-set -webkit-image-set cross-fade -webkit-cross-fade src")
# XML cannot hold these, but a CSS escape can spell them.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tokenize(text: str) -> list[Token]:
    tokens = tinycss2.parse_component_value_list(text, skip_comments=True)
    level = tokens
    for _ in range(MAX_CSS_DEPTH):
        if not (level := [child for token in level for child in children(token)]):
            return tokens
    raise Refusal("too_complex", f"The drawing's CSS nests brackets more than {MAX_CSS_DEPTH} deep. Simplify it.")


def check_blocks(sheet: str) -> None:
    if sheet.count("{") > MAX_CSS_BLOCKS:
        message = f"A style sheet has more than {MAX_CSS_BLOCKS:,} blocks. Merge or remove some rules."
        raise Refusal("too_complex", message)


def terms(text: str) -> list[Token]:
    return significant(tokenize(text))


def significant(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.type != "whitespace"]


def children(token: Token) -> list[Token]:
    return getattr(token, "arguments", None) or getattr(token, "content", None) or []


def walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        if inner := children(token):
            yield from walk(inner)


def split(tokens: Iterable[Token], separator: str = ",") -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "literal" and token.value == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def keyword(token: Token) -> str:
    return token.lower_value if token.type == "ident" else ""


def function(token: Token) -> str:
    return token.lower_name if token.type == "function" else ""


def text_of(tokens: Iterable[Token]) -> str:
    return tinycss2.serialize(tokens).strip(" \t\n")


def url_of(token: Token) -> str | None:
    """The address in a url(), however it is quoted."""
    if token.type == "url":
        return token.value.strip()
    if function(token) == "url":
        return next((argument.value.strip() for argument in token.arguments if argument.type == "string"), "")
    return None


def rules(tokens: list[Token]) -> list[Token]:
    return tinycss2.parse_stylesheet(tokens, skip_whitespace=True)


def contents(tokens: list[Token]) -> list[Token]:
    """The declarations and nested rules of a block or a style attribute."""
    nodes: list[Token] = []
    # Statement by statement, because tinycss2 takes quadratic time to back out of a long run of broken ones.
    for statement in _statements(tokens):
        nodes += tinycss2.parse_blocks_contents(statement, skip_whitespace=True)
    return nodes


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.type == "{} block" or (token.type == "literal" and token.value == ";"):
            yield tokens[start:end]
            start = end
    yield tokens[start:]


def prohibited_url(url: str) -> Fault | None:
    if not url or url.startswith("#"):
        return None
    scheme = "".join(url[:40].split()).lower()
    if scheme.startswith(("javascript:", "vbscript:")):
        return Fault("a script in a link")
    return Fault("an embedded image or file") if scheme.startswith("data:") else Fault("an external reference", url)


def prohibited_in(tokens: list[Token]) -> Fault | None:
    for token in walk(tokens):
        if (url := url_of(token)) and (fault := prohibited_url(url)):
            return fault
        if function(token) in IMAGE_FUNCTIONS:
            return Fault("an image in CSS")
        if function(token) == "expression":
            return Fault("a script in CSS")
    return None


def is_broken(tokens: list[Token]) -> bool:
    """Whether they hold an error, or an escape that would not survive being written out."""
    if any(token.type == "error" for token in walk(tokens)):
        return True
    text = text_of(tokens)
    return "\\" in text and tokenize(text + ";")[-1] != ";"


class Cleaner:
    """Sanitizes the CSS that starts on one line of a file. A fault takes only its own declaration or rule with it."""

    def __init__(self, findings: Findings, line: int | None) -> None:
        self.findings = findings
        self.line = line

    def sheet(self, text: str) -> str:
        check_blocks(text)
        return "\n".join(self._clean(rules(tokenize(text))))

    def declarations(self, text: str) -> str:
        return " ".join(self._clean(node for node in contents(tokenize(text)) if node.type == "declaration"))

    def _clean(self, nodes: Iterable[Token], *, descriptors: bool = False) -> Iterator[str]:
        for node in nodes:
            if node.type == "declaration":
                text = self._declaration(node, descriptors)
            elif node.type == "at-rule":
                text = self._at_rule(node)
            else:
                text = self._block("", node) if node.type == "qualified-rule" else ""
            if text and not NOT_XML.search(text):
                yield text

    def _declaration(self, node: Token, descriptor: bool) -> str:
        name = node.name if node.name.startswith("--") else node.lower_name
        if name.startswith("-webkit-") and name[8:] in PROPERTIES:
            name = name[8:]
        if fault := prohibited_in(node.value):
            return self._report(node, "prohibited", *fault)
        if name in UNDRAWABLE_PROPERTIES:
            if text_of(node.value) not in ("none", "0"):
                self._report(node, "undrawable", f"the CSS property {name}")
        elif not (name in PROPERTIES or name.startswith("--") or descriptor):
            if name.partition("-")[0] in INERT_FAMILIES:
                return ""
            return self._report(node, "unsupported", "an unknown CSS property", name)
        if is_broken(node.value):
            return self._report(node, "unsupported", "an unreadable CSS value", name)
        return f"{tinycss2.serialize_identifier(name)}: {text_of(node.value)}{' !important' * node.important};"

    def _at_rule(self, node: Token) -> str:
        name = node.lower_at_keyword
        if name == "import":
            return self._report(node, "prohibited", "an @import of an external style sheet")
        if name in GROUP_RULES:
            return self._block(f"@{name} ", node)
        inner = node.content or []
        if name == "font-face":  # a font that is embedded is no reference
            inner = [token for token in inner if not (url_of(token) or "").startswith("data:")]
        if fault := prohibited_in(inner):
            return self._report(node, "prohibited", *fault)
        if name in INERT_RULES:
            return ""
        if name in UNDRAWABLE_RULES:
            return self._report(node, "undrawable", f"@{name}")
        return self._report(node, "unsupported", "an unknown CSS rule", f"@{name}")

    def _block(self, opening: str, node: Token) -> str:
        body = " ".join(self._clean(contents(node.content or []), descriptors=opening == "@property "))
        if fault := prohibited_in(node.prelude):
            return self._report(node, "prohibited", *fault)
        if is_broken(node.prelude):
            return ""
        head = opening + text_of(node.prelude)
        return f"{head};" if node.content is None else f"{head} {{ {body} }}"

    def _report(self, node: Token, kind: Kind, what: str, quote: str = "") -> str:
        self.findings.add(kind, what, self.line and self.line + node.source_line - 1, quote)
        return ""
