from itertools import pairwise

from scoring.browser.checks import check, css, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

KINDS = {"car": "car-button", "up": "call-up", "down": "call-down"}
FLOORS = {"car": range(1, 9), "up": range(1, 8), "down": range(2, 9)}
OPPOSITE = {"up": "down", "down": "up"}


def button(call):
    kind, floor = call.split()
    return hook(KINDS[kind], floor=floor)


async def press(ui, *calls):
    for call in calls:
        await ui.click(button(call))


async def lit(ui, *calls):
    found = [
        f"{kind} {floor}"
        for kind, name in KINDS.items()
        for floor in await ui.attrs(css(f'[data-testid="{name}"][aria-pressed="true"]'), "data-floor")
    ]
    expect(found, "the lit buttons").same_items(calls)


async def at(ui, seconds, wanted):
    await ui.advance(seconds * 1000 - ui.elapsed)
    seen = f"{await ui.number('floor'):.0f} {await ui.text('direction')} {await ui.text('doors')}"
    expect(seen, f"the floor, direction and doors at {seconds} s").equals(wanted)


class Lift(Rules):
    """Steps are calls, such as "up 3", and "wait". Each ends half a second away from any arrival or closing."""

    def __init__(self):
        self.floor, self.way, self.doors, self.calls = 1, "idle", "Closed", set()
        self.due = 0

    def calls_further(self, way):
        return any(floor > self.floor if way == "up" else floor < self.floor for _, floor in self.calls)

    def open_doors(self):
        self.calls -= {("car", self.floor), (self.way, self.floor)}
        self.doors, self.due = "Open", 3000

    def call(self, kind, floor):
        if floor == self.floor and self.way == "idle":
            if kind != "car":
                self.way = kind
                self.open_doors()
        elif floor == self.floor and self.doors == "Open" and kind in ("car", self.way):
            self.open_doors()
        else:
            self.calls.add((kind, floor))
            if self.way == "idle":
                self.way, self.due = "up" if floor > self.floor else "down", 2000

    def arrive(self):
        self.floor += 1 if self.way == "up" else -1
        goes_on = (self.way, self.floor) in self.calls or self.calls_further(self.way)
        if not goes_on and (OPPOSITE[self.way], self.floor) in self.calls:
            self.way = OPPOSITE[self.way]
        self.due = 2000
        if self.calls & {("car", self.floor), (self.way, self.floor)}:
            self.open_doors()

    def close_doors(self):
        self.doors, self.due = "Closed", 2000
        if not self.calls_further(self.way):
            self.way = OPPOSITE[self.way] if self.calls else "idle"
            if (self.way, self.floor) in self.calls:
                self.open_doors()

    def steps(self, random):
        """Calls near the car, where the rules meet."""
        while True:
            floor = min(8, max(1, self.floor + random.choice([-2, -1, 0, 0, 1, 2, 3])))
            yield f"{random.choice([kind for kind in FLOORS if floor in FLOORS[kind]])} {floor}"
            yield from ["wait"] * random.randrange(len(self.calls) + 1)
            rests = random.random() < 0.2
            while rests and self.way != "idle":
                yield "wait"

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        if step != "wait":
            await press(ui, step)
            kind, floor = step.split()
            self.call(kind, int(floor))
        ms = 2000 if step == "wait" else 1000 if self.due % 1000 else 500
        await ui.advance(ms)
        if self.way != "idle" and ms > self.due:
            ms -= self.due
            (self.close_doors if self.doors == "Open" else self.arrive)()
        self.due -= ms

    async def expect_shown(self, ui):
        await ui.number("floor").equals(self.floor)
        await ui.text("direction").equals(self.way.capitalize())
        await ui.text("doors").equals(self.doors)
        await lit(ui, *[f"{kind} {floor}" for kind, floor in self.calls])


@scene
async def busy(ui):
    await press(ui, "car 4", "car 7", "down 6", "up 2", "down 3")
    await ui.advance(10_000)


@check(critical=True)
async def travels_opens_and_rests(ui):
    """The car rises a floor every 2 s, opens for 3 s and becomes idle."""
    await press(ui, "car 3")
    await ui.advance(500)
    await press(ui, "car 3")
    await lit(ui, "car 3")
    await at(ui, 1.7, "1 Up Closed")
    await at(ui, 3.7, "2 Up Closed")
    await at(ui, 4.3, "3 Up Open")
    await lit(ui)
    await at(ui, 6.7, "3 Up Open")
    await at(ui, 7.3, "3 Idle Closed")


@check(critical=True)
async def picks_up_on_the_way(ui):
    """Calls ahead are served in floor order, even one made just before the car gets there."""
    await press(ui, "car 5", "car 3")
    await ui.advance(1500)
    await press(ui, "up 2")
    await at(ui, 3, "2 Up Open")
    await at(ui, 8, "3 Up Open")
    await lit(ui, "car 5")


@check(critical=True)
async def passes_calls_for_the_other_direction(ui):
    """A Down call is passed on the way up and served on the way back."""
    await press(ui, "car 4", "down 2")
    await at(ui, 3, "2 Up Closed")
    await lit(ui, "car 4", "down 2")
    await at(ui, 14, "2 Down Open")
    await lit(ui)


@check
async def turns_at_the_furthest_call(ui):
    """Of two Down calls above, the higher is served first, with the direction changing as the doors open."""
    await press(ui, "down 3", "down 5")
    await at(ui, 5, "3 Up Closed")
    await at(ui, 9, "5 Down Open")
    await at(ui, 16, "3 Down Open")


@check
async def keeps_its_direction_over_a_nearer_call(ui):
    """After a stop the car goes on to a far call ahead before an older, nearer one behind."""
    await press(ui, "car 3")
    await at(ui, 5, "3 Up Open")
    await press(ui, "car 2", "car 7")
    await at(ui, 16, "7 Up Open")
    await at(ui, 29, "2 Down Open")


@check
async def both_landing_calls_take_two_openings(ui):
    """With Up and Down lit on one floor, Up is served first and Down 3 s later."""
    await press(ui, "down 3", "up 3")
    await at(ui, 5, "3 Up Open")
    await lit(ui, "down 3")
    await at(ui, 9.5, "3 Down Open")
    await lit(ui)
    await at(ui, 10.5, "3 Idle Closed")


@check
async def an_idle_car_answers_its_own_floor(ui):
    """Its own car button does nothing; a landing call opens the doors and decides which way it goes first."""
    await press(ui, "car 1")
    await at(ui, 1, "1 Idle Closed")
    await press(ui, "car 3")
    await at(ui, 9, "3 Idle Closed")
    await press(ui, "down 3", "car 4", "car 1")
    await at(ui, 10, "3 Down Open")
    await lit(ui, "car 4", "car 1")
    await at(ui, 15, "2 Down Closed")


@check
async def a_press_holds_the_doors(ui):
    """This floor's car button and Up button restart the 3 s; its Down button only lights."""
    await press(ui, "car 2", "car 4")
    for seconds, call in [(4, "car 2"), (6, "up 2"), (8, "down 2")]:
        await at(ui, seconds, "2 Up Open")
        await press(ui, call)
    await lit(ui, "car 4", "down 2")
    await at(ui, 9.5, "2 Up Closed")


@check
async def a_floor_just_left_must_wait(ui):
    """A call for the floor that the car has just left is served after it comes back."""
    await press(ui, "car 2")
    await ui.advance(500)
    await press(ui, "up 1")
    await at(ui, 1, "1 Up Closed")
    await lit(ui, "car 2", "up 1")
    await at(ui, 8, "1 Up Open")


@check
async def works_by_keyboard(ui):
    """Enter and Space press buttons, which light visibly and keep the focus."""
    await ui.focus(button("down 8"))
    await ui.press("Space")
    await ui.focus(button("car 2"))
    dark = await ui.picture(button("car 2"))
    await ui.press("Enter")
    await lit(ui, "car 2", "down 8")
    await ui.picture(button("car 2")).differs_from(dark)
    await at(ui, 3, "2 Up Open")
    await ui.focused(button("car 2")).is_true()


@check(critical=True)
async def the_car_is_drawn_at_each_floor(ui):
    """Every floor has its buttons, and the car is drawn in one upright shaft, a step higher at each stop."""
    for kind, floors in FLOORS.items():
        await ui.attrs(KINDS[kind], "data-floor").same_items([str(floor) for floor in floors])
    await press(ui, *[f"car {floor}" for floor in range(2, 9)])
    stops = [await ui.box("car")]
    for floor in range(2, 9):
        await at(ui, 5 * floor - 5.5, f"{floor} Up Open")
        stops.append(await ui.box("car"))
    for lower, higher in pairwise(stops):
        expect(min(higher.width, higher.height), "the size of the car").at_least(12)
        expect(higher.center.x, "the middle of the car").near(lower.center.x, 4)
        expect(lower.center.y - higher.center.y, "the pixels risen from one floor to the next").at_least(12)
    await ui.drawn("car").is_true()


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 70 calls and waits, the floor, direction, doors and lit buttons follow the rules."""
    await play_against(ui, Lift, steps=70, seed=13)
