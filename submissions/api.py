from datetime import datetime
from typing import Any, Literal

from django.conf import settings
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Header, Path, Router, Schema, Status, UploadedFile

from scoring.hashing import sha256
from scoring.judges.choice import MOCK, NoJudge
from submissions import moderation, uploads
from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.forms import UploadForm
from submissions.keys import key_of, raised
from submissions.models import Entry, Origin
from submissions.schemas import Error, PublicId
from submissions.views.access import find_own_entry

router = Router(tags=["Submissions"])

IDEMPOTENCY = "Any unique text, such as a UUID. Sent again from the same address or API key, it gives the same reply."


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
    animation_url: str | None = Field(None, description="A PNG that moves, recorded some time after the score.")
    expires_at: datetime | None = Field(None, description="When a check-only upload will be deleted.")
    checks: list[dict[str, Any]] = Field([], description="The nine machine checks.")
    findings: list[dict[str, Any]] = Field(
        [], description="What was removed, repaired or cannot be drawn. `quote` needs the token."
    )
    verdict: dict[str, Any] | None = None
    error: str | None = None


class Receipt(Submission):
    token: str = Field(description="Shown once. Send it as X-Entry-Token to unlist or delete the entry.")


class Upload(Schema):
    svg: str = Field("", description="An SVG or a whole chat reply, if no file is sent.")
    model: str = Field("", description="Self-reported; up to 80 characters.")
    author: str = Field("", description="Self-reported; up to 80 characters.")
    listed: bool = True
    judge: bool = Field(True, description="False gives the machine score only, unlisted and kept for a day.")


class ListingChange(Schema):
    listed: bool


def will_be_listed(entry: Entry) -> bool:
    if entry.visibility != Entry.Visibility.VISIBLE or not entry.wants_listing:
        return False
    if not entry.pending:
        return entry.shown
    try:
        return MOCK not in uploads.judges()
    except NoJudge:
        return False


def describe(request: HttpRequest, entry: Entry, token: str) -> dict[str, Any]:
    is_owner = entry.is_owner(token)
    held = entry.visibility == Entry.Visibility.HELD
    url = request.build_absolute_uri(entry.get_absolute_url())
    known = {"id": entry.public_id, "status": entry.status, "held": held, "url": url}
    if entry.visibility == Entry.Visibility.HIDDEN or (held and not is_owner):
        return known
    report = entry.report.data if entry.report else {}
    detail = entry.score.detail if entry.score else {}
    return known | {
        "score": entry.score and int(entry.score.value),
        "machine_score": report.get("total"),
        "vision_score": detail.get("vision"),
        "mock": entry.mock,
        "listed": will_be_listed(entry),
        "image_url": request.build_absolute_uri(entry.image_url()) if entry.render_hash else None,
        "animation_url": request.build_absolute_uri(entry.animation_url) if entry.animation_hash else None,
        "expires_at": entry.expires_at,
        "checks": report.get("checks", []),
        "findings": entry.findings(quoted=is_owner),
        "verdict": detail.get("verdict"),
        "error": entry.public_reason or None,
    }


@router.post("/submissions", response={202: Receipt, frozenset({400, 403, 413, 422, 429, 503}): Error})
def create_submission(
    request: HttpRequest,
    upload: Form[Upload],
    file: File[UploadedFile | None] = None,
    idempotency_key: str = Header("", alias="Idempotency-Key", max_length=255, description=IDEMPOTENCY),
) -> Status:
    """Upload a pelican on a bicycle. Poll the submission until it is scored or has failed."""
    mode = "listed" if upload.listed else "unlisted"
    form = UploadForm({**upload.dict(), "mode": mode if upload.judge else "check"}, request.FILES)
    api_key = key_of(request)
    # A key may be as guessable as "1", so it counts only for the caller who sent it.
    caller = api_key.hash if api_key else address_hash(request)
    token = uploads.secret_for("api", caller, idempotency_key) if idempotency_key else ""
    entry, token = uploads.receive(request, form, token=token, rate=raised(settings.UPLOAD_RATE, api_key))
    if entry.raw_hash != sha256(form.cleaned_data["raw"]) or entry.check_only == upload.judge:
        raise Declined(422, "That Idempotency-Key was used for another upload. Give each upload a key of its own.")
    return Status(202, {**describe(request, entry, token), "token": token})


@router.get("/submissions/{id}", response={200: Submission, frozenset({404, 422}): Error})
def get_submission(
    request: HttpRequest, id: Path[PublicId], token: str = Header("", alias="X-Entry-Token")
) -> dict[str, Any]:
    """An upload's progress and score."""
    entries = Entry.objects.here().filter(origin=Origin.UPLOAD).select_related("report", "score__engine")
    entry = get_object_or_404(entries, public_id=id)
    if entry.visibility not in {Entry.Visibility.VISIBLE, Entry.Visibility.HELD}:
        raise Http404
    return describe(request, entry, token)


@router.patch("/submissions/{id}", response={204: None, frozenset({400, 403, 404, 422}): Error})
def set_listing(
    request: HttpRequest, id: Path[PublicId], listing: ListingChange, token: str = Header(alias="X-Entry-Token")
) -> Status:
    """List or unlist your upload."""
    moderation.set_listing(find_own_entry(id, token), listing.listed)
    return Status(204, None)


@router.delete("/submissions/{id}", response={204: None, frozenset({403, 404, 422}): Error})
def delete_submission(request: HttpRequest, id: Path[PublicId], token: str = Header(alias="X-Entry-Token")) -> Status:
    """Delete your upload and its files."""
    moderation.delete(find_own_entry(id, token))
    return Status(204, None)
