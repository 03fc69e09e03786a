"""Accepting an upload. The page and the API both come here."""

from datetime import date, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from jobs.database import locked
from jobs.models import Queue
from jobs.queue import enqueue
from scoring.judges.choice import NoJudge
from scoring.provider.providers import is_configured
from scoring.svg.drawing import read_drawing
from scoring.svg.refusal import Refusal
from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.forms import UploadForm
from submissions.models import Entry, Origin
from submissions.names import model_key
from submissions.progress import hold
from submissions.ratelimit import limit
from submissions.storage import create_entry
from submissions.tasks import render_upload

SUITE = TASK = "pelican"


class Receipt(NamedTuple):
    entry: Entry
    token: str


def next_free_day() -> date:
    """Today, or tomorrow once today's judging is spoken for."""
    today = timezone.now().date()
    for day in today, today + timedelta(days=1):
        if Entry.objects.filter(judge_on=day).count() < settings.DAILY_UPLOADS:
            return day
    until_midnight = 86400 - int(timezone.now().timestamp()) % 86400
    message = "The judge is fully booked today and tomorrow. Try again tomorrow, or ask for the machine checks only."
    raise Declined(503, message, retry_after=until_midnight)


def submit(
    raw: bytes,
    *,
    model: str = "",
    author: str = "",
    listed: bool = True,
    judge: bool = True,
    address: str = "",
    sample: bool = False,
) -> Receipt:
    if judge and settings.PRODUCTION and not is_configured(settings.JUDGE):
        raise Declined(503, str(NoJudge()))
    try:
        read_drawing(raw)
    except Refusal as refusal:
        raise Declined(413 if refusal.code == "too_large" else 422, str(refusal)) from refusal
    if paid := judge and is_configured(settings.JUDGE) and not sample:
        # Refuse before anything is stored.
        next_free_day()
    with transaction.atomic():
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
            address_hash=address,
            sample=sample,
        )
        token = entry.issue_token()
        if settings.REVIEW_UPLOADS and not sample:
            hold(entry, "Every upload is reviewed.")
        # Taken last, so that uploads do not queue behind each other's storage writes.
        with locked("daily cap"):
            entry.judge_on = next_free_day() if paid else None
            entry.save()
        enqueue(render_upload, [entry.pk], queue=Queue.UPLOADS)
    return Receipt(entry, token)


def receive(request: HttpRequest, form: UploadForm, *, rate: str = "") -> Receipt:
    """Submit a visitor's form, within the rate for their address. Raises Declined."""
    if not form.is_valid():
        raise Declined(422, " ".join(str(error) for errors in form.errors.values() for error in errors))
    too_many = "That is a lot of pelicans from one address. Try again in {minutes} min."
    limit(request, "upload", rate or settings.UPLOAD_RATE, too_many)
    data = form.cleaned_data
    return submit(
        data["raw"],
        model=data["model"],
        author=data["author"],
        listed=data["mode"] == "listed" and not data["example"],
        judge=data["mode"] != "check",
        address=address_hash(request),
    )
