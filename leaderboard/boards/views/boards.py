from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from arena.standings import upload_ratings
from leaderboard.boards.gallery import plates_of
from leaderboard.boards.lookup import drawing_boards, find_board, is_filled, listed_boards, maximum_of
from leaderboard.boards.plot import cost_plot
from leaderboard.boards.reuse import reused
from leaderboard.boards.standings import best_drawings, board_rows, results_of
from leaderboard.boards.upload_rows import upload_page
from leaderboard.boards.views.table import Table, choose
from leaderboard.paging import Cursor
from leaderboard.tracks import claimed_suite_named, track_of
from scoring.suite import suites
from submissions.models import Board, Origin

PAGE = 30
LEADERS = 5
PODIUM = 4
MOST_COMPARED = 4


def card(board: Board) -> dict[str, Any]:
    if board.origin == Origin.UPLOAD:
        leaders = {"uploads": upload_page(board, None, LEADERS)[0], "size": sum(board.histogram().values())}
    else:
        leaders = {"rows": board_rows(board)[:LEADERS], "size": len(board_rows(board))}
    return {"board": board, "best": plates_of(board, best_drawings(board, 1)), **leaders}


@require_safe
@reused
def boards(request: HttpRequest) -> HttpResponse:
    """The current board of each suite and origin as a card, and the rest as a list."""
    listed = listed_boards()
    current = {(board.suite, board.origin): board for board in reversed(listed) if is_filled(board)}
    featured = [board for board in listed if board in current.values()]
    context = {
        "cards": map(card, featured),
        "others": [board for board in listed if board not in featured],
        "waiting": [suite for suite in suites().values() if all(suite.id != board.suite for board in featured)],
    }
    return render(request, "boards/boards.html", context)


def uploads_context(request: HttpRequest, board: Board) -> dict[str, Any]:
    after = Cursor.parse(request.GET.get("after"))
    rows, following = upload_page(board, after, PAGE)
    crowd = upload_ratings([row.entry_id for row in rows])
    return {
        "lines": [(row, crowd.get(row.entry_id)) for row in rows],
        "size": sum(board.histogram().values()),
        "podium": [] if after else plates_of(board, results_of(board, [row.public_id for row in rows[:PODIUM]])),
        "after": after,
        "following": following,
    }


def contestants_context(request: HttpRequest, board: Board) -> dict[str, Any]:
    rows, table = board_rows(board), Table(board)
    orders = table.orders()
    sort = asked if (asked := request.GET.get("sort", "")) in orders else "rank"
    page = Paginator(choose(rows, request.GET, orders[sort][1]), PAGE).get_page(request.GET.get("page"))
    return {
        "table": table,
        "page": page,
        "lines": [table.line(row) for row in page],
        "size": len(rows),
        "partial": sum(not row.place for row in rows),
        "sort": sort,
        "orders": [(name, label) for name, (label, _) in orders.items()],
        "makers": [(maker, maker) for maker in sorted({row.contestant.maker for row in rows})],
        "podium": plates_of(board, best_drawings(board, PODIUM)),
        "plot": lambda: cost_plot(rows),
        "has_gaps": any(row.tally.gap for row in rows),
    }


def without_board(request: HttpRequest, name: str) -> HttpResponse:
    """A suite with no scores yet has a page that says so, and other tracks have pages of its own."""
    if (claimed := claimed_suite_named(name)) and (track := track_of(claimed)):
        return redirect(track.results_url(claimed))
    for suite in suites().values():
        if name in {suite.id, suite.version}:
            return render(request, "boards/no_board.html", {"suite": suite})
    raise Http404


@require_safe
@reused
def board(request: HttpRequest, slug: str) -> HttpResponse:
    everything = drawing_boards()
    try:
        board = find_board(slug, everything)
    except Http404:
        return without_board(request, slug)
    if board.slug != slug:
        return redirect(f"{board.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))
    others = [other for other in everything if other.suite == board.suite and other != board and not other.mock]
    context = {"board": board, "others": others, "maximum": maximum_of(board)}
    if board.origin == Origin.UPLOAD:
        return render(request, "boards/uploads_board.html", context | uploads_context(request, board))
    return render(request, "boards/board.html", context | contestants_context(request, board))


@require_safe
@reused
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    board = find_board(slug)
    if board.origin == Origin.UPLOAD:
        raise Http404
    rows, table = {row.contestant.slug: row for row in board_rows(board)}, Table(board)
    asked = [rows[name] for name in dict.fromkeys(request.GET.getlist("model")) if name in rows]
    lines = [table.line(row) for row in asked[:MOST_COMPARED]]
    shown = results_of(board, [drawing for line in lines for drawing in line.row.best_by_task.values()])
    best = {(result.entry.contestant_id, result.entry.task): result for result in shown}
    chosen = [line.row.contestant.slug for line in lines]
    context = {
        "board": board,
        "table": table,
        "lines": lines,
        "too_many": len(asked) > MOST_COMPARED,
        "choices": [(name, row.name) for name, row in rows.items() if name not in chosen],
        "room": len(lines) < MOST_COMPARED,
        "sections": [
            (task, [(line, line.cells[index], best.get((line.row.contestant.pk, task.id))) for line in lines])
            for index, task in enumerate(table.tasks)
        ],
    }
    return render(request, "boards/compare.html", context)
