"""Starting, following and stopping runs."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from jobs.admin import ReadOnlyAdmin
from leaderboard.runs import control
from leaderboard.runs.errors import RunError
from leaderboard.runs.forms import PlanForm, RescoreForm, ResumeForm, RunForm
from leaderboard.runs.models import Run
from leaderboard.runs.plans import Plan
from leaderboard.runs.progress import failures_of, progress_of, worker_is_alive
from scoring.provider.prices import dollars


def page_of(run: Run) -> HttpResponseRedirect:
    return redirect("admin:leaderboard_run_change", run.pk)


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = ["name", "suite", "status", "used", "cap", "created_at", "finished_at"]
    list_filter = ["status"]
    search_fields = ["name"]
    change_list_template = "admin/runs/list.html"

    @admin.display(description="Spent or reserved")
    def used(self, run: Run) -> str:
        return dollars(run.committed)

    def cap(self, run: Run) -> str:
        return "none" if run.budget is None else dollars(run.budget)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_manage_permission(request)

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, tuple[str, Callable[..., HttpResponse]]] = {
            "rescore/": ("run-rescore", self.rescore_view),
            "<int:pk>/resume/": ("run-resume", self.resume_view),
            "<int:pk>/pause/": ("run-pause", require_POST(self.pause_view)),
            "<int:pk>/cancel/": ("run-cancel", self.cancel_view),
        }
        own = [path(route, self.admin_site.admin_view(view), name=name) for route, (name, view) in views.items()]
        return [*own, *super().get_urls()]

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts}
        return render(request, f"admin/runs/{template}.html", {**shared, **context})

    def confirm(self, request: HttpRequest, title: str, form: PlanForm) -> HttpResponse:
        """A form, then its estimate, then the start. There is one form throughout, so what it shows is what starts."""
        if not self.has_manage_permission(request):
            raise PermissionDenied
        if not form.is_valid():
            return self.page(request, "form", title=title, form=form)
        try:
            plan = form.plan()
            if request.method == "POST":
                return self.submit(request, form, plan)
            shown = {"plan": plan, "shown_cap": plan.cap, "shown_work": form.work(plan)}
        except RunError as error:
            form.add_error(None, str(error).splitlines())
            shown = {}
        return self.page(request, "form", title=title, form=form, **shown)

    def submit(self, request: HttpRequest, form: PlanForm, plan: Plan) -> HttpResponse:
        if form.is_agreed(plan):
            run = plan.start()
            self.log_change(request, run, f"Started, with the cap {plan.cap}.")
            return page_of(run)
        if "confirmed" in request.POST:
            changed = "Nothing has started, because the work or its cap has changed. This is the new estimate."
            self.message_user(request, changed, messages.WARNING)
        # The estimate has an address, so that Back and reload work. With the run's name in it, it starts only once.
        fields = {name: request.POST.getlist(name) for name in form.fields} | {"name": [plan.run.name]}
        return redirect(f"{request.path}?{urlencode(fields, doseq=True)}")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return self.confirm(request, "New run", RunForm(request.POST or request.GET or None))

    def rescore_view(self, request: HttpRequest) -> HttpResponse:
        return self.confirm(request, "Rescore stored entries", RescoreForm(request.POST or request.GET or None))

    def resume_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        run = self.managed(request, pk)
        return self.confirm(request, f"Resume {run}", ResumeForm(request.POST or request.GET or None, run))

    def managed(self, request: HttpRequest, pk: int) -> Run:
        if not self.has_manage_permission(request):
            raise PermissionDenied
        return get_object_or_404(Run, pk=pk)

    def stopped(self, request: HttpRequest, run: Run, happened: bool, message: str) -> HttpResponse:
        if happened:
            self.log_change(request, run, message)
        else:
            self.message_user(request, f"{run} is already {run.status}.", messages.WARNING)
        return page_of(run)

    def pause_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        run = self.managed(request, pk)
        return self.stopped(request, run, control.pause(run, f"It was paused by {request.user}."), "Paused.")

    def cancel_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        run = self.managed(request, pk)
        if request.method == "POST":
            return self.stopped(request, run, control.cancel(run), "Cancelled.")
        return self.page(request, "cancel", title=f"Cancel {run}?", run=run, progress=progress_of(run))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (run := self.get_object(request, object_id)):
            return super().change_view(request, object_id)
        details = {"progress": progress_of(run), "failures": failures_of(run), "worker": worker_is_alive()}
        return self.page(request, "run", title=run.name, run=run, manage=self.has_manage_permission(request), **details)
