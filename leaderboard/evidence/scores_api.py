"""Scores with the verdicts behind them."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from arena.api import next_page
from leaderboard.api_pages import ByValue, Name, Next, given
from leaderboard.boards.api.boards import BoardName
from leaderboard.boards.api.entries import EntryOut, as_rows, by_contestant, describe
from leaderboard.boards.lookup import find_board
from leaderboard.evidence.gathering import scores_with_evidence
from leaderboard.paging import Cursor, by_value
from leaderboard.tracks import claimed_suites
from scoring import files
from submissions.errors import Declined
from submissions.models import Entry, Origin, Result
from submissions.models.suites import WITHHELD, is_private
from submissions.schemas import Error, PublicId

router = Router(tags=["Entries and scores"])

RESULT = ["value", "entry", "score", "board__slug", "board__mock", "entry__public_id", "entry__task"]
RESULT += ["entry__contestant__slug"]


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


class ScoreList(BaseModel):
    results: list[ScoreOut]
    next: Next


class ScoreFilter(ByValue):
    board: BoardName
    task: Name | None = None
    contestant: Name | None = Field(None, description="Its slug.")


def describe_results(rows: list[Any]) -> list[dict[str, Any]]:
    scores = scores_with_evidence(row[2] for row in rows)
    names = ["board", "demo", "entry", "task", "contestant_slug"]
    return [
        {**scores.get(score, {}), "value": value, **dict(zip(names, rest, strict=True))}
        for value, _, score, *rest in rows
    ]


@router.get("/entries/{id}", response=EntryDetail)
def get_entry(request: HttpRequest, id: Path[PublicId]) -> dict[str, Any]:
    """A drawing with everything behind its scores. An app is at /apps/artifacts."""
    drawings = Entry.objects.public().exclude(suite__in=claimed_suites())
    entry = get_object_or_404(drawings.select_related("report", "score__engine"), public_id=id)
    row = get_object_or_404(as_rows(drawings), pk=entry.pk)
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


@router.get("/scores", response={200: ScoreList, frozenset({403, 404}): Error})
def list_scores(request: HttpRequest, where: Query[ScoreFilter]) -> dict[str, Any]:
    """The scores that count on a drawing board, the best first, each with its engine and verdicts."""
    board = find_board(where.board)
    results = Result.objects.filter(board=board, ranked=True, **given(entry__task=where.task))
    if is_private(board.suite):
        raise Declined(403, WITHHELD)
    if where.contestant:
        results = results.filter(entry__in=by_contestant(where.contestant))
    if where.task not in {None, *board.setup["tasks"]} or (where.contestant and board.origin == Origin.UPLOAD):
        results = results.none()
    found = by_value(results.values_list(*RESULT), Cursor.parse(where.cursor), where.page_size + 1)
    more = next_page(request, str(Cursor(*found[-2][:2]))) if len(found) > where.page_size else None
    return {"results": describe_results(found[: where.page_size]), "next": more}
