"""CSS custom properties."""

import re

from scoring.svg import css
from scoring.svg.css import Token
from scoring.svg.limits import MAX_CSS_DEPTH, MAX_VARIABLE_BYTES, Allowance
from scoring.svg.refusal import Refusal

VAR = re.compile(r"var\(", re.I)


class Scope:
    """The variables that an element declares, and through `parent` those that it inherits."""

    def __init__(self, declared: dict[str, str], parent: "Scope | None", steps: Allowance) -> None:
        self.declared = declared
        self.parent = parent
        self.steps = steps
        self._values: dict[str, str | None] = {}
        self._substituted: dict[str, str | None] = {}
        self.room: Allowance = parent.room if parent else _room()

    def substitute(self, text: str, depth: int = 0) -> str | None:
        """The text with each var() replaced, or None if one has no value."""
        if not VAR.search(text):
            return text
        if text not in self._substituted:
            self.steps.spend(len(text) / 4)
            try:
                self._substituted[text] = self._replace(css.tokenize(text), depth).strip()
            except KeyError:
                self._substituted[text] = None
        return self._substituted[text]

    def _replace(self, tokens: list[Token], depth: int) -> str:
        if depth > MAX_CSS_DEPTH:
            raise Refusal(
                "too_complex", f"The drawing's CSS variables are more than {MAX_CSS_DEPTH} levels deep. Use fewer."
            )
        return "".join(self._token(token, depth) for token in tokens)

    def _token(self, token: Token, depth: int) -> str:
        name, inner = css.function(token), css.children(token)
        if name == "var":
            variable, *fallback = css.split(inner)
            value = self._value(css.text_of(variable), depth + 1)
            if value is None and not fallback:
                raise KeyError(variable)
            value = self._replace(inner[len(variable) + 1 :], depth + 1) if value is None else value
            self.room.spend(len(value) + 1)
            return f" {value} "
        if inner and (name or token.type == "() block"):
            return f"{name}({self._replace(inner, depth + 1)})"
        return token.serialize()

    def _value(self, name: str, depth: int) -> str | None:
        scope: Scope | None = self
        while scope and scope.declared.get(name, "inherit") in ("inherit", "unset"):
            scope = scope.parent
        if scope is None or scope.declared[name] == "initial":
            return None
        if name not in scope._values:
            scope._values[name] = None  # what a variable that needs itself will find
            scope._values[name] = scope.substitute(scope.declared[name], depth)
        return scope._values[name]


def _room() -> Allowance:
    return Allowance(
        MAX_VARIABLE_BYTES,
        f"The drawing's CSS variables expand to more than {MAX_VARIABLE_BYTES // 1024} KB. Write the values out.",
    )
