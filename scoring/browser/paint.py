"""Settle from screenshots what styles leave in doubt (see js/paint.js): whether a user could see something."""

import asyncio
import base64
import zlib
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.async_api import Error

from scoring.browser.deadlines import with_deadline
from scoring.browser.errors import Failed
from scoring.browser.geometry import Box
from scoring.browser.tab import Tab
from scoring.browser.traffic import ANSWER_SECONDS

Doubt = dict[str, Any]
Pixels = NDArray[np.int16]
Corners = list[int]

# In levels of one channel, out of 255. Both are far below what is comfortable: the contrast probe judges that.
FAINTEST_MARK = 6
FAINTEST_TEXT = 14
FEWEST_PIXELS = 4
# Seconds that a page in real time gets to appear.
LIVE_PAUSES = [1, 2]
OPENING = "the page as it opens"


async def expect_seen(tab: Tab, doubts: list[Doubt]) -> None:
    for doubt in doubts:
        if failure := await unseen(tab, doubt):
            raise failure


async def expect_opening_seen(tab: Tab) -> None:
    """A page that shows nothing passes no check, not even one that only talks to its server."""
    for pause in LIVE_PAUSES if tab.live else []:
        if not await _missing_at_opening(tab):
            return
        await asyncio.sleep(pause)
        await tab.pass_time(0)
    if expected := await _missing_at_opening(tab):
        raise Failed(OPENING, expected, "none on screen")


async def _missing_at_opening(tab: Tab) -> str | None:
    of_text, of_hooks = await tab.call("paint.opening", list(tab.visit.task.hooks))
    for doubts, expected in (of_text, "some legible text"), (of_hooks, "some of its hooks to be drawn"):
        for doubt in doubts:
            if not await unseen(tab, doubt):
                break
        else:
            if doubts:
                return expected
    return None


async def unseen(tab: Tab, doubt: Doubt) -> Failed | None:
    """The failure, if the pixels bear the doubt out."""
    async with tab.looking:
        trial = await tab.call("paint.begin", doubt["id"])
        if trial is None:
            return None
        looking = _is_seen(tab, doubt["test"], trial["boxes"], trial["around"])
        try:
            seen = await (with_deadline(looking, ANSWER_SECONDS, "a screenshot") if tab.live else looking)
        except (Error, Failed):
            if not tab.live:
                raise
            seen = True  # A page that is loading another document cannot be pictured.
        counts = await tab.call("paint.end", doubt["id"], seen)
    if seen or not counts:
        return None
    places = [Box(left, top, right - left, bottom - top) for left, top, right, bottom in trial["boxes"]]
    saw = "no difference" if doubt["test"] == "pair" else "nothing that stands out from its background"
    return Failed(doubt["what"], doubt["expected"], saw, places[0] if places else None)


async def fingerprint(tab: Tab, box: Box, margin: int) -> str:
    corners = [round(edge) for edge in (box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)]
    async with tab.looking:
        return f"{zlib.crc32(_crop(await _screenshot(tab), corners).tobytes()):08x}"


async def _is_seen(tab: Tab, test: str, boxes: list[Corners], around: list[Corners]) -> bool:
    if not boxes and not around:
        return False
    picture = await _screenshot(tab)
    if test == "pair":
        one, other = (_crop(picture, box) for box in boxes)
        return _has_more(one, other) or _has_more(other, one)
    if any(_has_edges(_crop(picture, box), FAINTEST_MARK) for box in around):
        return True
    if test == "text":
        boxes = [box for box in boxes if _has_edges(_crop(picture, box), FAINTEST_TEXT)]
    if not boxes:
        return False
    await tab.call("paint.hide")
    without = await _screenshot(tab)
    shows = _differ if test == "text" else _stands_out
    return any(shows(_crop(picture, box), _crop(without, box)) for box in boxes)


async def _screenshot(tab: Tab) -> Image.Image:
    shot = await tab.cdp.send("Page.captureScreenshot", {"optimizeForSpeed": True})
    return Image.open(BytesIO(base64.b64decode(shot["data"]))).convert("RGB")


def _crop(picture: Image.Image, box: Corners) -> Pixels:
    left, top, right, bottom = np.clip(box, 0, picture.size * 2).tolist()
    return np.asarray(picture.crop((left, top, max(left, right), max(top, bottom))), dtype=np.int16)


def _apart(one: Pixels, other: Pixels, levels: int = FAINTEST_MARK) -> NDArray[np.bool_]:
    return np.asarray((np.abs(one - other) >= levels).any(axis=-1))


def _has_edges(pixels: Pixels, levels: int) -> bool:
    """Unlike a plain colour, a gradient or a blur."""
    steps = _apart(pixels[2:], pixels[:-2], levels).sum() + _apart(pixels[:, 2:], pixels[:, :-2], levels).sum()
    return bool(steps >= FEWEST_PIXELS)


def _differ(one: Pixels, other: Pixels) -> bool:
    return bool(_apart(one, other).sum() >= FEWEST_PIXELS)


def _has_more(one: Pixels, other: Pixels) -> bool:
    """Whether it shows what the other does not, give or take the pixel by which like squares of a grid differ."""
    height, width, _ = np.minimum(one.shape, other.shape)
    if not height or not width:
        return one.size != other.size
    padded = np.pad(other, [(1, 1), (1, 1), (0, 0)], mode="edge")
    nearby = np.stack([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)])
    shared = one[:height, :width]
    return _differ(shared, shared.clip(nearby.min(axis=0), nearby.max(axis=0)))


def _stands_out(pixels: Pixels, without: Pixels) -> bool:
    """A bar in the background's colour changes pixels too, where it hides a grid line. That does not count."""
    if not pixels.size:
        return False
    background = np.median(without, axis=(0, 1)).astype(np.int16)
    return bool((_apart(pixels, without) & _apart(pixels, background)).sum() >= FEWEST_PIXELS)
