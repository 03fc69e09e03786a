"""Reading a folder of artifacts that an outside harness made. A folder is taken whole or not at all."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from leaderboard.imports.efforts import normal_effort
from leaderboard.imports.files import BrokenInput, raise_for, read_text
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.roster import find_task, headings
from leaderboard.webapps.runner import unknown_task
from scoring.browser.tasks import BrowserTask
from scoring.hashing import digest

MANIFEST = "manifest.json"
MOST_RUNS = 10_000


def words(longest: int, shortest: int = 0) -> Any:
    return StringConstraints(strip_whitespace=True, min_length=shortest, max_length=longest, pattern=r"^[^\p{C}]*$")


class HarnessRun(BaseModel):
    """One run of the harness on one task."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    model: Annotated[str, words(200, 1)]
    effort: Annotated[str, words(20), AfterValidator(normal_effort), Field(max_length=10)] = ""
    harness: Annotated[str, words(80, 1)]
    harness_version: Annotated[str, words(40, 1)]
    seed: int | None = Field(None, ge=-(2**63), lt=2**63)
    batch: Annotated[str, words(80)] = ""
    task: Annotated[str, words(80, 1)]
    file: Annotated[str, words(1000, 1)] | None = None
    ended: Artifact.Ending
    cost: float | None = Field(None, ge=0)
    seconds: float | None = Field(None, ge=0)

    @property
    def configuration(self) -> dict[str, Any]:
        return self.model_dump(include={"model", "effort", "harness", "harness_version", "seed"})


@dataclass(frozen=True)
class Item:
    """`identity` is the same whenever the same run is imported, wherever its folder lies."""

    run: HarnessRun
    task: BrowserTask
    identity: str


def read_runs(folder: Path) -> list[Any]:
    """Each run, with the manifest's other fields as its defaults."""
    try:
        manifest = json.loads(read_text(folder / MANIFEST, folder))
    except (ValueError, RecursionError) as error:
        raise BrokenInput(f"{MANIFEST} is not valid JSON: {error}.") from error
    runs = manifest.pop("runs", None) if isinstance(manifest, dict) else None
    if not isinstance(runs, list) or not 1 <= len(runs) <= MOST_RUNS or not all(isinstance(r, dict) for r in runs):
        raise BrokenInput(f'{MANIFEST} must be an object whose "runs" is a list of 1 to {MOST_RUNS:,} objects.')
    return [manifest | run for run in runs]


def read_item(folder: Path, fields: dict[str, Any]) -> Item:
    try:
        run = HarnessRun.model_validate(fields)
    except ValidationError as error:
        raise BrokenInput(" ".join(f"{one['loc'][0]}: {one['msg']}." for one in error.errors())) from error
    if not (task := find_task(run.task)):
        raise BrokenInput(f"The task {run.task} cannot be read." if run.task in headings() else unknown_task(run.task))
    if not run.file and run.ended == Artifact.Ending.ERROR:
        raise BrokenInput("A harness that failed and left no file says nothing about the model. Leave the run out.")
    if not run.file and "file" not in run.model_fields_set:
        raise BrokenInput('It names no file. For a run that produced none, and so scores 0, write "file": null.')
    identity = digest([run.configuration, run.batch, run.task, run.file and read_text(folder / run.file, folder)])
    return Item(run, task, identity)


def read_folder(folder: Path) -> list[Item]:
    """Raises BrokenInput, with everything that is wrong."""
    items, problems = [], []
    for number, fields in enumerate(read_runs(folder), 1):
        try:
            items.append(read_item(folder, fields))
        except BrokenInput as error:
            problems.append(f"Run {number}: {error}")
    raise_for(problems)
    return items
