from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring.builtin.heads import heads
from scoring.engines import describe_machine
from scoring.judges import verdicts
from scoring.judges.choice import MOCK, is_free, site_judges, why_mock
from scoring.methods import pelican
from scoring.suite import suites
from scoring.svg import limits
from scoring.svg.machine import CHECKS


@require_safe
def pelican_method(request: HttpRequest) -> HttpResponse:
    suite = suites()["pelican"]
    judges = site_judges(suite)
    context = {
        "suite": suite,
        "machine": describe_machine(suite),
        "checks": CHECKS,
        "dimensions": pelican.DIMENSIONS.values(),
        "vision_points": pelican.VISION_POINTS,
        "agreement": pelican.AGREEMENT_POINTS,
        "limits": vars(limits),
        "tries": verdicts.TRIES,
        "judge": None if is_free(judges) else judges[0],
        "head": heads()["pelican"].about,
        "why_mock": why_mock(suite) if judges == [MOCK] else "",
        "runs": settings.JUDGE_RUNS,
        "prompt_id": suite.scorer.prompt_id,
        "judge_prompt": pelican.SYSTEM,
    }
    return render(request, "method/pelican.html", context)
