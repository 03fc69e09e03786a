from scoring.browser.checks import check, expect, hook, numbers_in

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug"]
PROFIT = {
    2024: dict(zip(MONTHS, [-32, -18, 6, 0, 27, 54, 88, 71], strict=True)),
    2023: dict(zip(MONTHS, [-140, -95, -60, -12, 15, 40, 65, 30], strict=True)),
}


def bar(month):
    return hook("bar", month=month)


async def bars(ui, year=2024):
    """The box of each bar that has a height, by month."""
    return {month: await ui.box(bar(month)) for month, value in PROFIT[year].items() if value}


async def each_year(ui):
    """Shows each year in turn."""
    yield 2024
    await ui.click(hook("year", year=2023))
    yield 2023


async def expect_true_to_scale(ui, year):
    """Every bar ends where the scale of the July bar puts its figure. Returns pixels per unit."""
    zero, boxes = (await ui.center("zero-line")).y, await bars(ui, year)
    scale = boxes["Jul"].height / PROFIT[year]["Jul"]
    expect(scale, "pixels per thousand euros").above(0.5)
    for month, box in boxes.items():
        value = PROFIT[year][month]
        expect(box.top if value > 0 else box.bottom, f"end of the {month} bar").near(zero - value * scale, 3)
    return scale


async def expect_fitting_axis(ui, year):
    scale, zero = await expect_true_to_scale(ui, year), (await ui.center("zero-line")).y
    ticks, figures = await ui.numbers("tick"), PROFIT[year].values()
    expect(len(set(ticks)), "number of ticks").at_least(4)
    expect(ticks, "ticks").contains(0)
    expect(min(ticks), "lowest tick").between(min(figures) - 50, min(figures))
    expect(max(ticks), "highest tick").between(max(figures), max(figures) + 50)
    for tick, center in zip(ticks, await ui.centers("tick"), strict=True):
        expect(center.y, f"height of the tick {tick:g}").near(zero - tick * scale, 10)


async def expect_tooltip(ui, month, value):
    await ui.text("tooltip").contains(month)
    await ui.text("tooltip").map(numbers_in).equals([value])


@check(critical=True)
async def bars_start_at_zero(ui):
    """In both years, profits stand on a level zero line and losses hang from it."""
    async for year in each_year(ui):
        line = await ui.box("zero-line")
        expect(line.height, "height of the zero line").at_most(8)
        for month, box in (await bars(ui, year)).items():
            base = box.bottom if PROFIT[year][month] > 0 else box.top
            expect(base, f"base of the {month} bar").near(line.center.y, 2)
            expect(box.center.x, f"middle of the {month} bar").between(line.left, line.right)


@check(critical=True)
async def heights_are_proportional(ui):
    """Profits and losses share one linear scale, and a figure of 0 has no height."""
    await expect_true_to_scale(ui, 2024)
    for box in await ui.boxes(bar("Apr")):
        expect(box.height, "height of the Apr bar").at_most(2.5 * await ui.scale("zero-line"))


@check
async def bars_are_evenly_spaced(ui):
    """Bars have one width, keep the order of the months, and do not touch."""
    boxes = await bars(ui)
    first, pitch = boxes["Jan"], boxes["Feb"].left - boxes["Jan"].left
    expect(pitch, "distance from one bar to the next").above(first.width)
    for month, box in boxes.items():
        expect(box.width, f"width of the {month} bar").near(first.width, 1)
        expect(box.left, f"left edge of the {month} bar").near(first.left + MONTHS.index(month) * pitch, 2)


@check
async def axis_is_truthful(ui):
    """Ticks span the figures and sit at the heights of their values."""
    await expect_fitting_axis(ui, 2024)


@check
async def months_label_their_bars(ui):
    """In both years, each month's name is in line with its bar and clear of it."""
    async for year in each_year(ui):
        await ui.texts("month").same_items(MONTHS)
        for month, box in (await bars(ui, year)).items():
            label = await ui.box(hook("month", text=month))
            expect(label.center.x, f"middle of the label {month}").between(box.left, box.right)
            expect(label.overlap(box), f"overlap of {month} with its bar").at_most(label.area * 0.1)


@check
async def colour_shows_the_sign(ui):
    """In both years, profits share one colour and losses another."""
    async for year in each_year(ui):
        profits = {await ui.color(bar(month)) for month, value in PROFIT[year].items() if value > 0}
        losses = {await ui.color(bar(month)) for month, value in PROFIT[year].items() if value < 0}
        expect([len(profits), len(losses)], f"numbers of profit and loss colours in {year}").equals([1, 1])
        expect(profits.pop().distance(losses.pop()), "difference between the colours").above(50)


@check(critical=True)
async def switching_year_rescales(ui):
    """Another year redraws the bars, the zero line and the axis, and so does going back."""
    await ui.attr(hook("year", year=2024), "aria-pressed").equals("true")
    for year, other in [(2023, 2024), (2024, 2023)]:
        await ui.click(hook("year", year=year))
        await ui.attr(hook("year", year=year), "aria-pressed").equals("true")
        await ui.attr(hook("year", year=other), "aria-pressed").differs_from("true")
        await expect_fitting_axis(ui, year)


@check
async def tooltip_follows_the_pointer(ui):
    """The tooltip gives the signed figure of the bar under the pointer, for the year on show."""
    await ui.hover(bar("Jan"))
    await expect_tooltip(ui, "Jan", -32)
    await ui.hover((2, 2))
    await ui.text("tooltip").equals("")
    await ui.click(hook("year", year=2023))
    await ui.hover(bar("Jul"))
    await expect_tooltip(ui, "Jul", 65)


@check
async def tooltip_follows_the_focus(ui):
    """Tab visits the bars from left to right, showing each one's tooltip."""
    await ui.click(hook("year", year=2023))  # The year in which every bar has a height.
    await ui.tab_to(bar("Jan"), strict=True)
    await expect_tooltip(ui, "Jan", -140)
    for month in MONTHS[1:]:
        await ui.press("Tab")
        await expect_tooltip(ui, month, PROFIT[2023][month])
    await ui.focus(hook("year", year=2023))
    await ui.text("tooltip").equals("")


@check
async def years_work_by_keyboard(ui):
    """Enter and Space press a year's button."""
    for year, key in [(2023, "Enter"), (2024, "Space")]:
        await ui.focus(hook("year", year=year))
        await ui.press(key)
        await expect_true_to_scale(ui, year)
