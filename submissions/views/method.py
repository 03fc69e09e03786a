from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring import arithmetic
from scoring.engines import describe_machine
from scoring.judges import pelican, verdicts
from scoring.suite import suites
from scoring.svg import limits
from scoring.svg.machine import CHECKS


@require_safe
def pelican_method(request: HttpRequest) -> HttpResponse:
    suite = suites()["pelican"]
    context = {
        "suite": suite,
        "machine": describe_machine(suite),
        "checks": CHECKS,
        "dimensions": arithmetic.DIMENSIONS.values(),
        "vision_points": sum(part.maximum for part in arithmetic.DIMENSIONS.values()),
        "agreement": arithmetic.AGREEMENT_POINTS,
        "limits": vars(limits),
        "tries": verdicts.TRIES,
        "judge": settings.JUDGE if settings.JUDGE_CONFIGURED else None,
        "runs": settings.JUDGE_RUNS,
        "prompt_id": pelican.PROMPT_ID,
        "judge_prompt": pelican.SYSTEM,
    }
    return render(request, "method/pelican.html", context)
