"""Everything here has Chromium as its reference."""

import asyncio
import io
import json

import pytest
from lxml import etree
from PIL import Image

from scoring.browser.chromium import find_chromium, launch
from scoring.svg.drawing import read_drawing
from scoring.svg.motion import Cycle, capture_motion, loop_of
from scoring.svg.render import Canvas, render
from tests.conftest import require
from tests.scoring.svg.everyday import DRAWINGS, box, styled
from tests.scoring.svg.helpers import DATA, RUN, chromium_png, difference, needs_data, opened, svg

SIDE = 128
SWAY = '<animateTransform attributeName="transform" type="rotate" values="0;20;0" dur="1s" repeatCount="indefinite"/>'
SLIDE = "rect { animation: a .5s infinite alternate } @keyframes a { to { translate: 20px } }"


def in_chromium(work):
    async def run():
        async with launch() as browser:
            return await work(browser)

    require(find_chromium(), "Chromium")
    return asyncio.run(run())


def motions(*sources):
    async def work(browser):
        return [await capture_motion(browser, read_drawing(source)) for source in sources]

    return in_chromium(work)


@pytest.mark.parametrize("share", [slice(0, None, 5), pytest.param(slice(None), marks=pytest.mark.slow)])
def test_everyday_drawings_look_as_they_do_in_chromium(share):
    async def work(browser):
        page = await browser.new_page(viewport={"width": SIDE, "height": SIDE})
        differing = []
        for name, source in list(DRAWINGS.items())[share]:
            theirs = await chromium_png(page, source, SIDE, fineness=1)
            ours = await render(read_drawing(source), Canvas(SIDE, SIDE))
            if difference(theirs, ours) > 0.01 or difference(theirs, ours, levels=6) > 0.08:
                differing.append(name)
        return differing

    assert in_chromium(work) == []


def test_moving_drawings_are_recorded_as_one_whole_loop():
    in_a_copy = styled(SLIDE, f'<defs><g id="a">{box()}</g></defs><use href="#a"/>')
    for motion in motions(svg(box("", SWAY)), svg(styled(SLIDE), 'width="100" height="100"'), svg(in_a_copy)):
        assert motion.moves
        film = Image.open(io.BytesIO(motion.apng))
        assert (film.size, film.info["loop"]) == ((400, 400), 0)
        milliseconds = 0
        for frame in range(film.n_frames):
            film.seek(frame)
            milliseconds += film.info["duration"]
        assert film.n_frames >= 12
        assert milliseconds == pytest.approx(1000, abs=20)
        assert opened(motion.apng).getpixel((200, 200)) == (0, 0, 0)


@pytest.mark.slow
def test_animation_markup_alone_is_not_motion():
    out_of_view = svg(f'<g transform="translate(500)">{box("", SWAY)}</g>')
    assert [(motion.moves, motion.apng) for motion in motions(svg(box()), out_of_view)] == [(False, None)] * 2


def test_a_recording_lasts_until_the_loops_meet_again():
    assert loop_of([Cycle(0, 2, True), Cycle(0.5, 3, True)]) == (0.5, 6)
    assert loop_of([Cycle(0, 2, True), Cycle(1, 2, False)]) == (3, 2)
    assert loop_of([Cycle(1, 2, False)]) == (0, 3)


@needs_data
@pytest.mark.slow
def test_motion_agrees_on_real_cats():
    expected = {}
    for name, moves in json.loads((DATA / "motion.json").read_text()).items():
        path = RUN / "generations" / f"{name}.svg"
        try:
            etree.parse(path)
        except etree.XMLSyntaxError:
            continue
        expected[path] = moves
    found = motions(*(path.read_bytes() for path in expected))
    assert len(found) == 112
    assert {path: motion.moves for path, motion in zip(expected, found, strict=True)} == expected
