"""Snapshots and evidence bundles."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from arena.api import next_page
from leaderboard.api_pages import ById, ByValue, Name, Next, given, newest_first
from leaderboard.boards.api.boards import CSV_REPLY, BoardName, TaskFigures
from leaderboard.boards.api.rows import SHARED, flatten
from leaderboard.boards.upload_rows import BATCH
from leaderboard.evidence.bundles import bundle, provable_board
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.snapshots import citation, frozen_contestants, frozen_uploads, public_snapshots
from leaderboard.evidence.track_evidence import evidence_of_track
from leaderboard.paging import Cursor
from leaderboard.spreadsheets import csv_response, download_headers
from submissions.models import Board, Origin
from submissions.schemas import PublicId

router = Router(tags=["Snapshots and evidence"])

ZIP = {"application/zip": {"schema": {"type": "string", "format": "binary"}}}
AS_ZIP = {"responses": {200: {"description": "For `pelicat verify`", "content": ZIP}}}
UPLOAD_COLUMNS = [*SHARED, "author", "entry", "gaps"]
TRACK_COLUMNS = ["rank", "contestant", "model", "contestant_slug", "coverage", "gaps"]
CONTESTANT_COLUMNS = [*SHARED, "rank_best", "rank_worst", "complete", "attempts", "contestant_slug", "entry", "gaps"]
CONTESTANT_COLUMNS += ["pelican_gap", "pelican_gap_low", "pelican_gap_high", "source"]


class FrozenRow(BaseModel):
    rank: int | None = Field(examples=[1])
    contestant: str | None = Field(description="Null for an upload that has left.", examples=["openai/gpt-5.5@high"])
    model: str | None = Field(
        description="Null for an upload: its names are self-reported.", examples=["openai/gpt-5.5"]
    )
    score: float | None = Field(examples=[88.3])
    low: float | None = Field(examples=[80.1])
    high: float | None = Field(examples=[90.4])
    entry: str | None = Field(description="The upload, or the contestant's best drawing.")
    gaps: int = Field(description="How many of its entries were hidden, deleted or unlisted since.")
    author: str | None = None
    contestant_slug: str | None = None
    source: str | None = None
    rank_best: int | None = None
    rank_worst: int | None = None
    complete: bool | None = None
    attempts: int | None = None
    pelican_gap: float | None = None
    pelican_gap_low: float | None = None
    pelican_gap_high: float | None = None
    tasks: dict[str, TaskFigures] | None = None
    coverage: int | None = Field(None, description="For apps: how many of its tasks were judged.")
    figures: dict[str, Any] | None = Field(
        None, description="For apps: S, I, D, R, and Q, which is its score, from 0 to 1."
    )


class SnapshotOut(BaseModel):
    id: str = Field(examples=["p7d2kq9x4mw3zt"])
    board: str = Field(examples=["cats-v1-runs-3fa9c1"])
    demo: bool = Field(description="Its scores are Development Mock Scores.")
    run: int | None = Field(description="The run whose end froze it. Null if staff or an import did.")
    size: int = Field(description="How many results it holds.", examples=[696])
    fingerprint: str | None = Field(description="The hash of all its evidence. Null until a worker has sealed it.")
    citation: str
    created_at: datetime
    url: str
    csv_url: str
    bundle_url: str


class SnapshotDetail(SnapshotOut):
    rows: list[FrozenRow]
    next: Next


class SnapshotList(BaseModel):
    results: list[SnapshotOut]
    next: Next


class SnapshotFilter(ById):
    board: Name | None = Field(None, description="Its slug.")


def describe(request: HttpRequest, snapshot: Snapshot) -> dict[str, Any]:
    url = request.build_absolute_uri(snapshot.get_absolute_url())
    data = request.build_absolute_uri(reverse("api:get_snapshot", args=[snapshot.public_id]))
    return {
        "id": snapshot.public_id,
        "board": snapshot.board.slug,
        "demo": snapshot.board.mock,
        "run": snapshot.run_id,
        "size": snapshot.size,
        "fingerprint": snapshot.fingerprint or None,
        "citation": citation(snapshot, url),
        "created_at": snapshot.created_at,
        "url": url,
        "csv_url": f"{data}.csv",
        "bundle_url": f"{data}/evidence.zip",
    }


def bundle_response(board: Board, snapshot: Snapshot | None = None) -> StreamingHttpResponse:
    name = f"{board.slug}-{snapshot}" if snapshot else board.slug
    headers = download_headers(f"{name}.zip", board.version)
    return StreamingHttpResponse(bundle(board, snapshot), content_type="application/zip", headers=headers)


def every_upload(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    rows, after = frozen_uploads(snapshot, None, BATCH)
    yield from rows
    while after:
        rows, after = frozen_uploads(snapshot, after, BATCH)
        yield from rows


@router.get("/boards/{slug}/evidence.zip", response={200: None}, openapi_extra=AS_ZIP)
def board_bundle(request: HttpRequest, slug: Path[BoardName]) -> StreamingHttpResponse:
    """The prompts, raw replies, pictures, verdicts, engines and hashes of a board as it is now."""
    return bundle_response(provable_board(slug))


@router.get("/snapshots", response=SnapshotList)
def list_snapshots(request: HttpRequest, where: Query[SnapshotFilter]) -> dict[str, Any]:
    """Frozen boards, the newest first."""
    snapshots = public_snapshots().filter(**given(board__slug=where.board)).defer("rows")
    page, following = newest_first(request, snapshots, where)
    return {"results": [describe(request, snapshot) for snapshot in page], "next": following}


@router.get("/snapshots/{id}.csv", response={200: None}, openapi_extra={"responses": {200: CSV_REPLY}})
def snapshot_csv(request: HttpRequest, id: Path[PublicId]) -> StreamingHttpResponse:
    """A whole snapshot as CSV."""
    snapshot = get_object_or_404(public_snapshots(), public_id=id)
    board = snapshot.board
    if track := evidence_of_track(board.suite):
        rows = (row | row["figures"] for row in frozen_contestants(snapshot))
        table = flatten(rows, [*TRACK_COLUMNS, *track.columns], mock=board.mock)
    elif board.origin == Origin.UPLOAD:
        table = flatten(every_upload(snapshot), UPLOAD_COLUMNS, mock=board.mock)
    else:
        table = flatten(
            frozen_contestants(snapshot), CONTESTANT_COLUMNS, sorted(snapshot.setup["tasks"]), mock=board.mock
        )
    return csv_response(f"{board.slug}-{snapshot}", *table, version=board.version)


@router.get("/snapshots/{id}", response=SnapshotDetail, exclude_unset=True)
def get_snapshot(request: HttpRequest, id: Path[PublicId], page: Query[ByValue]) -> dict[str, Any]:
    """A snapshot with its rows, in rank order. Only those of uploads are paged."""
    snapshot = get_object_or_404(public_snapshots(), public_id=id)
    if snapshot.board.origin != Origin.UPLOAD:
        return {**describe(request, snapshot), "rows": frozen_contestants(snapshot), "next": None}
    rows, following = frozen_uploads(snapshot, Cursor.parse(page.cursor), page.page_size)
    return {**describe(request, snapshot), "rows": rows, "next": following and next_page(request, str(following))}


@router.get("/snapshots/{id}/evidence.zip", response={200: None}, openapi_extra=AS_ZIP)
def snapshot_bundle(request: HttpRequest, id: Path[PublicId]) -> StreamingHttpResponse:
    """A snapshot's evidence. An entry that has left since is marked as a gap."""
    snapshot = get_object_or_404(public_snapshots(), public_id=id)
    return bundle_response(snapshot.board, snapshot)
