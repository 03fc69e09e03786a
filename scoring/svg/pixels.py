"""What a rendered picture shows, judged by its edges: a plain or gradient backdrop has none."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

SAMPLE = 256  # pictures are measured at about this width
EDGE_LEVELS = 10  # of 255, between neighbouring pixels
BAND = 0.8  # a straight edge across this share of the picture is a horizon or a border
STRAY = 0.01  # the share of edge pixels on each side that the bounds leave out


@dataclass(frozen=True)
class Content:
    blank: bool
    detail: float  # the share of pixels that lie on an edge
    span: float  # the longer side of the content's bounds, as a share of the canvas


def measure(png: bytes) -> Content:
    pixels = _sample(png)
    across, down = _edges(_without_margins(pixels))
    blank = not (across.any() or down.any())
    if blank:
        return Content(blank=True, detail=0, span=0)
    edges = (across & (across.mean(axis=0) < BAND)) | (down & (down.mean(axis=1) < BAND)[:, None])
    ys, xs = np.nonzero(edges)
    if not len(xs):
        return Content(blank=False, detail=0, span=0)
    height, width = pixels.shape[1:]
    wide, tall = (float(np.ptp(np.quantile(at, [STRAY, 1 - STRAY]))) / side for at, side in ((xs, width), (ys, height)))
    return Content(blank=False, detail=len(xs) / (width * height), span=max(wide, tall))


def _sample(png: bytes) -> np.ndarray:
    """Channel, row, column."""
    with Image.open(io.BytesIO(png)) as image:
        small = image.convert("RGB").reduce(max(1, image.width // SAMPLE))
    return np.asarray(small).transpose(2, 0, 1).astype(np.int16, order="C")


def _without_margins(pixels: np.ndarray) -> np.ndarray:
    """Cuts off the white bars beside a backdrop that was fitted to the canvas, and the line where they meet it."""
    inked = pixels.min(axis=0) < 255
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if len(rows) > 4 and len(columns) > 4 and (len(rows) == inked.shape[0] or len(columns) == inked.shape[1]):
        return pixels[:, rows[0] + 1 : rows[-1], columns[0] + 1 : columns[-1]]
    return pixels


def _edges(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    corner = pixels[:, :-1, :-1]
    across = np.abs(pixels[:, :-1, 1:] - corner).max(axis=0) > EDGE_LEVELS
    down = np.abs(pixels[:, 1:, :-1] - corner).max(axis=0) > EDGE_LEVELS
    return across, down
