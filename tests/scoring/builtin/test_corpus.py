import asyncio

from scoring.builtin.corpus.pictures import copies, own_drawings
from scoring.svg.drawing import read_drawing
from scoring.svg.render import Canvas, render


def thumbnail(picture):
    return asyncio.run(render(read_drawing(picture.svg), Canvas(64, 64)))


def test_every_copy_of_our_own_drawings_renders_and_differs_from_its_original():
    originals = {picture.group: picture for picture in own_drawings()}
    damaged = list(copies(originals.values()))

    assert len(damaged) > 70
    for copy in damaged:
        assert thumbnail(copy) != thumbnail(originals[copy.group]), copy.name
