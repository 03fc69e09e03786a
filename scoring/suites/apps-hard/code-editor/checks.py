import json
import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby
from urllib.parse import quote

from scoring.browser.checks import check, expect, hook, region, scene
from scoring.browser.sequences import Rules, play_against

PAIRS = {"(": ")", "[": "]", "{": "}"}
PROGRAM = """\
def sum(a) {
    for (x in a) {
        if (x) {
            n = n + x

            m[x] = []
        }
      }
    log(n)
}

let a = [
    x,
  n
]
sum(a)"""
NEST = "a\n    b\n        c\n    d\ne\n    f\ng"
CLASS = [
    "class {}",
    "    def a",
    "        if b",
    "            while c",
    *[" " * 16 + "body"] * 8,
    "        tail",
    "    end",
]
# Six classes of 14 lines.
LONG = "\n".join("\n".join(CLASS).format(name) for name in "ABCDEF")
VIEW = region("view")
# Outside changes are so far apart that each comes only when a check waits for it.
CHANGE_MS = 1_000_000
CLICKS = ("click", "add", "extend")
ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
MOVES = [*ARROWS, "Home", "End"]
EXTEND = [f"Shift+{key}" for key in MOVES]
ADD = ["Control+Alt+ArrowDown", "Control+Alt+ArrowUp", "Control+d", "add"]
TYPING = [*"xn (]{", "Backspace", "Backspace", "Delete", "Enter", "Enter"]
WHOLE_LINES = ["Tab", "Shift+Tab", *["Alt+ArrowUp", "Alt+ArrowDown"] * 2]
FOLDING = ["Control+[", "Control+[", "toggle", "toggle", "Control+]"]
UNDO, REDO = "Control+z", "Control+y"


@dataclass(frozen=True)
class Cursor:
    """Its ends are (row, col) pairs."""

    anchor: tuple
    head: tuple
    goal: int | None = None

    @property
    def start(self):
        return min(self.anchor, self.head)

    @property
    def end(self):
        return max(self.anchor, self.head)

    @property
    def empty(self):
        return self.anchor == self.head


class Text:
    """The brief's rules. Each line has an id for as long as it is the same line; a fold is its header's and block's ids."""

    def __init__(self, text, changes=()):
        self.changes, self.changed = changes, 0
        self.notes, self.noting = {}, None
        self.new_ids = count()
        self.lines = text.split("\n")
        self.ids = [next(self.new_ids) for _ in self.lines]
        self.cursors, self.folds = [Cursor((0, 0), (0, 0))], {}
        self.past, self.future, self.joinable = [], [], None

    @property
    def text(self):
        return "\n".join(self.lines)

    def offset(self, place):
        return sum(len(line) + 1 for line in self.lines[: place[0]]) + place[1]

    def place(self, offset):
        before = self.text[:offset].split("\n")
        return len(before) - 1, len(before[-1])

    def end_of(self, row):
        return row, len(self.lines[row])

    def indent(self, row):
        return len(self.lines[row]) - len(self.lines[row].lstrip())

    def block(self, row):
        last = row
        for below in range(row + 1, len(self.lines)):
            if self.lines[row].strip() and self.lines[below].strip():
                if self.indent(below) <= self.indent(row):
                    break
                last = below
        return range(row + 1, last + 1)

    def block_ids(self, row):
        return [self.ids[below] for below in self.block(row)]

    def headers_over(self, row):
        return [header for header in range(row) if row in self.block(header)]

    def hiders(self, row):
        return [header for header in range(row) if self.ids[header] in self.folds and row in self.block(header)]

    def shown(self):
        return [row for row in range(len(self.lines)) if not self.hiders(row)]

    def headers(self):
        return [row for row in self.shown() if self.block(row)]

    def unit(self, row):
        """The shown line at or above a row, with all that it hides."""
        top = (self.hiders(row) or [row])[0]
        return [top, *(self.block(top) if self.ids[top] in self.folds else [])]

    def neighbour(self, row, direction):
        shown = self.shown()
        index = shown.index(row) + direction
        return shown[index] if 0 <= index < len(shown) else None

    def do(self, step):
        before = self.lines, self.ids, self.cursors
        name, *arguments = [step] if len(step) == 1 else step.split(" ")
        if name == "wait":
            self.joinable = None
            return
        if name != "change":
            self.leave_note()
        self.dispatch(name, *arguments)
        if not re.fullmatch(r"change|(Shift\+|Control\+Alt\+)?Arrow(Up|Down)", name):
            self.cursors = [replace(cursor, goal=None) for cursor in self.cursors]
        self.restore_invariants()
        is_step = self.lines != before[0] and name not in (UNDO, REDO)
        kind = "typing" if len(name) == 1 else name
        if is_step:
            first = self.past.pop()[0] if kind == self.joinable else before
            self.past, self.future = [*self.past, (first, (self.lines, self.ids, self.cursors))], []
        self.joinable = kind if is_step and kind == "typing" else None

    def restore_invariants(self):
        rows = {line_id: row for row, line_id in enumerate(self.ids)}
        self.folds = {top: ids for top, ids in self.folds.items() if top in rows and self.block_ids(rows[top]) == ids}
        self.notes = {line_id: note for line_id, note in self.notes.items() if line_id in rows}
        self.noting = self.noting if self.noting in rows else None
        kept = []
        for cursor in sorted(self.cursors, key=lambda each: (each.start, each.end)):
            last = kept[-1] if kept else None
            if last and (cursor.start < last.end or (cursor.start == last.end and (last.empty or cursor.empty))):
                ends = [last.start, max(last.end, cursor.end)]
                backward = last.head == last.start and cursor.head == cursor.start
                kept[-1] = Cursor(*sorted(ends, reverse=backward))
            else:
                kept.append(cursor)
        self.cursors = kept
        for row, _ in [place for cursor in kept for place in (cursor.anchor, cursor.head)]:
            for header in self.hiders(row):
                del self.folds[self.ids[header]]

    def dispatch(self, name, *arguments):
        direction = -1 if name.endswith("Up") else 1
        if len(name) == 1 or name in ("Backspace", "Delete", "Enter"):
            self.edit([self.plan(cursor, name) for cursor in self.cursors])
        elif name in MOVES + EXTEND:
            self.cursors = [self.moved(cursor, name.removeprefix("Shift+"), name in EXTEND) for cursor in self.cursors]
        elif name.startswith("Control+Alt"):
            edge = self.cursors[0 if direction < 0 else -1]
            if self.neighbour(edge.head[0], direction) is not None:
                self.cursors = [*self.cursors, self.moved(edge, name.removeprefix("Control+Alt+"), False)]
        elif name.startswith("Alt"):
            self.move_lines(direction)
        elif name in CLICKS:
            self.click(name, self.target(*arguments))
        else:
            {
                "Control+d": self.select_next,
                "Control+a": lambda: self.select(Cursor((0, 0), self.end_of(len(self.lines) - 1))),
                "Escape": lambda: self.select(Cursor(self.cursors[0].head, self.cursors[0].head)),
                "Tab": lambda: self.shift_lines(lambda width: width // 4 * 4 + 4),
                "Shift+Tab": lambda: self.shift_lines(lambda width: max(width - 1, 0) // 4 * 4),
                "Control+[": self.fold_heads,
                "Control+]": lambda: [self.folds.pop(self.ids[cursor.head[0]], None) for cursor in self.cursors],
                UNDO: lambda: self.travel(self.past, self.future, 0),
                REDO: lambda: self.travel(self.future, self.past, 1),
                "toggle": self.toggle,
                "paste": self.paste,
                "note": self.write_note,
                "change": self.change,
            }[name](*arguments)

    def select(self, *cursors):
        self.cursors = list(cursors)

    def write_note(self, typed=""):
        self.noting = self.ids[self.cursors[0].head[0]]
        self.notes = self.notes | {self.noting: self.notes.get(self.noting, "") + typed}

    def leave_note(self):
        self.notes, self.noting = {line_id: note for line_id, note in self.notes.items() if note}, None

    def can_change(self):
        row, remove, _ = self.changes[self.changed] if self.changed < len(self.changes) else (len(self.lines), 0, [])
        return row + max(remove, 1) <= len(self.lines) and remove < len(self.lines)

    def change(self):
        row, remove, insert = self.changes[self.changed]
        self.lines = [*self.lines[:row], *insert, *self.lines[row + remove :]]
        self.ids = [*self.ids[:row], *(next(self.new_ids) for _ in insert), *self.ids[row + remove :]]
        self.changed += 1

        def follow(place):
            if row <= place[0] < row + remove:
                return min((row + len(insert), 0), self.end_of(len(self.lines) - 1))
            return place if place[0] < row else (place[0] + len(insert) - remove, place[1])

        self.cursors = [
            Cursor(follow(each.anchor), follow(each.head), each.head[1] if each.goal is None else each.goal)
            for each in self.cursors
        ]

    def target(self, row, col):
        """The nearest shown place, since a click must be possible in any state."""
        row = max(shown for shown in self.shown() if shown <= int(row))
        return row, min(int(col), len(self.lines[row]))

    def header_near(self, row):
        return min(self.headers(), key=lambda header: abs(header - int(row)), default=None)

    def click(self, name, place):
        others = self.cursors if name == "add" else []
        self.select(*others, Cursor(self.cursors[0].anchor if name == "extend" else place, place))

    def travel(self, source, sink, side):
        if source:
            sink.append(source.pop())
            self.lines, self.ids, self.cursors = sink[-1][side]

    def moved(self, cursor, key, extend):
        (row, col), head, goal = cursor.head, cursor.head, None
        other = self.neighbour(row, -1 if key in ("ArrowUp", "ArrowLeft") else 1)
        if key in ("ArrowUp", "ArrowDown"):
            goal = col if cursor.goal is None else cursor.goal
            head = head if other is None else min((other, goal), self.end_of(other))
        elif key in ("Home", "End"):
            head = self.end_of(row) if key == "End" else (row, 0 if col == self.indent(row) else self.indent(row))
        elif not (extend or cursor.empty):
            head = cursor.start if key == "ArrowLeft" else cursor.end
        elif key == "ArrowLeft":
            head = (row, col - 1) if col else head if other is None else self.end_of(other)
        else:
            head = (row, col + 1) if head < self.end_of(row) else head if other is None else (other, 0)
        return Cursor(cursor.anchor if extend else head, head, goal)

    def word_at(self, place):
        row, col = place
        words = [found.span() for found in re.finditer(r"\w+", self.lines[row]) if found.start() <= col <= found.end()]
        return Cursor(*[(row, edge) for edge in (words or [(col, col)])[0]])

    def select_next(self):
        if any(cursor.empty for cursor in self.cursors):
            return self.select(*[self.word_at(cursor.head) if cursor.empty else cursor for cursor in self.cursors])
        spans = [(self.offset(cursor.start), self.offset(cursor.end)) for cursor in self.cursors]
        wanted = self.text[slice(*spans[-1])]
        for start in [*range(spans[-1][1], len(self.text)), *range(spans[-1][1])]:
            end = start + len(wanted)
            if self.text[start:end] == wanted and not any(start < high and low < end for low, high in spans):
                return self.select(*self.cursors, Cursor(self.place(start), self.place(end)))

    def plan(self, cursor, key):
        """What to delete, and what to insert where. In that, \\0 marks the anchor and \\1 the head."""
        (row, col), start, end = cursor.start, self.offset(cursor.start), self.offset(cursor.end)
        if key == "Enter":
            return range(start, end), [(end, "\n" + " " * min(col, self.indent(row)) + "\0\1")]
        if key in PAIRS and not cursor.empty:
            first, last = "\0\1" if cursor.head == cursor.end else "\1\0"
            return [], [(start, key + first), (end, last + PAIRS[key])]
        if len(key) == 1 or not cursor.empty:
            return range(start, end), [(end, key * (len(key) == 1) + "\0\1")]
        return [end if key == "Delete" else start - 1], [(end, "\0\1")]

    def paste(self, pasted):
        spans = [range(self.offset(cursor.start), self.offset(cursor.end)) for cursor in self.cursors]
        self.edit([(span, [(span.stop, pasted.replace("/", "\n") + "\0\1")]) for span in spans])

    def edit(self, plans):
        deleted = {offset for offsets, _ in plans for offset in offsets}
        inserts = [insert for _, each in plans for insert in each]
        broken = {self.place(offset)[0] for offset, text in inserts if "\n" in text}
        for offset in deleted:
            if offset >= 0 and self.text[offset : offset + 1] == "\n":
                broken |= {self.place(offset)[0], self.place(offset)[0] + 1}
        marked, row, ids = "", 0, {0: self.ids[0]} if 0 not in broken else {}
        for offset, letter in enumerate([*self.text, ""]):
            marked += "".join(text for at, text in inserts if at == offset) + letter * (offset not in deleted)
            if letter == "\n" and (row := row + 1) not in broken:
                ids[marked.count("\n")] = self.ids[row]
        self.lines = re.sub("[\0\1]", "", marked).split("\n")
        self.ids = [ids[row] if row in ids else next(self.new_ids) for row in range(len(self.lines))]
        marks = [(found[0], self.place(found.start() - n)) for n, found in enumerate(re.finditer("[\0\1]", marked))]
        self.cursors = [Cursor(*[place for _, place in sorted(marks[n : n + 2])]) for n in range(0, len(marks), 2)]

    def spills(self, cursor):
        return cursor.end[0] > cursor.start[0] and cursor.end[1] == 0

    def touched(self, cursor):
        return range(cursor.start[0], self.unit(cursor.end[0] - self.spills(cursor))[-1] + 1)

    def runs(self):
        rows = {row for cursor in self.cursors for row in self.touched(cursor)}
        return [list(run) for inside, run in groupby(range(len(self.lines)), rows.__contains__) if inside]

    def shift_lines(self, widen):
        change = {row: widen(self.indent(row)) - self.indent(row) for run in self.runs() for row in run}
        self.lines = [" " * (self.indent(r) + change.get(r, 0)) + line.lstrip() for r, line in enumerate(self.lines)]
        self.cursors = [
            Cursor(*[(row, max(col + change.get(row, 0), 0)) for row, col in (cursor.anchor, cursor.head)])
            for cursor in self.cursors
        ]

    def rearrange(self, order):
        """`order` lists old rows."""
        new_row, lines = {old: new for new, old in enumerate(order)}, [self.lines[old] for old in order]

        def follow(cursor, place):
            if self.spills(cursor) and place == cursor.end:
                return min((new_row[place[0] - 1] + 1, 0), (len(lines) - 1, len(lines[-1])))
            return new_row[place[0]], place[1]

        self.cursors = [Cursor(follow(cursor, cursor.anchor), follow(cursor, cursor.head)) for cursor in self.cursors]
        self.ids = [self.ids[old] for old in order]
        self.lines = lines

    def move_lines(self, direction):
        order = list(range(len(self.lines)))
        for run in self.runs():
            beside = run[0] - 1 if direction < 0 else run[-1] + 1
            if not 0 <= beside < len(order):
                return
            swapped = run + self.unit(beside) if direction < 0 else self.unit(beside) + run
            order[min(swapped) : max(swapped) + 1] = swapped
        self.rearrange(order)

    def fold(self, rows):
        self.folds |= {self.ids[row]: self.block_ids(row) for row in rows}

        def out(place):
            return self.end_of(self.unit(place[0])[0]) if self.hiders(place[0]) else place

        self.cursors = [Cursor(out(cursor.anchor), out(cursor.head)) for cursor in self.cursors]

    def fold_heads(self):
        unfolded = [row for row in self.headers() if self.ids[row] not in self.folds]
        around = [[row for row in unfolded if cursor.head[0] in (row, *self.block(row))] for cursor in self.cursors]
        self.fold([rows[-1] for rows in around if rows])

    def toggle(self, row):
        if (row := self.header_near(row)) is not None and not self.folds.pop(self.ids[row], None):
            self.fold([row])


def line(row):
    return hook("line", row=row)


async def point_at(ui, row, col, text):
    """A point a little to the right of a gap between characters."""
    if not text:
        return (await ui.box(line(row))).at(0.5, 0.5)
    return (await ui.box(line(row) / "code")).at((col + 0.3) / len(text), 0.5)


async def scroll(ui, distance, place=None):
    """A turn of the wheel reaches the page in real time, so wait until it has."""
    before = await ui.box(line(0))
    await ui.wheel(place or (await ui.box(VIEW)).at(0.9, 0.7), distance)
    for _ in range(100):
        if await ui.box(line(0)) != before:
            return
        await ui.advance(0)
    await ui.box(line(0)).differs_from(before)


async def scroll_to_top(ui, row, share=0.5):
    """Scroll until this share of a line is above the view."""
    await scroll(ui, (await ui.box(line(row))).at(0, share).y - (await ui.box(VIEW)).top)


async def clear_part(ui):
    """The view below the pinned headers."""
    view = await ui.box(VIEW)
    top = max([view.top, *(box.bottom for box in await ui.boxes("pinned"))])
    return view._replace(top=top, height=view.bottom - top)


async def bring_into_view(ui, row):
    clear, middle = await clear_part(ui), (await ui.center(line(row))).y
    if not clear.top + 6 < middle < clear.bottom - 6:
        await scroll(ui, middle - clear.center.y)


async def expect_caret_clear(ui, target="caret"):
    clear, toggle = await clear_part(ui), await ui.box("fold")
    if toggle.right < clear.center.x:
        clear = clear._replace(left=toggle.right, width=clear.right - toggle.right)
    expect(await ui.boxes(target), f"the box of each {target}").satisfies(
        lambda boxes: any(clear.holds(box, 2) for box in boxes), f"one to lie in the uncovered view, {clear}"
    )


class Session(Rules):
    """Steps are keys, "wait", "paste a/b", "toggle ROW", and "click", "add" or "extend" with a row and a column.

    "note ab" types in a note and stays there. "change" waits for the next of `changes`: a row, a count and new lines.
    """

    def __init__(self, text, choices=(), changes=()):
        self.opening, self.choices, self.model, self.opened = text, choices, Text(text, changes), 0

    async def open(self, ui):
        changes = [
            {"at": number * CHANGE_MS, "row": row, "remove": remove, "insert": insert}
            for number, (row, remove, insert) in enumerate(self.model.changes, 1)
        ]
        self.opened = ui.elapsed
        await ui.goto(f"?text={quote(self.opening)}" + (f"&changes={quote(json.dumps(changes))}" if changes else ""))

    def steps(self, random):
        model = self.model
        while True:
            step = random.choice(self.choices)
            row = random.choice(model.shown())
            if len(model.shown()) > 22 or max(map(len, model.lines)) > 60 or len(model.text) < 40:
                step = UNDO
            elif len(model.cursors) > 5:
                step = "Escape"
            elif step in CLICKS:
                step += f" {row} {random.randint(0, len(model.lines[row]))}"
            elif step == "toggle":
                step += f" {row}"
            yield step

    def is_unclear(self, step):
        """Lines that are replaced by their equals: nothing shows whether they are the same lines."""
        trial = Text("")
        vars(trial).update(vars(self.model), folds=dict(self.model.folds), past=[], future=[], joinable=None)
        trial.do(step)
        return trial.lines == self.model.lines and trial.ids != self.model.ids

    async def take(self, ui, step):
        name, *arguments = [step] if len(step) == 1 else step.split(" ")
        if (name == "change" and not self.model.can_change()) or self.is_unclear(step):
            return
        if name in ("wait", "toggle", *CLICKS):
            await ui.advance(1100)
            self.model.do("wait")
        elif self.model.noting is not None and name != "change":
            await ui.press("Escape")
        if name == "paste":
            await ui.paste(arguments[0].replace("/", "\n"))
        elif name == "change":
            await ui.jump(self.opened + (self.model.changed + 1) * CHANGE_MS - ui.elapsed)
        elif name == "note":
            await ui.press("Control+m", "Control+End", *"".join(arguments))
        elif name == "toggle":
            if (row := self.model.header_near(*arguments)) is None:
                return
            await bring_into_view(ui, row)
            await ui.click(await ui.center(line(row) / "fold"))
        elif arguments:
            await self.click(ui, name, *self.model.target(*arguments))
        elif name != "wait":
            await ui.press(step)
        self.model.do(step)

    async def click(self, ui, name, row, col):
        await bring_into_view(ui, row)
        point = await point_at(ui, row, col, self.model.lines[row])
        if name == "click":
            return await ui.click(point)
        async with ui.holding("Alt" if name == "add" else "Shift"):
            await ui.click(point)

    async def expect_shown(self, ui):
        model = self.model
        await ui.attrs("line", "data-text").equals([model.lines[row] for row in model.shown()])
        await ui.places("caret").equals([cursor.head for cursor in model.cursors])
        await ui.attrs("caret", "data-anchor").equals(["{}:{}".format(*cursor.anchor) for cursor in model.cursors])
        noted = [row for row in model.shown() if model.ids[row] in model.notes]
        await ui.attrs("note", "data-row").equals([str(row) for row in noted])
        if noted:
            await ui.values("note").equals([model.notes[model.ids[row]] for row in noted])
        if model.noting is None:
            await ui.focused("editor").is_true()
            await ui.focused("note").is_false()
        else:
            await ui.focused(hook("note", row=model.ids.index(model.noting))).is_true()

    async def expect_pins(self, ui):
        """Where two lines meet at the view's edge, either may count as the topmost."""
        model, view, boxes = self.model, await ui.box(VIEW), await ui.boxes("line")
        bottoms = {row: box.bottom for row, box in zip(model.shown(), boxes, strict=True)}
        tops = [next(row for row in bottoms if bottoms[row] > view.top + slack) for slack in (-1.5, 1.5)]
        rows = ui.attrs("pinned", "data-row").map(lambda found: list(map(int, found)))
        rows = await rows.one_of(*(model.headers_over(top)[:3] for top in tops))
        for row, text in zip(rows, await ui.texts("pinned"), strict=True):
            expect(text, "the text of a pinned header").contains(model.lines[row].strip())
        middles = [view.top + (index + 0.5) * boxes[0].height for index in range(len(rows))]
        await ui.centers("pinned").map(lambda centers: [each.y for each in centers]).near(middles, 4)

    async def expect_head_under(self, ui, point):
        """For a pointer at column 2."""
        away = {row: abs(center.y - point.y) for row, center in enumerate(await ui.centers("line"))}
        await ui.places("caret").one_of(*([(row, 2)] for row in away if away[row] < min(away.values()) + 3))

    async def expect_drawn(self, ui):
        """The text, toggles, carets and highlights are where the attributes say."""
        model, shown = self.model, self.model.shown()
        await ui.attrs("line", "data-row").equals([str(row) for row in shown])
        texts = [" ".join(model.lines[row].split()) for row in shown]
        await ui.texts("code").map(lambda seen: list(filter(None, seen))).equals(list(filter(None, texts)))
        expanded = [str(model.ids[row] not in model.folds).lower() for row in model.headers()]
        await ui.attrs("fold", "aria-expanded").equals(expanded)
        longest = max(shown, key=lambda row: len(model.lines[row].strip()))
        code, rows = await ui.box(line(longest) / "code"), dict(zip(shown, await ui.boxes("line"), strict=True))
        width = code.width / len(model.lines[longest])
        carets = [(code.left + cursor.head[1] * width, rows[cursor.head[0]].center.y) for cursor in model.cursors]
        await ui.centers("caret").near(carets, 4)
        boxes = [box for box in await ui.boxes("selection") if box.width > width / 2]
        for row in shown:
            for col in range(len(model.lines[row])):
                point = code.center._replace(x=code.left + (col + 0.5) * width, y=rows[row].center.y)
                selected = any(cursor.start <= (row, col) < cursor.end for cursor in model.cursors)
                lit = any(box.holds(point, 0) for box in boxes)
                expect(lit, f"whether row {row}, column {col} is highlighted").equals(selected)


async def play(ui, text, *steps, changes=()):
    """Steps are separated by commas. The page is compared with the rules after each."""
    session = Session(text, changes=changes)
    await session.open(ui)
    await go_on(ui, session, *steps)
    await session.expect_drawn(ui)
    return session


async def go_on(ui, session, *steps):
    for step in ", ".join(steps).split(", "):
        await session.take(ui, step)
        await session.expect_shown(ui)


async def expect_still(ui, session, text, steps):
    """The line with this text stays where it is through each step."""
    before = (await ui.box(line(session.model.lines.index(text)))).top
    for step in steps.split(", "):
        await go_on(ui, session, step)
        now = (await ui.box(line(session.model.lines.index(text)))).top
        expect(now, f"the top of the line {text!r}, after {step}").near(before, 2)


@scene(query=f"?text={quote(PROGRAM)}")
async def several_selections(ui):
    await ui.click(line(11) / "fold")
    await ui.press("Control+m", *"Sums", "Escape")
    await ui.press("ArrowDown", "ArrowDown", "ArrowDown", "End", "Control+d", "Control+d", "Control+d")


@check(critical=True)
async def types_at_every_cursor(ui):
    """Typing, wrapping, Enter and pasting work at several cursors, and carets and highlights are drawn in place."""
    steps = "ArrowRight, Control+d, Control+d, Control+d, (, End, Enter, x, paste 1/2, Shift+Home"
    session = await play(ui, " ab ab\nab", steps)
    expect(session.model.text, "the text").equals(" (ab) (ab)\n x1\n2\n(ab)\nx1\n2")
    await play(ui, "<b>&amp;  x", "ArrowRight, Shift+End, [, Shift+ArrowLeft, Shift+Home, {")


@check(critical=True)
async def edits_that_meet(ui):
    """Cursors that delete their way into each other become one, and selections that only touch do not."""
    await play(ui, "aaaaa", "Shift+ArrowRight, Shift+ArrowRight, Control+d, Control+d, (, [, Enter", UNDO, "Backspace")
    await play(ui, "a\n\n\nb", "End, Control+Alt+ArrowDown, Control+Alt+ArrowDown, Delete", UNDO, "Backspace")


@check
async def goal_columns_and_merging(ui):
    """Each cursor keeps its goal column until it merges or does something else, and merged cursors face the right way."""
    text = "abcdefgh\nab\n\nabcdefghij\nabcd"
    await play(ui, text, "End, ArrowDown, Control+Alt+ArrowDown, Control+Alt+ArrowDown, ArrowDown, ArrowDown, ArrowUp")
    await play(ui, text, "click 3 9, ArrowUp, Control+], ArrowUp, End, Control+Alt+ArrowUp, Shift+ArrowDown")
    await play(ui, text, "click 3 7, Control+Alt+ArrowUp, Shift+ArrowUp, Shift+ArrowUp, Shift+ArrowUp, Shift+ArrowDown")
    await play(ui, text, "click 0 7, ArrowDown, change, ArrowDown, ArrowDown, Escape", changes=[(0, 0, ["new"])])


@check(critical=True)
async def cursors_stay_out_of_folds(ui):
    """Keys pass over hidden lines, folding moves cursors out, and only the folds in a cursor's way open."""
    await play(ui, NEST, "click 2 9, add 3 2, Control+[, ArrowRight, ArrowLeft, Control+], ArrowDown, ArrowDown")
    await play(ui, NEST, "click 5 2, extend 2 3, toggle 1, toggle 4, toggle 0, Shift+ArrowDown, toggle 0")
    await play(ui, "c\n    b\n        z\n    d\n        c", "toggle 1, toggle 3, toggle 0, Control+d, Control+d")
    await play(ui, "a\n    b\n        c", "toggle 1, toggle 0, End, ArrowRight, ArrowDown, Control+a")


@check(critical=True)
async def folds_last_while_their_lines_do(ui):
    """A fold follows its header through edits around it, and opens when its header or its block is no longer the same."""
    await play(ui, NEST, "toggle 4, Enter, x, click 5 1, y, (, Home, ArrowUp, End, Enter, Backspace, Backspace, Delete")
    await play(ui, NEST, "toggle 1, toggle 0, End, Delete", UNDO, "toggle 0, click 4 0, Backspace")
    await play(ui, NEST, "toggle 0, click 4 0, Alt+ArrowDown")
    await play(ui, NEST, "toggle 0, toggle 4, click 4 0, Enter, ArrowDown, Home, Control+[, click 7 0, Tab, Tab")
    await play(ui, NEST, "toggle 0, toggle 4, click 4 0, Tab", UNDO, "Control+[, Shift+End, Backspace")


@check(critical=True)
async def lines_move_with_what_they_hide(ui):
    """Moves and Tab take hidden lines along, hop over folds, and respect selections that end at column 0."""
    await play(ui, NEST, "toggle 1, toggle 0, toggle 4, Alt+ArrowDown, Alt+ArrowDown, Alt+ArrowDown, Tab, Control+]")
    await play(ui, NEST, "toggle 4, click 4 0, Shift+ArrowDown, Alt+ArrowDown, Alt+ArrowUp, Tab")
    await play(ui, NEST, "click 1 6, add 3 2, add 5 5, Alt+ArrowUp, Alt+ArrowUp, Shift+Tab")
    await play(ui, NEST, "toggle 0, click 4 0, Alt+ArrowUp, Shift+ArrowDown, add 6 1, Alt+ArrowDown, Alt+ArrowUp")


@check(critical=True)
async def undo_groups_typing(ui):
    """Typing joins into one step until a pause or another action; a modifier key or a shorter pause does not end it."""
    await play(ui, "", "a, (, b, ), c, wait, d, Backspace, Backspace, e", *[UNDO] * 5, REDO, "End", REDO, "x", REDO)
    await ui.goto("?text=q")
    for key in ["a", "Shift+B", "c", "Shift", "Control", "d"]:
        await ui.press(key)
        await ui.advance(900 if len(key) == 1 else 0)
    await ui.attrs("line", "data-text").equals(["aBcdq"])
    await ui.press(UNDO)
    await ui.attrs("line", "data-text").equals(["q"])
    await ui.goto("?text=q%0Ar&changes=" + quote('[{"at":300,"row":1,"remove":1,"insert":["s"]}]'))
    await ui.press("a")
    await ui.advance(400)
    await ui.press("b")
    for lines in (["aq", "s"], ["aq", "r"], ["q", "r"]):
        await ui.press(UNDO)
        await ui.attrs("line", "data-text").equals(lines)


@check
async def undo_leaves_folds_alone(ui):
    """Undo and redo keep a later fold on its header, never close one, and open those that they break or enter."""
    await play(ui, NEST, "Enter, toggle 5", UNDO, REDO, UNDO, "click 2 9, x, toggle 1, toggle 0", UNDO)
    await play(ui, NEST, "click 4 0, Alt+ArrowDown, Alt+ArrowUp, toggle 0, toggle 4", UNDO, UNDO)
    await play(ui, NEST, "toggle 4, click 4 0, Enter, toggle 5", UNDO, REDO)


@check(query=f"?text={quote(PROGRAM)}")
async def the_mouse_selects(ui):
    """A drag goes on outside the editor and ends on release, and a double click selects a word."""
    lines = PROGRAM.split("\n")
    await ui.mouse_down(await point_at(ui, 3, 12, lines[3]))
    await ui.hover(await point_at(ui, 1, 7, lines[1]), steps=3)
    await ui.places("caret").equals([(1, 7)])
    await ui.hover(((await ui.box(VIEW)).right + 3, (await ui.center(line(8))).y))
    await ui.mouse_up()
    await ui.hover(await point_at(ui, 0, 2, lines[0]))
    await ui.places("caret").equals([(8, 10)])
    await ui.attrs("caret", "data-anchor").equals(["3:12"])
    await ui.advance(1100)
    await ui.double_click(await point_at(ui, 8, 5, lines[8]))
    await ui.press("z")
    await ui.attr(line(8), "data-text").equals("    z(n)")
    await ui.advance(1100)
    await ui.click((await ui.box(line(0) / "code")).at(4.7 / len(lines[0]), 0.5))
    await ui.places("caret").equals([(0, 5)])


@check(critical=True)
async def notes_stay_with_their_lines(ui):
    """A note moves and hides with its line, keeps the focus through outside changes, and goes with its line or its text."""
    await play(
        ui,
        NEST,
        "click 2 3, note ab, change, Alt+ArrowDown, toggle 3, toggle 1, toggle 1, toggle 3, click 5 0, note",
        "click 7 0, note c, change, x, click 5 1, note d, Enter",
        UNDO,
        "click 3 0, note e, add 6 2, Shift+End",
        changes=[(0, 0, ["top"]), (7, 1, ["last"])],
    )


@check
async def a_note_is_a_textarea(ui):
    """A note has its own keys, paste and undo, even across an outside change, and always fits its text."""
    session = await play(ui, NEST, "x, click 2 9, add 5 2, note ac", changes=[(0, 1, ["new", "top"])])
    one_line = (await ui.box("note")).height
    await ui.press("ArrowLeft")
    await go_on(ui, session, "change")
    await ui.press("b")
    await ui.value("note").equals("abc")
    await ui.press(UNDO)
    await ui.value("note").one_of("ac", "")
    await ui.press("Control+a", "p", "Enter", "Enter")
    await ui.paste("many words " * 50)
    await ui.box("note").map(lambda box: box.height).above(one_line + 50)
    await ui.resize(700, 800)
    note, view = await ui.box("note"), await ui.box(VIEW)
    expect(note.right, "the right edge of the note").at_most(view.right + 1)
    expect(note.top, "the top of the note").at_least((await ui.box(line(3))).bottom - 1)
    expect(note.bottom, "the bottom of the note").at_most((await ui.box(line(4))).top + 1)
    await session.expect_drawn(ui)
    await ui.press("i", "Backspace")
    await ui.box("note").map(lambda box: box.height, "the note's height after a key").near(note.height, 2)
    await ui.press("Control+a", "a", "c")
    await ui.box("note").map(lambda box: box.height).near(one_line, 2)
    await session.expect_shown(ui)
    await session.expect_drawn(ui)
    await go_on(ui, session, "paste z")


@check
async def a_click_acts_on_what_was_pressed(ui):
    """Text, toggles and notes take their clicks though an empty note goes, or lines arrive, before the release."""
    changes = [(0, 0, ["new", "lines"])] * 2
    session = await play(ui, NEST, "note, toggle 4, note, click 3 5, note a, click 0 0, note", changes=changes)
    await ui.click(hook("note", row=3))
    await ui.focused(hook("note", row=3)).is_true()
    await ui.count("note").equals(1)
    session.model.leave_note()
    await ui.press("Escape")
    await go_on(ui, session, "note")
    point = await point_at(ui, 1, 4, "    b")
    await ui.mouse_down(point)
    session.model.do("click 1 4")
    await session.take(ui, "change")
    await ui.hover(point.moved(1, 1))
    await ui.mouse_up()
    await session.expect_shown(ui)
    await bring_into_view(ui, 6)
    await ui.mouse_down(line(6) / "fold")
    await session.take(ui, "change")
    await ui.mouse_up()
    session.model.do("toggle 8")
    await session.expect_shown(ui)


async def press_in_note(ui, note):
    """Press in the middle of ten letters. Gives the point, and the offset where the caret went."""
    box = await ui.box(note)
    point = box.center._replace(x=box.left + 50)
    await ui.mouse_down(point)
    return point, await ui.selection(note).map(lambda ends: ends[0], "the note's caret").between(1, 9)


@check
async def a_click_in_a_note_stays_put(ui):
    """The caret stays where a note was pressed, though an empty note above goes and the hand is not quite still."""
    await play(ui, NEST, "click 3 5, note mmmmmmmmmm, click 0 0, note")
    note = hook("note", row=3)
    point, pressed = await press_in_note(ui, note)
    await ui.hover(point.moved(0, 1))
    await ui.mouse_up()
    await ui.focused(note).is_true()
    await ui.selection(note).equals([pressed, pressed])


@check
async def selecting_in_a_note_outlasts_an_outside_change(ui):
    """A selection in a note starts from the letter that was pressed, wherever new lines have pushed the note."""
    session = await play(ui, NEST, "click 3 5, note mmmmmmmmmm", changes=[(1, 0, ["    new", "    lines"])])
    _, pressed = await press_in_note(ui, "note")
    await session.take(ui, "change")
    await ui.hover((await ui.box("note")).at(0.9, 0.5), steps=4)
    await ui.mouse_up()
    await session.expect_shown(ui)
    await ui.selection("note").equals([pressed, 10])


@check(critical=True)
async def headers_are_pinned(ui):
    """The right headers are pinned after scrolling, edits and outside changes, and a click on one goes to it."""
    session = await play(ui, LONG, "click 9 2, note a, Escape", changes=[(14, 1, ["class Z", "    first"])])
    for row in (5, 12, 14, 16, 20):
        await scroll_to_top(ui, row)
        await session.expect_pins(ui)
    await go_on(ui, session, "change")
    await session.expect_pins(ui)
    await ui.click(hook("pinned", row=17))
    session.model.do("click 17 99")
    await session.expect_shown(ui)
    await expect_caret_clear(ui)
    for step in ("x", "Shift+Tab", "Control+[", UNDO):
        await go_on(ui, session, step)
        await session.expect_pins(ui)
        await expect_caret_clear(ui)


@check
async def a_caret_is_never_covered(ui):
    """Keys bring a caret out from under the pinned headers and the gutter, or a note's, and a new cursor is shown."""
    session = await play(ui, LONG + "\n" + "long " * 50, "click 21 18, note a")
    await scroll_to_top(ui, 21)
    await ui.press("b")
    note, toggle, clear = await ui.box("note"), await ui.box("fold"), await clear_part(ui)
    expect(note.center.y, "the middle of the note that is typed in").between(clear.top, clear.bottom)
    await ui.press("Escape")
    for _ in range(10):
        await ui.press("ArrowUp")
        await expect_caret_clear(ui)
    await ui.press("End", "Control+d", "Control+d", "Control+d", "Control+d", "Control+d")
    await scroll_to_top(ui, 50)
    await ui.press("Control+Alt+ArrowDown")
    await expect_caret_clear(ui, hook("caret")[-1])
    await ui.press("Control+a", "ArrowRight")
    await expect_caret_clear(ui)
    await ui.box("note").map(lambda box: box.left, "the note's left edge").near(note.left, 2)
    await ui.box("fold").map(lambda box: box.left, "a toggle's left edge").near(toggle.left, 2)
    for key in ("ArrowUp", "ArrowDown", "Home"):
        await ui.press(key)
        await expect_caret_clear(ui)
    await session.expect_pins(ui)


@check(critical=True)
async def changes_above_the_view_move_nothing(ui):
    """Outside changes, edits at other cursors, undo, and notes that go or wrap anew leave the lines in view where they are."""
    changes = [(1, 0, ["    one", "    two"]), (4, 5, [])]
    session = await play(ui, LONG, "click 12 9, note a", changes=changes)
    await ui.paste(" many words" * 50)
    session.model.write_note(" many words" * 50)
    await go_on(ui, session, "click 2 9, note")
    await scroll_to_top(ui, 34)
    await expect_still(ui, session, "class D", f"add 45 14, Enter, {UNDO}, change, {UNDO}, {REDO}, change, x")
    watched = line(session.model.lines.index("class D"))
    before = (await ui.box(watched)).top - (await ui.box(VIEW)).top
    await ui.resize(700, 800)
    now = (await ui.box(watched)).top - (await ui.box(VIEW)).top
    expect(now, "how far down the view a line is, in a narrower window").near(before, 2)


@check
async def the_end_of_the_text_does_not_jump(ui):
    """With the last lines in view, what folds, goes or shrinks moves nothing above itself."""
    session = await play(ui, LONG, "Control+a, ArrowRight", changes=[(78, 3, [])])
    if (await ui.box(line(70))).top < (await clear_part(ui)).top:
        await scroll_to_top(ui, 64)
    await expect_still(ui, session, "class F", "ArrowUp, change, Shift+ArrowUp, Shift+ArrowUp, Backspace, toggle 71")
    await expect_still(ui, session, "class F", "note, x, toggle 70")


@check
async def a_drag_scrolls_the_view(ui):
    """Outside the view a drag scrolls until it is back or over, and its head is always under the pointer."""
    session = await play(ui, LONG + "\n" + "long " * 36, "click 1 5", changes=[(0, 0, ["class New"])])
    view, first = await ui.box(VIEW), await ui.box(line(0))
    start = await point_at(ui, 2, 2, CLASS[2])
    inside = start._replace(y=view.center.y)
    await ui.mouse_down(start)
    await ui.hover((start.x, view.bottom + 10), steps=3)
    await ui.advance(1000)
    await ui.hover(inside)
    scrolled = (await ui.box(line(0))).top
    expect(first.top - scrolled, "how far a second has scrolled").at_least(17 * first.height)
    await ui.advance(500)
    await ui.box(line(0)).map(lambda box: box.top).near(scrolled, 1)
    await session.expect_head_under(ui, inside)
    await scroll(ui, -200, inside)
    await ui.advance(100)
    await session.expect_head_under(ui, inside)
    await session.take(ui, "change")
    await ui.hover((start.x, view.top - 10))
    await ui.advance(5000)
    await ui.mouse_up()
    await ui.places("caret").equals([(0, 2)])
    await ui.attrs("caret", "data-anchor").equals(["3:2"])
    await ui.press("Control+a", "ArrowRight", "Home")
    start = await point_at(ui, 85, 2, "long " * 36)
    await ui.mouse_down(start)
    await ui.hover((view.right + 10, start.y), steps=3)
    await ui.advance(5500)
    await ui.places("caret").equals([(85, 180)])


@check
async def a_drag_outlasts_an_outside_change(ui):
    """A drag keeps its anchor and the other cursors through a change, Escape brings them back, and a key ends it."""
    session = await play(ui, LONG, "click 2 9, add 3 14", changes=[(1, 0, ["    new"])])
    start, end = await point_at(ui, 6, 2, CLASS[6]), await point_at(ui, 9, 2, CLASS[9])
    below = (start.x, (await ui.box(VIEW)).bottom + 10)
    await ui.advance(1100)
    async with ui.holding("Alt"):
        await ui.mouse_down(start)
        await ui.hover(end, steps=3)
        await session.take(ui, "change")
        await ui.places("caret").equals([(3, 9), (4, 14), (9, 2)])
        await ui.attrs("caret", "data-anchor").equals(["3:9", "4:14", "7:2"])
    await ui.hover(below)
    await ui.press("Escape")
    before = await ui.box(line(0))
    await ui.advance(500)
    await ui.hover(end)
    await ui.mouse_up()
    await ui.box(line(0)).near(before, 1)
    await session.expect_shown(ui)
    await ui.advance(1100)
    await ui.mouse_down(await point_at(ui, 8, 2, CLASS[7]))
    await ui.hover(await point_at(ui, 10, 2, CLASS[9]), steps=3)
    for step in ("click 8 2", "extend 10 2"):
        session.model.do(step)
    await session.take(ui, "paste z")
    await ui.hover(start)
    await ui.mouse_up()
    await session.expect_shown(ui)


@check(critical=True)
async def a_long_session(ui):
    """Through 160 moves, edits, folds, notes, outside changes and undos, the lines and cursors follow the rules."""
    choices = [*MOVES, *EXTEND, *ADD, *TYPING, *FOLDING, *WHOLE_LINES, *CLICKS, "click", "click", "paste u/v"]
    choices += ["note", "note a", "note b", "change", "change", "change", "wait", UNDO, UNDO, UNDO, REDO]
    changes = [(1, 0, ["    new"]), (3, 2, ["  a", "", "    n"]), (0, 1, []), (6, 1, ["x", "    x"])] * 3
    await play_against(ui, partial(Session, PROGRAM, choices, changes), steps=160)
