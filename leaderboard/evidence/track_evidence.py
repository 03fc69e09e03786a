"""What a track other than drawings supplies, so that its boards have snapshots and bundles."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils.module_loading import import_string

from leaderboard.tracks import track_of

if TYPE_CHECKING:
    from leaderboard.evidence.records import Evidence, Json, ResultValue


class BoardState(NamedTuple):
    """A board as it is now: its rules, and the results that count, by entry id."""

    setup: dict[str, Any]
    results: dict[int, "ResultValue"]


class TrackEvidence(ABC):
    # Snapshots and bundles record this name. A change to any figure needs a new one, with the old code kept.
    arithmetic: str
    picture_suffix: str
    snapshot_template: str
    # The keys of each row's `figures`.
    columns: list[str]

    def __init__(self, suite: str) -> None:
        self.suite = suite

    @abstractmethod
    def state(self) -> BoardState: ...

    @abstractmethod
    def complete(self, evidence: dict[int, "Evidence"], setup: "Json") -> None:
        """Add what only the track knows to each entry's evidence."""

    @abstractmethod
    def recompute(self, evidence: "Evidence", engine: "Json", setup: "Json") -> tuple[float, "Json"]:
        """The value and the parts that the evidence earns, without a database. Raises Altered."""

    @abstractmethod
    def rows(self, results: Iterable["ResultValue"], setup: "Json") -> list["Json"]:
        """In rank order, without a database."""


def evidence_of_track(suite: str) -> TrackEvidence | None:
    """None for a drawing suite."""
    track = track_of(suite)
    return import_string(track.evidence)(suite) if track else None
