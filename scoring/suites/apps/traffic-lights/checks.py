from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

MAIN, MAIN_AMBER = "main-green side-red Wait", "main-amber side-red Wait"
SIDE, SIDE_AMBER = "main-red side-green Wait", "main-red side-amber Wait"
ALL_RED, WALK, HURRY = "main-red side-red Wait", "main-red side-red Walk", "main-red side-red Hurry"
LASTS = {MAIN: 10, MAIN_AMBER: 3, SIDE: 5, SIDE_AMBER: 3, WALK: 6, HURRY: 4, ALL_RED: 2}
ENDINGS = {MAIN: MAIN_AMBER, SIDE: SIDE_AMBER, WALK: HURRY}
REQUESTS = {"car": SIDE, "cross": WALK}
HUES = {"red": (0, 25), "amber": (40, 25), "green": (130, 55)}


async def until(ui, seconds):
    await ui.advance(seconds * 1000 - ui.elapsed)


async def signals(ui):
    lamps = sorted(await ui.attrs(hook("lamp", lit=True), "data-lamp"))
    return " ".join([*lamps, await ui.text("pedestrian")])


async def shows(ui, timeline):
    for seconds, wanted in timeline.items():
        await until(ui, seconds)
        expect(await signals(ui), f"the signals at {seconds} s").equals(wanted)


async def press(ui, button, *times):
    for seconds in times:
        await until(ui, seconds)
        await ui.click(button)


def waiting(ui, button):
    return ui.attr(button, "data-waiting").map(lambda value: value == "true")


class Junction(Rules):
    """Steps are the controls' hooks and "wait". Each ends half a second away from any change. Times are in seconds."""

    def __init__(self):
        self.requests, self.ambulance = set(), False
        self.begin(MAIN)

    def begin(self, signals):
        self.signals, self.age, self.length = signals, 0, LASTS[signals]
        self.requests.discard(signals)
        if signals in ENDINGS:
            self.stage = signals

    def elapse(self, seconds):
        while (
            not (self.signals == MAIN and (self.ambulance or not self.requests)) and self.age + seconds >= self.length
        ):
            seconds -= max(0, self.length - self.age)
            if self.signals == ALL_RED:
                later = {MAIN: [SIDE, WALK], SIDE: [WALK], WALK: []}[self.stage]
                self.begin(next((stage for stage in later if stage in self.requests and not self.ambulance), MAIN))
            else:
                self.begin(ENDINGS.get(self.signals, ALL_RED))
        self.age += seconds

    def steps(self, random):
        while True:
            if self.signals == MAIN and self.requests and not self.ambulance:
                yield "wait"
            else:
                yield random.choices(["car", "cross", "priority", "wait"], [3, 2, 8 if self.ambulance else 1, 5])[0]

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        if step != "wait":
            await ui.click(step)
        if step == "priority":
            self.ambulance = not self.ambulance
            if self.ambulance and self.signals in (SIDE, WALK):
                self.length = self.age
        elif step == "car" and self.signals == SIDE:
            self.length = min(12, max(self.length, self.age + 3))
        elif step != "wait" and self.signals != REQUESTS[step]:
            self.requests.add(REQUESTS[step])
        self.elapse(0)
        seconds = (3 if step == "wait" else 1) - (0 if (self.length - self.age) % 1 else 0.5)
        await ui.advance(seconds=seconds)
        self.elapse(seconds)

    async def expect_shown(self, ui):
        expect(await signals(ui), "the signals").equals(self.signals)
        for button, stage in REQUESTS.items():
            await waiting(ui, button).equals(stage in self.requests)
        if self.signals == HURRY:
            await ui.number("countdown").equals(self.length - self.age + 0.5)
        else:
            await ui.text("countdown").equals("")


@scene
async def hurrying(ui):
    await ui.click("cross")
    await press(ui, "car", 22.5)


@check(critical=True)
async def side_gets_its_turn_safely(ui):
    """Green, amber and all red follow each other on time, so that two greens never meet."""
    await ui.click("car")
    await shows(ui, {9.6: MAIN, 10.4: MAIN_AMBER, 12.6: MAIN_AMBER, 13.4: ALL_RED, 14.6: ALL_RED, 15.4: SIDE})
    await shows(ui, {19.6: SIDE, 20.4: SIDE_AMBER, 23.4: ALL_RED, 25.4: MAIN, 40: MAIN})


@check
async def main_rests_on_green(ui):
    """Without a request Main stays green, and a late one turns it amber at once."""
    await shows(ui, {30.3: MAIN})
    await ui.click("car")
    await shows(ui, {30.7: MAIN_AMBER, 32.9: MAIN_AMBER, 33.7: ALL_RED})


@check
async def lamps_and_requests_show(ui):
    """Each of the six lamps has its colour while lit and is dim otherwise, and a request shows on its button."""

    def colour(lamp):
        return ui.pixel_in(hook("lamp", lamp=lamp), at=(0.5, 0.7))

    await ui.click("car")
    await ui.click("cross")
    await ui.hover("priority")
    await until(ui, 5)
    asked = {button: await ui.picture(button) for button in REQUESTS}
    lit = {}
    for seconds, lamps in {
        6: ["main-green", "side-red"],
        12: ["main-amber"],
        17: ["main-red", "side-green"],
        22: ["side-amber"],
    }.items():
        await until(ui, seconds)
        for lamp in lamps:
            lit[lamp] = await colour(lamp)
            expect(lit[lamp].hue, f"the hue of {lamp}").near_angle(*HUES[lamp.partition("-")[2]])
    for seconds, lamps in {27: ["main-green", "main-amber", "side-green", "side-amber"], 39: ["main-red"]}.items():
        await until(ui, seconds)
        for lamp in lamps:
            await colour(lamp).map(lit[lamp].distance, f"the change in {lamp} on going out").above(30)
    for button, look in asked.items():
        await ui.picture(button).differs_from(look)


@check(critical=True)
async def pedestrians_cross_on_all_red(ui):
    """A request waits on its button, and brings Walk, Hurry with a countdown, and all red."""
    await press(ui, "cross", 0, 1)
    await shows(ui, {14.6: ALL_RED})
    await waiting(ui, "cross").is_true()
    await shows(ui, {15.4: WALK, 20.6: WALK, 22.5: HURRY})
    await waiting(ui, "cross").is_false()
    await ui.number("countdown").equals(3)
    await shows(ui, {25.4: ALL_RED, 27.4: MAIN, 40: MAIN})
    await ui.text("countdown").equals("")


@check(critical=True)
async def stages_keep_their_order(ui):
    """Side goes before Pedestrians even if it asks last, during the red; Main then comes before Side again."""
    await ui.click("cross")
    await press(ui, "car", 14)
    await shows(ui, {16: SIDE, 26: WALK})
    await ui.click("car")
    await shows(ui, {38: MAIN, 46.5: MAIN, 53: SIDE})


@check
async def cars_extend_side_up_to_a_limit(ui):
    """A stream of cars keeps Side green for 12 s and leaves no request."""
    await press(ui, "car", 0, 19, 21.5, 24, 26)
    await shows(ui, {26.6: SIDE, 27.4: SIDE_AMBER, 45: MAIN})


@check
async def an_extension_counts_from_the_press(ui):
    """An early car changes nothing, and two close together hold the green for 3 s from the second."""
    await press(ui, "car", 0, 15.5)
    await shows(ui, {19.5: SIDE})
    await press(ui, "car", 19.5, 20)
    await shows(ui, {22.6: SIDE, 23.4: SIDE_AMBER})


@check
async def presses_count_only_outside_their_stage(ui):
    """Cross does nothing during Walk, but makes a new request during Hurry."""
    await press(ui, "cross", 0, 19)
    await waiting(ui, "cross").is_false()
    await shows(ui, {22: HURRY})
    await ui.click("cross")
    await shows(ui, {28: MAIN, 43: WALK})


@check
async def an_ambulance_cuts_side_short(ui):
    """Side turns amber at once, Main comes next and stays, and the pedestrians' request is kept."""
    await ui.click("car")
    await ui.click("cross")
    await press(ui, "priority", 16)
    await shows(ui, {16.4: SIDE_AMBER, 19.4: ALL_RED, 21.4: MAIN, 40: MAIN})
    await ui.click("priority")
    await shows(ui, {40.4: MAIN_AMBER, 45.4: WALK})


@check
async def an_ambulance_never_shortens_amber(ui):
    """Main's own amber and the red run in full before its new green, which again lasts 10 s."""
    await ui.click("car")
    await press(ui, "priority", 11)
    await shows(ui, {12.6: MAIN_AMBER, 14.6: ALL_RED, 15.4: MAIN})
    await press(ui, "priority", 18)
    await shows(ui, {24.6: MAIN, 25.4: MAIN_AMBER, 31: SIDE})


@check
async def works_by_keyboard(ui):
    """The buttons and the switch work by keyboard, and an ambulance turns Walk into a full Hurry."""
    await ui.focus("cross")
    await ui.press("Enter")
    await shows(ui, {16: WALK})
    await ui.focus("priority")
    await ui.press("Space")
    await shows(ui, {16.4: HURRY, 19.6: HURRY, 20.4: ALL_RED, 22.4: MAIN})
    await ui.focus("car")
    await ui.press("Enter")
    await waiting(ui, "car").is_true()


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 80 presses and waits, the signals, requests and countdown follow the rules."""
    await play_against(ui, Junction, steps=80)
