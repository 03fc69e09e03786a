from scoring.browser.checks import check, css, expect, hook, numbers_in, scene

AVAILABLE = css('[data-testid="day"]:not([aria-disabled="true"])')


def day(date):
    return hook("day", date=date if len(date) == 10 else f"2025-{date}")


def day_numbers(ui, target):
    return ui.attrs(target, "data-date").map(lambda dates: [int(date[-2:]) for date in dates])


async def pick(ui, *dates):
    for date in dates:
        await ui.click(day(date))


async def is_empty(ui, *names):
    for name in names:
        await ui.text(name).map(numbers_in).equals([])


@scene
async def a_long_weekend(ui):
    await pick(ui, "03-13", "03-17")


@check(critical=True)
async def picks_and_prices_a_stay(ui):
    """Thursday to Saturday is highlighted and has two nights, one at the weekend rate, and Clear removes it."""
    plain = await ui.picture(day("03-14"))
    await pick(ui, "03-13")
    await is_empty(ui, "check-out", "nights", "price")
    await pick(ui, "03-15")
    await ui.picture(day("03-14")).differs_from(plain)
    await ui.text("check-in").equals("2025-03-13")
    await ui.text("check-out").equals("2025-03-15")
    await ui.number("nights").equals(2)
    await ui.number("price").equals(250)
    await day_numbers(ui, hook("day", selected=True)).equals([13, 14, 15])
    await ui.click("clear")
    await is_empty(ui, "check-in", "check-out", "nights", "price")
    await ui.count(hook("day", selected=True)).equals(0)


@check(now="2028-01-31T09:00:00")
async def lays_out_a_leap_february(ui):
    """Next from 31 January shows February 2028, 29 days in weeks from Monday, and Previous returns."""
    await ui.click("next")
    await ui.text("month").equals("February 2028")
    await day_numbers(ui, "day").equals(list(range(1, 30)))
    centers = await ui.centers("day")
    starts = [n + 1 for n in range(1, 29) if centers[n].x < centers[n - 1].x]
    expect(starts, "dates that start a row").equals([7, 14, 21, 28])
    expect(centers[0].x, "column of the 1st").near(centers[7].x, 4)
    await ui.texts("day").satisfies(
        lambda texts: all(str(number) in text for number, text in enumerate(texts, 1)), "each date's number"
    )
    await ui.click("previous")
    await ui.text("month").equals("January 2028")


@check(now="2025-03-31T21:00:00", timezone="America/Los_Angeles")
async def today_is_local(ui):
    """Late on 31 March in Los Angeles, that date can still be picked and February is out of reach."""
    await ui.click_if_visible("previous")
    await ui.text("month").equals("March 2025")
    await day_numbers(ui, AVAILABLE).equals([31])
    await pick(ui, "03-31", "03-30")
    await ui.text("check-in").equals("2025-03-31")


@check(critical=True)
async def may_leave_on_the_owners_date(ui):
    """The 20th to the 22nd are no check-ins, but the 20th is a check-out."""
    await day_numbers(ui, AVAILABLE).equals([*range(12, 20), *range(23, 32)])
    await pick(ui, "03-20")
    await is_empty(ui, "check-in")
    await pick(ui, "03-18", "03-20")
    await ui.text("check-out").equals("2025-03-20")


@check(critical=True)
async def cannot_span_the_owners_nights(ui):
    """After a check-in, one night and every date past the owner's first night are visibly unavailable."""
    available = await ui.picture(day("03-26"))
    await pick(ui, "03-16", "03-24")
    await ui.picture(day("03-26")).differs_from(available)
    await ui.text("check-in").equals("2025-03-16")
    await day_numbers(ui, AVAILABLE).equals([12, 13, 14, 15, 16, 18, 19, 20])


@check(now="2025-12-10T09:00:00")
async def fourteen_nights_over_new_year(ui):
    """The longest stay runs into the next year."""
    await pick(ui, "12-26")
    await ui.click("next")
    await day_numbers(ui, AVAILABLE).equals(list(range(1, 10)))
    await pick(ui, "2026-01-09")
    await ui.number("nights").equals(14)
    await ui.number("price").equals(1600)


@check(now="2025-10-12T09:00:00", timezone="Europe/Berlin")
async def counts_nights_over_a_clock_change(ui):
    """The night on which the clocks go back counts once."""
    await pick(ui, "10-24", "10-28")
    await ui.text("check-out").equals("2025-10-28")
    await ui.number("nights").equals(4)
    await ui.number("price").equals(500)


@check
async def picks_start_over(ui):
    """A valid date that is earlier, or follows a whole stay, is a new check-in; picking it again removes it."""
    await pick(ui, "03-16", "03-13")
    await ui.text("check-in").equals("2025-03-13")
    await pick(ui, "03-18", "03-21", "03-11")
    await ui.text("check-in").equals("2025-03-13")
    await ui.text("check-out").equals("2025-03-18")
    await pick(ui, "03-25", "03-22")
    await ui.text("check-in").equals("2025-03-25")
    await is_empty(ui, "check-out")
    await pick(ui, "03-25")
    await is_empty(ui, "check-in")


@check
async def arrows_cross_months(ui):
    """Arrows stop at today, cross unavailable dates and month ends, and Enter picks."""
    await pick(ui, "03-14")
    await ui.click("clear")
    await ui.focus(day("03-14"))
    await ui.walk(
        ("ArrowUp", day("03-12")),
        ("ArrowRight", day("03-13")),
        ("ArrowDown", day("03-20")),
        ("Enter", day("03-20")),
        ("ArrowDown", day("03-27")),
    )
    await ui.walk(
        ("Enter", day("03-27")), ("ArrowDown", day("04-03")), ("ArrowLeft", day("04-02")), ("Enter", day("04-02"))
    )
    await ui.number("nights").equals(6)
    await ui.text("month").equals("April 2025")


@check(now="2028-01-30T09:00:00")
async def page_keys_clamp_to_the_month(ui):
    """Page keys keep the day where they can: 30 January gives 29 February, and going back stops at today."""
    await ui.focus(day("2028-01-30"))
    await ui.walk(("PageDown", day("2028-02-29")), ("PageUp", day("2028-01-30")))
    await ui.walk(("PageDown", day("2028-02-29")), ("PageDown", day("2028-03-29")), ("ArrowRight", day("2028-03-30")))
    await ui.walk(("PageUp", day("2028-02-29")))
