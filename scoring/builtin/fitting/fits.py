"""The fits that make up each head."""

from collections.abc import Callable, Sequence

import numpy as np

from scoring.builtin.fitting.examples import Example, Labelled
from scoring.builtin.fitting.ridge import ridge
from scoring.builtin.heads import CONSTANT, Head
from scoring.suite_file import Suite

# The ceiling lies this far above its own estimate, and starts a little below 0 so that an empty page gets nothing.
HEADROOM = 1.3
DROP = 0.025


def fit(suite: Suite, examples: Sequence[Example], count: Callable[[Labelled], float]) -> np.ndarray:
    counted = [example for example in examples if count(example.label)]
    tasks = [task.id for task in suite.tasks]
    return ridge(counted, [count(example.label) for example in counted], list(suite.maximums), tasks)


def ceiling(suite: Suite, examples: Sequence[Example], count: Callable[[Labelled], float]) -> np.ndarray:
    weights = HEADROOM * fit(suite, examples, count)
    weights[:, CONSTANT] -= DROP * np.array(list(suite.maximums.values()))
    return weights


def pelican_fits(suite: Suite, examples: Sequence[Example]) -> list[np.ndarray]:
    """One fit cannot both rank what models really draw and notice damage, so the second caps the first."""

    def if_whole(label: Labelled) -> float:
        pelican, bicycle, *_ = label.points
        if label.file:
            return 15
        return 2 if "#" not in label.name and pelican > 3 and bicycle else 0

    return [fit(suite, examples, if_whole), ceiling(suite, examples, lambda label: 12 if label.file else 5)]


def cat_fits(suite: Suite, examples: Sequence[Example]) -> list[np.ndarray]:
    """The ceiling has also seen pages with no drawing at all, which the panel never met."""
    return [
        fit(suite, examples, lambda label: 1 if label.file else 0),
        ceiling(suite, examples, lambda label: 1 if label.file else 5),
    ]


FITS = {"pelican": pelican_fits, "cats": cat_fits}


def head_from(suite: Suite, examples: Sequence[Example]) -> Head:
    about = {"method": suite.method, "parts": list(suite.maximums), "tasks": [task.id for task in suite.tasks]}
    return Head(about, np.array(FITS[suite.id](suite, examples), np.float32))
