import itertools

from scoring.browser.charts import cross_section, expect_distinct, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, hook, numbers_in, scene

YEARS = [2000, 2005, 2015, 2020, 2024]
SUPPLY = {
    "Diesel": [80, 90, 60, 30, 0],
    "Hydro": [20, 30, 30, 40, 36],
    "Wind": [0, 15, 70, 80, 72],
    "Solar": [0, 0, 40, 100, 72],
}
TOTALS = [100, 135, 200, 250, 180]
SHARES = {name: [100 * a / total for a, total in zip(row, TOTALS, strict=True)] for name, row in SUPPLY.items()}


def layer(name):
    return hook("layer", source=name)


def along(values, index, part):
    return values[index] + part * (values[index + 1] - values[index])


async def scales(ui, highest):
    """The stack as a whole runs from the first year to the last, and from 0 to its highest total."""
    boxes = await ui.boxes("layer")
    x = fit_scale("x", [(2000, min(b.left for b in boxes)), (2024, max(b.right for b in boxes))], "years")
    y = fit_scale("y", [(0, max(b.bottom for b in boxes)), (highest, min(b.top for b in boxes))], "totals")
    return x, y


async def expect_stack(ui, order, table=SUPPLY):
    """Between each two years, every layer spans from the sum below it to that sum plus its own figure."""
    x, y = await scales(ui, 250 if table is SUPPLY else 100)
    # Not halfway, where a smooth curve crosses the straight edge.
    for index, part in itertools.product(range(len(YEARS) - 1), [0.25, 0.75]):
        floor, year = 0, along(YEARS, index, part)
        for name in order:
            ceiling = floor + along(table[name], index, part)
            if ceiling > floor:
                section = await cross_section(ui, layer(name), x(year), y(ceiling) - 12, y(floor) + 12)
                expect(section, f"top and bottom of {name} at {year:g}").near([y(ceiling), y(floor)], 4)
            floor = ceiling
    return y


async def expect_tooltip(ui, name, year, figure):
    await ui.text("tooltip").contains(name)
    await ui.text("tooltip").map(numbers_in).same_items([year, figure])


@check(critical=True)
async def layers_rest_on_each_other(ui):
    """Each layer has straight edges and a thin outline, is as thick as its figures and starts where the one below ends."""
    await expect_stack(ui, SUPPLY)
    for name in SUPPLY:
        await ui.stroke_width(layer(name)).at_most(2.05 * await ui.scale(layer(name)))


@check
async def years_are_to_scale(ui):
    """Uneven years are labelled at their true places."""
    x, _ = await scales(ui, 250)
    for year in YEARS:
        expect((await ui.center(hook("year", text=str(year)))).x, f"x of {year}").near(x(year), 8)


@check
async def axis_measures_the_stack(ui):
    """Ticks run from 0 to the highest total or beyond."""
    _, y = await scales(ui, 250)
    ticks = await expect_ticks(ui, "tick", y)
    expect(min(ticks), "lowest tick").equals(0)
    expect(max(ticks), "highest tick").at_least(250)


@check(critical=True)
async def shares_fill_the_height(ui):
    """In Share mode every year adds up to 100%, and Amount brings the figures back."""
    await ui.attr(hook("mode", mode="amount"), "aria-pressed").equals("true")
    await ui.click(hook("mode", mode="share"))
    await ui.attr(hook("mode", mode="share"), "aria-pressed").equals("true")
    ticks = await expect_ticks(ui, "tick", await expect_stack(ui, SUPPLY, SHARES))
    expect([min(ticks), max(ticks)], "ends of the axis").equals([0, 100])
    await ui.focus(hook("mode", mode="amount"))
    await ui.press("Space")
    await ui.attr(hook("mode", mode="share"), "aria-pressed").differs_from("true")
    await expect_stack(ui, SUPPLY)


@check
async def moves_build_on_each_other(ui):
    """Each pressed source goes to the bottom, and the rest keep the order they had."""
    await ui.click(hook("entry", source="Wind"))
    await ui.click(hook("entry", source="Solar"))
    await expect_stack(ui, ["Solar", "Wind", "Diesel", "Hydro"])


@check
async def colours_stay_with_sources(ui):
    """Layers differ in colour and match their swatches, in any order."""
    colors = {name: await ui.color(layer(name)) for name in SUPPLY}
    expect_distinct(colors)
    await ui.click(hook("entry", source="Solar"))
    for name, color in colors.items():
        await ui.color(layer(name)).near(color, 2)
        await ui.color(hook("entry", source=name) / "swatch").near(color, 2)


@check
async def tooltip_gives_the_nearest_year(ui):
    """The tooltip has the layer's own figure, not the running total, for the nearest year."""
    x, y = await scales(ui, 250)
    await ui.hover((x(2011), y(125)))
    await expect_tooltip(ui, "Wind", 2015, 70)
    await ui.hover((x(2009), y(40)))
    await expect_tooltip(ui, "Diesel", 2005, 90)
    await ui.hover((x(2002), y(220)))
    await ui.text("tooltip").equals("")


@check
async def tooltip_gives_shares(ui):
    """In Share mode the tooltip has a rounded percentage."""
    await ui.click(hook("mode", mode="share"))
    x, y = await scales(ui, 100)
    await ui.hover((x(2006), y(30)))
    await expect_tooltip(ui, "Diesel", 2005, 67)


@check
async def order_survives_modes_by_keyboard(ui):
    """Keys reorder the stack and switch modes, and the order carries over."""
    await ui.tab_to(hook("entry", source="Hydro"))
    await ui.press("Space")
    await ui.focus(hook("mode", mode="share"))
    await ui.press("Enter")
    await expect_stack(ui, ["Hydro", "Diesel", "Wind", "Solar"], SHARES)
    await ui.focus(hook("entry", source="Wind"))
    await ui.press("Enter")
    await expect_stack(ui, ["Wind", "Hydro", "Diesel", "Solar"], SHARES)


@scene
async def pointing_at_wind(ui):
    await ui.hover(layer("Wind"))
