from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from scoring.methods.pelican import DIMENSIONS
from submissions import moderation
from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.forms import ComplaintForm
from submissions.listing import same_picture
from submissions.models import Entry, Origin
from submissions.ratelimit import limit
from submissions.tasks import judge_upload
from submissions.views.access import find_entry, find_own_entry, may_see, owner_token, remember_owner

COMPLAINT_RATE = "20/h"


def placing(entry: Entry) -> dict[str, Any] | None:
    """Where the score falls on its board, whether or not the entry is listed there."""
    result = entry.results.select_related("board").filter(score=entry.score).first()
    if not result:
        return None
    counts = result.board.histogram()
    others = sum(counts.values()) - result.ranked
    below = sum(count for value, count in counts.items() if value < result.value)
    return {
        "board": result.board,
        "rank": result.ranked and 1 + sum(count for value, count in counts.items() if value > result.value),
        "others": others,
        "percentile": 100 * below // others if others else None,
    }


def waiting(entry: Entry) -> dict[str, Any]:
    """What a pending entry waits for, and how often the page should ask again."""
    young = (timezone.now() - entry.created_at).total_seconds()
    if entry.status == Entry.Status.QUEUED:
        return {"for": "render", "poll": 80} if young < 3 else {"for": "slow-render", "poll": 1000}
    if entry.judge_on and entry.judge_on > timezone.now().date():
        return {"for": "tomorrow", "poll": 60_000}
    if young > 5 and judge_upload.jobs.filter(subject=entry.pk).failing().exists():
        return {"for": "outage", "poll": 3000}
    return {"for": "judge", "poll": 400}


def verdict_context(entry: Entry) -> dict[str, Any]:
    if not entry.score:
        return {}
    verdict = entry.score.detail["verdict"]
    return {
        "verdict": verdict,
        "dimensions": [{**part._asdict(), **verdict[name]} for name, part in DIMENSIONS.items()],
        "placing": placing(entry),
        "first": not entry.shown and entry.wants_listing and same_picture(entry).filter(shown=True).first(),
    }


@never_cache
@require_safe
def result(request: HttpRequest, public_id: str) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.here().select_related("report", "score__engine"), public_id=public_id)
    polling = request.headers.get("HX-Request")
    if not may_see(request, entry):
        if polling:
            return HttpResponseClientRefresh()
        if entry.visibility == Entry.Visibility.HELD:
            return render(request, "submissions/held.html")
        if token := owner_token(request, entry):
            return redirect("entry-manage", public_id, token)
        raise Http404
    if entry.origin != Origin.UPLOAD:
        return redirect(entry)
    wait = waiting(entry) if entry.pending else None
    if polling and wait and request.GET.get("for") == wait["for"]:
        return HttpResponse(status=204)
    context = {"entry": entry, "wait": wait, "token": owner_token(request, entry), **verdict_context(entry)}
    return render(request, "submissions/result_body.html" if polling else "submissions/result.html", context)


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def manage(request: HttpRequest, public_id: str, token: str) -> HttpResponse:
    entry = find_own_entry(public_id, token)
    action = request.POST.get("action")
    if action == "delete":
        moderation.delete(entry)
        return message(request, "Deleted", "The entry, its names and its files are gone.")
    if action in {"list", "unlist"}:
        moderation.set_listing(entry, action == "list")
        return redirect(request.path)
    return remember_owner(render(request, "submissions/manage.html", {"entry": entry}), entry, token)


@csrf_exempt
@require_POST
def complain(request: HttpRequest, public_id: str) -> HttpResponse:
    entry, form = find_entry(request, public_id), ComplaintForm(request.POST)
    if not form.is_valid():
        raise Declined(422, str(form.errors["reason"][0]))
    limit(request, "complaint", COMPLAINT_RATE, "That is too many reports from one address. Try later.")
    moderation.complain(entry, reason=form.cleaned_data["reason"], address=address_hash(request))
    return message(request, "Reported", "Thank you. Staff will look at it.")


def message(request: HttpRequest, title: str, text: str) -> HttpResponse:
    return render(request, "message.html", {"title": title, "text": text})
