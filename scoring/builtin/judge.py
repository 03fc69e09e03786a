"""The built-in judge: a frozen vision model, and a small fitted head for each suite."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from scoring.builtin import heads, vision, weights
from scoring.suite_file import Suite, Task
from scoring.svg.drawing import Drawing
from scoring.svg.lanes import CORES


@dataclass(frozen=True)
class BuiltinJudge:
    weights: Path
    processes: int = 1

    async def __call__(self, suite: Suite, task: Task, drawing: Drawing, png: bytes) -> list[dict[str, Any]]:
        """Its one verdict. Raises RenderFault."""
        head = heads.head_for(suite)
        assert head
        features = await vision.look(png, self.weights, self.processes)
        estimates = head.estimate(task, heads.inputs(task, drawing, features))
        return [suite.scorer.verdict(points_from(estimates, suite))]


def on_every_core(weights: Path) -> BuiltinJudge:
    """Its first process loads while the first drawing is read and rendered."""
    vision.warm_up(CORES)
    return BuiltinJudge(weights, CORES)


def points_from(estimates: np.ndarray, suite: Suite) -> Mapping[str, float]:
    maximums = suite.maximums
    within = estimates.clip(0, list(maximums.values())).round(1)
    return suite.scorer.capped(dict(zip(maximums, within.tolist(), strict=True)))


def describe(suite: Suite) -> dict[str, Any]:
    """For an engine. The error goes with it, so that an old board still gives its own."""
    head = heads.head_for(suite)
    assert head
    return {
        "model": weights.MODEL,
        "weights": weights.SHA256,
        "heads": heads.version(),
        "typical_error": head.about["typical_error"],
    }
