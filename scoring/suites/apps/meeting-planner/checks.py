from urllib.parse import urlencode

from scoring.browser.checks import check, expect, hook, numbers_in, scene

CITIES = ["Los Angeles", "New York", "London", "Kathmandu", "Sydney"]


def meeting(city, date, time, minutes=60, attending="New York,London"):
    return "?" + urlencode({"city": city, "date": date, "time": time, "minutes": minutes, "with": attending})


def office(city):
    return hook("office", city=city)


def working(ui):
    return ui.attrs(hook("office", working=True), "data-city")


async def appearance(ui, city):
    """An office's look and its words, without its times."""
    return await ui.look(office(city)), [letter for letter in await ui.text(office(city)) if not letter.isdigit()]


@scene
async def three_offices(ui):
    await ui.click(hook("slot")[-1])


@check(critical=True, timezone="Asia/Tokyo")
async def converts_between_the_clock_changes(ui):
    """In mid-March America has changed its clocks and Britain has not; a week earlier neither has."""
    times = ["2025-03-12 07:00", "2025-03-12 10:00", "2025-03-12 14:00", "2025-03-12 19:45", "2025-03-13 01:00"]
    for city, time in zip(CITIES, times, strict=True):
        await ui.text(office(city) / "start").equals(time)
    await ui.fill("date", "2025-03-05")
    await ui.text(office("New York") / "start").equals("2025-03-05 09:00")


@check(query=meeting("Sydney", "2026-10-04", "01:30"))
async def an_hour_before_a_southern_change(ui):
    """Just before Sydney's clocks go forward its old offset holds, and just after, the new."""
    await ui.text(office("London") / "start").equals("2026-10-03 16:30")
    await ui.fill("time", "10:00")
    await ui.text(office("London") / "start").equals("2026-10-04 00:00")


@check(critical=True, query=meeting("New York", "2025-03-09", "02:30"))
async def a_skipped_time_is_an_error(ui):
    """02:30 does not exist on the night the clocks go forward, but 03:30 does."""
    await ui.text("error").is_true()
    for name in ["start", "end"]:
        await ui.texts(name).map("".join).map(numbers_in).equals([])
    await ui.fill("time", "03:30")
    await ui.text("error").equals("")
    await ui.text(office("London") / "start").equals("2025-03-09 07:30")


@check(query=meeting("London", "2025-10-26", "01:30"))
async def a_repeated_time_means_the_first(ui):
    """01:30 comes twice when the clocks go back; the first is used, with a note."""
    await ui.text(office("New York") / "start").equals("2025-10-25 20:30")
    await ui.text("note").is_true()
    await ui.fill("time", "02:00")
    await ui.text("note").equals("")


@check(query=meeting("London", "2025-03-30", "00:30", minutes=30))
async def length_is_elapsed_time(ui):
    """Ninety minutes over London's change end two and a half hours later on its clock."""
    await ui.text(office("London") / "end").equals("02:00")
    await ui.select("minutes", "90")
    await ui.text(office("London") / "end").equals("03:00")
    await ui.text(office("New York") / "end").equals("22:00")


@check(query=meeting("London", "2025-03-12", "16:00"))
async def working_hours_cover_the_whole_meeting(ui):
    """Starting at nine and ending at five are fine; starting earlier or running over is not, and that shows."""
    await working(ui).same_items(["Los Angeles", "New York", "London"])
    before = await appearance(ui, "London")
    await ui.select("minutes", "90")
    await working(ui).same_items(["Los Angeles", "New York"])
    expect(await appearance(ui, "London"), "London's look and words").differs_from(before)
    await ui.fill("time", "15:59")
    await working(ui).same_items(["New York"])


@check(query=meeting("Los Angeles", "2025-01-16", "15:00", attending="Los Angeles,Sydney"))
async def weekends_are_local(ui):
    """Thursday afternoon in Los Angeles suits Sydney, Friday's is Sydney's Saturday, and Sunday's its Monday."""
    await ui.texts("slot").equals(["14:00", "14:30", "15:00", "15:30", "16:00"])
    await ui.fill("date", "2025-01-17")
    await working(ui).equals(["Los Angeles"])
    await ui.count("slot").equals(0)
    await ui.text("no-slots").is_true()
    await ui.fill("date", "2025-01-19")
    await working(ui).equals(["Sydney"])


@check(critical=True)
async def suggestions_follow_who_attends(ui):
    """Suggestions fit the length and every attending office, and can be chosen from the keyboard."""
    for name, value in {"date": "2025-03-12", "time": "14:00", "minutes": "60"}.items():
        await ui.value(name).equals(value)
    attending = [city for city in CITIES if await ui.checked(office(city) / "attends")]
    expect(attending, "attending offices").equals(["New York", "London"])
    await ui.text("no-slots").equals("")
    await ui.texts("slot").equals(["13:00", "13:30", "14:00", "14:30", "15:00", "15:30", "16:00"])
    await ui.click(office("New York") / "attends")
    await ui.click(office("Kathmandu") / "attends")
    await ui.texts("slot").equals(["09:00", "09:30", "10:00"])
    await ui.focus(hook("slot")[1])
    await ui.press("Enter")
    await ui.value("time").equals("09:30")
    await ui.text(office("Kathmandu") / "end").equals("16:15")
    await ui.select("minutes", "120")
    await ui.texts("slot").equals(["09:00"])
    await ui.select("minutes", "30")
    await ui.select("city", "Kathmandu")
    await ui.texts("slot").equals(["15:00", "15:30", "16:00", "16:30"])


@check
async def another_city_keeps_the_moment(ui):
    """The fields move to the new city's clock, even into another day."""
    await ui.select("city", "Sydney")
    await ui.value("date").equals("2025-03-13")
    await ui.value("time").equals("01:00")
    await ui.select("city", "Kathmandu")
    await ui.value("time").equals("19:45")
    await ui.text(office("London") / "start").equals("2025-03-12 14:00")


@check(query=meeting("New York", "2025-03-05", "18:00"))
async def weekly_repeats_show_shifts(ui):
    """When New York changes its clocks, the meeting moves for everyone who does not change with it."""
    later = ["2025-03-12", "2025-03-19", "2025-03-26"]
    for city, dates in zip(CITIES, [[], [], later, later, later], strict=True):
        await ui.texts(office(city) / "shifted").equals(dates)
    await ui.fill("date", "2025-03-19")
    await ui.texts(office("London") / "shifted").equals(["2025-04-02", "2025-04-09"])
