import statistics

from scoring.browser.checks import check, expect, hook, scene

UNITS = ["hour", "minute", "second"]


async def tips(ui):
    center = await ui.center("face")
    return center, {unit: await ui.tip(hook("hand", unit=unit), center) for unit in UNITS}


async def expect_time(ui, hours, minutes, seconds):
    center, ends = await tips(ui)
    angles = [hours * 30 + minutes / 2 + seconds / 120, minutes * 6 + seconds / 10, seconds * 6]
    for unit, angle in zip(UNITS, angles, strict=True):
        expect(center.bearing(ends[unit]), f"direction of the {unit} hand").near_angle(angle, 1.5)
    await ui.text("digital").equals(f"{hours:02}:{minutes:02}:{int(seconds):02}")


@check
async def numerals_are_in_place(ui):
    """The numerals stand 30° apart on one circle inside the round face, with 12 at the top."""
    face, numerals = await ui.box("face"), await ui.numbers("numeral")
    expect(numerals, "numerals").same_items(range(1, 13))
    centers = await ui.centers("numeral")
    radius = statistics.mean(map(face.center.distance, centers))
    expect(radius, "distance of the numerals from the centre").below(face.width / 2)
    for numeral, center in zip(numerals, centers, strict=True):
        expect(center, f"place of {numeral:g}").near(face.center.toward(numeral * 30, radius), face.width * 0.035)
    reach = max(map(face.center.distance, await ui.outline("face", 24)))
    expect([face.height, 2 * reach], "height and greatest width of the face").near([face.width] * 2, 3)


@check(critical=True, now="2025-03-12T16:38:47")
async def hands_tell_the_time(ui):
    """Each hand allows for the smaller units."""
    await ui.advance(500)
    await expect_time(ui, 16, 38, 47.5)


@check(now="2025-03-12T10:08:35")
async def hands_turn_about_the_centre(ui):
    """Hands keep their lengths as they turn, stay on the face, and the hour hand is the shortest."""
    await ui.advance(100)
    center, before = await tips(ui)
    lengths = {unit: center.distance(tip) for unit, tip in before.items()}
    expect(max(lengths.values()), "longest hand").at_most((await ui.box("face")).width / 2 + 1)
    expect(lengths["hour"], "length of the hour hand").below(0.92 * min(lengths["minute"], lengths["second"]))
    await ui.jump(hours=5, minutes=27, seconds=23)
    await ui.advance(100)
    _, after = await tips(ui)
    expect({unit: center.distance(tip) for unit, tip in after.items()}, "lengths of the hands").near(lengths, 4)


@check(critical=True, now="2025-03-12T09:20:10")
async def second_hand_sweeps(ui):
    """The second hand moves between seconds."""
    for step, seconds in [(400, 10.4), (400, 10.8), (700, 11.5)]:
        await ui.advance(step)
        await expect_time(ui, 9, 20, seconds)


@check(now="2025-03-12T23:59:58")
async def passes_midnight(ui):
    """The readout goes from 23:59:59 to 00:00:00 as the hands pass twelve."""
    await ui.advance(1500)
    await expect_time(ui, 23, 59, 59.5)
    await ui.advance(1000)
    await expect_time(ui, 0, 0, 0.5)


@check
async def is_right_after_sleep(ui):
    """The clock reads the time and does not count its own ticks."""
    await ui.jump(hours=3, minutes=41, seconds=17)
    await ui.advance(500)
    await expect_time(ui, 12, 41, 17.5)


@check(now="2025-03-12T07:05:20", timezone="Australia/Adelaide")
async def local_time_is_the_computers(ui):
    """Local follows the computer's zone, and Kathmandu does not depend on it."""
    await ui.advance(300)
    await expect_time(ui, 7, 5, 20.3)
    await ui.attr(hook("place", place="local"), "aria-pressed").equals("true")
    await ui.click(hook("place", place="kathmandu"))
    await ui.advance(300)
    await expect_time(ui, 2, 20, 20.6)
    await ui.attrs(hook("place", place="kathmandu"), "aria-pressed").equals(["true"])
    await ui.attr(hook("place", place="local"), "aria-pressed").differs_from("true")
    await ui.focus(hook("place", place="local"))
    await ui.press("Space")
    await ui.advance(600)
    await expect_time(ui, 7, 5, 21.2)


@check(critical=True, now="2025-03-09T06:59:58")
async def follows_daylight_saving(ui):
    """New York goes from 01:59:59 to 03:00:00 on the night its clocks change."""
    await ui.click(hook("place", place="new-york"))
    await ui.advance(500)
    await expect_time(ui, 1, 59, 58.5)
    await ui.advance(3000)
    await expect_time(ui, 3, 0, 1.5)


@check
async def hold_keeps_the_instant(ui):
    """A held clock shows one instant in every place, and catches up when let go."""
    await ui.advance(1500)
    await ui.click("hold")
    await ui.advance(4000)
    await expect_time(ui, 9, 0, 1.5)
    await ui.click(hook("place", place="kathmandu"))
    await ui.advance(1000)
    await expect_time(ui, 14, 45, 1.5)
    await ui.click("hold")
    await ui.advance(1000)
    await expect_time(ui, 14, 45, 7.5)
    await ui.attr("hold", "aria-pressed").differs_from("true")


@check
async def works_by_keyboard(ui):
    """Enter chooses a place, Space holds the clock, and Enter lets it go."""
    await ui.tab_to(hook("place", place="new-york"))
    await ui.press("Enter")
    await ui.advance(500)
    await ui.focus("hold")
    await ui.press("Space")
    await ui.advance(2000)
    await ui.attr("hold", "aria-pressed").equals("true")
    await expect_time(ui, 5, 0, 0.5)
    await ui.press("Enter")
    await ui.advance(1000)
    await expect_time(ui, 5, 0, 3.5)


@scene(now="2025-03-12T10:08:37")
async def ten_past_ten(ui):
    await ui.advance(100)
