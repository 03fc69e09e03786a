import random
from typing import TypeVar

from django.db import models

from arena.elo import START
from submissions.models import Contestant, Entry
from submissions.models.suites import find_suite

# Every write to the arena holds this lock, so vote ids are in the order in which ratings moved.
LOCK = "arena"

M = TypeVar("M", bound=models.Model)


def draw_lot() -> float:
    return random.random()


class Pool(models.Model):
    """The drawings of one suite that are rated against each other."""

    suite = models.CharField(max_length=40)
    tasks = models.JSONField(default=list, help_text="The tasks that have a pair to deal.")
    attempts = models.PositiveIntegerField(default=0)
    uploads = models.PositiveIntegerField(default=0)
    votes = models.PositiveBigIntegerField(default=0, help_text="Those that count.")
    excluded = models.PositiveBigIntegerField(default=0)
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises with every change.")
    fitted_revision = models.PositiveBigIntegerField(default=0)
    fitted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suite"], name="one_pool_per_suite")]

    def __str__(self) -> str:
        suite = find_suite(self.suite)
        return suite.title if suite else self.suite

    @property
    def query(self) -> str:
        """The query string that names this pool."""
        return f"suite={self.suite}"


class Standing(models.Model):
    """The crowd's ratings of a contestant in one pool, or of a single upload."""

    class Kind(models.TextChoices):
        CONTESTANT = "contestant"
        UPLOAD = "upload"

    pool = models.ForeignKey(Pool, models.PROTECT, related_name="standings", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    contestant = models.ForeignKey(Contestant, models.CASCADE, null=True, related_name="standings")
    entry = models.OneToOneField(Entry, models.CASCADE, null=True, related_name="standing")
    active = models.BooleanField(default=True, help_text="Whether it has a drawing in the pool.")
    lot = models.FloatField(default=draw_lot, help_text="A random number, for sampling through an index.")

    elo = models.FloatField(default=START)
    games = models.PositiveIntegerField(default=0)
    both_bad = models.PositiveIntegerField(default=0)

    rating = models.FloatField("Bradley-Terry rating", null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    rank_low = models.PositiveIntegerField(null=True, help_text="The best rank in its range.")
    rank_high = models.PositiveIntegerField(null=True, help_text="The worst rank in its range.")
    provisional = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "contestant"], name="one_standing_per_pool")]
        indexes = [
            models.Index(fields=["pool", "kind", *order], condition=models.Q(active=True), name=f"standing_{order[0]}")
            for order in (["elo", "id"], ["games", "lot"], ["lot"])
        ]

    def __str__(self) -> str:
        if self.contestant:
            return self.contestant.sourced_label
        return self.entry.name if self.entry else ""


class PoolEntry(models.Model):
    """A drawing that can be dealt. The row exists only while its entry is in the pool."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="pool_entry")
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="pool_entries", db_index=False)
    standing = models.ForeignKey(Standing, models.CASCADE, related_name="pool_entries", db_index=False)
    task = models.CharField(max_length=80)

    class Meta:
        indexes = [
            models.Index(fields=["standing", "task", "entry"], name="pool_entry_of_standing"),
            models.Index(fields=["pool", "task", "standing"], name="pool_entry_of_task"),
        ]


class Voter(models.Model):
    """One address, known only by its salted hash."""

    hash = models.CharField(max_length=32, unique=True)
    votes = models.PositiveIntegerField(default=0)
    last_vote_at = models.DateTimeField()
    excluded = models.BooleanField(db_default=False)
    signs = models.PositiveSmallIntegerField("signs of rigging", db_default=0)
    habits = models.JSONField(null=True, help_text="The figures behind the signs, as of the last refit.")

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(excluded=True), name="voter_excluded")]

    def __str__(self) -> str:
        return self.hash[:12]


class Vote(models.Model):
    """One line of the log. It never changes, and it outlives its entries' files and names."""

    class Choice(models.IntegerChoices):
        LEFT = 0
        RIGHT = 1
        TIE = 2
        BOTH_BAD = 3

    ballot = models.CharField(max_length=32)
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="+", db_index=False)
    voter = models.ForeignKey(Voter, models.PROTECT, related_name="log", db_index=False)
    left = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_index=False)
    right = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_index=False)
    left_standing = models.ForeignKey(Standing, models.PROTECT, related_name="+", db_index=False)
    right_standing = models.ForeignKey(Standing, models.PROTECT, related_name="+", db_index=False)
    choice = models.PositiveSmallIntegerField(choices=Choice)
    change = models.FloatField(null=True, help_text="What the left side's Elo gained then; empty if it did not count.")
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ballot"], name="one_vote_per_ballot")]
        indexes = [
            models.Index(fields=["voter", "created_at"], name="vote_of_voter"),
            models.Index(fields=["pool", "id"], name="vote_of_pool"),
        ]

    def __str__(self) -> str:
        return f"Vote {self.pk}"


def save_all(model: type[M], rows: list[M], fields: list[str]) -> None:
    """Save these fields of stored rows. As an upsert, since `bulk_update` would hold the lock ten times as long."""
    model._default_manager.bulk_create(rows, update_conflicts=True, update_fields=fields, unique_fields=["id"])
