import math

from scoring.browser.charts import boxes_by, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, hook, numbers_in, scene

LAKES = {
    "Alder": (0.4, 2.5, 25),
    "Birch": (3, 9, 100),
    "Cedar": (42, 6.2, 36),
    "Damson": (40, 6, 900),
    "Elm": (250, 14, 225),
    "Fir": (1800, 3.5, 400),
    "Gorse": (7000, 11, 64),
    "Hazel": (0, 1, 49),
}
WET = [name for name in LAKES if name != "Hazel"]


async def bubbles(ui):
    return await boxes_by(ui, "bubble", "lake")


async def log_scale(ui):
    found = await bubbles(ui)
    return fit_scale("x", [(math.log10(LAKES[name][0]), found[name].center.x) for name in WET], "logarithms of area")


async def expect_tooltip(ui, name):
    await ui.text("tooltip").contains(name)
    await ui.text("tooltip").map(numbers_in).contains(*LAKES[name])


@check(critical=True)
async def areas_are_on_a_log_axis(ui):
    """Equal ratios of area are equal distances, and each power of ten is labelled in its place."""
    x, ticks = await log_scale(ui), await ui.numbers("x-tick")
    expect(ticks, "labels").contains(0.1, 1, 10, 100, 1000, 10000)
    for tick, center in zip(ticks, await ui.centers("x-tick"), strict=True):
        expect(center.x, f"x of the label {tick:g}").near(x(math.log10(tick)), 8)


@check(critical=True)
async def clarity_is_linear(ui):
    """Heights follow clarity, and the labels agree."""
    marks = [(LAKES[name][1], box.center.y) for name, box in (await bubbles(ui)).items()]
    await expect_ticks(ui, "y-tick", fit_scale("y", marks, "clarities"))


@check(critical=True)
async def area_shows_visitors(ui):
    """Lakes are circles, whose diameters go with the square root of the visitors."""
    found = await bubbles(ui)
    unit = found["Damson"].width / 30
    for name in WET:
        diameter = unit * math.sqrt(LAKES[name][2])
        expect([found[name].width, found[name].height], f"size of {name}").near([diameter] * 2, 1)
    filled = ui.area(hook("bubble", lake="Damson")).map(
        lambda area: area / found["Damson"].area, "share of its box that Damson fills"
    )
    await filled.between(0.74, 0.9)


@check
async def grid_is_logarithmic(ui):
    """Upright grid lines crowd together towards each power of ten."""
    x = await log_scale(ui)
    wanted = [x(power + math.log10(multiple)) for power in range(-1, 4) for multiple in range(1, 10)] + [x(4)]
    await ui.centers("x-grid").map(lambda lines: sorted({round(line.x, 1) for line in lines})).near(wanted, 2.5)
    for line in await ui.boxes("x-grid"):
        expect(line.height, "height of a grid line").above(60)


@check
async def zero_is_left_out(ui):
    """On the logarithmic axis the dry lake has no circle, and a note says so."""
    await ui.attrs("bubble", "data-lake").same_items(WET)
    await ui.text("note").contains("Hazel")
    await ui.attr(hook("mode", mode="log"), "aria-pressed").equals("true")


@check
async def key_matches_the_bubbles(ui):
    """Each key circle is as large as the lake with that many visitors."""
    found, key = await bubbles(ui), await boxes_by(ui, "key-circle", "visitors")
    for visitors, name in [("100", "Birch"), ("400", "Fir"), ("900", "Damson")]:
        expect(key[visitors].width, f"diameter of the key for {visitors}").near(found[name].width, 1.5)


@check
async def linear_axis_shows_all(ui):
    """The linear axis places all eight lakes, at the heights and sizes they had."""
    before = await bubbles(ui)
    await ui.click(hook("mode", mode="linear"))
    after = await bubbles(ui)
    x = fit_scale("x", [(area, after[name].center.x) for name, (area, _, _) in LAKES.items()], "areas")
    expect(min(await expect_ticks(ui, "x-tick", x)), "lowest label").equals(0)
    for name in WET:
        expect([after[name].top, after[name].height], f"top and size of {name}").near(
            [before[name].top, before[name].height], 1.5
        )
    fit_scale("y", [(clarity, after[name].center.y) for name, (_, clarity, _) in LAKES.items()], "clarities")
    expect(after["Hazel"].width, "size of Hazel").near(after["Damson"].width * 7 / 30, 1)
    await ui.text("note").lacks("Hazel")


@check
async def small_circles_are_on_top(ui):
    """On either axis a small lake inside a large one can be pointed at, and so can the large one."""
    await ui.hover(await ui.center(hook("bubble", lake="Cedar")))
    await expect_tooltip(ui, "Cedar")
    await ui.hover((1, 1))
    await ui.text("tooltip").equals("")
    await ui.hover(hook("bubble", lake="Damson"), at=(0.2, 0.7))
    await expect_tooltip(ui, "Damson")
    await ui.click(hook("mode", mode="linear"))
    for name in ["Cedar", "Hazel"]:
        await ui.hover(await ui.center(hook("bubble", lake=name)))
        await expect_tooltip(ui, name)
        await ui.hover((1, 1))


@check
async def works_by_keyboard(ui):
    """Keys switch the axis there and back, and Tab shows a lake's tooltip, which goes with the focus."""
    for mode, key in [("linear", "Space"), ("log", "Enter")]:
        await ui.focus(hook("mode", mode=mode))
        await ui.press(key)
        await ui.attr(hook("mode", mode=mode), "aria-pressed").equals("true")
    await log_scale(ui)
    await ui.attrs("bubble", "data-lake").same_items(WET)
    await ui.text("note").contains("Hazel")
    await ui.tab_to(hook("bubble", lake="Fir"))
    await expect_tooltip(ui, "Fir")
    await ui.focus(hook("mode", mode="log"))
    await ui.text("tooltip").equals("")


@scene
async def pointing_at_a_lake(ui):
    await ui.hover(hook("bubble", lake="Elm"))
