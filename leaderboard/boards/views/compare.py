from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from leaderboard.boards.comparisons import MOST_MODELS, SideBySide
from leaderboard.boards.lookup import boards_seen_by, drawing_boards, find_board, has_uploads, status_of
from leaderboard.boards.reuse import reused
from leaderboard.boards.views.table import StandingsTable
from submissions.models import Board
from submissions.share.cards import card_response


def read_comparison(request: HttpRequest, slug: str, boards: list[Board]) -> SideBySide:
    # Uploads are never compared, so `pelican-v1` means the models' board here.
    board = find_board(slug, [board for board in boards if not has_uploads(board)])
    return SideBySide(board, request.GET.getlist("model"), request.GET.get("task", ""))


@require_safe
@reused
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    boards = boards_seen_by(request)
    comparison = read_comparison(request, slug, boards)
    board = comparison.board
    table, results = StandingsTable(board), comparison.results()
    lines = table.lines(comparison.rows)
    sections = [
        (task, [(line, line.cells[index], column) for line, column in zip(lines, results[task.id], strict=True)])
        for index, task in enumerate(table.tasks)
        if task.id in results
    ]
    others = [row.contestant for name, row in comparison.everyone.items() if name not in comparison.slugs]
    query = {"model": comparison.slugs} | ({"task": [comparison.task.id]} if comparison.task else {})
    context = {
        "board": board,
        "status": status_of(board, boards),
        "comparison": comparison,
        "table": table,
        "columns": list(zip(lines, comparison.scores, strict=True)),
        "choices": [(one.slug, one.sourced_label) for one in others] if len(lines) < MOST_MODELS else [],
        "sections": sections,
        "image": reverse("compare-image", args=[board.slug], query=query) if len(lines) > 1 else "",
    }
    return render(request, "boards/compare.html", context)


@require_safe
def share_image(request: HttpRequest, slug: str) -> HttpResponse:
    comparison = read_comparison(request, slug, drawing_boards())
    if len(comparison.rows) < 2:
        raise Http404
    return card_response(comparison.card())
