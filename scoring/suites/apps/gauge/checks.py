from scoring.browser.charts import expect_distinct
from scoring.browser.checks import check, expect, hook, scene

ZONES = {"low": (-1, 2), "normal": (2, 6.5), "high": (6.5, 9)}


def angle_of(bar):
    return (bar - 4) * 27


async def on_dial(ui, angle, reach=0.7):
    dial = await ui.box("dial")
    return dial.center.toward(angle, dial.width / 2 * reach)


async def expect_pressure(ui, bar, needle=None):
    center, needle = await ui.center("dial"), bar if needle is None else needle
    expect(center.bearing(await ui.tip("needle", center)), "direction of the needle").near_angle(angle_of(needle), 1.5)
    await ui.number("readout").equals(bar)
    await ui.text("readout").matches(r"\d\.\d(?!\d)")
    await ui.attr("dial", "aria-valuenow").map(float).near(needle, 0.01)


async def expect_peak(ui, bar):
    center = await ui.center("dial")
    expect(center.bearing(await ui.center("peak")), "direction of the peak marker").near_angle(angle_of(bar), 3)


@check(critical=True)
async def needle_points_at_the_pressure(ui):
    """The needle starts at 3 bar, on a scale whose labels stand at their angles."""
    await expect_pressure(ui, 3)
    await ui.attr("dial", "role").equals("slider")
    await ui.text("status").equals("Normal")
    await expect_peak(ui, 3)
    center, labels = await ui.center("dial"), await ui.numbers("label").same_items(range(-1, 10))
    for bar, place in zip(labels, await ui.centers("label"), strict=True):
        expect(center.bearing(place), f"direction of the label {bar:g}").near_angle(angle_of(bar), 4)


@check
async def zones_cover_their_ranges(ui):
    """Each arc is inside the round dial, and covers its own pressures and no others. None enters the gap."""
    dial, bars = await ui.box("dial"), [-1.3, -0.8, 1.8, 2.2, 4, 6.3, 6.7, 8.8, 9.3]
    expect(dial.height, "height of the dial").near(dial.width, 2)
    radii = range(int(dial.width * 0.15), int(dial.width / 2), 2)
    points = [dial.center.toward(angle_of(bar), radius) for bar in bars for radius in radii]
    for name, (low, high) in ZONES.items():
        hits = await ui.covers_each(hook("zone", zone=name), points)
        covered = [bar for index, bar in enumerate(bars) if any(hits[index * len(radii) : (index + 1) * len(radii)])]
        expect(covered, f"pressures under the {name} arc").equals([bar for bar in bars if low < bar < high])
    beyond = [dial.center.toward(angle_of(bar), dial.width / 2 + 4) for bar in bars]
    await ui.covers_each("zone", beyond).map(any, "whether an arc reaches beyond the dial").is_false()
    expect_distinct({name: await ui.color(hook("zone", zone=name)) for name in ZONES})


@check(critical=True, query="?bar=12.4")
async def off_scale_rests_at_the_end(ui):
    """Beyond either end the needle stops, and the readout stays true. The alarm is steady."""
    await expect_pressure(ui, 12.4, needle=9)
    await ui.text("status").equals("Off scale")
    for _ in range(5):
        await ui.advance(230)
        await ui.visible("alarm").is_true()
    await expect_peak(ui, 9)
    await ui.goto("/?bar=-3")
    await expect_pressure(ui, -3, needle=-1)
    await ui.text("status").equals("Off scale")


@check(query="?bar=11")
async def keys_start_from_the_needle(ui):
    """From off the scale, one step down is 8.9."""
    await ui.focus("dial")
    await ui.press("ArrowLeft")
    await expect_pressure(ui, 8.9)
    await ui.text("status").equals("High")


@check(critical=True, query="?bar=0")
async def keys_step_within_the_scale(ui):
    """From a start of 0, arrows, Page keys, Home and End move the needle and stop at the ends."""
    await ui.tab_to("dial")
    for keys, bar in [
        (["ArrowUp", "ArrowRight", "ArrowRight"], 0.3),
        (["PageDown", "PageDown", "ArrowDown"], -1),
        (["End", "ArrowDown", "PageUp"], 9),
        (["Home", "PageUp"], 0),
    ]:
        await ui.press(*keys)
        await expect_pressure(ui, bar)


@check(query="?bar=1.9")
async def status_changes_at_the_boundaries(ui):
    """Exactly 2 is Normal, exactly 6.5 is High, and the ends are on the scale."""
    await ui.text("status").equals("Low")
    await ui.focus("dial")
    await ui.press("ArrowUp")
    await ui.text("status").equals("Normal")
    await ui.click(await on_dial(ui, angle_of(6.4)))
    await ui.text("status").equals("Normal")
    await ui.focus("dial")
    for key, status in [("ArrowUp", "High"), ("End", "High"), ("Home", "Low")]:
        await ui.press(key)
        await ui.text("status").equals(status)


@check(viewport=(700, 900))
async def pressing_points_the_needle(ui):
    """In a narrow window, a press sets the nearest tenth, and in the gap the nearer end."""
    for angle, bar in [(angle_of(5.28), 5.3), (195, -1), (165, 9)]:
        await ui.click(await on_dial(ui, angle, 0.85))
        await expect_pressure(ui, bar)


@check
async def dragging_carries_on_outside(ui):
    """The needle follows a drag beyond the rim, and not after the release."""
    await ui.mouse_down(await on_dial(ui, angle_of(3)))
    await ui.hover(await on_dial(ui, angle_of(1), 1.1), steps=3)
    await expect_pressure(ui, 1)
    await ui.mouse_up()
    await ui.hover(await on_dial(ui, angle_of(5)))
    await expect_pressure(ui, 1)


@check(query="?bar=6.9")
async def alarm_holds_until_six(ui):
    """The alarm comes on at 7.0 and goes off only at 6.0."""
    await ui.visible("alarm").is_false()
    await ui.focus("dial")
    for keys, on in [
        (["ArrowUp"], True),
        (["ArrowUp", "PageDown"], True),
        (["ArrowDown"], False),
        (["ArrowUp"], False),
    ]:
        await ui.press(*keys)
        await ui.visible("alarm").equals(on)


@check
async def peak_stays_until_reset(ui):
    """The marker keeps the highest point, of a drag or of keys, until a button outside the dial resets it."""
    await ui.mouse_down(await on_dial(ui, angle_of(4)))
    for bar in [7.5, 5]:
        await ui.hover(await on_dial(ui, angle_of(bar)))
    await ui.mouse_up()
    await expect_peak(ui, 7.5)
    await ui.focus("reset")
    await ui.press("Space")
    await expect_peak(ui, 5)
    await ui.focus("dial")
    await ui.press("PageUp", "PageDown", "PageDown")
    await expect_peak(ui, 6)
    await ui.click("reset")
    await expect_peak(ui, 4)
    await expect_pressure(ui, 4)
    await ui.focus("dial")
    await ui.press("Home")
    await ui.focus("reset")
    await ui.press("Enter")
    await expect_peak(ui, -1)
    dial = await ui.box("dial")
    expect(dial.center.distance(await ui.center("reset")), "pixels from the centre to the button").above(dial.width / 2)


@scene(query="?bar=7.6")
async def falling_from_a_peak(ui):
    await ui.click(await on_dial(ui, angle_of(6.2)))
