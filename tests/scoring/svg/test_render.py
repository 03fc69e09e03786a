import asyncio
import io
import subprocess
import sys
import time

import psutil
import pytest
import resvg_py
from PIL import Image

from scoring.svg import lanes, limits
from scoring.svg.drawing import read_drawing
from scoring.svg.refusal import Refusal
from scoring.svg.render import Canvas, RenderFault, render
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


@pytest.fixture
def short_try(monkeypatch):
    monkeypatch.setattr(lanes, "FIRST_TRY_SECONDS", 0.05)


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


def test_a_drawing_over_the_cpu_limit_fails_alone(monkeypatch):
    monkeypatch.setattr(limits, "RENDER_CPU_SECONDS", 0.5)
    with pytest.raises(Refusal, match="CPU") as caught:
        png_of(noisy(900), 400)
    assert caught.value.code == "render_limit"
    assert opened(png_of(QUICK)).getpixel((5, 5)) == (0, 128, 128)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no memory cap")
def test_a_drawing_over_the_memory_cap_is_refused():
    tile = '<pattern id="p" width="300" height="300"><rect width="1" height="1"/></pattern>'
    with pytest.raises(Refusal, match="memory") as caught:
        png_of(svg(f'{tile}<rect width="100" height="100" fill="url(#p)"/>'), 100)
    assert caught.value.code == "render_limit"


def test_a_missed_deadline_is_the_machines_fault(monkeypatch):
    monkeypatch.setattr(limits, "RENDER_DEADLINE_SECONDS", 0.2)
    with pytest.raises(RenderFault, match="busy"):
        png_of(noisy(900), 400)


def test_a_killed_render_is_the_machines_fault(short_try):
    result = lanes.Lanes().submit(read_drawing(noisy(900)).markup)
    eventually(renderers)[0].kill()
    with pytest.raises(RenderFault, match="outside"):
        result.result(60)


def test_slow_drawings_do_not_hold_up_a_quick_one_and_stop_when_cancelled(short_try):
    pool = lanes.Lanes(quick=2, slow=1)
    endless = read_drawing(noisy(900)).markup
    slow = [pool.submit(endless) for _ in range(10)]
    assert pool.submit(read_drawing(QUICK).markup).result(60).startswith(b"\x89PNG")
    (running,) = eventually(renderers)
    assert all(result.cancel() for result in reversed(slow))
    eventually(lambda: is_gone(running))


def test_slow_drawings_finish_whether_they_carry_on_or_start_again(short_try):
    pool = lanes.Lanes(quick=2, slow=1)
    results = [pool.submit(read_drawing(noisy(3)).markup) for _ in range(3)]
    assert len({result.result(120) for result in results}) == 1


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS leaves it to the CPU limit")
def test_a_render_ends_with_its_parent():
    script = "import sys; from scoring.svg.lanes import Lanes; Lanes().submit(sys.stdin.read()).result()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, cwd=CASES.parents[1]) as parent:
        parent.stdin.write(read_drawing(noisy(900)).markup.encode())
        parent.stdin.close()
        try:
            (child,) = eventually(lambda: renderers(parent.pid))
        finally:
            parent.kill()
    eventually(lambda: is_gone(child))
