from dataclasses import dataclass
from typing import Literal

from scoring.svg.limits import MAX_FINDINGS

Kind = Literal["prohibited", "unsupported", "undrawable", "repaired"]
KINDS: tuple[Kind, ...] = ("prohibited", "unsupported", "undrawable", "repaired")

MISSING_XMLNS = "a missing xmlns declaration"
MISSING_XLINK = "a missing xmlns:xlink declaration"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    what: str
    line: int | None


class Findings:
    """Collects the first sighting of each fault. Kinds are capped apart, so that no flood hides a script."""

    def __init__(self) -> None:
        self._lines: dict[Kind, dict[str, int | None]] = {kind: {} for kind in KINDS}

    def add(self, kind: Kind, what: str, line: int | None) -> None:
        if len(self._lines[kind]) < MAX_FINDINGS:
            self._lines[kind].setdefault(what, line)

    def listed(self) -> tuple[Finding, ...]:
        return tuple(Finding(kind, what, line) for kind in KINDS for what, line in self._lines[kind].items())


def brief(text: str, length: int = 40) -> str:
    """The author's text, made short and printable enough to quote in a message."""
    shown = "".join(character if character.isprintable() else " " for character in text[:length])
    return shown + "…" * (len(text) > length)
