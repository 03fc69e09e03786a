"""Renders a drawing with resvg, in another process and within limits."""

import asyncio
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import resvg_py

from scoring.svg.drawing import Drawing
from scoring.svg.geometry import Size
from scoring.svg.lanes import Lanes, RenderFault
from scoring.svg.limits import MAX_ASPECT
from scoring.svg.render_child import FONTS
from scoring.svg.tree import SVG

__all__ = ["FONT", "RENDERER_VERSION", "Canvas", "RenderFault", "render"]

RENDERER_VERSION = f"resvg {resvg_py.__resvg_version__} (resvg-py {resvg_py.__version__})"
_FONT_HASH = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(FONTS).glob("*.ttf")))).hexdigest()
FONT = f"Liberation 2.1.5 {_FONT_HASH[:12]}"


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int | None = None  # None follows the drawing's shape

    def height_for(self, size: Size) -> int:
        return self.height or max(1, round(self.width * min(size.height / size.width, MAX_ASPECT)))

    def place(self, size: Size) -> tuple[int, int, int, int]:
        """The left, top, width and height of a drawing that is fitted and centred, in whole pixels."""
        room = self.height_for(size)
        scale = min(self.width / size.width, room / size.height)
        width, height = (max(1, round(side * scale)) for side in size)
        if not self.height and room < self.width * MAX_ASPECT:
            width, height = self.width, room
        return (self.width - width) // 2, (room - height) // 2, width, height


async def render(drawing: Drawing, canvas: Canvas) -> bytes:
    """A PNG on white. Raises Refusal when the drawing is at fault, and RenderFault when the machine is."""
    return await asyncio.wrap_future(_lanes(os.getpid()).submit(_on_canvas(drawing, canvas)))


@cache
def _lanes(process: int) -> Lanes:
    """A forked worker must not share its parent's render processes."""
    return Lanes()


def _on_canvas(drawing: Drawing, canvas: Canvas) -> str:
    """Margins are painted over whatever spills out, which is far cheaper than clipping or padding the PNG."""
    left, top, width, height = canvas.place(drawing.size)
    room = canvas.height_for(drawing.size)
    placement = f"translate({left} {top}) scale({width / drawing.size.width} {height / drawing.size.height})"
    margins = f"M0 0H{canvas.width}V{room}H0Z M{left} {top}v{height}h{width}v-{height}Z"
    cover = f'<path d="{margins}" fill="#fff"/>' if (width, height) != (canvas.width, room) else ""
    return (
        f'<svg xmlns="{SVG}" width="{canvas.width}" height="{room}">'
        f'<g transform="{placement}">{drawing.markup}</g>{cover}</svg>'
    )
