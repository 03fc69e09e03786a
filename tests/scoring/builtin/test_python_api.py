import asyncio
import itertools
import subprocess
import sys

import pytest

import pelicat
from scoring.audit.drawings import DRAWINGS
from scoring.standalone import WINDOW
from tests.support.drawings import PELICAN, ROOT, drawing

CAT = ROOT / "leaderboard/imports/samples/fine/constraint.svg"
PROGRAM = """
import sys
import config
import pelicat

results = list(pelicat.score_many([sys.argv[1], "no drawing"]))
print(config.NAME, results[0].score, results[1].status, "django" in sys.modules)
"""


def test_a_good_pelican_is_far_above_a_poor_one_and_a_blank_page(weights):
    good, poor, blank = pelicat.score_many([PELICAN, DRAWINGS["poor"].svg, DRAWINGS["blank"].svg])
    assert good.vision_score > poor.vision_score + 30 and blank.vision_score <= 4
    assert abs(good.score - good.machine_score - good.vision_score) <= 0.5
    assert good.png.startswith(b"\x89PNG") and good.error is None


def test_text_bytes_a_path_and_a_reply_score_alike(weights, tmp_path):
    (path := tmp_path / "pelican.svg").write_text(PELICAN, "utf-16")
    results = list(pelicat.score_many([PELICAN, PELICAN.encode(), path, f"Here:\n```svg\n{PELICAN}\n```"]))
    assert results == [pelicat.score(PELICAN)] * 4


def test_a_bad_drawing_gives_an_error_and_keeps_its_place(weights, tmp_path):
    results = list(pelicat.score_many(["<svg><g></svg>", PELICAN, b"", tmp_path / "missing.svg"]))
    assert [result.score is None for result in results] == [True, False, True, True]
    assert [result.error is None for result in results] == [False, True, False, False]
    assert "line 1" in results[0].error


def test_it_streams_an_endless_supply(weights):
    numbers = itertools.count()
    results = pelicat.score_many(map(drawing, numbers))
    assert next(results).png == pelicat.score(drawing(0)).png
    results.close()
    assert next(numbers) <= WINDOW + 1


def test_it_works_inside_an_event_loop(weights):
    async def notebook():
        return pelicat.score(PELICAN)

    assert asyncio.run(notebook()).status == "scored"


def test_a_cat_past_its_element_limit_loses_fidelity_for_the_same_picture(weights):
    padded = CAT.read_text().replace("</svg>", "<g/>" * 12 + "</svg>")
    within, over = pelicat.score_many([CAT, padded], "cats", "constraint")
    assert over.png == within.png and 0 < within.score <= 10
    assert over.verdict["prompt_fidelity"] < within.verdict["prompt_fidelity"] - 1
    assert over.verdict["cat_likeness"] == within.verdict["cat_likeness"]


def test_a_mistaken_call_says_what_to_do():
    with pytest.raises(ValueError, match="scores cats and pelican"):
        pelicat.score(PELICAN, "riders")
    with pytest.raises(ValueError, match="Name a task of cats: minimal"):
        pelicat.score(PELICAN, "cats")
    with pytest.raises(TypeError, match="use score"):
        pelicat.score_many(PELICAN)
    with pytest.raises(pelicat.NoWeights, match="PELICAT_MODEL_DIR"):
        pelicat.score(PELICAN)


def test_a_script_with_its_own_config_and_no_main_guard(weights, tmp_path):
    (tmp_path / "config.py").write_text("NAME = 'mine'")
    (tmp_path / "program.py").write_text(PROGRAM)
    done = subprocess.run([sys.executable, "program.py", PELICAN], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"mine {pelicat.score(PELICAN).score} refused False\n", "")
