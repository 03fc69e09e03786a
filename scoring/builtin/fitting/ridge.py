"""Ridge regression, with a part that all tasks share and a part for each task."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from scoring.builtin.fitting.examples import Example
from scoring.builtin.heads import CONSTANT, LIMIT, PICTURE, SOURCE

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


def ridge(examples: Sequence[Example], counts: Sequence[float], parts: list[str], tasks: list[str]) -> np.ndarray:
    """Weights by task, input and part. An example with a higher count is followed more closely."""
    inputs = np.array([view for example in examples for view in example.views])
    labels = [example.label for example in examples for _ in example.views]
    points = np.array([label.points for label in labels])
    in_task = np.array([[label.task.id == task for task in tasks] for label in labels], float)
    penalties = np.diag(1 / np.repeat(counts, [len(example.views) for example in examples]))
    centre = inputs.mean(axis=0)
    centre[CONSTANT] = 0
    kinship = 1 + TASK_SHARE * in_task @ in_task.T
    weights = np.zeros((len(tasks), len(centre), len(parts)))
    alike = defaultdict(list)
    for column, part in enumerate(parts):
        alike[part in SEES_LIMIT, part in SEES_SOURCE].append(column)
    for columns in alike.values():
        scales = scales_for(parts[columns[0]], inputs)
        scaled = (inputs - centre) * scales
        duals = np.linalg.solve(scaled @ scaled.T * kinship + penalties, points[:, columns])
        for task, its_examples in enumerate(in_task.T):
            fitted = scales[:, None] * (scaled.T @ (duals * (1 + TASK_SHARE * its_examples[:, None])))
            fitted[CONSTANT] -= centre @ fitted
            weights[task][:, columns] = fitted
    return weights
