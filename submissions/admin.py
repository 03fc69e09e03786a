"""Moderation."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.admin import helpers
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import content_disposition_header

from jobs.admin import ReadOnlyAdmin
from scoring import files
from submissions import moderation, pictures
from submissions.models import Contestant, Entry, ReviewEntry


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ["thumbnail", "public_id", "name", "suite", "status", "visibility", "score", "created_at"]
    list_display_links = ["thumbnail", "public_id"]
    list_filter = ["status", "visibility", "origin", "outcome"]
    list_select_related = ["contestant", "score"]
    search_fields = ["public_id"]
    search_help_text = "An entry's id, a picture's hash, or part of a self-reported name."
    actions = ["approve", "hide", "erase", "retry"]
    fieldsets = [
        (None, {"fields": ["thumbnail", "name", "author", "suite", "task", "origin", "raw_file"]}),
        ("Review", {"fields": ["visibility", "held_for", "reports", "wants_listing", "address_hash"]}),
        ("Scoring", {"fields": ["status", "outcome", "reason", "score", "report", "verdicts", "call"]}),
        ("Record", {"fields": ["raw_hash", "render_hash", "created_at", "rendered_at", "scored_at"]}),
    ]

    def get_search_results(self, request: HttpRequest, entries: QuerySet[Entry], term: str) -> tuple[Any, bool]:
        named = Q(claimed_model__icontains=term) | Q(author__icontains=term)
        return entries.filter(Q(public_id=term) | Q(render_hash=term) | named) if term else entries, False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.file_view)
        return [path("<int:pk>/file/<str:kind>", view, name=f"{self.opts.model_name}-file"), *super().get_urls()]

    def file_url(self, entry: Entry, kind: str) -> str:
        return reverse(f"admin:{self.opts.model_name}-file", args=[entry.pk, kind])

    def file_view(self, request: HttpRequest, pk: int, kind: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        entry = get_object_or_404(Entry, pk=pk)
        if kind == "thumbnail" and entry.render_hash:
            return pictures.png_response(pictures.thumbnail(entry.render_hash))
        if kind != "raw" or not entry.raw_hash:
            raise Http404
        # Named .txt, so that opening the download cannot run a script in it.
        disposition = content_disposition_header(True, f"{entry.public_id}.txt")
        headers = {"Content-Disposition": disposition, "Content-Type": "application/octet-stream"}
        return HttpResponse(files.get(entry.raw_hash), headers=headers)

    @admin.display(description="Picture")
    def thumbnail(self, entry: Entry) -> str:
        if not entry.render_hash:
            return "No picture"
        markup = '<img src="{}" alt="Picture of {}" width="140" loading="lazy">'
        return format_html(markup, self.file_url(entry, "thumbnail"), entry.public_id)

    def raw_file(self, entry: Entry) -> str:
        return format_html('<a href="{}">Download</a>', self.file_url(entry, "raw")) if entry.raw_hash else "Deleted"

    @admin.display(description="Visitors' reports")
    def reports(self, entry: Entry) -> str:
        return format_html_join("", "<p>{}</p>", ([row.reason or "No reason given"] for row in entry.complaints.all()))

    @admin.display(description="Raw verdicts")
    def verdicts(self, entry: Entry) -> str:
        rows = entry.score.measurements.exclude(judge="") if entry.score else []
        return format_html_join("", "<p><b>{}</b> <code>{}</code></p>", ((row.judge, row.reply) for row in rows))

    def apply(self, request: HttpRequest, entries: QuerySet[Entry], action: Callable[[Entry], Any], done: str) -> None:
        changed = [entry for entry in list(entries) if action(entry) is not False]
        for entry in changed:
            self.log_change(request, entry, f"{done}.")
        self.message_user(request, f"{done}: {len(changed)}.")

    @admin.action(description="Approve: show them", permissions=["manage"])
    def approve(self, request: HttpRequest, entries: QuerySet[Entry]) -> None:
        self.apply(request, entries, moderation.approve, "Approved")

    @admin.action(description="Hide, with every upload of the same picture", permissions=["manage"])
    def hide(self, request: HttpRequest, entries: QuerySet[Entry]) -> None:
        self.apply(request, entries, moderation.hide, "Hidden")

    @admin.action(description="Delete, with their files", permissions=["manage"])
    def erase(self, request: HttpRequest, entries: QuerySet[Entry]) -> HttpResponse | None:
        if request.POST.get("confirmed"):
            self.apply(request, entries, moderation.delete, "Deleted")
            return None
        context = {"title": "Delete these entries?", "entries": entries, "field": helpers.ACTION_CHECKBOX_NAME}
        return render(request, "admin/erase_entries.html", {**self.admin_site.each_context(request), **context})

    @admin.action(description="Retry failed judging", permissions=["manage"])
    def retry(self, request: HttpRequest, entries: QuerySet[Entry]) -> None:
        self.apply(request, entries, moderation.retry, "Queued again")


@admin.register(ReviewEntry)
class ReviewAdmin(EntryAdmin):
    list_display = ["thumbnail", "held_for", "reports", "name", "author", "visibility", "public_id", "created_at"]
    list_filter = ["visibility"]
    ordering = ["pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return super().get_queryset(request).filter(needs_review=True).prefetch_related("complaints")

    def log_change(self, request: HttpRequest, obj: Entry, message: Any) -> Any:
        # The history belongs to the entry, which is about to leave this queue.
        return super().log_change(request, Entry(pk=obj.pk, public_id=obj.public_id), message)


@admin.register(Contestant)
class ContestantAdmin(ReadOnlyAdmin):
    list_display = ["name", "title", "released"]
    search_fields = ["name", "title"]
    fields = ["title", "released", "name", "model", "effort", "harness", "harness_version", "seed"]
    readonly_fields = fields[2:]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_manage_permission(request)
