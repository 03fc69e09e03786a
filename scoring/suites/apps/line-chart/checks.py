import itertools
from datetime import date

from scoring.browser.charts import boxes_by, cross_section, distance_to_line, expect_distinct, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, hook, numbers_in, region, scene

DATES = ["01-08", "01-15", "02-12", "03-04", "03-11", "04-22", "05-06", "05-13", "06-24", "07-01"]
DATES = [f"2024-{day}" for day in DATES]
LEVELS = {
    "north": [42, 48, 65, None, 51, None, 20, 0, -22, -15],
    "south": [-10, -4, 0, 18, 25, 9, None, None, -35, -48],
}
GAPS = {"north": [(2, 4), (4, 6)], "south": [(5, 8)]}


def day_number(text):
    return (date.fromisoformat(text) - date(2024, 1, 1)).days


async def dots(ui, well):
    """The centre of each dot, by the index of its visit."""
    return {DATES.index(day): box.center for day, box in (await boxes_by(ui, hook("dot", well=well), "date")).items()}


def between(start, end):
    """Points close together on the straight line, short of the dots at its ends."""
    return [start.toward(start.bearing(end), start.distance(end) * part / 100) for part in range(30, 71)]


async def time_scale(ui):
    marks = [(day_number(DATES[visit]), dot.x) for well in LEVELS for visit, dot in (await dots(ui, well)).items()]
    return fit_scale("x", marks, "days of the year")


async def expect_visit(ui, visit, x):
    cursor = await ui.box("cursor")
    expect(cursor.center.x, "x of the cursor").near(x(day_number(DATES[visit])), 3)
    expect(cursor.height, "height of the cursor").above(3 * cursor.width)
    await ui.text("readout-date").equals(DATES[visit])
    for well, levels in LEVELS.items():
        shown = ui.text(hook("readout-value", well=well))
        await (shown.matches("no data") if levels[visit] is None else shown.map(numbers_in).equals([levels[visit]]))


@check(critical=True)
async def every_reading_has_a_dot(ui):
    """Readings of 0 and lone readings have dots, and failed ones have none."""
    for well, levels in LEVELS.items():
        read = [day for day, level in zip(DATES, levels, strict=True) if level is not None]
        await ui.attrs(hook("dot", well=well), "data-date").same_items(read)


@check(critical=True)
async def dates_are_to_scale(ui):
    """Distance across is proportional to time, and the month labels agree."""
    x = await time_scale(ui)
    for number, month in enumerate(["Feb", "Mar", "Apr", "May", "Jun", "Jul"], start=2):
        label = await ui.center(hook("month", text=month))
        expect(label.x, f"x of {month}").near(x(day_number(f"2024-{number:02}-01")), 6)


@check(critical=True)
async def levels_share_an_axis(ui):
    """Both wells are on one linear scale, which the ticks span."""
    marks = [(LEVELS[well][visit], dot.y) for well in LEVELS for visit, dot in (await dots(ui, well)).items()]
    ticks = await expect_ticks(ui, "tick", fit_scale("y", marks, "levels"))
    expect(min(ticks), "lowest tick").at_most(-48)
    expect(max(ticks), "highest tick").at_least(65)


@check
async def lines_join_neighbours(ui):
    """A solid, straight line in the well's own colour joins each pair of consecutive readings."""
    for well in LEVELS:
        found = await dots(ui, well)
        pairs = [(dot, found[visit + 1]) for visit, dot in found.items() if visit + 1 in found]
        points = [point for pair in pairs for point in between(*pair)]
        await ui.covers_each(hook("line", well=well), points).map(all, f"whether the {well} line is whole").is_true()
    expect_distinct({well: await ui.color(hook("line", well=well), "stroke") for well in LEVELS})


@check(critical=True)
async def gaps_stay_gaps(ui):
    """No line is drawn, at any height, between the readings either side of a failed one."""
    for well, gaps in GAPS.items():
        found = await dots(ui, well)
        await ui.visible(hook("line", well=well)).is_true()
        for (start, end), part in itertools.product(gaps, [0.25, 0.85]):
            x = found[start].x + (found[end].x - found[start].x) * part
            crossing = await cross_section(ui, hook("line", well=well), x, 0, 800)
            expect(crossing, f"the {well} line in the gap after {DATES[start]}").equals(None)
    await ui.visible("bridge").is_false()


@check
async def bridges_span_the_gaps(ui):
    """The toggle adds one straight, dashed line for each gap, from reading to reading, and takes them away again."""
    await ui.attr("bridge-toggle", "aria-pressed").differs_from("true")
    await ui.click("bridge-toggle")
    await ui.attr("bridge-toggle", "aria-pressed").equals("true")
    for well, gaps in GAPS.items():
        found, bridges = await dots(ui, well), hook("bridge", well=well)
        ends = sorted([sorted(await ui.outline(bridges[index], 2)) for index in range(await ui.count(bridges))])
        expect(ends, f"ends of the {well} bridges").near([[found[start], found[end]] for start, end in gaps], 8)
        for index in range(len(gaps)):
            course = await ui.outline(bridges[index], 9)
            bend = max(distance_to_line(point, [course[0], course[-1]]) for point in course)
            expect(bend, f"pixels by which a {well} bridge bends").at_most(2)
            inked = await ui.covers_each(bridges[index], between(course[0], course[-1]))
            expect(set(inked), f"whether a {well} bridge has both dashes and spaces").equals({True, False})
    await ui.focus("bridge-toggle")
    await ui.press("Space")
    await ui.visible("bridge").is_false()
    await ui.press("Enter")
    await ui.count("bridge").equals(3)


@check
async def cursor_snaps_to_the_nearest(ui):
    """The cursor changes visit halfway between two dates, works far from any dot, and goes when the pointer leaves."""
    x, north, south = await time_scale(ui), await dots(ui, "north"), await dots(ui, "south")
    for day, visit in [("2024-03-28", 4), ("2024-04-05", 5), ("2024-06-07", 8)]:
        await ui.hover((x(day_number(day)), south[3].y))
        await expect_visit(ui, visit, x)
    for corner, visit in [((north[0].x + 3, south[9].y - 3), 0), ((north[9].x - 3, north[2].y + 3), 9)]:
        await ui.hover(corner)
        await expect_visit(ui, visit, x)
    await ui.hover((1, 1))
    await ui.visible("cursor").is_false()
    await ui.text("readout-date").lacks("2024")
    await ui.text("readout-value").map(numbers_in).equals([])


@check(viewport=(700, 900))
async def readout_tells_zero_from_missing(ui):
    """In a narrow window too, the readout gives 0 for a reading of 0 and "no data" for a failed one."""
    x = await time_scale(ui)
    for well, visit in [("north", 7), ("south", 2)]:
        await ui.hover((await dots(ui, well))[visit])
        await expect_visit(ui, visit, x)


@check
async def cursor_moves_by_keyboard(ui):
    """Focus always starts at the first visit; arrows stop at the ends; Home and End jump."""
    x = await time_scale(ui)
    await ui.tab_to(region("plot"), strict=True)
    await expect_visit(ui, 0, x)
    for keys, visit in [
        (["ArrowLeft", "ArrowRight"], 1),
        (["End", "ArrowRight", "ArrowLeft"], 8),
        (["Home"], 0),
        (["End"], 9),
    ]:
        await ui.press(*keys)
        await expect_visit(ui, visit, x)
    await ui.focus("bridge-toggle")
    await ui.tab_to(region("plot"), strict=True)
    await expect_visit(ui, 0, x)


@scene
async def reading_a_visit(ui):
    await ui.click("bridge-toggle")
    await ui.hover(await ui.center(hook("dot", well="south", date="2024-04-22")))
