"""The pages on which staff look at entries."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import content_disposition_header

from scoring import files
from submissions import pictures
from submissions.admin.actions import ModerationAdmin
from submissions.listing import uploads_of
from submissions.models import Complaint, Entry, Origin, ReviewEntry
from submissions.visibility import is_blocked

MOST_COPIES_SHOWN = 20


def file_url(entry: Entry, kind: str) -> str:
    return reverse("admin:entry-file", args=[entry.pk, kind])


class EntryListAdmin(ModerationAdmin):
    list_display_links = ["thumbnail", "public_id"]
    list_select_related = ["contestant", "score"]
    search_fields = ["public_id"]
    search_help_text = "An entry's id, a picture's hash, or part of a self-reported name."

    class Media:
        css = {"all": ["css/admin-entries.css"]}

    def get_search_results(self, request: HttpRequest, entries: QuerySet[Entry], term: str) -> tuple[Any, bool]:
        if term:
            named = Q(claimed_model__icontains=term) | Q(author__icontains=term)
            entries = entries.filter(Q(public_id=term) | Q(render_hash=term) | named)
        return entries, False

    @admin.display(description="Picture")
    def thumbnail(self, entry: Entry) -> str:
        if not entry.render_hash:
            return "No picture"
        markup = '<img src="{}" alt="Picture of {}" width="140" loading="lazy">'
        return format_html(markup, file_url(entry, "thumbnail"), entry.public_id)


@admin.register(Entry)
class EntryAdmin(EntryListAdmin):
    list_display = ["thumbnail", "public_id", "name", "suite", "status", "visibility", "points", "created_at"]
    list_filter = ["status", "visibility", "origin", "outcome"]
    view_on_site = False  # the page has its own link, when there is something to see
    change_form_template = "admin/submissions/entry.html"
    # No foreign key is a field here: Django would link it to a page that a moderator may not open.
    fieldsets = [
        ("Origin", {"fields": ["suite", "task", "origin", "raw_file", "wants_listing", "address_hash"]}),
        ("Scoring", {"fields": ["status", "outcome", "reason", "scored", "findings_in_full", "verdicts", "call"]}),
        ("Record", {"fields": ["raw_hash", "render_hash", "created_at", "rendered_at", "scored_at", "expires_at"]}),
    ]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.file_view)
        return [path("<int:pk>/file/<str:kind>", view, name="entry-file"), *super().get_urls()]

    def file_view(self, request: HttpRequest, pk: int, kind: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        entry = get_object_or_404(Entry, pk=pk)
        hashes = {
            "thumbnail": entry.render_hash,
            "picture": entry.render_hash,
            "animation": entry.animation_hash,
            "raw": entry.raw_hash,
        }
        if not (content_hash := hashes.get(kind)):
            raise Http404
        if kind == "thumbnail":
            return pictures.png_response(pictures.thumbnail(content_hash))
        if kind != "raw":
            return pictures.png_response(files.get(content_hash))
        # Named .txt, so that opening the download cannot run a script in it.
        disposition = content_disposition_header(True, f"{entry.public_id}.txt")
        headers = {"Content-Disposition": disposition, "Content-Type": "application/octet-stream"}
        return HttpResponse(files.get(content_hash), headers=headers)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        entry = context["original"]
        copies = uploads_of(entry.render_hash if entry.origin == Origin.UPLOAD else "").exclude(pk=entry.pk)
        context |= {
            "title": entry.name,
            "entry": entry,
            "blocked": is_blocked(entry),
            "copies": copies.order_by("pk")[:MOST_COPIES_SHOWN],
            "copy_count": copies.count(),
            "complaints": entry.complaints.order_by("dismissed", "-pk"),
            "may_act": self.has_manage_permission(request),
            "next_to_review": Entry.objects.filter(needs_review=True).exclude(pk=entry.pk).order_by("pk").first(),
        }
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description="Score")
    def points(self, entry: Entry) -> str | None:
        return f"{entry.score.value:g}" if entry.score else None

    def raw_file(self, entry: Entry) -> str:
        return format_html('<a href="{}">Download</a>', file_url(entry, "raw")) if entry.raw_hash else "Deleted"

    @admin.display(description="Score")
    def scored(self, entry: Entry) -> str:
        return f"{entry.score}, under {entry.score.engine}" if entry.score else "None"

    @admin.display(description="Findings")
    def findings_in_full(self, entry: Entry) -> str:
        rows = ((found["kind"], found["what"], found["quote"]) for found in entry.findings(quoted=True))
        return format_html_join("", "<p>{}: {} <code>{}</code></p>", rows) or "None"

    @admin.display(description="Raw verdicts")
    def verdicts(self, entry: Entry) -> str:
        rows = entry.score.measurements.exclude(judge="") if entry.score else []
        return format_html_join("", "<p><b>{}</b> <code>{}</code></p>", ((row.judge, row.reply) for row in rows))


@admin.register(ReviewEntry)
class ReviewAdmin(EntryListAdmin):
    list_display = ["thumbnail", "why", "name", "author", "visibility", "public_id", "created_at"]
    list_filter = ["visibility"]
    ordering = ["pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        open_complaints = Prefetch("complaints", Complaint.objects.filter(dismissed=False))
        return super().get_queryset(request).filter(needs_review=True).prefetch_related(open_complaints)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """An entry has one page, which is still there after it leaves the queue."""
        return redirect("admin:submissions_entry_change", object_id)

    @admin.display(description="Why")
    def why(self, entry: Entry) -> str:
        reports = [f"Reported: {complaint.reason or 'no reason given'}" for complaint in entry.complaints.all()]
        return format_html_join("", "<p>{}</p>", ([line] for line in [entry.held_for, *reports] if line))
