from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from leaderboard.boards import intervals
from leaderboard.boards.lookup import MEOWBENCH_SCORING
from scoring.judges import verdicts
from scoring.methods import panel
from scoring.provider.providers import is_configured
from scoring.suite import suites


@require_safe
def cats_method(request: HttpRequest) -> HttpResponse:
    cats = suites()["cats"]
    context = {
        "cats": cats,
        "riders": suites()["riders"],
        "width": cats.scorer.canvas.width,
        "axes": panel.axes_of(cats).items(),
        "axis_maximum": cats.scorer.maximum,
        "prompt_id": cats.scorer.prompt_id,
        "judge_prompt": cats.scorer.system(cats),
        "judges": sorted(settings.PANEL) if is_configured(*settings.PANEL) else None,
        "tries": verdicts.TRIES,
        "borrowed": intervals.BORROWED,
        "coverage": intervals.COVERAGE,
        "usual_deviation": intervals.USUAL_DEVIATION,
        "imported": MEOWBENCH_SCORING,
    }
    return render(request, "method/cats.html", context)
