from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import reverse
from ninja import Path, Query, Router, Schema
from pydantic import BaseModel, Field

from leaderboard.boards.api.rows import as_table, describe_row, describe_upload
from leaderboard.boards.lookup import current_boards, drawing_boards, find_board, listed_boards
from leaderboard.boards.standings import Row, derived
from leaderboard.boards.upload_rows import upload_page
from leaderboard.paging import CURSOR, Cursor
from leaderboard.spreadsheets import csv_response
from submissions.models import Board, Origin
from submissions.schemas import LARGEST_PAGE, PAGE, Error

router = Router(tags=["Boards"])

ERRORS = {frozenset({404, 422}): Error}
CSV_REPLY = {"description": "Every row", "content": {"text/csv": {"schema": {"type": "string"}}}}
BoardName = Annotated[
    str,
    Field(
        pattern=r"^[a-zA-Z0-9_-]+$",
        max_length=160,
        description="A board's slug, or a scoring version for its current board. Add `-runs` for that of models.",
        examples=["pelican-v1"],
    ),
]


# Rows are plain pydantic models: ninja's Schema wraps every field, which is slow for hundreds of rows.
class TaskFigures(BaseModel):
    median: float = Field(examples=[8.5])
    best: float = Field(examples=[9])
    count: int = Field(examples=[4])


class BoardRow(BaseModel):
    rank: int | None = Field(description="Ties share one. Null until every task has an attempt.", examples=[1])
    contestant: str = Field(examples=["openai/gpt-5.5@high"])
    model: str | None = Field(description="The API id. Null for an upload.", examples=["openai/gpt-5.5"])
    score: float | None = Field(description="0 to 100. Null until every task has an attempt.", examples=[88.3])
    low: float | None = Field(description="The 95% interval. Null for an upload.", examples=[80.1])
    high: float | None = Field(examples=[90.4])
    self_reported: bool = Field(description="The names were typed by an uploader.")
    entry: str | None = Field(description="The upload, or the contestant's best drawing.", examples=["k3v9x2m7q4w8zt"])
    author: str | None = Field(None, description="Uploads only, like the two parts of the score.")
    machine_score: int | None = None
    vision_score: float | None = None
    title: str | None = Field(None, description="Contestants only, like the fields below.", examples=["GPT-5.5"])
    contestant_slug: str | None = None
    rank_best: int | None = Field(None, description="The plausible range of the rank.", examples=[1])
    rank_worst: int | None = Field(None, examples=[5])
    source: str | None = Field(None, description="Who collected its drawings. Empty if it was run here.")
    released: date | None = None
    complete: bool | None = Field(None, description="It has as many attempts at each task as a run makes.")
    attempts: int | None = Field(None, examples=[24])
    refused: int | None = None
    cut_off: int | None = None
    invalid: int | None = None
    cost: float | None = Field(None, description="Mean USD for one drawing, without judging.", examples=[0.031])
    pelican_gap: float | None = Field(None, description="Riders only, in points of 100.")
    pelican_gap_low: float | None = None
    pelican_gap_high: float | None = None
    tasks: dict[str, TaskFigures] | None = None


class BoardSummary(BaseModel):
    slug: str = Field(examples=["cats-v1-runs-3fa9c1"])
    suite: str = Field(examples=["cats"])
    title: str
    current: bool = Field(description="Each suite has one current board of models, and one of uploads.")
    scoring: str = Field(examples=["cats-v1"])
    origin: Literal["upload", "run", "import"]
    demo: bool = Field(description="Its scores are Development Mock Scores.")
    judges: list[str]
    credit: str
    credit_url: str
    updated_at: datetime
    url: str
    csv_url: str


class BoardList(Schema):
    results: list[BoardSummary]


class BoardDetail(BoardSummary):
    rows: list[BoardRow]
    next: str | None = Field(description="The URL of the next page. Only boards of uploads are paged.")


def describe(request: HttpRequest, board: Board, current: list[Board]) -> dict[str, Any]:
    own = ["slug", "suite", "origin", "credit", "credit_url", "updated_at"]
    return {
        **{name: getattr(board, name) for name in own},
        **{name: board.setup[name] for name in ("scoring", "judges")},
        "demo": board.mock,
        "title": board.name,
        "current": board in current,
        "url": request.build_absolute_uri(board.get_absolute_url()),
        "csv_url": request.build_absolute_uri(reverse("api:board_csv", args=[board.slug])),
    }


def contestant_rows(rows: Sequence[Row]) -> list[BoardRow]:
    return [BoardRow(**describe_row(row)) for row in rows]


@router.get("/boards", response=BoardList)
def list_boards(request: HttpRequest) -> dict[str, Any]:
    """The boards of the drawing suites, the current ones first."""
    boards = listed_boards()
    current = current_boards(boards)
    return {"results": [describe(request, board, current) for board in boards]}


@router.get("/boards/{slug}.csv", response={200: None, **ERRORS}, openapi_extra={"responses": {200: CSV_REPLY}})
def board_csv(request: HttpRequest, slug: Path[BoardName]) -> StreamingHttpResponse:
    """A whole board as CSV. Text that starts like a formula gets a leading apostrophe."""
    board = find_board(slug)
    return csv_response(board.slug, *as_table(board), version=board.version)


@router.get("/boards/{slug}", response={200: BoardDetail, **ERRORS})
def get_board(
    request: HttpRequest,
    slug: Path[BoardName],
    cursor: str | None = Query(None, pattern=CURSOR, description="From the `next` of the page before."),
    page_size: int = Query(PAGE, ge=1, le=LARGEST_PAGE, description="Rows in a page of uploads."),
) -> HttpResponse:
    """A board with its rows, in rank order."""
    boards = drawing_boards()
    board, next_url = find_board(slug, boards), None
    if board.origin == Origin.UPLOAD:
        uploads, following = upload_page(board, Cursor.parse(cursor), page_size)
        rows = [BoardRow(**describe_upload(upload)) for upload in uploads]
        if following:
            query = {"page_size": str(page_size), "cursor": str(following)}
            next_url = request.build_absolute_uri(reverse("api:get_board", args=[board.slug], query=query))
    else:
        rows = derived(board, contestant_rows)
    detail = {**describe(request, board, current_boards(boards)), "rows": rows, "next": next_url}
    # A row has only the fields of its kind.
    body = BoardDetail.model_validate(detail).model_dump_json(exclude_unset=True)
    return HttpResponse(body, content_type="application/json")
