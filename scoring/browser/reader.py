"""The reading half of the driver: what a user could see on the page."""

import io
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar
from urllib.parse import urlsplit

from PIL import Image

from scoring.browser.errors import Failed
from scoring.browser.expectations import Reading
from scoring.browser.geometry import Box, Color, Point, numbers_in
from scoring.browser.paint import Doubt, expect_seen, fingerprint, unseen
from scoring.browser.tab import Tab
from scoring.browser.targets import Target, as_target, css

T = TypeVar("T")
Where = Target | str
LIVE_PATIENCE = 3


class PageReader:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._patience = LIVE_PATIENCE if tab.live else 0

    def reading(self, what: str, read: Callable[[], Awaitable[T]]) -> Reading[T]:
        """Make a reading of any async function, so that it has matchers and is retried on a live page."""
        return Reading(what, read, self._patience, self._tab.visit.unawaited)

    # Text and fields

    def text(self, target: Where) -> Reading[str]:
        return self._one("text", target, default="")

    def texts(self, target: Where) -> Reading[list[str]]:
        return self._all("text", target)

    def lines(self, target: Where) -> Reading[list[str]]:
        return self._one("lines", target, default=[])

    def number(self, target: Where) -> Reading[float]:
        return self.text(target).map(lambda text: numbers_in(text)[0], f"number in {target}")

    def numbers(self, target: Where) -> Reading[list[float]]:
        return self.texts(target).map(lambda texts: [numbers_in(text)[0] for text in texts], f"numbers in {target}")

    def value(self, target: Where) -> Reading[str]:
        return self._one("value", target)

    def values(self, target: Where) -> Reading[list[str]]:
        return self._all("value", target)

    def options(self, target: Where) -> Reading[list[str]]:
        return self._one("options", target)

    def selection(self, target: Where) -> Reading[list[int]]:
        return self._one("selection", target)

    def runs(self, target: Where, *selectors: str) -> Reading[list[list[Any]]]:
        """For each match, its pieces of text, each with "bold", "italic" and those selectors that apply to it."""
        return self._all("runs", target, selectors)

    def selected_ends(self, target: Where) -> Reading[list[list[Any]]]:
        """For each match, the selection's anchor and focus: None if before it, or [characters before, is inside]."""
        return self._all("selectedEnds", target, label="selection")

    def letters(self, target: Where) -> Reading[list[Box]]:
        return self._one("letters", target).map(lambda found: list(map(Box.measured, found)))

    def name(self, target: Where) -> Reading[str]:
        return self._one("name", target)

    def tag(self, target: Where) -> Reading[str]:
        return self._one("tag", target)

    def attr(self, target: Where, name: str, *, hidden: bool = False) -> Reading[str | None]:
        return self._one("attr", target, name, label=name, hidden=hidden)

    def attrs(self, target: Where, name: str, *, hidden: bool = False) -> Reading[list[str | None]]:
        return self._all("attr", target, name, label=name, hidden=hidden)

    # Boards, whose squares have data-row and data-col

    def places(self, target: Where) -> Reading[list[tuple[int, int]]]:
        """The row and column of each match, in reading order whatever their order in the document."""
        squares = self._all("square", target, "data-row", label="place")
        return squares.map(lambda found: sorted((int(row), int(col)) for row, col, _ in found))

    def grid(self, target: Where, rows: int, cols: int, name: str | None = None) -> Reading[list[str]]:
        """A line for each row, such as "2 . 4": texts, or an attribute. Matches that share a square are joined by +."""

        def draw(found: list[list[str]]) -> list[str]:
            board: list[list[list[str]]] = [[[] for _ in range(cols)] for _ in range(rows)]
            for row, col, value in found:
                board[int(row)][int(col)] += [value] if value else []
            return [" ".join("+".join(square) or "." for square in row) for row in board]

        return self._all("square", target, name, label=name or "text").map(draw)

    # Presence and state

    def count(self, target: Where, *, hidden: bool = False) -> Reading[int]:
        return self._all("present", target, hidden=hidden).map(len, f"count of {target}")

    def visible(self, target: Where) -> Reading[bool]:
        return self._all("visible", target).map(any, f"whether {target} is visible")

    def reachable(self, target: Where) -> Reading[bool]:
        return self._one("reachable", target, default=False).map(bool, f"whether the pointer can reach {target}")

    def enabled(self, target: Where) -> Reading[bool]:
        return self._one("enabled", target, default=False).map(bool, f"whether {target} is enabled")

    def checked(self, target: Where) -> Reading[bool | str]:
        return self._one("checked", target, label="checked state")

    def focused(self, target: Where) -> Reading[bool]:
        return self._all("focused", target).map(any, f"whether {target} has the focus")

    def focused_hook(self) -> Reading[str | None]:
        return self.reading("the focused hook", lambda: self._tab.call("inspect.focusedHook"))

    def path(self) -> Reading[str]:
        address = self.reading("the address", lambda: self._tab.isolated("location.href"))
        return address.map(lambda url: urlsplit(url)._replace(scheme="", netloc="").geturl())

    def state(self) -> Reading[Any]:
        """What `window.__vab.state()` claims. Pair it with something visible."""
        expression = "JSON.parse(JSON.stringify(window.__vab.state()))"
        return self.reading("the state hook", lambda: self._tab.in_page(expression))

    # Appearance

    def style(self, target: Where, name: str) -> Reading[str]:
        return self._one("style", target, name, label=name)

    def color(self, target: Where, name: str | None = None) -> Reading[Color]:
        return self._one("color", target, name).map(Color._make)

    def colors(self, target: Where, name: str | None = None) -> Reading[list[Color]]:
        return self._all("color", target, name).map(lambda found: list(map(Color._make, found)))

    def look(self, target: Where) -> Reading[str]:
        return self._one("look", target)

    def picture(self, target: Where, margin: int = 4) -> Reading[str]:
        """A fingerprint of the pixels in and around an element, to compare before and after. Takes a screenshot."""

        async def read() -> str:
            await self._one("aim", target, (0.5, 0.5))
            box = await self.box(target)
            return await fingerprint(self._tab, box, margin)

        return self.reading(f"picture of {target}", read)

    def drawn(self, target: Where) -> Reading[bool]:
        """Whether there is a match, and each of the first ten puts pixels of its own on screen. Takes screenshots."""

        async def read() -> bool:
            doubts = await self._tab.call("reading.ownMarks", as_target(target).steps)
            return bool(doubts) and not await self._borne_out(doubts)

        return self.reading(f"whether {target} is drawn", read)

    def look_alike(self, one: Where, other: Where) -> Reading[bool]:
        """Whether nothing tells two elements apart: neither their styles, their text nor their pixels."""

        async def read() -> bool:
            doubts = await self._tab.call("reading.pair", as_target(one).steps, as_target(other).steps)
            if doubts is None:
                raise Failed(f"{one} and {other}", "both to be visible", "no such element")
            return bool(await self._borne_out(doubts))

        return self.reading(f"whether {one} and {other} look alike", read)

    def lookalikes(self, target: Where, name: str) -> Reading[list[tuple[str, ...]]]:
        """The pairs of an attribute's values, each sorted, that nothing on screen tells apart among the matches."""

        async def read() -> list[tuple[str, ...]]:
            doubts = await self._tab.call("reading.everyPair", as_target(target).steps, name)
            return sorted(tuple(sorted(doubt["values"])) for doubt in await self._borne_out(doubts))

        return self.reading(f"values of {name} that look the same on {target}", read)

    def pixel(self, point: tuple[float, float]) -> Reading[Color]:
        async def read() -> Color:
            picture = Image.open(io.BytesIO(await self._tab.page.screenshot())).convert("RGBA")
            return Color._make(
                picture.crop((int(point[0]), int(point[1]), int(point[0]) + 1, int(point[1]) + 1)).tobytes()
            )

        return self.reading(f"colour at ({point[0]:.0f}, {point[1]:.0f})", read)

    def pixel_in(self, target: Where, at: tuple[float, float] = (0.5, 0.5)) -> Reading[Color]:
        """The colour on screen at fractions of an element's box, which is scrolled into view first."""

        async def read() -> Color:
            return await self.pixel((await self._one("aim", target, at))["point"])

        return self.reading(f"colour shown by {target}", read)

    # Geometry

    def box(self, target: Where) -> Reading[Box]:
        return self._one("box", target).map(Box.measured)

    def boxes(self, target: Where) -> Reading[list[Box]]:
        return self._all("box", target).map(lambda found: list(map(Box.measured, found)))

    def center(self, target: Where) -> Reading[Point]:
        return self.box(target).map(lambda box: box.center, f"centre of {target}")

    def centers(self, target: Where) -> Reading[list[Point]]:
        return self.boxes(target).map(lambda boxes: [box.center for box in boxes], f"centres of {target}")

    def outline(self, target: Where, points: int = 50) -> Reading[list[Point]]:
        return self._one("outline", target, max(points, 2)).map(lambda found: list(map(Point._make, found)))

    def tip(self, target: Where, pivot: Point) -> Reading[Point]:
        """The middle of the far end of a shape, as seen from `pivot`."""

        def far_end(points: list[Point]) -> Point:
            reach = max(map(pivot.distance, points))
            end = [point for point in points if pivot.distance(point) >= reach * 0.99]
            return Point(sum(point.x for point in end) / len(end), sum(point.y for point in end) / len(end))

        return self.outline(target, 400).map(far_end, f"tip of {target}")

    def covers(self, target: Where, point: tuple[float, float]) -> Reading[bool]:
        return self.covers_each(target, [point]).map(all, f"whether {target} covers ({point[0]:.0f}, {point[1]:.0f})")

    def covers_each(self, target: Where, points: Sequence[tuple[float, float]]) -> Reading[list[bool]]:
        each = self._all("covers", target, list(points), label="points covered")
        return each.map(lambda rows: [any(row[index] for row in rows) for index in range(len(points))])

    def area(self, target: Where) -> Reading[float]:
        return self._one("area", target)

    def rotation(self, target: Where) -> Reading[float]:
        return self._one("rotation", target)

    def scale(self, target: Where) -> Reading[float]:
        return self._one("scale", target)

    def stroke_width(self, target: Where) -> Reading[float]:
        return self._one("strokeWidth", target, label="stroke width")

    def to_screen(self, x: float, y: float, target: Where | None = None) -> Reading[Point]:
        """Where a point in the user units of an SVG element, by default the root, is on screen."""
        return self._one("toScreen", target or css("svg"), [x, y], label="position").map(Point._make)

    async def _borne_out(self, doubts: list[Doubt]) -> list[Doubt]:
        return [doubt for doubt in doubts if await unseen(self._tab, doubt)]

    def _all(self, reader: str, target: Where, *args: object, label: str = "", **options: bool) -> Reading[Any]:
        async def read() -> Any:
            self._tab.visit.last_used = self._tab.page
            found = await self._tab.call("reading.read", as_target(target).steps, reader, args, options)
            if (
                reader == "visible"
                and found["doubts"]
                and len(await self._borne_out(found["doubts"])) == len(found["doubts"])
            ):
                return [False]
            if reader != "visible":
                await expect_seen(self._tab, found["doubts"])
            return found["values"]

        return self.reading(f"{label or reader} of each {target}", read)

    def _one(
        self, reader: str, target: Where, *args: object, label: str = "", default: object = None, hidden: bool = False
    ) -> Reading[Any]:
        def first(found: list[Any]) -> Any:
            if not found and default is None:
                raise Failed(str(target), "it to be visible", "no such element")
            return found[0] if found else default

        return self._all(reader, target, *args, hidden=hidden, first=True).map(first, f"{label or reader} of {target}")
