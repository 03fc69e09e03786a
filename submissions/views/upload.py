from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from scoring.hashing import sha256
from scoring.judges.choice import MOCK, cannot_screen, site_judges, why_mock
from scoring.suite import suites
from scoring.svg.limits import MAX_BYTES
from submissions import uploads
from submissions.errors import Declined
from submissions.example import standing_example
from submissions.forms import UploadForm
from submissions.models import Entry
from submissions.suggestions import known_models
from submissions.uploaders import Uploader

View = Callable[..., HttpResponse]

REPEAT_WINDOW = timedelta(minutes=10)
FORM_SLOT = b"<!-- upload form -->"
FILE_AND_TEXT = (
    "You chose a file and also pasted text. The file is now removed: send again to score the text, "
    "or clear the text and choose the file."
)


def form_fields(typed: Any) -> dict[str, Any]:
    """What `form.html` needs. It makes no query, because it also reports that the database is down."""
    suite = suites()[uploads.SUITE]
    judges = site_judges(suite)
    return {
        "typed": typed,
        "form_key": typed.get("form_key") or uploads.new_secret(),
        "prompt": suite.task(uploads.TASK).prompt,
        "max_bytes": MAX_BYTES,
        "why_mock": why_mock(suite) if judges == [MOCK] else "",
        "reviewed": settings.REVIEW_UPLOADS or cannot_screen(judges),
    }


def form_context() -> dict[str, Any]:
    """What `form_slot.html` needs. It is the same for every visitor."""
    return {"known_models": known_models}


def with_upload_form(view: View) -> View:
    """Put this visitor's own form in the page's `form_slot.html`, so that the rest may come from a shared cache."""

    @wraps(view)
    def filled(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        uploader = Uploader.of(request)
        form = render_to_string("submissions/form.html", form_fields({"author": uploader.author if uploader else ""}))
        response.content = response.content.replace(FORM_SLOT, form.encode())
        # Not no-store, with which Back would lose what was typed.
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return filled


def refuse(request: HttpRequest, declined: Declined, form: UploadForm | None = None, **context: Any) -> HttpResponse:
    context |= {**form_fields(form.data if form else {}), "error": str(declined)}
    return declined.render(request, "submissions/upload.html", context)


@with_upload_form
def blank_form(request: HttpRequest) -> HttpResponse:
    return render(request, "submissions/upload.html", form_context())


def recently_sent(uploader: Uploader, data: dict[str, Any]) -> Entry | None:
    recent = uploader.entries.filter(created_at__gte=timezone.now() - REPEAT_WINDOW).exclude(status=Entry.Status.FAILED)
    same = recent.filter(raw_hash=sha256(data["raw"]), claimed_model=data["model"], author=data["author"])
    return same.filter(wants_listing=data["mode"] == "listed", check_only=data["mode"] == "check").first()


def accept(request: HttpRequest, form: UploadForm) -> HttpResponse:
    """The same form, sent again with the same contents, leads to the same entry."""
    data = form.valid_data()
    if data["file"] is not None and data["svg"].strip():
        raise Declined(422, FILE_AND_TEXT)
    uploader = Uploader.of(request)
    # Back may fetch the form afresh, under a new key, and put the old contents in it.
    if uploader and (entry := recently_sent(uploader, data)):
        return redirect(entry)
    form_key = data["form_key"] or uploads.new_secret()
    sent = [form_key, sha256(data["raw"]), data["model"], data["author"], data["mode"]]
    # On a first upload, neither of two quick presses has the cookie yet, so both must arrive at the same secret.
    uploader = uploader or Uploader(uploads.secret_for("uploader", *sent))
    entry, token = uploads.receive(request, form, token=uploads.secret_for("form", uploader.secret, *sent))
    uploader.add(entry, token)
    return uploader.set_cookie(redirect(entry))


# Visitors have no session to ride on, and the middleware refuses foreign origins.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return blank_form(request)
    form = UploadForm(request.POST, request.FILES)
    try:
        if request.POST.get("example"):
            return redirect(standing_example())
        return accept(request, form)
    except Declined as declined:
        return refuse(request, declined, form, **form_context())
