"""The labelled pictures of each suite, as a head's inputs."""

import asyncio
import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from tqdm.asyncio import tqdm

from scoring.builtin import heads, vision, weights
from scoring.builtin.corpus import pictures as corpus
from scoring.builtin.fitting.views import views_of
from scoring.methods.panel import axes_of, axis_medians
from scoring.methods.pelican_rubric import DIMENSIONS
from scoring.suite_file import Suite, Task
from scoring.svg.inspection import inspect_drawing
from scoring.svg.lanes import CORES
from scoring.svg.refusal import Refusal
from scoring.svg.render import render

LABELS = corpus.HERE / "labels.csv"
REAL = ("pelicans/", "more-pelicans/")
EMPTY = ("drawings/blank-", "drawings/words-")
ALWAYS_FITTED = ""  # a group that is never held out
SECOND_LABELS = corpus.HERE / "second-labels.csv"


@dataclass(frozen=True)
class Labelled:
    name: str
    group: str  # the model that drew it, or the drawing that it is a copy of
    task: Task
    svg: bytes
    points: list[float]
    file: Path | None = None  # a model's published output, which a site might import


@dataclass(frozen=True)
class Example:
    label: Labelled
    views: list[np.ndarray]  # a head's inputs, for the picture itself and then for its other views


def read_labels(path: Path) -> dict[str, list[float]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["picture"]: [float(row[name]) for name in DIMENSIONS] for row in csv.DictReader(file)}


def pelicans(suite: Suite, data: Path) -> Iterator[Labelled]:
    pictures = {picture.name: picture for picture in corpus.pictures(data)}
    for name, points in read_labels(LABELS).items():
        if name not in pictures:
            raise FileNotFoundError(f"{data} lacks {name}, which has a label.")
        published = data / name if name.startswith(REAL) and "#" not in name else None
        yield Labelled(name, pictures[name].group, suite.tasks[0], pictures[name].svg, points, published)


def cats(suite: Suite, data: Path) -> Iterator[Labelled]:
    """The label is the median of meowbench's panel."""
    generations = data / corpus.CAT_RUN
    judgments = generations.with_name("judgments")
    for path in sorted(judgments.glob("*/*/*.json")):
        place = path.relative_to(judgments)
        model, task_id, _ = place.parts
        if verdicts := [judgment["scores"] for judgment in json.loads(path.read_bytes())]:
            points = list(axis_medians(verdicts, list(axes_of(suite))).values())
            svg = (generations / place).with_suffix(".svg").read_bytes()
            reply = (generations / place).with_suffix(".raw.txt")
            yield Labelled(place.as_posix(), model.replace("__", "/"), suite.task(task_id), svg, points, reply)
    empty = [picture for picture in corpus.own_drawings() if picture.name.startswith(EMPTY)]
    for picture, task in zip(empty, cycle(suite.tasks)):
        yield Labelled(picture.name, ALWAYS_FITTED, task, picture.svg, [0] * len(suite.maximums))


async def examples_of(suite: Suite, labels: list[Labelled]) -> list[Example]:
    """Each picture goes the way that a scored one does. One that Pelicat would refuse is left out."""
    path, room = weights.fetch(), asyncio.Semaphore(4 * CORES)

    async def example(label: Labelled) -> Example | None:
        async with room:
            try:
                drawing = await inspect_drawing(label.svg)
                png = await render(drawing, suite.scorer.canvas)
            except Refusal:
                return None
            views = views_of(png, label.name, empty=label.name.startswith(EMPTY) and not any(label.points))
            features = [await vision.look(view, path, CORES) for view in views]
        return Example(label, [heads.inputs(label.task, drawing, one) for one in features])

    found = await tqdm.gather(*map(example, labels), desc=suite.id, disable=None)
    return [example for example in found if example]
