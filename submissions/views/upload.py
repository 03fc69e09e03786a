from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from scoring.provider.providers import is_configured
from scoring.suite import suites
from scoring.svg.limits import MAX_BYTES
from submissions import uploads
from submissions.errors import Declined
from submissions.forms import UploadForm
from submissions.views.access import remember_owner


def form_context(form: UploadForm | None = None) -> dict[str, Any]:
    return {
        "typed": form.data if form else {},
        "prompt": suites()[uploads.SUITE].task(uploads.TASK).prompt,
        "max_bytes": MAX_BYTES,
        "mock_judge": not (is_configured(settings.JUDGE) or settings.PRODUCTION),
        "reviewed": settings.REVIEW_UPLOADS,
    }


def refuse(request: HttpRequest, declined: Declined, form: UploadForm | None = None) -> HttpResponse:
    return declined.render(request, "submissions/upload.html", {**form_context(form), "error": str(declined)})


# Visitors have no session to ride on, and the middleware refuses foreign origins.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "submissions/upload.html", form_context())
    form = UploadForm(request.POST, request.FILES)
    try:
        entry, token = uploads.receive(request, form)
    except Declined as declined:
        return refuse(request, declined, form)
    return remember_owner(redirect(entry), entry, token)
