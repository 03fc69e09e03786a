"""Suites, contestants, engines and runs."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.conf import settings
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from leaderboard.api_pages import ById, Name, Next, Number, given, newest_first
from leaderboard.runs.models import Run, Slot
from scoring.models import Engine
from scoring.suite import suites
from submissions.models import Contestant

router = Router()


class TaskOut(BaseModel):
    id: str = Field(examples=["minimal"])
    title: str
    prompt: str
    max_elements: int | None
    animated: bool


class SuiteOut(BaseModel):
    id: str = Field(examples=["cats"])
    title: str
    summary: str
    version: str = Field(description="The scoring version. It names the suite's current board.", examples=["cats-v1"])
    method: Literal["pelican", "panel"]
    system: str = Field(description="The system prompt.")
    attempts: int = Field(description="At each task, for a contestant to be ranked.", examples=[4])
    tasks: list[TaskOut]


class SuiteList(BaseModel):
    results: list[SuiteOut]


class ContestantOut(BaseModel):
    slug: str = Field(examples=["openai-gpt-5-5-high-3fa9c1"])
    name: str = Field(examples=["openai/gpt-5.5@high"])
    model: str = Field(description="The API id.", examples=["openai/gpt-5.5"])
    effort: str = Field(examples=["high"])
    harness: str
    harness_version: str
    seed: int | None
    title: str = Field(description="The maker's name for the model, where known.", examples=["GPT-5.5"])
    demo: bool
    url: str


class ContestantList(BaseModel):
    results: list[ContestantOut]
    next: Next


class ContestantFilter(ById):
    model: str | None = Field(None, pattern=r"^[!-~]+$", max_length=200, description="An API id.")
    demo: bool | None = Field(None, description="By default the demo is listed only while there is nothing real.")


class EngineOut(BaseModel):
    hash: str = Field(description="The SHA-256 of the description as compact JSON with sorted keys.")
    description: dict[str, Any] = Field(examples=[{"scoring": "cats-v1", "judges": ["x-ai/grok-4.3"]}])
    mock: bool


class RunOut(BaseModel):
    id: int = Field(examples=[7])
    name: str = Field(examples=["cats-january"])
    suite: str = Field(description="Empty for a rescore.", examples=["cats"])
    contestants: list[str] = Field(examples=[["openai/gpt-5.5@high"]])
    attempts: int | None = Field(examples=[4])
    status: Literal["running", "paused", "cancelled", "done"]
    created_at: datetime
    finished_at: datetime | None


class RunDetail(RunOut):
    entries: dict[str, int] = Field(description="How many are at each step.", examples=[{"done": 23, "failed": 1}])
    boards: list[str]
    snapshots: list[str] = Field(description="Those taken when it ended.")


class RunList(BaseModel):
    results: list[RunOut]
    next: Next


class RunFilter(ById):
    suite: Name | None = None
    status: Literal["running", "paused", "cancelled", "done"] | None = None


def demo_or_real(rows: QuerySet[Any], demo: bool | None) -> QuerySet[Any]:
    """Never both. Unless asked, the demo stands in only where there is nothing real."""
    if settings.PRODUCTION and demo:
        return rows.none()
    return rows.filter(demo=not settings.PRODUCTION and not rows.filter(demo=False).exists() if demo is None else demo)


@router.get("/suites", response=SuiteList, tags=["Suites"])
def list_suites(request: HttpRequest) -> dict[str, Any]:
    """The drawing suites with their tasks, as they are asked today. A board keeps the prompts that it was made with."""
    return {"results": [suite.model_dump() for suite in suites().values()]}


@router.get("/suites/{id}", response=SuiteOut, tags=["Suites"])
def get_suite(request: HttpRequest, id: Path[Annotated[Name, Field(examples=["cats"])]]) -> dict[str, Any]:
    """One suite with its tasks."""
    if id not in suites():
        raise Http404
    return suites()[id].model_dump()


def describe_contestant(request: HttpRequest, contestant: Contestant) -> dict[str, Any]:
    return {**vars(contestant), "url": request.build_absolute_uri(contestant.get_absolute_url())}


@router.get("/contestants", response=ContestantList, tags=["Contestants"])
def list_contestants(request: HttpRequest, where: Query[ContestantFilter]) -> dict[str, Any]:
    """Model configurations, the newest first. A name typed by an uploader is never one."""
    contestants = demo_or_real(Contestant.objects.all(), where.demo).filter(**given(model=where.model))
    page, following = newest_first(request, contestants, where)
    return {"results": [describe_contestant(request, contestant) for contestant in page], "next": following}


@router.get("/contestants/{slug}", response=ContestantOut, tags=["Contestants"])
def get_contestant(request: HttpRequest, slug: Path[Name]) -> dict[str, Any]:
    """One configuration. Its slug filters entries and scores."""
    contestants = Contestant.objects.filter(demo=False) if settings.PRODUCTION else Contestant.objects.all()
    return describe_contestant(request, get_object_or_404(contestants, slug=slug))


@router.get("/engines/{hash}", response=EngineOut, tags=["Entries and scores"])
def get_engine(request: HttpRequest, hash: Path[Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]]) -> dict[str, Any]:
    """Everything that could change a score: versions, prompts, judges and renderer."""
    engine = get_object_or_404(Engine, hash=hash)
    return {**vars(engine), "mock": engine.mock}


@router.get("/runs", response=RunList, tags=["Runs"])
def list_runs(request: HttpRequest, where: Query[RunFilter]) -> dict[str, Any]:
    """Benchmark runs and rescores, the newest first."""
    runs = Run.objects.filter(**given(suite=where.suite, status=where.status)).values(*RunOut.model_fields)
    page, following = newest_first(request, runs, where)
    return {"results": page, "next": following}


@router.get("/runs/{id}", response=RunDetail, tags=["Runs"])
def get_run(request: HttpRequest, id: Path[Number]) -> dict[str, Any]:
    """A run's progress, boards and snapshots. Its id filters entries."""
    run = get_object_or_404(Run, pk=id)
    return {
        **vars(run),
        "entries": dict.fromkeys(Slot.State.values, 0) | dict(run.slots.values_list("state").annotate(Count("state"))),
        "boards": list(run.boards().order_by("pk").values_list("slug", flat=True)),
        "snapshots": list(run.snapshots.order_by("pk").values_list("public_id", flat=True)),
    }
