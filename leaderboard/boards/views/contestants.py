from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from leaderboard.boards.lookup import boards_seen_by, drawing_boards, rankings, status_of
from leaderboard.boards.sharing import model_card, standing
from leaderboard.boards.standings import Row, attempts_by, board_rows, results_of, size_of
from leaderboard.boards.views.table import StandingsTable, makers_of, matches, newest_first
from leaderboard.tracks import claimed_suites, tracks
from submissions.models import Board, Contestant, Entry, Result
from submissions.share.cards import card_response
from submissions.templatetags.pelicat import figure

PAGE = 24
MODELS_PAGE = 40


def attempts_context(request: HttpRequest, board: Board, row: Row) -> dict[str, Any]:
    """A page of the contestant's attempts on one board, by task and then from the best down."""
    table = StandingsTable(board)
    [line] = table.lines([row])
    order = {task.id: index for index, task in enumerate(table.tasks)}
    attempts = attempts_by(row.contestant, board)
    attempts.sort(key=lambda attempt: (order[attempt.task], -attempt.value, attempt.id))
    page = Paginator(attempts, PAGE).get_page(request.GET.get("page"))
    results = results_of(board, [attempt.public_id for attempt in page])
    sections = [(cell, [result for result in results if result.entry.task == cell.task.id]) for cell in line.cells]
    points = figure(row.score.value if row.score else None)
    return {
        "board": board,
        "table": table,
        "line": line,
        "row": row,
        "ranked": size_of(board).ranked,
        "summary": f"{points} out of 100, {standing(row, board)}. {board.name}.",
        "image": reverse("contestant-image", args=[row.contestant.slug], query={"board": board.slug}),
        "page": page,
        "sections": [section for section in sections if section[1]],
    }


def standings_on(boards: list[Board], contestant: Contestant) -> list[tuple[Board, Row]]:
    board_ids = set(Result.objects.filter(entry__contestant=contestant).values_list("board", flat=True).distinct())
    theirs = [board for board in dict.fromkeys(rankings(boards) + boards) if board.pk in board_ids]
    return [(board, row) for board in theirs for row in board_rows(board) if row.contestant.pk == contestant.pk]


def chosen(request: HttpRequest, standings: list[tuple[Board, Row]]) -> tuple[Board, Row]:
    return next((pair for pair in standings if pair[0].slug == request.GET.get("board")), standings[0])


def other_tracks_of(contestant: Contestant) -> list[dict[str, str]]:
    return [{"name": track.name, "url": url} for track in tracks() if (url := track.contestant_url(contestant))]


@require_safe
def contestant(request: HttpRequest, slug: str) -> HttpResponse:
    contestant, boards = get_object_or_404(Contestant.objects.public(), slug=slug), boards_seen_by(request)
    standings, other_tracks = standings_on(boards, contestant), other_tracks_of(contestant)
    drawings = contestant.entries.public().exclude(suite__in=claimed_suites())
    unscored = drawings.exclude(status=Entry.Status.SCORED).order_by("-pk")[:PAGE]
    if other_tracks and not standings and not unscored:
        return redirect(other_tracks[0]["url"])
    context = {"contestant": contestant, "standings": standings, "unscored": unscored, "other_tracks": other_tracks}
    if standings:
        board, row = chosen(request, standings)
        gaps = ({"board": one, "estimate": own.tally.gap} for one, own in [(board, row), *standings] if own.tally.gap)
        context |= {
            "status": status_of(board, boards),
            "gap": next(gaps, None),
            **attempts_context(request, board, row),
        }
    return render(request, "boards/contestant.html", context)


@require_safe
def share_image(request: HttpRequest, slug: str) -> HttpResponse:
    contestant = get_object_or_404(Contestant.objects.public(), slug=slug)
    if not (standings := standings_on(drawing_boards(), contestant)):
        raise Http404
    return card_response(model_card(*chosen(request, standings)))


@require_safe
def models(request: HttpRequest) -> HttpResponse:
    """Every contestant, with a column for each current board."""
    boards = rankings(boards_seen_by(request))
    columns = {board.slug: {row.contestant.pk: row for row in board_rows(board)} for board in boards}
    orders = {board.slug: board.heading for board in boards} | {"name": "Name", "released": "Newest"}
    sort = request.GET["sort"] if request.GET.get("sort") in orders else next(iter(orders))

    def order(contestant: Contestant) -> list[float]:
        if sort not in columns:
            return [newest_first(contestant) if sort == "released" else 0]
        rows = [columns[slug].get(contestant.pk) for slug in [sort, *columns]]
        return [-row.score.value if row and row.score else 1 for row in rows]

    def line(contestant: Contestant) -> dict[str, Any]:
        cells = [(board, columns[board.slug].get(contestant.pk)) for board in boards]
        picture = next((row.best_drawing for _, row in cells if row and row.best_drawing), None)
        elsewhere = [] if any(row for _, row in cells) else other_tracks_of(contestant)
        return {"contestant": contestant, "cells": cells, "picture": picture, "tracks": elsewhere}

    everyone = list(Contestant.objects.listed())
    found = sorted((one for one in everyone if matches(one, request.GET)), key=lambda one: one.label.casefold())
    page = Paginator(sorted(found, key=order), MODELS_PAGE).get_page(request.GET.get("page"))
    context = {
        "boards": boards,
        "size": len(everyone),
        "page": page,
        "lines": list(map(line, page)),
        "sort": sort,
        "orders": orders.items(),
        "makers": makers_of(everyone),
    }
    return render(request, "boards/models.html", context)
