"""Reading a meowbench run folder. Its published scores and leaderboard are never opened."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from leaderboard.imports.files import BrokenInput, read_text
from scoring.hashing import digest
from scoring.suite_file import Slug

T = TypeVar("T")

AXES = ("cat_likeness", "aesthetic", "technique", "prompt_fidelity")
FAULTS = {
    "refusal": "The model declined to draw",
    "no-svg": "The reply holds no SVG",
    "error": "The call failed",
    "not-xml": "It is not well-formed XML",
    "render-failed": "The source's renderer could not draw it",
    "css-url": "Its CSS uses url(), which the source forbids even for a local id",
    "forbidden-tag": "It has a forbidden element",
}

ModelId = Annotated[str, Field(pattern=r"^[!-~]+$", max_length=200)]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Line = Annotated[Text, Field(max_length=200)]
Points = Annotated[float, Field(ge=0, le=10)]


class Generation(BaseModel):
    model: ModelId = Field(alias="modelSlug")
    task: Slug = Field(alias="promptId")
    sample: int = Field(ge=1, le=1000)
    status: Literal["ok", "refusal", "no-svg", "error"]
    temperature: float | None = Field(None, allow_inf_nan=False)
    finish_reason: Line | None = Field(None, alias="finishReason")


class Validation(BaseModel):
    valid: bool
    reasons: list[Text] = []


class Axes(BaseModel):
    cat_likeness: Points
    aesthetic: Points
    technique: Points
    prompt_fidelity: Points


class Judgment(BaseModel):
    judge: ModelId = Field(alias="judgeSlug")
    scores: Axes


class NamedModel(BaseModel):
    slug: str
    name: Line = ""


class PromptRecord(BaseModel):
    id: Slug
    user: Text


class PromptsFile(BaseModel):
    system: Text = ""
    prompts: list[PromptRecord]


@dataclass(frozen=True)
class MeowbenchAttempt:
    """One attempt. It is valid if it has verdicts."""

    model: str
    task: str
    number: int
    status: str
    call: dict[str, Any]
    reply: str
    svg: str
    faults: list[str]
    verdicts: dict[str, dict[str, float]]

    @property
    def fingerprint(self) -> str:
        """Stored with each entry, so the fields above and their order must not change."""
        return digest(astuple(self))

    @property
    def reason(self) -> str:
        sentences = []
        for fault in self.faults:
            kind = fault.partition(":")[0]
            sentences.append(f"{FAULTS.get(kind, 'It was rejected')} ({fault}).")
        return " ".join(sentences)


@dataclass(frozen=True)
class RunFolder:
    """A prompt is empty when the folder came without the prompts."""

    name: str
    attempts: list[MeowbenchAttempt]
    titles: dict[str, str]
    system: str
    prompts: dict[str, str]


def read_json(path: Path, root: Path, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_json(read_text(path, root), strict=True)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        where = f"{path}: {key}" if key else path
        raise BrokenInput(f"{where}: {problem['msg']}.") from None


def read_verdicts(path: Path, root: Path) -> dict[str, dict[str, float]]:
    judgments = read_json(path, root, list[Judgment])
    verdicts = {judgment.judge: judgment.scores.model_dump() for judgment in judgments}
    if not verdicts or len(verdicts) < len(judgments):
        raise BrokenInput(f"{path}: a valid drawing needs at least one verdict, and no more than one from each judge.")
    return verdicts


def read_attempt(root: Path, place: Path) -> MeowbenchAttempt:
    """Files are found by their place, never by the paths that a record names."""
    path = root / "generations" / place
    record = read_json(path, root, Generation)
    if (place.parent.name, place.stem) != (record.task, f"sample-{record.sample}"):
        raise BrokenInput(f"{path}: it describes sample {record.sample} of {record.task}, which belongs elsewhere.")
    reply = "" if record.status == "error" else read_text(path.with_suffix(".raw.txt"), root)
    svg, faults, verdicts = "", [str(record.status)], {}
    if record.status == "ok":
        svg = read_text(path.with_suffix(".svg"), root)
        validation = read_json(root / "validation" / place, root, Validation)
        if validation.valid:
            faults = []
            verdicts = read_verdicts(root / "judgments" / place, root)
        else:
            faults = validation.reasons or ["invalid"]
    call = record.model_dump(include={"temperature", "finish_reason"}, exclude_none=True)
    return MeowbenchAttempt(record.model, record.task, record.sample, record.status, call, reply, svg, faults, verdicts)


def read_attempts(root: Path) -> list[MeowbenchAttempt]:
    # A file in any stage names an attempt, so that a lost record is noticed and not skipped.
    places = {
        path.relative_to(root / stage).with_name(path.name.partition(".")[0] + ".json")
        for stage in ("generations", "validation", "judgments")
        for suffix in ("json", "raw.txt", "svg")
        for path in (root / stage).glob(f"*/*/sample-*.{suffix}")
    }
    if not places:
        raise BrokenInput(f"{root}: it has no generations/MODEL/PROMPT/sample-N.json. Name one run, such as runs/NAME.")
    attempts: dict[tuple[str, str, int], MeowbenchAttempt] = {}
    for place in sorted(places):
        attempt = read_attempt(root, place)
        if attempts.setdefault((attempt.model, attempt.task, attempt.number), attempt) is not attempt:
            raise BrokenInput(
                f"{root / 'generations' / place}: another folder has the same attempt by {attempt.model}."
            )
    return list(attempts.values())


def find_beside(root: Path, *names: str) -> tuple[Path, Path] | None:
    """A file in the run folder, or in the checkout that has it under runs/; and the folder that it is in."""
    homes = [root, root.parent.parent] if root.parent.name == "runs" else [root]
    return next(((home / name, home) for home in homes for name in names if (home / name).exists()), None)


def read_run(folder: Path) -> RunFolder:
    """Raises BrokenInput."""
    if not folder.is_dir():
        raise BrokenInput(f"{folder}: there is no such folder.")
    root = folder.resolve()
    attempts = read_attempts(root)
    titles, system = {}, ""
    prompts = dict.fromkeys(sorted({attempt.task for attempt in attempts}), "")
    if found := find_beside(root, "models.json"):
        titles = {model.slug: model.name for model in read_json(*found, list[NamedModel])}
    if found := find_beside(root, "prompts/prompts.json", "prompts.json"):
        suite = read_json(*found, PromptsFile)
        if unknown := prompts.keys() - {prompt.id for prompt in suite.prompts}:
            raise BrokenInput(f"{found[0]}: it lacks the prompt “{min(unknown)}”, which the run has attempts at.")
        system, prompts = suite.system, {prompt.id: prompt.user for prompt in suite.prompts}
    return RunFolder(root.name, attempts, titles, system, prompts)
