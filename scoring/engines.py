"""Describing the engine that today's code and settings make."""

from typing import Any

from django.conf import settings

from scoring.judges import mock, panel, pelican
from scoring.models import Engine
from scoring.provider.client import provider_name
from scoring.suite import Suite
from scoring.svg.drawing import SANITIZER_VERSION
from scoring.svg.machine import MACHINE_VERSION
from scoring.svg.render import FONT, RENDERER_VERSION, Canvas

CANVASES = {"pelican": Canvas(1024, 1024), "panel": Canvas(800, None)}
# Scores stay comparable when only these change.
PATCHABLE = {"sanitizer", "renderer", "font", "browser", "axe", "driver", "playwright"}
# The apps track has an engine for each task and design panel, and one board, whose pages keep them apart.
PATCHABLE |= {"task", "task_hash", "design"}


class NoJudge(Exception):
    def __str__(self) -> str:
        return "No judge is configured, so nothing can be scored. The operator needs to set OPENROUTER_API_KEY."


def describe_machine(suite: Suite) -> dict[str, Any]:
    canvas = CANVASES[suite.method]
    return {
        "method": suite.method,
        "machine": MACHINE_VERSION,
        "sanitizer": SANITIZER_VERSION,
        "renderer": RENDERER_VERSION,
        "font": FONT,
        "canvas": [canvas.width, canvas.height],
    }


def describe_judges(suite: Suite) -> dict[str, Any]:
    if suite.method == "pelican":
        prompt = {"prompt_id": pelican.PROMPT_ID, "prompt": pelican.SYSTEM}
        return {"provider": provider_name(), "judges": [settings.JUDGE], "runs": settings.JUDGE_RUNS, **prompt}
    prompt = {"prompt_id": panel.PROMPT_ID, "prompt": panel.system_for(suite)}
    return {"provider": provider_name(), "judges": sorted(settings.PANEL), "runs": 1, **prompt}


def describe(suite: Suite, *, upload: bool = False, demo: bool = False) -> dict[str, Any]:
    mocked = demo or not settings.JUDGE_CONFIGURED
    if mocked and settings.PRODUCTION:
        raise NoJudge
    return {
        "scoring": suite.version,
        "system": suite.system,
        "tasks": {task.id: task.prompt for task in suite.tasks},
        "gate": "remove prohibited content" if upload else "prohibited content is invalid",
        **describe_machine(suite),
        **({"axes": list(panel.axes_of(suite))} if suite.method == "panel" else {}),
        **({"mock": True, "judges": [mock.JUDGE], "runs": 1} if mocked else describe_judges(suite)),
    }


def current_engine(suite: Suite, *, upload: bool = False, demo: bool = False) -> Engine:
    return Engine.objects.described(describe(suite, upload=upload, demo=demo))
