"""What the database knows of suites: which are private, and those that came with an import and have no file."""

from django.db import models

from scoring.suite import Suite, suites

WITHHELD = (
    "This suite is private. Its ranks and scores are public; its prompts, pictures, replies and verdicts are not."
)


class StoredSuite(models.Model):
    id = models.CharField(max_length=40, primary_key=True)
    private = models.BooleanField(default=False, help_text="Kept here, so that it outlives the suite's file.")
    definition = models.JSONField(null=True, help_text="What a `suite.toml` would say. Empty if it has one.")

    def __str__(self) -> str:
        return self.id


def private_suites() -> models.QuerySet[StoredSuite, str]:
    """Their ids, for use as a subquery."""
    return StoredSuite.objects.filter(private=True).values_list("id", flat=True)


def is_private(suite_id: str) -> bool:
    return private_suites().filter(pk=suite_id).exists()


def all_suites() -> dict[str, Suite]:
    """By id: those in files, then the imported ones. It is not cached, since an import may come at any time."""
    stored = StoredSuite.objects.filter(definition__isnull=False).exclude(pk__in=suites()).order_by("pk")
    return suites() | {row.pk: Suite.model_validate(row.definition) for row in stored}


def public_suites() -> dict[str, Suite]:
    """Those whose tasks may be shown."""
    private = set(private_suites())
    return {name: suite for name, suite in all_suites().items() if name not in private and not suite.private}


def find_suite(suite_id: str) -> Suite | None:
    """Only a suite without a file costs a query."""
    return suites().get(suite_id) or all_suites().get(suite_id)
