import math

from scoring.browser.charts import boxes_by
from scoring.browser.checks import Box, Point, check, expect, hook, scene


def places(day):
    """Where each body is on screen, from the Sun, in units of Terra's distance."""
    sun = Point(0, 0)
    terra = sun.toward(90 - 360 * day / 120, 1)
    mean = anomaly = 2 * math.pi * day / 220
    for _ in range(60):
        anomaly = mean + 0.6 * math.sin(anomaly)
    return {
        "Ember": sun.toward(90 - 360 * day / 32, 0.4),
        "Terra": terra,
        "Moon": terra.toward(90 + 360 * day / 14, 0.2),
        "Comet": Point(1.5 * (math.cos(anomaly) - 0.6), -1.2 * math.sin(anomaly)),
    }


async def bodies(ui):
    found = {name: box.center for name, box in (await boxes_by(ui, "body", "name")).items()}
    unit = found["Sun"].distance(found["Terra"])
    expect(unit, "distance from the Sun to Terra").above(40)
    return found, unit


async def expect_day(ui, day, *names, tolerance=0.03):
    found, unit = await bodies(ui)
    for name in names or ["Ember", "Terra", "Moon"]:
        x, y = places(day)[name]
        expect(found[name], f"{name} on day {day:g}").near(found["Sun"].moved(x * unit, y * unit), unit * tolerance)


async def expect_orbits(ui):
    found, unit = await bodies(ui)
    for name, center, across, down in [
        ("Ember", found["Sun"], 0.4, 0.4),
        ("Terra", found["Sun"], 1, 1),
        ("Moon", found["Terra"], 0.2, 0.2),
        ("Comet", found["Sun"].moved(-0.9 * unit), 1.5, 1.2),
    ]:
        wanted = Box(*center.moved(-across * unit, -down * unit), 2 * across * unit, 2 * down * unit)
        orbit = hook("orbit", name=name)
        await ui.box(orbit).near(wanted, 4)
        radii = [math.hypot((x - center.x) / across, (y - center.y) / down) for x, y in await ui.outline(orbit, 12)]
        expect(radii, f"radii of the orbit of {name}").near([unit] * len(radii), 4 / down)


@check(critical=True)
async def planets_keep_their_periods(ui):
    """The planets circle anticlockwise at their own distances and rates."""
    for day in [5.5, 11, 16.5]:
        await ui.advance(1100)
        await expect_day(ui, day, "Ember", "Terra")
    await ui.number("day").equals(16)
    await ui.attr(hook("speed", speed=5), "aria-pressed").equals("true")


@check(critical=True, query="?day=40")
async def moon_follows_terra(ui):
    """The Moon circles the moving Terra clockwise, with a period measured against the screen."""
    for day in [44, 48, 52]:
        await ui.advance(800)
        await expect_day(ui, day, "Moon")


@check(critical=True)
async def comet_obeys_kepler(ui):
    """The comet hurries past the Sun and lingers far from it."""
    await ui.advance(2400)
    await expect_day(ui, 12, "Comet")
    for day in [70, 190]:
        await ui.goto(f"/?day={day}")
        await ui.advance(200)
        await expect_day(ui, day + 1, "Comet")


@check(query="?day=25")
async def orbits_are_drawn(ui):
    """Each orbit lies where its body travels, with the Sun at the ellipse's focus."""
    await ui.advance(400)
    await expect_orbits(ui)


@check(query="?day=12")
async def night_faces_away(ui):
    """Terra's shaded half turns to stay away from the Sun, and is the darker one."""
    for _ in range(2):
        await ui.advance(2000)
        terra, sun = await ui.box(hook("body", name="Terra")), await ui.center(hook("body", name="Sun"))
        away = sun.bearing(terra.center)
        points = [terra.center.toward(away + angle, terra.width * 0.35) for angle in [-55, 0, 55, 125, 180, 235]]
        await ui.covers_each("night", points).equals([True] * 3 + [False] * 3)
    dark, lit = [await ui.pixel(terra.center.toward(away + angle, terra.width * 0.3)) for angle in (0, 180)]
    expect(dark.lightness, "lightness of the shaded half").below(lit.lightness)


@check(query="?day=9876.5")
async def a_distant_day_is_exact(ui):
    """Many orbits on, every body is still in its place."""
    await ui.advance(400)
    await expect_day(ui, 9878.5, "Ember", "Terra", "Moon", "Comet")
    await ui.number("day").equals(9878)


@check
async def speed_changes_without_a_jump(ui):
    """A new speed carries on from the same day, and 0 holds it."""
    await ui.advance(1120)
    await ui.click(hook("speed", speed=20))
    await ui.advance(800)
    await ui.click(hook("speed", speed=0))
    await ui.advance(1000)
    await expect_day(ui, 21.6, tolerance=0.05)
    await ui.number("day").equals(21)
    await ui.attr(hook("speed", speed=0), "aria-pressed").equals("true")
    await ui.attr(hook("speed", speed=5), "aria-pressed").differs_from("true")
    await ui.focus(hook("speed", speed=5))
    await ui.press("Space")
    await ui.advance(1000)
    await expect_day(ui, 26.6, tolerance=0.07)


@check
async def time_runs_backwards(ui):
    """Chosen by keyboard, reverse goes back past day 0."""
    await ui.advance(400)
    await ui.tab_to(hook("speed", speed=-5))
    await ui.press("Enter")
    await ui.advance(2500)
    await expect_day(ui, -10.5, "Ember", "Terra", "Moon", "Comet")
    await ui.number("day").equals(-11)


@check(query="?day=20")
async def following_holds_terra_still(ui):
    """Terra takes the Sun's spot at once while all else moves round it, until the toggle is pressed again."""
    await ui.advance(200)
    before, unit = await bodies(ui)
    await ui.attr("follow", "aria-pressed").differs_from("true")
    await ui.click("follow")
    await ui.center(hook("body", name="Terra")).near(before["Sun"], 2)
    await ui.advance(1600)
    await ui.center(hook("body", name="Terra")).near(before["Sun"], 2)
    expect((await bodies(ui))[1], "distance from the Sun to Terra").near(unit, 2)
    await expect_day(ui, 29, "Ember", "Terra", "Moon", "Comet")
    await expect_orbits(ui)
    await ui.attr("follow", "aria-pressed").equals("true")
    await ui.focus("follow")
    await ui.press("Space")
    await ui.center(hook("body", name="Sun")).near(before["Sun"], 2)


@scene(query="?day=35")
async def comet_outbound(ui):
    await ui.advance(200)
