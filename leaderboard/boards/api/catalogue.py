"""Suites, contestants and engines."""

from datetime import date
from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from leaderboard.api_pages import ById, Name, Next, given, newest_first
from scoring.models import Engine
from submissions.models import Board, Contestant
from submissions.models.suites import private_suites, public_suites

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
    source: str = Field(description="Who collected its drawings. Empty if it was run here.")
    title: str = Field(description="The maker's name for the model, where known.", examples=["GPT-5.5"])
    released: date | None = Field(description="The day that the model came out, where known.")
    demo: bool = Field(description="It is a sample.")
    url: str


class ContestantList(BaseModel):
    results: list[ContestantOut]
    next: Next


class ContestantFilter(ById):
    model: str | None = Field(None, pattern=r"^[!-~]+$", max_length=200, description="An API id.")
    demo: bool | None = Field(None, description="Whether it is a sample.")


class EngineOut(BaseModel):
    hash: str = Field(description="The SHA-256 of the description as compact JSON with sorted keys.")
    description: dict[str, Any] = Field(examples=[{"scoring": "cats-v1", "judges": ["x-ai/grok-4.3"]}])
    mock: bool


@router.get("/suites", response=SuiteList, tags=["Suites"])
def list_suites(request: HttpRequest) -> dict[str, Any]:
    """The drawing suites with their tasks, as they are asked today. A board keeps the prompts that it was made with."""
    return {"results": [suite.model_dump() for suite in public_suites().values()]}


@router.get("/suites/{id}", response=SuiteOut, tags=["Suites"])
def get_suite(request: HttpRequest, id: Path[Annotated[Name, Field(examples=["cats"])]]) -> dict[str, Any]:
    """One suite with its tasks."""
    if not (suite := public_suites().get(id)):
        raise Http404
    return suite.model_dump()


def describe_contestant(request: HttpRequest, contestant: Contestant) -> dict[str, Any]:
    return {
        **vars(contestant),
        "demo": contestant.sample,
        "url": request.build_absolute_uri(contestant.get_absolute_url()),
    }


@router.get("/contestants", response=ContestantList, tags=["Contestants"])
def list_contestants(request: HttpRequest, where: Query[ContestantFilter]) -> dict[str, Any]:
    """Model configurations, the newest first. A name typed by an uploader is never one."""
    contestants = Contestant.objects.listed().filter(**given(model=where.model, sample=where.demo))
    page, following = newest_first(request, contestants, where)
    return {"results": [describe_contestant(request, contestant) for contestant in page], "next": following}


@router.get("/contestants/{slug}", response=ContestantOut, tags=["Contestants"])
def get_contestant(request: HttpRequest, slug: Path[Name]) -> dict[str, Any]:
    """One configuration. Its slug filters entries and scores."""
    return describe_contestant(request, get_object_or_404(Contestant.objects.public(), slug=slug))


@router.get("/engines/{hash}", response=EngineOut, tags=["Entries and scores"])
def get_engine(request: HttpRequest, hash: Path[Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]]) -> dict[str, Any]:
    """Everything that could change a score: versions, prompts, judges and renderer."""
    engine = get_object_or_404(Engine, hash=hash)
    private_prompts = [board.setup["tasks"] for board in Board.objects.filter(suite__in=private_suites())]
    if engine.description.get("tasks") in private_prompts:
        raise Http404
    return {**vars(engine), "mock": engine.mock}
