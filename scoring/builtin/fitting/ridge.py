"""Ridge regression, with a part that all tasks share and a part for each task."""

from collections.abc import Sequence

import numpy as np

from scoring.builtin.fitting.examples import Example
from scoring.builtin.heads import CONSTANT, LIMIT, PICTURE, SOURCE

PENALTY = 1.0
TASK_SHARE = 0.5  # how freely a task's own weights may move, against the shared ones
SEES_SOURCE = {"technique"}
SEES_LIMIT = {"technique", "prompt_fidelity"}


def scales_for(part: str, inputs: np.ndarray) -> np.ndarray:
    """How much each input counts. Every group is given a fixed share of the variance, whatever its size."""
    spread = inputs.std(axis=0) + 1e-6
    scales = np.zeros_like(spread)
    scales[CONSTANT] = 3
    scales[LIMIT] = part in SEES_LIMIT
    scales[PICTURE] = 1 / spread[PICTURE] / len(spread[PICTURE]) ** 0.5
    if part in SEES_SOURCE:
        scales[SOURCE] = 0.7 / spread[SOURCE] / len(spread[SOURCE]) ** 0.5
    return scales


def fit(examples: Sequence[Example], parts: list[str], tasks: list[str]) -> np.ndarray:
    """Weights by task, input and part. Each picture also counts mirrored, so that its facing does not matter."""
    inputs = np.array([view for one in examples for view in (one.inputs, one.mirrored_inputs)])
    points = np.repeat([one.label.points for one in examples], 2, axis=0)
    in_task = np.repeat([[one.label.task.id == task for task in tasks] for one in examples], 2, axis=0).astype(float)
    centre = inputs.mean(axis=0)
    centre[CONSTANT] = 0
    kinship = 1 + TASK_SHARE * in_task @ in_task.T
    weights = np.zeros((len(tasks), len(centre), len(parts)))
    for column, part in enumerate(parts):
        scales = scales_for(part, inputs)
        scaled = (inputs - centre) * scales
        kernel = scaled @ scaled.T * kinship
        duals = np.linalg.solve(kernel + PENALTY * np.eye(len(kernel)), points[:, column])
        by_task = (duals * (1 + TASK_SHARE * in_task.T)) @ scaled * scales
        by_task[:, CONSTANT] -= by_task @ centre
        weights[:, :, column] = by_task
    return weights.astype(np.float32)
