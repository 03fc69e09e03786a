"""Plays an animated drawing in Chromium, to see whether it really moves and to record it."""

import asyncio
import base64
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image
from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page

from scoring.svg.drawing import Drawing
from scoring.svg.render import Canvas, RenderFault

SIDE = 400  # the longer one, in pixels
CHANGED_LEVELS = 16
CHANGED_SHARE = 0.0005
FRAMES_PER_SECOND = 15
FEWEST_FRAMES, MOST_FRAMES = 12, 60
LONGEST_LOOP_SECONDS = 8
SECOND_LOOK_FRAMES = 48
DEADLINE_SECONDS = 180
ADDRESS = "http://drawing.invalid/"
POLICY = "default-src 'none'; style-src 'unsafe-inline'"

# Fills the window, stops SMIL, and returns the timing of each SMIL animation.
PREPARE = """([width, height]) => {
  const root = document.documentElement;
  if (!root.viewBox.baseVal.width) root.setAttribute("viewBox", `0 0 ${width} ${height}`);
  root.style.setProperty("width", "100vw", "important");
  root.style.setProperty("height", "100vh", "important");
  root.getBoundingClientRect();
  for (const svg of document.querySelectorAll("svg")) { svg.pauseAnimations(); svg.setCurrentTime(0); }
  const attempt = read => { try { return read(); } catch { return 0; } };
  return [...document.querySelectorAll("animate, animateTransform, animateMotion, set")].map(animation => [
    attempt(() => animation.getStartTime()),
    attempt(() => animation.getSimpleDuration()),
    ["repeatCount", "repeatDur"].some(name => animation.getAttribute(name) === "indefinite"),
  ]);
}"""
SEEK = """time => { for (const svg of document.querySelectorAll("svg")) svg.setCurrentTime(time); }"""


@dataclass(frozen=True)
class Motion:
    moves: bool
    apng: bytes | None  # only if it moves


@dataclass(frozen=True)
class Cycle:
    delay: float
    seconds: float
    endless: bool


async def capture_motion(browser: Browser, drawing: Drawing) -> Motion:
    """Raises RenderFault if Chromium fails or is too slow, which says nothing about whether the drawing moves."""
    if not drawing.animated:
        return Motion(moves=False, apng=None)
    width, height = (max(1, round(side)) for side in Canvas(SIDE, SIDE).place(drawing.size).size)
    try:
        context = await browser.new_context(viewport={"width": width, "height": height}, java_script_enabled=False)
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await _watch(await _Player.open(context, drawing))
        finally:
            await context.close()
    except (Error, TimeoutError) as error:
        raise RenderFault("Chromium could not play the animation.") from error


def loop_of(cycles: list[Cycle]) -> tuple[float, float]:
    """The start and length of the stretch to record: once every loop is running, and until most of them meet again."""
    loops = [cycle for cycle in cycles if cycle.endless and cycle.seconds > 0.01]
    if not loops:
        return 0, max([1, *(cycle.delay + cycle.seconds for cycle in cycles)])
    longest = max(cycle.seconds for cycle in loops)
    lengths = [longest * count for count in range(1, int(LONGEST_LOOP_SECONDS / longest) + 1)] or [longest]

    def jump(length: float) -> float:
        return round(sum(abs(length / cycle.seconds - round(length / cycle.seconds)) for cycle in loops), 2)

    settled = max(cycle.delay + cycle.seconds * (not cycle.endless) for cycle in cycles)
    return max(0, settled), min(lengths, key=jump)


async def _watch(player: "_Player") -> Motion:
    start, length = loop_of(player.cycles)
    count = min(MOST_FRAMES, max(FEWEST_FRAMES, round(length * FRAMES_PER_SECOND)))
    shots = [await player.frame(start + length * step / count) for step in range(count)]
    moves = await asyncio.to_thread(_differ, shots)
    # Even steps can fall in time with a quick loop, or miss an entrance or a late start.
    for step in range(0 if moves else SECOND_LOOK_FRAMES):
        shot = await player.frame(step * 0.618034 % 1 * max(start + length, LONGEST_LOOP_SECONDS))
        if moves := _differ([shots[0], shot]):
            break
    return Motion(moves, await asyncio.to_thread(_animate, shots, length) if moves else None)


class _Player:
    def __init__(self, page: Page, session: CDPSession) -> None:
        self.page = page
        self.session = session
        self.css_animations: list[str] = []
        self.cycles: list[Cycle] = []

    @classmethod
    async def open(cls, context: BrowserContext, drawing: Drawing) -> "_Player":
        page = await context.new_page()
        player = cls(page, await context.new_cdp_session(page))
        headers = {"Content-Type": "image/svg+xml; charset=utf-8", "Content-Security-Policy": POLICY}
        await page.route("**/*", lambda route: route.fulfill(body=drawing.safe, headers=headers))
        # Only the protocol reaches CSS animations inside the copies that `use` makes.
        player.session.on("Animation.animationStarted", player._started)
        await player.session.send("Animation.enable")
        await player.session.send("Animation.setPlaybackRate", {"playbackRate": 0})
        await page.goto(ADDRESS)
        timings = await page.evaluate(PREPARE, list(drawing.size))
        player.cycles += [Cycle(*timing) for timing in timings]
        await player.frame(0)  # animations announce themselves on the first frame
        return player

    def _started(self, event: dict[str, Any]) -> None:
        source = event["animation"]["source"]
        self.css_animations.append(event["animation"]["id"])
        endless = source.get("iterations") is None
        passes = (2 if source["direction"].startswith("alternate") else 1) if endless else source["iterations"]
        self.cycles.append(Cycle(source["delay"] / 1000, source["duration"] / 1000 * passes, endless))

    async def frame(self, seconds: float) -> bytes:
        await asyncio.gather(
            self.session.send("Runtime.evaluate", {"expression": f"({SEEK})({seconds})"}),
            self.session.send(
                "Animation.seekAnimations", {"animations": self.css_animations, "currentTime": seconds * 1000}
            ),
        )
        shot = await self.session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(shot["data"])


def _opened(shot: bytes) -> Image.Image:
    return Image.open(io.BytesIO(shot)).convert("RGB")


def _differ(shots: list[bytes]) -> bool:
    first = np.asarray(_opened(shots[0]), dtype=np.int16)
    changes = (np.abs(np.asarray(_opened(shot)) - first).max(axis=2) > CHANGED_LEVELS for shot in shots[1:])
    return any(changed.mean() >= CHANGED_SHARE for changed in changes)


def _animate(shots: list[bytes], seconds: float) -> bytes:
    first, *rest = map(_opened, shots)
    output = io.BytesIO()
    duration = min(1000, max(11, round(seconds * 1000 / len(shots))))  # browsers slow down anything shorter
    first.save(output, "PNG", save_all=True, append_images=rest, duration=duration, loop=0)
    return output.getvalue()
