"""What staff, visitors and uploaders can do to an entry once it exists. Staff's actions say if anything changed."""

from django.dispatch import Signal

from jobs.database import locked
from jobs.models import Queue
from jobs.queue import enqueue
from submissions import places
from submissions.listing import changing, changing_uploads_of
from submissions.models import BlockedPicture, Complaint, Entry, Origin
from submissions.upload_jobs import cancel_work, purge_files, queue_rendering
from submissions.visibility import hold, update_visibility

# Sent with a failed `entry` that is not an upload, for the app that made it to queue it again.
retry_requested = Signal()

NAMES = ["claimed_model", "model_key", "author"]
SECRETS = ["token_hash", "sealed_token", "uploader_hash", "address_hash"]
FILES = ["raw_hash", "render_hash", "animation_hash"]


def approve(entry: Entry) -> bool:
    """Show this entry, unless its picture is blocked, and dismiss the reports so far."""
    with changing(entry.pk) as entry:
        if entry.deleted:
            return False
        dismissed = entry.complaints.filter(dismissed=False).update(dismissed=True)
        changed = bool(dismissed or entry.hidden or not entry.approved)
        entry.approved, entry.hidden, entry.held_for = True, False, ""
        update_visibility(entry)
    return changed


def send_to_review(entry: Entry) -> bool:
    with changing(entry.pk) as entry:
        if entry.deleted or entry.held_for:
            return False
        entry.approved = False
        hold(entry, "Staff are taking another look.")
    return True


def set_hidden(entry: Entry, hidden: bool) -> bool:
    with changing(entry.pk) as entry:
        if entry.deleted or entry.hidden == hidden:
            return False
        entry.hidden = hidden
        update_visibility(entry)
    return True


def hide(entry: Entry) -> bool:
    """This entry alone. Other uploads of its picture stay."""
    return set_hidden(entry, True)


def unhide(entry: Entry) -> bool:
    return set_hidden(entry, False)


def set_blocked(render_hash: str, blocked: bool) -> list[Entry]:
    """Block a picture, now and later, or lift the block. Returns the uploads that this applied to."""
    with changing_uploads_of(render_hash) as uploads:
        block = BlockedPicture.objects.filter(pk=render_hash)
        if block.exists() == blocked:
            return []
        if blocked:
            block.create(pk=render_hash)
        else:
            block.delete()
        for upload in uploads:
            update_visibility(upload)
    return uploads


def clear_model_name(entry: Entry) -> bool:
    with changing(entry.pk) as entry:
        had_one = bool(entry.claimed_model)
        entry.claimed_model = entry.model_key = ""
    return had_one


def clear_author(entry: Entry) -> bool:
    with changing(entry.pk) as entry:
        had_one = bool(entry.author)
        entry.author = ""
    return had_one


def delete(entry: Entry) -> bool:
    """Leave a tombstone, so that votes and snapshots still add up."""
    with changing(entry.pk) as entry:
        was_there = not entry.deleted
        cancel_work(entry)
        if entry.pending and not places.is_shared(entry):
            places.release(entry)
        entry.visibility, entry.needs_review = Entry.Visibility.DELETED, False
        entry.report = entry.score = entry.expires_at = None
        entry.quotes = []
        for field in [*NAMES, *SECRETS, *FILES, "reason"]:
            setattr(entry, field, "")
        entry.results.update(score=None)
        entry.complaints.all().delete()
        enqueue(purge_files, [entry.pk], queue=Queue.UPLOADS)
    return was_there


def set_listing(entry: Entry, listed: bool) -> None:
    with changing(entry.pk) as entry:
        entry.wants_listing = listed and not entry.check_only


def complain(entry: Entry, *, reason: str, address: str) -> None:
    """Ask staff to look. The entry stays up, or anyone could take down a rival."""
    # Not `changing`: a report moves nothing on a board, and must not empty its caches.
    with locked("entries"):
        complaint, _ = Complaint.objects.get_or_create(entry=entry, address_hash=address, dismissed=False)
        if reason:
            complaint.reason = reason
            complaint.save()
        Entry.objects.public().filter(pk=entry.pk).update(needs_review=True)


def retry(entry: Entry) -> bool:
    with changing(entry.pk) as entry:
        if entry.status != Entry.Status.FAILED or entry.deleted:
            return False
        entry.status = Entry.Status.JUDGING if entry.render_hash else Entry.Status.QUEUED
        entry.reason = ""
        if entry.origin == Origin.UPLOAD:
            queue_rendering(entry)
        else:
            retry_requested.send(Entry, entry=entry)
    return True
