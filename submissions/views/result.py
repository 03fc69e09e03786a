"""An upload's own page, which fills itself in as the work is done."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from scoring.methods.pelican import DIMENSIONS
from submissions.listing import uploads_of
from submissions.models import Entry, Origin
from submissions.motion import check_motion
from submissions.placing import placing_of
from submissions.upload_jobs import judge_upload
from submissions.views.access import may_see, owner_token

SLOW_JUDGE = timedelta(seconds=30)
QUICK_RENDER_SECONDS = 3


class Stage(NamedTuple):
    """What an entry waits for, and how often its page should ask again."""

    name: str
    poll_ms: int


def stage_of(entry: Entry) -> Stage | None:
    if not entry.pending:
        return None
    age = (timezone.now() - entry.created_at).total_seconds()
    if entry.status == Entry.Status.QUEUED:
        return Stage("render", 80) if age < QUICK_RENDER_SECONDS else Stage("slow-render", 1000)
    job = judge_upload.jobs.filter(subject=entry.pk)
    if job.failing().exists():
        return Stage("outage", 3000)
    # Even when it is booked for tomorrow, a job first looks for a verdict to reuse.
    if job.exists() and not job.active().exists():
        return Stage("tomorrow", 60_000)
    if job.filter(created_at__lt=timezone.now() - SLOW_JUDGE).exists():
        return Stage("slow-judge", 2000)
    return Stage("judge", 400)


def is_being_recorded(entry: Entry) -> bool:
    return entry.moves is None and check_motion.jobs.filter(subject=entry.pk).exists()


def verdict_context(entry: Entry) -> dict[str, Any]:
    if not entry.score:
        return {}
    detail = entry.score.detail
    repeated = entry.wants_listing and not entry.shown
    return {
        "verdict": detail["verdict"],
        "dimensions": [{**part._asdict(), **detail["verdict"][name]} for name, part in DIMENSIONS.items()],
        "unrounded": detail["machine"] + detail["vision"],
        "placing": placing_of(entry),
        "first_upload": repeated and uploads_of(entry.render_hash).filter(shown=True).first(),
    }


def withheld(request: HttpRequest, entry: Entry) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    if entry.visibility == Entry.Visibility.HELD:
        return render(request, "submissions/held.html")
    if entry.deleted:
        return render(request, "submissions/deleted.html", status=404)
    if token := owner_token(request, entry):
        return redirect("entry-manage", entry.public_id, token)
    raise Http404


@never_cache
@require_safe
def result(request: HttpRequest, public_id: str) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.here().select_related("report", "score__engine"), public_id=public_id)
    if not may_see(request, entry):
        return withheld(request, entry)
    if entry.origin != Origin.UPLOAD:
        return redirect(entry)
    # A link from an older board shows the score that the entry has there.
    if "board" in request.GET:
        results = entry.results.select_related("board")
        entry.score = next((one.score for one in results if one.board.slug == request.GET["board"]), entry.score)
    stage, recording = stage_of(entry), is_being_recorded(entry)
    awaited = request.GET.get("for", "") if "HX-Request" in request.headers else None
    if (stage and awaited == stage.name) or (recording and awaited == "animation"):
        return HttpResponse(status=204)
    if awaited == "animation":
        return render(request, "submissions/picture.html", {"entry": entry})
    token = owner_token(request, entry)
    context = {
        "entry": entry,
        "stage": stage,
        "recording": recording,
        "token": token,
        "quoted": bool(token) or request.user.has_perm("submissions.view_entry"),
        **verdict_context(entry),
    }
    return render(request, "submissions/result.html" if awaited is None else "submissions/result_body.html", context)
