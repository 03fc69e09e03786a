import re
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.text import get_text_list

from scoring.engines import PATCHABLE
from scoring.hashing import digest
from scoring.judges.choice import is_free, judge_label
from scoring.methods import method_of
from scoring.models import Engine, Score
from submissions.models.entries import Contestant, Entry, Origin
from submissions.models.suites import find_suite, is_private


class BoardQuerySet(models.QuerySet["Board"]):
    def public(self) -> "BoardQuerySet":
        return self.filter(mock=False) if settings.PRODUCTION else self

    def for_engine(self, engine: Engine, *, suite: str, origin: str) -> "Board":
        """The board of an engine's scores."""
        return self.stored(self.described(engine, suite=suite, origin=origin))

    def described(self, engine: Engine, *, suite: str, origin: str) -> "Board":
        """That board, unsaved."""
        setup = {name: value for name, value in engine.description.items() if name not in PATCHABLE}
        kind = ("uploads" if origin == Origin.UPLOAD else "runs") + ("-demo" if engine.mock else "")
        slug = f"{setup['scoring']}-{kind}-{digest([suite, setup])[:6]}"
        return Board(slug=slug, suite=suite, origin=origin, setup=setup, mock=engine.mock)

    def stored(self, board: "Board") -> "Board":
        fields = {name: getattr(board, name) for name in ("suite", "origin", "setup", "mock", "credit", "credit_url")}
        return self.get_or_create(slug=board.slug, defaults=fields)[0]

    def touch(self) -> None:
        self.update(revision=models.F("revision") + 1, updated_at=timezone.now())


class Board(models.Model):
    """The scores that may be compared: one scoring version under one judge set-up."""

    slug = models.SlugField(max_length=160, unique=True)
    suite = models.CharField(max_length=40)
    origin = models.CharField(max_length=6, choices=Origin)
    mock = models.BooleanField(default=False, help_text="It holds the mock's scores, which only samples may have here.")
    setup = models.JSONField(help_text="What its engines' descriptions share: `scoring`, `judges`, `tasks` and more.")
    # Copied from the suite when the board is made, so that editing the suite cannot change what the board says.
    suite_title = models.TextField(default="")
    attempts = models.PositiveIntegerField(default=4, help_text="How many a run makes at each task.")
    tasks = models.JSONField(default=list, help_text="Each one's `id`, `title` and limits, in order.")
    edition = models.PositiveIntegerField(default=1, help_text="Tells apart boards that would have the same name.")
    ready = models.BooleanField(default=False, help_text="It may be current although it ranks fewer than the last.")
    credit = models.CharField(max_length=200, blank=True, help_text="The source of an imported board.")
    credit_url = models.URLField(blank=True)
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises with every change, to key caches.")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = BoardQuerySet.as_manager()

    def __str__(self) -> str:
        return self.slug

    def save(self, **options: Any) -> None:
        if self._state.adding:
            self.copy_rules()
            earlier = Board.objects.filter(suite_title=self.suite_title, origin=self.origin, credit=self.credit)
            self.edition = 1 + sum(board.judge_names == self.judge_names for board in earlier)
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.slug])

    def copy_rules(self) -> None:
        if suite := find_suite(self.suite):
            self.suite_title, self.attempts = suite.title, suite.attempts
            self.tasks = [task.model_dump(exclude={"prompt"}) for task in suite.tasks]
        else:
            self.suite_title = self.suite

    @property
    def name(self) -> str:
        """The suite, who is on it and who judged. No two boards have the same."""
        return f"{self.heading}, {self.judged_by}" if self.judge_names else self.heading

    @property
    def heading(self) -> str:
        who = "uploads" if self.origin == Origin.UPLOAD else "models"
        return f"{self.suite_title}: {who}" + (f" from {self.credit}" if self.credit else "")

    @property
    def judge_names(self) -> list[str]:
        """Without their makers."""
        return [re.sub(r"[^/:]+/", "", judge_label(judge)) for judge in self.setup.get("judges", [])]

    @property
    def judged_by(self) -> str:
        names = get_text_list(self.judge_names, "and")
        words = names if is_free(self.setup.get("judges", [])) else f"judged by {names}"
        return words + (f" (edition {self.edition})" if self.edition > 1 else "")

    @property
    def maximum(self) -> int:
        """The most that one entry can score."""
        return method_of(self.setup).maximum

    @cached_property
    def withheld(self) -> bool:
        """Whether its prompts and pictures must not be shown. A page for staff sets it to False."""
        return is_private(self.suite)

    @property
    def version(self) -> str:
        """Names this board as it is now, for cache keys and ETags."""
        return f"{self.slug}:{self.revision}:{self.updated_at.timestamp()}"

    @property
    def has_samples(self) -> bool:
        # With a join, SQLite reads every entry on the board, whose page then misses the 1.5 times target.
        samples = Entry.objects.filter(sample=True, wants_listing=True)
        return self.results.filter(entry__in=samples).exists()

    def histogram(self) -> dict[float, int]:
        """How many ranked results have each value."""
        counts = self.results.filter(ranked=True).values_list("value").annotate(count=models.Count("*"))
        return cache.get_or_set(f"histogram:{self.version}", lambda: dict(counts)) or {}


class Result(models.Model):
    """An entry's newest score on one board. An attempt that is not valid has no score, and the value 0."""

    board = models.ForeignKey(Board, models.PROTECT, related_name="results", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="results")
    score = models.ForeignKey(Score, models.PROTECT, null=True, related_name="results")
    value = models.FloatField()
    ranked = models.BooleanField(default=False, help_text="Whether it counts. Kept by `listing`.")
    revision = models.PositiveBigIntegerField(default=0, help_text="The board's, when this attempt last changed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "entry"], name="one_result_per_board")]
        indexes = [
            models.Index(fields=["board", "-value", "entry"], condition=models.Q(ranked=True), name="result_ranking"),
            models.Index(fields=["board", "revision"], name="result_changes"),
        ]


@receiver(post_save, sender=Contestant)
def contestant_edited(instance: Contestant, created: bool, raw: bool, **kwargs: Any) -> None:
    """Its title and release date are on its boards' pages, which are cached by revision."""
    if not created and not raw:
        Board.objects.filter(pk__in=Result.objects.filter(entry__contestant=instance).values("board")).touch()
