"""Requests that we turn down whatever their view."""

import codecs
import logging
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import parse_header_parameters

from jobs.database import OUTAGE
from scoring.svg.limits import MAX_BYTES
from submissions.errors import Declined
from submissions.forms import UploadForm
from submissions.views.upload import refuse

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]

READS = {"GET", "HEAD", "OPTIONS"}
# Room for the other fields, and for the CR that a form adds to each pasted line.
FORM_BYTES = MAX_BYTES + 65_536
# A URL-encoded form may take three bytes for each.
LARGEST_BODY = 3 * FORM_BYTES
# Python also has codecs such as hex and idna, which Django would take for charsets.
CHARSETS = {"utf-8", "ascii", "iso8859-1", "cp1252"}
UNREADABLE_CHARSET = "The charset in Content-Type is not one that is read here. Send UTF-8."


def has_readable_charset(content_type: str) -> bool:
    try:
        charset = parse_header_parameters(content_type)[1].get("charset", "utf-8")
        return codecs.lookup(charset).name in CHARSETS
    except (ValueError, LookupError):
        return False


def objection(request: HttpRequest) -> Declined | None:
    origin = request.headers.get("Origin")
    if origin and origin not in {settings.SITE_URL, f"{request.scheme}://{request.get_host()}"}:
        return Declined(403, "Requests that change something must come from this site, not from another web page.")
    if not has_readable_charset(request.headers.get("Content-Type", "")):
        return Declined(415, UNREADABLE_CHARSET)
    length = request.headers.get("Content-Length", "")
    escaped = request.content_type == "application/x-www-form-urlencoded"
    if length.isdecimal() and int(length) > (LARGEST_BODY if escaped else FORM_BYTES):
        return Declined(413, f"That is too large: the limit is {MAX_BYTES // 1024} KB. Remove any embedded images.")
    if not length and "Transfer-Encoding" in request.headers:
        return Declined(411, "Send a Content-Length header; chunked bodies are not read.")
    return None


def decline(request: HttpRequest, declined: Declined, form: UploadForm | None = None) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(declined)}, status=declined.status, headers=declined.headers)
    if request.path == reverse("upload"):
        return refuse(request, declined, form)
    return declined.render(request, "message.html", {"title": "Not this time", "text": str(declined)})


def outage(request: HttpRequest, error: Exception) -> Declined:
    logger.error("%s %s met an outage: %s", request.method, request.path, error)
    return Declined(503, "Our storage is out of reach just now. Try again in a moment.", retry_after=5)


def guard_writes(get_response: View) -> View:
    """Refuse what can be refused before the body is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in READS or not (declined := objection(request)):
            return get_response(request)
        return decline(request, declined)

    return middleware


class Declines(MiddlewareMixin):
    """Answers a view's `Declined`. A database or storage fault is a 503 that keeps what was typed."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Declined):
            return decline(request, error)
        if not isinstance(error, OUTAGE):
            return None
        return decline(request, outage(request, error), UploadForm(request.POST))
