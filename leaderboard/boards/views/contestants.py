from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from leaderboard.boards.lookup import drawing_boards
from leaderboard.boards.standings import Row, attempts_by, board_rows, results_of
from leaderboard.boards.views.table import Table
from leaderboard.tracks import claimed_suites, tracks
from submissions.models import Board, Contestant, Entry, Result

PAGE = 24


def attempts_context(request: HttpRequest, board: Board, row: Row) -> dict[str, Any]:
    """A page of the contestant's attempts on one board, by task and then from the best down."""
    table = Table(board)
    line, order = table.line(row), {task.id: index for index, task in enumerate(table.tasks)}
    attempts = attempts_by(row.contestant, board)
    attempts.sort(key=lambda attempt: (order[attempt.task], -attempt.value, attempt.id))
    page = Paginator(attempts, PAGE).get_page(request.GET.get("page"))
    results = results_of(board, [attempt.public_id for attempt in page])
    sections = [(cell, [result for result in results if result.entry.task == cell.task.id]) for cell in line.cells]
    return {
        "board": board,
        "table": table,
        "line": line,
        "row": row,
        "ranked": sum(bool(other.place) for other in board_rows(board)),
        "page": page,
        "sections": [section for section in sections if section[1]],
    }


@require_safe
def contestant(request: HttpRequest, slug: str) -> HttpResponse:
    contestant = get_object_or_404(Contestant.objects.public(), slug=slug)
    entries = contestant.entries.public()
    board_ids = set(Result.objects.filter(entry__contestant=contestant).values_list("board", flat=True).distinct())
    boards = [board for board in drawing_boards() if board.pk in board_ids]
    standings = [(board, row) for board in boards for row in board_rows(board) if row.contestant.pk == contestant.pk]
    unscored = entries.exclude(suite__in=claimed_suites()).exclude(status=Entry.Status.SCORED).order_by("-pk")
    other_tracks = [{"name": track.name, "url": url} for track in tracks() if (url := track.contestant_url(contestant))]
    if other_tracks and not standings and not unscored.exists():
        return redirect(other_tracks[0]["url"])
    context = {
        "contestant": contestant,
        "standings": standings,
        "gap": next(({"board": board, "estimate": row.tally.gap} for board, row in standings if row.tally.gap), None),
        "unscored": unscored[:PAGE],
        "other_tracks": other_tracks,
    }
    if standings:
        chosen = next((pair for pair in standings if pair[0].slug == request.GET.get("board")), standings[0])
        context |= attempts_context(request, *chosen)
    return render(request, "boards/contestant.html", context)
