from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from leaderboard.boards import intervals
from leaderboard.boards.lookup import MEOWBENCH_SCORING
from scoring.builtin.heads import heads
from scoring.judges import verdicts
from scoring.judges.choice import is_free, site_judges
from scoring.methods import panel
from scoring.suite import suites


@require_safe
def cats_method(request: HttpRequest) -> HttpResponse:
    cats = suites()["cats"]
    judges = site_judges(cats)
    context = {
        "cats": cats,
        "riders": suites()["riders"],
        "width": cats.scorer.canvas.width,
        "axes": panel.axes_of(cats).items(),
        "axis_maximum": cats.scorer.maximum,
        "prompt_id": cats.scorer.prompt_id,
        "judge_prompt": cats.scorer.system(cats),
        "judges": None if is_free(judges) else judges,
        "head": heads()["cats"].about,
        "tries": verdicts.TRIES,
        "borrowed": intervals.BORROWED,
        "coverage": intervals.COVERAGE,
        "usual_deviation": intervals.USUAL_DEVIATION,
        "imported": MEOWBENCH_SCORING,
    }
    return render(request, "method/cats.html", context)
