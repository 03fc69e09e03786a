"""The admin's forms. Each makes a plan, as the command of the same name does."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from leaderboard.runs.errors import RunError
from leaderboard.runs.models import DEFAULT_CONCURRENCY, Run
from leaderboard.runs.planner import plan_suites, planners_for, track_arguments
from leaderboard.runs.plans import Plan, plan_resume
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for, runners
from scoring.hashing import digest

LIMITS = {"budget", "name", "concurrency"}


def suite_choices() -> list[tuple[str, str]]:
    return [(runner.id, runner.title) for runner in runners().values()]


class PlanForm(forms.Form):
    budget = forms.FloatField(
        label="Budget, USD", required=False, help_text="A hard cap. Empty sets it to twice the top of the estimate."
    )
    concurrency = forms.IntegerField(
        required=False, help_text=f"Calls in flight. Empty allows {DEFAULT_CONCURRENCY}, and one to a local server."
    )
    prices = forms.CharField(
        required=False, help_text="For models that have none listed: MODEL=IN,OUT, in USD per million tokens."
    )

    def plan(self) -> Plan:
        """Raises RunError."""
        raise NotImplementedError

    def work(self, plan: Plan) -> str:
        """Names what an estimate is for. A budget, name or concurrency typed since then does not make it untrue."""
        fields = {name: str(value).split() for name, value in self.cleaned_data.items() if name not in LIMITS}
        return digest([fields, plan.summary])

    def is_agreed(self, plan: Plan) -> bool:
        """Whether the page that was sent showed this plan's estimate, and its cap or a typed one."""
        cap_seen = self.cleaned_data["budget"] is not None or self.data.get("shown_cap") == plan.cap
        return "confirmed" in self.data and self.data.get("shown_work") == self.work(plan) and cap_seen


class NewPlanForm(PlanForm):
    name = forms.CharField(required=False, help_text="Empty names it by the time.")


class RunForm(NewPlanForm):
    suite = forms.MultipleChoiceField(label="Suites", choices=suite_choices, widget=forms.CheckboxSelectMultiple)
    models = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="API ids, one a line. Write id@high for a reasoning effort, and lab::id for a named provider.",
    )
    attempts = forms.IntegerField(required=False, help_text="At each task. Empty takes each suite's own number.")
    max_tokens = forms.IntegerField(
        label="Output cap", required=False, help_text="In tokens. Empty fits it to each model and effort."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, spec in track_arguments().items():
            kind = forms.BooleanField if spec.get("action") == "store_true" else forms.CharField
            self.fields[name] = kind(required=False, help_text=f"{capfirst(spec['help'])}.")
        self.order_fields(["suite", "models", "attempts", "max_tokens", *track_arguments()])

    def plan(self) -> Plan:
        settings = dict(self.cleaned_data)
        options = {name: settings.pop(name) for name in track_arguments()}
        return plan_suites(planners_for(settings.pop("suite"), options), **settings)


class RescoreForm(NewPlanForm):
    suites = forms.MultipleChoiceField(
        choices=suite_choices, initial=lambda: list(runners()), widget=forms.CheckboxSelectMultiple
    )
    field_order = ["suites"]

    def plan(self) -> Plan:
        settings = dict(self.cleaned_data)
        chosen = [runner_for(suite) for suite in settings.pop("suites")]
        if not (plan := plan_rescore(chosen, **settings)):
            raise RunError("Every entry already has a score from the current engine.")
        return plan


class ResumeForm(PlanForm):
    def __init__(self, data: Any, run: Run) -> None:
        super().__init__(data, initial={"budget": run.budget, "concurrency": run.concurrency})
        self.run = run
        self.fields["budget"].help_text = "A hard cap on the whole run, with what it has already spent."

    def plan(self) -> Plan:
        return plan_resume(self.run, **self.cleaned_data)
