import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from urllib.parse import urlencode

from scoring.browser.checks import check, css, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

REFERENCE = re.compile(r"\$?[A-Z]\$?\d+(?::\$?[A-Z]\$?\d+)?", re.IGNORECASE)
ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
RESHAPES = ["insert-rows", "delete-rows", "insert-columns", "delete-columns"]
ERRORS = ["#CYCLE!", "#ERROR!", "#REF!"]
TOKEN = re.compile(rf"SUM|#REF!|{REFERENCE.pattern}|\d+|\S", re.IGNORECASE)
# Where each side is: its axis, and which way it lies.
SIDES = {"above": (0, -1), "below": (0, 1), "left": (1, -1), "right": (1, 1)}
SLACK, SCROLL_BAR = 2, 18
LONG = "a note that is long enough to need several lines"
BUDGET = {
    **{"A1": "3", "A2": "5", "A3": "-2", "A4": "9", "B1": "8", "B2": "tea", "B3": "1", "B4": "4"},
    **{"C1": "=A1*2 + $B1", "C2": "=sum( A$1:A2 )", "C3": "=$A$3-B3", "C4": "=SUM(B4:$A3)", "D2": "=A1 B2"},
    **{"A6": "=SUM(A1:A4)", "B6": "=SUM(B$4:B1, C1)", "D5": "=SUM(A2:C2)", "E1": "=SUM(C3:A4)-A6", "E4": "=-(C2+B4)"},
}
# Larger than the narrow window's view, with rows of several heights.
LARGE = {"size": "J26", "A1": "3", "B8": "5", "B9": "7", "C9": "=SUM(B8:B9)*A1", "E4": LONG, "D14": LONG, "C20": "=B9"}
NARROW = (760, 800)


# An address is (row, column), and a block is the set of its addresses.


def name(point):
    return f"{chr(65 + point[1])}{point[0] + 1}"


def address(text):
    text = text.replace("$", "").upper()
    return int(text[1:]) - 1, ord(text[0]) - 65


def around(points):
    rows, columns = zip(*points, strict=True)
    return frozenset(product(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)))


def plus(point, by):
    return point[0] + by[0], point[1] + by[1]


def minus(point, by):
    return point[0] - by[0], point[1] - by[1]


def extent(block):
    return plus(minus(max(block), min(block)), (1, 1))


def shifted(block, by):
    return frozenset(plus(point, by) for point in block)


def along(axis, point, value):
    return (point[0], value) if axis else (value, point[1])


def is_number(text):
    return bool(re.fullmatch(r"-?\d+", text))


def is_formula(text):
    """Whether it is in the language: with n for a value and r for a range, it must boil down to one n."""
    kinds = {"SUM": "S", "#REF!": "n"} | {sign: sign for sign in "+-*(),"}
    tokens = TOKEN.findall(text[1:].upper())
    shape = "".join(kinds.get(t) or ("?" if not t[-1].isdigit() else "r" if ":" in t else "n") for t in tokens)
    found = text.startswith("=")
    while found:
        shape, found = re.subn(r"S\([nr](,[nr])*\)|(?<!S)\(n\)|(?<![nr)])-n|n[-+*]n", "n", shape)
    return text.startswith("=") and shape == "n"


def cell(point):
    return hook("cell", ref=point if isinstance(point, str) else name(point))


def link(cells):
    return "?" + urlencode(cells)


class Refused(Exception):
    pass


class Sheet:
    """The brief's rules for contents, the selection and undo."""

    def __init__(self, opening):
        self.size, self.merges = plus(address(opening.get("size", "H12")), (1, 1)), set()
        self.cells = {address(key): self.copied(text, (0, 0)) for key, text in opening.items() if key.isupper()}
        self.anchor = self.end = (0, 0)
        self.mark, self.cutting, self.refused = None, False, False
        self.done, self.undone = [], []

    @property
    def whole(self):
        return around([(0, 0), minus(self.size, (1, 1))])

    @property
    def selection(self):
        return self.spanned(self.anchor, self.end)

    @property
    def active(self):
        return min(self.cell_at(self.anchor))

    def cell_at(self, point):
        return next((merge for merge in self.merges if point in merge), {point})

    def spanned(self, *points):
        block = around(points)
        while cut := [merge for merge in self.merges if merge & block and merge - block]:
            block = around(block.union(*cut))
        return block

    def select(self, block):
        self.anchor, self.end = min(block), max(block)

    def rewritten(self, text, change):
        def rewrite(match):
            written = match[0].split(":")
            fixed = [("$" in corner[1:], corner[0] == "$") for corner in written]
            corners = change([address(corner) for corner in written], fixed)
            if not corners or not all(0 <= row < self.size[0] and 0 <= col < self.size[1] for row, col in corners):
                return "#REF!"
            pairs = zip(corners, fixed, strict=True)
            return ":".join(f"{'$' * at[1]}{chr(65 + col)}{'$' * at[0]}{row + 1}" for (row, col), at in pairs)

        return REFERENCE.sub(rewrite, text) if is_formula(text) else text

    def copied(self, text, by):
        def shift(corners, fixed):
            return [
                plus(at, (by[0] * (not row), by[1] * (not col))) for at, (row, col) in zip(corners, fixed, strict=True)
            ]

        return self.rewritten(text, shift)

    def rearrange(self, place, follow):
        def change(corners, _):
            old = around(corners)
            if new := follow(old):
                return [[(min if at[i] == min(old)[i] else max)(new)[i] for i in (0, 1)] for at in corners]

        self.cells = {place(at): self.rewritten(text, change) for at, text in self.cells.items() if place(at)}
        self.mark = self.mark and follow(self.mark)

    def move(self, places):
        lost = set(places.values()) - set(places)

        def follow(block):
            distances = {minus(places.get(point, point), point) for point in block}
            return None if block <= lost else shifted(block, *distances) if len(distances) == 1 else block

        self.rearrange(lambda point: None if point in lost else places.get(point, point), follow)

    def values(self):
        known = {}

        def value(point):
            text = self.cells.get(point, "")
            if not is_formula(text):
                return "#ERROR!" if text.startswith("=") else int(text) if is_number(text) else text
            if point not in known:
                known[point] = "#CYCLE!"
                used = [[value(at) for at in around(map(address, ref.split(":")))] for ref in REFERENCE.findall(text)]
                errors = [error for error in ERRORS if error in text or any(error in found for found in used)]
                totals = (f"({sum(each for each in found if isinstance(each, int))})" for found in used)
                arithmetic = REFERENCE.sub(lambda _: next(totals), text[1:].upper())
                known[point] = errors[0] if errors else eval(arithmetic, {"SUM": lambda *terms: sum(terms)})
            return known[point]

        return {point: value(point) for point in self.cells}

    def splice(self, axis, at, count, inserting):
        lines = list(range(self.size[axis]))
        lines[at : at if inserting else at + count] = [None] * count if inserting else []
        if not 1 <= len(lines) <= (40, 14)[axis]:
            raise Refused

        def place(point):
            return along(axis, point, lines.index(point[axis])) if point[axis] in lines else None

        def follow(old):
            survivors = set(map(place, old)) - {None}
            return around(survivors) if survivors else None

        self.size = along(axis, self.size, len(lines))
        self.rearrange(place, follow)
        self.merges = {merge for merge in map(follow, self.merges) if merge and len(merge) > 1}
        return place

    def reshape(self, button):
        axis, first = int("columns" in button), min(self.selection)
        self.splice(axis, first[axis], extent(self.selection)[axis], "insert" in button)
        self.anchor = self.end = min(self.cell_at(along(axis, first, min(first[axis], self.size[axis] - 1))))

    def merge(self):
        block = self.selection
        if inside := {merge for merge in self.merges if merge <= block}:
            self.merges -= inside
        elif len(block) > 1:
            self.cells |= dict.fromkeys(block - {min(block)}, "")
            self.merges.add(block)
        self.select(block)

    def paste(self):
        source, chosen = self.mark, self.selection
        (height, width), (down, across) = extent(source), extent(chosen)
        if self.cutting or down % height or across % width:
            down, across = height, width
        first = minus(min(chosen), min(source))
        distances = [plus(first, offset) for offset in product(range(0, down, height), range(0, across, width))]
        target = around(point for by in distances for point in shifted(source, by))
        carried = {merge for merge in self.merges if merge <= source}
        staying = self.merges - carried if self.cutting else self.merges
        if target - self.whole or any(m & block and m - block for m in staying for block in (source, target)):
            raise Refused
        self.merges = {m for m in staying if not m & target} | {shifted(m, by) for m in carried for by in distances}
        if self.cutting:
            self.move({point: plus(point, first) for point in source})
            self.mark = None
        else:
            self.cells |= {plus(at, by): self.copied(self.cells.get(at, ""), by) for at in source for by in distances}
        self.select(target)

    def extended(self, pointer):
        block = self.selection
        outside = [max(0, min(block)[axis] - pointer[axis], pointer[axis] - max(block)[axis]) for axis in (0, 1)]
        axis = int(outside[1] > outside[0])
        return axis, around([*block, along(axis, min(block), pointer[axis])])

    def fill(self, pointer):
        block, (axis, target) = self.selection, self.extended(pointer)
        if any(merge & target for merge in self.merges):
            raise Refused
        for point in target - block:
            line = sorted(other for other in block if other[1 - axis] == point[1 - axis])
            texts, offset = [self.cells.get(other, "") for other in line], point[axis] - line[0][axis]
            numbers = list(map(int, texts)) if all(map(is_number, texts)) else []
            if len(differences := {b - a for a, b in pairwise(numbers)}) == 1:
                self.cells[point] = str(numbers[0] + offset * differences.pop())
            else:
                self.cells[point] = self.copied(texts[offset % len(line)], minus(point, line[offset % len(line)]))
        self.select(target)

    def state(self):
        return deepcopy((self.size, self.cells, self.merges, self.anchor, self.end))

    def act(self, action, *arguments):
        before, self.refused = self.state(), True
        with suppress(Refused):
            action(*arguments)
            self.refused = False
        self.cells = {point: text for point, text in self.cells.items() if text}
        if before[:3] != self.state()[:3]:
            self.done, self.undone = [*self.done, (before, self.state())], []

    def travel(self, source, target, side):
        self.mark = None
        if source:
            target.append(source.pop())
            self.size, self.cells, self.merges, self.anchor, self.end = deepcopy(target[-1][side])

    def arrow(self, key):
        by = ARROWS[key.removeprefix("Shift+")]
        extending, active = key.startswith("Shift"), self.cell_at(self.anchor)
        point = self.end if extending else min(active)
        while (point := plus(point, by)) in self.whole:
            if extending and self.spanned(self.anchor, point) != self.selection:
                self.end = point
                return
            if not extending and point not in active:
                self.anchor = self.end = min(self.cell_at(point))
                return

    def command(self, step):
        if step in ("undo", "Control+z"):
            self.travel(self.done, self.undone, 0)
        elif step in ("redo", "Control+y"):
            self.travel(self.undone, self.done, 1)
        elif step in RESHAPES:
            self.act(self.reshape, step)
        elif step == "merge":
            self.act(self.merge)
        elif step in ("Control+c", "Control+x"):
            self.mark, self.cutting = self.selection, step == "Control+x"
        elif step == "Control+v" and self.mark:
            self.act(self.paste)
        elif step == "Escape":
            self.mark = None
        elif step == "Delete":
            self.act(self.cells.update, dict.fromkeys(self.selection, ""))
        elif "Arrow" in step:
            self.arrow(step)


@dataclass(frozen=True)
class Draft:
    """An edit's text, selected from `base` to `caret`. A reference that a press would replace starts at `pointed`."""

    text: str
    base: int
    caret: int
    pointed: int | None = None

    @classmethod
    def of(cls, text):
        return cls(text, len(text), len(text))

    @property
    def selection(self):
        return sorted([self.base, self.caret])

    @property
    def awaits_reference(self):
        return self.pointed or re.fullmatch(r"=(.*[-=+*(,])? *", self.text[: self.selection[0]])

    def typed(self, text):
        first, last = self.selection
        return Draft(self.text[:first] + text + self.text[last:], first + len(text), first + len(text))

    def pointing(self, reference):
        start = self.pointed or self.caret
        return replace(replace(self, base=start).typed(reference), pointed=start)

    def moved(self, key):
        goals = {"Home": 0, "End": len(self.text), "ArrowLeft": self.caret - 1, "ArrowRight": self.caret + 1}
        if self.base != self.caret and key.startswith("Arrow"):
            goals[key] = self.selection[key == "ArrowRight"]
        caret = max(0, min(len(self.text), goals[key.removeprefix("Shift+")]))
        return Draft(self.text, self.base if "Shift" in key else caret, caret)

    def with_row_above(self, row):
        def rewritten(text):
            return re.sub(r"([A-Z]\$?)(\d+)", lambda at: f"{at[1]}{int(at[2]) + (int(at[2]) >= row)}", text)

        if not self.text.startswith("="):
            return self
        offsets = (at and len(rewritten(self.text[:at])) for at in (self.base, self.caret, self.pointed))
        return Draft(rewritten(self.text), *offsets)


@dataclass
class Layout:
    """For each axis, in window pixels: where the view starts and ends, and where each row or column does."""

    view: list
    spans: list

    @classmethod
    async def read(cls, ui):
        frame, rows, columns = await ui.box("viewport"), await ui.boxes("row-head"), await ui.boxes("column-head")
        view = [(columns[0].bottom, frame.bottom), (rows[0].right, frame.right)]
        expect(view[0][0] - frame.top, "how far down the viewport the column heads reach").between(8, 52)
        expect(view[1][0] - frame.left, "how far across the viewport the row heads reach").between(8, 52)
        return cls(view, [[(box.top, box.bottom) for box in rows], [(box.left, box.right) for box in columns]])

    def span(self, axis, block):
        return self.spans[axis][min(block)[axis]][0], self.spans[axis][max(block)[axis]][1]

    def middle(self, point):
        return tuple(sum(self.span(axis, [point])) // 2 for axis in (0, 1))

    def shows(self, *spots, margin=6):
        return all(
            low + margin <= spot[axis] <= high - margin for spot in spots for axis, (low, high) in enumerate(self.view)
        )

    def corners(self, block):
        return zip(self.span(0, block), self.span(1, block), strict=True)

    def index_at(self, axis, at):
        return max(0, sum(start <= at for start, _ in self.spans[axis]) - 1)

    def nearest(self, axis, at):
        """The rows or columns that a drag may be on. One that is scrolling may be 100 ms behind."""
        low, high = self.view[axis]
        inside, lag = max(low, min(high - 1, at)), 40
        before, after = SLACK + (SCROLL_BAR + lag) * (at > high), SLACK + lag * (at < low)
        found = range(self.index_at(axis, inside - before), self.index_at(axis, inside + after) + 1)
        return [self.index_at(axis, inside), *found]

    def room(self, axis, distance):
        """As much of this distance as can surely be scrolled."""
        least, most = self.spans[axis][0][0] - self.view[axis][0], self.spans[axis][-1][1] - self.view[axis][1]
        allowed = round(max(min(least, 0), min(max(most, 0), distance)))
        return allowed if abs(allowed) > SLACK else 0


@dataclass
class Drag:
    kind: str  # select, point or fill
    start: tuple
    before: tuple
    reached: tuple | None = None  # None until the pointer moves.


class Session(Sheet, Rules):
    """The rules for edits, drags, scrolling and the colleague.

    A step is a key, a button, or a verb with its addresses or text, such as "drag A1 B2". One is left out if its cells are
    not in view, or if the brief leaves its effect open. A spot is (y, x) in the window, so that it has the axes of an address.
    """

    def __init__(self, opening):
        super().__init__(opening)
        self.opening, self.arrivals = opening, [int(row) for row in re.findall(r"\d+", opening.get("colleague", ""))]
        self.draft, self.field, self.history = None, None, []
        self.held, self.drag, self.pressed = None, None, None
        self.layout, self.due = None, 0
        # What the last step should do to the view: None if anything, or a cell to reveal, a distance and a new row.
        self.scrolling = {}

    async def open(self, ui):
        if self.arrivals:
            await ui.mouse_up()  # A replay may follow one that ended in a drag.
        self.due = ui.elapsed + 30_000
        await ui.goto(link(self.opening))
        self.layout = await Layout.read(ui)

    async def take(self, ui, step):
        verb, _, rest = step.partition(" ")
        before, self.scrolling, self.refused = self.layout, {}, False
        if verb in ("arrive", "wheel", "over", "up"):
            await getattr(self, verb)(ui, *rest.split())
        elif self.held:
            await self.interrupt(ui, step)
        elif verb in ("write", "draft", "field", "type", "head", "grab"):
            await getattr(self, f"do_{verb}")(ui, rest)
        elif rest:
            await self.use_pointer(ui, verb, [address(text) for text in rest.split()])
        elif self.draft and not step.islower():
            await self.key_in_edit(ui, step)
        elif step != "Enter":
            await self.use_command(ui, step)
        self.layout = await Layout.read(ui)
        expect(tuple(map(len, self.layout.spans)), "the numbers of row and column heads").equals(self.size)
        if self.scrolling is not None:
            self.expect_scrolled(before, **self.scrolling)
        await self.follow_pointer(ui)

    # Edits

    def begin(self, field):
        if not self.draft:
            self.draft, self.history = Draft.of(self.cells.get(self.active, "")), []
        self.field = field

    def change(self, draft):
        self.history.append(replace(self.draft, pointed=None))
        self.draft = draft

    def store(self):
        if self.draft:
            self.act(self.cells.update, {self.active: self.copied(self.draft.text, (0, 0))})
        self.draft = None

    def shows_active(self):
        return self.layout.shows(*self.layout.corners(self.cell_at(self.anchor)), margin=-SLACK)

    async def do_draft(self, ui, text):
        await ui.fill("formula", text)
        self.begin("formula")
        self.change(Draft.of(text))
        self.scrolling = {"revealed": self.anchor}

    async def do_write(self, ui, text):
        await self.do_draft(ui, text)
        await self.key_in_edit(ui, "Enter")
        self.scrolling = None

    async def do_field(self, ui, field):
        if field == "formula" or (self.draft and self.shows_active()):
            await ui.click(field, at=(0.8, 0.4))
            self.begin(field)
            self.draft = Draft(self.draft.text, *await ui.selection(field))

    async def do_type(self, ui, text):
        await ui.keys(text)
        for character in text:
            if self.draft:
                self.change(self.draft.typed(character))
            else:
                self.history = [Draft(self.bar, None, None)]
                self.draft, self.field = Draft.of(character), "editor"
        self.scrolling = {"revealed": self.anchor}

    async def key_in_edit(self, ui, key):
        if key not in ("Enter", "Escape", "Control+z") and not re.search("Left|Right|Home|End", key):
            return
        await ui.press(key)
        if key == "Escape":
            self.draft = None
            return
        if key == "Enter":
            self.store()
            self.arrow("ArrowDown")
        elif key == "Control+z":
            self.draft = self.history.pop() if self.history else replace(self.draft, pointed=None)
            if self.draft.caret is None:  # An edit that began with typing had no caret before it.
                self.draft = Draft(self.draft.text, *await ui.selection(self.field))
        else:
            self.draft = self.draft.moved(key)
        is_named = key == "Enter" or "Arrow" in key
        self.scrolling = {"revealed": self.anchor} if is_named or self.shows_active() else None

    async def use_command(self, ui, step):
        steps = {"undo": self.done, "Control+z": self.done, "redo": self.undone, "Control+y": self.undone}.get(step)
        is_idle = steps == [] or (step == "redo" and self.draft)
        if is_idle and self.mark:
            return
        await (ui.click(step) if step.islower() else ui.press(step))
        self.store()
        self.command(step)
        if step == "F2":
            self.begin("editor")
        if step in RESHAPES or is_idle:
            self.scrolling = None
        elif steps is not None:
            self.scrolling = {"revealed": self.anchor, "by_least": False}
        elif step == "F2" or "Arrow" in step:
            self.scrolling = {"revealed": self.end if "Shift" in step else self.anchor}

    # The pointer

    def spot_of(self, point):
        if point in self.whole and self.layout.shows(spot := self.layout.middle(point)):
            return spot

    async def use_pointer(self, ui, verb, points):
        spots = list(map(self.spot_of, points))
        start = min(self.cell_at(points[0]))
        if not all(spots) or (self.draft and (start == self.active or verb in ("extend", "fill"))):
            return
        if verb == "fill":
            await self.do_grab(ui, "")
        else:
            if start == self.pressed:
                await ui.advance(600)  # So that it is no double click.
            self.pressed = start
            if verb == "extend":
                async with ui.holding("Shift"):
                    await ui.click(spots[0][::-1])
                self.end = start
                return
            if verb in ("click", "double"):
                await ui.click(spots[0][::-1], count=1 + (verb == "double"))
            else:
                await ui.mouse_down(spots[0][::-1])
            self.press_cell(start)
            self.held = spots[0]
        if verb in ("click", "double"):
            self.held = self.drag = None
        if verb == "double" and not self.draft:
            self.begin("editor")
        if verb in ("drag", "fill"):
            await self.over(ui, name(points[-1]))
            await self.up(ui)

    def press_cell(self, point):
        if self.draft and self.draft.awaits_reference:
            self.drag = Drag("point", point, (self.anchor, self.end))
            self.change(self.draft)
        else:
            self.store()
            self.drag, self.anchor = Drag("select", point, (self.anchor, self.end)), point
        self.reach(point)
        self.drag.reached = None

    def reach(self, point):
        self.drag.reached = point = min(self.cell_at(point))
        if self.drag.kind == "select":
            self.end = point
        elif self.drag.kind == "point":
            block = self.spanned(self.drag.start, point)
            corners = [min(block)] if block == self.cell_at(point) else [min(block), max(block)]
            self.draft = self.draft.pointing(":".join(map(name, corners)))

    async def do_grab(self, ui, _):
        *_, corner = self.layout.corners(self.selection)
        if not self.draft and self.layout.shows(corner, margin=SCROLL_BAR):
            spot = await ui.center("handle").near(corner[::-1], 12)
            await ui.mouse_down(spot)
            self.held, self.drag = (spot.y, spot.x), Drag("fill", self.anchor, (self.anchor, self.end))

    async def do_head(self, ui, label):
        axis, index = (0, int(label) - 1) if label.isdigit() else (1, ord(label) - 65)
        if index < self.size[axis]:
            await self.press_head(ui, axis, sum(self.layout.spans[axis][index]) / 2)

    async def press_head(self, ui, axis, at):
        low, high = self.layout.view[axis]
        if low + 6 < at < high - SCROLL_BAR:
            across = self.layout.view[1 - axis][0] - 7
            await ui.click(along(axis, (across, across), at)[::-1])
            self.store()
            self.select({point for point in self.whole if point[axis] == self.layout.index_at(axis, at)})

    async def over(self, ui, place):
        if not self.held:
            return
        was_scrolling = self.drag and not self.layout.shows(self.held, margin=0)
        if self.drag and (was_scrolling or not self.drag.reached):
            self.layout = await Layout.read(ui)
        if place in SIDES:
            axis, way = SIDES[place]
            spot = along(axis, self.held, self.layout.view[axis][way > 0] + (5 if way > 0 else -25))
        elif not (spot := self.spot_of(address(place))):
            return
        self.held = plus(spot, (0, 5)) if spot == self.held else spot
        await ui.hover(self.held[::-1])
        if self.drag:
            self.reach(self.drag.start if place in SIDES else address(place))
        if was_scrolling:
            self.scrolling = None
        if self.drag and place in SIDES:
            await self.expect_scrolling(ui, axis, way)

    async def expect_scrolling(self, ui, axis, way):
        before, self.scrolling = await Layout.read(ui), None
        await ui.advance(250)
        distance = before.spans[axis][0][0] - (await Layout.read(ui)).spans[axis][0][0]
        least = abs(before.room(axis, 70 * way)) - SLACK
        expect(distance * way, "the distance scrolled in 250 ms of dragging beyond the view").between(least, 130)

    async def up(self, ui):
        if not self.held:
            return
        is_scrolling = not self.layout.shows(self.held, margin=0)
        if self.drag and self.drag.kind == "fill" and (is_scrolling or not self.filling):
            await self.interrupt(ui, "Escape")
        await ui.mouse_up()
        if self.drag and self.drag.kind == "fill" and self.filling:
            self.act(self.fill, self.drag.reached)
        elif self.drag and is_scrolling:
            self.scrolling = None  # The page may still owe a frame's scrolling.
            await self.follow_pointer(ui)
        self.held = self.drag = None

    async def interrupt(self, ui, key):
        if not (self.drag and self.drag.reached) or (key[0].islower() and not key.startswith("type")):
            return
        await (ui.keys(key.removeprefix("type ")) if key.startswith("type") else ui.press(key))
        if not self.layout.shows(self.held, margin=0):
            self.scrolling = None
        if key == "Escape":
            if self.drag.kind == "point":
                self.draft = self.history.pop()
            (self.anchor, self.end), self.drag = self.drag.before, None

    @property
    def filling(self):
        is_filling = self.drag and self.drag.kind == "fill" and self.drag.reached
        return self.extended(self.drag.reached)[1] - self.selection if is_filling else set()

    async def follow_pointer(self, ui):
        """Put a drag on the cell nearest the pointer. Near an edge there are several, and the page may choose."""
        if not (self.drag and self.drag.reached):
            return
        choices = list(dict.fromkeys(product(*(self.layout.nearest(axis, self.held[axis]) for axis in (0, 1)))))
        if len(choices) > 1:
            seen = await self.read_states(ui), await ui.value("formula")
            for point in choices:
                self.reach(point)
                if seen == (self.states, self.bar):
                    return
        self.reach(choices[0])

    # The view

    async def wheel(self, ui, distance, sideways=None):
        axis, inside = int(bool(sideways)), plus([low for low, _ in self.layout.view], (200, 300))
        distance = self.layout.room(axis, float(distance))
        if self.held and not (self.drag and self.drag.reached and self.layout.shows(self.held)):
            self.scrolling = None
        elif distance:
            await ui.wheel((self.held or inside)[::-1], *along(axis, (0, 0), distance))
            await ui.advance(100)
            self.scrolling = {"distance": along(axis, (0, 0), distance)}

    async def arrive(self, ui):
        if not self.arrivals or (self.held and not self.layout.shows(self.held, margin=0)):
            self.scrolling = None
            return
        await ui.jump(self.due - ui.elapsed - 200)
        await ui.advance(400)
        row, self.due = self.arrivals.pop(0), self.due + 30_000
        place = self.splice(0, row - 1, 1, inserting=True)
        self.anchor, self.end, self.done, self.undone = place(self.anchor), place(self.end), [], []
        if self.drag:
            self.drag.start, self.drag.before = place(self.drag.start), tuple(map(place, self.drag.before))
        if self.draft:
            *self.history, self.draft = (draft.with_row_above(row) for draft in [*self.history, self.draft])
        self.scrolling = {"inserted": row - 1}

    def expect_scrolled(self, before, revealed=None, by_least=True, distance=(0, 0), inserted=99):
        for axis, kind in enumerate(["row", "column"]):
            (low, high), spans = self.layout.view[axis], self.layout.spans[axis]
            if revealed:
                start, end = self.layout.span(axis, self.cell_at(revealed))
                if end - start > high - low - SCROLL_BAR:
                    continue
                hidden = max(0, low - start, end - high)
                expect(hidden, f"how far {name(revealed)} reaches out of view").at_most(SLACK)
                if not by_least:
                    continue
            firsts = [before.index_at(axis, before.view[axis][0] + by) for by in (SLACK, -SLACK)]
            shifts = (
                spans[i + (not axis and i >= inserted)][0] - low - before.spans[axis][i][0] + before.view[axis][0]
                for i in firsts
            )
            off = min((shift + distance[axis] for shift in shifts), key=abs)
            is_flush = revealed and (start - low <= SLACK if off > 0 else high - end <= SCROLL_BAR)
            if not is_flush and self.layout.room(axis, off):
                expect(off, f"how far the first {kind} in view is from where it should be").near(0, SLACK)

    # What shows

    @property
    def bar(self):
        return self.draft.text if self.draft else self.cells.get(self.active, "")

    @property
    def shown(self):
        return self.whole - {point for merge in self.merges for point in merge - {min(merge)}}

    @property
    def states(self):
        blocks = {"aria-selected": self.selection, "data-active": {self.active}, "data-marked": self.mark or set()}
        blocks["data-filling"] = self.filling
        return {state: sorted(map(name, block & self.shown)) for state, block in blocks.items()}

    async def read_states(self, ui):
        # The editor and the heads may rightly cover a cell, so looks have a check of their own.
        targets = {state: css(f'[data-testid="cell"][{state}="true"]') for state in self.states}
        return {state: sorted(await ui.attrs(each, "data-ref", hidden=True)) for state, each in targets.items()}

    async def expect_shown(self, ui):
        uncovered = css('[data-testid="cell"]:not([data-active="true"])') if self.draft else "cell"
        shown = self.shown - ({self.active} if self.draft else set())
        for state, refs in (await self.read_states(ui)).items():
            expect(refs, f"the cells with {state}").equals(self.states[state])
        refs = await ui.attrs(uncovered, "data-ref", hidden=True)
        expect(sorted(set(refs) ^ set(map(name, shown))), "the cells that are missing or extra").equals([])
        texts, values = dict(zip(refs, await ui.texts(uncovered), strict=True)), self.values()
        for point in sorted(shown):
            expect(texts[name(point)], f"the value of {name(point)}").equals(str(values.get(point, "")))
        await ui.value("formula").equals(self.bar)
        if self.draft:
            await ui.focused_hook().equals(self.field)
            await ui.selection(self.field).equals(self.draft.selection)
        if self.shows_active():
            (top, left), (bottom, right) = self.layout.corners(self.cell_at(self.anchor))
            box = ui.box("editor" if self.draft else cell(self.active))
            await box.map(lambda box: (box.left, box.top, box.right, box.bottom)).near((left, top, right, bottom), 4)
            if self.draft:
                await ui.value("editor").equals(self.draft.text)
        if self.refused:
            await ui.text("message").is_true()

    # Seeded steps

    def steps(self, random):
        def near():
            return name((random.randrange(min(7, self.size[0])), random.randrange(min(5, self.size[1]))))

        def block():
            start = address(near())
            end = (abs(start[0] + random.randint(-2, 2)), abs(start[1] + random.randint(-1, 1)))
            return f"drag {name(start)} {name(end)}"

        def reference():
            text = near()
            return random.choice(["", "", "$"]) + text[0] + random.choice(["", "", "$"]) + text[1:]

        def formula():
            return random.choice([f"={reference()} - 1", f"=Sum({reference()}:{reference().lower()})", "7", "12"])

        while True:
            arrows = [random.choice(["", "Shift+", "Shift+"]) + random.choice(list(ARROWS)) for _ in range(3)]
            formulas = [name(point) for point, text in sorted(self.cells.items()) if is_formula(text)] or ["A1"]
            reshape, clip = random.choice(RESHAPES), random.choice(["Control+c", "Control+x"])
            yield from random.choice(
                [
                    [block(), reshape],
                    [block(), "merge", *arrows],
                    [block(), clip, block(), "Control+v"],
                    [block(), clip, f"click {near()}", random.choice([reshape, "merge"]), "Control+v"],
                    [block(), f"fill {near()}"],
                    [f"click {near()}", f"extend {near()}", f"write {formula()}"],
                    [f"draft {formula()}", random.choice([reshape, "undo", "redo", block()])],
                    ["draft =2*", f"click {near()}", f"click {near()}", random.choice(["Enter", "Escape", reshape])],
                    ["Control+z", "undo", arrows[0], random.choice(["Delete", "Escape"]), "Control+y"],
                ]
            )
            yield f"click {random.choice(formulas)}"


class InterruptedSession(Session):
    """Each kind of drag meets each kind of interruption."""

    def steps(self, random):
        def in_view():
            return name(random.choice(sorted(filter(self.spot_of, self.whole - self.cell_at(self.anchor)))))

        while True:
            start = random.choice(["select", "fill", "editor", "formula"])
            yield f"click {in_view()}"
            if start in ("editor", "formula"):
                yield from ["type =2*", f"field {start}", "End"]
            yield "grab" if start == "fill" else f"down {in_view()}"
            yield f"over {in_view()}"
            for kind in random.sample(["arrive", "wheel", "side", "key"], 2):
                if kind == "side":
                    yield f"over {random.choice(list(SIDES))}"
                    yield f"over {in_view()}"
                elif kind == "wheel":
                    yield f"wheel {random.choice([-130, 100, 170])}"
                else:
                    yield (
                        random.choice(["Delete", "Control+z", "ArrowDown", "Enter", "type 7"])
                        if kind == "key"
                        else kind
                    )
            yield from random.choice([["up"], ["Escape", "up"]])
            if self.draft:
                yield from random.choice([["type +4", "Enter"], ["Control+z", "arrive", "Enter"]])


async def play(ui, opening, *steps):
    """Open a sheet and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    session = Session(opening)
    await session.open(ui)
    await go_on(ui, session, *steps)
    return session


async def go_on(ui, session, *steps):
    for step in "; ".join(steps).split("; "):
        await session.take(ui, step)
        await session.expect_shown(ui)


async def expect_contents(ui, **contents):
    for ref, text in contents.items():
        await ui.advance(600)
        await ui.click(cell(ref))
        await ui.reading(f"the content of {ref}", ui.value("formula").read).equals(text)


def chosen(ui, **state):
    return ui.attrs(hook("cell", **state), "data-ref")


@scene(query=link(BUDGET | {"A8": "Quarterly totals", "D2": "coffee"}))
async def a_budget(ui):
    await ui.drag(cell("A8"), cell("C9"))
    await ui.click("merge")
    await ui.drag(cell("C1"), cell("C4"))


@check(critical=True)
async def formulas_and_errors(ui):
    """Formulas are worked out, and the first error in the brief's order wins, through any number of cells."""
    cells = {"A1": "4", "A2": "tea", "A3": "=2+a1 * -(1-3)-1-1", "A4": "= sum( a3:$A$1 , 2*A1,A2 )", "A5": "=-A2"}
    cells |= {"B1": "=B2", "B2": "=SUM(B1:B3)", "B3": "=A1 B2", "B4": "=B3+B1", "C1": "=1+SUM(A1:A13)", "C2": "=C1+B3"}
    await play(ui, cells | {"C3": "=a1:b2", "C4": "=SUM(A1", "C5": "=C1", "C6": "=#REF!+C6"}, "write -6; click C3")
    await ui.text(cell("A3")).equals("-12")
    await expect_contents(ui, A4="= sum( A3:$A$1 , 2*A1,A2 )", C1="=1+SUM(#REF!)")


@check(critical=True)
async def references_follow_rows_and_columns(ui):
    """Ranges grow, shrink and die with their cells, and keep their corners, spaces and $ signs."""
    cells = {"A2": "1", "A3": "2", "A4": "4", "B4": "8", "E1": "=sum( B$4:$A2 )", "F1": "=$A$3 + SUM(A3:B3)"}
    await play(ui, cells | {"G1": "=A1 B2"}, "drag C3 C4; insert-rows; click B9; insert-columns")
    await expect_contents(ui, F1="=sum( C$6:$A2 )", G1="=$A$5 + SUM(A5:C5)", H1="=A1 B2")
    await play(ui, cells, "drag C3 C2; delete-rows; click A1; delete-columns")
    await expect_contents(ui, D1="=sum( A$2:$A2 )", E1="=#REF! + SUM(#REF!)")


@check
async def size_has_limits(ui):
    """The sheet neither outgrows its limits nor vanishes, and the selection stays on it."""
    await play(
        ui,
        {"size": "B37", "A1": "=SUM(A2:B37)", "B37": "5"},
        "drag A2 B5; insert-rows; insert-columns; delete-columns; drag A2 B4; insert-rows; insert-rows; Control+z",
    )
    await play(
        ui,
        {"size": "M3", "A1": "=SUM(B2:M3)", "M3": "5"},
        "drag B2 C3; insert-columns; delete-rows; insert-columns; insert-columns; delete-rows; Control+z; Control+z",
    )


@check(critical=True)
async def cut_moves_references(ui):
    """References follow moved cells, even onto their own block, and die with overwritten ones."""
    cells = {"A1": "1", "A2": "=$A$1+A3", "A3": "4", "B1": "8"}
    cells |= {"D1": "=SUM(A2:A1)", "D2": "=SUM(A1:B2)", "D3": "=SUM(A2:A3)", "D4": "=SUM(A3:A3)", "D5": "=SUM(A3:A4)"}
    await play(ui, cells, "drag A1 A2; Control+x; drag A2 B5; Control+v; Control+v")
    await expect_contents(ui, A3="=$A$2+#REF!", D1="=SUM(A3:A2)", D2="=SUM(A1:B2)", D3="=SUM(A2:A3)", D4="=SUM(#REF!)")


@check
async def copies_shift_and_repeat(ui):
    """A copy shifts what has no $, repeats over multiples, and reads the marked block as it now is."""
    await play(
        ui,
        {"B2": "=SUM($A$3:A1)", "C2": "=$A2+D$1", "A1": "1", "A3": "2", "E4": "gone"},
        "drag B2 C3; Control+c; drag G6 D3; Control+v; click C3; write 7; drag C2 E3; Control+v; click D3",
        "click H1; Control+v; click A1; Control+v; Escape; click A9; Control+v; Control+z; Control+z",
    )
    await expect_contents(ui, F5="=SUM($A$3:E4)", G5="=$A5+H$1")


@check
async def the_mark_is_a_range(ui):
    """The clipboard's mark grows, shrinks and ends as a range would."""
    await play(
        ui,
        {"A1": "3", "A2": "1", "A3": "2", "B2": "=A2", "B3": "=A3"},
        "drag A2 B3; Control+x; click A3; insert-rows; click D5; Control+v",
        "Control+c; click D5; delete-columns; click G1; Control+v; click D1; delete-columns; Control+v",
        "Control+c; undo; Control+v",
    )


@check
async def selection_and_merged_cells(ui):
    """The selection takes in chains of merged cells, and shrinks past them again."""
    await play(
        ui,
        {"B2": "5", "C3": "6", "A1": "=B2+C3"},
        "drag C3 B2; merge; drag D3 D5; merge; drag B5 C6; merge; click B4; Shift+ArrowRight; Shift+ArrowUp",
        "Shift+ArrowRight; Shift+ArrowRight; Shift+ArrowLeft; Shift+ArrowDown; click A3; ArrowRight; ArrowRight",
        "ArrowDown; ArrowDown; click D3; extend C4; merge; Shift+ArrowUp; Control+z; click B2; write 8",
    )


@check
async def merged_cells_are_rearranged(ui):
    """Merged cells are copied, moved over themselves, stretched and shrunk, and never split by a paste."""
    await play(
        ui,
        {"B2": "=A1", "A1": "2", "H1": "=B2"},
        "drag B2 C3; merge; Control+c; drag D5 G6; Control+v; click A1; Control+v; click A6; insert-rows",
        "drag A1 C3; Control+x; click C1; Control+v; click A1; Control+c; click D2; Control+v; click A3; delete-rows",
        "click E1; delete-columns; drag A1 B1; Control+x; drag B1 B2; merge; click A9; Control+v; undo; undo",
    )


@check
async def fill_goes_four_ways(ui):
    """Fill continues series and repeats patterns in step, backwards too, and stops at merged cells."""
    cells = {"C5": "10", "C6": "7", "C7": "4", "D5": "=C5+C$1", "D6": "tea", "E5": "1", "E6": "2", "E7": "4"}
    await play(
        ui,
        cells,
        "drag C5 E7; fill A1; click D2; undo; fill G9; undo; fill H8; undo; fill A6; click C5; fill C3",
        "drag C10 D10; merge; drag C6 C7; fill C12",
    )


@check
async def idle_actions_are_no_steps(ui):
    """What changes nothing keeps the redo, and undo and redo bring back the anchor and the end."""
    await play(
        ui,
        {"A1": "1", "A2": "2", "B1": "=A1"},
        "drag C4 B3; write 5; drag B2 A1; Delete; Control+z; Shift+ArrowDown; click F5; Delete; merge",
        "click B1; write =a1; drag A1 A2; Control+x; Control+v; Control+c; Control+v; drag E5 E6; fill E8",
        "Control+y; Control+z; Control+z; Shift+ArrowLeft; Control+y",
    )


@check(query=link({"B2": "1"}))
async def the_grid_stays_put_and_shows_its_states(ui):
    """The viewport and cells have their sizes, states can be seen, and the keys work after a click beside the grid."""
    await ui.box("viewport").map(lambda box: (box.height, min(box.width, 1232))).near((480, 1232), 1)
    await ui.texts("column-head").equals(list("ABCDEFGH"))
    await ui.numbers("row-head").equals(list(range(1, 13)))
    await ui.drag(cell("B12"), cell("A1"))
    await ui.attrs("cell", "aria-selected").map(lambda states: states.count("true")).equals(24)
    corner = await ui.box(cell("B12"))
    expect((corner.width, corner.height), "a cell's size").near((100, 30), 1)
    await ui.click("delete-rows")
    await ui.text("message").is_true()
    await ui.box(cell("B12")).near(corner, 1)
    await ui.click((2, 2))
    await ui.press("ArrowUp", "Control+c", "ArrowUp")
    await chosen(ui, active=True).equals(["B10"])
    await chosen(ui, marked=True).equals(["B11"])
    await ui.mouse_down("handle")
    await ui.hover(cell("D10"))
    await chosen(ui, filling=True).same_items(["C10", "D10"])


@check(critical=True)
async def edits_start_and_end(ui):
    """Typing, F2 and clicks start an edit and carry it between the two fields, and the keys come back to the grid."""
    await play(
        ui,
        {"A1": "12", "C3": "=A1"},
        "type =3+4; Enter; F2; type no; ArrowLeft; Shift+Home; type u; Escape; double C3; type *2; field formula",
        "Home; ArrowRight; type -; field editor; End; type +1; double A1; type +1; insert-rows; type 5; Enter",
        "field formula; type 9; undo; Control+y; head C; type 8; head 4; Delete",
    )


@check
async def an_input_method_starts_an_edit(ui):
    """Text that comes without a key starts an edit, whatever was done before."""
    session = await play(ui, {"A1": "12"}, "type éa; Enter; type ü; merge; type ñ; Escape; head B; type ç; click D4")
    await ui.click((2, 2))
    await go_on(ui, session, "type ø; Enter; field formula; Escape; type å; Enter; drag B1 B2; fill B4; type ß; Enter")


@check
async def the_editor_is_a_text_field(ui):
    """In the editor the pointer places the caret and selects text, and the clipboard is the system's."""
    await play(ui, {"B2": "tea pots"}, "double B2")
    letters = await ui.box("editor")
    await ui.drag(letters.at(0.97, 0.3), letters.at(-0.5, 0.3))
    await ui.selection("editor").equals([0, 8])
    await ui.paste("=4+5*6")
    await ui.value("formula").equals("=4+5*6")
    await ui.press("Control+a", "Delete")
    await ui.keys("mmmm mmmm")
    await ui.double_click("editor", at=(0.3, 0.5))
    await ui.selection("editor").map(lambda ends: ends[1] - ends[0]).between(1, 5)
    await chosen(ui, active=True).equals(["B2"])


@check(critical=True)
async def pointing_writes_references(ui):
    """Presses and drags write references at the caret, in the middle of a formula too, and replace the last one."""
    await play(
        ui,
        {"B2": "1", "C4": "2", "E1": "4"},
        "drag B2 C3; merge; click A1; type =SUM( )*; click F5; double E1; ArrowLeft; ArrowLeft; ArrowLeft; ArrowLeft",
        "drag B2 C3; drag C4 C3; type ,; click E1; field formula; Home; ArrowRight; drag B1 D1; click E1; type +; End; click D6",
        "type =; click E1; field editor; End; click C4; type =; click E1; field formula; click C5",
    )


@check
async def an_edit_has_its_own_undo(ui):
    """Ctrl+Z takes back characters and references in turn, across both fields, and leaves the sheet's steps alone."""
    await play(
        ui,
        {"A1": "=20+1"},
        "click B1; write 4; double A1; ArrowLeft; Shift+ArrowLeft; Shift+ArrowLeft; type *; drag C2 D4; type +",
        "down E5; over E6; Escape; up; field formula; type 7; Control+z; Control+z; Control+z; Control+z; Control+z",
        "Enter; click A1; type 56; Control+z; Control+z; Control+z; Enter; Control+z",
    )


@check
async def rows_fit_their_cells(ui):
    """Long words, long numbers and merged cells show in full, and a row shrinks again when they go."""
    opening = {"A1": LONG, "D2": LONG, "A4": LONG, "B5": "unbroken" * 3, "C6": "=111111111*11111111"}
    session = await play(ui, opening, "drag A1 H1; merge; drag D2 D3; merge")
    for ref in opening:
        last = [letter for letter in await ui.letters(cell(ref)) if letter.width][-1]
        expect((await ui.box(cell(ref))).holds(last, SLACK), f"whether the last letter of {ref} is inside it").is_true()
    await go_on(ui, session, "click A4; F2; Escape; Delete; click B5; type 1; Enter")
    for ref in ("A1", "A4", "B5"):
        await ui.box(cell(ref)).map(lambda box: box.height, f"the height of {ref}").near(30, 1)


@check(viewport=NARROW)
async def a_press_lands_although_rows_move(ui):
    """A press that stores a long text selects the pressed cell alone, and rows above the view change unnoticed."""
    await play(
        ui,
        LARGE,
        f"click B2; draft {LONG}; down C7; up; Control+z; draft {LONG}; click D6; click B2; type 1; wheel 400",
        "click C17; wheel -400; click B2; F2; End; type  and several words more; wheel 290; down F14; up; Control+z",
    )


@check(critical=True, viewport=NARROW)
async def keys_scroll_by_the_least(ui):
    """Keys bring their cell just clear of the heads, from any distance, and nothing else moves the view."""
    await play(
        ui,
        LARGE,
        "drag F9 G10; merge; click E9; ArrowRight; ArrowRight; ArrowRight; Shift+ArrowRight; wheel 400; ArrowLeft",
        "ArrowUp; wheel -400 across; Shift+ArrowUp; wheel 215; Control+c; Delete; Escape; F2; wheel 400; type =",
        "wheel 400; click C22; field formula; type +; wheel 400; drag C22 D23; ArrowLeft; wheel 400; Enter",
        "wheel 400; undo; wheel 400; type 5; wheel 400; Escape; merge; head 22; head D; type é; wheel 400; ArrowLeft",
    )


@check(viewport=NARROW)
async def the_browser_does_not_scroll_to_a_far_editor(ui):
    """A key in an edit that is scrolled away leaves the view alone, or scrolls by the least and clear of the heads."""
    for field, key in [("editor", "Home"), ("editor", "Backspace"), ("editor", "PageDown"), ("formula", "Tab")]:
        session = await play(ui, LARGE, f"double B8; field {field}; End; wheel 400")
        before = session.layout
        await ui.press(key)
        await ui.advance(100)
        session.layout = await Layout.read(ui)
        if session.layout.spans != before.spans:
            (active,) = (await session.read_states(ui))["data-active"]
            session.expect_scrolled(before, revealed=address(active))


@check(viewport=NARROW)
async def heads_stay_in_front(ui):
    """The editor and the handle go under the heads, which are then pressed in their place."""
    for axis, word in enumerate(["", " across"]):
        session = await play(ui, LARGE, "click B2; type 4")
        spot = session.layout.middle((1, 1))
        await go_on(ui, session, f"wheel {spot[axis] - session.layout.view[axis][0] + 7}{word}")
        await session.press_head(ui, 1 - axis, spot[1 - axis])
        await session.expect_shown(ui)
        await go_on(ui, session, f"wheel -900{word}; click B2")
        _, corner = session.layout.corners([(1, 1)])
        await go_on(ui, session, f"wheel {corner[axis] - session.layout.view[axis][0] + 4}{word}")
        await session.press_head(ui, 1 - axis, corner[1 - axis] - 3)
        await session.expect_shown(ui)


@check(viewport=NARROW)
async def drags_scroll_and_can_be_abandoned(ui):
    """Each kind of drag scrolls from beyond the view, follows the wheel, ignores keys, and leaves no trace on Escape."""
    await play(
        ui,
        LARGE,
        "drag B8 B9; Control+c; down C6; over D7; Delete; over below; over right; Escape; over C16; up; ArrowUp",
        "drag B8 B9; grab; over B10; wheel 120; Control+v; over left; over B13; up; down D12; over above; up; F2",
        "type =; down E9; over E10; type 7; Enter; wheel 170; over right; Escape; up; type 1+; drag F13 F14; down G13",
        "over below; Escape; up; Enter",
    )


@check(viewport=NARROW)
async def the_colleague_leaves_an_edit_alone(ui):
    """An edit keeps its cell, references, caret, selected text and undo when a row arrives."""
    await play(
        ui,
        LARGE | {"colleague": "2,1,3,11,1", "C9": "=B9+$B$8*B7+20"},
        "double C9; Shift+ArrowLeft; arrive; Shift+ArrowLeft; type SUM(; click A9; arrive; drag A8 B9; type ,",
        "field formula; End; click D9; arrive; Control+z; Control+z; arrive; type ); Enter; Control+z; F2; type *2",
        "arrive; Control+z; Control+z; Enter",
    )


@check(viewport=NARROW)
async def the_colleague_leaves_drags_and_the_view_alone(ui):
    """The view, the mark and each kind of drag stay with their cells, as does what Escape brings back."""
    await play(
        ui,
        LARGE | {"colleague": "1,3,11,9,12,10,2"},
        "drag B8 B9; Control+x; arrive; wheel 130; arrive; down C12; arrive; up; drag B10 B12; down E12; over F13",
        "arrive; Escape; up; grab; over B15; arrive; up; Control+z; Control+z; click A10; type =B14+; down C11",
        "over D13; arrive; Escape; up; type 1; wheel 400; arrive; Enter",
    )


@check
async def dense_formulas_stay_quick(ui):
    """A sheet in which each formula sums all the rows above it is worked out, and a cycle through it is found."""
    cells = {name((row, col)): f"=SUM(A1:H{row})" for row in range(1, 12) for col in range(8)}
    await play(ui, cells | {"A1": "1"}, "write =C9; Control+z; click A2; delete-rows")


@check(critical=True)
async def a_long_session(ui):
    """Seeded edits, pastes, merges, fills and undos agree with the rules at every step."""
    await play_against(ui, partial(Session, BUDGET), steps=60, seed=1)


@check(viewport=NARROW)
async def an_interrupted_session(ui):
    """Seeded drags, interrupted by keys, scrolling and the colleague, agree with the rules at every step."""
    opening = LARGE | {"colleague": "2,9,5,12,1,8,15,3,10,6,4,11"}
    await play_against(ui, partial(InterruptedSession, opening), steps=60, seed=2)
