import shlex
import uuid

from django.db import models
from django.utils import timezone

from scoring.models import Engine
from scoring.provider.providers import providers, split_model
from submissions.models import Board, Contestant, Entry

DEFAULT_CONCURRENCY = 32
MAX_CONCURRENCY = 256


class Run(models.Model):
    """A batch of paid work under one budget: asking contestants for entries, or scoring stored ones again."""

    class Status(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=80, unique=True)
    suite = models.CharField(
        max_length=400, blank=True, help_text="Ids, with commas between them. Empty for a rescore."
    )
    contestants = models.JSONField(default=list)
    attempts = models.PositiveSmallIntegerField(null=True)
    concurrency = models.PositiveSmallIntegerField(null=True, help_text="Empty when the operator chose none.")
    max_tokens = models.PositiveIntegerField(null=True, help_text="Empty when the output cap fits each effort.")
    providers = models.JSONField(default=dict, help_text="By name, the fingerprint of each server that it calls.")
    prices = models.JSONField(default=dict, help_text="By model, the operator's USD per million tokens in and out.")
    bills = models.JSONField(default=dict, help_text="What the ledger has learnt of each kind of call.")
    budget = models.FloatField(null=True, help_text="USD. Empty when nothing in the run has a price.")
    committed = models.FloatField(default=0, help_text="USD spent, plus the worst case of every call in flight.")
    status = models.CharField(max_length=9, choices=Status, default=Status.RUNNING)
    reason = models.TextField(blank=True, help_text="Why it is paused.")
    resumes_itself = models.BooleanField(default=False, help_text="Whether it is paused only until a provider works.")
    tried_judges = models.JSONField(default=list, help_text="Those that passed their trial, and have not failed since.")
    head_start = models.PositiveIntegerField(default=0, help_text="Steps already done when it last started.")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def batch(self) -> str:
        """Names its jobs, and the lock that guards its status and its money."""
        return batch_of(self.pk)

    @property
    def suites(self) -> list[str]:
        return self.suite.split(",") if self.suite else []

    @property
    def places(self) -> int:
        return self.concurrency or DEFAULT_CONCURRENCY

    @property
    def pause_notice(self) -> str:
        if self.status == self.Status.PAUSED and self.resumes_itself:
            return f"{self.reason}\nA site or worker that is running tries it again every minute."
        return self.reason

    @property
    def resume_command(self) -> str:
        command = f"run {self.suite}" if self.suite else "rescore"
        return f"pelicat {command} --name {shlex.quote(self.name)}"

    def providers_missing_here(self) -> list[str]:
        """The names under which this process has no server, or another than the run's."""
        here = {name: provider.fingerprint for name, provider in providers().items()}
        return [name for name, fingerprint in self.providers.items() if here.get(name) != fingerprint]

    def boards(self) -> models.QuerySet[Board]:
        return Board.objects.filter(pk__in=self.slots.values("board"))


def batch_of(run_id: int) -> str:
    return f"run-{run_id}"


class Slot(models.Model):
    """One entry that a run owes, with the engine that it is pinned to."""

    class State(models.TextChoices):
        DRAW = "draw", "To draw"
        SCORE = "score", "To score"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = [State.DRAW, State.SCORE]

    run = models.ForeignKey(Run, models.PROTECT, related_name="slots", db_index=False)
    suite = models.CharField(max_length=40)
    task = models.CharField(max_length=80)
    contestant = models.ForeignKey(Contestant, models.PROTECT, null=True, related_name="slots")
    attempt = models.PositiveSmallIntegerField(null=True)
    engine = models.ForeignKey(Engine, models.PROTECT, related_name="+", db_index=False)
    board = models.ForeignKey(Board, models.PROTECT, related_name="slots")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="slots")
    state = models.CharField(max_length=9, choices=State, default=State.DRAW)
    reason = models.TextField(blank=True, help_text="Why it failed.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["run", "state"])]

    @property
    def needs_reply(self) -> bool:
        return not self.entry or not (self.entry.raw_hash or self.entry.visibility == Entry.Visibility.DELETED)


class Call(models.Model):
    """One request to the provider, written down before it is sent."""

    class Purpose(models.TextChoices):
        DRAW = "draw"
        JUDGE = "judge"
        TRIAL = "trial"

    class State(models.TextChoices):
        FLYING = "flying", "In flight"
        BILLED = "billed"
        UNBILLED = "unbilled"
        WASTED = "wasted", "Billed, with no answer"
        LOST = "lost"

    # Known before the insert, so that reserving and settling are the same repeatable write.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    run = models.ForeignKey(Run, models.PROTECT, related_name="calls", db_index=False)
    job = models.BigIntegerField()
    lease = models.CharField(max_length=32)
    suite = models.CharField(max_length=40)
    purpose = models.CharField(max_length=5, choices=Purpose)
    model = models.CharField(max_length=200)
    effort = models.CharField(max_length=10, blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.FLYING)
    charge = models.FloatField(help_text="USD: the worst case, until the bill is known.")
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)

    # For the ledger, not stored: the most calls that its provider takes at once, and its bill over list price.
    limit: int | None = None
    markup: float | None = None

    class Meta:
        indexes = [models.Index(fields=["run", "state"]), models.Index(fields=["model", "suite", "-sent_at"])]

    @property
    def provider(self) -> str:
        return split_model(self.model)[0]

    @property
    def kind(self) -> str:
        """Calls of one kind cost about the same."""
        return f"{self.purpose} {self.model} {self.effort}".rstrip()
