"""What the SVG tests and benchmarks share."""

import asyncio
import base64
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from scoring.svg.drawing import read_drawing
from scoring.svg.refusal import Refusal
from scoring.svg.render import Canvas, render

CASES = Path(__file__).parents[2] / "cases"
DATA = Path(__file__).parents[4] / "shared" / "data"
RUN = DATA / "meowbench" / "runs" / "2026-07-04_run-001"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")

XMLNS = 'xmlns="http://www.w3.org/2000/svg"'


def svg(body="", root='viewBox="0 0 100 100"'):
    return f"<svg {XMLNS} {root}>{body}</svg>"


def png_of(raw, side=128):
    return asyncio.run(render(read_drawing(raw), Canvas(side, side)))


def refusal_of(raw):
    with pytest.raises(Refusal) as caught:
        read_drawing(raw)
    return caught.value


def opened(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def difference(one, other, levels=48):
    """The share of pixels in which two PNGs are more than `levels` apart."""
    apart = np.abs(np.asarray(opened(one), dtype=np.int16) - np.asarray(opened(other)))
    return float((apart.max(axis=2) > levels).mean())


async def chromium_png(page, source, side, fineness=16):
    """The untouched file as an image, fitted and centred. It is laid out large so as not to snap to whole pixels."""
    address = "data:image/svg+xml;base64," + base64.b64encode(source.encode()).decode()
    await page.evaluate(
        """async ([address, side, fineness]) => {
          const image = Object.assign(new Image(side * fineness, side * fineness), {src: address});
          image.style = `position: fixed; inset: 0; object-fit: contain; transform-origin: 0 0; scale: ${1 / fineness}`;
          await image.decode();
          document.body.replaceChildren(image);
        }""",
        [address, side, fineness],
    )
    return await page.screenshot(clip={"x": 0, "y": 0, "width": side, "height": side}, timeout=0)
