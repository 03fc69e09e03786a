from scoring.browser.checks import check, css, expect, hook, scene

KINDS = {"car": "car-button", "up": "call-up", "down": "call-down"}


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


@scene
async def busy(ui):
    await press(ui, "car 4", "car 7", "down 6", "up 2", "down 3")
    await ui.advance(10_000)


@check(critical=True)
async def travels_opens_and_rests(ui):
    """The car rises a floor every 2 s, opens for 3 s and becomes idle."""
    await press(ui, "car 3", "car 3")
    bottom = await ui.center("car")
    await lit(ui, "car 3")
    await at(ui, 1.7, "1 Up Closed")
    await at(ui, 3.7, "2 Up Closed")
    await at(ui, 4.3, "3 Up Open")
    await lit(ui)
    await at(ui, 6.7, "3 Up Open")
    await at(ui, 7.3, "3 Idle Closed")
    await ui.center("car").map(lambda point: point.y).below(bottom.y - 20)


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
    dark = await ui.look(button("car 2"))
    await ui.press("Enter")
    await lit(ui, "car 2", "down 8")
    await ui.look(button("car 2")).differs_from(dark)
    await at(ui, 3, "2 Up Open")
    await ui.focused(button("car 2")).is_true()
