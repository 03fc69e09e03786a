"""The samples, and the motion check on their swaying tails."""

from collections import Counter
from io import BytesIO

import pytest
from PIL import Image

from jobs.models import Job
from jobs.queue import enqueue
from leaderboard.imports.samples import drawings
from leaderboard.imports.samples.contestants import MODELS
from leaderboard.imports.samples.loading import SUITES
from leaderboard.imports.tasks import load_sample_drawings, queue_samples
from scoring.browser import chromium
from scoring.models import Measurement
from scoring.suite import suites
from scoring.svg.drawing import read_drawing
from submissions.models import Board, Entry
from submissions.motion import queue_motion
from tests.conftest import require
from tests.support.boards import add_attempt, make_board
from tests.support.drawings import drawing
from tests.support.runs import script_draws, start, worked
from tests.support.work import scored_upload, work

pytestmark = pytest.mark.django_db(transaction=True)


def test_every_sample_drawing_is_clean_and_the_best_keep_the_rules():
    for task in [task for suite in SUITES for task in suites()[suite].tasks]:
        for model in MODELS:
            assert read_drawing(model.draw(task.id, 1)).findings == ()
        best = read_drawing(drawings.fine(task.id, 1))
        assert best.animated == task.animated
        assert best.elements <= (task.max_elements or best.elements)


def test_samples_are_only_for_an_empty_local_site(settings):
    settings.PRODUCTION = True
    assert not queue_samples()
    settings.PRODUCTION = False
    scored_upload(drawing())
    assert not queue_samples()
    assert not Job.objects.filter(handler=load_sample_drawings.name).exists()


@pytest.mark.slow
def test_samples_load_once_and_spend_nothing(provider, monkeypatch):
    monkeypatch.setattr(chromium, "find_chromium", lambda: None)
    for _ in range(2):
        enqueue(load_sample_drawings, [0])
        work()
        work()

    assert provider.requests == []
    assert Entry.objects.count() == Entry.objects.listed().filter(sample=True).count() == 8 + 3 * 13 * 4
    assert sorted(Board.objects.values_list("suite", "origin")) == [
        ("cats", "run"),
        ("pelican", "run"),
        ("pelican", "upload"),
        ("riders", "run"),
    ]
    zeros = Counter(Entry.objects.exclude(outcome="valid").values_list("outcome", flat=True))
    assert zeros == {"refused": 5, "cut_off": 6, "invalid": 6}


def test_samples_that_are_still_queued_give_way_to_a_real_attempt():
    assert queue_samples()
    real = add_attempt(make_board(), "acme/large", "minimal", 5)
    work()
    assert list(Entry.objects.all()) == [real]


def animated_run(provider):
    other_tasks = ["No."] * 5
    script_draws(provider, *other_tasks, drawings.fine("animation", 0), *other_tasks, drawings.rough("animation", 0))
    worked(start("cats", attempts=2, concurrency=1))
    return Entry.objects.filter(outcome="valid", task="animation").order_by("pk")


def test_a_tail_that_moves_is_shown_moving(provider, client):
    require(chromium.find_chromium(), "Chromium")
    entries = animated_run(provider)
    revision = Board.objects.get().revision
    work(hurry=True)

    swaying, still = entries
    assert (swaying.moves, still.moves, still.animation_hash) == (True, False, "")
    assert Image.open(BytesIO(client.get(swaying.animation_url).content)).n_frames > 1
    assert Measurement.objects.filter(kind="motion").count() == 2
    assert Board.objects.get().revision > revision


def test_without_a_browser_motion_stays_unchecked(provider, monkeypatch):
    monkeypatch.setattr(chromium, "find_chromium", lambda: None)
    entries = animated_run(provider)
    queue_motion(entries.all())
    work(hurry=True)

    assert [entry.moves for entry in entries] == [None, None]
    assert not Job.objects.filter(handler__contains="motion").exists()
