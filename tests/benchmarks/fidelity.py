"""Compares Pelicat's pictures with Chromium's, over the well-formed real pelicans and the cats without animation.

A file differs when more than 1% of its pixels are off by more than 48 levels, at 256 px. The target is at most
1.2% of files, and none that loses its subject. Chromium's pictures are cached, and the worst ten are saved for a look.
"""

import asyncio
import hashlib
import sys
import tempfile
from pathlib import Path

from lxml import etree
from PIL import Image, ImageChops

from scoring.browser.chromium import launch
from scoring.svg.drawing import read_drawing
from scoring.svg.pixels import measure
from scoring.svg.render import Canvas, render
from tests.scoring.svg.helpers import DATA, RUN, XMLNS, chromium_png, difference, opened

SIDE = 256
DIFFERS = 0.01
TARGET = 0.012
FOLDER = Path(tempfile.gettempdir()) / "pelicat-fidelity"


def sources():
    for path in [*sorted(DATA.glob("pelicans/*/*.svg")), *sorted(RUN.glob("generations/*/*/*.svg"))]:
        try:
            root = etree.parse(path).getroot()
        except etree.XMLSyntaxError:
            continue
        source = path.read_text()
        drawing = read_drawing(source)
        if "pelicans" in path.parts or not drawing.animated:
            # Without a namespace Chromium shows no picture at all.
            yield (
                "/".join(path.parts[-3:]),
                source if root.nsmap else source.replace("<svg", f"<svg {XMLNS}", 1),
                drawing,
            )


async def reference(page, source):
    cached = FOLDER / f"{hashlib.sha256(source.encode()).hexdigest()}.png"
    if not cached.exists():
        cached.write_bytes(await chromium_png(page, source, SIDE))
    return cached.read_bytes()


def contact_sheet(rows):
    """Chromium, Pelicat and their difference, top to bottom."""
    sheet = Image.new("RGB", (SIDE * len(rows), SIDE * 3))
    for column, (_, _, theirs, ours) in enumerate(rows):
        pair = opened(theirs), opened(ours)
        for row, picture in enumerate([*pair, ImageChops.difference(*pair)]):
            sheet.paste(picture, (column * SIDE, row * SIDE))
    sheet.save(FOLDER / "worst.png")


async def main():
    FOLDER.mkdir(exist_ok=True)
    rows = []
    async with launch() as browser:
        page = await browser.new_page(viewport={"width": SIDE, "height": SIDE})
        for name, source, drawing in sources():
            theirs, ours = await asyncio.gather(reference(page, source), render(drawing, Canvas(SIDE, SIDE)))
            rows.append((difference(theirs, ours), name, theirs, ours))
    rows.sort(reverse=True)
    differing = sum(share > DIFFERS for share, *_ in rows)
    lost = [name for _, name, theirs, ours in rows if measure(ours).detail < measure(theirs).detail / 2]
    for share, name, *_ in rows[: max(10, differing)]:
        print(f"{share:7.2%}  {name}")
    contact_sheet(rows[:10])
    print(f"{differing} of {len(rows)} files differ: {differing / len(rows):.2%} (target {TARGET:.1%})")
    print(f"Lost more than half of their edges: {', '.join(lost) or 'none'}")
    print(f"The worst ten: {FOLDER / 'worst.png'}")
    return differing / len(rows) > TARGET or bool(lost)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()) if DATA.is_dir() else "This benchmark needs the real drawings in ../shared/data.")
