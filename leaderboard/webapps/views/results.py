"""The apps track: its results, each model's part in them, and its method."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from leaderboard.boards.reuse import reused
from leaderboard.webapps.attempts import EVIDENCE, State
from leaderboard.webapps.figures import Comparison, ContestantAttempts
from leaderboard.webapps.leads import who_leads
from leaderboard.webapps.results import Results, current_results
from leaderboard.webapps.roster import KINDS, roster
from scoring.browser import artifacts, scores
from scoring.browser.tasks import SUITES
from scoring.judges import design
from scoring.judges.choice import is_free
from scoring.provider.providers import is_configured
from submissions.models import Contestant

PICTURES = 4
PAGE = 25


def best_pictures(results: Results) -> list[dict[str, Any]]:
    """The leading artifact of the first few tasks that have one."""
    pictures: list[dict[str, Any]] = []
    for task in results.entered:
        if len(pictures) == PICTURES:
            break
        if pictured := [attempt for attempt in results.attempts_at(task) if attempt.judged and attempt.pictured]:
            best = max(pictured, key=lambda attempt: attempt.specified or 0)
            pictures.append({"task": results.roster[task], "attempt": best, "row": results.rows[best.contestant]})
    return pictures


@require_safe
@reused
def results_page(request: HttpRequest, suite: str) -> HttpResponse:
    results = current_results(suite)
    chosen = results.chosen(request.GET.getlist("model"))
    shared = results.shared_by(chosen) if chosen else results.shared_by_all
    full = results.full
    page = Paginator(results.ordered, PAGE).get_page(request.GET.get("page"))
    part = slice(None) if chosen else slice(PAGE * (page.number - 1), PAGE * page.number)
    context = {
        "suite": suite,
        "results": results,
        "total": len(results.roster),
        "best_pictures": best_pictures(results),
        "chosen": {row.contestant.pk for row in chosen},
        "full": full,
        "full_lead": results.full_lead,
        "lines": [
            {"row": row, "figures": full.figures.get(row.contestant.pk), "rank": full.ranks.get(row.contestant.pk)}
            for row in page
        ],
        "page": page,
        "chosen_elsewhere": [row.contestant for row in chosen if not any(row is one for one in page)],
        "shared": shared,
        "shared_lead": who_leads(shared, results.rows) if chosen else results.shared_lead,
        "newcomers": [] if chosen else [row for row in page if row.contestant.pk not in shared.figures],
        "shared_tasks": [results.roster[task] for task in shared.tasks],
        "shared_lines": results.lines(shared)[part],
        "show_shared": bool(chosen) or shared.figures != full.figures,
        "evidence": EVIDENCE,
    }
    return render(request, "webapps/results.html", context)


def task_lines(suite: str, row: ContestantAttempts, comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "slug": slug,
            "task": roster(suite).get(slug),
            "attempts": row.by_task.get(slug, []),
            "pending": any(attempt.state != State.OLDER for attempt in row.by_task.get(slug, [])),
            "figures": row.figures_on((slug,), comparison.parts) if slug in row.counted else None,
        }
        for slug in sorted(dict.fromkeys([*roster(suite), *row.by_task]), key=lambda slug: slug not in row.by_task)
    ]


@require_safe
@reused
def model_page(request: HttpRequest, suite: str, slug: str) -> HttpResponse:
    contestant = get_object_or_404(Contestant.objects.public(), slug=slug)
    if not any(contestant.pk in current_results(one).rows for one in SUITES):
        raise Http404
    results = current_results(suite)
    row = results.rows.get(contestant.pk) or ContestantAttempts(contestant, [])
    # One set of parts for the headline and for the tasks, so that they add up.
    own = results.full if contestant.pk in results.full.figures else results.shared_by([row])
    context = {
        "suite": suite,
        "results": results,
        "row": row,
        "total": len(results.roster),
        "figures": results.full.figures.get(contestant.pk),
        "own": own,
        "lines": task_lines(suite, row, own),
        "evidence": EVIDENCE,
    }
    return render(request, "webapps/model.html", context)


@require_safe
def method_page(request: HttpRequest) -> HttpResponse:
    # Playwright comes with these: slow to import, and most pages never need it.
    from scoring.browser import admission, engine, probes, tab

    kinds = [heading.kind for heading in roster("apps").values()]
    example = [scores.quality(0.9, 0.8), scores.quality(0.7, 1.0)]
    context = {
        "version": engine.SCORING_VERSION,
        "total": len(kinds),
        "hard_total": len(roster("apps-hard")),
        "kinds": [(name, kinds.count(kind)) for kind, name in KINDS.items()],
        "admission": admission,
        "probes": [*probes.NAMES, "no errors"],
        "cpu_seconds": tab.CPU_SECONDS,
        "largest_kb": artifacts.LARGEST_BYTES // 1024,
        "design": design,
        "judges": sorted(settings.PANEL) if is_configured(*settings.PANEL) and not is_free(settings.PANEL) else None,
        "evidence": EVIDENCE,
        "weights": {
            "base": scores.quality(1, 0, 0),
            "each": (scores.quality(1, 1, 0) or 0) - (scores.quality(1, 0, 0) or 0),
            "lone_base": scores.quality(1, 0),
            "lone": 1 - (scores.quality(1, 0) or 0),
        },
        "example": example,
        "example_r": scores.task_reliability(example),
    }
    return render(request, "method/apps.html", context)
