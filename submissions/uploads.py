"""Accepting an upload. The page and the API both come here."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from jobs.database import locked
from scoring.hashing import digest, sha256
from scoring.judges.choice import NoJudge, cannot_screen, is_free, judges_for, site_judges
from scoring.models import Score
from scoring.suite import suites
from scoring.svg.inspection import refuse_early
from scoring.svg.refusal import Refusal
from submissions import places
from submissions.addresses import address_hash, salt
from submissions.errors import Declined
from submissions.forms import UploadForm
from submissions.models import Entry, Origin
from submissions.names import model_key
from submissions.ratelimit import limit
from submissions.storage import create_entry
from submissions.upload_jobs import LARGE_FILE_BYTES, queue_rendering
from submissions.visibility import hold

SUITE = TASK = "pelican"
CHECK_ONLY_LIFETIME = timedelta(days=1)


class Accepted(NamedTuple):
    entry: Entry
    token: str


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def secret_for(*facts: str) -> str:
    """Like `new_secret`, but the same facts give it again. That is how a repeated request finds its entry."""
    return urlsafe_b64encode(hmac.digest(salt(), digest(facts).encode(), "sha256")[:24]).decode()


def accepted_under(token: str) -> Accepted | None:
    entry = Entry.objects.filter(token_hash=sha256(token.encode())).first()
    return Accepted(entry, token) if entry else None


def judges(*, sample: bool = False) -> list[str]:
    """Who would judge an upload now. Raises NoJudge."""
    return judges_for(suites()[SUITE], free=sample)


def needs_place(raw_hash: str, *, sample: bool) -> bool:
    """A file that was scored before has a verdict to reuse. If the judge has changed, it claims a place later."""
    try:
        paid = not is_free(judges(sample=sample))
    except NoJudge as error:
        raise Declined(503, str(error)) from error
    return paid and not Score.objects.filter(input_hash=raw_hash, task=f"{SUITE}/{TASK}").exists()


def submit(
    raw: bytes,
    *,
    model: str = "",
    author: str = "",
    listed: bool = True,
    judge: bool = True,
    address: str = "",
    sample: bool = False,
    token: str = "",
) -> Accepted:
    """Raises Declined. A `token` that an entry already has gives that entry, and makes no other."""
    token, raw_hash = token or new_secret(), sha256(raw)
    paid = judge and needs_place(raw_hash, sample=sample)
    try:
        refuse_early(raw, owner=address)
    except Refusal as refusal:
        raise Declined(413 if refusal.code == "too_large" else 422, str(refusal)) from refusal
    token_hash = sha256(token.encode())
    with locked(token_hash):
        if earlier := accepted_under(token):
            return earlier
        if paid and not places.held_for(raw_hash).exists():
            # Refuse before the file is stored, which could not be rolled back.
            places.open_day(address)
        entry = create_entry(
            raw,
            suite=SUITE,
            task=TASK,
            origin=Origin.UPLOAD,
            claimed_model=model,
            model_key=model_key(model),
            author=author,
            wants_listing=listed and judge,
            check_only=not judge,
            expires_at=None if judge else timezone.now() + CHECK_ONLY_LIFETIME,
            token_hash=token_hash,
            address_hash=address,
            sample=sample,
        )
        if settings.REVIEW_UPLOADS and not sample:
            hold(entry, "Every upload is reviewed.")
        elif cannot_screen(site_judges(suites()[SUITE])) and not sample:
            hold(entry, "The built-in judge cannot spot unsafe pictures, so every upload is reviewed.")
        if paid:
            # Taken last, so that uploads do not queue behind each other's storage writes.
            entry.judge_on = places.reserve(raw_hash, address).day
        entry.save()
        queue_rendering(entry, large=len(raw) > LARGE_FILE_BYTES)
    return Accepted(entry, token)


def receive(request: HttpRequest, form: UploadForm, *, token: str = "", rate: str = "") -> Accepted:
    """Submit a visitor's form, within the rate for their address. A repeat is not counted. Raises Declined."""
    data = form.valid_data()
    if token and (earlier := accepted_under(token)):
        return earlier
    too_many = "That is a lot of pelicans from one address. Try again in {minutes} min."
    limit(request, "upload", rate or settings.UPLOAD_RATE, too_many)
    return submit(
        data["raw"],
        model=data["model"],
        author=data["author"],
        listed=data["mode"] == "listed",
        judge=data["mode"] != "check",
        address=address_hash(request),
        token=token,
    )
