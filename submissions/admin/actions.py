"""What a moderator can do. Each action says whom it changed, and writes that to their histories."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from jobs.admin import ReadOnlyAdmin
from submissions import moderation
from submissions.listing import uploads_of
from submissions.models import Entry, Origin
from submissions.visibility import is_blocked

MOST_NAMED = 10


def name_some(entries: list[Entry]) -> str:
    labels = (f"{entry} ({entry.claimed_model})" if entry.claimed_model else str(entry) for entry in entries)
    named = ", ".join(islice(labels, MOST_NAMED))
    return f"{named} and {len(entries) - MOST_NAMED} more" if len(entries) > MOST_NAMED else named


def count(entries: list[Entry]) -> str:
    return "1 entry" if len(entries) == 1 else f"{len(entries):,} entries"


def pictures_of(entries: Iterable[Entry]) -> set[str]:
    return {entry.render_hash for entry in entries if entry.render_hash and entry.origin == Origin.UPLOAD}


def all_uploads_of(entries: Iterable[Entry]) -> list[Entry]:
    return [upload for picture in pictures_of(entries) for upload in uploads_of(picture).order_by("pk")]


class ModerationAdmin(ReadOnlyAdmin):
    actions = ["approve", "hold", "hide", "unhide", "block", "unblock", "clear_model", "clear_author", "erase", "retry"]

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse | None:
        """The buttons on an entry's own page lead back to it."""
        response = super().response_action(request, *args, **kwargs)
        if "stay" in request.POST and (response is None or response.status_code == 302):
            return redirect("admin:submissions_entry_change", request.POST.get(helpers.ACTION_CHECKBOX_NAME))
        return response

    def record(self, request: HttpRequest, entries: list[Entry], done: str) -> None:
        for entry in entries:
            # A bare Entry, so that what is done from the review queue is in the same history.
            self.log_change(request, Entry(pk=entry.pk, public_id=entry.public_id), f"{done}.")
        if entries:
            self.message_user(request, f"{done}, for {count(entries)}: {name_some(entries)}.")
        else:
            self.message_user(request, "Nothing needed changing.", messages.WARNING)

    def apply(self, request: HttpRequest, entries: list[Entry], action: Callable[[Entry], bool], done: str) -> None:
        self.record(request, [entry for entry in entries if action(entry)], done)

    def note(self, request: HttpRequest, words: str, entries: list[Entry]) -> None:
        if entries:
            self.message_user(request, f"{words}: {name_some(entries)}.", messages.WARNING)

    def note_blocked(self, request: HttpRequest, entries: list[Entry]) -> None:
        self.note(request, "Still down, because the picture is blocked", list(filter(is_blocked, entries)))

    def confirmation(
        self, request: HttpRequest, selected: list[Entry], affected: list[Entry], question: str, effect: str
    ) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": question,
            "effect": effect,
            "selected": selected,
            "affected": affected,
            "field": helpers.ACTION_CHECKBOX_NAME,
        }
        return render(request, "admin/submissions/confirm.html", context)

    def apply_for_good(
        self, request: HttpRequest, entries: list[Entry], action: Callable[[Entry], bool], done: str, effect: str
    ) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            return self.confirmation(request, entries, entries, "This cannot be undone. Go on?", effect)
        # Only the ids, or the message would keep a name that was just removed.
        changed = [Entry(pk=entry.pk, public_id=entry.public_id) for entry in entries if action(entry)]
        self.record(request, changed, done)
        return None

    @admin.action(description="Approve: show these, and dismiss their reports", permissions=["manage"])
    def approve(self, request: HttpRequest, selected: QuerySet[Entry]) -> None:
        entries = list(selected)
        self.apply(request, entries, moderation.approve, "Approved")
        self.note_blocked(request, entries)

    @admin.action(description="Hold these for review", permissions=["manage"])
    def hold(self, request: HttpRequest, selected: QuerySet[Entry]) -> None:
        self.apply(request, list(selected), moderation.send_to_review, "Held")

    @admin.action(description="Hide these entries only", permissions=["manage"])
    def hide(self, request: HttpRequest, selected: QuerySet[Entry]) -> None:
        entries = list(selected)
        self.apply(request, entries, moderation.hide, "Hidden")
        others = [upload for upload in all_uploads_of(entries) if upload.visibility == Entry.Visibility.VISIBLE]
        self.note(request, "These have the same picture, and stay up unless you block it", others)

    @admin.action(description="Unhide these entries", permissions=["manage"])
    def unhide(self, request: HttpRequest, selected: QuerySet[Entry]) -> None:
        entries = list(selected)
        self.apply(request, entries, moderation.unhide, "Unhidden")
        self.note_blocked(request, entries)

    def set_blocked(self, request: HttpRequest, entries: list[Entry], blocked: bool) -> list[Entry]:
        changed = [upload for picture in pictures_of(entries) for upload in moderation.set_blocked(picture, blocked)]
        self.record(request, changed, "Picture blocked" if blocked else "Picture unblocked")
        return changed

    @admin.action(description="Block their pictures, in every upload", permissions=["manage"])
    def block(self, request: HttpRequest, selected: QuerySet[Entry]) -> HttpResponse | None:
        entries = list(selected)
        if "confirmed" not in request.POST:
            effect = "Every upload below is taken down, and so is any later one of the same picture, until you unblock."
            return self.confirmation(request, entries, all_uploads_of(entries), "Block these pictures?", effect)
        self.set_blocked(request, entries, True)
        passed_over = [entry for entry in entries if not pictures_of([entry])]
        self.note(request, "Not uploads with a picture, so hide these instead", passed_over)
        return None

    @admin.action(description="Unblock their pictures", permissions=["manage"])
    def unblock(self, request: HttpRequest, selected: QuerySet[Entry]) -> None:
        changed = self.set_blocked(request, list(selected), False)
        down = [entry for entry in changed if entry.visibility != Entry.Visibility.VISIBLE]
        self.note(request, "Still hidden or held on their own account", down)

    @admin.action(description="Clear their model names", permissions=["manage"])
    def clear_model(self, request: HttpRequest, selected: QuerySet[Entry]) -> HttpResponse | None:
        effect = "These lose their model name. Their pictures and ranks stay."
        return self.apply_for_good(request, list(selected), moderation.clear_model_name, "Model name cleared", effect)

    @admin.action(description="Clear their author names", permissions=["manage"])
    def clear_author(self, request: HttpRequest, selected: QuerySet[Entry]) -> HttpResponse | None:
        effect = "These lose their author name. Their pictures and ranks stay."
        return self.apply_for_good(request, list(selected), moderation.clear_author, "Author name cleared", effect)

    @admin.action(description="Delete these, with their files", permissions=["manage"])
    def erase(self, request: HttpRequest, selected: QuerySet[Entry]) -> HttpResponse | None:
        effect = "Their names and files go; their votes stay. To keep a picture from coming back, block it first."
        return self.apply_for_good(request, list(selected), moderation.delete, "Deleted", effect)

    @admin.action(description="Retry failed judging", permissions=["manage"])
    def retry(self, request: HttpRequest, selected: QuerySet[Entry]) -> None:
        self.apply(request, list(selected), moderation.retry, "Queued again")
