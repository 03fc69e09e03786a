from scoring.browser.checks import check, expect, scene


async def spot(ui, value, below=0):
    await ui.scroll_to("track")
    track = await ui.box("track")
    return track.at((value - 100) / 1000, 0.5).moved(0, below)


async def range_is(ui, low, high):
    for thumb, value in [("low", low), ("high", high)]:
        await ui.attr(thumb, "aria-valuenow").map(float).equals(value)
        await ui.value(f"{thumb}-field").map(float).equals(value)


async def enter(ui, thumb, text, key="Enter"):
    await ui.fill(f"{thumb}-field", text)
    await ui.press(key)


@scene
async def a_wider_range(ui):
    await enter(ui, "high", 890)


@check
async def drawn_at_their_values(ui):
    """Thumbs and a coloured band sit at their values, even at the very end of the track."""
    await enter(ui, "high", 1100)
    low, high, band = await spot(ui, 300), await spot(ui, 1100), await ui.box("band")
    expect([(await ui.center(name)).x for name in ["low", "high"]], "thumb centres").near([low.x, high.x], 3)
    expect([band.left, band.right], "ends of the band").near([low.x, high.x], 3)
    await ui.box("track").map(lambda box: box.width, "width of the track").at_least(499.5)
    for thumb in ["low", "high"]:
        await ui.attr(thumb, "role").equals("slider")
        await ui.box(thumb).map(lambda box: box.width, f"width of {thumb}").at_most(32.5)
    outside, inside = [await ui.pixel(((await spot(ui, value)).x, band.center.y)) for value in (165, 615)]
    expect(inside.distance(outside), "difference in colour between the band and the track").above(20)


@check(critical=True)
async def drags_live_and_lets_go(ui):
    """A drag snaps and updates live, carries on off the track, and ends on release."""
    await ui.mouse_down("high")
    await ui.hover(await spot(ui, 898, below=120), steps=2)
    await range_is(ui, 300, 900)
    await ui.number("matches").equals(7)
    end = await spot(ui, 900)
    expect([(await ui.center("high")).x, (await ui.box("band")).right], "thumb and band").near([end.x, end.x], 3)
    await ui.mouse_up()
    await ui.hover(await spot(ui, 500))
    await range_is(ui, 300, 900)


@check(critical=True)
async def thumbs_cannot_cross(ui):
    """A thumb dragged past the other stops $50 short, and follows the pointer back."""
    await ui.mouse_down("low")
    await ui.hover(await spot(ui, 1000), steps=2)
    await range_is(ui, 650, 700)
    await ui.hover(await spot(ui, 500))
    await ui.mouse_up()
    await ui.drag("high", await spot(ui, 100))
    await range_is(ui, 500, 550)


@check
async def track_click_moves_the_nearer_thumb(ui):
    """A click outside the band brings the nearer thumb, which then answers to keys."""
    await ui.click(await spot(ui, 952))
    await range_is(ui, 300, 950)
    await ui.focused("high").is_true()
    await ui.click(await spot(ui, 168))
    await ui.press("ArrowRight")
    await range_is(ui, 180, 950)


@check
async def band_moves_as_a_whole(ui):
    """The band moves by the distance dragged, to the nearest step, and keeps its width at both ends."""
    await ui.drag(await spot(ui, 400), await spot(ui, 520))
    await range_is(ui, 420, 820)
    await ui.drag(await spot(ui, 500), await spot(ui, 1080))
    await range_is(ui, 700, 1100)
    await ui.drag(await spot(ui, 900), await spot(ui, 773))
    await range_is(ui, 570, 970)
    await ui.drag(await spot(ui, 900), await spot(ui, 120))
    await range_is(ui, 100, 500)


@check(critical=True)
async def keys_step(ui):
    """Arrows move by a step and page keys by ten."""
    await ui.focus("low")
    await ui.press("ArrowRight", "ArrowUp", "PageUp")
    await ui.focus("high")
    await ui.press("ArrowLeft", "ArrowDown", "PageDown")
    await range_is(ui, 420, 580)


@check
async def keys_respect_the_limits(ui):
    """Home, End and page keys stop at a thumb's limits, which it announces."""
    await ui.focus("low")
    await ui.press("End", "ArrowRight")
    await range_is(ui, 650, 700)
    await ui.attr("high", "aria-valuemin").map(float).equals(700)
    await ui.press("Home", "PageDown")
    await ui.focus("high")
    await ui.press("Home", "ArrowRight", "PageDown")
    await range_is(ui, 100, 150)
    await ui.attr("low", "aria-valuemax").map(float).equals(100)
    await ui.press("End", "ArrowUp", "PageUp")
    await range_is(ui, 100, 1100)
    await ui.attr("low", "aria-valuemin").map(float).equals(100)
    await ui.attr("high", "aria-valuemax").map(float).equals(1100)


@check
async def typed_values_are_tidied(ui):
    """Typed values are rounded and limited, and an empty field is restored."""
    await enter(ui, "low", 446)
    await range_is(ui, 450, 700)
    await enter(ui, "high", 20)
    await range_is(ui, 450, 500)
    await enter(ui, "low", "")
    await enter(ui, "high", 5000)
    await range_is(ui, 450, 1100)
    await enter(ui, "low", 452)
    await range_is(ui, 450, 1100)
    await enter(ui, "low", 0)
    await range_is(ui, 100, 1100)


@check
async def fields_wait_for_a_commit(ui):
    """Half-typed numbers move nothing; leaving the field does."""
    await ui.fill("high-field", "9")
    await ui.keys("50")
    await ui.attr("high", "aria-valuenow").map(float).equals(700)
    await ui.press("Tab")
    await range_is(ui, 300, 950)


@check
async def counts_both_ends(ui):
    """Bicycles priced exactly at either end are counted."""
    await ui.number("matches").equals(5)
    await enter(ui, "low", 310)
    await ui.number("matches").equals(4)
    await enter(ui, "low", 100)
    for low, high, count in [(120, 250, 2), (340, 520, 3), (710, 1100, 3)]:
        await enter(ui, "high", high)
        await enter(ui, "low", low)
        await ui.number("matches").equals(count)
