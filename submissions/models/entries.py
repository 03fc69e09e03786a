from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import connection, models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.text import slugify

from scoring.hashing import digest, sha256
from scoring.models import Measurement, Score
from submissions.makers import maker_of
from submissions.models.suites import find_suite, private_suites
from submissions.names import KEY_LENGTH

GALLERY = ["suite", "origin", "outcome"]


def new_public_id() -> str:
    return get_random_string(14, "abcdefghijkmnpqrstuvwxyz23456789")


class Origin(models.TextChoices):
    UPLOAD = "upload", "Uploaded"
    RUN = "run", "Run here"
    IMPORT = "import", "Imported"


class ContestantManager(models.Manager["Contestant"]):
    def public(self) -> models.QuerySet["Contestant"]:
        return self.filter(sample=False) if settings.PRODUCTION else self.all()

    def listed(self) -> models.QuerySet["Contestant"]:
        """A sample contestant leaves lists with its entries."""
        entered = Entry.objects.filter(contestant=models.OuterRef("pk"), wants_listing=True)
        return self.public().filter(models.Q(sample=False) | models.Exists(entered))

    def configured(
        self,
        model: str,
        *,
        effort: str = "",
        harness: str = "",
        harness_version: str = "",
        seed: int | None = None,
        source: str = "",
    ) -> "Contestant":
        """The one contestant with this configuration."""
        name = model + (f"@{effort}" if effort else "")
        name += f" via {harness} {harness_version}".rstrip() if harness else ""
        name += f" seed {seed}" if seed is not None else ""
        fields: dict[str, Any] = {
            "model": model,
            "effort": effort,
            "harness": harness,
            "harness_version": harness_version,
            "seed": seed,
        }
        if source:
            # Drawings that someone else chose must never count towards a model that was run here.
            fields["source"] = source
        readable = slugify(name.translate(str.maketrans("/@.:", "----")))[:80]
        slug = f"{readable}-{digest(fields)[:6]}"
        return self.get_or_create(slug=slug, defaults={"name": name, **fields})[0]


class Contestant(models.Model):
    """One model configuration. A name typed by an uploader is never one."""

    slug = models.SlugField(max_length=90, unique=True)
    name = models.CharField(max_length=400)
    model = models.CharField("API id", max_length=200, db_index=True)
    effort = models.CharField(max_length=10, blank=True)
    harness = models.CharField(max_length=80, blank=True)
    harness_version = models.CharField(max_length=40, blank=True)
    seed = models.BigIntegerField(null=True, blank=True)
    title = models.CharField(max_length=200, blank=True, help_text="The maker's name for the model.")
    source = models.CharField(max_length=80, blank=True, help_text="Who collected its drawings. Empty if run here.")
    released = models.DateField(null=True, blank=True, help_text="The day that the model came out.")
    sample = models.BooleanField(default=False)

    objects = ContestantManager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("contestant", args=[self.slug])

    @property
    def maker(self) -> str:
        return maker_of(self.model)

    @property
    def label(self) -> str:
        """What every page calls it: its title, with whatever the title leaves out of its configuration."""
        if not self.title:
            return self.name
        parts = [
            (self.effort, f"({self.effort})"),
            (self.harness, f"via {self.harness} {self.harness_version}".rstrip()),
            ("" if self.seed is None else "seed", f"seed {self.seed}"),
        ]
        return " ".join([self.title, *(text for word, text in parts if word.casefold() not in self.title.casefold())])

    @property
    def sourced_label(self) -> str:
        """For plain text, where its source cannot be a badge."""
        return f"{self.label} (from {self.source})" if self.source else self.label


class EntryQuerySet(models.QuerySet["Entry"]):
    def here(self) -> "EntryQuerySet":
        """To a visitor, nothing else exists: no entry of a private suite, and in production no sample."""
        entries = self.exclude(suite__in=private_suites())
        return entries.filter(sample=False) if settings.PRODUCTION else entries

    def open_to(self, user: AbstractBaseUser | AnonymousUser) -> "EntryQuerySet":
        """Staff may also open the entries of private suites. Never use it for a page that is cached."""
        if getattr(user, "is_staff", False):
            return self.here() | self.filter(suite__in=private_suites())
        return self.here()

    def public(self) -> "EntryQuerySet":
        """What anyone who has the link may see."""
        return self.here().filter(visibility=Entry.Visibility.VISIBLE)

    def listed(self) -> "EntryQuerySet":
        """What lists may show: public, scored, not unlisted, on a board, and not a repeated upload."""
        return self.here().filter(shown=True)

    def newest_with(self, field: str, value: str) -> "EntryQuerySet":
        """`field` is the last of an index, which gives a rare value in order as quickly as a common one."""
        if connection.vendor == "postgresql":
            # Ordered by id alone, it walks back through every newer entry, and misses the 1.5 times target.
            return self.filter(**{f"{field}__range": (value, value)}).order_by(field, "-pk")
        return self.filter(**{field: value}).order_by("-pk")

    def newest_of_kind(self, suite: str, origin: str, outcome: str) -> "EntryQuerySet":
        return self.filter(suite=suite, origin=origin).newest_with("outcome", outcome)


class Entry(models.Model):
    """One artifact for one task."""

    UNNAMED = "Unnamed model"

    class Status(models.TextChoices):
        QUEUED = "queued"
        JUDGING = "judging"
        SCORED = "scored"
        FAILED = "failed"

    class Outcome(models.TextChoices):
        VALID = "valid"
        REFUSED = "refused"
        CUT_OFF = "cut_off", "Cut off"
        INVALID = "invalid"

    class Visibility(models.TextChoices):
        VISIBLE = "visible"
        HELD = "held"
        HIDDEN = "hidden"
        DELETED = "deleted"

    public_id = models.CharField(max_length=14, unique=True, default=new_public_id)
    suite = models.CharField(max_length=40)
    task = models.CharField(max_length=80)
    origin = models.CharField(max_length=6, choices=Origin)
    sample = models.BooleanField(default=False, help_text="Model-written, to fill an empty local site.")
    contestant = models.ForeignKey(Contestant, models.PROTECT, null=True, blank=True, related_name="entries")
    attempt = models.PositiveSmallIntegerField(null=True, blank=True)
    call = models.JSONField(default=dict, blank=True, help_text="The record of the call that produced it.")
    cost = models.FloatField(null=True, blank=True, help_text="USD billed for producing it, where known.")

    claimed_model = models.CharField("model (self-reported)", max_length=80, blank=True)
    model_key = models.CharField(max_length=KEY_LENGTH, blank=True, db_index=True, help_text="See `names.model_key`.")
    author = models.CharField("author (self-reported)", max_length=80, blank=True)
    wants_listing = models.BooleanField(default=True)
    judge_on = models.DateField(null=True, blank=True, db_index=True, help_text="Its day under the daily cap.")
    check_only = models.BooleanField(default=False)
    example = models.BooleanField(default=False, help_text="The site's own drawing, shown to new visitors.")
    expires_at = models.DateTimeField(null=True, blank=True, db_index=True, help_text="When it will be deleted.")
    token_hash = models.CharField(max_length=64, blank=True, db_index=True)
    uploader_hash = models.CharField(max_length=64, blank=True, db_index=True)
    sealed_token = models.CharField(max_length=200, blank=True, help_text="Only its uploader's secret opens this.")
    address_hash = models.CharField(max_length=32, blank=True)

    raw_hash = models.CharField(max_length=64, blank=True)
    render_hash = models.CharField(max_length=64, blank=True, db_index=True)
    animation_hash = models.CharField(max_length=64, blank=True)
    blank = models.BooleanField(default=False)
    elements = models.PositiveIntegerField(null=True, blank=True)
    moves = models.BooleanField(null=True, blank=True, help_text="Whether it moves in Chromium, once checked.")
    report = models.ForeignKey(Measurement, models.PROTECT, null=True, blank=True, related_name="+")
    quotes = models.JSONField(default=list, blank=True, help_text="The file's own text, for each finding.")
    score = models.ForeignKey(Score, models.PROTECT, null=True, blank=True, related_name="+", help_text="The newest.")

    status = models.CharField(max_length=7, choices=Status, default=Status.QUEUED)
    outcome = models.CharField(max_length=7, choices=Outcome, default=Outcome.VALID)
    reason = models.TextField(blank=True, help_text="Why it failed, or why it is not valid.")
    visibility = models.CharField(max_length=7, choices=Visibility, default=Visibility.VISIBLE)
    # `visibility.update_visibility` works out `visibility` and `needs_review` from these, blocks and reports.
    hidden = models.BooleanField(default=False, help_text="Staff hid this entry itself.")
    held_for = models.CharField(max_length=200, blank=True)
    approved = models.BooleanField(default=False)
    needs_review = models.BooleanField(default=False)
    shown = models.BooleanField(default=False, help_text="Kept by `listing`; read through `listed()`.")

    created_at = models.DateTimeField(default=timezone.now)
    rendered_at = models.DateTimeField(null=True, blank=True)
    scored_at = models.DateTimeField(null=True, blank=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["suite", "-id"], condition=models.Q(shown=True), name="entry_listed"),
            models.Index(fields=[*GALLERY, "-id"], condition=models.Q(shown=True), name="entry_gallery"),
            models.Index(fields=[*GALLERY, "task", "-id"], condition=models.Q(shown=True), name="entry_gallery_task"),
            models.Index(fields=["id"], condition=models.Q(needs_review=True), name="entry_needs_review"),
            models.Index(fields=["id"], condition=models.Q(sample=True, wants_listing=True), name="entry_sample"),
            # A search of the uploads reads this alone.
            models.Index(fields=["model_key", "author", "id"], name="entry_names"),
            models.Index(fields=["status"]),
            models.Index(fields=["created_at"], name="entry_created"),
        ]

    def __str__(self) -> str:
        return self.public_id

    def get_absolute_url(self) -> str:
        return reverse("entry" if self.origin == Origin.UPLOAD else "attempt", args=[self.public_id])

    def image_url(self, image: str = "picture") -> str:
        return reverse("entry-image", args=[self.public_id, image])

    @property
    def thumbnail_url(self) -> str:
        return self.image_url("thumbnail")

    @property
    def animation_url(self) -> str:
        return self.image_url("animation")

    @property
    def name(self) -> str:
        if self.contestant:
            return self.contestant.label
        return "An example" if self.example else self.claimed_model or self.UNNAMED

    @property
    def task_title(self) -> str:
        suite = find_suite(self.suite)
        tasks = suite.tasks if suite else ()
        return next((task.title for task in tasks if task.id == self.task), self.task)

    @property
    def mock(self) -> bool:
        return bool(self.score and self.score.engine.mock)

    @property
    def public_reason(self) -> str:
        """A failure's later lines are for staff."""
        return self.reason.partition("\n")[0] if self.status == self.Status.FAILED else self.reason

    @property
    def pending(self) -> bool:
        return self.status in {self.Status.QUEUED, self.Status.JUDGING}

    @property
    def deleted(self) -> bool:
        return self.visibility == self.Visibility.DELETED

    def findings(self, *, quoted: bool = False) -> list[dict[str, Any]]:
        """The report's findings. An upload's file is private, so its quotes are added only on request."""
        findings = self.report.data.get("findings", []) if self.report else []
        quotes = self.quotes if quoted or self.origin != Origin.UPLOAD else []
        return [{**finding, "quote": quote or ""} for finding, quote in zip_longest(findings, quotes)]

    def is_owner(self, token: str) -> bool:
        return constant_time_compare(self.token_hash, sha256(token.encode()))


class EntryFile(models.Model):
    """An entry's claim on a stored file. A file with no claim is deleted."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="files", db_index=False)
    hash = models.CharField(max_length=64, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "hash"], name="one_claim_per_file")]
