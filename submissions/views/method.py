from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring.engines import describe_machine
from scoring.judges import verdicts
from scoring.methods import pelican
from scoring.provider.providers import is_configured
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
        "dimensions": pelican.DIMENSIONS.values(),
        "vision_points": pelican.VISION_POINTS,
        "agreement": pelican.AGREEMENT_POINTS,
        "limits": vars(limits),
        "tries": verdicts.TRIES,
        "judge": settings.JUDGE if is_configured(settings.JUDGE) else None,
        "runs": settings.JUDGE_RUNS,
        "prompt_id": suite.scorer.prompt_id,
        "judge_prompt": pelican.SYSTEM,
    }
    return render(request, "method/pelican.html", context)
