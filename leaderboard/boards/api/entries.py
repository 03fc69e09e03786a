"""Listing drawings."""

from datetime import UTC, datetime
from itertools import product
from typing import Any, Literal

from django.db.models import Count, Min, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from ninja import Query, Router
from pydantic import BaseModel, Field, field_validator

from leaderboard.api_pages import ById, Name, Next, Number, given, newest_first
from leaderboard.boards.gallery import origins_on, shown_boards
from leaderboard.tracks import claimed_suites
from submissions.models import Board, Contestant, Entry, Origin, Result
from submissions.models.entries import EntryQuerySet

router = Router(tags=["Entries and scores"])

Outcome = Literal["valid", "refused", "cut_off", "invalid"]
OWN = ["suite", "task", "origin", "sample", "attempt", "outcome", "status", "cost", "elements", "moves", "created_at"]
COLUMNS = [*OWN, "id", "public_id", "claimed_model", "author", "render_hash", "score__value"]
COLUMNS += ["contestant__name", "contestant__slug", "contestant__model", "board"]


class EntryOut(BaseModel):
    id: str = Field(examples=["k3v9x2m7q4w8zt"])
    suite: str = Field(examples=["cats"])
    task: str = Field(examples=["minimal"])
    origin: Literal["upload", "run", "import"]
    demo: bool = Field(description="It is a sample.")
    contestant: str = Field(examples=["openai/gpt-5.5@high"])
    contestant_slug: str | None
    model: str | None = Field(description="The API id. Null for an upload.", examples=["openai/gpt-5.5"])
    self_reported: bool = Field(description="The names were typed by an uploader.")
    author: str
    attempt: int | None = Field(examples=[1])
    status: Literal["queued", "judging", "scored", "failed"]
    outcome: Outcome
    value: float | None = Field(description="Its newest: of 100 for a pelican, of 10 from a panel.")
    board: str | None = Field(description="The slug of the board that the value is on.")
    cost: float | None = Field(description="USD billed for producing it, where known.", examples=[0.031])
    elements: int | None = Field(examples=[41])
    moves: bool | None = Field(description="Whether it moves in Chromium, once checked.")
    created_at: datetime
    url: str
    image_url: str | None


class EntryList(BaseModel):
    results: list[EntryOut]
    next: Next


class EntryFilter(ById):
    suite: Name | None = None
    task: Name | None = None
    origin: Literal["upload", "run", "import"] | None = None
    outcome: Outcome | None = None
    contestant: Name | None = Field(None, description="Its slug.")
    run: Number | None = Field(None, description="Its id.")
    model: str | None = Field(None, min_length=1, max_length=200, description="An API id, at any effort or harness.")
    since: datetime | None = Field(None, description="Made on or after this date or time. UTC, unless it says.")
    demo: bool | None = Field(None, description="Whether it is a sample.")

    @field_validator("since")
    @classmethod
    def in_utc(cls, since: datetime | None) -> datetime | None:
        if since and not 1970 <= since.year < 9999:
            raise ValueError("the year must be from 1970 to 9998")
        return since.replace(tzinfo=since.tzinfo or UTC) if since else None


def as_rows(entries: QuerySet[Entry]) -> QuerySet[Any]:
    """What `describe` takes."""
    newest = Result.objects.filter(entry=OuterRef("pk")).order_by("-pk").values("board__slug")[:1]
    return entries.annotate(board=Subquery(newest)).values(*COLUMNS)


def describe(site: str, row: dict[str, Any]) -> dict[str, Any]:
    public_id, upload = row["public_id"], row["origin"] == Origin.UPLOAD
    return {
        **row,
        "id": public_id,
        "demo": row["sample"],
        "contestant": row["contestant__name"] or row["claimed_model"] or Entry.UNNAMED,
        "contestant_slug": row["contestant__slug"],
        "model": row["contestant__model"],
        "self_reported": upload,
        "value": row["score__value"] if row["outcome"] == Entry.Outcome.VALID else 0,
        "url": site + reverse("entry" if upload else "attempt", args=[public_id])[1:],
        "image_url": site + reverse("entry-image", args=[public_id, "picture"])[1:] if row["render_hash"] else None,
    }


def by_contestant(slug: str) -> QuerySet[Entry]:
    # Joined to a large board's results, SQLite would read every entry there, and miss the 1.5 times target.
    return Entry.objects.filter(contestant=Contestant.objects.filter(slug=slug).values("pk")[:1])


def boards_for(where: EntryFilter) -> list[Board]:
    """Those that can hold a match."""
    return [
        board
        for board in shown_boards()
        if where.suite in {None, board.suite}
        and where.origin in {None, *origins_on(board)}
        and where.task in {None, *board.setup["tasks"]}
    ]


def ordered_parts(entries: EntryQuerySet, boards: list[Board], where: EntryFilter) -> list[EntryQuerySet]:
    """The entries in as few parts as an index can give in order."""
    if not (where.origin or where.outcome or where.task):
        return [entries.newest_with("suite", suite) for suite in {board.suite for board in boards}]
    outcomes = [where.outcome] if where.outcome else Entry.Outcome.values
    kinds = {
        kind
        for board in boards
        for kind in product([board.suite], [where.origin] if where.origin else origins_on(board), outcomes)
    }
    return [entries.newest_of_kind(*kind) for kind in kinds]


def candidates(where: EntryFilter) -> QuerySet[Entry]:
    """Enough entries to fill the page."""
    if not (boards := boards_for(where)):
        return Entry.objects.none()
    entries = Entry.objects.listed().filter(**given(sample=where.demo, task=where.task, pk__lt=where.cursor))
    if where.since:
        # Unbounded by the first id, the search goes back through every entry, and misses the 50 ms target.
        recent = Entry.objects.filter(created_at__gte=where.since).aggregate(size=Count("pk"), first=Min("pk"))
        if not recent["size"]:
            return Entry.objects.none()
        entries = entries.filter(created_at__gte=where.since, pk__gte=recent["first"])
    if where.contestant or where.model or where.run or where.demo:
        if where.contestant or where.model:
            contestants = Contestant.objects.filter(**given(slug=where.contestant, model=where.model))
            entries = entries.filter(contestant__in=contestants)
        if where.run:
            entries = entries.filter(pk__in=Entry.objects.filter(slots__run=where.run))
        if where.demo:
            # True of whatever is listed. The index of samples needs it said, to meet the 50 ms target.
            entries = entries.filter(wants_listing=True)
        chosen = given(suite=where.suite, origin=where.origin, outcome=where.outcome)
        return entries.filter(**chosen).exclude(suite__in=claimed_suites())
    pages = [part.values("pk")[: where.page_size + 1] for part in ordered_parts(entries, boards, where)]
    first, *others = (Entry.objects.filter(pk__in=page).values("pk") for page in pages)
    return Entry.objects.filter(pk__in=first.union(*others, all=True))


@router.get("/entries", response=EntryList)
def list_entries(request: HttpRequest, where: Query[EntryFilter]) -> dict[str, Any]:
    """Scored drawings, the newest first. Unlisted uploads and repeats of a picture are left out."""
    page, following = newest_first(request, as_rows(candidates(where)), where)
    site = request.build_absolute_uri("/")
    return {"results": [describe(site, row) for row in page], "next": following}
