"""Score drawings with the built-in judge. It needs no database, settings, key or event loop."""

import os
from collections.abc import Iterable, Iterator
from functools import cache

from scoring.builtin import weights
from scoring.builtin.heads import heads
from scoring.builtin.judge import on_every_core
from scoring.builtin.weights import NoWeights
from scoring.standalone import Scorecard, Source, score_each, task_of
from scoring.suite_file import BUNDLED, Suite, read_suite

__all__ = ["NoWeights", "Scorecard", "score", "score_many"]


def score(svg: Source, suite: str = "pelican", task: str | None = None) -> Scorecard:
    """Score an SVG, a chat reply or an HTML page, given as text, bytes or a `Path`.

    A bad drawing gives a result with `error`. The first call may download the judge's weights, and raises NoWeights if
    they cannot be had.
    """
    return next(score_many([svg], suite, task))


def score_many(svgs: Iterable[Source], suite: str = "pelican", task: str | None = None) -> Iterator[Scorecard]:
    """Score many drawings on every core, reading `svgs` as it goes. The results come in the same order."""
    if isinstance(svgs, str | bytes | os.PathLike):
        raise TypeError("score_many takes a list or another iterable of drawings. For one drawing, use score.")
    chosen = _suite(suite)
    return score_each(svgs, chosen, task_of(chosen, task), on_every_core(weights.fetch()))


@cache
def _suite(name: str) -> Suite:
    if name not in heads():
        raise ValueError(f"The built-in judge scores {' and '.join(heads())}, not {name!r}.")
    return read_suite(BUNDLED / name / "suite.toml")
