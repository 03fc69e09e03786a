"""What a rendered picture shows, judged by its edges: a plain or gradient backdrop has none."""

import io
import math
import struct
import zlib
from dataclasses import dataclass

import numpy as np
from PIL import Image

SAMPLE = 256  # pictures are measured at about this width
EDGE_LEVELS = 10  # of 255, between neighbouring pixels
BAND = 0.8  # a straight edge across this share of the picture is a horizon or a border
STRAY = 0.01  # the share of edge pixels on each side that the bounds leave out
TOP = 0.28  # of the height; nineteen real drawings in twenty have begun by then


@dataclass(frozen=True)
class Content:
    blank: bool
    detail: float  # the share of pixels that lie on an edge
    span: float  # the longer side of the content's bounds, as a share of the canvas


def is_blank(png: bytes) -> bool:
    """Whether the picture shows nothing but a plain or gradient backdrop.

    Decoding is most of the cost, so the top is tried first. An edge inside its ink is one that `measure` finds too.
    """
    top = _sample(_top_of(png))
    rows, columns = _inked(top)
    if len(rows) and any(edges.any() for edges in _edges(_inside(top, rows, columns))):
        return False
    return measure(png).blank


def measure(png: bytes) -> Content:
    pixels = _sample(png)
    across, down = _edges(_without_margins(pixels))
    blank = not (across.any() or down.any())
    if blank:
        return Content(blank=True, detail=0, span=0)
    borders = across.mean(axis=0) >= BAND
    horizons = down.mean(axis=1) >= BAND
    edges = (across & ~borders) | (down & ~horizons[:, None])
    ys, xs = np.nonzero(edges)
    if not len(xs):
        return Content(blank=False, detail=0, span=0)
    height, width = pixels.shape[1:]
    span = max(_extent(xs) / width, _extent(ys) / height)
    return Content(blank=False, detail=len(xs) / (width * height), span=span)


def _extent(places: np.ndarray) -> float:
    first, last = np.quantile(places, [STRAY, 1 - STRAY])
    return float(last - first)


def _sample(png: bytes) -> np.ndarray:
    """Channel, row, column."""
    with Image.open(io.BytesIO(png)) as image:
        small = image.convert("RGB").reduce(max(1, image.width // SAMPLE))
    return np.asarray(small).transpose(2, 0, 1).astype(np.int16, order="C")


def _top_of(png: bytes) -> bytes:
    """The same file with a smaller height in its header, at which a decoder stops."""
    width, height = struct.unpack("!II", png[16:24])
    step = max(1, width // SAMPLE)
    rows = min(height, step * math.ceil(height * TOP / step))
    header = png[12:20] + struct.pack("!I", rows) + png[24:29]
    return png[:12] + header + struct.pack("!I", zlib.crc32(header)) + png[33:]


def _without_margins(pixels: np.ndarray) -> np.ndarray:
    """Cuts off the white bars beside a backdrop that was fitted to the canvas, and the line where they meet it."""
    rows, columns = _inked(pixels)
    height, width = pixels.shape[1:]
    if len(rows) > 4 and len(columns) > 4 and (len(rows) == height or len(columns) == width):
        return _inside(pixels, rows, columns)
    return pixels


def _inked(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns that are not all white."""
    inked = pixels.min(axis=0) < 255
    return np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))


def _inside(pixels: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return pixels[:, rows[0] + 1 : rows[-1], columns[0] + 1 : columns[-1]]


def _edges(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    corner = pixels[:, :-1, :-1]
    across = np.abs(pixels[:, :-1, 1:] - corner).max(axis=0) > EDGE_LEVELS
    down = np.abs(pixels[:, 1:, :-1] - corner).max(axis=0) > EDGE_LEVELS
    return across, down
