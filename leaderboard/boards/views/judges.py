"""The judges' report card. Its figures are stored; names and pictures are looked up, so hidden ones go at once."""

from typing import Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.bradley_terry import FIRM_GAMES
from arena.models import Standing
from arena.views.voting import asked_suite
from leaderboard.boards import judge_figures
from leaderboard.boards.judge_figures import Figure
from leaderboard.boards.lookup import find_board, is_filled, listed_boards
from leaderboard.boards.models import ReportCard
from scoring.judges.choice import judge_label
from scoring.ranks import ranks
from submissions.models import Entry
from submissions.models.suites import private_suites

SHOWN_DISPUTES = 4
ENOUGH_DISPUTE_VOTES = 10
# The plot's square, in the units of its viewBox.
LEFT, TOP, SIDE = 46, 14, 400
NAMED = 4
LABEL_WIDTH = 130
LINE = 16


@require_safe
def judges(request: HttpRequest) -> HttpResponse:
    private = set(private_suites())
    boards = [board for board in listed_boards() if is_filled(board) and board.suite not in private]
    suite = asked_suite(request)
    votes = dict(ReportCard.objects.values_list("board", "votes"))
    if name := request.GET.get("board"):
        board = find_board(name)
        if board.suite in private:
            raise Http404
        suite = board.suite
    elif matching := [board for board in boards if suite in {"", board.suite}]:
        board = max(matching, key=lambda board: (votes.get(board.pk, -1), len(board.setup["judges"])))
    else:
        return render(request, "arena/judges.html", {"suite": suite, "boards": boards})
    context = {"board": board, "boards": boards, "suite": suite, "maximum": board.maximum}
    if card := ReportCard.objects.filter(board=board).first():
        context |= {
            "card": card,
            "agreement": gauge(card.figures["agreement"], 0, 100),
            "judges": [describe(judge) for judge in card.figures["judges"]],
            "ranking": ranking(dict(card.figures["players"])),
            "galleries": galleries(card.figures),
        }
    return render(request, "arena/judges.html", context)


def gauge(stored: list[Any] | None, start: float, end: float) -> dict[str, Any] | None:
    """A figure, with its place on a scale whose middle means nothing to report."""
    if not stored:
        return None
    figure = Figure(*stored)
    x, x1, x2 = (f"{100 * min(max((value - start) / (end - start), 0), 1):.1f}%" for value in figure[:3])
    return {**figure._asdict(), "x": x, "x1": x1, "x2": x2}


def describe(judge: dict[str, Any]) -> dict[str, Any]:
    scales = {"crowd": (0, 100), "peers": (-1, 1), "severity": (-25, 25), "lean": (-25, 25)}
    gauges = {name: gauge(judge[name], *scale) for name, scale in scales.items()}
    lean = gauges["lean"]
    plain = lean and max(lean["low"], -lean["high"]) > judge_figures.NEGLIGIBLE_LEAN
    return {**judge, **gauges, "label": judge_label(judge["name"]), "plain_lean": plain}


def ranking(scores: dict[int, float]) -> dict[str, Any] | None:
    standings = Standing.objects.filter(pk__in=scores, active=True).select_related("contestant", "entry")
    rows = [row for row in standings if row.games and (row.entry or row.rating is not None)]
    if len(rows) < 2:
        return None
    judged = np.array([scores[row.pk] for row in rows])
    voted = np.array([row.elo if row.rating is None else row.rating for row in rows])
    step = SIDE / len(rows)
    points: list[dict[str, Any]] = [
        {
            "name": str(row),
            "url": (row.entry or row.contestant or Entry()).get_absolute_url(),
            "upload": bool(row.entry),
            "votes": row.games,
            "thin": row.games < FIRM_GAMES or row.provisional,
            "judges": f"{by_judges:g}",
            "crowd": f"{by_crowd:g}",
            "gap": abs(by_judges - by_crowd),
            "x": round(LEFT + SIDE - step * (by_judges - 0.5)),
            "y": round(TOP + step * (by_crowd - 0.5)),
        }
        for row, by_judges, by_crowd in zip(rows, ranks(-judged), ranks(-voted), strict=True)
    ]
    name_outliers(points)
    fit = judge_figures.correlation(judged, voted, judge_figures.ENOUGH_MODELS)
    thin = not fit or fit.thin or any(point["thin"] for point in points)
    return {"points": sorted(points, key=lambda point: (point["y"], -point["x"])), "fit": fit, "thin": thin}


def name_outliers(points: list[dict[str, Any]]) -> None:
    """Label the furthest from the diagonal, one to a line, and on its far side where there is room."""
    lines: list[int] = []
    for point in sorted(points, key=lambda point: -point["gap"]):
        if len(lines) < NAMED and all(abs(point["y"] - line) >= LINE for line in lines):
            lines.append(point["y"])
            across, down = point["x"] - LEFT, point["y"] - TOP
            flipped = across > (LABEL_WIDTH if across + down < SIDE else SIDE - LABEL_WIDTH)
            point |= {"label": point["name"].rpartition("/")[2], "flipped": flipped}


def galleries(figures: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    ids = [dispute["entry"] for dispute in [*figures["loved"], *figures["scorned"]]]
    entries = Entry.objects.listed().select_related("contestant").in_bulk(ids)
    return {
        name: [
            {**dispute, "entry": entries[dispute["entry"]], "thin": dispute["votes"] < ENOUGH_DISPUTE_VOTES}
            for dispute in figures[name]
            if dispute["entry"] in entries
        ][:SHOWN_DISPUTES]
        for name in ("loved", "scorned")
    }
