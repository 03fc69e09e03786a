"""The shapes of the arena's API."""

from datetime import datetime
from typing import Literal

from ninja import Field, Schema

Choice = Literal["left", "right", "tie", "both_bad"]


class PoolChoice(Schema):
    suite: str = Field("", pattern=r"^[a-z0-9_-]*$", max_length=40, examples=["cats"])
    demo: bool | None = Field(None, deprecated=True, description="Ignored: samples are in the ordinary pools.")


class Picture(Schema):
    image_url: str
    animation_url: str | None = Field(description="For an animated task: a PNG that moves if the drawing does.")


class DealtBallot(Schema):
    ballot: str = Field(description="Opaque. It counts once.")
    expires_in: int = Field(description="Seconds.", examples=[3600])
    suite: str = Field(examples=["cats"])
    task: str = Field(examples=["minimal"])
    prompt: str
    left: Picture
    right: Picture


class MarkedBallot(Schema):
    ballot: str = Field(max_length=1000)
    choice: Choice


class RevealedSide(Schema):
    entry: str = Field(examples=["k3v9x2m7q4w8zt"])
    url: str
    contestant: str
    model: str | None = Field(description="The API id. An upload has none.")
    self_reported: bool
    score: float | None = Field(description="The judges' score.", examples=[7.5])
    board: str | None = Field(description="The board that the score is from.", examples=["cats-v1-runs-3fa9c1"])
    maximum: int | None = Field(examples=[10])
    mock: bool
    elo: float = Field(examples=[1516])
    change: float = Field(examples=[16])
    games: int


class Reveal(Schema):
    counted: bool = Field(description="False if staff have excluded this voter.")
    left: RevealedSide | None = Field(description="Null if the drawing has just been withdrawn.")
    right: RevealedSide | None


class CrowdStanding(Schema):
    id: int = Field(description="Names this standing in the vote log.")
    contestant: str = Field(description="A contestant's name, or the name typed with an upload.")
    model: str | None = Field(description="The API id. An upload has none.")
    entry: str | None = Field(description="The upload's id.")
    self_reported: bool
    elo: float = Field(examples=[1516])
    games: int
    both_bad: int
    rating: float | None = Field(description="Bradley-Terry. Null for an upload, and until a refit has votes for it.")
    low: float | None
    high: float | None
    rank_low: int | None
    rank_high: int | None
    provisional: bool | None


class CrowdStandings(Schema):
    suite: str
    votes: int = Field(description="Those that count.")
    excluded_votes: int
    fitted_at: datetime | None
    results: list[CrowdStanding] = Field(description="By Elo, best first.")
    next: str | None


class LoggedSide(Schema):
    standing: int = Field(description="Whose Elo it moved.")
    entry: str | None = Field(description="Null unless the entry is listed.")
    contestant: str | None = Field(description="Null for an upload, and unless the entry is listed.")


class LoggedVote(Schema):
    id: int
    suite: str
    task: str
    choice: Choice
    excluded: bool
    created_at: datetime
    left: LoggedSide
    right: LoggedSide


class LoggedVotes(Schema):
    results: list[LoggedVote] = Field(description="Oldest first, which is the order that Elo is replayed in.")
    next: str | None
