"""Making each suite's head, with its credit and its figures."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.builtin import heads
from scoring.builtin.fitting import examples, testing
from scoring.builtin.fitting.examples import Example, Labelled
from scoring.builtin.fitting.fits import head_from
from scoring.builtin.fitting.testing import Prediction
from scoring.builtin.heads import Head
from scoring.hashing import sha256
from scoring.suite_file import BUNDLED, Suite, read_suite

Figures = dict[str, dict[str, float]]

FROM_2026 = ("more-pelicans/", "pelicans/JoJohanse")


class Recipe(NamedTuple):
    labels: Callable[[Suite, Path], Iterator[Labelled]]
    figures: Callable[[Sequence[Prediction]], Figures]
    credit: str


def pelican_figures(predictions: Sequence[Prediction]) -> Figures:
    real = [prediction for prediction in predictions if prediction.label.file]
    empty = [prediction for prediction in predictions if not any(prediction.label.points)]
    neither = [prediction for prediction in predictions if not any(prediction.label.points[:2])]
    first, second = examples.read_labels(examples.LABELS), examples.read_labels(examples.SECOND_LABELS)
    return {
        "drawings": testing.by_drawing(real),
        "from_2026": testing.by_drawing(
            [prediction for prediction in real if prediction.label.name.startswith(FROM_2026)]
        ),
        "all_pictures": testing.by_drawing(predictions),
        "blank_or_words": testing.highest(empty),
        "neither_subject": testing.highest(neither),
        "labelled_twice": testing.agreement([(sum(first[name]), sum(second[name])) for name in second]),
    }


def cat_figures(predictions: Sequence[Prediction]) -> Figures:
    return {"drawings": testing.by_drawing(predictions), "models": testing.by_model(predictions)}


RECIPES = {
    "pelican": Recipe(
        examples.pelicans,
        pelican_figures,
        "Model-labelled pictures: Pelicat's own model-written drawings; pelicans from simonw/pelican-bicycle, "
        "nuance-dev/rival, irthomasthomas/Pelicans-consortium, JoJohanse/pelican-bicycle-benchmark and "
        "nagi-studio/nagi-bench; damaged copies of both; and cats from adoistic/meowbench.",
    ),
    "cats": Recipe(
        examples.cats,
        cat_figures,
        "The drawings and the three model judges' verdicts of adoistic/meowbench, run 2026-07-04_run-001 (MIT); "
        "and Pelicat's own pages that are blank or hold only words, which count as 0.",
    ),
}


def tested_head(suite: Suite, found: Sequence[Example]) -> Head:
    recipe = RECIPES[suite.id]
    head = head_from(suite, found)
    figures = recipe.figures(testing.held_out(suite, found))
    files = sorted(sha256(one.label.file.read_bytes()) for one in found if one.label.file)
    about: dict[str, Any] = {
        "pictures": len(found),
        "credit": recipe.credit,
        "typical_error": round(figures["drawings"]["mean_error"], 1),
        "figures": figures,
        "fitted_on": files,
    }
    return Head(head.about | about, head.weights)


def refit(suite_id: str, data: Path) -> Head:
    """`data` holds other people's drawings, laid out as docs/builtin-judge.md says. Raises OSError or NoWeights."""
    suite = read_suite(BUNDLED / suite_id / "suite.toml")
    labels = list(RECIPES[suite_id].labels(suite, data))
    if not any(label.file for label in labels):
        raise FileNotFoundError(f"{data} holds nothing to fit {suite_id} on.")
    return tested_head(suite, asyncio.run(examples.examples_of(suite, labels)))


def save(suite_id: str, head: Head) -> None:
    np.save(heads.FOLDER / f"{suite_id}.npy", head.weights)
    (heads.FOLDER / f"{suite_id}.json").write_text(json.dumps(head.about, indent=1) + "\n", encoding="utf-8")
