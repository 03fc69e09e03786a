import math
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena import ballots, bradley_terry, elo, rigging, tasks, voting
from arena.models import Pool, Standing
from arena.standings import by_elo, choose_pool, stocked_pools
from arena.views.voting import asked_suite
from scoring.suite import suites

PAGE = 30
BEST_UPLOADS = 8


@require_safe
def standings(request: HttpRequest) -> HttpResponse:
    pools, suite = stocked_pools(), asked_suite(request)
    pool = choose_pool(pools, suite)
    if not pool:
        if suite and suite not in suites():
            raise Http404
        return render(request, "arena/standings.html")
    uploads = by_elo(pool, Standing.Kind.UPLOAD).filter(elo__gt=elo.START).select_related("entry")[:BEST_UPLOADS]
    return render(
        request, "arena/standings.html", {"pool": pool, "pools": pools, "uploads": uploads, **table(request, pool)}
    )


def table(request: HttpRequest, pool: Pool) -> dict[str, Any]:
    """Firm ratings first, then provisional ones, then contestants that only have an Elo."""
    contestants = by_elo(pool, Standing.Kind.CONTESTANT)
    figures = sorted(
        contestants.values_list("pk", "provisional", "rating", "low", "high"),
        key=lambda row: (row[1] is None, row[1], -(row[2] or 0)),
    )
    page = Paginator(figures, PAGE).get_page(request.GET.get("page"))
    rows = Standing.objects.select_related("contestant").in_bulk([row[0] for row in page])
    ends = [end for row in figures for end in row[3:] if end is not None] or [elo.START]
    floor, ceiling = 100 * math.floor(min(ends) / 100), 100 * math.floor(max(ends) / 100) + 100

    def place(value: float | None) -> str:
        return f"{100 * ((value or floor) - floor) / (ceiling - floor):.1f}%"

    lines = [
        {"standing": row, "x": place(row.rating), "x1": place(row.low), "x2": place(row.high)}
        for row in (rows[pk] for pk, *_ in page)
    ]
    return {"page": page, "lines": lines, "floor": floor, "ceiling": ceiling, "middle": place(elo.START)}


@require_safe
def method(request: HttpRequest) -> HttpResponse:
    context = {
        "elo": vars(elo),
        "fit": vars(bradley_terry),
        "rigging": vars(rigging),
        "limit": voting.LIMIT,
        "ballot_minutes": ballots.LIFETIME_SECONDS // 60,
        "refit_seconds": tasks.REFIT_SECONDS,
    }
    return render(request, "method/arena.html", context)
