"""An upload's own page, which fills itself in as the work is done."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from scoring.judges.choice import is_free, judge_label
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
    if not (entry.score and entry.report and entry.report.data.get("animated")) or entry.moves is not None:
        return False
    # The judging job queues the recording just after it has saved the score.
    return any(work.jobs.filter(subject=entry.pk).exists() for work in (judge_upload, check_motion))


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


def preview_title(entry: Entry) -> str:
    if not entry.score:
        return "A pelican on a bicycle"
    judges = entry.score.engine.description["judges"]
    label = f" ({judge_label(judges[0])})" if is_free(judges) else ""
    return f"A pelican on a bicycle: {entry.score.value:g}/100{label}"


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
    if board := request.GET.get("board"):
        results = entry.results.select_related("board")
        entry.score = next((one.score for one in results if one.board.slug == board), entry.score)
    share_url = entry.image_url("share") + (f"?{urlencode({'board': board})}" if board else "")
    stage, recording = stage_of(entry), is_being_recorded(entry)
    awaited = request.GET.get("for", "") if "HX-Request" in request.headers else None
    if (stage and awaited == stage.name) or (recording and awaited == "animation"):
        return HttpResponse(status=204)
    if awaited == "animation":
        return render(request, "submissions/picture.html", {"entry": entry, "share_url": share_url})
    token = owner_token(request, entry)
    context = {
        "entry": entry,
        "stage": stage,
        "recording": recording,
        "token": token,
        "share_url": share_url,
        "preview_title": preview_title(entry),
        "quoted": bool(token) or request.user.has_perm("submissions.view_entry"),
        **verdict_context(entry),
    }
    return render(request, "submissions/result.html" if awaited is None else "submissions/result_body.html", context)
