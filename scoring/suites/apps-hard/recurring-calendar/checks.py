import json
from calendar import monthrange
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import count, islice
from urllib.parse import quote
from zoneinfo import ZoneInfo

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

MINUTE, DAY, PIXELS = timedelta(minutes=1), timedelta(days=1), 0.8
YORK, LONDON, SANTIAGO = "America/New_York", "Europe/London", "America/Santiago"
HOWE, AUCKLAND, KATHMANDU = "Australia/Lord_Howe", "Pacific/Auckland", "Asia/Kathmandu"
KEYS = {"Shift+ArrowUp": (-15, 0), "Shift+ArrowDown": (15, 0), "Shift+ArrowLeft": (0, -1), "Shift+ArrowRight": (0, 1)}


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
            days = [date(year, month + 1, day + 1) for day in range(monthrange(year, month + 1)[1])]
            alike = [day for day in days if day.weekday() == first.weekday()]
            yield days[: first.day][-1] if rule["repeat"] == "monthly" else alike[: (first.day + 6) // 7][-1]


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
    if len({(block["top"], block["bottom"], block["title"]) for block in blocks}) < len(blocks):
        raise LeftOut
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
    """The brief's rules."""

    def __init__(self, events, monday, zone):
        self.all, self.monday, self.zone, self.scope, self.families = [], monday, zone, "this", 0
        self.selected, self.has_focus, self.done, self.undone = None, False, [], []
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

    def blocks(self):
        near = [each for series in self.all for each in series.near(self.monday)]
        columns = (lay_out(near, self.midnight(day), self.midnight(day + 1)) for day in range(7))
        return [block | {"day": day} for day, blocks in enumerate(columns) for block in blocks]

    def block(self, label):
        """Sync is the first block with that title in the week, and Sync#2 the second."""
        title, _, number = label.partition("#")
        found = [block for block in self.blocks() if block["title"] == title][int(number or 1) - 1 :]
        if not found:
            raise LeftOut
        return found[0]

    @property
    def series(self):
        if not self.selected:
            raise LeftOut
        return next(
            one for one in self.all if one.family == self.selected[0] and one.first <= self.selected[1] < one.last
        )

    @property
    def occurrence(self):
        return self.series.occurrence(self.selected[1], self.series.date(self.selected[1]))

    def go_to(self, day):
        self.monday = day - day.weekday() * DAY

    def change(self, values):
        series, number = self.series, self.selected[1]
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
        if "deleted" in values:
            self.selected, self.has_focus = None, False

    def create(self, rule):
        self.add(rule)
        self.selected = self.families, 0

    def state(self):
        return deepcopy((self.all, self.monday, self.selected))

    def act(self, action, argument, following=False):
        before = self.state()
        action(argument)
        if following and not self.is_in_week():
            self.go_to(clock_at(self.zone, self.occurrence["start"]).date())
        self.done, self.undone = [*self.done, (before, self.state())], []

    def is_in_week(self):
        return any(block["key"] == self.selected for block in self.blocks())

    def travel(self, source, target, side):
        if source:
            target.append(source.pop())
            self.all, self.monday, self.selected = deepcopy(target[-1][side])

    def drag(self, minutes, resizing):
        old = self.occurrence
        values = {"start": old["start"] + minutes * MINUTE}
        values = {"minutes": max(15, min(4320, old["minutes"] + minutes))} if resizing else values
        if old | values != old:
            self.act(self.change, values)

    def save(self, fields):
        old, zone = self.occurrence, self.series.rule["zone"]
        values = {"title": str, "minutes": int, "start": lambda text: moment_of(zone, datetime.fromisoformat(text))}
        shown = {"title": old["title"], "minutes": str(old["minutes"]), "start": written(clock_at(zone, old["start"]))}
        if altered := {name: values[name](text) for name, text in fields.items() if text != shown[name]}:
            self.act(self.change, altered, following=True)
        elif not self.is_in_week():
            raise LeftOut

    def apply(self, verb, value):
        if not verb.islower() and not self.has_focus:
            raise LeftOut
        self.has_focus = verb == "click" or not verb.islower()
        if verb in ("undo", "Control+z"):
            self.travel(self.done, self.undone, 0)
        elif verb in ("redo", "Control+y"):
            self.travel(self.undone, self.done, 1)
        elif verb in ("previous", "next"):
            self.monday += 7 * DAY if verb == "next" else -7 * DAY
        elif verb == "go-to":
            self.go_to(date.fromisoformat(value))
        elif verb in ("view-zone", "scope"):
            setattr(self, verb.removeprefix("view-"), value)
        elif verb == "click":
            self.selected = self.block(value)["key"]
        elif verb == "save":
            self.save(dict(pair.split("=") for pair in value.split()))
        elif verb in ("delete", "Delete"):
            self.act(self.change, {"deleted": True})
        else:
            (minutes, days), start = KEYS[verb], self.occurrence["start"]
            start = moment_of(self.zone, clock_at(self.zone, start) + days * DAY) if days else start + minutes * MINUTE
            self.act(self.change, {"start": start}, following=True)


async def enter(ui, name, value):
    if name != "start":
        return await ui.fill(name, value)
    # Whether a full year moves on to the hour depends on the field's max, so each half is reached from the left.
    start, to_first_part = datetime.fromisoformat(value), ["ArrowLeft"] * 5
    await ui.focus(name)
    await ui.press(*to_first_part, *f"{start:%m%d%Y}")
    await ui.press(*to_first_part, *["ArrowRight"] * 3, *f"{start:%I%M%p}"[:-1])


class Week(Rules):
    """A step is a key, a button, a control with its value, or a verb. "drag Sync#2 1 -30" goes a column right, 30 minutes up."""

    def __init__(self, events, monday="2025-03-10", zone="UTC"):
        self.events, self.calendar = events, Calendar(events, date.fromisoformat(monday), zone)

    async def open(self, ui):
        await ui.goto(link(self.events))

    def target(self, block):
        column = hook("day", date=self.calendar.monday + block["day"] * DAY)
        return column / hook(
            "block", title=block["title"], start=written(block["start"]) + "Z", position=block["position"]
        )

    async def grab(self, ui, block, resizing=False):
        """A point on the block, or its grip, that is on show."""
        target = self.target(block) / "grip" if resizing else self.target(block)
        await ui.scroll_to(target)
        box, view = await ui.box(target), await ui.box("week")
        return box.center.x, round((max(box.top, view.top) + min(box.bottom, view.bottom)) / 2) - 3 * (not resizing)

    async def take(self, ui, step):
        (verb, _, value), trial = step.partition(" "), deepcopy(self.calendar)
        try:
            if verb in ("drag", "resize"):
                return await self.drag(ui, trial, verb == "resize", *value.split())
            trial.apply(verb, value)
            trial.has_focus &= trial.is_in_week()
        except LeftOut:
            return
        if verb == "click":
            await ui.click(await self.grab(ui, self.calendar.block(value)))
        elif verb == "save":
            for pair in value.split():
                await enter(ui, *pair.split("="))
            await ui.click("save")
        elif value:
            await ui.fill(verb, value)
        else:
            await (ui.click if verb.islower() else ui.press)(verb)
        self.calendar = trial

    async def drag(self, ui, trial, resizing, label, across, minutes):
        block = trial.block(label)
        day, minutes = block["day"] + int(across), int(minutes)
        if not 0 <= day < 7 or (resizing and not block["has_grip"]):
            return
        x, y = await self.grab(ui, block, resizing)
        view, column = await ui.box("week"), await ui.box(hook("day")[day])
        top, bottom = max(view.top, column.top) + 2, min(view.bottom, column.bottom) - 2
        if not top < y + minutes * PIXELS < bottom:  # How far the week is scrolled is the page's choice.
            await ui.wheel("week", minutes * PIXELS)
            await ui.advance(100)
            x, y = await self.grab(ui, block, resizing)
            column = await ui.box(hook("day")[day])
            if not max(view.top, column.top) + 2 < y + minutes * PIXELS < min(view.bottom, column.bottom) - 2:
                return
        trial.selected = block["key"]
        trial.drag((trial.midnight(day) - trial.midnight(block["day"])) // MINUTE + minutes, resizing)
        trial.has_focus = trial.is_in_week()
        await ui.drag((x, y), (column.center.x, y + minutes * PIXELS), steps=2)
        self.calendar = trial

    async def expect_blocks(self, ui, calendar):
        await ui.attrs("day", "data-date").equals([str(calendar.monday + day * DAY) for day in range(7)])
        columns, boxes = await ui.boxes("day"), await ui.boxes("block")
        heights = [(calendar.midnight(day + 1) - calendar.midnight(day)) / MINUTE * PIXELS for day in range(7)]
        expect([column.height for column in columns], "the columns' heights").near(heights, 1.5)
        days = [sum(column.left < box.center.x for column in columns) - 1 for box in boxes]
        facts = [await ui.attrs("block", f"data-{name}") for name in ("title", "start", "end", "position")]
        states = [" selected" * (state == "true") for state in await ui.attrs("block", "data-selected")]
        describe = "{} in column {}, {} to {}, {}{}".format
        seen = [describe(title, day, *more) for day, title, *more in zip(days, *facts, states, strict=True)]
        wanted = {}
        for block in calendar.blocks():
            times = (written(block[name]) + "Z" for name in ("start", "end"))
            state = " selected" * (block["key"] == calendar.selected)
            wanted[describe(block["title"], block["day"], *times, block["position"], state)] = block
        expect(sorted(set(seen) - set(wanted)), "the blocks that differ").equals(sorted(set(wanted) - set(seen)))
        expect(len(seen), "the number of blocks").equals(len(wanted))
        for name, box in zip(seen, boxes, strict=True):
            block, column = wanted[name], columns[wanted[name]["day"]]
            span = [block["top"] * PIXELS, block["bottom"] * PIXELS]
            expect([box.top - column.top, box.bottom - column.top], f"the top and bottom of {name}").near(span, 3.1)
            sides = [block["left"] * column.width, block["right"] * column.width]
            expect([box.left - column.left, box.right - column.left], f"the sides of {name}").near(sides, 5.1)
        await ui.count("grip").equals(sum(block["has_grip"] for block in wanted.values()))

    async def expect_shown(self, ui):
        calendar = self.calendar
        await self.expect_blocks(ui, calendar)
        if calendar.has_focus:
            await ui.focused(hook("block", selected=True)).is_true()
        if calendar.selected:
            found = calendar.occurrence
            await ui.value("title").equals(found["title"])
            await ui.value("start").equals(written(clock_at(calendar.series.rule["zone"], found["start"])))
            await ui.value("minutes").equals(str(found["minutes"]))

    def steps(self, random):
        def label():
            titles = [block["title"] for block in self.calendar.blocks()] or ["None"]
            title = random.choice(titles)
            return f"{title}#{random.randint(1, titles.count(title))}"

        while True:
            scope = f"scope {random.choice(['this', 'following', 'following', 'all'])}"
            move = f"{random.choice([-2, -1, 0, 1, 2])} {random.choice([-90, -45, 30, 75])}"
            saved = random.choice([f"title={random.choice(['Alpha', 'Tea', 'Zed'])}", "minutes=25", "minutes=1500"])
            away = random.choice([["next", "previous"], ["previous", "next"], ["next"], ["previous"]])
            yield from random.choice(
                [
                    [scope, f"drag {label()} {move}", *away],
                    [scope, f"resize {label()} {move}"],
                    [scope, f"click {label()}", *random.choices(list(KEYS), k=2)],
                    [f"click {label()}", scope, f"save {saved}"],
                    ["scope this", f"click {label()}", random.choice(["Delete", "delete", "Shift+ArrowRight"])],
                    [f"view-zone {random.choice([LONDON, YORK, AUCKLAND, HOWE, SANTIAGO])}"],
                    [f"click {label()}", "Control+z", "undo", "redo"],
                ]
            )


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
    """Short months, fifth weekdays, alternate weeks and counts give the right dates, even a century on."""
    events = [
        event("Rent", "2023-12-31T09:00", 60, "monthly", every=2),
        event("Club", "2025-01-30T11:00", 60, "weekday", YORK, count=5),
        event("Gym", "2025-03-12T13:00", 60, "weekly", AUCKLAND, every=2, days=[7, 1, 4], count=6),
        event("Pill", "2025-02-27T08:00", 15, "daily", KATHMANDU, every=3),
    ]
    await play(ui, events, "next; next; next; next; go-to 2024-02-29")
    await starts(ui).equals(["2024-02-29T09:00Z"])
    await play(ui, events, "previous; previous; go-to 2025-04-30; previous; go-to 2125-04-30")


@check(critical=True, timezone=KATHMANDU, now="2025-03-10T02:00:00")
async def columns_follow_clock_changes(ui):
    """It opens in the browser's zone, and days of 23 to 25 hours, or without a midnight, mark their own hours."""
    week = await play(ui, [], zone=KATHMANDU)
    for steps, day in [
        (f"view-zone {YORK}; previous", 6),
        (f"go-to 2025-04-06; view-zone {HOWE}", 6),
        (f"view-zone {SANTIAGO}", 5),
        ("go-to 2025-09-07", 6),
    ]:
        await go_on(ui, week, steps)
        calendar, column, marks = week.calendar, await ui.box(hook("day")[day]), {}
        for minutes in range(0, (calendar.midnight(day + 1) - calendar.midnight(day)) // MINUTE, 30):
            if not (clock := clock_at(calendar.zone, calendar.midnight(day) + minutes * MINUTE)).minute:
                marks[column.top + minutes * PIXELS] = f"{clock:%H:%M}"
        await ui.texts(hook("day")[day] / "hour").equals(list(marks.values()))
        await ui.boxes(hook("day")[day] / "hour").map(lambda boxes: [box.top for box in boxes]).near(list(marks), 2)


@check
async def skipped_and_repeated_times(ui):
    """Occurrences keep their clock times through changes, and a start in a repeated hour outlives a new title."""
    events = [
        event("Gap", "2025-03-07T02:30", 60, "daily", YORK, count=4),
        event("Twice", "2025-10-31T01:30", 45, "daily", YORK),
    ]
    week = await play(ui, events, f"previous; view-zone {YORK}")
    await starts(ui).equals(["2025-03-07T07:30Z", "2025-03-08T07:30Z", "2025-03-09T07:30Z"])
    await go_on(
        ui,
        week,
        "click Gap#2; Shift+ArrowRight; scope all; click Gap#4; save minutes=90; drag Gap#3 -1 60; undo; go-to 2025-11-02",
        "scope this; drag Twice#3 0 60; save title=Late; Shift+ArrowUp; scope all; click Late; Shift+ArrowDown; next",
    )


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
async def exceptions_outlive_series_changes(ui):
    """Own titles, starts and lengths are kept one by one, and deleted occurrences stay deleted."""
    await play(
        ui,
        [event("Sync", "2025-03-10T09:00", 60, "daily", LONDON, count=9)],
        "click Sync#2; save title=Own; drag Sync#2 2 90; click Sync#3; Delete; click Sync; save minutes=30",
        "scope all; click Sync; save title=New minutes=45; drag New#3 -1 30; click Own; Shift+ArrowDown; save title=Last",
        "scope this; click Last; save start=2025-06-04T10:00; go-to 2025-03-17; scope following; delete; undo; undo",
    )


@check
async def cuts_keep_the_pattern(ui):
    """A series cut at a short month, or moved across a week's or month's end, keeps its later dates."""
    events = [
        event("Rent", "2025-01-31T09:00", 60, "monthly", count=6),
        event("Club", "2025-01-30T11:00", 60, "weekday"),
        event("Gym", "2025-02-24T13:00", 60, "weekly", every=2, days=[1, 5, 7], count=30),
    ]
    week = await play(
        ui,
        events,
        "previous; previous; scope following; click Rent; save title=Lease; click Club; save minutes=90; drag Gym#2 1 0",
        "next; next; go-to 2025-05-31; drag Lease 1 0; go-to 2025-06-30",
    )
    await ui.attr(hook("block", title="Lease"), "data-start").equals("2025-07-01T09:00Z")
    await go_on(ui, week, "go-to 2025-01-31; scope all; click Rent; delete; go-to 2025-03-31")


@check
async def series_move_in_their_own_zone(ui):
    """A series dragged in another zone takes its own zone's clock time and date, through both zones' changes."""
    events = [event("Call", "2025-03-04T23:30", 60, "weekly", YORK, days=[2, 6], count=14)]
    await play(
        ui,
        events,
        f"view-zone {AUCKLAND}; scope following; drag Call 0 60; previous; next; go-to 2025-04-06; scope this",
        "click Call; Shift+ArrowRight; Shift+ArrowRight; Shift+ArrowRight; Shift+ArrowRight; scope all; drag Call#2 -2 -90; next",
    )


@check
async def keys_follow_the_occurrence(ui):
    """Keys keep the focus on the occurrence, over midnight, through cuts, into other weeks and through undo."""
    await play(
        ui,
        [event("Late", "2025-03-09T23:30", 30, "weekly", count=4), event("Other", "2025-03-17T00:00", 90)],
        "scope following; click Late; Shift+ArrowDown; Shift+ArrowDown; Shift+ArrowUp; Shift+ArrowRight; Control+z",
        "Control+z; Control+z; Control+y; Shift+ArrowLeft; Shift+ArrowLeft; Delete; next; undo; redo",
    )


@check
async def a_drag_shows_its_result(ui):
    """During a drag the whole week shows the result, through the wheel and from outside, until Escape."""
    events = [event("Sync", "2025-03-10T12:00", 60, "daily", count=5), event("Talk", "2025-03-13T12:30", 120)]
    week = await play(ui, events, "scope following; click Sync#3")
    x, y = await week.grab(ui, week.calendar.block("Sync#3"))
    before, view = await ui.boxes("day"), await ui.box("week")
    down = 1 if y < view.center.y else -1

    async def expect_moved(days, pixels):
        scrolled = before[0].top - (await ui.box("day")).top
        trial = deepcopy(week.calendar)
        trial.drag(days * 1440 + 15 * round((pixels + scrolled) / 12), resizing=False)
        await week.expect_blocks(ui, trial)
        return trial

    await ui.mouse_down((x, y))
    for days, pixels in [(1, 38 * down), (0, 2), (-1, 22 * down)]:
        await ui.hover((before[2 + days].center.x, y + pixels), steps=2)
        await ui.box("day").near(before[0], 1)
        await expect_moved(days, pixels)
    await ui.wheel((before[1].center.x, y + 22 * down), 96 if before[0].top > view.top - 96 else -96)
    await ui.advance(100)
    await expect_moved(-1, 22 * down)
    await ui.press("Escape")
    await ui.hover((x, y + 60 * down))
    await ui.mouse_up()
    await week.expect_blocks(ui, week.calendar)
    x, y = await week.grab(ui, week.calendar.block("Sync#3"))
    before = await ui.boxes("day")
    await ui.drag((x, y), (1279, y))
    week.calendar = await expect_moved(4, 0)
    await go_on(ui, week, "Control+z; drag Sync#2 0 0; Control+y")


@check
async def grips_change_lengths(ui):
    """A grip stretches an occurrence over midnights and a clock change, within the limits."""
    await play(
        ui,
        [event("Shift", "2025-03-03T10:00", 60, "weekly", YORK, days=[1, 6], count=4)],
        f"previous; view-zone {YORK}; resize Shift#2 1 -30; scope all; resize Shift 5 0; next; previous; undo",
        "resize Shift 0 -90; resize Shift 0 -60; Control+z; Control+z",
    )


@check
async def the_panel_follows_the_focus(ui):
    """The focus selects, the panel shifts nothing and refuses bad values, and Ctrl+Z in a field is the field's own."""
    week = await play(ui, [event("One", "2025-03-11T10:00"), event("Two", "2025-03-12T10:00")])
    view = await ui.box("week")
    await ui.focus(hook("block", title="One"))
    await ui.box("week").near(view, 1)
    week.calendar.apply("click", "One")
    await go_on(ui, week, "Shift+ArrowDown")
    await ui.fill("title", "")
    await ui.press("Control+z")
    for title, minutes in [("", 60), ("Long", 4321), ("Short", 14)]:
        await ui.fill("title", title)
        await ui.fill("minutes", minutes)
        await ui.click("save")
        await ui.text("message").is_true()
    await week.expect_blocks(ui, week.calendar)
    await go_on(ui, week, "click Two; click One")


@check
async def new_series_are_added(ui):
    """The panel adds a series and goes to its first occurrence, all in one step."""
    week = await play(ui, [event("Old", "2025-03-11T10:00")], "click Old")
    await ui.click("new")
    rule = event("Gym <b>", "2025-04-05T18:00", 50, "weekly", HOWE, every=2, days=[1, 4], count=3)
    for name in ("title", "start", "minutes", "zone", "repeat", "every", "count"):
        await enter(ui, name, rule[name])
    for day in rule["days"]:
        await ui.click(hook("weekday", day=day))
    await ui.click("save")
    week.calendar.selected, week.calendar.has_focus = None, False
    week.calendar.act(week.calendar.create, rule, following=True)
    await week.expect_shown(ui)
    await starts(ui).equals(["2025-04-14T07:30Z", "2025-04-17T07:30Z"])
    await go_on(ui, week, "save; undo; redo; next; next")


@check(critical=True, now="2025-03-26T09:00:00")
async def a_long_session(ui):
    """Seeded drags, keys, cuts, zones and undos around the spring's clock changes agree with the rules at every step."""
    await play_against(ui, partial(Week, BUSY, "2025-03-24"), steps=60, seed=1)


@check(now="2025-04-02T09:00:00", timezone=SANTIAGO)
async def another_long_session(ui):
    """A second seeded session, from another zone, agrees with the rules at every step."""
    await play_against(ui, partial(Week, BUSY, "2025-03-31", SANTIAGO), steps=60, seed=2)
