"""Who may see an entry follows from separate facts, so that each can be undone without touching the others."""

from submissions.listing import changing_uploads_of
from submissions.models import BlockedPicture, Entry, FlaggedPicture, Origin


def is_blocked(entry: Entry) -> bool:
    return entry.origin == Origin.UPLOAD and BlockedPicture.objects.filter(pk=entry.render_hash).exists()


def update_visibility(entry: Entry) -> None:
    """Like `hold`, it is for an entry that is `changing`, which saves it."""
    if entry.visibility == Entry.Visibility.DELETED:
        return
    if entry.hidden or is_blocked(entry):
        entry.visibility, entry.needs_review = Entry.Visibility.HIDDEN, False
    elif entry.held_for:
        entry.visibility, entry.needs_review = Entry.Visibility.HELD, True
    else:
        entry.visibility = Entry.Visibility.VISIBLE
        entry.needs_review = entry.complaints.filter(dismissed=False).exists()


def hold(entry: Entry, reason: str) -> None:
    """Keep it from strangers until staff have looked, unless they already have."""
    if not entry.approved:
        entry.held_for = reason
    update_visibility(entry)


def screen(entry: Entry, earlier_hash: str) -> None:
    """Apply to an upload what is known about its new picture."""
    # A new renderer gives the same drawing another hash.
    if BlockedPicture.objects.filter(pk=earlier_hash).exists():
        BlockedPicture.objects.get_or_create(pk=entry.render_hash)
    if flagged := FlaggedPicture.objects.filter(pk=entry.render_hash).first():
        hold(entry, flagged.reason)
    update_visibility(entry)


def flag_picture(render_hash: str, reason: str) -> None:
    """Hold every upload of it, now and later."""
    with changing_uploads_of(render_hash) as uploads:
        FlaggedPicture.objects.update_or_create(pk=render_hash, defaults={"reason": reason})
        for upload in uploads:
            hold(upload, reason)
