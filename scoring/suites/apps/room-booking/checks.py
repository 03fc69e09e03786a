from datetime import date

from scoring.browser.checks import check, expect, hook, scene, together

DAY = "2031-03-04"
PAGE = f"?date={DAY}"
JSON = {"Content-Type": "application/json"}


async def book(ui, room, start, end, organiser, status=201, **more):
    body = {"room": room, "date": DAY, "start": start, "end": end, "organiser": organiser} | more
    return await ui.client().request("POST", "/api/bookings", json=body, status=status)


async def diary(ui, day=DAY):
    bookings = (await ui.client().request("GET", f"/api/bookings?date={day}")).json
    return [f"{one['room']} {one['start']}-{one['end']}" for one in bookings]


async def enter(ui, room, start, end, organiser):
    await ui.select("room", room)
    await ui.fill("start", start)
    await ui.fill("end", end)
    await ui.fill("organiser", organiser)


@scene(query=PAGE)
async def a_busy_day(ui):
    await book(ui, "Atlas", "09:00", "09:30", "Design team")
    await book(ui, "Cedar", "10:00", "12:00", "Hiring panel")
    await book(ui, "Birch", "11:15", "12:00", "Support team")
    await book(ui, "Atlas", "14:00", "15:45", "Finance")
    await ui.reload()
    await ui.count("booking").equals(4)


@check(critical=True, query=PAGE)
async def books_from_the_page(ui):
    """Enter books on the day shown and repeats weekly, and the organiser stays text."""
    expect(await diary(ui), "the empty diary").equals([])
    await ui.fill("weeks", 2)
    await enter(ui, "Birch", "09:15", "13:30", " <b>R&D</b> ")
    await ui.press("Enter")
    await ui.texts("booking-organiser").equals(["<b>R&D</b>"])
    await ui.text("booking-time").contains("09:15", "13:30")
    expect(await diary(ui, "2031-03-11"), "the next week").equals(["Birch 09:15-13:30"])


@check(critical=True)
async def overlaps_are_refused(ui):
    """Every kind of overlap is refused. Touching, another room and another day, even a past one, are fine."""
    await book(ui, "Atlas", "10:00", "11:00", "Ana")
    for span in ["10:00-11:00", "09:30-10:15", "10:45-12:00", "10:15-10:30", "09:00-12:00"]:
        await book(ui, "Atlas", *span.split("-"), "Ben", 409)
    await book(ui, "Atlas", "11:00", "18:00", "Ben")
    await book(ui, "Atlas", "08:00", "10:00", "Ben")
    await book(ui, "Birch", "10:00", "11:00", "Cy")
    await book(ui, "Atlas", "10:00", "11:00", "Di", date="2031-03-05")
    await book(ui, "Atlas", "10:00", "11:00", "Di", date="2001-03-05")


@check
async def nobody_is_in_two_rooms(ui):
    """An organiser cannot overlap with themselves in another room, however the name is typed."""
    await book(ui, "Atlas", "10:00", "11:00", "Zoë")
    await book(ui, "Birch", "10:30", "11:30", "Zoë", 409)
    await book(ui, "Cedar", "10:30", "11:30", " ZOË ", 409)
    await book(ui, "Birch", "11:00", "11:30", "Zoë")
    await book(ui, "Cedar", "10:00", "10:15", "zoë", 409, date="2031-02-25", weeks=2)


@check
async def refuses_invalid_bookings(ui):
    """Impossible times, dates, rooms, names and repeats get 400. The longest name and series are accepted."""
    for span in ["10:00-10:00", "11:00-10:00", "07:45-09:00", "17:00-18:15", "09:10-10:00", "09:00-09:60"]:
        await book(ui, "Atlas", *span.split("-"), "Ana", 400)
    for more in [{"date": "2031-02-29"}, {"date": None}, {"weeks": 0}, {"weeks": 9}, {"weeks": 1.5}]:
        await book(ui, "Atlas", "09:00", "10:00", "Ana", 400, **more)
    await book(ui, "Attic", "09:00", "10:00", "Ana", 400)
    for organiser in ["  ", "x" * 41, 7]:
        await book(ui, "Atlas", "09:00", "10:00", organiser, 400)
    for body in ["{", "[]", "{}"]:
        await ui.request("POST", "/api/bookings", content=body, headers=JSON, status=400)
    expect(await diary(ui), "the diary").equals([])
    await ui.request("GET", "/api/bookings?date=2031-02-30", status=400)
    series = await book(ui, "Atlas", "09:00", "10:00", f" {'é' * 40} ", weeks=8)
    expect([one["organiser"] for one in series.json], "organisers of the series").equals(["é" * 40] * 8)


@check(critical=True)
async def repeats_are_all_or_nothing(ui):
    """A clash in the third week books no week, and a series runs across the new year."""
    await book(ui, "Atlas", "09:30", "10:30", "Ana", date="2031-03-18")
    await book(ui, "Atlas", "09:00", "10:00", "Ben", 409, weeks=4)
    for day in [DAY, "2031-03-11", "2031-03-25"]:
        expect(await diary(ui, day), f"the diary of {day}").equals([])
    series = await book(ui, "Atlas", "09:00", "10:00", "Ben", date="2031-12-23", weeks=3)
    expect([one["date"] for one in series.json], "dates").equals(["2031-12-23", "2031-12-30", "2032-01-06"])


@check
async def moving_follows_the_rules(ui):
    """One week of a series may move onto its own slot, but not into a clash. A refused move keeps it."""
    series = await book(ui, "Atlas", "09:00", "10:00", "Ana", weeks=2)
    path = f"/api/bookings/{series.json[0]['id']}"
    await book(ui, "Birch", "10:00", "11:00", "Ben")
    await ui.request("PATCH", path, json={"start": "09:30", "end": "10:30"}, status=200)
    await ui.request("PATCH", path, json={"room": "Birch"}, status=409)
    await ui.request("PATCH", path, json={"start": "10:45"}, status=400)
    await book(ui, "Cedar", "09:00", "10:00", "ANA", date="2031-03-05")
    await ui.request("PATCH", path, json={"date": "2031-03-05"}, status=409)
    await ui.request("PATCH", "/api/bookings/999999", json={"room": "Cedar"}, status=404)
    expect(await diary(ui), "the diary").equals(["Atlas 09:30-10:30", "Birch 10:00-11:00"])
    moved = await ui.request("PATCH", path, json={"room": "Birch", "date": "2031-03-06"}, status=200)
    expect([moved.json[name] for name in ("room", "date")], "the moved booking").equals(["Birch", "2031-03-06"])
    expect(await diary(ui, "2031-03-06"), "the new day").equals(["Birch 09:30-10:30"])
    expect(await diary(ui, "2031-03-11"), "the next week").equals(["Atlas 09:00-10:00"])


@check(critical=True)
async def one_of_many_gets_the_room(ui):
    """Of five overlapping requests at the same instant, exactly one succeeds."""
    for room, hour in [("Atlas", 10), ("Birch", 12), ("Cedar", 14)]:
        answers = await together(*(book(ui, room, f"{hour}:00", f"{hour + 1}:00", name, None) for name in "ABCDE"))
        expect([answer.status for answer in answers], "statuses").same_items([201, 409, 409, 409, 409])
    expect(await diary(ui), "the diary").equals(["Atlas 10:00-11:00", "Birch 12:00-13:00", "Cedar 14:00-15:00"])


@check(query=PAGE)
async def a_slot_taken_meanwhile(ui):
    """Someone else books while the form is open: a message appears, and the form can be mended and sent again."""
    expect(await diary(ui), "the empty diary").equals([])
    await enter(ui, "Cedar", "14:00", "15:00", "Ben")
    await book(ui, "Cedar", "14:30", "16:00", "Ana")
    await ui.click("book")
    await ui.text("error").is_true()
    for field, value in [("organiser", "Ben"), ("start", "14:00"), ("end", "15:00")]:
        await ui.value(field).equals(value)
    expect(await diary(ui), "the diary").equals(["Cedar 14:30-16:00"])
    await ui.fill("end", "14:30")
    await ui.click("book")
    await ui.texts("booking-organiser").equals(["Ben", "Ana"])
    expect(await diary(ui), "the diary").equals(["Cedar 14:00-14:30", "Cedar 14:30-16:00"])
    expect(await diary(ui, "2031-03-11"), "the next week").equals([])


@check(query=PAGE)
async def cancelling_frees_one_week(ui):
    """Cancelling by keyboard frees that slot and leaves the rest of the series."""
    await book(ui, "Atlas", "09:00", "10:00", "Ana", weeks=2)
    await book(ui, "Birch", "08:00", "09:00", "Ben")
    await ui.reload()
    await ui.focus(hook("booking", containing="Ana") / "cancel")
    await ui.press("Enter")
    await ui.texts("booking-organiser").equals(["Ben"])
    await book(ui, "Atlas", "09:00", "10:00", "Cy")
    expect(await diary(ui, "2031-03-11"), "the next week").equals(["Atlas 09:00-10:00"])


@check(query="?date=2032-02-28", timezone="Pacific/Auckland")
async def days_are_sorted_and_kept(ui):
    """After a restart, the buttons reach a leap day, whose bookings are in order. Without a date it is today."""
    for room, start in [("Cedar", "09:00"), ("Atlas", "13:00"), ("Birch", "09:00")]:
        await book(ui, room, start, "14:00", f"{room} team", date="2032-02-29")
    await ui.restart_server()
    await ui.click("next")
    await ui.attr("day", "data-date").equals("2032-02-29")
    await ui.texts("booking-room").equals(["Birch", "Cedar", "Atlas"])
    await enter(ui, "Atlas", "08:00", "08:15", "Ana")
    await ui.click("book")
    await ui.count("booking").equals(4)
    in_order = ["Atlas 08:00-08:15", "Birch 09:00-14:00", "Cedar 09:00-14:00", "Atlas 13:00-14:00"]
    expect(await diary(ui, "2032-02-29"), "the diary").equals(in_order)
    await ui.click("previous")
    await ui.attr("day", "data-date").equals("2032-02-28")
    await ui.count("booking").equals(0)
    await ui.goto("/")
    # Today may be the browser's or the server's, which are in different time zones.
    days_away = ui.attr("day", "data-date").map(
        lambda day: (date.fromisoformat(day) - date.today()).days, "days from today"
    )
    await days_away.near(0, 1)
