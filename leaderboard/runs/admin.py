"""Starting, following and stopping runs."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from jobs.admin import ReadOnlyAdmin
from leaderboard.runs import control
from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import parse_models
from leaderboard.runs.models import Run
from leaderboard.runs.plans import DEFAULT_CONCURRENCY, Plan, plan_resume, plan_run
from leaderboard.runs.progress import failures_of, progress_of, worker_is_alive
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for, runners
from scoring.provider.prices import dollars


def suite_choices() -> list[tuple[str, str]]:
    return [(runner.id, runner.title) for runner in runners().values()]


class LimitsForm(forms.Form):
    budget = forms.FloatField(label="Budget, USD", required=False, help_text="A hard cap on the whole run.")
    concurrency = forms.IntegerField(initial=DEFAULT_CONCURRENCY, help_text="Calls in flight at once.")


class NewForm(LimitsForm):
    name = forms.CharField(required=False, help_text="Empty names it by the time.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["budget"].help_text = "A hard cap. Empty sets it to twice the top of the estimate."


class RunForm(NewForm):
    suite = forms.ChoiceField(choices=suite_choices)
    models = forms.CharField(
        widget=forms.Textarea({"rows": 4}), help_text="API ids, one a line. Write id@high for a reasoning effort."
    )
    attempts = forms.IntegerField(required=False, help_text="At each task. Empty takes the suite's own number.")
    field_order = ["suite", "models", "attempts"]


class RescoreForm(NewForm):
    suites = forms.MultipleChoiceField(choices=suite_choices, widget=forms.CheckboxSelectMultiple)
    field_order = ["suites"]


def planned_run(*, suite: str, models: str, **options: Any) -> Plan:
    return plan_run(runner_for(suite), parse_models(models), **options)


def planned_rescore(*, suites: list[str], **options: Any) -> Plan:
    if not (plan := plan_rescore(list(map(runner_for, suites)), **options)):
        raise RunError("Every entry already has a score from the current engine.")
    return plan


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
            "<int:pk>/stop/": ("run-stop", require_POST(self.stop_view)),
        }
        own = [path(route, self.admin_site.admin_view(view), name=name) for route, (name, view) in views.items()]
        return [*own, *super().get_urls()]

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts}
        return render(request, f"admin/runs/{template}.html", {**shared, **context})

    def confirm(
        self, request: HttpRequest, title: str, form_class: type[forms.Form], make: Callable[..., Plan], **initial: Any
    ) -> HttpResponse:
        """A form, then its estimate, then the start. The confirmation carries the name and cap that were shown."""
        if not self.has_manage_permission(request):
            raise PermissionDenied
        form, plan = form_class(request.POST or None, initial=initial), None
        if form.is_valid():
            try:
                plan = make(**form.cleaned_data)
                if "confirmed" in request.POST:
                    run = plan.start()
                    self.log_change(request, run, f"Started, with the cap {plan.cap}.")
                    return page_of(run)
            except RunError as error:
                plan = None
                form.add_error(None, str(error).splitlines())
        if not plan:
            return self.page(request, "form", title=title, form=form)
        agreed = form_class(initial={**form.cleaned_data, "name": plan.run.name, "budget": plan.run.budget})
        return self.page(request, "form", title=title, form=form, plan=plan, agreed=agreed)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return self.confirm(request, "New run", RunForm, planned_run)

    def rescore_view(self, request: HttpRequest) -> HttpResponse:
        return self.confirm(request, "Rescore stored entries", RescoreForm, planned_rescore, suites=list(runners()))

    def resume_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        run = get_object_or_404(Run, pk=pk)
        limits = {"budget": run.budget, "concurrency": run.concurrency}
        return self.confirm(request, f"Resume {run}", LimitsForm, lambda **new: plan_resume(run, **new), **limits)

    def stop_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_manage_permission(request):
            raise PermissionDenied
        run, cancel = get_object_or_404(Run, pk=pk), "cancel" in request.POST
        if control.cancel(run) if cancel else control.pause(run, f"It was paused by {request.user}."):
            self.log_change(request, run, "Cancelled." if cancel else "Paused.")
        else:
            self.message_user(request, f"{run} is already {run.status}.", messages.WARNING)
        return page_of(run)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (run := self.get_object(request, object_id)):
            return super().change_view(request, object_id)
        details = {"progress": progress_of(run), "failures": failures_of(run), "worker": worker_is_alive()}
        return self.page(request, "run", title=run.name, run=run, manage=self.has_manage_permission(request), **details)
