import re
from datetime import datetime
from typing import Any, Literal

from django.db.models import Count
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from leaderboard.api_pages import ById, Name, Next, Number, given, newest_first
from leaderboard.runs.models import Run, Slot

router = Router(tags=["Runs"])


class RunOut(BaseModel):
    id: int = Field(examples=[7])
    name: str = Field(examples=["cats-january"])
    suite: str = Field(description="Several have commas between them. Empty for a rescore.", examples=["cats"])
    contestants: list[str] = Field(examples=[["openai/gpt-5.5@high"]])
    attempts: int | None = Field(examples=[4])
    status: Literal["running", "paused", "cancelled", "done", "failed"]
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
    status: Literal["running", "paused", "cancelled", "done", "failed"] | None = None


@router.get("/runs", response=RunList)
def list_runs(request: HttpRequest, where: Query[RunFilter]) -> dict[str, Any]:
    """Benchmark runs and rescores, the newest first."""
    runs = Run.objects.filter(**given(status=where.status))
    if where.suite:
        runs = runs.filter(suite__regex=rf"(^|,){re.escape(where.suite)}(,|$)")
    page, following = newest_first(request, runs.values(*RunOut.model_fields), where)
    return {"results": page, "next": following}


@router.get("/runs/{id}", response=RunDetail)
def get_run(request: HttpRequest, id: Path[Number]) -> dict[str, Any]:
    """A run's progress, boards and snapshots. Its id filters entries."""
    run = get_object_or_404(Run, pk=id)
    return {
        **vars(run),
        "entries": dict.fromkeys(Slot.State.values, 0) | dict(run.slots.values_list("state").annotate(Count("state"))),
        "boards": list(run.boards().order_by("pk").values_list("slug", flat=True)),
        "snapshots": list(run.snapshots.order_by("pk").values_list("public_id", flat=True)),
    }
