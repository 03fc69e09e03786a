import json
from calendar import monthrange
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import count, islice
from urllib.parse import quote
from zoneinfo import ZoneInfo

from scoring.browser.checks import Box, Point, check, css, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

MINUTE, DAY, LONGEST = timedelta(minutes=1), timedelta(days=1), 4320
YORK, LONDON, SANTIAGO = "America/New_York", "Europe/London", "America/Santiago"
HOWE, AUCKLAND, KATHMANDU = "Australia/Lord_Howe", "Pacific/Auckland", "Asia/Kathmandu"
MOVES = {"ArrowUp": (-15, 0), "ArrowDown": (15, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
PANEL, BUTTONS = ("title", "start", "minutes"), ("previous", "next", "undo", "redo", "delete")
CHOOSERS = ("go-to", "view-zone", "scope", "repeat")
WHEELS = ["wheel 90", "wheel -120", "zoom in", "zoom out"]
IN_A_DRAG = ["beyond 12", "beyond -12", "aside 1", "aside -1", "Escape", "Tab", "Control+z"]
FOCUSED_BLOCK = css('[data-testid="block"]:focus-within')


def event(title, start, minutes=60, repeat="none", zone="UTC", **rule):
    return {"title": title, "zone": zone, "start": start, "minutes": minutes, "repeat": repeat, **rule}


def link(events):
    return "?events=" + quote(json.dumps(events))


BUSY = [
    event("Sync", "2025-03-04T09:30", 45, "weekly", LONDON, days=[2, 4, 7], count=24),
    event("Call", "2025-03-20T05:30", 90, "daily", YORK, every=2),
    event("Night", "2025-03-22T01:30", 240, "daily", LONDON, every=4, count=8),
    event("Rent", "2025-01-31T22:00", 120, "monthly", AUCKLAND),
    event("Gym", "2025-03-12T15:00", 20, "weekly", KATHMANDU, every=2, days=[1, 4, 7]),
]


def moment_of(zone, clock):
    return clock.replace(tzinfo=ZoneInfo(zone), fold=0).astimezone(UTC)


def clock_at(zone, moment):
    return moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def written(moment):
    return f"{moment:%Y-%m-%dT%H:%M}"


def rule_dates(rule):
    first, every = date.fromisoformat(rule["start"][:10]), rule.get("every", 1)
    for step in count(0, every):
        year, month = divmod(first.year * 12 + first.month - 1 + step, 12)
        if rule["repeat"] in ("none", "daily"):
            yield first + step * DAY
        elif rule["repeat"] == "weekly":
            days = sorted(rule.get("days") or [first.isoweekday()])
            yield from (
                found for day in days if (found := first + (7 * step + day - first.isoweekday()) * DAY) >= first
            )
        else:
            yield date(year, month + 1, min(first.day, monthrange(year, month + 1)[1]))


@dataclass
class Series:
    """Numbers from `first` up to `last` of a rule, which keep their meaning when the series is cut."""

    family: int
    rule: dict
    values: dict
    first: int
    last: float
    shift: timedelta = timedelta()
    own: dict = field(default_factory=dict)

    def dates(self):
        return enumerate((day + self.shift for day in rule_dates(self.rule)), 0)

    def date(self, number):
        return next(islice(self.dates(), number, None))[1]

    def occurrence(self, number, day):
        start = moment_of(self.rule["zone"], datetime.combine(day, self.values["start"]))
        found = self.values | {"start": start} | self.own.get(number, {})
        deleted = [other for other, own in self.own.items() if own.get("deleted")]
        position = str(number + 1 - self.first - sum(other < number for other in deleted))
        position += f" of {self.last - self.first - len(deleted)}" if self.last < float("inf") else ""
        return found | {
            "key": (self.family, number),
            "end": found["start"] + found["minutes"] * MINUTE,
            "position": position,
        }

    def near(self, monday):
        days = {number: self.date(number) for number in self.own}
        for number, day in self.dates():
            if number >= self.last or day > monday + 9 * DAY:
                break
            if number >= self.first and day > monday - 6 * DAY:
                days[number] = day
        return [found for number, day in days.items() if not (found := self.occurrence(number, day)).get("deleted")]


class LeftOut(Exception):
    """The step cannot be taken here, or the brief leaves its result open."""


def clamp(value, low, high):
    return max(low, min(high, value))


def quarter(minutes):
    return 15 * round(minutes / 15)


def overlap(one, other):
    return one["top"] < other["bottom"] and other["top"] < one["bottom"]


def lay_out(occurrences, start, end):
    """A column's blocks, with tops and bottoms in minutes, and lefts and rights as shares of its width."""
    blocks = []
    for each in occurrences:
        if each["start"] < end and each["end"] > start:
            top, bottom = (max(each["start"], start) - start) / MINUTE, (min(each["end"], end) - start) / MINUTE
            bottom = min(max(bottom, top + 30), (end - start) / MINUTE)
            blocks.append(each | {"top": min(top, bottom - 30), "bottom": bottom, "has_grip": each["end"] <= end})
    blocks.sort(key=lambda block: (block["top"], -block["bottom"], block["title"]))
    ranks = [(block["top"], block["bottom"], block["title"]) for block in blocks]
    for block, rank in zip(blocks, ranks, strict=True):
        block["is_tied"] = ranks.count(rank) > 1
    clusters = []
    for block in blocks:
        if not clusters or not any(overlap(block, other) for other in clusters[-1]):
            clusters.append([])
        taken = {other["lane"] for other in clusters[-1] if overlap(block, other)}
        block["lane"] = next(lane for lane in count() if lane not in taken)
        clusters[-1].append(block)
    for cluster in clusters:
        lanes = 1 + max(block["lane"] for block in cluster)
        for block in cluster:
            stops = [other["lane"] for other in cluster if other["lane"] > block["lane"] and overlap(block, other)]
            block["left"], block["right"] = block["lane"] / lanes, min(stops, default=lanes) / lanes
    return blocks


class Calendar:
    """The brief's rules. `focus` is a hook, "elsewhere" outside the fields, or None where the brief leaves it open."""

    def __init__(self, events, monday, zone):
        self.all, self.monday, self.selected, self.done, self.undone = [], monday, None, [], []
        self.zone, self.scope, self.repeat, self.families = zone, "this", "none", 0
        self.focus, self.is_shifted, self.is_pressed, self.is_refused = None, False, False, False
        # While a gesture is under way, `before` is the state that it began with.
        self.before = self.typed = None
        for rule in events:
            self.add(rule)

    def add(self, rule):
        values = {"title": rule["title"], "minutes": rule["minutes"], "start": time.fromisoformat(rule["start"][11:])}
        self.families += 1
        self.all.append(
            Series(self.families, rule, values, 0, 1 if rule["repeat"] == "none" else rule.get("count", float("inf")))
        )

    def midnight(self, day):
        return moment_of(self.zone, datetime.combine(self.monday + day * DAY, time()))

    def length(self, day):
        return (self.midnight(day + 1) - self.midnight(day)) // MINUTE

    def blocks(self):
        near = [each for series in self.all for each in series.near(self.monday)]
        columns = (lay_out(near, self.midnight(day), self.midnight(day + 1)) for day in range(7))
        return [block | {"day": day} for day, blocks in enumerate(columns) for block in blocks]

    def block(self, label):
        """Sync is the first block with that title in the week, and Sync#2 the second. New stands for New event."""
        title, _, number = label.partition("#")
        found = [block for block in self.blocks() if block["title"].split()[0] == title][int(number or 1) - 1 :]
        if not found or found[0]["is_tied"]:
            raise LeftOut
        return found[0]

    def selected_blocks(self):
        return [block for block in self.blocks() if block["key"] == self.selected]

    def series_in(self, among):
        if not self.selected:
            raise LeftOut
        family, number = self.selected
        return next((one for one in among if one.family == family and one.first <= number < one.last), None)

    def values_in(self, among):
        if series := self.selected and self.series_in(among):
            found = series.occurrence(self.selected[1], series.date(self.selected[1]))
            return {name: found[name] for name in PANEL}
        return None

    @property
    def values(self):
        return self.values_in(self.all)

    @property
    def fields(self):
        start = written(clock_at(self.series_in(self.all).rule["zone"], self.values["start"]))
        return {"title": self.values["title"], "start": start, "minutes": str(self.values["minutes"])}

    @property
    def state(self):
        return deepcopy((self.all, self.monday, self.selected))

    @state.setter
    def state(self, state):
        self.all, self.monday, self.selected = deepcopy(state)

    def go_to(self, day):
        self.monday = day - day.weekday() * DAY

    def go_to_selected(self):
        if not self.selected_blocks():
            self.go_to(clock_at(self.zone, self.values["start"]).date())

    def focus_selected(self):
        self.focus = "block" if self.selected_blocks() else "elsewhere"

    def change(self, values):
        series, number = self.series_in(self.all), self.selected[1]
        if self.scope == "following":
            self.all.append(earlier := deepcopy(series))
            earlier.last, earlier.own = number, {other: own for other, own in earlier.own.items() if other < number}
            series.first, series.own = number, {other: own for other, own in series.own.items() if other >= number}
        if self.scope == "this":
            series.own[number] = series.own.get(number, {}) | values
        elif "deleted" in values:
            self.all.remove(series)
        else:
            series.own[number] = {
                name: value for name, value in series.own.get(number, {}).items() if name not in values
            }
            series.values |= values
            if "start" in values:
                clock = clock_at(series.rule["zone"], values["start"])
                series.shift += clock.date() - series.date(number)
                series.values["start"] = clock.time()
        if self.before and self.values == self.values_in(self.before[0]):
            self.all = deepcopy(self.before[0])

    def record(self, before):
        self.done, self.undone, self.is_refused = [*self.done, (before, self.state)], [], False

    def finish(self, following=False):
        if self.typed is not None:
            self.apply_typing("title" if self.focus == "rename" else self.focus, self.typed.strip())
        if following:
            self.go_to_selected()
        if self.before and self.all != self.before[0]:
            self.record(self.before)
        self.before = self.typed = None

    def abandon(self):
        if self.before:
            self.state = self.before
        self.before = self.typed = None

    def type(self, name, text):
        if not self.selected or (name == "rename" and self.focus != name):
            raise LeftOut
        if self.focus != name:
            self.finish()
        self.before, self.focus, self.typed = self.before or self.state, name, text

    def apply_typing(self, name, text):
        if not text or (name == "minutes" and not 15 <= int(text) <= LONGEST):
            self.is_refused = True
        elif name == "start" and text != self.fields[name]:
            self.change({name: moment_of(self.series_in(self.all).rule["zone"], datetime.fromisoformat(text))})
        elif text != self.fields[name]:
            self.change({name: int(text) if name == "minutes" else text})

    def open_rename(self):
        self.before, self.focus, self.typed = self.state, "rename", self.values["title"]

    def press(self, key):
        self.finish()
        self.selected, self.is_pressed, self.focus = key, True, None
        self.before = self.state

    def drag(self, kind, pressed, now):
        """For a press on empty time, `pressed` is rounded already."""
        if not self.before:
            return
        self.all, _, self.selected = deepcopy(self.before)
        by = quarter((now - pressed) / MINUTE)
        if kind == "grip":
            self.change({"minutes": clamp(self.values["minutes"] + by, 15, LONGEST)})
        elif kind == "block":
            self.change({"start": self.values["start"] + by * MINUTE})
        elif by:
            start = min(pressed, pressed + max(by, -LONGEST) * MINUTE)
            clock = written(clock_at(self.zone, start))
            self.add(event("New event", clock, min(abs(by), LONGEST), self.repeat, self.zone))
            self.selected = self.families, 0

    def release(self, kind):
        self.finish()
        self.is_pressed = False
        if self.selected_blocks():
            self.focus = "block"
            if kind == "empty":
                self.open_rename()

    def command(self, name, value=""):
        self.finish()
        self.focus = None
        if name == "delete":
            before = self.state
            self.change({"deleted": True})
            self.selected = None
            self.record(before)
        elif name in ("undo", "redo"):
            source, target = (self.done, self.undone) if name == "undo" else (self.undone, self.done)
            if source:
                target.append(source.pop())
                self.state, self.is_refused = target[-1][name == "redo"], False
        elif name in ("previous", "next"):
            self.monday += 7 * DAY if name == "next" else -7 * DAY
        elif name == "go-to":
            self.go_to(date.fromisoformat(value))
        else:
            setattr(self, name.removeprefix("view-"), value)

    def key(self, key):
        """Returns how the week may scroll: None for not at all, "any", or the hook that has to come into view."""
        if self.is_pressed or (key == "Escape" and self.focus == "block"):
            if key != "Escape":
                return None
            self.abandon()
            self.focus = None
            return "any"
        if self.is_shifted and key not in [*MOVES, "Tab"]:
            raise LeftOut
        if self.focus in PANEL and key in ("Enter", "Escape"):
            return self.finish(following=True) if key == "Enter" else self.abandon()
        if self.focus == "rename" and key in ("Enter", "Escape"):
            (self.finish if key == "Enter" else self.abandon)()
            self.focus = "block"
        elif self.focus in ("block", "rename") and key == "Tab":
            self.tab()
        elif self.focus in ("block", "elsewhere") and key in ("Control+z", "Control+y"):
            if not (self.done if key == "Control+z" else self.undone):
                raise LeftOut
            self.command("undo" if key == "Control+z" else "redo")
            self.focus_selected()
        elif self.focus == "block":
            return self.key_on_block(key)
        else:
            raise LeftOut
        return "block" if self.focus == "block" else None

    def key_on_block(self, key):
        if key == "Enter":
            self.open_rename()
            return "any"
        if key == "Delete":
            self.command("delete")
            self.focus = "elsewhere"
            return None
        if key not in MOVES or not self.is_shifted:
            raise LeftOut
        (minutes, days), start = MOVES[key], self.values["start"]
        self.before = self.before or self.state
        start = moment_of(self.zone, clock_at(self.zone, start) + days * DAY) if days else start + minutes * MINUTE
        self.change({"start": start})
        self.go_to_selected()
        return "block"

    def tab(self):
        self.finish()
        blocks, own = self.blocks(), self.selected_blocks()
        index = blocks.index(own[0]) + (-1 if self.is_shifted else 1)
        if len(own) > 1 or not 0 <= index < len(blocks) or own[0]["is_tied"] or blocks[index]["is_tied"]:
            raise LeftOut
        self.selected, self.focus = blocks[index]["key"], "block"

    def shift(self, is_down):
        if is_down == self.is_shifted:
            raise LeftOut
        self.is_shifted = is_down
        if not is_down and not self.is_pressed and self.typed is None:
            self.finish()


def parts_of(step):
    match step.split():
        case ["click", label]:
            return [f"press {label}", "release"]
        case ["drag" | "resize" as verb, label, days, minutes]:
            return [f"{'press' if verb == 'drag' else 'grip'} {label}", f"by {days} {minutes}", "release"]
        case ["draw", day, clock, days, minutes]:
            return [f"empty {day} {clock}", f"by {days} {minutes}", "release"]
        case ["set", name, text]:
            return [f"type {name} {text}", "Enter"]
        case [key] if key.startswith("Shift+"):
            return ["hold", key.removeprefix("Shift+"), "lift"]
    return [step]


async def enter_start(ui, text):
    if not text:
        await ui.focus("start")
        return await ui.press("Backspace")
    # Whether a full year moves on to the hour depends on the field's max, so each half is reached from the left.
    start, to_first_part = datetime.fromisoformat(text), ["ArrowLeft"] * 5
    await ui.focus("start")
    await ui.press(*to_first_part, *f"{start:%m%d%Y}")
    await ui.press(*to_first_part, *["ArrowRight"] * 3, *f"{start:%I%M%p}"[:-1])


class Week(Rules):
    """A step is a key, a button, a control with its value, or a verb: one of `parts_of`, or a method that starts with on_.

    "drag Sync#2 1 -30" goes a column right and 30 minutes up. "hold" and "lift" are of Shift.
    """

    def __init__(self, events, monday="2025-03-10", zone="UTC", choices=()):
        self.events, self.choices, self.calendar = events, choices, Calendar(events, date.fromisoformat(monday), zone)
        self.pixels = 0.8

    async def open(self, ui):
        # A sequence that is played again may have stopped in the middle of a gesture.
        await ui.key_up("Shift")
        await ui.mouse_up()
        await ui.goto(link(self.events))
        box, headings = await ui.box("week"), await ui.box("headings")
        self.view = Box(box.left, headings.bottom, box.width, box.bottom - headings.bottom)
        self.columns = self.first_columns = await ui.boxes("day")

    def steps(self, random):
        def label():
            titles = [block["title"].split()[0] for block in self.calendar.blocks()] or ["None"]
            title = random.choice(titles)
            return f"{title}#{random.randint(1, titles.count(title))}"

        slots = {
            "block": label,
            "scope": lambda: f"scope {random.choice(['this', 'following', 'following', 'all'])}",
            "by": lambda: f"{random.choice([-2, -1, 0, 1, 2])} {random.choice([-90, -45, 30, 75])}",
            "spot": lambda: f"{random.randint(0, 6)} {random.randint(11, 20)}:{random.choice(['00', '30'])}",
            "move": lambda: random.choice(list(MOVES)),
            "title": lambda: random.choice(["Ale", "Tea", "Zed"]),
            "minutes": lambda: random.choice(["25", "200", "1500", "9"]),
            "zone": lambda: random.choice([LONDON, YORK, AUCKLAND, HOWE, SANTIAGO]),
            "meanwhile": lambda: random.choice(WHEELS + (IN_A_DRAG if self.calendar.is_pressed else [])),
            "leave": lambda: random.choice(["Enter", "Escape", "undo", "next", f"click {label()}", "delete"]),
        }
        while True:
            for step in random.choice(self.choices).split("; "):
                yield step.format_map({name: choose() for name, choose in slots.items() if f"{{{name}}}" in step})

    async def take(self, ui, step):
        for part in parts_of(step):
            verb, *values = part.split()
            if self.calendar.is_pressed and verb in ("press", "grip", "empty", "double", "type", *BUTTONS, *CHOOSERS):
                return
            # A press soon after a release might be taken for a double click.
            ui.settle_ms = 600 if verb in ("release", "double") else 100
            kept, self.calendar = self.calendar, deepcopy(self.calendar)
            try:
                action = getattr(self, f"on_{verb}", None) or partial(
                    self.on_control if verb.islower() else self.on_key, name=verb
                )
                await self.expect_scrolled(ui, await action(ui, *values))
            except LeftOut:
                self.calendar = kept
                return

    # Each of these returns how the week may have scrolled, as `Calendar.key` does.

    async def on_key(self, ui, name):
        scrolling = self.calendar.key(name)
        await ui.press(name)
        if name == "Enter" and self.calendar.focus == "rename":
            await self.expect_rename_opened(ui)
        return scrolling

    async def on_control(self, ui, value="", *, name):
        if value and self.calendar.is_shifted:
            raise LeftOut
        self.calendar.command(name, value)
        await (ui.fill(name, value) if value else ui.click(name))

    async def on_hold(self, ui):
        self.calendar.shift(True)
        await ui.key_down("Shift")

    async def on_lift(self, ui):
        self.calendar.shift(False)
        await ui.key_up("Shift")

    async def on_type(self, ui, name, text=""):
        if self.calendar.is_shifted:
            raise LeftOut
        self.calendar.type(name, text)
        if name == "rename":
            await ui.press("Control+a", *text or ["Delete"])
            return "rename"
        await (enter_start(ui, text) if name == "start" else ui.fill(name, text))

    async def on_press(self, ui, label):
        block = self.calendar.block(label)
        await self.aim_at(ui, block, block["top"] + quarter((block["bottom"] - block["top"]) / 2))
        await self.press(ui, "block", block["key"])

    async def on_grip(self, ui, label):
        block = self.calendar.block(label)
        if not block["has_grip"]:
            raise LeftOut
        await self.aim_at(ui, block, block["bottom"])
        grips = await ui.centers(hook("day")[block["day"]] / "grip")
        self.pointer = Point(*map(round, min(grips, key=self.pointer.distance)))
        await self.press(ui, "grip", block["key"])

    async def on_empty(self, ui, day, clock):
        hours, minutes = map(int, clock.split(":"))
        down = hours * 60 + minutes
        spot = {"day": int(day), "left": 0, "right": 1, "top": down - 10, "bottom": down + 10}
        if any(block["day"] == spot["day"] and overlap(block, spot) for block in self.calendar.blocks()):
            raise LeftOut
        await self.aim_at(ui, spot, down)
        await self.press(ui, "empty", None)
        self.pressed = self.calendar.midnight(spot["day"]) + quarter(down) * MINUTE

    async def on_double(self, ui, label, minutes=15):
        block = self.calendar.block(label)
        await self.aim_at(ui, block, block["top"] + int(minutes))
        self.calendar.press(block["key"])
        self.calendar.release("block")
        if self.calendar.is_shifted or block not in self.calendar.blocks():
            raise LeftOut
        self.calendar.open_rename()
        await ui.double_click(self.pointer)
        await self.expect_rename_opened(ui)

    async def on_release(self, ui):
        if not self.calendar.is_pressed:
            raise LeftOut
        self.calendar.release(self.kind)
        await ui.mouse_up()
        if self.calendar.focus == "rename":
            await self.expect_rename_opened(ui)

    async def on_by(self, ui, days, minutes):
        if not self.calendar.is_pressed:
            raise LeftOut
        x = self.pointer.x + int(days) * (self.columns[1].left - self.columns[0].left)
        x = x if self.columns[0].left < x < self.columns[6].right else self.pointer.x
        y = clamp(self.pointer.y + int(minutes) * self.pixels, self.view.top + 8, self.view.bottom - 8)
        await self.point(ui, x, y)
        await self.follow(ui)

    async def on_wheel(self, ui, minutes):
        if self.calendar.is_shifted:
            raise LeftOut
        await self.scroll(ui, int(minutes) * self.pixels)
        await self.follow(ui)

    async def on_zoom(self, ui, way):
        if self.calendar.is_shifted:
            raise LeftOut
        if not self.calendar.is_pressed:
            self.pointer = Point(*map(round, self.view.at(0.5, 0.4)))
        down, old = (self.pointer.y - self.columns[0].top) / self.pixels, self.pixels
        self.pixels = clamp(round(old * 60) + (24 if way == "in" else -24), 48, 144) / 60
        async with ui.holding("Control"):
            await self.turn_wheel(ui, -100 if way == "in" else 100, moves=self.pixels != old)
        if not (self.pixels < old and (self.is_at_top() or self.is_at_bottom())):
            expect(self.columns[0].top + down * self.pixels, "y of the moment that was under the pointer").near(
                self.pointer.y, 2.5
            )
        await self.follow(ui)

    async def on_beyond(self, ui, pixels):
        """Two seconds above or below the view, and back."""
        if not (self.calendar.is_pressed and self.calendar.before):
            raise LeftOut
        pixels, back, top = int(pixels), self.pointer, self.columns[0].top
        edge = self.view.bottom if pixels > 0 else self.view.top
        await self.point(ui, back.x, edge + pixels)
        await ui.advance(1900)
        self.columns = await ui.boxes("day")
        if not (self.is_at_bottom() if pixels > 0 else self.is_at_top()):
            scrolled = 10 * (self.pointer.y - edge)
            expect(top - self.columns[0].top, f"pixels scrolled in 2 s at {abs(pixels)} px outside").near(
                scrolled, 3 + abs(scrolled) / 10
            )
        await self.point(ui, *back)
        self.columns = await ui.boxes("day")
        await self.follow(ui)

    async def on_aside(self, ui, weeks):
        """Beside the columns for long enough to go so many weeks, not quite at rest, and back."""
        if not (self.calendar.is_pressed and self.calendar.before):
            raise LeftOut
        weeks, back = int(weeks), self.pointer
        x = self.columns[6].right + 12 if weeks > 0 else self.columns[0].left - 12
        for wobble in range(2):
            await self.point(ui, x + wobble, back.y)
            await ui.advance(abs(weeks) * 500 + 100)
        self.calendar.monday += weeks * 7 * DAY
        await self.point(ui, *back)
        await self.expect_scrolled(ui, None)
        await self.follow(ui)

    async def on_wait(self, ui):
        await ui.advance(1300)

    # The pointer

    def is_at_top(self):
        return self.columns[0].top > self.view.top - 2

    def is_at_bottom(self):
        return max(column.bottom for column in self.columns) < self.view.bottom + 2

    async def turn_wheel(self, ui, delta, moves=True):
        await ui.wheel(self.pointer, delta)
        # The browser scrolls in real time, so it is given frames until it has.
        for _ in range(60):
            columns = await ui.boxes("day")
            await ui.advance(16)
            if columns != self.columns or not moves:
                break
        self.columns = await ui.boxes("day")

    async def scroll(self, ui, pixels):
        if self.is_at_bottom() if pixels > 0 else self.is_at_top():
            return
        if not self.calendar.is_pressed:
            self.pointer = Point(*map(round, self.view.center))
        top = self.columns[0].top
        await self.turn_wheel(ui, round(pixels))
        if not (self.is_at_bottom() if pixels > 0 else self.is_at_top()):
            expect(top - self.columns[0].top, "pixels scrolled by the wheel").near(pixels, 2)

    async def aim_at(self, ui, block, minutes):
        """Wheels a moment of a column to the middle of the view, unless it is near there."""
        away = self.columns[0].top + minutes * self.pixels - self.view.center.y
        if abs(away) > 140 and not self.calendar.is_shifted:
            await self.scroll(ui, away)
        column = self.columns[block["day"]]
        x = column.left + column.width * (block["left"] + block["right"]) / 2
        self.pointer = Point(round(x), round(column.top + minutes * self.pixels))
        if not self.view.holds(self.pointer, -1) or any(box.holds(self.pointer, 8) for box in await ui.boxes("rename")):
            raise LeftOut

    async def press(self, ui, kind, key):
        self.kind, self.origin, self.pressed, self.is_dragging = kind, self.pointer, self.moment_under(), False
        self.calendar.press(key)
        await ui.mouse_down(self.pointer)

    async def point(self, ui, x, y):
        self.pointer = Point(round(x), round(y))
        self.is_dragging |= self.pointer.distance(self.origin) > 4
        await ui.hover(self.pointer)

    def moment_under(self):
        day = clamp(sum(column.left <= self.pointer.x for column in self.columns) - 1, 0, 6)
        down = (clamp(self.pointer.y, self.view.top, self.view.bottom) - self.columns[day].top) / self.pixels
        return self.calendar.midnight(day) + clamp(down, 0, self.calendar.length(day)) * MINUTE

    async def follow(self, ui):
        if not (self.calendar.is_pressed and self.is_dragging):
            return
        minutes = (self.moment_under() - self.pressed) / MINUTE
        if abs(minutes % 15 - 7.5) * self.pixels < 1.6:  # The rounding would hang on a pixel.
            await self.point(ui, self.pointer.x, self.pointer.y + (5 if self.pointer.y < self.view.center.y else -5))
        self.calendar.drag(self.kind, self.pressed, self.moment_under())

    # What shows

    async def expect_scrolled(self, ui, scrolling):
        top, self.columns = self.columns[0].top, await ui.boxes("day")
        moved, view = self.columns[0].top - top, self.view
        # A week with shorter columns may not scroll as far.
        is_cut_short = moved > 0 and self.is_at_bottom()
        if scrolling is None and not is_cut_short:
            expect(moved, "pixels by which the week has scrolled").near(0, 1.5)
        elif scrolling in ("block", "rename"):
            await ui.focused(scrolling).is_true()
            box = await ui.box(FOCUSED_BLOCK if scrolling == "block" else "rename")
            shown = min(box.bottom, view.bottom) - max(box.top, view.top)
            expect(shown, f"height in view of the focused {scrolling}").at_least(min(box.height, view.height) - 2.5)
            needed = clamp(0, *sorted([view.top - box.top + moved, view.bottom - box.bottom + moved]))
            if not is_cut_short:
                expect(moved, f"pixels scrolled to show the focused {scrolling}").near(needed, 30)

    async def expect_rename_opened(self, ui):
        box = await ui.box("rename")
        expect(box, "the rename field").satisfies(lambda box: self.view.holds(box, 1.5), "it to be wholly in view")
        expect(box.width, "its width").at_least(159)
        await ui.selection("rename").equals([0, len(self.calendar.typed)])

    async def expect_blocks(self, ui):
        calendar, columns, boxes = self.calendar, self.columns, await ui.boxes("block")
        days = [sum(column.left < box.center.x for column in columns) - 1 for box in boxes]
        facts = [await ui.attrs("block", f"data-{name}") for name in ("title", "start", "end", "position")]
        states = [" selected" * (state == "true") for state in await ui.attrs("block", "data-selected")]
        describe = "{} in column {}, {} to {}, {}{}".format
        seen = [describe(title, day, *more) for day, title, *more in zip(days, *facts, states, strict=True)]
        blocks, wanted = calendar.blocks(), {}
        for block in blocks:
            times = (written(block[name]) + "Z" for name in ("start", "end"))
            state = " selected" * (block["key"] == calendar.selected)
            wanted[describe(block["title"], block["day"], *times, block["position"], state)] = block
        expect(sorted(set(seen) - set(wanted)), "the blocks that differ").equals(sorted(set(wanted) - set(seen)))
        expect(len(seen), "the number of blocks").equals(len(blocks))
        for name, box in zip(seen, boxes, strict=True):
            block, column = wanted[name], columns[wanted[name]["day"]]
            span = [block["top"] * self.pixels, block["bottom"] * self.pixels]
            expect([box.top - column.top, box.bottom - column.top], f"the top and bottom of {name}").near(span, 3.1)
            sides = [block["left"] * column.width, block["right"] * column.width]
            if not block["is_tied"]:
                expect([box.left - column.left, box.right - column.left], f"the sides of {name}").near(sides, 5.1)
        await ui.count("grip").equals(sum(block["has_grip"] for block in blocks))

    async def expect_fields(self, ui):
        calendar = self.calendar
        await ui.count("rename").equals(int(calendar.focus == "rename"))
        if calendar.focus in ("block", "rename", *PANEL):
            await ui.focused(hook("block", selected=True) if calendar.focus == "block" else calendar.focus).is_true()
        fields = calendar.fields if calendar.selected else {}
        if calendar.typed is not None:
            fields[calendar.focus] = calendar.typed
        if calendar.focus == "rename":
            del fields["title"]  # The panel may or may not keep up with the typing.
            box, blocks = await ui.box("rename"), await ui.boxes(hook("block", selected=True))
            expect(max(map(box.overlap, blocks)), "area that the rename field shares with its block").above(0)
        for name, text in fields.items():
            await ui.value(name).equals(text)
        if calendar.is_refused and not calendar.before:
            await ui.text("message").is_true()

    async def expect_shown(self, ui):
        calendar, columns = self.calendar, self.columns
        await ui.attrs("day", "data-date").equals([str(calendar.monday + day * DAY) for day in range(7)])
        heights = [calendar.length(day) * self.pixels for day in range(7)]
        expect([column.height for column in columns], "the columns' heights").near(heights, 1.5)
        lefts = [column.left for column in self.first_columns]
        expect([column.left for column in columns], "the columns' left edges").near(lefts, 1)
        await self.expect_blocks(ui)
        await self.expect_fields(ui)


async def play(ui, events, *steps, **opening):
    """Open a calendar and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    week = Week(events, **opening)
    await week.open(ui)
    await week.expect_shown(ui)
    await go_on(ui, week, *steps)
    return week


async def go_on(ui, week, *steps):
    for step in "; ".join(steps).split("; ") if steps else []:
        await week.take(ui, step)
        await week.expect_shown(ui)


def starts(ui):
    return ui.attrs("block", "data-start").map(lambda found: sorted(set(found)))


@scene(now="2025-03-26T09:00:00", query=link([*BUSY, event("Workshop", "2025-03-26T09:00", 240)]))
async def a_busy_week(ui):
    await ui.click(hook("block", title="Workshop"))


@check(critical=True)
async def rules_give_their_dates(ui):
    """Short months, alternate weeks, counts and changes of the clocks give the right times, even a century on."""
    events = [
        event("Rent", "2023-12-31T09:00", 60, "monthly", every=2),
        event("Gym", "2025-03-12T13:00", 60, "weekly", AUCKLAND, every=2, days=[7, 1, 4], count=6),
        event("Gap", "2025-03-07T02:30", 60, "daily", YORK, count=4),
        event("Twice", "2025-10-31T01:30", 45, "daily", YORK, every=2),
    ]
    week = await play(ui, events, "previous")
    await starts(ui).equals(["2025-03-07T07:30Z", "2025-03-08T07:30Z", "2025-03-09T07:30Z"])
    await go_on(ui, week, "go-to 2025-03-24; next; next; go-to 2024-02-29; go-to 2125-04-30; go-to 2025-11-02")
    await go_on(ui, week, f"view-zone {YORK}; drag Twice#2 0 60; set title Late; Enter; click Late; Shift+ArrowUp")


@check(critical=True, timezone=KATHMANDU, now="2025-03-10T02:00:00")
async def columns_follow_clock_changes(ui):
    """It opens in the browser's zone, and days of 23 to 25 hours, or without a midnight, mark their own hours at any zoom."""
    week = await play(ui, [], zone=KATHMANDU)
    for steps, day in [
        (f"wheel 60; view-zone {YORK}; previous", 6),
        (f"zoom in; go-to 2025-04-06; view-zone {HOWE}", 6),
        (f"view-zone {SANTIAGO}; zoom in; zoom in; zoom in; zoom in; wheel 300; zoom out", 5),
        ("go-to 2025-09-07", 6),
    ]:
        await go_on(ui, week, steps)
        calendar, marks = week.calendar, {}
        for minutes in range(0, calendar.length(day), 30):
            if not (clock := clock_at(calendar.zone, calendar.midnight(day) + minutes * MINUTE)).minute:
                marks[week.columns[day].top + minutes * week.pixels] = f"{clock:%H:%M}"
        await ui.texts(hook("day")[day] / "hour").equals(list(marks.values()))
        await ui.boxes(hook("day")[day] / "hour").map(lambda boxes: [box.top for box in boxes]).near(list(marks), 2)
        await ui.box("headings").map(lambda box: box.bottom).near(week.view.top, 1)


@check(critical=True)
async def overlaps_share_the_width(ui):
    """Blocks take lanes and widen by their drawn extents, across midnight and at a column's end too."""
    spans = [("A", "09:00", 240), ("C", "09:00", 60), ("B", "09:00", 60), ("D", "09:45", 15), ("E", "10:00", 60)]
    spans += [("F", "11:00", 180), ("G", "13:00", 30), ("H", "14:00", 15), ("I", "23:00", 40), ("J", "23:50", 20)]
    events = [event(title, f"2025-03-11T{clock}", minutes) for title, clock, minutes in spans]
    events += [event("K", "2025-03-12T00:20"), event("Trip", "2025-03-07T12:00", 4320), event("L", "2025-03-14T23:00")]
    await play(ui, events, f"view-zone {AUCKLAND}; view-zone {KATHMANDU}")
    await ui.text(hook("block", title="Trip")).contains("Trip")


@check(critical=True)
async def series_keep_exceptions_and_patterns(ui):
    """Own values and deletions outlive changes to a series, and one that is cut or moved keeps its pattern in its own zone."""
    events = [
        event("Sync", "2025-03-10T09:00", 60, "daily", LONDON, count=9),
        event("Rent", "2025-01-31T13:00", 60, "monthly", count=6),
        event("Call", "2025-03-04T23:30", 60, "weekly", YORK, days=[2, 6], count=14),
    ]
    await play(
        ui,
        events,
        "click Sync#2; set title Own; drag Own 2 90; click Sync#3; Delete; scope all; click Sync; set title Team",
        "drag Team#3 -1 30; scope this; click Own; set start 2025-06-04T10:00; go-to 2025-02-28; scope following",
        f"drag Rent 1 0; go-to 2025-06-30; go-to 2025-03-10; view-zone {AUCKLAND}; drag Call 0 60; go-to 2025-04-06",
    )


@check(critical=True)
async def a_drag_shows_its_result(ui):
    """The blocks and panel follow a drag through the wheel and zoom, keys wait, and Escape or no difference changes nothing."""
    await play(
        ui,
        [event("Sync", "2025-03-10T12:00", 60, "daily", count=5), event("Talk", "2025-03-13T12:30", 120)],
        "scope following; drag Talk 0 -30; drag Talk 1 0; undo; press Sync#3; Control+z; by 1 45; wheel -60; zoom in",
        "Tab; Delete; Enter; PageDown; by -1 15; zoom out; Escape; by 1 30; Control+z; Delete; release",
        "press Sync#2; by 1 0; by -1 0; release; Control+y; grip Sync#2; by 4 0; by -4 -90; release; Control+z",
    )


@check
async def a_drag_scrolls_at_the_edges(ui):
    """Outside the view a drag scrolls at the stated speed, however slow, from wherever the wheel left it, and no longer than it lasts."""
    week = await play(
        ui,
        [event("Sync", "2025-03-12T12:00")],
        "zoom in; zoom in; press Sync; by 1 0; beyond 4; wait; beyond -14; wheel 60; beyond 15; zoom in; beyond -3",
    )
    await week.point(ui, week.pointer.x, week.view.bottom + 10)
    await ui.advance(1000)
    edge = (await ui.box("day")).top
    minutes = (week.view.bottom - edge) / week.pixels
    await (
        ui.box("block")
        .map(lambda box: (box.center.y - edge) / week.pixels, "the block's minute of the day")
        .near(minutes, 12)
    )
    await go_on(ui, week, "Escape; wait; release; wait")


@check
async def a_drag_turns_the_weeks(ui):
    """Beside the columns a drag goes a week each second; Escape and undo bring back the week in which it began."""
    await play(
        ui,
        [event("Sync", "2025-03-12T12:00", 60, "weekly", YORK, count=6), event("Talk", "2025-03-14T15:00")],
        "press Talk; aside 2; wait; by -1 30; release; wait; Control+z; Control+y; scope following",
        "press Sync; aside -1; Escape; wait; release; grip Sync; aside 1; release; undo",
        "empty 5 16:00; aside -1; Escape; release; press Sync; aside 1; aside -1; release; redo",
    )


@check(critical=True)
async def drawing_makes_a_series(ui):
    """Dragging over empty time draws a series in either direction, which is then named in place."""
    await play(
        ui,
        [event("Old", "2025-03-11T10:00")],
        f"click Old; view-zone {KATHMANDU}; repeat weekly; empty 3 13:04; by 0 51; by 0 -100; release; type rename Gym",
        "draw 0 14:00 4 0; Escape; next; undo; undo; undo; redo; repeat none; empty 6 12:00; by 0 30; Escape; release",
        "empty 5 12:00; by 0 60; by 0 -60; release; redo; draw 6 13:00 0 45; Enter; Shift+ArrowDown",
    )


@check(critical=True)
async def a_run_of_moves_is_one_change(ui):
    """Moves in one hold of Shift are one step or none, across weeks; Escape abandons them, and a press or Tab finishes them."""
    await play(
        ui,
        [event("Late", "2025-03-09T12:00", 30, "weekly", count=4), event("Other", "2025-03-14T12:00", 90)],
        "scope following; click Late; hold; ArrowRight; ArrowDown; Escape; lift; click Late; hold; ArrowRight; ArrowUp; lift",
        "Control+z; hold; ArrowRight; ArrowLeft; lift; Control+y; Control+z; hold; ArrowDown; Tab; ArrowDown; lift",
        "Control+z; Control+z; Control+y; hold; ArrowUp; press Other; by 1 30; lift; by 0 30; release; Control+z",
        "hold; ArrowLeft; ArrowLeft; undo; lift; redo; click Late; hold; ArrowDown; next; lift; undo",
    )


@check(critical=True)
async def a_press_finishes_typing_and_goes_on(ui):
    """A press applies what was typed, and then selects or drags what it was aimed at, though that has moved or been cut off."""
    await play(
        ui,
        [event("Sync", "2025-03-10T12:00", 60, "daily", count=7), event("Talk", "2025-03-14T12:00")],
        "scope following; click Sync#2; type title Zed; drag Sync#5 0 30; click Zed#3; type minutes 200; click Talk",
        "click Zed; type minutes 45; resize Zed#2 0 30; scope all; click Zed; type start 2025-03-11T15:00; click Zed#2",
        "double Sync; type rename Ale; drag Zed#6 0 -45; double Ale; type rename Bay; draw 4 17:00 0 60; Escape",
    )


@check
async def controls_finish_typing_and_go_on(ui):
    """Buttons, lists and other fields apply what was typed and then do their own work; a refusal stays on show, and shifts nothing."""
    events = [event("Sync", "2025-03-10T12:00", 60, "daily", HOWE, count=9), event("Talk", "2025-03-14T02:00")]
    week = await play(ui, events, "click Talk")
    names = [*PANEL, *BUTTONS, *CHOOSERS]
    places = [await ui.box(name) for name in names]
    for steps in [
        "type title Tea; undo; redo; type title Ale; type minutes 90; Enter; type minutes 30; Escape; type minutes 75; next",
        "previous; click Sync#2; type minutes 45; scope all; double Sync#4; type rename Zed; type minutes 14; Enter",
        f"type title; click Ale; type start; type title Ale; view-zone {YORK}; go-to 2025-09-29",
    ]:
        await go_on(ui, week, steps)
        for name, place in zip(names, places, strict=True):
            await ui.box(name).near(place, 1)
    await go_on(ui, week, "type title Bay; delete; undo; undo; type minutes 5000; delete; undo")


@check
async def the_rename_field_is_a_text_field(ui):
    """The rename field opens clear on a narrow block, keeps its keys and presses to itself, and outlasts the wheel."""
    events = [event(title, "2025-03-16T12:00") for title in ("Ale", "Bay", "Tea")]
    events += [event(title, f"2025-03-{day}T12:00") for title, day in [("One", 11), ("Two", 12)]]
    week = await play(ui, events, "double Tea; Escape; double One")
    for across in (0.9, 0.1):
        await ui.click("rename", at=(across, 0.5))
        await ui.advance(600)
    await ui.press("End", "Shift+ArrowLeft", "Delete", "Space", "x")
    await ui.double_click("rename", at=(0.1, 0.5))
    await ui.value("rename").equals("On x")
    await ui.advance(600)
    await ui.drag("rename", at=(0.9, 0.5), by=(-220, 0))
    await ui.keys("<b>Hi")
    await ui.press("ArrowLeft")
    week.calendar.type("rename", "<b>Hi")
    await go_on(ui, week, "zoom in; wheel 45")
    await ui.selection("rename").equals([4, 4])
    await go_on(ui, week, "Enter; Control+z; double Ale; type rename Cob; Tab; Enter; type rename Arc; Tab; Shift+Tab")


@check
async def keys_bring_the_focus_into_view(ui):
    """Tab, moves, undo and typing scroll just far enough to show what has the focus below the headings; the mouse never does."""
    spans = [("Dawn", "10T01:00", 60), ("Dusk", "10T22:00", 60), ("Noon", "11T12:00", 30), ("Long", "12T02:00", 1200)]
    events = [event(title, f"2025-03-{start}", minutes) for title, start, minutes in spans]
    week = await play(
        ui,
        [*events, event("Tea", "2025-03-13T06:00"), event("Late", "2025-03-14T23:30", 30)],
        "click Dawn; Tab; Tab; Shift+ArrowUp; Shift+ArrowUp; Tab; Tab; Tab; Shift+ArrowDown; Shift+ArrowDown; Control+z",
        "Control+z; double Long 900; zoom in; zoom in; wheel -600; type rename Far; zoom out; zoom out; Escape",
        "double Noon; wheel 600; type rename Tie; wheel 600",
    )
    await ui.press("Home")
    await week.expect_scrolled(ui, "rename")
    await go_on(ui, week, "wheel -600; Enter")
    # The block ends up behind the headings, where the browser takes it to be on show.
    await week.scroll(ui, (await ui.box(FOCUSED_BLOCK)).bottom - week.view.top)
    await go_on(ui, week, "Enter; Escape; Delete; wheel 600; Control+z")


@check
async def the_focus_comes_in_from_outside(ui):
    """Tab from the controls scrolls only as far as a block needs, in either direction, and a right click not at all."""
    spans = [("Dawn", "10T03:00", 60), ("Long", "11T10:00", 780), ("Noon", "12T12:00", 60), ("Dusk", "14T17:00", 60)]
    week = await play(ui, [event(title, f"2025-03-{start}", minutes) for title, start, minutes in spans])
    await go_on(ui, week, "zoom in; zoom in; click Noon; delete")
    for key in ("Shift+Tab", "Tab"):
        for _ in range(30):
            await ui.press(key)
            if await ui.focused("block"):
                break
        await week.expect_scrolled(ui, "block")
        await ui.focus("next")
    await week.aim_at(ui, week.calendar.block("Long"), 615)
    await ui.right_click(week.pointer)
    await week.expect_scrolled(ui, None)


@check(critical=True, now="2025-03-26T09:00:00")
async def a_long_session(ui):
    """Seeded drags, keys, cuts, zones and undos around the spring's clock changes agree with the rules at every step."""
    choices = [
        "{scope}; drag {block} {by}; next; previous",
        "{scope}; resize {block} {by}",
        "{scope}; click {block}; Shift+{move}; Shift+{move}",
        "click {block}; {scope}; set title {title}",
        "scope this; click {block}; Delete",
        "view-zone {zone}",
        "click {block}; Control+z; undo; redo",
    ]
    await play_against(ui, partial(Week, BUSY, "2025-03-24", choices=choices), steps=40, seed=1)


@check(now="2025-04-02T09:00:00", timezone=SANTIAGO)
async def a_session_of_interruptions(ui):
    """Seeded drags, runs and typing, each met by the wheel, keys, presses or buttons, agree with the rules at every step."""
    choices = [
        "{scope}; press {block}; by {by}; {meanwhile}; {meanwhile}; release; Control+z",
        "grip {block}; by {by}; {meanwhile}; release",
        "empty {spot}; by {by}; {meanwhile}; release; type rename {title}; {leave}",
        "click {block}; hold; {move}; {move}; {leave}; lift; undo",
        "click {block}; type minutes {minutes}; {meanwhile}; {leave}",
        "{scope}; double {block}; type rename {title}; {meanwhile}; drag {block} {by}",
    ]
    await play_against(ui, partial(Week, BUSY, "2025-03-31", SANTIAGO, choices), steps=60, seed=2)
