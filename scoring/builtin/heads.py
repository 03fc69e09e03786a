"""A head: the fitted numbers that turn a picture's features into points, for one suite."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from scoring.hashing import sha256
from scoring.suite_file import Suite, Task
from scoring.svg.drawing import Drawing

FOLDER = Path(__file__).parent / "fitted"
# Where each kind of input lies.
CONSTANT, LIMIT, SOURCE, PICTURE = 0, 1, slice(2, 18), slice(18, None)
TAGS = [
    ["g"],
    ["use"],
    ["defs"],
    ["style"],
    ["path"],
    ["line"],
    ["rect"],
    ["polygon"],
    ["circle", "ellipse"],
    ["linearGradient", "radialGradient"],
    ["filter"],
    ["animate", "animateTransform"],
]


@dataclass(frozen=True)
class Head:
    """`about` has its suite's method, parts and tasks, its credit, and the figures of its held-out test."""

    about: dict[str, Any]
    weights: np.ndarray  # fit, task, input, part

    def fits(self, suite: Suite) -> bool:
        """An imported run's suite has other words for the same tasks, so only ids are compared."""
        parts = list(suite.maximums)
        known = {task.id for task in suite.tasks} <= set(self.about["tasks"])
        return known and (suite.method, parts) == (self.about["method"], self.about["parts"])

    def estimate(self, task: Task, inputs: np.ndarray) -> np.ndarray:
        """Each part gets the lowest of the fits' points."""
        return (inputs @ self.weights[:, self.about["tasks"].index(task.id)]).min(axis=0)


def source_features(drawing: Drawing) -> np.ndarray:
    """Counts, each capped near the most that models write, so that padding soon stops earning."""
    source = drawing.judge_source
    tags = Counter(re.findall(r"<(\w+)", source))
    colours = len(set(re.findall(r"#[0-9a-fA-F]{3,6}\b", source)))
    curves = len(re.findall(r"[CQcq][ \d-]", source))
    counts = [len(source) / 100, drawing.elements, colours, curves, *(sum(tags[tag] for tag in kind) for kind in TAGS)]
    return np.log1p(np.minimum(counts, [200, 200, 40, 200, 20, 20, 1, 1, 100, 30, 10, 40, 40, 10, 4, 6]))


def over_limit(task: Task, drawing: Drawing) -> bool:
    return task.max_elements is not None and drawing.elements > task.max_elements


def inputs(task: Task, drawing: Drawing, features: np.ndarray) -> np.ndarray:
    return np.concatenate([[1, over_limit(task, drawing)], source_features(drawing), features])


@cache
def heads() -> dict[str, Head]:
    return {
        path.stem: Head(json.loads(path.read_bytes()), np.load(path.with_suffix(".npy")))
        for path in sorted(FOLDER.glob("*.json"))
    }


@cache
def version() -> str:
    return sha256(b"".join(head.weights.tobytes() for head in heads().values()))[:16]


def head_for(suite: Suite) -> Head | None:
    return next((head for head in heads().values() if head.fits(suite)), None)
