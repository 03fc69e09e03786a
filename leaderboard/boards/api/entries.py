"""Drawings, and their scores with the verdicts behind them."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from arena.api import next_page
from leaderboard.api_pages import ById, ByValue, Name, Next, Number, given, newest_first
from leaderboard.boards.api.boards import BoardName
from leaderboard.boards.gallery import on_shelf
from leaderboard.boards.lookup import APPS, drawing_boards, find_board, is_filled
from leaderboard.evidence.gathering import scores_with_evidence
from leaderboard.paging import Cursor, by_value
from leaderboard.runs.models import Slot
from scoring import files
from submissions.models import Board, Contestant, Entry, Origin, Result
from submissions.schemas import Error, PublicId

router = Router(tags=["Entries and scores"])

Outcome = Literal["valid", "refused", "cut_off", "invalid"]
OWN = ["suite", "task", "origin", "demo", "attempt", "outcome", "status", "cost", "elements", "moves", "created_at"]
COLUMNS = [*OWN, "id", "public_id", "claimed_model", "author", "render_hash", "score__value"]
COLUMNS += ["contestant__name", "contestant__slug", "contestant__model"]
RESULT = ["value", "entry", "score", "board__slug", "board__demo", "entry__public_id", "entry__task"]
RESULT += ["entry__contestant__slug"]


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


class VerdictOut(BaseModel):
    judge: str = Field(examples=["x-ai/grok-4.3"])
    data: dict[str, Any] = Field(examples=[{"cat_likeness": 8, "aesthetic": 7, "technique": 7, "prompt_fidelity": 9}])
    reply: str = Field(description="The judge's raw reply. Empty for an import.")


class ScoreOut(BaseModel):
    board: str = Field(examples=["cats-v1-runs-3fa9c1"])
    demo: bool
    entry: str = Field(examples=["k3v9x2m7q4w8zt"])
    task: str = Field(examples=["minimal"])
    contestant_slug: str | None
    value: float = Field(examples=[7.75])
    engine: str | None = Field(None, description="Its hash. Null for an attempt that was not valid, which scores 0.")
    render_hash: str | None = None
    detail: dict[str, Any] = Field({}, description="The parts of the value.")
    verdicts: list[VerdictOut] = []


class EntryDetail(EntryOut):
    mock: bool = Field(description="Its value is a placeholder from a site with no judge.")
    reason: str = Field(description="Why it failed, or why it is not valid.")
    reply: str | None = Field(description="A model's raw reply. An upload's own file is private.")
    call: dict[str, Any] = Field(description="The record of the call that produced it.")
    machine: dict[str, Any] | None = Field(description="The machine report.")
    scores: list[ScoreOut] = Field(description="One for each board that it is on.")


class EntryList(BaseModel):
    results: list[EntryOut]
    next: Next


class ScoreList(BaseModel):
    results: list[ScoreOut]
    next: Next


class EntryFilter(ById):
    suite: Name | None = None
    task: Name | None = None
    origin: Literal["upload", "run", "import"] | None = None
    outcome: Outcome | None = None
    contestant: Name | None = Field(None, description="Its slug.")
    run: Number | None = Field(None, description="Its id.")
    demo: bool | None = Field(None, description="By default the demo is listed only while there is nothing real.")


class ScoreFilter(ByValue):
    board: BoardName
    task: Name | None = None
    contestant: Name | None = Field(None, description="Its slug.")


def describe(site: str, row: dict[str, Any]) -> dict[str, Any]:
    public_id, upload = row["public_id"], row["origin"] == Origin.UPLOAD
    return {
        **row,
        "id": public_id,
        "contestant": row["contestant__name"] or row["claimed_model"] or Entry.UNNAMED,
        "contestant_slug": row["contestant__slug"],
        "model": row["contestant__model"],
        "self_reported": upload,
        "value": row["score__value"] if row["outcome"] == Entry.Outcome.VALID else 0,
        # Written out, since reversing two URLs for each row would be a third of the request.
        "url": f"{site}{'entries' if upload else 'attempts'}/{public_id}/",
        "image_url": f"{site}entries/{public_id}/picture.png" if row["render_hash"] else None,
    }


def describe_results(rows: list[Any]) -> list[dict[str, Any]]:
    scores = scores_with_evidence(row[2] for row in rows)
    names = ["board", "demo", "entry", "task", "contestant_slug"]
    return [
        {**scores.get(score, {}), "value": value, **dict(zip(names, rest, strict=True))}
        for value, _, score, *rest in rows
    ]


def by_contestant(slug: str) -> QuerySet[Entry]:
    return Entry.objects.filter(contestant=Contestant.objects.filter(slug=slug).values("pk")[:1])


def boards_for(where: EntryFilter) -> list[Board]:
    """Those that can hold a match. Unless asked, the demo stands in only where there is nothing real."""
    filled = list(filter(is_filled, drawing_boards()))
    demo = all(board.demo for board in filled) if where.demo is None else where.demo
    return [
        board
        for board in filled
        if board.demo == demo
        and where.suite in {None, board.suite}
        and where.origin in {None, board.origin}
        and where.task in {None, *board.setup["tasks"]}
    ]


def candidates(where: EntryFilter) -> QuerySet[Entry]:
    """A page from each of the gallery's shelves, so that a rare match costs no more than a common one."""
    if not (boards := boards_for(where)):
        return Entry.objects.none()
    entries = Entry.objects.listed().filter(demo=boards[0].demo, **given(task=where.task, pk__lt=where.cursor))
    if where.contestant or where.run:
        slots = Slot.objects.filter(run=where.run).values("entry") if where.run else None
        entries = entries.filter(pk__in=by_contestant(where.contestant)) if where.contestant else entries
        chosen = given(pk__in=slots, suite=where.suite, origin=where.origin, outcome=where.outcome)
        return entries.filter(**chosen).exclude(suite=APPS)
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


@router.get("/entries/{id}", response=EntryDetail)
def get_entry(request: HttpRequest, id: Path[PublicId]) -> dict[str, Any]:
    """A drawing with everything behind its scores. An app is at /apps/artifacts."""
    drawings = Entry.objects.public().exclude(suite=APPS)
    entry = get_object_or_404(drawings.select_related("report", "score__engine"), public_id=id)
    row = get_object_or_404(drawings.values(*COLUMNS), pk=entry.pk)
    has_reply = entry.raw_hash and entry.origin != Origin.UPLOAD
    return {
        **describe(request.build_absolute_uri("/"), row),
        "mock": entry.mock,
        "reason": entry.public_reason,
        "reply": files.get(entry.raw_hash).decode() if has_reply else None,
        "call": entry.call,
        "machine": entry.report and entry.report.data,
        "scores": describe_results(list(entry.results.order_by("pk").values_list(*RESULT))),
    }


@router.get("/scores", response={200: ScoreList, 404: Error})
def list_scores(request: HttpRequest, where: Query[ScoreFilter]) -> dict[str, Any]:
    """The scores that count on a drawing board, the best first, each with its engine and verdicts."""
    board = find_board(where.board)
    results = Result.objects.filter(board=board, ranked=True, **given(entry__task=where.task))
    if where.contestant:
        results = results.filter(entry__in=by_contestant(where.contestant))
    if where.task not in {None, *board.setup["tasks"]} or (where.contestant and board.origin == Origin.UPLOAD):
        results = results.none()
    found = by_value(results.values_list(*RESULT), Cursor.parse(where.cursor), where.page_size + 1)
    more = next_page(request, str(Cursor(*found[-2][:2]))) if len(found) > where.page_size else None
    return {"results": describe_results(found[: where.page_size]), "next": more}
