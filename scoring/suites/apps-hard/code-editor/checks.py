import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby
from urllib.parse import quote

from scoring.browser.checks import check, expect, hook, scene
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
ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
MOVES = [*ARROWS, "Home", "End"]
EXTEND = [f"Shift+{key}" for key in MOVES]
ADD = ["Control+Alt+ArrowDown", "Control+Alt+ArrowUp", "Control+d", "add"]
TYPING = [*"xn ()[]{}", "Backspace", "Backspace", "Delete", "Enter", "Enter"]
WHOLE_LINES = [
    "Tab",
    "Shift+Tab",
    "Alt+ArrowUp",
    "Alt+ArrowDown",
    "Alt+ArrowUp",
    "Alt+ArrowDown",
    "Shift+Alt+ArrowDown",
]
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

    def __init__(self, text):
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
        self.dispatch(name, *arguments)
        if not re.fullmatch(r"(Shift\+|Control\+Alt\+)?Arrow(Up|Down)", name):
            self.cursors = [replace(cursor, goal=None) for cursor in self.cursors]
        self.restore_invariants()
        is_step = self.lines != before[0] and name not in (UNDO, REDO)
        kind = "typing" if len(name) == 1 else name
        if is_step:
            first = self.past.pop()[0] if kind == self.joinable else before
            self.past, self.future = [*self.past, (first, (self.lines, self.ids, self.cursors))], []
        self.joinable = kind if is_step and kind in ("typing", "Backspace") else None

    def restore_invariants(self):
        rows = {line_id: row for row, line_id in enumerate(self.ids)}
        self.folds = {top: ids for top, ids in self.folds.items() if top in rows and self.block_ids(rows[top]) == ids}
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
        elif name in ("click", "add", "extend"):
            self.click(name, self.target(*arguments))
        else:
            {
                "Control+d": self.select_next,
                "Control+a": lambda: self.select(Cursor((0, 0), self.end_of(len(self.lines) - 1))),
                "Escape": lambda: self.select(Cursor(self.cursors[0].head, self.cursors[0].head)),
                "Tab": lambda: self.shift_lines(lambda width: width // 4 * 4 + 4),
                "Shift+Tab": lambda: self.shift_lines(lambda width: max(width - 1, 0) // 4 * 4),
                "Shift+Alt+ArrowDown": self.copy_lines,
                "Control+[": self.fold_heads,
                "Control+]": lambda: [self.folds.pop(self.ids[cursor.head[0]], None) for cursor in self.cursors],
                UNDO: lambda: self.travel(self.past, self.future, 0),
                REDO: lambda: self.travel(self.future, self.past, 1),
                "toggle": self.toggle,
                "paste": self.paste,
            }[name](*arguments)

    def select(self, *cursors):
        self.cursors = list(cursors)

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
        text, start, end = self.text, self.offset(cursor.start), self.offset(cursor.end)
        before, after = text[:start][-1:], text[end : end + 1] or "\n"
        (row, col), in_pair = cursor.start, PAIRS.get(before) == after
        if key == "Enter":
            fresh = "\n" + " " * min(col, self.indent(row))
            return range(start, end), [(end, fresh + "    " * (before in PAIRS) + "\0\1" + fresh * in_pair)]
        if key in PAIRS and not cursor.empty:
            first, last = "\0\1" if cursor.head == cursor.end else "\1\0"
            return [], [(start, key + first), (end, last + PAIRS[key])]
        if key in PAIRS and after in " \n)]}":
            return [], [(end, key + "\0\1" + PAIRS[key])]
        if key in PAIRS.values() and cursor.empty and after == key:
            return [], [(end + 1, "\0\1")]
        if len(key) == 1 or not cursor.empty:
            return range(start, end), [(end, key * (len(key) == 1) + "\0\1")]
        back = (col - 1) % 4 + 1 if 0 < col <= self.indent(row) else 1
        return [end] if key == "Delete" else range(start - back, end + in_pair), [(end, "\0\1")]

    def paste(self, pasted):
        parts = pasted.split("/")
        parts = parts if len(parts) == len(self.cursors) else ["\n".join(parts)] * len(self.cursors)
        spans = [range(self.offset(cursor.start), self.offset(cursor.end)) for cursor in self.cursors]
        self.edit([(span, [(span.stop, part + "\0\1")]) for span, part in zip(spans, parts, strict=True)])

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
        """`order` lists old rows. A row's first mention is the line itself, and cursors go to its last."""
        new_row, lines = {old: new for new, old in enumerate(order)}, [self.lines[old] for old in order]

        def follow(cursor, place):
            if self.spills(cursor) and place == cursor.end:
                return min((new_row[place[0] - 1] + 1, 0), (len(lines) - 1, len(lines[-1])))
            return new_row[place[0]], place[1]

        self.cursors = [Cursor(follow(cursor, cursor.anchor), follow(cursor, cursor.head)) for cursor in self.cursors]
        self.ids = [next(self.new_ids) if old in order[:new] else self.ids[old] for new, old in enumerate(order)]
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

    def copy_lines(self):
        copies = {run[-1]: run for run in self.runs()}
        self.rearrange([old for row in range(len(self.lines)) for old in [row, *copies.get(row, [])]])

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


class Session(Rules):
    """Steps are keys, "wait", "paste a/b", "toggle ROW", and "click", "add" or "extend" with a row and a column."""

    def __init__(self, text, choices=()):
        self.opening, self.choices, self.model = text, choices, Text(text)

    async def open(self, ui):
        await ui.goto(f"?text={quote(self.opening)}")

    def steps(self, random):
        model = self.model
        while True:
            step = random.choice(self.choices)
            row = random.choice(model.shown())
            if len(model.shown()) > 22 or max(map(len, model.lines)) > 60 or len(model.text) < 40:
                step = UNDO
            elif len(model.cursors) > 5:
                step = "Escape"
            elif step in ("click", "add", "extend"):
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
        if self.is_unclear(step):
            return
        if name in ("wait", "toggle", "click", "add", "extend"):
            await ui.advance(1100)
            self.model.do("wait")
        if name == "paste":
            await ui.paste(arguments[0].replace("/", "\n"))
        elif name == "toggle":
            if (row := self.model.header_near(*arguments)) is None:
                return
            await ui.click(line(row) / "fold")
        elif arguments:
            await self.click(ui, name, *self.model.target(*arguments))
        elif name != "wait":
            await ui.press(step)
        self.model.do(step)

    async def click(self, ui, name, row, col):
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


async def play(ui, text, *steps):
    """Steps are separated by commas. The page is compared with the rules after each."""
    session = Session(text)
    await session.open(ui)
    for step in ", ".join(steps).split(", "):
        await session.take(ui, step)
        await session.expect_shown(ui)
    await session.expect_drawn(ui)
    return session.model


@scene(query=f"?text={quote(PROGRAM)}")
async def several_selections(ui):
    await ui.click(line(11) / "fold")
    await ui.press("ArrowDown", "ArrowDown", "ArrowDown", "End", "Control+d", "Control+d", "Control+d")


@check(critical=True)
async def types_at_every_cursor(ui):
    """Typing, pairs and Enter work at several cursors on one line, and carets and highlights are drawn in place."""
    model = await play(ui, "ab ab\nab", "Control+d, Control+d, Control+d, (, End, {, Enter, x, Shift+Home")
    expect(model.text, "the text").equals("(ab) (ab){\n    x\n}\n(ab){\n    x\n}")
    await play(ui, "<b>&amp;  x", "ArrowRight, Shift+End, [, Shift+ArrowLeft, Shift+Home, {")


@check(critical=True)
async def edits_that_meet(ui):
    """Cursors that delete the same characters, step over closers into each other, or wrap touching selections."""
    await play(ui, "       x()()", "click 0 5, add 0 6, add 0 7, Backspace, Backspace", UNDO)
    await play(ui, "(())x", "click 0 2, add 0 3, add 0 4, Backspace", UNDO, "), ), Delete")
    await play(ui, "aaaaa", "Shift+ArrowRight, Shift+ArrowRight, Control+d, Control+d, (, [, Enter", UNDO, "Backspace")
    await play(ui, "a\n\n\nb", "End, Control+Alt+ArrowDown, Control+Alt+ArrowDown, Delete", UNDO, "Backspace")


@check
async def goal_columns_and_merging(ui):
    """Each cursor keeps its goal column until it merges or does something else, and merged cursors face the right way."""
    text = "abcdefgh\nab\n\nabcdefghij\nabcd"
    await play(ui, text, "End, ArrowDown, Control+Alt+ArrowDown, Control+Alt+ArrowDown, ArrowDown, ArrowDown, ArrowUp")
    await play(ui, text, "click 3 9, ArrowUp, Control+], ArrowUp, End, Control+Alt+ArrowUp, Shift+ArrowDown")
    await play(ui, text, "click 3 7, Control+Alt+ArrowUp, Shift+ArrowUp, Shift+ArrowUp, Shift+ArrowUp, Shift+ArrowDown")
    await play(ui, text, "click 0 7, ArrowDown, x, Control+z, ArrowDown, ArrowDown, Escape")


@check
async def pastes_a_line_to_each_cursor(ui):
    """A paste is shared out only if there is a line for each cursor, and is one step."""
    await play(ui, "x = x\nx", "Control+d, Control+d, Control+d, paste 1/22/(, paste a/b", UNDO, UNDO, "paste p/q/")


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
    """Moves, copies and Tab take hidden lines along, hop over folds, and respect selections that end at column 0."""
    await play(ui, NEST, "toggle 1, toggle 0, toggle 4, Alt+ArrowDown, Alt+ArrowDown, Alt+ArrowDown, Tab, Control+]")
    await play(ui, NEST, "toggle 4, click 4 0, Shift+ArrowDown, Alt+ArrowDown, Alt+ArrowUp, Shift+Alt+ArrowDown, Tab")
    await play(ui, NEST, "click 1 6, add 3 2, add 5 5, Alt+ArrowUp, Alt+ArrowUp, Shift+Tab, Shift+Alt+ArrowDown")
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


@check
async def undo_leaves_folds_alone(ui):
    """Undo and redo keep a later fold on its header, never close one, and open those that they break or enter."""
    await play(ui, NEST, "Enter, toggle 5", UNDO, REDO, UNDO, "click 2 9, x, toggle 1, toggle 0", UNDO)
    await play(ui, NEST, "click 4 0, Alt+ArrowDown, Alt+ArrowUp, toggle 0, toggle 4", UNDO, UNDO)
    await play(ui, NEST, "toggle 4, click 4 0, Enter, toggle 5", UNDO, REDO)
    await play(ui, NEST, "toggle 4, click 4 1, Shift+Alt+ArrowDown, Control+[", UNDO, REDO)


@check(query=f"?text={quote(PROGRAM)}")
async def the_mouse_selects(ui):
    """A drag goes on outside the editor and ends on release, and a double click selects a word."""
    lines = PROGRAM.split("\n")
    await ui.mouse_down(await point_at(ui, 3, 12, lines[3]))
    await ui.hover(await point_at(ui, 1, 7, lines[1]), steps=3)
    await ui.places("caret").equals([(1, 7)])
    await ui.hover(((await ui.box("editor")).right + 3, (await ui.center(line(8))).y))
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


@check(query="?text=" + quote("\n".join(f"block {n}\n    inside" for n in range(30)) + "\n" + "long " * 50))
async def long_text_scrolls(ui):
    """The caret is kept in view both ways, and a click or a toggle far down works without a jump."""

    async def expect_in_view():
        editor, caret = await ui.box("editor"), await ui.center("caret")
        expect(editor.bottom, "bottom of the editor").at_most(800)
        expect(caret, "the caret").satisfies(lambda point: editor.holds(point, 0), "to be inside the editor")

    await ui.press("Control+a", "ArrowRight")
    await expect_in_view()
    await ui.press("Home", "ArrowUp")
    await expect_in_view()
    before = await ui.center(line(50))
    await ui.click(await point_at(ui, 50, 3, "block 25"))
    await ui.places("caret").equals([(50, 3)])
    await ui.center(line(50)).near(before, 2)
    await ui.click(line(52) / "fold")
    await ui.press("x")
    await ui.attr(line(50), "data-text").equals("bloxck 25")
    await ui.press("Control+a", "ArrowLeft")
    await expect_in_view()


@check(critical=True)
async def a_long_session_of_typing(ui):
    """Through 130 moves and edits at several cursors, with undo, the text and cursors follow the rules."""
    choices = [*MOVES, *EXTEND, *ADD * 2, *TYPING, "click", "extend", "paste u/v", "wait", UNDO, UNDO, REDO]
    await play_against(ui, partial(Session, PROGRAM, choices), steps=130)


@check
async def a_long_session_with_folds(ui):
    """Through 130 folds, line moves, edits and undos, the shown lines and cursors follow the rules."""
    edits = ["x", "Enter", "Backspace", "Delete", "Shift+ArrowDown", "Shift+ArrowUp", "Home", "End", "Escape"]
    choices = [*FOLDING * 2, *WHOLE_LINES * 2, *edits, *ADD, "click", "click", "click", UNDO, UNDO, UNDO, REDO]
    await play_against(ui, partial(Session, PROGRAM, choices), steps=130, seed=2)
