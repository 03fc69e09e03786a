"""Reading a meowbench run folder. Its published scores and leaderboard are never opened."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from scoring.hashing import digest
from scoring.suite_file import Slug

T = TypeVar("T")

AXES = ("cat_likeness", "aesthetic", "technique", "prompt_fidelity")
MAX_FILE_BYTES = 4 * 1024 * 1024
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


class BrokenRun(Exception):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")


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


class Prompt(BaseModel):
    id: Slug
    user: Text


class Prompts(BaseModel):
    system: Text = ""
    prompts: list[Prompt]


@dataclass(frozen=True)
class Sample:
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
        return digest(astuple(self))

    @property
    def reason(self) -> str:
        return " ".join(f"{FAULTS.get(fault.partition(':')[0], 'It was rejected')} ({fault})." for fault in self.faults)


@dataclass(frozen=True)
class RunFolder:
    """A prompt is empty when the folder came without the prompts."""

    name: str
    samples: list[Sample]
    titles: dict[str, str]
    system: str
    prompts: dict[str, str]


def read_text(path: Path, root: Path) -> str:
    try:
        if not path.resolve(strict=True).is_relative_to(root):
            raise BrokenRun(path, "it is a link that leads out of the folder.")
        if not path.is_file():
            raise BrokenRun(path, "it is not a file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BrokenRun(path, f"it is larger than {MAX_FILE_BYTES >> 20} MB.")
        return path.read_text("utf-8-sig")
    except FileNotFoundError:
        raise BrokenRun(path, "the file is missing.") from None
    except UnicodeDecodeError:
        raise BrokenRun(path, "it is not UTF-8 text.") from None
    except (OSError, RuntimeError) as error:
        raise BrokenRun(path, f"it cannot be read ({error}).") from None


def read_json(path: Path, root: Path, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_json(read_text(path, root), strict=True)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise BrokenRun(path, f"{place + ': ' if place else ''}{problem['msg']}.") from None


def read_verdicts(path: Path, root: Path) -> dict[str, dict[str, float]]:
    judgments = read_json(path, root, list[Judgment])
    verdicts = {judgment.judge: judgment.scores.model_dump() for judgment in judgments}
    if not verdicts or len(verdicts) < len(judgments):
        raise BrokenRun(path, "a valid drawing needs at least one verdict, and no more than one from each judge.")
    return verdicts


def read_sample(root: Path, place: Path) -> Sample:
    """Files are found by their place, never by the paths that a record names."""
    path = root / "generations" / place
    record = read_json(path, root, Generation)
    if (place.parent.name, place.stem) != (record.task, f"sample-{record.sample}"):
        raise BrokenRun(path, f"it describes sample {record.sample} of {record.task}, which belongs elsewhere.")
    reply = "" if record.status == "error" else read_text(path.with_suffix(".raw.txt"), root)
    svg, faults, verdicts = "", [str(record.status)], {}
    if record.status == "ok":
        svg = read_text(path.with_suffix(".svg"), root)
        validation = read_json(root / "validation" / place, root, Validation)
        faults = [] if validation.valid else validation.reasons or ["invalid"]
        verdicts = read_verdicts(root / "judgments" / place, root) if validation.valid else {}
    call = record.model_dump(include={"temperature", "finish_reason"}, exclude_none=True)
    return Sample(record.model, record.task, record.sample, record.status, call, reply, svg, faults, verdicts)


def read_samples(root: Path) -> list[Sample]:
    # A file in any stage names an attempt, so that a lost record is noticed and not skipped.
    places = {
        path.relative_to(root / stage).with_name(path.name.partition(".")[0] + ".json")
        for stage in ("generations", "validation", "judgments")
        for suffix in ("json", "raw.txt", "svg")
        for path in (root / stage).glob(f"*/*/sample-*.{suffix}")
    }
    if not places:
        raise BrokenRun(root, "it has no generations/MODEL/PROMPT/sample-N.json. Name one run, such as runs/NAME.")
    samples: dict[tuple[str, str, int], Sample] = {}
    for place in sorted(places):
        sample = read_sample(root, place)
        if samples.setdefault((sample.model, sample.task, sample.number), sample) is not sample:
            raise BrokenRun(root / "generations" / place, f"another folder has the same attempt by {sample.model}.")
    return list(samples.values())


def find_beside(root: Path, *names: str) -> tuple[Path, Path] | None:
    """A file in the run folder, or in the checkout that has it under runs/; and the folder that it is in."""
    homes = [root, root.parent.parent] if root.parent.name == "runs" else [root]
    return next(((home / name, home) for home in homes for name in names if (home / name).exists()), None)


def read_run(folder: Path) -> RunFolder:
    """Raises BrokenRun."""
    if not folder.is_dir():
        raise BrokenRun(folder, "there is no such folder.")
    root = folder.resolve()
    samples = read_samples(root)
    titles, system, prompts = {}, "", dict.fromkeys(sorted({sample.task for sample in samples}), "")
    if found := find_beside(root, "models.json"):
        titles = {model.slug: model.name for model in read_json(*found, list[NamedModel])}
    if found := find_beside(root, "prompts/prompts.json", "prompts.json"):
        suite = read_json(*found, Prompts)
        if unknown := prompts.keys() - {prompt.id for prompt in suite.prompts}:
            raise BrokenRun(found[0], f"it lacks the prompt “{min(unknown)}”, which the run has attempts at.")
        system, prompts = suite.system, {prompt.id: prompt.user for prompt in suite.prompts}
    return RunFolder(root.name, samples, titles, system, prompts)
