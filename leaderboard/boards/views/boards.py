from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from leaderboard.boards import intervals, lookup
from leaderboard.boards.charts import cost_chart, release_chart
from leaderboard.boards.gallery import limit_animations
from leaderboard.boards.leads import who_leads
from leaderboard.boards.reuse import reused
from leaderboard.boards.sharing import board_card
from leaderboard.boards.standings import Row, best_drawings, board_rows, derived, results_of, size_of
from leaderboard.boards.upload_rows import upload_page
from leaderboard.boards.views.table import StandingsTable, choose, makers_of
from leaderboard.boards.views.uploads import uploads_context
from leaderboard.tracks import claimed_suite_named, track_of
from submissions.models import Board, Result
from submissions.models.suites import public_suites
from submissions.share.cards import card_response

PAGE = 30
LEADERS = 5
PODIUM = 4


def leaders(board: Board, limit: int) -> list[tuple[Row, Result | None]]:
    """The first ranked rows, each with its best drawing."""
    rows = [row for row in board_rows(board) if row.place][:limit]
    drawings = limit_animations(results_of(board, [row.best_drawing for row in rows]))
    by_contestant = {result.entry.contestant_id: result for result in drawings}
    return [(row, by_contestant.get(row.contestant.pk)) for row in rows]


def overview(board: Board) -> dict[str, Any]:
    """A board's leaders, for pages that show several boards."""
    shown = {"board": board, "best": limit_animations(best_drawings(board, 1))}
    if lookup.has_uploads(board):
        return shown | {"uploads": upload_page(board, None, LEADERS)[0], "size": size_of(board).ranked}
    rows = board_rows(board)
    return shown | {"rows": rows[:LEADERS], "size": len(rows), "summary": who_leads(rows)}


@require_safe
@reused
def boards(request: HttpRequest) -> HttpResponse:
    """The current boards and those that the site is filling, with their leaders; then a list of the rest."""
    listed = [board for board in lookup.boards_seen_by(request) if lookup.is_filled(board) or not board.mock]
    statuses = {board: lookup.status_of(board, listed) for board in listed}
    filled = lookup.rankings(listed) + [board for board in listed if lookup.is_filled(board)]
    featured = [board for board in dict.fromkeys(filled) if not ((status := statuses[board]) and status.superseded)]
    context = {
        "overviews": [overview(board) | {"status": statuses[board]} for board in featured],
        "others": [(board, statuses[board]) for board in listed if board not in featured],
        "waiting": [suite for suite in public_suites().values() if all(suite.id != one.suite for one in featured)],
    }
    return render(request, "boards/boards.html", context)


def whole_board_context(rows: Sequence[Row]) -> dict[str, Any]:
    """What every page and order of a board shares."""
    charts = {"by_date": release_chart(rows), "by_cost": cost_chart(rows)}
    return {
        "size": len(rows),
        "summary": who_leads(rows),
        "has_partial": any(not row.place for row in rows),
        "has_gaps": any(row.tally.gap for row in rows),
        "has_sources": any(row.contestant.source for row in rows),
        "has_costs": any(row.cost is not None for row in rows),
        "assumed_deviation": intervals.is_assumed([row.count.samples for row in rows]) and intervals.USUAL_DEVIATION,
        "makers": makers_of(row.contestant for row in rows),
        "charts": render_to_string("boards/parts/charts.html", charts),
    }


def contestants_context(request: HttpRequest, board: Board) -> dict[str, Any]:
    rows, table = board_rows(board), StandingsTable(board)
    orders = table.orders()
    sort = request.GET["sort"] if request.GET.get("sort") in orders else "rank"
    page = Paginator(choose(rows, request.GET, orders[sort][1]), PAGE).get_page(request.GET.get("page"))
    ticked = set(request.GET.getlist("model"))
    elsewhere = ticked - {row.contestant.slug for row in page}
    return {
        **derived(board, whole_board_context),
        "table": table,
        "page": page,
        "lines": table.lines(page),
        "sort": sort,
        "orders": [(name, label) for name, (label, _) in orders.items()],
        "ticked": ticked,
        "ticked_elsewhere": [row for row in rows if row.contestant.slug in elsewhere],
        "leaders": [] if board.withheld else leaders(board, PODIUM),
    }


def without_board(request: HttpRequest, name: str) -> HttpResponse:
    """A suite with no scores yet has a page that says so, and other tracks have pages of their own."""
    stem = name.removesuffix("-runs").removesuffix("-uploads")
    if (claimed := claimed_suite_named(name) or claimed_suite_named(stem)) and (track := track_of(claimed)):
        return redirect(track.results_url(claimed))
    for suite in public_suites().values():
        if stem in {suite.id, suite.version}:
            return render(request, "boards/no_board.html", {"suite": suite})
    raise Http404


@require_safe
@reused
def board(request: HttpRequest, slug: str) -> HttpResponse:
    everything = lookup.boards_seen_by(request)
    try:
        board = lookup.find_board(slug, everything)
    except Http404:
        return without_board(request, slug)
    if board.slug != slug:
        return redirect(f"{board.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))
    others = [other for other in everything if other.suite == board.suite and other != board and not other.mock]
    context = {
        "board": board,
        "status": lookup.status_of(board, everything),
        "others": [(other, lookup.status_of(other, everything)) for other in others],
    }
    if lookup.has_uploads(board):
        return render(request, "boards/uploads_board.html", context | uploads_context(request, board))
    return render(request, "boards/board.html", context | contestants_context(request, board))


@require_safe
def share_image(request: HttpRequest, slug: str) -> HttpResponse:
    return card_response(board_card(lookup.find_board(slug)))
