import itertools
from datetime import date, timedelta

from scoring.browser.charts import boxes_by, fit_scale
from scoring.browser.checks import check, expect, hook, scene

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]


def half_year(year):
    first = date(year, 1, 1)
    return [first + timedelta(days) for days in range((date(year, 7, 1) - first).days)]


def square(day):
    return hook("day", date=day)


async def expect_grid(ui, year, top="Mon"):
    days, squares = half_year(year), await boxes_by(ui, "day", "date")
    expect(sorted(set(squares) ^ set(map(str, days))), "days missing or extra").equals([])
    offset = (days[0].weekday() - WEEKDAYS.index(top)) % 7
    places = {str(day): divmod(index + offset, 7) for index, day in enumerate(days)}
    x = fit_scale("x", [(week, squares[day].center.x) for day, (week, _) in places.items()], "weeks")
    y = fit_scale("y", [(6 - row, squares[day].center.y) for day, (_, row) in places.items()], "rows from the bottom")
    side = squares[str(days[0])].width
    expect(side, "side of a square").at_most(min(x.unit, -y.unit) + 0.5)
    expect(max(max(abs(b.width - side), abs(b.height - side)) for b in squares.values()), "spread of sizes").at_most(1)
    return squares, x, y


async def expect_labels(ui, year, top):
    squares, x, y = await expect_grid(ui, year, top)
    for index, name in enumerate(WEEKDAYS):
        label = await ui.center(hook("weekday", text=name))
        expect(label.y, f"y of {name}").near(y(6 - (index - WEEKDAYS.index(top)) % 7), -y.unit / 2)
    for number, name in enumerate(MONTHS, start=1):
        label, first = await ui.box(hook("month", text=name)), squares[f"{year}-{number:02}-01"]
        miss = min(abs(label.left - first.left), abs(label.center.x - first.center.x))
        expect(miss, f"distance of {name} from its column").at_most(x.unit / 2)
        expect(label.center.y, f"y of {name}").below(y(6))


async def fills(ui):
    return dict(zip(await ui.attrs("day", "data-date"), await ui.colors("day"), strict=True))


async def expect_moves(ui, moves):
    for key, day in moves:
        await ui.press(f"Arrow{key}")
        await ui.focused(square(day)).is_true()
        await ui.text("detail-date").equals(day)


@check(critical=True)
async def days_form_a_grid(ui):
    """All 182 days of a leap year's first half are in their weeks and rows, and labelled."""
    await expect_labels(ui, 2024, "Mon")


@check(critical=True, query="?year=2023")
async def another_year_is_aligned(ui):
    """A year that starts on a Sunday starts at the bottom of its first column."""
    await expect_labels(ui, 2023, "Mon")


@check(query="?year=2022", timezone="Pacific/Auckland")
async def weeks_can_start_on_sunday(ui):
    """East of Greenwich too, the toggle regroups the weeks and moves both sets of labels, there and back."""
    await ui.attr("sunday", "aria-pressed").differs_from("true")
    await ui.click("sunday")
    await ui.attr("sunday", "aria-pressed").equals("true")
    await expect_labels(ui, 2022, "Sun")
    await ui.focus("sunday")
    await ui.press("Enter")
    await expect_labels(ui, 2022, "Mon")


@check(timezone="America/Los_Angeles")
async def time_zone_plays_no_part(ui):
    """West of Greenwich, and past a clock change, days keep their places and figures."""
    await expect_grid(ui, 2024)
    await ui.hover(square("2024-03-20"))
    await ui.text("detail-date").equals("2024-03-20")
    await ui.number("detail-minutes").equals(11)


@check(critical=True)
async def colours_show_the_classes(ui):
    """Every recorded day has the colour of its class at full opacity, and the classes get darker."""
    legend = [await ui.color(hook("swatch", **{"class": index})) for index in range(5)]
    for lighter, darker in itertools.pairwise(legend):
        expect(darker.lightness, "lightness of the next class").below(lighter.lightness)
    found = await fills(ui)
    for number, day in enumerate(half_year(2024), start=1):
        minutes = number * 7 % 61
        if not date(2024, 4, 10) <= day <= date(2024, 4, 16):
            wanted = legend[min(minutes // 15 + 1, 4) if minutes else 0]
            expect(found[str(day)].hex, f"colour of {day}, with {minutes} minutes").equals(wanted.hex)
    for day in ["2024-03-01", "2024-01-02", "2024-01-03", "2024-01-05", "2024-01-08"]:  # One of each class.
        expect(found[day].alpha, f"alpha of the fill of {day}").equals(255)
        for name in ["opacity", "fill-opacity"]:
            await ui.style(square(day), name).equals("1")


@check
async def missing_days_are_not_zero(ui):
    """Exactly the seven days without a record have the sixth colour, in a leap year and in another."""
    for year in [2024, 2023]:
        await ui.goto(f"/?year={year}")
        blank = await ui.color(hook("swatch", **{"class": "none"}))
        days = [day for day, color in (await fills(ui)).items() if color == blank]
        expect(days, "days in the colour of no record").same_items([f"{year}-04-{day}" for day in range(10, 17)])


@check
async def pointing_gives_the_detail(ui):
    """The detail tells a figure, a zero and a missing record apart."""
    for day, minutes in [("2024-02-29", 54), ("2024-03-01", 0)]:
        await ui.hover(square(day))
        await ui.text("detail-date").equals(day)
        await ui.number("detail-minutes").equals(minutes)
    await ui.hover(square("2024-04-16"))
    await ui.text("detail-minutes").matches("no record")


@check
async def arrows_move_across_the_grid(ui):
    """Sideways is a week and downwards a day, and Tab leaves the grid."""
    await ui.tab_to("day", strict=True)
    await ui.text("detail-date").equals("2024-01-01")
    await expect_moves(ui, [("Right", "2024-01-08"), ("Down", "2024-01-09"), ("Left", "2024-01-02")])
    await ui.number("detail-minutes").equals(14)
    await expect_moves(ui, [("Up", "2024-01-01")])
    await ui.press("Tab")
    await ui.focused("day").is_false()


@check(query="?year=2022")
async def arrows_stop_at_the_edges(ui):
    """Arrows neither wrap to another week nor leave the half year, whichever day is on top."""
    await ui.tab_to("day", strict=True)
    await expect_moves(
        ui, [("Up", "2022-01-01"), ("Down", "2022-01-02"), ("Down", "2022-01-02"), ("Left", "2022-01-02")]
    )
    await ui.press("ArrowRight", times=25)
    await expect_moves(ui, [("Right", "2022-06-26")])
    await ui.press("ArrowUp", times=3)
    await expect_moves(ui, [("Right", "2022-06-30"), ("Down", "2022-06-30")])
    await ui.focus("sunday")
    await ui.press("Space")
    await ui.click(square("2022-01-09"))
    await ui.focus(square("2022-01-09"))
    # The pointer is now on a day too, so the detail may be of either.
    await ui.walk(("ArrowUp", square("2022-01-09")), ("ArrowDown", square("2022-01-10")))


@scene
async def pointing_at_a_day(ui):
    await ui.hover(square("2024-02-29"))
