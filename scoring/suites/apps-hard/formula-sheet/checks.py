import re
from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import pairwise, product
from urllib.parse import urlencode

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

REFERENCE = re.compile(r"\$?[A-Z]\$?\d+(?::\$?[A-Z]\$?\d+)?", re.IGNORECASE)
ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
RESHAPES = ["insert-rows", "delete-rows", "insert-columns", "delete-columns"]
ERRORS = ["#CYCLE!", "#ERROR!", "#REF!"]
# The only contents that these checks use from outside the language.
MALFORMED = ("=A1 B2", "=a1:b2", "=SUM(A1", "=1+")
BUDGET = {
    **{"A1": "3", "A2": "5", "A3": "-2", "A4": "9", "B1": "8", "B2": "tea", "B3": "1", "B4": "4"},
    **{"C1": "=A1*2 + $B1", "C2": "=sum( A$1:A2 )", "C3": "=$A$3-B3", "C4": "=SUM(B4:$A3)", "D2": "=A1 B2"},
    **{"A6": "=SUM(A1:A4)", "B6": "=SUM(B$4:B1, C1)", "D5": "=SUM(A2:C2)", "E1": "=SUM(C3:A4)-A6", "E4": "=-(C2+B4)"},
}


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
    return text.startswith("=") and text not in MALFORMED


def cell(point):
    return hook("cell", ref=point if isinstance(point, str) else name(point))


def link(cells):
    return "?" + urlencode(cells)


class Refused(Exception):
    pass


class Sheet(Rules):
    """The brief's rules. A step is a key, a button, or a verb with its addresses or text, such as "drag A1 B2"."""

    def __init__(self, cells):
        self.opening, self.size, self.merges = cells, (12, 8), set()
        self.cells = {address(key): self.copied(text, (0, 0)) for key, text in cells.items()}
        self.anchor = self.end = (0, 0)
        self.mark, self.cutting, self.refused = None, False, False
        self.draft = self.pointed = None
        self.done, self.undone = [], []

    @property
    def whole(self):
        return around([(0, 0), minus(self.size, (1, 1))])

    @property
    def selection(self):
        return self.spanned(self.anchor, self.end)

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
        def replace(match):
            written = match[0].split(":")
            fixed = [("$" in corner[1:], corner[0] == "$") for corner in written]
            corners = change([address(corner) for corner in written], fixed)
            if not corners or not all(0 <= row < self.size[0] and 0 <= col < self.size[1] for row, col in corners):
                return "#REF!"
            pairs = zip(corners, fixed, strict=True)
            return ":".join(f"{'$' * at[1]}{chr(65 + col)}{'$' * at[0]}{row + 1}" for (row, col), at in pairs)

        return REFERENCE.sub(replace, text) if is_formula(text) else text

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
                return "#ERROR!" if text in MALFORMED else int(text) if is_number(text) else text
            if point not in known:
                known[point] = "#CYCLE!"
                used = [[value(at) for at in around(map(address, ref.split(":")))] for ref in REFERENCE.findall(text)]
                errors = [error for error in ERRORS if error in text or any(error in found for found in used)]
                totals = (f"({sum(each for each in found if isinstance(each, int))})" for found in used)
                arithmetic = REFERENCE.sub(lambda _: next(totals), text[1:].upper())
                known[point] = errors[0] if errors else eval(arithmetic, {"SUM": lambda *terms: sum(terms)})
            return known[point]

        return {point: value(point) for point in self.cells}

    def reshape(self, button):
        axis, inserting, block = int("columns" in button), "insert" in button, self.selection
        at, count = min(block)[axis], extent(block)[axis]
        lines = list(range(self.size[axis]))
        lines[at : at if inserting else at + count] = [None] * count if inserting else []
        if not 1 <= len(lines) <= (18, 12)[axis]:
            raise Refused

        def place(point):
            return along(axis, point, lines.index(point[axis])) if point[axis] in lines else None

        def follow(old):
            survivors = set(map(place, old)) - {None}
            return around(survivors) if survivors else None

        self.size = along(axis, self.size, len(lines))
        self.rearrange(place, follow)
        self.merges = {merge for merge in map(follow, self.merges) if merge and len(merge) > 1}
        self.anchor = self.end = min(self.cell_at(along(axis, min(block), min(at, len(lines) - 1))))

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

    def sort(self):
        block, values = self.selection, self.values()
        if any(merge & block for merge in self.merges):
            raise Refused
        keys = {row: values.get((row, self.anchor[1])) for row, _ in sorted(block)}
        order = sorted(keys, key=lambda row: keys[row] if isinstance(keys[row], int) else float("inf"))
        self.move({(row, col): (min(keys) + order.index(row), col) for row, col in block})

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

    def store(self):
        if self.draft is not None:
            self.act(self.cells.update, {min(self.cell_at(self.anchor)): self.copied(self.draft, (0, 0))})
        self.draft = self.pointed = None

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

    def point_at(self, start, end):
        if self.pointed or (self.draft and re.fullmatch(r"=(.*[-+*(,])? *", self.draft)):
            block, self.pointed = self.spanned(start, end), self.pointed or self.draft
            corners = [min(block)] if block == self.cell_at(start) else [min(block), max(block)]
            self.draft = self.pointed + ":".join(map(name, corners))
        else:
            self.store()
            self.anchor, self.end = start, end

    def command(self, step):
        if step in ("undo", "Control+z"):
            self.travel(self.done, self.undone, 0)
        elif step in ("redo", "Control+y"):
            self.travel(self.undone, self.done, 1)
        elif step in RESHAPES:
            self.act(self.reshape, step)
        elif step in ("merge", "sort"):
            self.act(getattr(self, step))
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

    async def open(self, ui):
        ui.settle_ms = 600  # So that two clicks on one cell are no double click.
        await ui.goto(link(self.opening))

    async def take(self, ui, step):
        verb, _, rest = step.partition(" ")
        self.refused = False
        idle = {
            "undo": not self.done,
            "Control+z": not self.done,
            "redo": not self.undone,
            "Control+y": not self.undone,
        }
        if self.mark and (idle.get(step) or (step == "redo" and self.draft is not None)):
            return  # Whether an undo or redo that has nothing to do ends the mark is left open.
        if verb in ("write", "draft"):
            await ui.fill("formula", rest)
            self.draft, self.pointed = rest, None
            if verb == "write":
                await self.take(ui, "Enter")
        elif rest:
            points = [min(self.cell_at(address(text))) for text in rest.split()]
            if self.whole.issuperset(points):
                await self.use_pointer(ui, verb, points[0], points[-1])
        elif step.islower():
            await ui.click(step)
            self.store()
            self.command(step)
        elif self.draft is None:
            if step != "Enter":
                await ui.press(step)
                self.command(step)
        elif step == "Escape":
            await ui.press(step)
            self.draft = self.pointed = None
        elif step == "Enter":
            await ui.press(step)
            self.store()
            self.arrow("ArrowDown")

    async def use_pointer(self, ui, verb, start, end):
        if verb == "click":
            await ui.click(cell(start))
            self.point_at(start, start)
        elif verb == "drag":
            await ui.drag(cell(start), cell(end), steps=1)
            self.point_at(start, end)
        elif verb == "extend" and self.draft is None:
            async with ui.holding("Shift"):
                await ui.click(cell(end))
            self.end = end
        elif verb == "fill" and self.draft is None and end not in self.selection:
            await ui.drag("handle", cell(end), steps=1)
            self.act(self.fill, end)

    async def expect_shown(self, ui):
        shown = self.whole - {point for merge in self.merges for point in merge - {min(merge)}}
        refs = await ui.attrs("cell", "data-ref")
        expect(sorted(set(refs) ^ set(map(name, shown))), "the cells that are missing or extra").equals([])
        texts = {ref: text for ref, text in zip(refs, await ui.texts("cell"), strict=True) if text}
        values = {name(point): str(value) for point, value in self.values().items()}
        for ref in sorted(texts | values):
            expect(texts.get(ref, ""), f"the value of {ref}").equals(values.get(ref, ""))
        selected = [ref for ref, on in zip(refs, await ui.attrs("cell", "aria-selected"), strict=True) if on == "true"]
        expect(sorted(selected), "the selected cells").same_items([name(point) for point in self.selection & shown])
        active = min(self.cell_at(self.anchor))
        await ui.attrs(hook("cell", active=True), "data-ref").equals([name(active)])
        await ui.attrs(hook("cell", marked=True), "data-ref").same_items(list(map(name, shown & (self.mark or set()))))
        await ui.value("formula").equals(self.cells.get(active, "") if self.draft is None else self.draft)
        if self.refused:
            await ui.text("message").is_true()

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
                    [block(), clip, f"click {near()}", random.choice([reshape, "sort", "merge"]), "Control+v"],
                    [block(), f"fill {near()}"],
                    [f"click {near()}", f"extend {near()}", "sort"],
                    [f"click {near()}", f"write {formula()}"],
                    [f"draft {formula()}", random.choice([reshape, "undo", "redo", block()])],
                    ["draft =2*", f"click {near()}", f"click {near()}", random.choice(["Enter", "Escape", reshape])],
                    ["Control+z", "undo", arrows[0], random.choice(["Delete", "Escape"]), "Control+y"],
                ]
            )
            yield f"click {random.choice(formulas)}"


async def play(ui, cells, *steps):
    """Open a sheet and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    sheet = Sheet(cells)
    await sheet.open(ui)
    for step in "; ".join(steps).split("; "):
        await sheet.take(ui, step)
        await sheet.expect_shown(ui)


async def expect_contents(ui, **contents):
    for ref, text in contents.items():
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
        {"A1": "=SUM(B2:H12)", "H12": "5"},
        "drag B2 F8; insert-rows; insert-columns; drag B2 E7; insert-columns; drag B2 B7; insert-rows; insert-rows",
        "drag K17 L18; delete-rows; delete-columns; drag A1 A16; delete-rows; Control+z; Control+z; Control+z",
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
    """The clipboard's mark grows, shrinks, follows a sort and ends as a range would."""
    await play(
        ui,
        {"A1": "3", "A2": "1", "A3": "2", "B2": "=A2", "B3": "=A3"},
        "drag A2 B3; Control+x; drag A1 B3; sort; click A2; insert-rows; click D5; Control+v",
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
    await (
        ui.box(cell("B2"))
        .map(lambda box: (box.right, box.bottom))
        .near(((await ui.box(cell("C4"))).right, (await ui.box(cell("A3"))).bottom), 3)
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
        "drag C10 D10; merge; drag C6 C7; fill C12; sort; drag C7 C10; sort",
    )


@check(query=link({"B2": "1", "B3": "3"}))
async def drags_leave_the_grid(ui):
    """Drags go on outside the cells, fill shows its reach, and Escape abandons it and nothing else."""
    await ui.drag(cell("B2"), cell("B3"))
    await ui.press("Control+c")
    await ui.mouse_down("handle")
    await ui.hover(cell("C5"), steps=3)
    await chosen(ui, filling=True).same_items(["B4", "B5"])
    await ui.hover(((await ui.center(cell("B1"))).x, 2))
    await chosen(ui, filling=True).equals(["B1"])
    await ui.press("Escape")
    await ui.hover(cell("B7"))
    await chosen(ui, filling=True).equals([])
    await ui.mouse_up()
    await ui.text(cell("B4")).equals("")
    await ui.drag("handle", "undo")
    await ui.press("Escape")
    await ui.drag(cell("C3"), (1, 1))
    await ui.press("Control+c")
    await chosen(ui, marked=True).same_items([column + row for column in "ABC" for row in "123"])
    await ui.hover(cell("E5"))
    await ui.press("ArrowDown")
    await chosen(ui, active=True).equals(["C4"])


@check
async def sort_moves_cells(ui):
    """A sort is a move: references follow the rows that stay together."""
    cells = {"B1": "9", "B2": "tea", "B3": "=0-1", "B4": "2", "B6": "2", "A3": "=B3*2", "A6": "x", "C1": "=B1"}
    cells |= {"E1": "=SUM(A3:B4)", "E2": "=SUM(B1:B3)", "E3": "=SUM(A4:C4)"}
    await play(ui, cells, "drag B6 A1; sort; sort; undo; redo")
    await expect_contents(ui, A1="=B1*2", C1="=B4", E1="=SUM(A1:B2)", E2="=SUM(B1:B3)", E3="=SUM(A4:C4)")


@check(query=link({"A1": "12", "C3": "=A1"}))
async def edits_start_and_end(ui):
    """Typing, F2 and a double click start an edit, and the keys come back to the grid after it."""
    await ui.keys("=3+4")
    await ui.press("Enter", "F2")
    await ui.keys("no")
    await ui.press("ArrowLeft", "Backspace", "Escape")
    await ui.value("formula").equals("")
    await ui.double_click(cell("C3"))
    await ui.keys("*2")
    await ui.double_click(cell("A1"))
    await ui.text(cell("C3")).equals("14")
    await ui.keys("+1")
    await ui.click("insert-rows")
    await ui.text(cell("C4")).equals("16")
    await ui.keys("5")
    await ui.press("Enter", "F2")
    await ui.keys("0")
    await ui.click("undo")
    await ui.value("formula").equals("=3+4+1")
    await ui.press("Control+y")
    await ui.texts(cell("A1")).equals(["5"])
    await ui.text(cell("C4")).equals("34")


@check(query=link({"B2": "1", "C4": "2", "E1": "4"}))
async def pointing_writes_references(ui):
    """Presses and drags write references at the caret, in the middle of a formula too, and replace the last one."""
    await ui.drag(cell("B2"), cell("C3"))
    await ui.click("merge")
    await ui.click(cell("A1"))
    await ui.keys("=SUM( )*")
    await ui.click(cell("F5"))
    await ui.click(cell("E1"))
    await ui.press("ArrowLeft", times=4)
    await ui.drag(cell("B2"), cell("B2"), at=(0.2, 0.2), to_at=(0.8, 0.8))
    await ui.value("formula").equals("=SUM( B2)*E1")
    await ui.drag(cell("C4"), cell("B2"), to_at=(0.8, 0.8))
    await ui.keys(",")
    await ui.drag(cell("B1"), (1, 1))
    await ui.click(cell("E1"))
    await ui.value("formula").equals("=SUM( B2:C4,E1)*E1")
    await chosen(ui, active=True).equals(["A1"])
    await ui.press("End")
    await ui.click(cell("D6"))
    await ui.text(cell("A1")).equals("28")
    await chosen(ui, active=True).equals(["D6"])
    await ui.keys("=")
    await ui.click(cell("E1"))
    await ui.click("formula", at=(0.9, 0.5))
    await ui.click(cell("C4"))
    await ui.text(cell("D6")).equals("4")


@check
async def idle_actions_are_no_steps(ui):
    """What changes nothing keeps the redo, and undo and redo bring back the anchor and the end."""
    await play(
        ui,
        {"A1": "1", "A2": "2", "B1": "=A1"},
        "drag C4 B3; write 5; drag B2 A1; Delete; Control+z; Shift+ArrowDown; click F5; Delete; merge",
        "click B1; write =a1; drag A1 A2; sort; Control+x; Control+v; Control+c; Control+v; drag E5 E6; fill E8",
        "Control+y; Control+z; Control+z; Shift+ArrowLeft; Control+y",
    )


@check
async def the_grid_stays_put_and_keeps_the_keys(ui):
    """The handle follows the selection, a message shifts nothing, and the keys work after a click beside the grid."""
    await ui.drag(cell("B12"), cell("A1"))
    corner = await ui.box(cell("B12"))
    await ui.center("handle").near((corner.right, corner.bottom), 12)
    await ui.click("delete-rows")
    await ui.text("message").is_true()
    await ui.box(cell("B12")).near(corner, 1)
    await ui.click((2, 2))
    await ui.press("ArrowUp")
    await chosen(ui, active=True).equals(["B11"])


@check
async def dense_formulas_stay_quick(ui):
    """A sheet in which each formula sums all the rows above it is worked out, and a cycle through it is found."""
    cells = {name((row, col)): f"=SUM(A1:H{row})" for row in range(1, 12) for col in range(8)}
    await play(ui, cells | {"A1": "1"}, "write =C9; Control+z; click A2; delete-rows")


@check(critical=True)
async def a_long_session(ui):
    """Seeded edits, pastes, merges, fills, sorts and undos agree with the rules at every step."""
    await play_against(ui, partial(Sheet, BUDGET), steps=90, seed=1)


@check
async def another_long_session(ui):
    """A second seeded session agrees with the rules at every step."""
    await play_against(ui, partial(Sheet, BUDGET), steps=90, seed=2)
