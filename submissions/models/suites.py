"""What the database knows of suites: which are private, and those that came with an import and have no file."""

from typing import TYPE_CHECKING

from django.apps import apps
from django.db import models

from scoring.hashing import digest
from scoring.suite import Suite, Task, suites

if TYPE_CHECKING:
    from submissions.models.boards import Board

LONGEST_ID = 40
WITHHELD = (
    "This suite is private. Its ranks and scores are public; its prompts, pictures, replies and verdicts are not."
)


class StoredSuite(models.Model):
    id = models.CharField(max_length=LONGEST_ID, primary_key=True)
    private = models.BooleanField(default=False, help_text="Kept here, so that it outlives the suite's file.")

    def __str__(self) -> str:
        return self.id


def private_suites() -> models.QuerySet[StoredSuite, str]:
    """Their ids, for use as a subquery."""
    return StoredSuite.objects.filter(private=True).values_list("id", flat=True)


def is_private(suite_id: str) -> bool:
    return private_suites().filter(pk=suite_id).exists()


def source_boards() -> dict[str, "Board"]:
    """The imported runs that came with their prompts, by the id of the suite that each makes."""
    # Only a board that keeps its source's verdicts has a rounding of its own.
    imported = apps.get_model("submissions", "Board").objects.filter(origin="import", setup__has_key="places")
    return {short_id(board.slug): board for board in imported.order_by("pk") if all(board.setup["tasks"].values())}


def short_id(slug: str) -> str:
    return slug if len(slug) <= LONGEST_ID else f"{slug[: LONGEST_ID - 7]}-{digest(slug)[:6]}"


def suite_from(suite_id: str, board: "Board") -> Suite:
    """The source's prompts, with the titles and limits of our tasks of the same name."""
    prompts = board.setup["tasks"]
    ours = {task["id"]: task for task in board.tasks if task["id"] in prompts}
    others = {name: {"id": name, "title": name} for name in sorted(prompts.keys() - ours.keys())}
    return Suite(
        id=suite_id,
        title=f"{board.suite_title} as asked by {board.credit}",
        summary=f"The prompts and drawings of {board.credit}, judged here, beside any model that is asked the same.",
        version=suite_id,
        method=board.setup["method"],
        system=board.setup["system"],
        attempts=board.setup["attempts"],
        likeness_axis=board.setup["axes"][0],
        tasks=tuple(Task(**task, prompt=prompts[name]) for name, task in (ours | others).items()),
    )


def all_suites() -> dict[str, Suite]:
    """By id: those in files, then the imported ones. It is not cached, since an import may come at any time."""
    imported = {name: suite_from(name, board) for name, board in source_boards().items() if name not in suites()}
    return suites() | imported


def public_suites() -> dict[str, Suite]:
    """Those whose tasks may be shown."""
    private = set(private_suites())
    return {name: suite for name, suite in all_suites().items() if name not in private and not suite.private}


def find_suite(suite_id: str) -> Suite | None:
    """Only a suite without a file costs a query."""
    return suites().get(suite_id) or all_suites().get(suite_id)
