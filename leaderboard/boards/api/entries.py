"""Listing drawings."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from leaderboard.api_pages import ById, Name, Next, Number, given, newest_first
from leaderboard.boards.gallery import on_shelf
from leaderboard.boards.lookup import drawing_boards, is_filled
from leaderboard.tracks import claimed_suites
from submissions.models import Board, Contestant, Entry, Origin

router = Router(tags=["Entries and scores"])

Outcome = Literal["valid", "refused", "cut_off", "invalid"]
OWN = ["suite", "task", "origin", "sample", "attempt", "outcome", "status", "cost", "elements", "moves", "created_at"]
COLUMNS = [*OWN, "id", "public_id", "claimed_model", "author", "render_hash", "score__value"]
COLUMNS += ["contestant__name", "contestant__slug", "contestant__model"]


class EntryOut(BaseModel):
    id: str = Field(examples=["k3v9x2m7q4w8zt"])
    suite: str = Field(examples=["cats"])
    task: str = Field(examples=["minimal"])
    origin: Literal["upload", "run", "import"]
    demo: bool = Field(description="Its scores are Development Mock Scores.")
    contestant: str = Field(examples=["openai/gpt-5.5@high"])
    contestant_slug: str | None
    model: str | None = Field(description="The API id. Null for an upload.", examples=["openai/gpt-5.5"])
    self_reported: bool = Field(description="The names were typed by an uploader.")
    author: str
    attempt: int | None = Field(examples=[1])
    status: Literal["queued", "judging", "scored", "failed"]
    outcome: Outcome
    value: float | None = Field(description="Its newest: of 100 for a pelican, of 10 from a panel.")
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
    demo: bool | None = Field(None, description="Whether it is a sample.")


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
        # Written out, since reversing two URLs for each row would be a third of the request.
        "url": f"{site}{'entries' if upload else 'attempts'}/{public_id}/",
        "image_url": f"{site}entries/{public_id}/picture.png" if row["render_hash"] else None,
    }


def by_contestant(slug: str) -> QuerySet[Entry]:
    return Entry.objects.filter(contestant=Contestant.objects.filter(slug=slug).values("pk")[:1])


def boards_for(where: EntryFilter) -> list[Board]:
    """Those that can hold a match."""
    filled = list(filter(is_filled, drawing_boards()))
    return [
        board
        for board in filled
        if where.suite in {None, board.suite}
        and where.origin in {None, board.origin}
        and where.task in {None, *board.setup["tasks"]}
    ]


def candidates(where: EntryFilter) -> QuerySet[Entry]:
    """A page from each of the gallery's shelves, so that a rare match costs no more than a common one."""
    if not (boards := boards_for(where)):
        return Entry.objects.none()
    entries = Entry.objects.listed().filter(**given(sample=where.demo, task=where.task, pk__lt=where.cursor))
    if where.contestant or where.run:
        in_run = Entry.objects.filter(slots__run=where.run) if where.run else None
        entries = entries.filter(pk__in=by_contestant(where.contestant)) if where.contestant else entries
        chosen = given(pk__in=in_run, suite=where.suite, origin=where.origin, outcome=where.outcome)
        return entries.filter(**chosen).exclude(suite__in=claimed_suites())
    outcomes = [where.outcome] if where.outcome else Entry.Outcome.values
    shelves = {(board.suite, board.origin, outcome) for board in boards for outcome in outcomes}
    pages = [on_shelf(entries, *shelf).values("pk")[: where.page_size + 1] for shelf in shelves]
    first, *others = (Entry.objects.filter(pk__in=page).values("pk") for page in pages)
    return Entry.objects.filter(pk__in=first.union(*others, all=True))


@router.get("/entries", response=EntryList)
def list_entries(request: HttpRequest, where: Query[EntryFilter]) -> dict[str, Any]:
    """Scored drawings, the newest first. Unlisted uploads and repeats of a picture are left out."""
    page, following = newest_first(request, candidates(where).values(*COLUMNS), where)
    site = request.build_absolute_uri("/")
    return {"results": [describe(site, row) for row in page], "next": following}
