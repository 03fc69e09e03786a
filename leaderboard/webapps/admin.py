"""Auditing failed checks, and sending judge failures back."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from jobs.admin import ReadOnlyAdmin
from leaderboard.webapps.evidence import judgements_of
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.records import record_audit, record_fault
from leaderboard.webapps.tasks import send_back
from leaderboard.webapps.views.artifacts import screenshot_of
from scoring import files
from submissions.models import Entry

FLAWED = Q(entry__score__value__lt=1) | Q(entry__score__detail__strict=False)
NEEDS = {
    "audit": ("An audit of failed checks", FLAWED & Q(fault="", audited_at=None)),
    "judging": ("Judging again, after a judge failure", ~Q(fault="")),
    "worker": ("A worker with Chromium", Q(entry__status=Entry.Status.QUEUED)),
}


class NeedsFilter(admin.SimpleListFilter):
    title, parameter_name = "what it needs", "needs"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, label) for name, (label, _) in NEEDS.items()]

    def queryset(self, request: HttpRequest, artifacts: QuerySet[Artifact]) -> QuerySet[Artifact]:
        need = NEEDS.get(self.value() or "")
        return artifacts.filter(need[1]) if need else artifacts


@admin.register(Artifact)
class ArtifactAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "ending", "specified", "fault", "audited_by"]
    list_filter = [NeedsFilter, "kind", "ending"]
    search_fields = ["=entry__public_id", "entry__task", "entry__contestant__name"]
    actions = ["mark_audited", "judge_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Artifact]:
        artifacts = Artifact.objects.exclude(entry__visibility=Entry.Visibility.DELETED)
        return artifacts.select_related("entry__contestant", "entry__score__engine").order_by("-pk")

    @admin.display(description="S", ordering="entry__score__value")
    def specified(self, artifact: Artifact) -> str:
        if artifact.disqualification:
            return "0, not qualified"
        return f"{artifact.entry.score.value:.2f}" if artifact.entry.score else "pending"

    @admin.action(description="Mark as audited", permissions=["manage"])
    def mark_audited(self, request: HttpRequest, artifacts: QuerySet[Artifact]) -> None:
        audited = [artifact for artifact in artifacts if record_audit(artifact, request.user.get_username())]
        for artifact in audited:
            self.log_change(request, artifact, "Audited.")
        self.message_user(request, f"Audited: {len(audited)}. Only a published result can be.")

    @admin.action(description="Send back to be judged again", permissions=["manage"])
    def judge_again(self, request: HttpRequest, artifacts: QuerySet[Artifact]) -> None:
        for artifact in artifacts:
            send_back(artifact)
            self.log_change(request, artifact, "Sent back.")
        self.message_user(request, f"Sent back: {len(artifacts)}.")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.screenshot_view)
        return [path("<int:pk>/screenshots/<str:name>.jpg", view, name="artifact-screenshot"), *super().get_urls()]

    def screenshot_view(self, request: HttpRequest, pk: int, name: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return screenshot_of(get_object_or_404(self.get_queryset(request), pk=pk), name)

    def decide(self, request: HttpRequest, artifact: Artifact) -> HttpResponse:
        if not self.has_manage_permission(request):
            raise PermissionDenied
        chosen = self.get_queryset(request).filter(pk=artifact.pk)
        if "audited" in request.POST:
            self.mark_audited(request, chosen)
        elif "again" in request.POST:
            self.judge_again(request, chosen)
        elif artifact.entry.score and (cause := request.POST.get("cause", "").strip()[:500]):
            record_fault(artifact, f"{request.user}: {cause}")
            self.log_change(request, artifact, "Withheld as a judge failure.")
            self.message_user(request, "The result is withheld until it is judged again.")
        return redirect(request.get_full_path())

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (artifact := self.get_object(request, object_id)):
            return super().change_view(request, object_id)
        if request.method == "POST":
            return self.decide(request, artifact)
        context = {
            "title": str(artifact),
            "opts": self.opts,
            "artifact": artifact,
            "judgement": judgements_of([artifact.entry.score_id]).get(artifact.entry.score_id),
            "source": files.get(artifact.source_hash).decode() if artifact.source_hash else "",
            "prompt": files.get(artifact.prompt_hash).decode(),
            "manage": self.has_manage_permission(request),
        }
        return render(request, "webapps/audit.html", {**self.admin_site.each_context(request), **context})
