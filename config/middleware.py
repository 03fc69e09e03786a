"""Refusals that must come before a request's body is read."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse

from scoring.svg.limits import MAX_BYTES
from submissions.errors import Declined
from submissions.views.upload import refuse

View = Callable[[HttpRequest], HttpResponse]

# Room for the other fields, and for the CR that a form adds to each pasted line.
FORM_BYTES = MAX_BYTES + 65_536


def objection(request: HttpRequest) -> Declined | None:
    origin = request.headers.get("Origin")
    if origin and origin not in {settings.SITE_URL, f"{request.scheme}://{request.get_host()}"}:
        return Declined(403, "Requests that change something must come from this site, not from another web page.")
    length = request.headers.get("Content-Length", "")
    escaped = request.content_type == "application/x-www-form-urlencoded"
    if length.isdecimal() and int(length) > FORM_BYTES * (3 if escaped else 1):
        return Declined(413, f"That is too large: the limit is {MAX_BYTES // 1024} KB. Remove any embedded images.")
    if not length and "Transfer-Encoding" in request.headers:
        return Declined(411, "Send a Content-Length header; chunked bodies are not read.")
    return None


def guard_writes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in {"GET", "HEAD", "OPTIONS"} or not (declined := objection(request)):
            return get_response(request)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": str(declined)}, status=declined.status)
        if request.path == reverse("upload"):
            return refuse(request, declined)
        return render(request, "message.html", {"title": "Refused", "text": declined}, status=declined.status)

    return middleware
