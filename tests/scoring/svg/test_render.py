import asyncio
import io
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest
import resvg_py
from PIL import Image

from scoring.svg.drawing import read_drawing
from scoring.svg.lanes import Lanes, Request, Turns
from scoring.svg.refusal import Refusal
from scoring.svg.render import RENDERER, Canvas, RenderFault, render
from tests.scoring.svg.helpers import CASES, opened, png_of, svg

QUICK = svg('<rect width="50" height="50" fill="teal"/><text y="80">Hi</text>')


def noisy(layers):
    """Takes about a tenth of a second for each layer."""
    noise = '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="4"/></filter>'
    body = noise + '<rect width="100" height="100" filter="url(#f)"/>' * layers
    return svg(body, 'width="400" height="400" viewBox="0 0 100 100"')


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def renderers(parent=None):
    """The render processes in the slow lane."""
    found = []
    for child in psutil.Process(parent).children():
        try:
            if "render_child" in " ".join(child.cmdline()) and child.nice() > psutil.Process(parent).nice():
                found.append(child)
        except psutil.Error:
            continue
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def markup(source):
    return read_drawing(source).markup.encode()


def lanes(slow=1, **limits):
    return Lanes(replace(RENDERER, first_try_seconds=0.05, **limits), quick=2, slow=slow)


def is_png(result):
    return result.result(60).startswith(b"\x89PNG")


ENDLESS = markup(noisy(900))


@pytest.mark.parametrize(
    ("view", "canvas", "size"),
    [
        ("0 0 200 100", Canvas(1024, 1024), (1024, 1024)),
        ("0 0 300 100", Canvas(800, None), (800, 267)),
        ("0 0 1 5000", Canvas(800, None), (800, 2400)),
        ("0 0 5000 1", Canvas(800, None), (800, 1)),
    ],
)
def test_the_canvas_decides_the_size(view, canvas, size):
    png = asyncio.run(render(read_drawing(svg(root=f'viewBox="{view}"')), canvas))
    assert opened(png).size == size
    assert Image.open(io.BytesIO(png)).convert("RGBA").getextrema() == ((255, 255),) * 4


def test_the_same_drawing_gives_the_same_bytes_in_any_loop_or_process():
    async def many():
        return await asyncio.gather(*(render(read_drawing(QUICK), Canvas(128, 128)) for _ in range(200)))

    assert set(asyncio.run(many())) == {png_of(QUICK)}


def test_resvg_still_applies_the_displacement_scale_twice():
    """When this fails, resvg is mended: stop taking the root in scoring/svg/filters.py."""
    source = (CASES / "displacement-scale.svg").read_text()
    picture = opened(resvg_py.svg_to_bytes(source, background="white", width=100))
    assert picture.getpixel((20, 70)) == (242, 140, 40)  # 50 units to the left, not 5


def test_a_drawing_over_the_cpu_limit_fails_alone():
    pool = lanes(cpu_seconds=0.5)
    with pytest.raises(Refusal, match="CPU") as caught:
        pool.submit(ENDLESS).result(60)
    assert caught.value.code == "render_limit"
    assert is_png(pool.submit(markup(QUICK)))


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no memory cap")
def test_a_drawing_over_the_memory_cap_is_refused():
    tile = '<pattern id="p" width="300" height="300"><rect width="1" height="1"/></pattern>'
    with pytest.raises(Refusal, match="memory") as caught:
        png_of(svg(f'{tile}<rect width="100" height="100" fill="url(#p)"/>'), 100)
    assert caught.value.code == "render_limit"


def test_a_missed_deadline_is_the_machines_fault():
    with pytest.raises(RenderFault, match="busy"):
        lanes(deadline_seconds=0.2).submit(ENDLESS).result(60)


def test_a_killed_render_is_the_machines_fault():
    result = lanes().submit(ENDLESS, gives_way=True)
    eventually(renderers)[0].kill()
    with pytest.raises(RenderFault, match="outside"):
        result.result(60)


def test_slow_drawings_do_not_hold_up_a_quick_one_and_stop_when_cancelled():
    pool = lanes()
    slow = [pool.submit(ENDLESS, gives_way=True) for _ in range(10)]
    assert is_png(pool.submit(markup(QUICK)))
    (running,) = eventually(renderers)
    assert all(result.cancel() for result in reversed(slow))
    eventually(lambda: is_gone(running))
    assert is_png(pool.submit(markup(noisy(3))))


def test_slow_drawings_finish_whether_they_carry_on_start_again_or_are_displaced():
    pool = lanes()
    results = [pool.submit(markup(noisy(3)), owner=owner) for owner in "aaab"]
    assert len({result.result(120) for result in results}) == 1


@pytest.mark.parametrize("ordinary", [QUICK, noisy(3)], ids=["quick", "slow"])
def test_a_crowd_of_slow_drawings_does_not_delay_another_owner(ordinary):
    pool = lanes(slow=2)
    crowd = [pool.submit(ENDLESS, owner=str(number % 11), gives_way=True) for number in range(310)]
    try:
        # With two or more each in the slow lane, none of the eleven is a newcomer any longer.
        eventually(lambda: sum(map(len, pool._slow.waiting.values())) > 24)
        result = pool.submit(markup(ordinary), owner="visitor")
        crowd += [pool.submit(ENDLESS, owner=str(number % 11), gives_way=True) for number in range(110)]
        assert is_png(result)
        assert sum(map(len, pool._quick.waiting.values())) > 200
    finally:
        for request in reversed(crowd):
            request.cancel()
        eventually(lambda: not renderers())


def test_owners_take_turns():
    turns = Turns()
    for owner in "aaaabbb":
        turns.add(Request(b"", owner, gives_way=False))
    taken = [turns.take().owner for _ in range(3)]
    turns.add(Request(b"", "c", gives_way=False))
    taken += [request.owner for request in iter(turns.take, None)]
    assert "".join(taken) == "babcabaa"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS leaves it to the CPU limit")
def test_a_render_ends_with_its_parent():
    script = "from tests.scoring.svg.test_render import *; lanes().submit(ENDLESS, gives_way=True).result()"
    with subprocess.Popen([sys.executable, "-c", script], cwd=CASES.parents[1]) as parent:
        try:
            (child,) = eventually(lambda: renderers(parent.pid))
        finally:
            parent.kill()
    eventually(lambda: is_gone(child))
