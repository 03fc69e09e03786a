"""The page of a board of uploads: searched, and grouped by the model that was typed."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from arena.standings import upload_ratings
from leaderboard.boards.gallery import limit_animations
from leaderboard.boards.standings import best_drawings, size_of
from leaderboard.boards.upload_rows import best_of_groups, model_groups, upload_page
from leaderboard.paging import Cursor
from submissions.models import Board
from submissions.names import model_key

PAGE = 30
PODIUM = 4


def typed(request: HttpRequest, name: str) -> str:
    # PostgreSQL cannot take a NUL.
    return request.GET.get(name, "")[:200].replace("\0", "").strip()


def uploads_context(request: HttpRequest, board: Board) -> dict[str, Any]:
    words, model, after = typed(request, "q"), typed(request, "model"), Cursor.parse(request.GET.get("after"))
    grouped = request.GET.get("group") == "model"
    context = {"size": size_of(board).ranked, "words": words, "model": model, "grouped": grouped, "after": after}
    if grouped:
        page = Paginator(model_groups(board, words), PAGE).get_page(request.GET.get("page"))
        best = best_of_groups(board, list(page), words)
        return context | {"page": page, "groups": [(group, best.get(group.key)) for group in page]}
    rows, following = upload_page(board, after, PAGE, words, model_key(model) if model else None)
    crowd = upload_ratings([row.entry_id for row in rows])
    return context | {
        "lines": [(row, crowd.get(row.entry_id)) for row in rows],
        "podium": [] if after or words or model else limit_animations(best_drawings(board, PODIUM)),
        "following": following,
    }
