"""Describing the engine that today's code and settings make."""

from typing import Any

from django.conf import settings

from scoring.builtin import judge as builtin
from scoring.judges.choice import BUILTIN, MOCK, judges_for
from scoring.models import Engine
from scoring.provider.providers import published_name
from scoring.suite import Suite
from scoring.svg.drawing import SANITIZER_VERSION
from scoring.svg.machine import MACHINE_VERSION
from scoring.svg.render import FONT, RENDERER_VERSION

# Scores stay comparable when only these change.
PATCHABLE = {"sanitizer", "renderer", "font", "browser", "axe", "driver", "playwright"}
# The apps track has an engine for each task and design panel, and one board, whose pages keep them apart.
PATCHABLE |= {"task", "task_hash", "design"}


def describe_machine(suite: Suite) -> dict[str, Any]:
    canvas = suite.scorer.canvas
    return {
        "method": suite.method,
        "machine": MACHINE_VERSION,
        "sanitizer": SANITIZER_VERSION,
        "renderer": RENDERER_VERSION,
        "font": FONT,
        "canvas": [canvas.width, canvas.height],
    }


def describe_judges(suite: Suite, judges: list[str]) -> dict[str, Any]:
    if judges == [BUILTIN]:
        return {"builtin": builtin.describe(suite), "judges": judges, "runs": 1}
    if judges == [MOCK]:
        return {"mock": True, "judges": judges, "runs": 1}
    method = suite.scorer
    return {
        "provider": published_name(*judges),
        "judges": judges,
        "runs": 1 if method.has_panel else settings.JUDGE_RUNS,
        "prompt_id": method.prompt_id,
        "prompt": method.system(suite),
    }


def describe(
    suite: Suite, *, upload: bool = False, free: bool = False, judges: list[str] | None = None
) -> dict[str, Any]:
    """Under the site's judges, unless others are given. Raises NoJudge."""
    return {
        "scoring": suite.version,
        "system": suite.system,
        "tasks": {task.id: task.prompt for task in suite.tasks},
        "gate": "remove prohibited content" if upload else "prohibited content is invalid",
        **describe_machine(suite),
        **suite.scorer.describe(suite),
        **describe_judges(suite, judges or judges_for(suite, free=free)),
    }


def current_engine(suite: Suite, *, upload: bool = False, free: bool = False) -> Engine:
    return Engine.objects.described(describe(suite, upload=upload, free=free))
