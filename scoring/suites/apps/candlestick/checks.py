import statistics

from scoring.browser.charts import boxes_by, expect_distinct, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, hook, scene

PRICES = {
    "03-20": (40, 44, 38, 43),
    "03-21": (43, 47, 42, 46),
    "03-22": (46, 48, 41, 42),
    "03-25": (38, 41, 35, 40),
    "03-26": (40, 45, 40, 45),
    "03-27": (45, 49, 43, 45),
    "03-28": (52, 54, 47, 48),
    "04-02": (48, 56, 46, 55),
    "04-03": (55, 63, 54, 61),
    "04-04": (61, 62, 56, 58),
    "04-05": (58, 66, 57, 65),
    "04-08": (65, 70, 64, 68),
    "04-09": (68, 69, 62, 63),
    "04-10": (63, 67, 61, 66),
    "04-11": (66, 72, 65, 71),
}
WEEKS = {"03-20": (40, 48, 38, 42), "03-25": (38, 54, 35, 48), "04-02": (48, 66, 46, 65), "04-08": (65, 72, 61, 71)}
DATES = list(PRICES)


def days(start, end):
    return {day: PRICES[day] for day in DATES[start:end]}


async def expect_candles(ui, candles):
    """Exactly these candles are on show, true to one scale that the axis fits. Returns bodies and scale."""
    bodies, marks = await boxes_by(ui, "body", "date"), []
    expect(sorted(bodies, key=lambda day: bodies[day].left), "candles from the left").equals(list(candles))
    wicks = list(zip(await ui.attrs("wick", "data-date"), await ui.boxes("wick"), strict=True))
    expect(sorted({day for day, _ in wicks} - set(candles)), "wicks of other days").equals([])
    for day, (opening, high, low, close) in candles.items():
        body, parts = bodies[day], [bodies[day], *(box for name, box in wicks if name == day)]
        expect([part.center.x for part in parts], f"x of the wick of {day}").near([body.center.x] * len(parts), 1.5)
        marks += [(high, min(part.top for part in parts)), (low, max(part.bottom for part in parts))]
        if opening != close:
            marks += [(max(opening, close), body.top), (min(opening, close), body.bottom)]
    y = fit_scale("y", marks, "prices")
    ticks, lowest, highest = await expect_ticks(ui, "tick", y, fewest=3), min(marks)[0], max(marks)[0]
    expect(min(ticks), "lowest tick").between(lowest - 10, lowest)
    expect(max(ticks), "highest tick").between(highest, highest + 10)
    return bodies, y


async def even_pitch(ui):
    bodies = sorted(await ui.boxes("body"))
    pitch = fit_scale("x", enumerate(body.center.x for body in bodies), "trading days").unit
    expect(max(body.width for body in bodies), "width of a body").below(pitch)
    return pitch


async def click_each(ui, *buttons):
    for button in buttons:
        await ui.click_if_visible(button)


@check(critical=True)
async def bodies_and_wicks_match_prices(ui):
    """Bodies run from open to close and wicks from low to high, on the labelled axis."""
    await expect_candles(ui, PRICES)


@check
async def a_flat_day_is_visible(ui):
    """A day that closes at its open has a thin body at that price."""
    bodies, y = await expect_candles(ui, PRICES)
    flat, body = bodies["03-27"], hook("body", date="03-27")
    expect(flat.center.y, "y of the flat body").near(y(45), 3)
    expect(flat.height, "height of the flat body").at_most(2.1 * await ui.scale(body))
    await ui.covers(body, flat.at(0.25, 0.5)).is_true()


@check
async def colour_compares_close_with_open(ui):
    """Colour follows the day's own open, even after a gap from the day before."""
    colors = dict(zip(await ui.attrs("body", "data-date"), await ui.colors("body"), strict=True))
    rising = {colors[day] for day, (opening, _, _, close) in PRICES.items() if close > opening}
    falling = {colors[day] for day, (opening, _, _, close) in PRICES.items() if close < opening}
    expect([len(rising), len(falling)], "numbers of rising and falling colours").equals([1, 1])
    expect_distinct({"rising days": rising.pop(), "falling days": falling.pop()})


@check
async def candles_spread_evenly(ui):
    """Closed days leave no room, and fewer candles spread over the same plot."""
    pitch = await even_pitch(ui)
    await click_each(ui, "zoom-in", "zoom-in")
    expect(await even_pitch(ui), "distance between candles at five days").between(2.4 * pitch, 3.7 * pitch)


@check(critical=True)
async def zoom_keeps_the_last_day(ui):
    """Zooming keeps the right end and refits the axis, and stops at five days and at fifteen."""
    await click_each(ui, "zoom-in", "earlier")
    await expect_candles(ui, days(4, 14))
    await click_each(ui, "zoom-in", "zoom-in")
    await expect_candles(ui, days(9, 14))
    for key, button, start, end in [
        ("Enter", "zoom-out", 4, 14),
        ("Space", "earlier", 3, 13),
        ("Enter", "later", 4, 14),
        ("Space", "zoom-out", 0, 15),
    ]:
        await ui.focus(button)
        await ui.press(key)
        await expect_candles(ui, days(start, end))
    await click_each(ui, "zoom-out", "zoom-in")
    await expect_candles(ui, days(5, 15))


@check
async def zooming_out_at_the_start(ui):
    """With too few days to the left, zooming out grows to the right."""
    await click_each(ui, "zoom-in", "earlier", "earlier", "earlier", "zoom-in", "earlier", "earlier", "earlier")
    await expect_candles(ui, days(4, 9))
    await ui.click("zoom-out")
    await expect_candles(ui, days(0, 10))
    await click_each(ui, "earlier", "later")
    await expect_candles(ui, days(1, 11))


@check
async def mean_reaches_out_of_view(ui):
    """The moving mean starts on the third day, and uses days that are not on show."""
    await ui.attrs("mean", "data-date").same_items(DATES[2:])
    await ui.click("zoom-in")
    bodies, y = await expect_candles(ui, days(5, 15))
    dots = await boxes_by(ui, "mean", "date")
    expect(list(dots), "days with a dot").same_items(DATES[5:])
    for index in range(5, 15):
        day, mean = DATES[index], statistics.mean(prices[3] for prices in days(index - 2, index + 1).values())
        expect(dots[day].center, f"dot of {day}").near((bodies[day].center.x, y(mean)), 3)


@check(critical=True)
async def weeks_are_aggregated(ui):
    """Weekly candles follow calendar weeks, short ones included, evenly spaced and in the colour of a rise."""
    await ui.attr("weekly", "aria-pressed").differs_from("true")
    rising = await ui.color(hook("body", date="03-20"))
    await ui.click("weekly")
    await ui.attr("weekly", "aria-pressed").equals("true")
    await expect_candles(ui, WEEKS)
    await ui.count("mean").equals(0)
    await even_pitch(ui)
    await ui.colors("body").equals([rising] * len(WEEKS))


@check
async def daily_view_is_restored(ui):
    """By keyboard, the weekly view ignores the other buttons and gives the daily one back unchanged."""
    await ui.tab_to("zoom-in")
    await ui.press("Enter")
    await click_each(ui, "later", "earlier")
    await ui.focus("weekly")
    await ui.press("Space")
    await click_each(ui, "zoom-in", "earlier")
    await expect_candles(ui, WEEKS)
    await ui.click("weekly")
    await expect_candles(ui, days(4, 14))
    await ui.focus("weekly")
    await ui.press("Enter")
    await click_each(ui, "later", "zoom-out", "weekly")
    await expect_candles(ui, days(4, 14))


@scene
async def ten_days(ui):
    await click_each(ui, "zoom-in", "earlier", "earlier")
