"""One artifact of the apps track: its evidence, its screenshots and its preview."""

from functools import wraps
from typing import Any, cast

from csp.decorators import csp_exempt, csp_update
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from leaderboard.boards.calls import call_record
from leaderboard.boards.reuse import View
from leaderboard.webapps.attempts import EVIDENCE
from leaderboard.webapps.evidence import evidence_for
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.roster import roster
from leaderboard.webapps.selection import Selection
from scoring import files
from scoring.browser.judgement import PRESENTATION
from scoring.browser.policy import preview_document, preview_headers
from scoring.models import Score
from submissions.models import Entry, Origin


def framing_previews(view: View) -> View:
    """Let the page frame previews and nothing else, so that an artifact cannot steer its frame to another page."""

    @wraps(view)
    def framing(request: HttpRequest, **arguments: Any) -> HttpResponse:
        host, folder = request.get_host(), reverse("app-preview", args=["x"]).removesuffix("x")
        # A policy cannot name an IPv6 address. The site's own pages refuse to be framed in any case.
        allowing = csp_update({"frame-src": ["'self'" if "[" in host else host + folder]})
        return cast(HttpResponse, allowing(view)(request, **arguments))

    return framing


def find_artifact(public_id: str) -> Artifact:
    """Only what an operator supplied: never an upload."""
    entries = Entry.objects.public().exclude(origin=Origin.UPLOAD).filter(public_id=public_id)
    return get_object_or_404(Artifact.objects.select_related("entry"), entry__in=entries)


@require_safe
@never_cache
@csp_exempt()  # type: ignore[arg-type]
@xframe_options_sameorigin
def preview(request: HttpRequest, public_id: str) -> HttpResponse:
    artifact = find_artifact(public_id)
    if not artifact.preview_url:
        raise Http404
    document = preview_document(files.get(artifact.source_hash).decode(), artifact.kind)
    return HttpResponse(document, headers={**preview_headers(artifact.kind), "X-Robots-Tag": "noindex"})


def screenshot_of(artifact: Artifact, name: str) -> HttpResponse:
    content_hash = artifact.picture_hash if name == PRESENTATION else artifact.screenshots.get(name)
    if not content_hash:
        raise Http404
    headers = {"Cache-Control": "private, no-cache", "ETag": f'"{content_hash}"'}
    return HttpResponse(files.get(content_hash), content_type="image/jpeg", headers=headers)


@require_safe
def screenshot(request: HttpRequest, public_id: str, name: str) -> HttpResponse:
    artifact = find_artifact(public_id)
    if artifact.fault:
        raise Http404
    return screenshot_of(artifact, name)


def design_record(artifact: Artifact) -> list[dict[str, Any]]:
    """Each pool that it has been in, newest first, with both verdicts of every pair."""
    scores = list(artifact.design_scores.select_related("engine").prefetch_related("verdicts").order_by("-run"))
    opponents = Entry.objects.public().select_related("contestant")
    known = opponents.in_bulk([pair[0] for score in scores for pair in score.comparisons])
    pools = []
    for score in scores:
        verdicts = {verdict.key: verdict for verdict in score.verdicts.all()}
        comparisons = [
            (known.get(other), verdicts[ahead], verdicts[behind]) for other, ahead, behind in score.comparisons
        ]
        pools.append({"score": score, "comparisons": comparisons})
    return pools


def attempt_page(request: HttpRequest, entry: Entry) -> HttpResponse:
    """What /attempts/<id>/ shows for an entry of this track."""
    assert entry.contestant
    evidence = evidence_for(entry)
    context: dict[str, Any] = {
        "entry": entry,
        "suite": entry.suite,
        "task": roster(entry.suite).get(entry.task),
        "evidence": evidence,
        "call": call_record(entry.call, entry.cost),
        "states": EVIDENCE,
    }
    if evidence:
        reply = files.get(entry.raw_hash).decode()
        context |= {
            "reply": reply if reply.strip() != evidence.source.strip() else "",
            "task_url": Selection(entry.suite, entry.task, (entry.contestant.slug,), (entry.public_id,)).url(),
        }
    if evidence and evidence.judgement:
        scores = Score.objects.filter(input_hash=evidence.artifact.source_hash, task=f"{entry.suite}/{entry.task}")
        context |= {
            "scores": scores.select_related("engine").order_by("-pk"),
            "pools": design_record(evidence.artifact),
        }
    return render(request, "webapps/attempt.html", context)
