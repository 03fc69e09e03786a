from scoring.browser.checks import check, expect, hook, scene

MAIN, MAIN_AMBER = "main-green side-red Wait", "main-amber side-red Wait"
SIDE, SIDE_AMBER = "main-red side-green Wait", "main-red side-amber Wait"
ALL_RED, WALK, HURRY = "main-red side-red Wait", "main-red side-red Walk", "main-red side-red Hurry"


async def until(ui, seconds):
    await ui.advance(seconds * 1000 - ui.elapsed)


async def shows(ui, timeline):
    for seconds, wanted in timeline.items():
        await until(ui, seconds)
        lamps = sorted(await ui.attrs(hook("lamp", lit=True), "data-lamp"))
        expect(" ".join([*lamps, await ui.text("pedestrian")]), f"the signals at {seconds} s").equals(wanted)


async def press(ui, button, *times):
    for seconds in times:
        await until(ui, seconds)
        await ui.click(button)


def waiting(ui, button):
    return ui.attr(button, "data-waiting").map(lambda value: value == "true")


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
    """Without a request Main stays green; a late one turns it amber at once, and the lamps show it."""
    await shows(ui, {30.3: MAIN})
    green = ui.pixel_in(hook("lamp", lamp="main-green"), at=(0.5, 0.7))
    lit = await green
    expect(lit.hue, "the hue of the green lamp").between(75, 185)
    await ui.click("car")
    await shows(ui, {30.7: MAIN_AMBER, 32.9: MAIN_AMBER, 33.7: ALL_RED})
    await green.map(lit.distance, "the change in the green lamp").above(30)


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
    """An early car changes nothing, and two at one moment hold the green for 3 s only."""
    await press(ui, "car", 0, 15.5)
    await shows(ui, {19.5: SIDE})
    await press(ui, "car", 19.5, 19.5)
    await shows(ui, {22.1: SIDE, 22.9: SIDE_AMBER})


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
    """Cross and the switch work by keyboard, and an ambulance turns Walk into a full Hurry."""
    await ui.focus("cross")
    await ui.press("Enter")
    await shows(ui, {16: WALK})
    await ui.focus("priority")
    await ui.press("Space")
    await shows(ui, {16.4: HURRY, 19.6: HURRY, 20.4: ALL_RED, 22.4: MAIN})
