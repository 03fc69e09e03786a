import re
from functools import partial
from itertools import pairwise

from scoring.browser.checks import check, expect, hook, numbers_in, scene
from scoring.browser.sequences import Rules, play_against

HEIGHT, BAND, SLACK = 480, 32, 1.5
TEAMS = ["Amber", "Blue", "Coral", "Dune", "Elm"]
WORDS = ["please", "check", "the", "printer", "on", "floor", "two", "before", "noon"] * 5
MOVES = {"ArrowUp": -1, "ArrowDown": 1, "PageUp": -10, "PageDown": 10, "Home": -(10**6), "End": 10**6}
CONTROLS = ("sort-team", "sort-score", "group", "wrap", "minimum", "live")


def team_of(ticket):
    return (ticket * ticket + ticket // 7) % 5


def row(ticket):
    return hook("row", id=ticket)


async def lines_shown(ui):
    """The top and bottom of each line in the document, from the viewport's top. A row is its id, a header its band as text."""
    top = (await ui.box("viewport")).top
    lines = [*map(int, await ui.attrs("row", "data-id")), *await ui.attrs("header", "data-band")]
    expect(len(lines), "the number of lines in the document").at_most(150)
    boxes = [*await ui.boxes("row"), *await ui.boxes("header")]
    return {line: (box.top - top, box.bottom - top) for line, box in zip(lines, boxes, strict=True)}


def in_view(shown, least=SLACK):
    return sorted(
        (line for line, (top, bottom) in shown.items() if bottom > least and top < HEIGHT - least), key=shown.get
    )


class Table(Rules):
    """The brief's rules. Heights are the page's own, so each step says where one line must be, given where it was.

    A step is a key, a control, or a verb with a value. "click 2" is on the third row that is whole and uncovered.
    """

    def __init__(self, count, live=False):
        self.count, self.live, self.ticks, self.next_tick = count, live, 0, None
        self.scores = {ticket: ticket * 7919 % 1000 for ticket in range(1, count + 1)}
        self.keys, self.minimum, self.grouped, self.folded = {}, 0, False, set()
        self.cursor, self.base, self.selected, self.rows = 1, None, set(), []
        self.draft, self.is_fresh, self.has_focus = None, False, False
        self.shown, self.is_seen, self.places, self.still = {}, False, [(1, 0)], False
        self.relist()

    @property
    def cover(self):
        return BAND if self.grouped else 0

    def band_of(self, line):
        return line if isinstance(line, str) else str(self.scores[line] // 100 * 100)

    def relist(self):
        old, self.lines = self.rows, [ticket for ticket, score in self.scores.items() if score >= self.minimum]
        for key, descending in reversed(self.keys.items()):
            self.lines.sort(key=team_of if key == "sort-team" else self.scores.get, reverse=descending)
        self.bands = {str(band): [] for band in range(0, 1000, 100)}
        if self.grouped:
            for ticket in self.lines:
                self.bands[self.band_of(ticket)].append(ticket)
            parts = ([band] if band in self.folded else [band, *rows] for band, rows in self.bands.items() if rows)
            self.lines = [line for part in parts for line in part]
        self.index = {line: index for index, line in enumerate(self.lines)}
        self.rows = [line for line in self.lines if isinstance(line, int)]
        if self.cursor not in self.index:
            at = old.index(self.cursor) if self.cursor else 0
            self.cursor = next((one for one in [*old[at:], *old[::-1], *self.rows] if one in self.index), None)
            self.draft = None
        self.base = self.base if self.base in self.index else None
        self.selected &= self.index.keys()

    def change(self, *pressed):
        """Note which line must keep its place. One that barely touches the viewport may count as in it or not."""
        cursor, self.places, self.still = self.cursor, [], False
        self.relist()
        for seen in (in_view(self.shown), in_view(self.shown, -SLACK)):
            order = [cursor] * (cursor in seen) + seen
            places = [
                *pressed,
                *((line, self.shown[line][0]) for line in order),
                *((line, 0) for line in self.lines[:1]),
            ]
            self.places += [place for place in places if place[0] in self.index][:1]

    def reveal(self):
        above = self.index[self.cursor] < self.index[in_view(self.shown)[0]]
        top, bottom = self.shown.get(self.cursor, (-1, -1) if above else (HEIGHT, HEIGHT + 1))
        if top < self.cover or bottom > HEIGHT:
            self.places, self.still = [(self.cursor, self.cover if top < self.cover else "bottom")], False

    def move_cursor(self, ticket, extending):
        self.base, self.cursor = (self.base or self.cursor) if extending else ticket, ticket
        first, last = sorted([self.index[self.base], self.index[ticket]])
        self.selected = {line for line in self.lines[first : last + 1] if isinstance(line, int)}

    def store(self, *pressed):
        draft, self.draft = self.draft, None
        if re.fullmatch(r"[+-]?\d{1,3}", draft):
            for ticket in self.selected if self.cursor in self.selected else [self.cursor]:
                self.scores[ticket] = max(0, min(999, int(draft) + (0 if draft.isdigit() else self.scores[ticket])))
            self.change(*pressed)

    def open_editor(self):
        self.reveal()
        self.draft, self.is_fresh = str(self.scores[self.cursor]), True

    def whole(self, kind):
        lines = [line for line in in_view(self.shown) if isinstance(line, kind)]
        return [line for line in lines if self.shown[line][0] >= self.cover and self.shown[line][1] <= HEIGHT]

    async def open(self, ui):
        await ui.goto(f"?rows={self.count}" if self.count != 100_000 else "")
        if self.live:
            await self.use_control(ui, "live", "")

    async def take(self, ui, step):
        verb, _, value = step.partition(" ")
        if not self.is_seen:  # A replay looks only after its last step.
            self.shown = await lines_shown(ui)
        self.places, self.still = [], True
        # A tick gets a step of its own, so that it never falls inside another.
        if self.next_tick and (verb == "tick" or self.next_tick - ui.elapsed < 1000):
            await self.tick(ui)
            await self.expect_shown(ui)
            self.places, self.still = [], True
        if verb in CONTROLS:
            await self.use_control(ui, verb, value)
        elif verb == "wheel":
            await self.wheel(ui, int(value), "viewport")
        elif verb == "resize":
            await ui.resize(int(value), 800)
            self.change()
        elif verb in ("click", "edit", "Shift", "Control", "header", "pinned"):
            await self.press_line(ui, verb, int(value or 0))
        elif self.draft is not None:
            await self.edit(ui, verb, value)
        elif verb not in ("type", "tick", "Escape") and self.cursor:
            await self.press_key(ui, verb)
        self.is_seen = False

    async def tick(self, ui):
        await ui.advance(self.next_tick + 200 - ui.elapsed)
        self.ticks, self.next_tick = self.ticks + 1, self.next_tick + 5000
        self.scores |= {one: (score + 250) % 1000 for one, score in self.scores.items() if one % 4 == self.ticks % 4}
        self.change()

    async def use_control(self, ui, name, value):
        was_editing, self.has_focus = self.draft is not None, False
        if was_editing:
            self.store()
            self.relist()
        if name == "live":
            self.next_tick = None if self.next_tick else ui.elapsed + 5000
        if name == "minimum":
            await ui.fill(name, value)
            self.minimum = int(value or 0)
        elif value:
            async with ui.holding("Shift"):
                await ui.click(name)
            if self.keys.get(name):
                del self.keys[name]
            else:
                self.keys[name] = name in self.keys
        else:
            await ui.click(name)
            self.grouped ^= name == "group"
            self.keys = {name: self.keys == {name: False}} if "sort" in name else self.keys
        if name != "live":
            self.change()
        if was_editing:  # Two changes, and where the first left the lines was not seen.
            self.places = []

    async def wheel(self, ui, distance, place):
        await ui.wheel(place, distance)
        await ui.advance(100)
        seen, self.still = in_view(self.shown), False
        if seen and abs(distance) > 10**7:
            self.places = [(self.lines[-1], "bottom") if distance > 0 else (self.lines[0], 0)]
        elif seen and abs(distance) < HEIGHT:
            line = seen[-1 if distance > 0 else 0]
            self.places = [(line, self.shown[line][0] - distance)]

    async def press_line(self, ui, verb, number):
        whole = self.whole(str if verb == "header" else int)
        if verb == "pinned" and self.grouped and self.lines:
            target, pressed = (await ui.box("viewport")).at(0.1, 0.03), (await ui.attr("pinned", "data-band"), 0)
        elif verb != "pinned" and whole:
            line = whole[number % len(whole)]
            target = (
                hook("header", band=line) if verb == "header" else row(line) / ("score" if verb == "edit" else "team")
            )
            pressed = line, self.shown[line][0]
        else:
            return
        line, was_editing, self.has_focus = pressed[0], self.draft is not None, True
        if verb in ("Shift", "Control"):
            async with ui.holding(verb):
                await ui.click(target)
        elif was_editing and verb != "edit":
            await ui.mouse_down(target)
            await ui.mouse_up()
        else:
            await ui.click(target, count=1 + (verb == "edit"))
        if was_editing:
            self.store(pressed)
        if line not in self.index:
            return
        if isinstance(line, str):
            self.folded ^= {line}
            self.change(pressed)
            self.places = [] if was_editing else self.places
        elif verb == "Control":
            self.cursor, self.base, self.selected = line, line, self.selected ^ {line}
        else:
            self.move_cursor(line, verb == "Shift")
        if verb == "edit":
            self.open_editor()

    async def edit(self, ui, verb, text):
        if verb == "type":
            await ui.keys(text)
            self.draft, self.is_fresh = text if self.is_fresh else self.draft + text, False
            self.still = self.cursor in self.whole(int)  # A browser may scroll to the caret.
        elif verb == "Escape":
            await ui.press(verb)
            self.draft = None
        elif verb == "Enter":
            await ui.press(verb)
            if re.fullmatch(r"[+-]?\d{1,3}", self.draft):
                self.store()
            else:
                await ui.attr("editor", "aria-invalid", hidden=True).equals("true")

    async def press_key(self, ui, key):
        if not self.has_focus:
            await ui.focus("viewport")
            self.has_focus = True
        await ui.press(key)
        if step := MOVES.get(key.removeprefix("Shift+")):
            at = max(0, min(len(self.rows) - 1, self.rows.index(self.cursor) + step))
            self.move_cursor(self.rows[at], "Shift" in key)
            self.reveal()
        elif key == "Control+a":
            self.selected = set(self.rows)
        elif key == "Enter":
            self.open_editor()
        elif key == "Delete":
            self.scores = {ticket: score for ticket, score in self.scores.items() if ticket not in self.selected}
            self.change()

    async def expect_shown(self, ui):
        before, self.shown, self.is_seen = self.shown, await lines_shown(ui), True
        await ui.number("listed").equals(len(self.rows))
        await ui.number("selected").equals(len(self.selected))
        await ui.number("total").equals(sum(self.scores[ticket] for ticket in self.selected))
        seen = in_view(self.shown)
        expect(bool(seen), "whether any line is in the viewport").equals(bool(self.lines))
        if not seen:
            return
        first = self.index.get(seen[0], 0)
        expect(seen, "the lines in the viewport").equals(self.lines[first : first + len(seen)])
        self.expect_laid_out(seen)
        for line in in_view(before) if self.still else []:
            expect(self.shown.get(line), f"the top and bottom of line {line}, which should not move").near(
                before[line], 2
            )
        await self.expect_rows(ui, seen)
        if self.grouped:
            await self.expect_headers(ui, seen)

    def expect_laid_out(self, seen):
        shown, (top, _), (_, bottom) = self.shown, self.shown[seen[0]], self.shown[seen[-1]]
        for upper, lower in pairwise(seen):
            expect(shown[lower][0] - shown[upper][1], f"the gap above line {lower}").near(0, SLACK)
        at_top = seen[0] == self.lines[0] and top > -SLACK
        at_end = seen[-1] == self.lines[-1] and bottom < HEIGHT + SLACK
        expect(top, "the top of the first line in the viewport").at_most(SLACK)
        if not (at_top and at_end):
            expect(bottom, "the bottom of the last line in the viewport").at_least(HEIGHT - SLACK)

        def is_kept(line, wanted):
            if line not in shown:  # It may have shrunk, or been scrolled, just out of sight.
                past = {-1: self.index[seen[0]] - self.index[line], 1: self.index[line] - self.index[seen[-1]]}
                return wanted != "bottom" and not 0 <= wanted < HEIGHT - 2 and 0 < past[1 if wanted > 0 else -1] < 7
            off = shown[line][1] - HEIGHT if wanted == "bottom" else shown[line][0] - wanted
            return abs(off) <= 2 or (off < 0 and at_top) or (off > 0 and at_end)

        if self.places and not any(is_kept(*place) for place in self.places):
            line, wanted = self.places[0]
            found = shown.get(line, ["out of sight"])[0]
            expect(found, f"the distance of line {line} from the viewport's top").equals(wanted)

    async def expect_rows(self, ui, seen):
        rows = [line for line in self.shown if isinstance(line, int)]
        expect([one for one in rows if one in seen], "the rows in document order").equals(
            [one for one in seen if one in rows]
        )
        for name, wanted in [("aria-selected", self.selected), ("data-cursor", {self.cursor})]:
            states = dict(zip(rows, await ui.attrs("row", name), strict=True))
            found = [line for line in seen if states.get(line) == "true"]
            expect(found, f"the rows in view with {name}").equals([line for line in seen if line in wanted])
        if self.draft is None:
            scores = dict(zip(rows, await ui.texts(hook("row") / "score"), strict=True))
            for ticket in set(rows) & set(seen):
                expect(scores[ticket], f"the score of row {ticket}").equals(str(self.scores[ticket]))
        elif self.cursor in self.whole(int):
            await ui.value(row(self.cursor) / "editor").equals(self.draft)
        if self.has_focus:
            await ui.focused_hook().equals("viewport" if self.draft is None else "editor")

    async def expect_headers(self, ui, seen):
        tops = {self.band_of(lines[0]) for lines in (seen, in_view(self.shown, -SLACK)) if lines[0] in self.index}
        headers = {await ui.attr("pinned", "data-band").one_of(*sorted(tops)): "pinned"}
        await ui.box("pinned").map(lambda box: box.top).near((await ui.box("viewport")).top, SLACK)
        for band, target in ({band: hook("header", band=band) for band in self.whole(str)[:1]} | headers).items():
            # Text that lies exactly on its twin adds no pixel, so the judge would take it for invisible.
            if abs(self.shown.get(band, [HEIGHT])[0]) > SLACK:
                await ui.text(target).map(lambda text: numbers_in(text)[-1]).equals(len(self.bands[band]))
            await ui.attr(target, "aria-expanded").equals(str(band not in self.folded).lower())

    def steps(self, random):
        while True:
            number, key = random.randrange(12), random.choice(["", "Shift+"]) + random.choice(list(MOVES))
            scroll = f"wheel {random.choice([-370, -130, 90, 350, 4000, -2500])}"
            press = f"{random.choice(['click', 'Shift', 'Control'])} {number}"
            edit = f"type {random.choice(['+150', '-99', '7', '640', '+999'])}"
            yield from random.choice(
                [
                    [scroll, random.choice(["sort-team", "sort-score"]) + random.choice(["", " too"])],
                    [scroll, press, random.choice(["wrap", "group", "tick"])],
                    [key, scroll, f"minimum {random.choice(['', 150, 420, 730])}"],
                    [press, "Enter", edit, random.choice(["Enter", "Enter", f"click {number + 1}", "sort-score"])],
                    [f"edit {number}", scroll, "tick", edit, "Enter", "wheel -300"],
                    [f"click {number}", "Shift+PageUp", scroll, "Delete", key],
                    ["group" if not self.grouped else random.choice(["pinned", f"header {number}"]), key],
                ]
            )


async def play(ui, count, *steps):
    """Open a table and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    table = Table(count)
    await table.open(ui)
    await table.expect_shown(ui)
    await go_on(ui, table, *steps)
    return table


async def go_on(ui, table, *steps):
    for step in "; ".join(steps).split("; "):
        await table.take(ui, step)
        await table.expect_shown(ui)


@scene
async def grouped_tickets(ui):
    await ui.click("group")
    await ui.focus("viewport")
    await ui.press("Home", "ArrowDown", "Shift+ArrowDown")


@check(critical=True)
async def rows_fit_their_notes(ui):
    """Rows show their tickets, each as tall as its note needs, and all alike without wrapping."""
    table = await play(ui, 100_000, "ArrowDown")
    view = await ui.box("viewport")
    expect(view.height, "the viewport's height").near(HEIGHT, 1)
    for ticket in (1, 2, 3):
        await ui.text(row(ticket) / "team").equals(TEAMS[team_of(ticket)])
        await ui.text(row(ticket) / "note").equals(" ".join(WORDS[: 1 + ticket * 37 % 41]))
    note, first = await ui.box(row(1) / "note"), await ui.box(row(1))
    expect(note.width / view.width, "the note's share of the width").between(0.25, 0.32)
    expect((await ui.letters(row(1) / "note"))[-1].bottom, "the bottom of the note's last letter").at_most(first.bottom)
    await go_on(ui, table, "PageDown")
    await ui.box(row(10)).map(lambda box: box.height, "the height of a short row").below(first.height - 20)
    await go_on(ui, table, "wrap")
    heights = [bottom - top for top, bottom in table.shown.values()]
    expect(max(heights), "the tallest unwrapped row").at_most(min(min(heights) + 1, 52))


@check(critical=True)
async def scrolling_is_exact(ui):
    """Short scrolls move the lines exactly, upwards into unseen rows too, and long ones reach the very ends."""
    up, down = "; ".join(["wheel -440"] * 5), "; ".join(["wheel 440"] * 3)
    table = await play(ui, 100_000, down, "wheel 1000000", up, "wheel 99000000", up, "wheel -99000000", "End", up)
    await go_on(ui, table, "Home; resize 800; wheel 99000000; resize 1280; wrap; wheel -99000000; wheel 1000000")
    line = in_view(table.shown)[0]
    expect(line * (table.shown[line][1] - table.shown[line][0]), "the distance scrolled").near(1_000_000, 250_000)


@check(critical=True)
async def sorts_keep_the_cursor_in_place(ui):
    """Sort keys are added, turned and removed over 100,000 rows, around the cursor's row or the top line."""
    table = await play(ui, 100_000, "wheel 50000; click 2; sort-team; sort-score too; sort-team too; wheel -400")
    await ui.attr("sort-team", "data-order").equals("descending")
    await ui.attr("sort-score", "data-order").equals("ascending")
    await go_on(ui, table, "wheel 3000; sort-team too; sort-score; ArrowUp")
    await ui.attr("sort-team", "data-order").equals("none")


@check
async def everything_can_be_selected(ui):
    """All 100,000 rows can be selected, edited, filtered and deleted."""
    await play(ui, 100_000, "click 1; Shift+End; Enter; type +5; Enter; minimum 500; Control+a; Delete; minimum; End")


@check
async def keys_scroll_by_the_least(ui):
    """Keys bring the cursor's row just into view, clear of the pinned header, from any distance."""
    await play(
        ui,
        3000,
        "group; PageDown; PageDown; PageUp; ArrowUp; wheel 20; ArrowDown; wheel 30000; Shift+ArrowDown; End",
        "wheel -9000; End; PageUp; PageUp; wheel -30000; Enter; Escape; Home; wheel 25; Home",
    )


@check
async def heights_change_around_the_place(ui):
    """Wrapping and the window's width change every height, but not the reader's place."""
    await play(
        ui,
        5000,
        "wheel 90000; click 3; resize 900; wheel -440; wheel -440; wrap; wrap; resize 1280; wheel -400; ArrowDown",
        "wrap; wrap; Enter; type 12; resize 1000; type 3; Enter; End; wrap; wrap; resize 800; End",
    )


@check
async def bands_fold_in_place(ui):
    """A folded header stays under the pointer, its rows leave the selection, and the fold outlives the header."""
    await play(
        ui,
        120,
        "group; Home; PageDown; Shift+PageDown; pinned; ArrowUp; Shift+ArrowUp; wheel 200; pinned; pinned; header 0",
        "minimum 250; group; group; minimum; Home; header 0; End; wheel -300; header 0; Shift+Home; pinned",
        "minimum 1000; minimum 900; pinned; pinned; Shift+ArrowDown",
    )


@check
async def ranges_follow_the_present_order(ui):
    """Ranges run from the base in the present order, and the cursor and the base cope with losing their rows."""
    await play(
        ui,
        400,
        "Shift 2; Control 1; sort-team; Shift 4; Control 0; sort-score; Shift+PageDown; click 2; Shift+End",
        "minimum 990; minimum; Shift+ArrowUp; Delete; Shift+PageUp; sort-score; minimum 600; Control 1; Delete",
    )


@check(critical=True)
async def edits_move_rows_around_the_reader(ui):
    """A stored score re-sorts, regroups or filters out its rows, while the right line stays put."""
    await play(
        ui,
        2000,
        "sort-score; wheel -9000; edit 2; type 12x; Enter; Escape; Enter; type 333; Enter; Shift+ArrowDown; Enter",
        "type -40; Enter; Control 0; Control 0; Enter; type +999; Enter; minimum 200; wheel -20000; edit 1; type 5",
        "Enter; group; pinned; wheel 3000; edit 3; type 999; Enter; Enter; type 1000; click 0",
    )


@check
async def a_press_stores_and_still_lands(ui):
    """A press elsewhere stores the edit and then acts on what was pressed, which stays under the pointer."""
    await play(
        ui,
        2000,
        "sort-score; wheel -9000; edit 1; type 3; click 4; Shift+ArrowUp; Shift+ArrowUp; Enter; type -300; Control 3",
        "Enter; type +77; Shift 0; Enter; type 9; sort-team; edit 2; type 55; group; edit 2; type 950; pinned",
        "edit 1; type +1; minimum 500; sort-score; wheel 3000; edit 1; type 600; edit 3; type -1; Enter",
    )


@check
async def the_field_survives(ui):
    """The field keeps its text, caret and focus through ticks and far scrolling, and goes with its row."""
    await play(ui, 12, "sort-score; live; Enter; type 4; tick; type 5; tick; tick; type 6; Enter")
    table = await play(ui, 2000, "sort-score; live; edit 0; tick; type 12")
    await ui.double_click("editor")
    await ui.press("End", "ArrowLeft")
    await go_on(ui, table, "tick; wheel 30000; tick; wheel -400")
    await ui.keys("7")
    table.draft, table.is_seen = "172", False
    await go_on(ui, table, "wheel 9000; Enter; ArrowDown; live; live; minimum 750; Enter; tick; tick; tick; tick; End")


@check
async def dragging_selects_through_the_wheel(ui):
    """A drag selects to the pointer's height, while the wheel takes its first row far away, and from outside."""
    table = await play(ui, 2000, "wheel 5000")
    start, view = table.whole(int)[1], await ui.box("viewport")

    async def expect_selected_to(y):
        shown = await lines_shown(ui)
        ends = [line for line, (top, bottom) in shown.items() if top - 2 <= y <= bottom + 2]
        cursor = await ui.attr(hook("row", cursor=True), "data-id").map(int).one_of(*ends)
        table.move_cursor(cursor, cursor != start)
        await table.expect_shown(ui)
        table.places, table.still = [], True

    await ui.mouse_down(row(start) / "team")
    table.places, table.still = [], True
    await expect_selected_to(sum(table.shown[start]) / 2)
    await ui.hover(view.at(0.4, 0.75), steps=2)
    await expect_selected_to(360)
    for distance in (300, 20000, -400):
        await table.wheel(ui, distance, view.at(0.4, 0.75))
        await expect_selected_to(360)
    for y, inside in [(view.top - 20, 0), (min(view.bottom + 20, 799), HEIGHT)]:
        await ui.hover((view.center.x, y), steps=2)
        await expect_selected_to(inside)
    await ui.mouse_up()
    await ui.hover(view.center)
    await go_on(ui, table, "wheel 200; Shift+ArrowUp")


@check(critical=True)
async def a_long_session(ui):
    """Seeded scrolls, sorts, filters, edits and ticks keep the place and agree with the rules at every step."""
    await play_against(ui, partial(Table, 700, live=True), steps=70, seed=1)


@check
async def a_long_session_near_the_ends(ui):
    """In a short list, whose ends are always near, a seeded session agrees with the rules at every step."""
    await play_against(ui, partial(Table, 90, live=True), steps=70, seed=2)
