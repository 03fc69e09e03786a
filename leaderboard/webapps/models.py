from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse

from leaderboard.runs.models import Run
from scoring.browser.tasks import SUITES
from scoring.models import Engine, Measurement
from submissions.models import Board, Entry


class Artifact(models.Model):
    """What an entry of the apps track produced, and the evidence about it that its score does not hold."""

    class Ending(models.TextChoices):
        COMPLETED = "completed", "Ended by itself"
        REFUSED = "refused", "Refused"
        TIME_LIMIT = "time_limit", "Stopped by a time limit"
        STEP_LIMIT = "step_limit", "Stopped by a step limit"
        TOKEN_LIMIT = "token_limit", "Stopped by a token limit"
        ERROR = "error", "Stopped by an error"

    NATIVE = [Ending.COMPLETED, Ending.REFUSED]

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="artifact")
    kind = models.CharField(max_length=9)
    ending = models.CharField(max_length=11, choices=Ending)
    prompt_hash = models.CharField(max_length=64)
    source_hash = models.CharField(max_length=64, blank=True, help_text="Empty when nothing was generated.")
    disqualification = models.TextField(blank=True, help_text="Empty when it is qualified.")
    import_key = models.CharField(max_length=64, blank=True, db_index=True)
    picture_hash = models.CharField(max_length=64, blank=True)
    screenshots = models.JSONField(default=dict, help_text="The hash of each failed check's screenshot.")
    fault = models.TextField("judge failure", blank=True, help_text="While there is one, no result is published.")
    audited_by = models.CharField(max_length=150, blank=True)
    audited_at = models.DateTimeField(null=True, blank=True)
    revision = models.PositiveBigIntegerField(default=0, db_index=True, help_text="The board's, at its last change.")

    class Meta:
        verbose_name = "app artifact"

    def __str__(self) -> str:
        return f"{self.entry.task} by {self.entry.name}, attempt {self.entry.attempt}"

    def get_absolute_url(self) -> str:
        return self.entry.get_absolute_url()

    @property
    def preview_url(self) -> str:
        """Empty for a server, which runs only inside the judge."""
        runs_in_a_frame = self.source_hash and self.kind != "fullstack"
        return reverse("app-preview", args=[self.entry.public_id]) if runs_in_a_frame else ""


class DesignScore(models.Model):
    """An artifact's D in one pool: the entries that one run holds for one task. The engine names the panel."""

    artifact = models.ForeignKey(Artifact, models.PROTECT, related_name="design_scores", db_index=False)
    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    engine = models.ForeignKey(Engine, models.PROTECT, related_name="+", db_index=False)
    share = models.FloatField()
    pairs = models.PositiveSmallIntegerField(help_text="Opponents × judges, each asked in both orders.")
    consistent = models.PositiveSmallIntegerField(help_text="Pairs whose two verdicts agree.")
    comparisons = models.JSONField(help_text="For each pair: the opponent's entry id and both verdicts' keys.")
    verdicts = models.ManyToManyField(Measurement, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["artifact", "run"], name="one_design_score_per_pool")]


@transaction.atomic
def note_change(entry: Entry) -> None:
    boards = Board.objects.filter(suite=entry.suite)
    boards.touch()
    Artifact.objects.filter(pk=entry.pk).update(
        revision=boards.aggregate(newest=models.Max("revision", default=0))["newest"]
    )


@receiver(post_save, sender=Entry)
@receiver(post_save, sender=Artifact)
@receiver(post_save, sender=DesignScore)
def after_saving(instance: Entry | Artifact | DesignScore, **kwargs: Any) -> None:
    """The track's pages also show entries that have no result yet, so every change moves its board on."""
    subject = instance.artifact if isinstance(instance, DesignScore) else instance
    entry = subject.entry if isinstance(subject, Artifact) else subject
    if entry.suite in SUITES:
        # After the commit, so that the board's row is never locked together with another.
        transaction.on_commit(partial(note_change, entry))
