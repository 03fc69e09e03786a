from collections.abc import Container
from typing import Any

from django.core.validators import slug_re
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from leaderboard.boards.gallery import SOURCES, ZEROS, Filters, choose, gallery_page, lowest_scores, shame_page
from leaderboard.boards.reuse import reused
from submissions.models import Contestant, Entry
from submissions.models.suites import public_suites

SORTS = {"newest": "Newest", "best": "Best first", "worst": "Worst first"}
OUTCOMES = {value: label for value, label in Entry.Outcome.choices if value in ZEROS}
LOWEST = 4


def asked(request: HttpRequest, name: str, allowed: Container[str]) -> str:
    """A query parameter, or nothing if it is not one of those allowed."""
    return value if (value := request.GET.get(name, "")) in allowed else ""


def read_filters(request: HttpRequest) -> tuple[Filters, dict[str, Any]]:
    """What was chosen, and the context of the form that chooses."""
    suites = public_suites()
    suite = asked(request, "suite", suites)
    tasks = {task.id: task.title for each in suites.values() if suite in {"", each.id} for task in each.tasks}
    if (model := request.GET.get("model")) and not slug_re.match(model):
        raise Http404
    contestant = get_object_or_404(Contestant.objects.public(), slug=model) if model else None
    choice = choose(suite, asked(request, "task", tasks), asked(request, "source", SOURCES), contestant)
    return choice, {
        "choice": choice,
        "suites": [(each.id, each.title) for each in suites.values()],
        "tasks": tasks.items(),
        "filtered": bool(suite or choice.task or choice.source or contestant),
    }


@require_safe
@reused
def gallery(request: HttpRequest) -> HttpResponse:
    choice, context = read_filters(request)
    sort = asked(request, "sort", SORTS) or "newest"
    page = gallery_page(choice, sort, request.GET.get("after", ""), request.GET.get("board", ""))
    context |= {
        "page": page,
        "mixed": not page.board,
        "sort": sort,
        "sorts": SORTS.items(),
        "sources": [(source, source.capitalize()) for source in SOURCES],
        "other_boards": [board for board in choice.boards if board != page.board] if page.board else [],
    }
    return render(request, "boards/gallery.html", context)


@require_safe
@reused
def shame(request: HttpRequest) -> HttpResponse:
    choice, context = read_filters(request)
    outcome, after = asked(request, "outcome", OUTCOMES), request.GET.get("after", "")
    context |= {"page": shame_page(choice, outcome, after), "outcome": outcome, "outcomes": OUTCOMES.items()}
    if not (outcome or after):
        context["lowest"] = lowest_scores(choice, LOWEST)
    return render(request, "boards/shame.html", context)
