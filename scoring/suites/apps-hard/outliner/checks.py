import re
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

DEFAULT = "Home(Shop(Milk,Eggs),Clean),Work(Report,*Shop),Ideas"
TANGLE = "Alpha(Bean(Corn,Date),Egg),Fig(*Corn,Grape,*Bean),Hay"
HEIGHTS = {"before": 0.12, "inside": 0.5, "after": 0.88}
REMOVE = "Control+Shift+Backspace"
MOST_ROWS = 18


@dataclass(eq=False)
class Item:
    text: str = ""
    done: bool = False
    children: list = field(default_factory=list)

    def reach(self):
        return {self}.union(*(place.item.reach() for place in self.children))

    def leaves(self):
        return [item for item in self.reach() if not item.children]

    def unrolled(self):
        return self.text, self.done, [place.item.unrolled() for place in self.children]


@dataclass(eq=False)
class Place:
    item: Item
    folded: bool = False


class Refused(Exception):
    pass


class LeftOut(Exception):
    """The step cannot be taken here, or the brief leaves its result open."""


def row_at(index):
    return hook("row")[index]


class Outline:
    """Everything that undo brings back. A row is the tuple of places from the top list down to it."""

    def __init__(self, text):
        self.top, self.zoom, self.filter = Item(), (), ""
        self.go_to(None)
        lists, named = [self.top.children], {}
        for token in re.findall(r"[()]|[^(),]+", text):
            if token == "(":
                lists.append(lists[-1][-1].item.children)
            elif token == ")":
                lists.pop()
            else:
                lists[-1].append(Place(named.setdefault(token.lstrip("*"), Item(token))))

    def item(self, row):
        return row[-1].item if row else self.top

    def places(self, item):
        return sum(place.item is item for parent in self.top.reach() for place in parent.children)

    def children(self, parent):
        rows = [(*parent, place) for place in self.item(parent).children]
        if not self.filter:
            return [] if parent != self.zoom and parent[-1].folded else rows
        held = {end[:depth] for end in (self.current, self.anchor) if end for depth in range(len(end) + 1)}
        wanted = self.filter.lower()
        return [row for row in rows if row in held or any(wanted in one.text.lower() for one in self.item(row).reach())]

    def below(self, parent):
        return [row for child in self.children(parent) for row in [child, *self.below(child)]]

    @property
    def rows(self):
        return self.below(self.zoom)

    @property
    def labels(self):
        """How steps name the rows: Milk, and Milk#2 for the second with that text."""
        texts = [self.item(row).text for row in self.rows]
        counts = [texts[: index + 1].count(text) for index, text in enumerate(texts)]
        return [text if text and count == 1 else f"{text}#{count}" for text, count in zip(texts, counts, strict=True)]

    @property
    def selection(self):
        if not self.current:
            return []
        depths = range(min(len(self.current), len(self.anchor)))
        depth = max(depth for depth in depths if self.current[:depth] == self.anchor[:depth])
        siblings = self.children(self.current[:depth])
        first, last = sorted(siblings.index(end[: depth + 1]) for end in (self.current, self.anchor))
        return siblings[first : last + 1]

    def beside(self, row, step, among):
        index = among.index(row) + step
        return among[index] if 0 <= index < len(among) else None

    def go_to(self, row, offset=1000):
        self.current = self.anchor = row
        self.caret = [min(offset, len(self.item(row).text))] * 2

    def insert(self, places, where, row):
        parent = row if where == "inside" else row[:-1]
        if any(self.item(parent) in place.item.reach() for place in places):
            raise Refused
        if parent != self.zoom and parent[-1].folded:
            if where != "inside":
                raise LeftOut
            parent[-1].folded = False
        children = self.item(parent).children
        index = len(children) if where == "inside" else children.index(row[-1]) + (where == "after")
        children[index:index] = places
        return parent

    def remove(self, rows):
        for row in rows:
            self.item(row[:-1]).children.remove(row[-1])

    def move(self, rows, where, target):
        if target:
            self.remove(rows)
            parent = self.insert([row[-1] for row in rows], where, target)
            self.current, self.anchor = (parent + end[len(rows[0]) - 1 :] for end in (self.current, self.anchor))

    def add(self, text, where, row):
        place = Place(Item(text))
        self.go_to((*self.insert([place], where, row), place), 0)

    def split(self):
        row, item, shows_children = self.current, self.item(self.current), self.children(self.current)
        item.text, tail = item.text[: self.caret[0]], item.text[self.caret[1] :]
        if tail and not item.text:
            item.text = tail
            self.add("", "before", row)
            self.go_to(row, 0)
        elif shows_children:
            self.add(tail, "before", (*row, item.children[0]))
        else:
            self.add(tail, "after", row)

    def join(self):
        row, item, above = self.current, self.item(self.current), self.beside(self.current, -1, self.rows)
        if not above:
            raise LeftOut
        if self.places(item) > 1:
            raise Refused
        if item.children:
            self.insert(item.children, *(("after", row) if above == row[:-1] else ("inside", above)))
        self.remove([row])
        self.go_to(above)
        self.item(above).text += item.text

    def write(self, text, start):
        item = self.item(self.current)
        item.text = item.text[:start] + text + item.text[self.caret[1] :]
        self.go_to(self.current, start + len(text))

    def fold(self, row):
        if not self.item(row).children:
            raise LeftOut
        row[-1].folded = not row[-1].folded
        if hidden := next((end for end in (self.current, self.anchor) if end and end not in self.rows), None):
            self.go_to(max((row for row in self.rows if hidden[: len(row)] == row), key=len))

    def drop(self, row, where, target):
        rows = self.selection if row in self.selection else [row]
        if target[-1] in [each[-1] for each in rows]:
            return
        if row not in self.selection:
            self.go_to(row)
        self.move(rows, where, target)

    def rearrange(self, key):
        rows = self.selection
        parent = rows[0][:-1]
        before, after = (self.beside(rows[end], step, self.children(parent)) for end, step in [(0, -1), (-1, 1)])
        moves = {"Tab": ("inside", before), "Alt+ArrowUp": ("before", before), "Alt+ArrowDown": ("after", after)}
        moves["Shift+Tab"] = ("after", parent != self.zoom and parent)
        if key in moves:
            self.move(rows, *moves[key])
        elif key == REMOVE:
            above = self.beside(rows[0], -1, self.rows)
            self.remove(rows)
            self.go_to(None)
            self.go_to(above or next(iter(self.rows), None))
        else:
            places = [Place(row[-1].item, row[-1].folded) for row in rows]
            self.insert(deepcopy(places) if key == "Control+d" else places, "after", rows[-1])

    def press(self, key):
        (start, end), length = self.caret, len(self.item(self.current).text)
        carets = {"Home": [0, 0], "End": [length] * 2, "ArrowLeft": [max(start - 1, 0)] * 2, "Shift+End": [end, length]}
        step = {"ArrowUp": -1, "ArrowDown": 1}.get(key.removeprefix("Shift+"))
        if not self.current or (start != end and (step or key in ("ArrowLeft", "Shift+End"))):
            raise LeftOut
        if key in carets:
            self.caret = carets[key]
        elif step:
            anchor = self.anchor
            self.go_to(self.beside(self.current, step, self.rows) or self.current, start)
            self.anchor = anchor if "Shift" in key else self.current
        elif key == "Escape":
            self.anchor = self.current
        elif key == "Enter":
            self.split()
        elif key == "Backspace":
            self.write("", min(start, end - 1)) if end else self.join()
        elif len(key) == 1:
            self.write(key, start)
        else:
            self.rearrange(key)

    def apply(self, verb, words):
        if verb == "filter":
            if "".join(words) == self.filter:
                raise LeftOut
            self.filter = "".join(words)
            return self.go_to(None)
        if verb == "add":
            return self.add("", "inside", self.zoom)
        if not words:
            return self.press(verb)
        if verb == "crumb":
            if int(words[0]) >= len(self.zoom):
                raise LeftOut
            self.zoom = self.zoom[: int(words[0])]
            return self.go_to(None)
        if not set(words[::2]) <= set(self.labels):
            raise LeftOut
        row, *target = (self.rows[self.labels.index(label)] for label in words[::2])
        if verb == "drop":
            self.drop(row, words[1], *target)
        elif verb == "fold":
            self.fold(row)
        elif verb == "tick":
            leaves = self.item(row).leaves()
            done = not all(leaf.done for leaf in leaves)
            for leaf in leaves:
                leaf.done = done
        elif verb == "zoom":
            self.zoom = row
            self.go_to(None)
        else:
            anchor = verb == "extend" and self.anchor
            self.go_to(row)
            self.anchor = anchor or row


class Outliner(Rules):
    """The brief's rules. A step is a key, a button, or a verb with its rows, such as "drop Milk after Eggs#2"."""

    def __init__(self, text):
        self.text, self.outline, self.done, self.undone = text, Outline(text), [], []
        self.typing = self.refused = self.ticked = False

    def travel(self, source, target, side):
        if source:
            target.append(source.pop())
            self.outline, self.typing = deepcopy(target[-1][side]), False

    def apply(self, verb, words):
        outline, before = self.outline, deepcopy(self.outline)
        current, lists = outline.current, {item: list(item.children) for item in outline.top.reach()}
        typed = len(verb) == 1 or (verb == "Backspace" and outline.caret[1] > 0)
        try:
            outline.apply(verb, words)
            changed = outline.top.unrolled() != before.top.unrolled()
            # Whether swapping two rows that look alike is a step is left open.
            if not changed and any(item.children != children for item, children in lists.items()):
                raise LeftOut
        except (Refused, LeftOut):
            self.outline = before
            raise
        if changed:
            first = self.done.pop()[0] if typed and self.typing else before
            self.done, self.undone = [*self.done, (first, deepcopy(outline))], []
        self.typing = typed or (self.typing and not changed and outline.current == current)

    async def open(self, ui):
        await ui.goto(f"?outline={self.text}")

    async def take(self, ui, step):
        (verb, *words), labels = step.split(), self.outline.labels
        self.refused, self.ticked = False, verb in ("tick", "undo", "redo", "Control+d")
        try:
            if verb in ("undo", "Control+z"):
                self.travel(self.done, self.undone, 0)
            elif verb in ("redo", "Control+y"):
                self.travel(self.undone, self.done, 1)
            else:
                self.apply(verb, words)
        except LeftOut:
            return
        except Refused:
            self.refused = True
        if verb == "filter":
            await ui.fill("filter", "".join(words))
        elif verb == "crumb":
            await ui.click(hook("crumb")[int(words[0])])
        elif words:
            await self.use_pointer(ui, verb, words, *(row_at(labels.index(label)) for label in words[::2]))
        else:
            await (ui.click if verb in ("add", "undo", "redo") else ui.press)(verb)

    async def use_pointer(self, ui, verb, words, row, target=None):
        if verb == "drop":
            await ui.drag(row / "bullet", target, to_at=(0.7, HEIGHTS[words[1]]), steps=2)
        elif verb in ("fold", "tick", "zoom"):
            await ui.click(row / {"fold": "fold", "tick": "done", "zoom": "bullet"}[verb])
        else:
            if verb == "extend":
                await ui.key_down("Shift")
            await ui.click(row / "text")
            if verb == "extend":
                await ui.key_up("Shift")
            await ui.press("End")

    async def expect_shown(self, ui):
        outline, rows = self.outline, self.outline.rows
        items, selection = [row[-1].item for row in rows], outline.selection
        await ui.values("text").equals([item.text for item in items])
        await ui.attrs("row", "data-depth").equals([str(len(row) - len(outline.zoom) - 1) for row in rows])
        states = zip(outline.labels, await ui.attrs("row", "aria-selected"), strict=True)
        wanted = [label for label, row in zip(outline.labels, rows, strict=True) if row in selection]
        expect([label for label, state in states if state == "true"], "the selected rows").equals(wanted)
        parents = [row[-1] for row in rows if row[-1].item.children]
        await ui.attrs("fold", "aria-expanded").equals([str(not place.folded).lower() for place in parents])
        flags = {item: [leaf.done for leaf in item.leaves()] for item in items}
        await ui.texts("progress").equals([f"{sum(flags[one.item])}/{len(flags[one.item])}" for one in parents])
        await ui.numbers("places").equals([count for count in map(outline.places, items) if count > 1])
        await ui.texts("crumb").equals(["Top", *(place.item.text for place in outline.zoom)])
        await ui.value("filter").equals(outline.filter)
        if outline.current:
            text = row_at(rows.index(outline.current)) / "text"
            await ui.focused(text).is_true()
            await ui.selection(text).equals(outline.caret)
        if self.refused:
            await ui.text("message").is_true()
        for index, item in enumerate(items if self.ticked else []):
            await ui.checked(row_at(index) / "done").equals(all(flags[item]) or (any(flags[item]) and "mixed"))

    def steps(self, random):
        def label():
            return random.choice(self.outline.labels or ["none"])

        while True:
            grow = random.choice(["Control+m", "Control+d"]) if len(self.outline.rows) < MOST_ROWS - 5 else REMOVE
            moves = random.choices(["Tab", "Tab", "Shift+Tab", "Alt+ArrowUp", "Alt+ArrowDown"], k=2)
            choices = [
                [f"click {label()}", "ArrowLeft", *moves],
                [f"click {label()}", random.choice(["Shift+ArrowUp", "Shift+ArrowDown"]), *moves],
                [f"click {label()}", f"extend {label()}", f"drop {label()} {random.choice(list(HEIGHTS))} {label()}"],
                [f"drop {label()} {random.choice(list(HEIGHTS))} {label()}"],
                [f"click {label()}", "Shift+ArrowDown", grow],
                [f"click {label()}", "ArrowLeft", "a", f"tick {label()}", "Shift+End", "Enter"],
                [f"click {label()}", "Home", "Backspace", "e"],
                [f"fold {label()}", "ArrowDown", f"tick {label()}"],
                ["filter" if self.outline.filter else f"filter {random.choice('aEr')}"],
                ["Control+z", "undo", "ArrowUp", random.choice(["Control+y", "redo"])],
            ]
            yield from random.choice(choices)
            unfolded = [row[-1].item.text for row in self.outline.rows if not row[-1].folded and row[-1].item.children]
            if random.random() < 0.15:
                yield "crumb 0" if self.outline.zoom or not unfolded else f"zoom {random.choice(unfolded)}"


async def play(ui, text, *steps):
    """Open an outline and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    outliner = Outliner(text)
    await outliner.open(ui)
    for step in "; ".join(steps).split("; "):
        await outliner.take(ui, step)
        await outliner.expect_shown(ui)


async def expect_rows(ui, wanted):
    """Each row's text, after a dot for each level."""
    rows = zip(await ui.attrs("row", "data-depth"), await ui.values("text"), strict=True)
    expect(" ".join("." * int(depth) + text for depth, text in rows), "the rows").equals(wanted)


def drops(ui):
    return ui.attrs("row", "data-drop").map(lambda found: {index: where for index, where in enumerate(found) if where})


@scene
async def a_mirrored_list(ui):
    await ui.click(row_at(2) / "done")
    await ui.click(row_at(4) / "done")
    await ui.click((2, 2))  # Tab indents in a row, so the probes must start above the rows.


@check(critical=True)
async def mirrors_share_everything(ui):
    """The opening outline is indented, and typing in one row shows in its mirror at once, with the caret kept."""
    await expect_rows(ui, "Home .Shop ..Milk ..Eggs .Clean Work .Report .Shop ..Milk ..Eggs Ideas")
    lefts = [box.left for box in await ui.boxes("text")]
    expect(lefts[2], "the left of a nested text").above(lefts[4] + 8)
    await play(ui, DEFAULT, "click Milk#2; ArrowLeft; x; y; Backspace; Enter; z; ArrowDown; Tab; Control+z; Control+z")
    await expect_rows(ui, "Home .Shop ..Milx ..k ..Eggs .Clean Work .Report .Shop ..Milx ..k ..Eggs Ideas")


@check
async def leaves_count_once(ui):
    """Progress counts each leaf once, a flag waits while its item has children, and lost places are not counted."""
    await play(
        ui,
        "Top(A(X,Y),B(*X,Z),*A),C",
        "tick X#2; tick B; tick Top; tick A; tick C; click C; Enter; Tab; tick Z; Shift+Tab; undo; redo",
        f"click B; {REMOVE}; undo; click A#2; {REMOVE}; click A; {REMOVE}; click X; Home; Backspace",
    )


@check(critical=True)
async def selections_move_together(ui):
    """A selection is a run of siblings, and its ends and caret travel with it through mirrors."""
    await play(
        ui,
        DEFAULT,
        "click Eggs#2; ArrowLeft; extend Report; Alt+ArrowUp; Shift+Tab; Alt+ArrowDown; Tab; Shift+ArrowUp; Escape",
        "click Milk#2; Shift+ArrowUp; Shift+ArrowDown; Shift+ArrowDown; Home; Shift+End; Shift+Tab; Control+z",
        "click Home; ArrowLeft; ArrowUp; Shift+ArrowUp; Tab; Shift+Tab; Alt+ArrowUp; Control+y",
    )


@check(critical=True)
async def nothing_goes_inside_itself(ui):
    """Indenting, dropping and joining are refused when they would put an item inside itself, by any of its places."""
    await play(
        ui,
        "A(B(C)),*A,D(*C),E(*D)",
        "click A#2; Shift+ArrowDown; ArrowLeft; Tab; drop D inside C; drop A before C#2; drop E after C#3",
        "click E; Home; Backspace; click D#2; Home; Backspace; drop D#2 before A; click C#4; Control+z",
    )
    await expect_rows(ui, "A .B ..C A .B ..C D .C E .D ..C")


@check
async def enter_splits_and_backspace_joins(ui):
    """Enter and Backspace put text, children and the caret where the brief says."""
    await play(
        ui,
        "Ab(Cd(Ef,Gh),Ij),Kl(Mn),Op(Qr)",
        "click Cd; Home; Backspace; Enter; click Kl; Home; Enter; Backspace; fold Kl; End; ArrowLeft; Enter",
        "Backspace; click Op; Home; Backspace; Shift+End; Enter; undo; Backspace; click Ab; Home; Shift+End; Enter",
        "Enter; Shift+ArrowUp; Enter; undo",
    )


@check
async def copies_keep_their_sharing(ui):
    """Copies share items with each other, across the whole selection, and none with the originals."""
    await play(
        ui,
        "A(X(Y)),B(*X),C(*Y)",
        f"tick Y; fold X#2; click A; Shift+ArrowDown; Shift+ArrowDown; Shift+ArrowDown; Control+d; click X#3; z; Control+m; tick Y#2; {REMOVE}",
        "click X#2; Control+m; fold X#3; click Y#2; Enter",
    )


@check
async def folds_belong_to_places(ui):
    """A fold is shared by a place's rows, moves with it, and takes the current row out of what it hides."""
    await play(
        ui,
        "A(B(C(D)),E),F(*B),G",
        "click D#2; fold C; fold B; ArrowLeft; fold F; click E; Tab; click B; fold B; Alt+ArrowDown; Shift+Tab",
        "fold B; click E; Shift+ArrowDown; Shift+ArrowDown; fold B; fold F; click B; Tab; undo; undo",
    )


@check
async def the_filter_hides_siblings(ui):
    """Hidden siblings stay where they are, and rows come and go as the text and the current row change."""
    await play(
        ui,
        "ax,b,cx(d),e,f(g(hx)),ix",
        "fold cx; filter X; click ax; Shift+ArrowDown; Alt+ArrowDown; Control+z; click ix; Alt+ArrowUp; Tab",
        "Backspace; click hx; Backspace; Shift+ArrowUp; extend ax; Escape; Enter; click cx; filter; Control+z",
        f"ArrowUp; ArrowDown; {REMOVE}; undo; filter",
    )


@check
async def zoom_bounds_the_keys(ui):
    """A zoom shows even a folded row's children, stops outdenting and joining, and comes back with undo."""
    await play(ui, DEFAULT, "fold Shop#2; zoom Shop#2; crumb 1; crumb 0")
    await play(
        ui,
        DEFAULT,
        f"zoom Shop#2; click Milk; Shift+Tab; {REMOVE}; {REMOVE}; add; t; crumb 0; zoom Ideas; Control+z; Control+z",
        "Control+z; crumb 1; redo",
    )


@check
async def typing_is_one_step(ui):
    """Typing is one step until the row changes or another step comes, and undo brings back the selected text."""
    await play(
        ui,
        DEFAULT,
        "click Clean; ArrowLeft; Shift+End; a; b; Home; c; fold Work; d; Control+z; Control+y; e; ArrowUp; ArrowDown",
        "f; tick Ideas; g; undo; undo; undo; Shift+ArrowUp; h; Control+z; Control+z; filter k; Control+z; Control+y",
    )


@check
async def drops_land_through_mirrors(ui):
    """Places land beside a row of another mirror, or in its list, and a drag never zooms."""
    await play(
        ui,
        "A(X,Y,Z),*A,B(C)",
        "drop X after Y#2; drop X after X#2; click Y; ArrowLeft; Shift+ArrowDown; drop X inside A#2; fold B",
        "drop Y#2 inside B; drop Z before A; undo; drop C before C; drop C before Y; redo",
    )


@check(query="?outline=A(B),C(D(E)),F,*A")
async def a_drag_shows_and_unfolds(ui):
    """A drag shows where it would land, unfolds what it rests on, and goes on among the new rows."""
    await ui.click(row_at(2) / "fold")
    await ui.mouse_down(row_at(0) / "bullet")
    await ui.hover(row_at(3), at=(0.7, 0.12), steps=3)
    await drops(ui).equals({3: "before"})
    for refusing in (4, 5):
        await ui.hover(row_at(refusing), at=(0.7, 0.5), steps=2)
        await drops(ui).equals({})
    for height in (0.5, 0.88, 0.45, 0.55):
        await ui.hover(row_at(2), at=(0.7, height), steps=2)
        await ui.count("row").equals(6)
        await ui.advance(550)
    await expect_rows(ui, "A .B C .D ..E F A .B")
    await drops(ui).equals({2: "inside"})
    await ui.hover(row_at(4), at=(0.7, 0.88), steps=2)
    await drops(ui).equals({4: "after"})
    await ui.mouse_up()
    await ui.keys("x")
    await expect_rows(ui, "C .D ..E ..Ax ...B F Ax .B")
    await drops(ui).equals({})


@check(query="?outline=Ab,Cd(Ef),Gh")
async def abandoned_drags_change_nothing(ui):
    """After Escape, or a release outside or where it began, the selection and the caret are as they were."""
    await ui.click(row_at(1) / "fold")
    await ui.click(row_at(1) / "text")
    await ui.press("End", "ArrowLeft", "Shift+ArrowDown")
    await ui.mouse_down(row_at(0) / "bullet")
    await ui.hover(row_at(1), at=(0.7, 0.5), steps=3)
    await drops(ui).equals({1: "inside"})
    await ui.press("Escape")
    await ui.advance(1500)
    await drops(ui).equals({})
    await ui.hover(row_at(0) / "bullet")
    await ui.mouse_up()
    await ui.mouse_down(row_at(0) / "bullet")
    await ui.hover(row_at(2), steps=3)
    await ui.hover(row_at(0) / "bullet", steps=3)
    await ui.mouse_up()
    await ui.drag(row_at(0) / "bullet", (3, 3))
    await ui.press("Tab", "x")
    await expect_rows(ui, "Ab .Cd .Gxh")
    await ui.drag(row_at(0) / "bullet", by=(2, 1))
    await ui.texts("crumb").equals(["Top", "Ab"])


@check(critical=True)
async def a_long_session(ui):
    """Seeded moves, drops, edits, filters and undos agree with the rules at every step."""
    await play_against(ui, partial(Outliner, TANGLE), steps=90, seed=1)


@check
async def another_long_session(ui):
    """A second seeded session agrees with the rules at every step."""
    await play_against(ui, partial(Outliner, TANGLE), steps=90, seed=2)
