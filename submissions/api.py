from typing import Any, Literal

from django.conf import settings
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Header, Path, Router, Schema, Status, UploadedFile

from submissions import moderation, uploads
from submissions.forms import UploadForm
from submissions.keys import key_of, raised
from submissions.models import Entry, Origin
from submissions.schemas import Error, PublicId
from submissions.views.access import find_own_entry, may_see

router = Router(tags=["Submissions"])


class Submission(Schema):
    id: str = Field(examples=["k3v9x2m7q4w8zt"])
    status: Literal["queued", "judging", "scored", "failed"]
    score: int | None = Field(None, description="0 to 100. Null until judged, and for a check only.", examples=[71])
    machine_score: int | None = Field(None, description="0 to 20.", examples=[20])
    vision_score: float | None = Field(None, description="0 to 80.", examples=[50.5])
    mock: bool = Field(False, description="The score is a placeholder from a site with no judge.")
    listed: bool = Field(False, description="It is in the gallery and on a board, or will be once it is scored.")
    held: bool = Field(False, description="It waits for staff. Without its token, all else is withheld.")
    url: str
    image_url: str | None = None
    checks: list[dict[str, Any]] = Field([], description="The nine machine checks.")
    findings: list[dict[str, Any]] = Field([], description="What was removed, repaired or cannot be drawn.")
    verdict: dict[str, Any] | None = None
    error: str | None = None


class Receipt(Submission):
    token: str = Field(description="Shown once. Send it as X-Entry-Token to unlist or delete the entry.")


class Upload(Schema):
    svg: str = Field("", description="An SVG or a whole chat reply, if no file is sent.")
    model: str = Field("", description="Self-reported; up to 80 characters.")
    author: str = Field("", description="Self-reported; up to 80 characters.")
    listed: bool = True
    judge: bool = Field(True, description="False gives the machine score only, and no listing.")


class Listing(Schema):
    listed: bool


def describe(request: HttpRequest, entry: Entry, *, visible: bool = True) -> dict[str, Any]:
    held = entry.visibility == Entry.Visibility.HELD
    url = request.build_absolute_uri(entry.get_absolute_url())
    known = {"id": entry.public_id, "status": entry.status, "held": held, "url": url}
    if not visible:
        return known
    report, detail = entry.report.data if entry.report else {}, entry.score.detail if entry.score else {}
    return known | {
        "score": entry.score and int(entry.score.value),
        "machine_score": report.get("total"),
        "vision_score": detail.get("vision"),
        "mock": entry.mock,
        # An upload with no day booked is a check or a mock, and neither is listed.
        "listed": entry.wants_listing and not held and bool(entry.shown or (entry.pending and entry.judge_on)),
        "image_url": request.build_absolute_uri(entry.image_url()) if entry.render_hash else None,
        "checks": report.get("checks", []),
        "findings": report.get("findings", []),
        "verdict": detail.get("verdict"),
        "error": entry.public_reason or None,
    }


@router.post("/submissions", response={202: Receipt, frozenset({400, 403, 413, 422, 429, 503}): Error})
def create_submission(request: HttpRequest, upload: Form[Upload], file: File[UploadedFile | None] = None) -> Status:
    """Upload a pelican on a bicycle. Poll the submission until it is scored or has failed."""
    mode = "check" if not upload.judge else "listed" if upload.listed else "unlisted"
    form = UploadForm({**upload.dict(), "mode": mode}, request.FILES)
    entry, token = uploads.receive(request, form, rate=raised(settings.UPLOAD_RATE, key_of(request)))
    return Status(202, {**describe(request, entry), "token": token})


@router.get("/submissions/{id}", response={200: Submission, frozenset({404, 422}): Error})
def get_submission(request: HttpRequest, id: Path[PublicId]) -> dict[str, Any]:
    """An upload's progress and score."""
    entries = Entry.objects.here().filter(origin=Origin.UPLOAD).select_related("report", "score__engine")
    entry = get_object_or_404(entries, public_id=id)
    if entry.visibility not in {Entry.Visibility.VISIBLE, Entry.Visibility.HELD}:
        raise Http404
    return describe(request, entry, visible=may_see(request, entry))


@router.patch("/submissions/{id}", response={204: None, frozenset({400, 403, 404, 422}): Error})
def set_listing(
    request: HttpRequest, id: Path[PublicId], listing: Listing, token: str = Header(alias="X-Entry-Token")
) -> Status:
    """List or unlist your upload."""
    moderation.set_listing(find_own_entry(id, token), listing.listed)
    return Status(204, None)


@router.delete("/submissions/{id}", response={204: None, frozenset({403, 404, 422}): Error})
def delete_submission(request: HttpRequest, id: Path[PublicId], token: str = Header(alias="X-Entry-Token")) -> Status:
    """Delete your upload and its files."""
    moderation.delete(find_own_entry(id, token))
    return Status(204, None)
