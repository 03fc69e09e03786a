"""How well a head does on what it has not seen.

The fit's design and constants were chosen on every other group, so only the remaining groups are reported on. Each of
those is scored by a head that was fitted without it: without any of that model's drawings, or their damaged copies.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from scoring.builtin.fitting.examples import ALWAYS_FITTED, Example, Labelled
from scoring.builtin.fitting.fits import head_from
from scoring.builtin.judge import points_from
from scoring.ranks import ranks
from scoring.suite_file import Suite


class Prediction(NamedTuple):
    """Totals on the suite's own scale: vision points for a pelican, the mean of the axes for a panel."""

    label: Labelled
    given: float
    estimated: float


def held_out(suite: Suite, examples: Sequence[Example]) -> list[Prediction]:
    groups = {example.label.group for example in examples} - {ALWAYS_FITTED}
    total = fmean if suite.scorer.has_panel else sum
    predictions = []
    for group in sorted(groups)[1::2]:
        head = head_from(suite, [example for example in examples if example.label.group != group])
        for example in examples:
            if example.label.group == group:
                points = points_from(head.estimate(example.label.task, example.views[0]), suite)
                predictions.append(Prediction(example.label, total(example.label.points), total(points.values())))
    return predictions


def agreement(pairs: Sequence[tuple[float, float]]) -> dict[str, float]:
    first, second = zip(*pairs, strict=True)
    return {
        "count": len(pairs),
        "spearman": round(float(np.corrcoef(ranks(first), ranks(second))[0, 1]), 3),
        "mean_error": round(fmean(abs(one - other) for one, other in pairs), 2),
    }


def by_drawing(predictions: Sequence[Prediction]) -> dict[str, float]:
    return agreement([(prediction.given, prediction.estimated) for prediction in predictions])


def by_model(predictions: Sequence[Prediction]) -> dict[str, float]:
    groups = defaultdict(list)
    for prediction in predictions:
        groups[prediction.label.group].append((prediction.given, prediction.estimated))
    means = [np.mean(pairs, axis=0).tolist() for pairs in groups.values()]
    return agreement([(given, estimated) for given, estimated in means])


def highest(predictions: Sequence[Prediction]) -> dict[str, float]:
    return {"count": len(predictions), "highest": round(max(prediction.estimated for prediction in predictions), 1)}
