from collections.abc import Iterable
from typing import Any

from django.db import models
from django.utils import timezone

from scoring.hashing import digest


class Immutable(models.Model):
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A stored {self._meta.verbose_name} never changes.")
        super().save(*args, **kwargs)


class EngineManager(models.Manager["Engine"]):
    def described(self, description: dict[str, Any]) -> "Engine":
        return self.get_or_create(hash=digest(description), defaults={"description": description})[0]


class Engine(Immutable):
    """Everything that can change a score. The description has at least `scoring` and `judges`."""

    hash = models.CharField(max_length=64, unique=True)
    description = models.JSONField()

    objects = EngineManager()

    def __str__(self) -> str:
        return f"{self.description['scoring']} {self.hash[:8]}"

    @property
    def mock(self) -> bool:
        return bool(self.description.get("mock"))

    @property
    def builtin(self) -> bool:
        return "builtin" in self.description


class AdmissionManager(models.Manager["Admission"]):
    def record(self, description: dict[str, Any], problems: list[str]) -> None:
        self.update_or_create(engine=Engine.objects.described(description), defaults={"problems": problems})

    def problems(self, descriptions: Iterable[dict[str, Any]]) -> dict[str, list[str]]:
        """By task, for those that these engines have tested. A task with no problems is admitted."""
        tasks = {digest(description): description["task"] for description in descriptions}
        tested = self.filter(engine__hash__in=tasks).values_list("engine__hash", "problems")
        return {tasks[engine]: problems for engine, problems in tested}


class Admission(models.Model):
    """The latest test of a task of the apps track. The engine names the task's files, the judge and the browser."""

    engine = models.OneToOneField(Engine, models.PROTECT, primary_key=True, related_name="+")
    problems = models.JSONField()
    tested_at = models.DateTimeField(auto_now=True)

    objects = AdmissionManager()


class Audit(Immutable):
    """How one judge did on the drawings whose right order is known."""

    judge = models.CharField(max_length=200, db_index=True)
    version = models.CharField(max_length=200, help_text="A model's provider, or the built-in judge's heads.")
    passed = models.BooleanField()
    points = models.JSONField(help_text="What it gave each drawing.")
    tests = models.JSONField(help_text="Each one's `test`, `title`, `drawings`, `passed` and `detail`.")

    def __str__(self) -> str:
        return f"{self.judge} {'passed' if self.passed else 'failed'}"

    @property
    def passes(self) -> int:
        return sum(test["passed"] for test in self.tests)


class Measurement(Immutable):
    """One piece of evidence, saved as it arrives."""

    class Kind(models.TextChoices):
        MACHINE = "machine", "Machine report"
        VERDICT = "verdict"
        UNUSED = "unused", "Unused reply"
        MOTION = "motion"
        CHECKS = "checks"

    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=64, db_index=True, help_text="The hash of everything that was asked.")
    judge = models.CharField(max_length=200, blank=True)
    data = models.JSONField()
    reply = models.TextField(blank=True, help_text="The judge's raw reply.")
    call = models.JSONField(default=dict, help_text="Tokens, cost, latency, provider and the parameters sent.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=~models.Q(kind="unused"), name="one_answer_per_question")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.key[:8]}"


class Score(Immutable):
    input_hash = models.CharField(max_length=64)
    task = models.CharField(max_length=140, help_text="suite/task")
    engine = models.ForeignKey(Engine, models.PROTECT)
    render_hash = models.CharField(max_length=64, blank=True)
    value = models.FloatField(help_text="0 to 100 for a pelican, 0 to 10 from a panel, S for an app.")
    detail = models.JSONField(default=dict)
    measurements = models.ManyToManyField(Measurement, related_name="scores")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["input_hash", "task", "engine"], name="one_score_per_engine")]

    def __str__(self) -> str:
        return f"{self.value:g} for {self.task}"
