"""The acting half of the driver. Every event that it sends is real input, which the page sees as trusted."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

from playwright.async_api import Browser

from scoring.browser.errors import Failed
from scoring.browser.expectations import show
from scoring.browser.geometry import Point
from scoring.browser.keyboard import arrow_to, press_tab
from scoring.browser.reader import PageReader, Where
from scoring.browser.tab import Tab
from scoring.browser.targets import as_target

Place = Where | tuple[float, float]
Fraction = tuple[float, float] | None
Button = Literal["left", "middle", "right"]

# How ISO values are typed into Chromium's en-US date and time fields.
SEGMENTS = {"date": ("%Y-%m-%d", "%m%d%Y"), "time": ("%H:%M", "%I%M%p"), "month": ("%Y-%m", "%m\t%Y")}
SEGMENTS["datetime-local"] = ("%Y-%m-%dT%H:%M", "%m%d%Y\t%I%M%p")
# A page may debounce typing, so the driver is no quicker than a person: between keys, and in seconds after the last.
KEYSTROKE_MS = 80
LIVE_TYPING_PAUSE = 0.35
# All the pages of a browser share one clipboard.
CLIPBOARDS: WeakKeyDictionary[Browser, asyncio.Lock] = WeakKeyDictionary()


class Driver(PageReader):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.settle_ms = tab.visit.task.settle_ms
        self._mouse, self._keyboard = tab.page.mouse, tab.page.keyboard

    # Mouse

    async def click(self, place: Place, *, at: Fraction = None, button: Button = "left", count: int = 1) -> None:
        await self._mouse.click(*await self._aim("click", place, at), button=button, click_count=count)
        await self._settle()

    async def double_click(self, place: Place, *, at: Fraction = None) -> None:
        await self.click(place, at=at, count=2)

    async def right_click(self, place: Place, *, at: Fraction = None) -> None:
        await self.click(place, at=at, button="right")

    async def click_if_visible(self, target: Where) -> None:
        """For a control that a solution may either disable or remove."""
        if await self.visible(target):
            await self.click(target)

    async def hover(self, place: Place, *, at: Fraction = None, steps: int = 1) -> None:
        await self._mouse.move(*await self._aim("move to", place, at), steps=steps)
        await self._settle()

    async def mouse_down(self, place: Place | None = None, *, at: Fraction = None, button: Button = "left") -> None:
        if place is not None:
            await self._mouse.move(*await self._aim("press on", place, at))
        await self._mouse.down(button=button)
        await self._settle()

    async def mouse_up(self, *, button: Button = "left") -> None:
        await self._mouse.up(button=button)
        await self._settle()

    async def drag(
        self,
        source: Place,
        to: Place | None = None,
        *,
        by: tuple[float, float] = (0, 0),
        at: Fraction = None,
        to_at: Fraction = None,
        steps: int = 4,
    ) -> None:
        start = await self._aim("drag", source, at)
        await self.mouse_down(start)
        end = start.moved(*by) if to is None else await self._aim("to", to, to_at)
        await self._mouse.move(*end, steps=steps)
        await self._tab.pass_time(0)
        await self._mouse.move(*end)  # Native drag and drop needs a dragover at the destination.
        await self.mouse_up()

    async def wheel(self, place: Place, dy: float, dx: float = 0, *, at: Fraction = None) -> None:
        await self._mouse.move(*await self._aim(f"wheel by {dy} over", place, at))
        await self._mouse.wheel(dx, dy)
        await self._tab.pass_time(0)  # The compositor hands the event to the page a frame later.
        await self._settle()

    # Keyboard

    async def press(self, *keys: str, times: int = 1) -> None:
        self._note(f"press {' '.join(keys)}" + (f" × {times}" if times > 1 else ""))
        for key in keys * times:
            await self._keyboard.press(key)
            await self._settle()

    async def walk(self, *moves: tuple[str, Where]) -> None:
        """Press each key in turn, and expect the focus on the target paired with it."""
        for key, target in moves:
            await self.press(key)
            await self.focused(target).is_true()

    async def key_down(self, key: str) -> None:
        self._note(f"hold {key}")
        await self._keyboard.down(key)
        await self._settle()

    async def key_up(self, key: str) -> None:
        self._note(f"release {key}")
        await self._keyboard.up(key)
        await self._settle()

    @asynccontextmanager
    async def holding(self, key: str) -> AsyncIterator[None]:
        await self.key_down(key)
        yield
        await self.key_up(key)

    async def keys(self, text: str) -> None:
        """Type into whatever has the focus, a key at a time."""
        self._note(f"type {show(text)}")
        for character in text:
            await self._keyboard.type(character)
            await self._tab.pass_time(min(self.settle_ms, KEYSTROKE_MS))
        if self.settle_ms or self._tab.live:
            await self._pause_after_typing()

    async def type(self, target: Where, text: str) -> None:
        """Add to the end of a field, a key at a time."""
        if not await self._one("hasFocus", target):
            await self.click(target)
            await self._keyboard.press("Control+End")
        await self.keys(text)

    async def fill(self, target: Where, value: object) -> None:
        """Replace a field's content in one edit. The focus stays in the field."""
        text, kind = str(value), await self._one("fieldType", target)
        if kind in ("range", "select-one"):
            return await self.select(target, text)
        if kind in SEGMENTS and text:
            iso, typed = SEGMENTS[kind]
            await self._tab.isolated("document.activeElement?.blur()")  # So that typing starts at the first part.
            await self.focus(target)
            self._note(f"enter {text}")
            for key in datetime.strptime(text, iso).strftime(typed).removesuffix("M"):
                await self._keyboard.press("Tab" if key == "\t" else key)
            return await self._settle()
        await self.click(target)
        self._note(f"enter {show(text)}")
        await self._keyboard.press("Control+a")
        if text:
            await self._keyboard.insert_text(text)
        else:
            await self._keyboard.press("Delete")
        await self._pause_after_typing()

    async def select(self, target: Where, choice: object) -> None:
        """Choose from a `<select>` by label or value, or set a range input."""
        self._note(f"choose {choice!r} in {target}")
        step = self._one("approach", target, str(choice), label="choices")
        if key := await step.satisfies(lambda key: key is not None, f"the choice {choice!r}"):
            await self._keyboard.press(key)
        await self._settle()

    async def focus(self, target: Where) -> None:
        """Put the focus on an element without clicking it."""
        self._note(f"focus {target}")
        await self._one("focus", target, label="focus").satisfies(bool, "it to take the focus")
        await self._settle()

    async def tab_to(self, target: Where, limit: int = 60, *, strict: bool = False) -> None:
        """Unless `strict`, arrow keys may finish the way within a roving Tab stop, and Tab may indent in an editor."""
        self._note(f"press Tab until {target} has the focus")
        for _ in range(limit):
            if await self._all("hasFocus", target).map(any):
                return
            if strict:
                await self._keyboard.press("Tab")
            elif await arrow_to(self._tab, as_target(target), self.settle_ms):
                return
            else:
                await press_tab(self._tab)
            await self._settle()
        raise Failed(str(target), "to be reached with Tab", f"{limit} presses miss it")

    async def paste(self, text: str) -> None:
        self._note(f"paste {show(text)}")
        async with CLIPBOARDS.setdefault(self._tab.visit.browser, asyncio.Lock()):
            await self._tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
            await self._tab.call("navigator.clipboard.writeText", text)
            await self._keyboard.press("Control+v")
            await self._tab.call("navigator.clipboard.writeText", "")
        await self._settle()

    async def upload(self, target: Where, name: str, content: str | bytes) -> None:
        self._note(f"choose the file {name} in {target}")
        await self._one("fieldType", target, label="type", hidden=True).equals("file")
        visit = self._tab.visit
        folder = visit.cleanup.enter_context(tempfile.TemporaryDirectory(dir=visit.folder))
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        element = self._tab.page.locator(" ".join(step["css"] for step in as_target(target).steps))
        await element.locator("css=:scope:is(input), input[type=file]").first.set_input_files(path)
        await self._settle()

    # Time and the window

    async def advance(self, ms: float = 0, **span: float) -> None:
        """Let time pass, with every timer and frame on the way. On a live page this is a real wait."""
        ms += timedelta(**span) / timedelta(milliseconds=1)
        self._note(f"wait {ms:.0f} ms")
        if self._tab.live:
            await asyncio.sleep(ms / 1000)
        await self._tab.pass_time(ms)

    async def jump(self, ms: float = 0, **span: float) -> None:
        """Move the clock as if the computer had slept: each overdue timer fires once."""
        ms += timedelta(**span) / timedelta(milliseconds=1)
        self._note(f"sleep through {ms:.0f} ms")
        await self._tab.pass_time(ms, jump=True)

    @property
    def elapsed(self) -> float:
        """Milliseconds on the paused clock since the check began."""
        return self._tab.elapsed

    async def reload(self, *, clear_storage: bool = False) -> None:
        self._note("reload with empty storage" if clear_storage else "reload")
        if self.settle_ms:
            await self._settle()  # Nobody reloads at once, and saving is often debounced.
        await self._tab.load(None, storage={} if clear_storage else None)
        await self._settle()

    async def open_with(self, storage: dict[str, str]) -> None:
        """Load the page again with this, and nothing else, in `localStorage`."""
        self._note(f"open with {', '.join(storage)} in storage")
        await self._tab.load(None, storage=storage)
        await self._settle()

    async def goto(self, path: str) -> None:
        """Open a path of the artifact, such as `/?level=2`. Storage and cookies stay."""
        path = "/" + path.removeprefix(f"http://{self._tab.visit.host}").removeprefix("/")
        self._note(f"open {path}")
        await self._tab.load(path)
        await self._settle()

    async def scroll_to(self, target: Where) -> None:
        """Bring an element into view, so that points worked out from its box are in the window."""
        await self._aim("scroll to", target, (0.5, 0.5))

    async def resize(self, width: int, height: int) -> None:
        self._note(f"resize to {width} × {height}")
        await self._tab.page.set_viewport_size({"width": width, "height": height})
        await self._tab.pass_time(0)
        await self._settle()

    async def _aim(self, verb: str, place: Place, at: Fraction) -> Point:
        if isinstance(place, tuple):
            self._note(f"{verb} ({place[0]:.0f}, {place[1]:.0f})")
            return Point(*place)
        # A covered or disabled element is clicked all the same, as a user would; what follows shows the effect.
        aim = await self._one("aim", place, at)
        self._note(f"{verb} {place}" + (f", which is behind {aim['cover']}" if "cover" in aim else ""))
        return Point(*aim["point"])

    async def _settle(self) -> None:
        await self._tab.pass_time(self.settle_ms)

    async def _pause_after_typing(self) -> None:
        if self._tab.live:
            await asyncio.sleep(LIVE_TYPING_PAUSE)
        await self._settle()

    def _note(self, step: str) -> None:
        self._tab.visit.last_used = self._tab.page
        self._tab.visit.steps.append(step)
