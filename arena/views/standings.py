import math
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Max, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena import ballots, bradley_terry, elo, rigging, voting
from arena.models import Pool, Standing
from arena.standings import by_elo, choose_pool, stocked_pools
from arena.views.voting import asked_suite
from submissions.models.suites import public_suites

PAGE = 30
BEST_UPLOADS = 8


@require_safe
def standings(request: HttpRequest) -> HttpResponse:
    pools = stocked_pools()
    suite = asked_suite(request)
    pool = choose_pool(pools, suite)
    if not pool:
        if suite and suite not in public_suites():
            raise Http404
        return render(request, "arena/standings.html", {"suite": suite, "pools": pools})
    uploads = by_elo(pool, Standing.Kind.UPLOAD).filter(elo__gt=elo.START).select_related("entry")[:BEST_UPLOADS]
    context = {"suite": suite, "pool": pool, "pools": pools, "uploads": uploads, **table(request, pool)}
    return render(request, "arena/standings.html", context)


def table(request: HttpRequest, pool: Pool) -> dict[str, Any]:
    """By rating. Contestants that have only an Elo so far come last."""
    contestants = by_elo(pool, Standing.Kind.CONTESTANT).select_related("contestant")
    by_rating = contestants.order_by(F("rating").desc(nulls_last=True), "-elo", "-pk")
    page = Paginator(by_rating, PAGE).get_page(request.GET.get("page"))
    # One scale for every page, in round hundreds.
    ends = contestants.aggregate(low=Min("low", default=elo.START), high=Max("high", default=elo.START))
    floor = 100 * math.floor(ends["low"] / 100)
    ceiling = 100 * math.floor(ends["high"] / 100) + 100

    def place(value: float | None) -> str:
        return f"{100 * ((value or floor) - floor) / (ceiling - floor):.1f}%"

    lines = [{"standing": row, "x": place(row.rating), "x1": place(row.low), "x2": place(row.high)} for row in page]
    return {
        "page": page,
        "firm_games": bradley_terry.FIRM_GAMES,
        "has_provisional": any(row.provisional for row in page),
        "lines": lines,
        "floor": floor,
        "ceiling": ceiling,
        "middle": place(elo.START),
    }


@require_safe
def method(request: HttpRequest) -> HttpResponse:
    context = {
        "elo": vars(elo),
        "fit": vars(bradley_terry),
        "rigging": vars(rigging),
        "limit": voting.LIMIT,
        "ballot_minutes": ballots.LIFETIME_SECONDS // 60,
    }
    return render(request, "method/arena.html", context)
