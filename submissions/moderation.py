"""What staff, visitors and uploaders can do to an entry once it exists."""

from django.db import transaction
from django.dispatch import Signal

from jobs.models import Queue
from jobs.queue import enqueue
from submissions.listing import changing, same_picture
from submissions.models import BlockedPicture, Complaint, Entry, Origin
from submissions.tasks import purge_files, render_upload

# Sent with a failed `entry` that is not an upload, for the app that made it to queue it again.
retry_requested = Signal()

FORGOTTEN = [
    "claimed_model",
    "model_key",
    "author",
    "token_hash",
    "address_hash",
    "raw_hash",
    "render_hash",
    "animation_hash",
]


def decide(entry_id: int, visibility: str) -> None:
    with changing(entry_id) as entry:
        if entry.visibility != Entry.Visibility.DELETED:
            entry.visibility, entry.needs_review = visibility, False
            entry.approved = visibility == Entry.Visibility.VISIBLE


@transaction.atomic
def approve(entry: Entry) -> None:
    decide(entry.pk, Entry.Visibility.VISIBLE)
    BlockedPicture.objects.filter(pk=entry.render_hash).delete()


@transaction.atomic
def hide(entry: Entry) -> None:
    """Hide the entry and every upload of the same picture, now and later."""
    decide(entry.pk, Entry.Visibility.HIDDEN)
    entry.refresh_from_db()
    if entry.render_hash:
        BlockedPicture.objects.get_or_create(pk=entry.render_hash)
    for twin in same_picture(entry).exclude(visibility=Entry.Visibility.HIDDEN):
        decide(twin.pk, Entry.Visibility.HIDDEN)


def delete(entry: Entry) -> None:
    """Leave a tombstone, so that votes and snapshots still add up."""
    with changing(entry.pk) as entry:
        entry.visibility, entry.needs_review = Entry.Visibility.DELETED, False
        entry.report = entry.score = None
        entry.reason = ""
        for field in FORGOTTEN:
            setattr(entry, field, "")
        entry.results.update(score=None)
        entry.complaints.all().delete()
        enqueue(purge_files, [entry.pk], queue=Queue.UPLOADS)


def set_listing(entry: Entry, listed: bool) -> None:
    with changing(entry.pk) as entry:
        entry.wants_listing = listed and not entry.check_only


@transaction.atomic
def complain(entry: Entry, *, reason: str, address: str) -> None:
    """Ask staff to look. The entry stays up, or anyone could take down a rival."""
    if Complaint.objects.get_or_create(entry=entry, address_hash=address, defaults={"reason": reason})[1]:
        Entry.objects.filter(pk=entry.pk).update(needs_review=True)


def retry(entry: Entry) -> bool:
    with changing(entry.pk) as entry:
        if entry.status != Entry.Status.FAILED or entry.visibility == Entry.Visibility.DELETED:
            return False
        entry.status, entry.reason = Entry.Status.JUDGING if entry.render_hash else Entry.Status.QUEUED, ""
        if entry.origin == Origin.UPLOAD:
            enqueue(render_upload, [entry.pk], queue=Queue.UPLOADS)
        else:
            retry_requested.send(Entry, entry=entry)
    return True
