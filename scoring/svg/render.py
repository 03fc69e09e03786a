"""Renders a drawing with resvg, in another process and within limits."""

import asyncio
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import resvg_py

from scoring.svg.drawing import Drawing
from scoring.svg.geometry import Bounds, Matrix, Size
from scoring.svg.lanes import CORES, Lanes
from scoring.svg.limits import MAX_ASPECT, RENDER_CPU_SECONDS, RENDER_MEMORY_BYTES
from scoring.svg.processes import Program, RenderFault
from scoring.svg.render_child import FONTS
from scoring.svg.tree import SVG

__all__ = ["FONT", "RENDERER_VERSION", "Canvas", "RenderFault", "render"]

RENDERER_VERSION = f"resvg {resvg_py.__resvg_version__} (resvg-py {resvg_py.__version__})"
_FONT_HASH = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(FONTS).glob("*.ttf")))).hexdigest()
FONT = f"Liberation 2.1.5 {_FONT_HASH[:12]}"
RENDERER = Program(
    module="scoring.svg.render_child",
    first_try_seconds=0.4,
    cpu_seconds=RENDER_CPU_SECONDS,
    memory_bytes=RENDER_MEMORY_BYTES,
    activity="Rendering",
    refusal_code="render_limit",
    advice="Use fewer or lighter filters, patterns and dashes.",
)


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int | None = None  # None follows the drawing's shape

    def height_for(self, size: Size) -> int:
        return self.height or max(1, round(self.width * min(size.height / size.width, MAX_ASPECT)))

    def place(self, size: Size) -> Bounds:
        """Where a drawing lies when it is fitted and centred."""
        room = self.height_for(size)
        if not self.height and room < self.width * MAX_ASPECT:
            return Bounds(0, 0, self.width, room)
        scale = min(self.width / size.width, room / size.height)
        left, top = (self.width - size.width * scale) / 2, (room - size.height * scale) / 2
        return Bounds(left, top, self.width - left, room - top)


async def render(drawing: Drawing, canvas: Canvas, *, gives_way: bool = False, owner: str = "") -> bytes:
    """A PNG on white. Raises Refusal when the drawing is at fault, and RenderFault when the machine is.

    An upload that proves slow `gives_way` to other people's. In a batch it must not, since the slowest sets the end.
    `owner` is any key for whose drawing it is. Owners take turns. Cancelling ends the render at once.
    """
    png = _lanes(os.getpid()).submit(_on_canvas(drawing, canvas).encode(), owner=owner, gives_way=gives_way)
    return await asyncio.wrap_future(png)


@cache
def _lanes(process: int) -> Lanes:
    """A forked worker must not share its parent's render processes."""
    return Lanes(RENDERER, quick=max(2, CORES), slow=max(4, CORES))


def _on_canvas(drawing: Drawing, canvas: Canvas) -> str:
    """Margins are painted over whatever spills out, which is far cheaper than clipping or padding the PNG."""
    box, width, height = canvas.place(drawing.size), canvas.width, canvas.height_for(drawing.size)
    placement = Matrix(box.size.width / drawing.size.width, 0, 0, box.size.height / drawing.size.height, *box[:2])
    x, y = int(box.left + 1e-6), int(box.top + 1e-6)
    cover = f'<path d="M0 0H{width}V{height}H0Z M{x} {y}V{height - y}H{width - x}V{y}Z" fill="#fff"/>' if x or y else ""
    return (
        f'<svg xmlns="{SVG}" width="{width}" height="{height}">'
        f'<g transform="{placement}">{drawing.markup}</g>{cover}</svg>'
    )
