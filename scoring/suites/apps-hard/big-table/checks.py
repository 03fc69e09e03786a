import re
from functools import partial
from itertools import pairwise

from scoring.browser.checks import check, expect, hook, numbers_in, region, scene
from scoring.browser.sequences import Rules, play_against

HEIGHT, BAND, SLACK = 480, 32, 1.5
TEAMS = ["Amber", "Blue", "Coral", "Dune", "Elm"]
WORDS = ["please", "check", "the", "printer", "on", "floor", "two", "before", "noon"]
MOVES = {"ArrowUp": -1, "ArrowDown": 1, "PageUp": -10, "PageDown": 10, "Home": -(10**6), "End": 10**6}
CONTROLS = ("sort-team", "sort-score", "group", "wrap", "minimum", "live")
SCORE = re.compile(r"[+-]?\d{1,3}")


def team_of(ticket):
    return (ticket * ticket + ticket // 7) % 5


def note_of(ticket):
    return " ".join(WORDS[(ticket // k + k) % 9] for k in range(1, 2 + ticket * 37 % 41))


def row(ticket):
    return hook("row", id=ticket)


async def lines_shown(ui):
    """The top and bottom of each line in the document, from the viewport's top. A row is its id, a header its band as text."""
    top = (await ui.box("viewport")).top
    # Every header may be out of view or under the pinned one. `expect_headers` reads those that must show.
    headers = region("header")
    lines = [*map(int, await ui.attrs("row", "data-id")), *await ui.attrs(headers, "data-band")]
    expect(len(lines), "the number of lines in the document").at_most(150)
    boxes = [*await ui.boxes("row"), *await ui.boxes(headers)]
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
        self.draft, self.column, self.caret, self.has_focus = None, None, [0, 0], False
        self.notes, self.wrapped, self.share = {}, True, 0.3
        # While the button is held: where, on what, whether it has moved, what Escape brings back, and what has gone since.
        self.held, self.grasp, self.is_dragging, self.before, self.lost = None, None, False, None, set()
        self.shown, self.is_seen, self.places, self.still = {}, False, [(1, 0)], False
        self.is_revealing = False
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
        if self.held:
            self.lost |= set(old) - self.index.keys()

    def change(self, *pressed):
        """Note which line must keep its place. One that barely touches the viewport may count as in it or not."""
        cursor, self.places, self.still, self.is_revealing = self.cursor, [], False, False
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
        seen = in_view(self.shown)
        above = self.index[self.cursor] < self.index[seen[0]]
        top = self.shown[self.cursor][0] if self.cursor in seen else 0 if above else HEIGHT
        self.places, self.still, self.is_revealing = [(self.cursor, max(top, self.cover))], False, True

    def move_cursor(self, ticket, extending):
        self.base, self.cursor = (self.base or self.cursor) if extending else ticket, ticket
        first, last = sorted([self.index[self.base], self.index[ticket]])
        self.selected = {line for line in self.lines[first : last + 1] if isinstance(line, int)}

    def store(self, *pressed):
        draft, self.draft = self.draft, None
        if self.column == "note":
            self.notes[self.cursor] = draft
        elif SCORE.fullmatch(draft):
            for ticket in self.selected if self.cursor in self.selected else [self.cursor]:
                self.scores[ticket] = max(0, min(999, int(draft) + (0 if draft.isdigit() else self.scores[ticket])))
        self.change(*pressed)

    def open_editor(self, column):
        self.reveal()
        is_note, self.column = column == "note", column
        self.draft = self.notes.get(self.cursor, note_of(self.cursor)) if is_note else str(self.scores[self.cursor])
        self.caret = [len(self.draft) * is_note, len(self.draft)]

    def write(self, text):
        self.draft = self.draft[: self.caret[0]] + text + self.draft[self.caret[1] :]
        self.caret = [self.caret[0] + len(text)] * 2
        self.reveal()

    def whole(self, kind):
        lines = [line for line in in_view(self.shown) if isinstance(line, kind)]
        return [line for line in lines if self.shown[line][0] >= self.cover and self.shown[line][1] <= HEIGHT]

    async def open(self, ui):
        if self.live:  # A replay may follow one that ended in a drag.
            await ui.mouse_up()
        await ui.goto(f"?rows={self.count}" if self.count != 100_000 else "")
        if self.live:
            await self.use_control(ui, "live", "")

    async def take(self, ui, step):
        verb, _, value = step.partition(" ")
        if not self.is_seen:  # A replay looks only after its last step.
            self.shown = await lines_shown(ui)
        self.places, self.still, self.is_revealing = [], True, False
        # A tick gets a step of its own, so that it never falls inside another.
        if self.next_tick and (verb == "tick" or self.next_tick - ui.elapsed < 1000):
            await self.tick(ui)
            await self.expect_shown(ui)
            self.places, self.still = [], True
        if verb == "wheel":
            await self.wheel(ui, int(value))
        elif self.held:
            await self.go_on_dragging(ui, verb, value)
        elif verb in CONTROLS:
            await self.use_control(ui, verb, value)
        elif verb == "resize":
            await ui.resize(int(value), 800)
            self.change()
            await self.expect_share(ui)
        elif verb == "grab":
            self.held, self.grasp, self.before = await ui.center("divider"), "divider", self.share
            self.has_focus = self.draft is not None
            await ui.mouse_down("divider")
        elif verb in ("click", "hold", "score", "note", "Shift", "Control", "header", "pinned"):
            await self.press_line(ui, verb, int(value or 0))
        elif self.draft is not None:
            await self.edit(ui, verb, value)
        elif verb[0].isupper() and verb != "Escape" and self.cursor:
            await self.press_key(ui, verb)
        self.is_seen = False
        await self.follow_pointer(ui)

    async def tick(self, ui):
        await ui.advance(self.next_tick + 200 - ui.elapsed)
        self.ticks, self.next_tick = self.ticks + 1, self.next_tick + 5000
        self.scores |= {one: (score + 250) % 1000 for one, score in self.scores.items() if one % 4 == self.ticks % 4}
        self.change()
        await self.follow_pointer(ui)

    async def use_control(self, ui, name, value):
        was_editing, self.has_focus = self.draft is not None, False
        if was_editing:
            self.store()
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
            self.wrapped ^= name == "wrap"
            self.keys = {name: self.keys == {name: False}} if "sort" in name else self.keys
        if name != "live":
            self.change()
        if was_editing:  # Two changes, and where the first left the lines was not seen.
            self.places = []

    async def wheel(self, ui, distance):
        if self.held and not (self.grasp == "row" and self.is_dragging):
            return
        await ui.wheel(self.held or (await ui.box("viewport")).at(0.1, 0.5), distance)
        await ui.advance(100)
        seen, self.still = in_view(self.shown), False
        if seen and abs(distance) > 10**7:
            self.places = [(self.lines[-1], HEIGHT) if distance > 0 else (self.lines[0], 0)]
            self.is_revealing = True
        elif seen and abs(distance) < HEIGHT:
            line = seen[-1 if distance > 0 else 0]
            self.places = [(line, self.shown[line][0] - distance)]

    async def press_line(self, ui, verb, number):
        whole = self.whole(str if verb == "header" else int)
        if verb == "pinned" and self.grouped and self.lines:
            target, pressed = (await ui.box("viewport")).at(0.1, 0.03), (await ui.attr("pinned", "data-band"), 0)
        elif (
            verb != "pinned"
            and whole
            and (self.draft is None or verb != self.column or whole[number % len(whole)] != self.cursor)
        ):
            line = whole[number % len(whole)]
            column = verb if verb in ("score", "note") else "team"
            target = hook("header", band=line) if verb == "header" else row(line) / column
            pressed = line, self.shown[line][0]
        else:
            return
        line, was_editing, self.has_focus = pressed[0], self.draft is not None, True
        if verb in ("Shift", "Control"):
            async with ui.holding(verb):
                await ui.click(target)
        elif verb in ("score", "note"):
            await ui.double_click(target)
        elif verb == "hold":
            await ui.mouse_down(spot := await ui.center(target))
        elif was_editing:
            await ui.mouse_down(target)
            await ui.mouse_up()
        else:
            await ui.click(target)
        if was_editing:
            self.store(pressed)
        if verb == "hold":
            self.held, self.grasp, self.lost = spot, "row" if line in self.index else None, set()
            self.before = set(self.selected), self.cursor, self.base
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
        if verb in ("score", "note"):
            self.open_editor(verb)

    async def go_on_dragging(self, ui, verb, value):
        view = await ui.box("viewport")
        if verb == "up":
            await ui.mouse_up()
            self.held, self.grasp, self.is_dragging = None, None, False
        elif verb == "slide" and self.grasp != "row":
            await self.move_to(ui, view.right - float(value) * view.width, self.held[1])
            if self.grasp:
                self.share = max(0.2, min(0.6, float(value)))
                self.change()
            await self.expect_share(ui)
        elif verb == "over" and self.grasp != "divider":
            await self.move_to(ui, view.at(0.15, 0).x + 7 * self.is_dragging, view.top + int(value))
        elif verb in ("above", "below") and self.grasp == "row":
            await self.drag_beyond(ui, view, verb, value)
        elif verb == "Escape" and self.is_dragging:
            await self.abandon(ui)
        elif verb == "type" and self.is_dragging:
            await ui.keys(value)
        elif verb[0].isupper() and not value and self.is_dragging:
            await ui.press(verb)

    async def move_to(self, ui, x, y):
        self.held, self.is_dragging = (round(x), round(y)), bool(self.grasp)
        await ui.hover(self.held)

    async def drag_beyond(self, ui, view, side, ending):
        """The list scrolls for a moment, until the drag ends or the pointer comes back."""
        way, x = 1 if side == "below" else -1, view.at(0.15, 0).x
        await self.move_to(ui, x, view.bottom + 12 if way > 0 else view.top + self.cover - 12)
        before = await lines_shown(ui)
        await ui.advance(200)
        self.shown, self.still = await lines_shown(ui), True
        line, seen = in_view(before)[-1 if way > 0 else 0], in_view(self.shown)
        distance = (before[line][0] - self.shown.get(line, [-9999 * way])[0]) * way
        least = -SLACK if self.lines[-1 if way > 0 else 0] in seen else 70
        expect(distance, f"the distance scrolled in 200 ms of dragging {side} the viewport").between(least, 130)
        await self.follow_pointer(ui)
        if ending == "back":
            await self.move_to(ui, x, view.center.y)
        else:
            await self.go_on_dragging(ui, ending, "")
            if ending == "up":
                await self.follow_pointer(ui, view.bottom + 12 if way > 0 else view.top - 12)
        # The page may still have owed a frame's scrolling. From here on the list must rest.
        self.shown = await lines_shown(ui)
        await ui.advance(100)

    async def abandon(self, ui):
        if self.grasp == "row":
            selected, cursor, base = self.before
            # What Escape does about a lost cursor, or a row that has gone and come back, is left open.
            if cursor in self.lost or (selected | {base}) & self.lost & self.index.keys():
                return await self.go_on_dragging(ui, "up", "")
            self.selected, self.cursor, self.base = selected - self.lost, cursor, None if base in self.lost else base
        await ui.press("Escape")
        if self.grasp == "divider":
            self.share = self.before
            self.change()
            await self.expect_share(ui)
        self.grasp, self.is_dragging = None, False

    async def follow_pointer(self, ui, height=None):
        """Put a drag on the row at the pointer's height. Near an edge, or while the list scrolls, the page may choose."""
        if not (height or (self.grasp == "row" and self.is_dragging)):
            return
        y = (height or self.held[1]) - (await ui.box("viewport")).top
        inside, lag = max(self.cover, min(HEIGHT, y)), 50 + self.cover
        low, high = inside - 2 - lag * (y > HEIGHT), inside + 2 + lag * (y < self.cover)
        near = [line for line, (top, bottom) in (await lines_shown(ui)).items() if top <= high and bottom >= low]
        rows = [line for line in near if isinstance(line, int)]
        cursors = [int(one) for one in await ui.attrs(hook("row", cursor=True), "data-id")]
        if cursors and cursors[0] in rows:
            self.move_cursor(cursors[0], extending=True)
        elif rows and rows == near:
            expect(cursors, "the cursor's row during the drag").equals(rows[:1])
        elif await ui.number("selected") != len(self.selected):  # Over a header, the range may or may not be renewed.
            self.move_cursor(self.cursor, extending=True)

    async def edit(self, ui, verb, text):
        if verb == "type":
            await ui.keys(text)
            self.write(text)
        elif verb == "fill" and self.cursor in self.whole(int):
            await ui.fill("editor", text)
            self.caret = [0, len(self.draft)]
            self.write(text)
        elif verb == "Shift+Enter" and self.column == "note":
            await ui.press(verb)
            self.write("\n")
        elif verb in ("ArrowLeft", "Shift+ArrowLeft", "Control+Home"):
            await ui.press(verb)
            first, last = self.caret
            if "Shift" not in verb:
                self.caret = [0 if "Home" in verb else max(0, first - (first == last))] * 2
            else:
                self.caret[0] = max(0, first - 1)
            self.reveal()
        elif verb == "Escape":
            await ui.press(verb)
            self.draft = None
            self.change()
        elif verb == "Enter":
            await ui.press(verb)
            if self.column == "note" or SCORE.fullmatch(self.draft):
                self.store()
            else:
                await ui.attr("editor", "aria-invalid", hidden=True).equals("true")

    async def press_key(self, ui, key):
        if key in ("Shift+Enter", "ArrowLeft", "Shift+ArrowLeft", "Control+Home"):
            return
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
        elif key in ("Enter", "F2"):
            self.open_editor("note" if key == "F2" else "score")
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
                return not self.is_revealing and not 0 <= wanted < HEIGHT - 2 and 0 < past[1 if wanted > 0 else -1] < 7
            top, bottom = shown[line]
            off = max(top - wanted, bottom - HEIGHT) if self.is_revealing else top - wanted
            return abs(off) <= 2 or (off < 0 and at_top) or (off > 0 and at_end)

        if self.places and not any(is_kept(*place) for place in self.places):
            line, wanted = self.places[0]
            found = shown.get(line, ["out of sight"])[0]
            if self.is_revealing and line in shown:
                wanted = min(wanted, HEIGHT - shown[line][1] + found)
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
            await ui.selection("editor").equals(self.caret)
            field, frame = await ui.box("editor"), await ui.box(row(self.cursor))
            expect(frame.holds(field, 4), "whether the field is inside its row").is_true()
            expect(field.height, "the field's height").at_least(12 * len(self.draft.split("\n")))
        plain = [one for one in rows if one in seen and (self.draft is None or one != self.cursor)]
        if not self.wrapped and (heights := [self.shown[one][1] - self.shown[one][0] for one in plain]):
            expect(max(heights), "the tallest unwrapped row").at_most(min(min(heights) + SLACK, 52))
        if self.has_focus:
            await ui.focused_hook().equals("viewport" if self.draft is None else "editor")

    async def expect_share(self, ui):
        view = await ui.box("viewport")
        edge = view.right - self.share * view.width
        await ui.center("divider").map(lambda center: center.x, "the divider's place").near(edge, 20)
        for ticket in [one for one in in_view(await lines_shown(ui)) if isinstance(one, int) and one != self.cursor][
            :1
        ]:
            await ui.box(row(ticket) / "note").map(lambda box: box.left, "a note's left edge").near(edge + 8, 28)

    async def expect_note(self, ui, ticket):
        """The note shows in full, in a row that is no taller than it needs. Returns the height of its text."""
        await ui.text(row(ticket) / "note").equals(" ".join(self.notes.get(ticket, note_of(ticket)).split()))
        frame = await ui.box(row(ticket))
        first, *_, last = [letter for letter in await ui.letters(row(ticket) / "note") if letter.width]
        expect(frame.holds(last, 2), f"whether the last letter of note {ticket} is inside its row").is_true()
        expect(frame.height - last.bottom + first.top, f"the height to spare in row {ticket}").at_most(40)
        return last.bottom - first.top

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
                    [f"score {number}", scroll, "tick", edit, "Enter", "wheel -300"],
                    [f"click {number}", "Shift+PageUp", scroll, "Delete", key],
                    ["group" if not self.grouped else random.choice(["pinned", f"header {number}"]), key],
                ]
            )


class InterruptedTable(Table):
    """Drags and edits of notes meet each other, ticks and scrolling."""

    def steps(self, random):
        yield from ["sort-score", "minimum 100", "wheel 9000"]
        while True:
            number, ending = random.randrange(12), random.choice([["up"], ["Escape", "up"]])
            scroll = f"wheel {random.choice([-370, -130, 350, 3000])}"
            slide = f"slide {random.choice([share for share in (0.1, 0.4, 0.7) if share != self.share])}"
            upset = random.choice([scroll, "tick", "Delete", f"{random.choice(['above', 'below'])} back"])
            leave = random.choice(["Enter", "Escape", f"click {number}"])
            yield from random.choice(
                [
                    [f"hold {number}", f"over {random.randrange(50, 470)}", upset, "tick", *ending],
                    ["F2", "type so", random.choice([scroll, "tick"]), "grab", slide, *ending, "type on", leave],
                    [f"note {number}", scroll, "tick", "Shift+Enter", "type up", scroll, leave],
                    [random.choice(["wrap", "group"]), "grab", slide, "tick", *ending, "wheel -400"],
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
    """Rows show their tickets, each as tall as its note needs at any share, and all alike without wrapping."""
    table = await play(ui, 100_000, "ArrowDown")
    await ui.box("viewport").map(lambda box: box.height, "the viewport's height").near(HEIGHT, 1)
    await table.expect_share(ui)
    for steps in ("wheel 70000", "grab; slide 0.5; up", "resize 900; grab; slide 0.05; up"):
        await go_on(ui, table, steps)
        for ticket in table.whole(int)[:3]:
            await ui.text(row(ticket) / "team").equals(TEAMS[team_of(ticket)])
            await table.expect_note(ui, ticket)
    await go_on(ui, table, "wrap")


@check(critical=True)
async def scrolling_is_exact(ui):
    """Short scrolls move the lines exactly, through unseen rows and all the way to either end."""
    up, down = "; ".join(["wheel -440"] * 7), "; ".join(["wheel 440"] * 7)
    await play(
        ui,
        100_000,
        "wheel 1000000; wheel -440; wheel -440; wheel 99000000; wheel -440; wheel -99000000",
        f"PageDown; PageDown; resize 800; {up}; resize 1280; End; PageUp; PageUp; resize 800; {down}",
    )


async def ids_after_wheel(ui, distance):
    before = await lines_shown(ui)
    await ui.wheel("viewport", distance)
    await ui.advance(100)
    shown = await lines_shown(ui)
    seen = in_view(shown)
    expect(seen, "the rows in the viewport").equals(list(range(seen[0], seen[-1] + 1)))
    gaps = [
        shown[seen[0]][0],
        HEIGHT - shown[seen[-1]][1],
        *(abs(shown[b][0] - shown[a][1]) for a, b in pairwise(seen)),
    ]
    expect(max(gaps), "the widest gap or overlap in the viewport").at_most(2)
    if abs(distance) < HEIGHT:
        line = in_view(before)[-1 if distance > 0 else 0]
        expect(before[line][0] - shown[line][0], "the distance that the rows moved").near(distance, 2)
    return seen


@check
async def a_million_rows_can_be_scrolled(ui):
    """A list that is taller than any element can be still scrolls in proportion, exactly, and to its very ends."""
    await ui.goto("?rows=1000000")
    await ui.number("listed").equals(1_000_000)
    once, twice = await ids_after_wheel(ui, 400_000), await ids_after_wheel(ui, 400_000)
    expect(twice[0] / once[0], "how much further two long scrolls go than one").between(1.5, 2.6)
    for distance in (-333, 121, 401):
        await ids_after_wheel(ui, distance)
    expect((await ids_after_wheel(ui, 99_000_000))[-1], "the last row").equals(1_000_000)
    for distance in (-401, -401, -401, 333, -4000, 121):
        seen = await ids_after_wheel(ui, distance)
    await ui.click(row(seen[1]) / "team")
    place = await ui.box(row(seen[1]))
    await ui.click("sort-score")
    await ui.box(row(seen[1])).near(place, 2)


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
        "group; Home; PageDown; Shift+PageDown; pinned; ArrowUp; Shift+ArrowUp; wheel 200; pinned; pinned; wheel -200",
        "header 0; minimum 250; group; group; minimum; End; PageUp; wheel -300; header 0; Shift+Home; pinned",
        "minimum 1000; minimum 900; pinned; Shift+ArrowDown; pinned; Shift+ArrowDown",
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
        "sort-score; wheel -9000; score 2; type 12x; Enter; Escape; Enter; type 333; Enter; Shift+ArrowDown; Enter",
        "type -40; Enter; Control 0; Control 0; Enter; type +999; Enter; minimum 200; wheel -20000; score 1; type 5",
        "Enter; group; pinned; wheel 3000; score 3; type 999; Enter; Enter; type 1000; click 0",
    )


@check
async def a_press_stores_and_still_lands(ui):
    """A press elsewhere stores the edit and then acts on what was pressed, which stays under the pointer."""
    await play(
        ui,
        2000,
        "sort-score; wheel -9000; score 1; type 3; click 4; Shift+ArrowUp; Shift+ArrowUp; Enter; type -300; Control 3",
        "Enter; type +77; Shift 0; Enter; type 9; sort-team; score 2; type 55; group; score 2; type 950; pinned",
        "score 1; type +1; minimum 500; sort-score; wheel 3000; score 1; type 600; score 3; type -1; Enter",
    )


@check
async def a_header_stays_under_a_slow_click(ui):
    """A tick between the press and the release neither carries off the header nor loses the click."""
    table = await play(ui, 200, "group; Home; PageDown; PageDown; PageDown; live")
    band = await ui.attr("pinned", "data-band")
    await go_on(ui, table, "pinned; wheel -200")
    header = hook("header", band=band)
    place = await ui.box(header)
    await ui.mouse_down(header)
    await table.tick(ui)
    await ui.mouse_up()
    await ui.attr(header, "aria-expanded").equals("true")
    await ui.box(header).near(place, 2)


@check
async def the_field_survives(ui):
    """The field keeps its text, caret and focus through ticks and far scrolling, and goes with its row."""
    await play(ui, 12, "sort-score; live; Enter; type 4; tick; type 5; tick; tick; type 6; Enter")
    await play(
        ui,
        2000,
        "sort-score; live; score 0; tick; type 12; ArrowLeft; tick; wheel 30000; tick; wheel -400; type 7",
        "wheel 9000; Enter; ArrowDown; live; live; minimum 750; Enter; tick; tick; tick; tick; End",
    )


@check
async def an_open_field_is_never_left_behind(ui):
    """Whatever key is pressed, a field that is still open has the focus, and the list has not moved."""
    for opener, key in [("F2", "PageUp"), ("Enter", "PageDown"), ("F2", "Tab"), ("Enter", "Shift+Tab")]:
        table = await play(ui, 2000, f"click 1; {opener}")
        place = await ui.box(row(table.cursor))
        await ui.press(key)
        await ui.advance(100)
        await ui.box(row(table.cursor)).map(lambda box: box.top, f"the row's top after {key}").near(place.top, 2)
        if await ui.count("editor"):
            await (
                ui.focused_hook().map(str, f"the focused hook after {key}, with the field still open").equals("editor")
            )


@check
async def a_note_keeps_its_own_undo(ui):
    """What was typed can be undone after ticks, far scrolling and a new width."""
    table = await play(ui, 2000, "sort-score; live; wheel 9000; note 1")
    note = table.draft
    await go_on(
        ui, table, "type so; Shift+ArrowLeft; tick; wheel 30000; tick; resize 1000; Shift+ArrowLeft; wheel -9000"
    )
    await ui.press("Control+z")
    if await ui.value("editor") != note:
        await ui.press("Control+z")
    table.draft, table.caret = note, await ui.selection("editor")
    table.shown = await lines_shown(ui)
    table.places, table.still = [], True
    expect(table.whole(int), "the rows wholly in view, once the text has changed").contains(table.cursor)
    await table.expect_shown(ui)


@check(critical=True)
async def notes_grow_as_they_are_typed(ui):
    """A note's field and row fit its text, which stays in view and is stored as it is."""
    table = await play(
        ui,
        5000,
        "wheel 90000; click 1; PageDown; F2; Shift+Enter; Shift+Enter; type x; wheel 60; fill a; Shift+Enter; type b",
        "Enter",
    )
    expect(await table.expect_note(ui, table.cursor), "the height of a note of two lines").at_least(26)
    await go_on(ui, table, f"F2; fill <b>{'unbroken' * 12}</b> &amp;on; Enter; wheel 200")
    await table.expect_note(ui, table.cursor)
    await go_on(
        ui, table, "wrap; F2; Shift+Enter; type c; Enter; F2; Escape; End; F2; Shift+Enter; Shift+Enter; click 2"
    )


@check
async def the_field_fits_at_any_width(ui):
    """The divider and the window re-wrap an open note, without ending its edit, and Escape abandons only the drag."""
    table = await play(ui, 5000, f"wheel 90000; note 1; fill {' '.join(WORDS * 3)}; grab; slide 0.6; up")
    wide = (await ui.box("editor")).height
    await go_on(ui, table, "grab; slide 0.2; type x; Enter; Escape; slide 0.4; up")
    await ui.box("editor").map(lambda box: box.height, "the field's height, as it was").near(wide, 2)
    await go_on(ui, table, "grab; slide 0.25; up; wheel 4000; resize 800; ArrowLeft")
    narrow = (await ui.box("editor")).height
    await go_on(ui, table, "Enter")
    text = await table.expect_note(ui, table.cursor)
    expect(narrow, "the height of the field, for text of its height").between(text * 0.75, text * 1.4 + 20)


@check
async def a_far_field_comes_back_by_the_least(ui):
    """Typing and moving the caret reveal the row from any distance, clear of the pinned header. Ending the edit does not."""
    await play(
        ui,
        20_000,
        "group; wheel 200000; note 1; wheel 50000; type a; wheel -50000; ArrowLeft; wheel 3000; Control+Home; wheel 40",
        "Shift+Enter; wheel -440; wheel -440; type é; wheel 440; Escape; wheel -300; F2; Shift+Enter; wheel 440; Enter",
        "wheel -440; Enter; wheel -7000; type 5; wheel 7000; ArrowLeft; wheel 7000; Escape",
    )


@check
async def drags_scroll_and_can_be_abandoned(ui):
    """A drag follows the pointer's height through the wheel and from outside, ignores keys, and is undone by Escape."""
    await play(
        ui,
        2000,
        "wheel 5000; click 0; Control 2; hold 1; over 360; wheel 300; wheel 20000; Delete; End; above back; F2",
        "below Escape; over 100; up; Shift+ArrowDown; group; hold 1; over 300; above up; wheel 200; Shift+ArrowUp",
        "Home; wrap; F2; Shift+Enter; Shift+Enter; hold 1; up",
    )


@check
async def drags_go_on_through_ticks(ui):
    """A tick renews a drag's range in the new order, and Escape brings back only the rows that are still listed."""
    await play(
        ui,
        1500,
        "sort-score; minimum 300; End; Shift+PageUp; live; hold 0; over 400; wheel -3000; tick; Escape; up",
        "hold 1; over 420; wheel -400; tick; below back; tick; up; tick",
    )


@check(critical=True)
async def a_long_session(ui):
    """In a short list, whose ends are near, seeded scrolls, sorts, filters, edits and ticks agree with the rules."""
    await play_against(ui, partial(Table, 90, live=True), steps=55, seed=2)


@check
async def an_interrupted_session(ui):
    """Seeded drags and edits of notes, interrupted by ticks and scrolling, agree with the rules at every step."""
    await play_against(ui, partial(InterruptedTable, 600, live=True), steps=55, seed=2)
