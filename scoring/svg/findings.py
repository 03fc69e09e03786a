from dataclasses import dataclass
from typing import Literal, NamedTuple

from scoring.svg.limits import MAX_FINDINGS

Kind = Literal["prohibited", "unsupported", "undrawable", "repaired"]
KINDS: tuple[Kind, ...] = ("prohibited", "unsupported", "undrawable", "repaired")

MISSING_XMLNS = "a missing xmlns declaration"
MISSING_XLINK = "a missing xmlns:xlink declaration"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    what: str  # in our own words only, so anyone may read it
    line: int | None
    quote: str = ""  # from the file, so only for its sender and staff

    def __str__(self) -> str:
        return f"{self.what}: {self.quote}" if self.quote else self.what


class Fault(NamedTuple):
    """A finding before its kind and line are known."""

    what: str
    quote: str = ""


class Findings:
    """Collects the first sighting of each fault. Kinds are capped apart, so that no flood hides a script."""

    def __init__(self) -> None:
        self._found: dict[Kind, dict[Fault, Finding]] = {kind: {} for kind in KINDS}

    def add(self, kind: Kind, what: str, line: int | None, quote: str = "") -> None:
        if len(self._found[kind]) < MAX_FINDINGS:
            quote = brief(quote)
            self._found[kind].setdefault(Fault(what, quote), Finding(kind, what, line, quote))

    def listed(self) -> tuple[Finding, ...]:
        return tuple(finding for kind in KINDS for finding in self._found[kind].values())


def brief(text: str, length: int = 40) -> str:
    """The author's text, made short and printable enough to quote in a message."""
    shown = "".join(character if character.isprintable() else " " for character in text[:length])
    return shown + "…" * (len(text) > length)
