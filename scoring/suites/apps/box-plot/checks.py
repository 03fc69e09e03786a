import itertools

from scoring.browser.charts import boxes_by, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, hook, numbers_in, scene

QUARTILES = {"Bike": (17, 20, 23), "Van": (27.5, 35, 43), "Drone": (16, 17, 20), "Foot": (30, 31.5, 39)}
WHISKERS = {
    "1.5": {"Bike": (12, 26), "Van": (19, 58), "Drone": (14, 26), "Foot": (30, 42)},
    "3": {"Bike": (12, 41), "Van": (19, 58), "Drone": (14, 27), "Foot": (30, 42)},
    "none": {"Bike": (12, 41), "Van": (19, 58), "Drone": (2, 27), "Foot": (30, 70)},
}
OUTLIERS = {"1.5": {"Bike": [41], "Drone": [2, 27], "Foot": [70]}, "3": {"Drone": [2], "Foot": [70]}, "none": {}}


async def boxes_and_scale(ui):
    boxes = await boxes_by(ui, "box", "method")
    marks = [(first, boxes[name].left) for name, (first, _, _) in QUARTILES.items()]
    marks += [(third, boxes[name].right) for name, (_, _, third) in QUARTILES.items()]
    return boxes, fit_scale("x", marks, "quartiles")


async def expect_whiskers(ui, fence):
    boxes, x = await boxes_and_scale(ui)
    for name, (low, high) in WHISKERS[fence].items():
        parts = [boxes[name], *await ui.boxes(hook("whisker", method=name))]
        ends = [min(part.left for part in parts), max(part.right for part in parts)]
        expect(ends, f"ends of the {name} whiskers").near([x(low), x(high)], 4)
        expect([part.center.y for part in parts], f"y of the {name} whiskers").near(
            [boxes[name].center.y] * len(parts), 4
        )


async def expect_outliers(ui, fence):
    boxes, x = await boxes_and_scale(ui)
    for name, box in boxes.items():
        wanted = [(x(value), box.center.y) for value in OUTLIERS[fence].get(name, [])]
        await ui.centers(hook("outlier", method=name)).map(sorted).near(wanted, 4)


async def expect_rows(ui, order):
    boxes, x = await boxes_and_scale(ui)
    expect(sorted(boxes, key=lambda name: boxes[name].top), "order of the rows").equals(order)
    for upper, lower in itertools.pairwise(order):
        expect(boxes[lower].top, f"top of {lower}").at_least(boxes[upper].bottom)
    for name, box in boxes.items():
        median = await ui.box(hook("median", method=name))
        expect(median.center, f"median of {name}").near((x(QUARTILES[name][1]), box.center.y), 3)
        expect(median.height, f"height of the median line of {name}").above(2 * median.width)
        expect((await ui.center(hook("label", text=name))).y, f"y of the label {name}").between(
            box.top - 10, box.bottom + 10
        )


@check(critical=True)
async def boxes_span_the_quartiles(ui):
    """Boxes run between interpolated quartiles on the labelled axis."""
    _, x = await boxes_and_scale(ui)
    await expect_ticks(ui, "tick", x)


@check(critical=True)
async def rows_have_medians_and_labels(ui):
    """Rows keep the order of the table, each with its median and its name."""
    await expect_rows(ui, list(QUARTILES))


@check(critical=True)
async def whiskers_end_at_deliveries(ui):
    """Whiskers run from the box to real values and not to the fences, even when that leaves one with no length."""
    await expect_whiskers(ui, "1.5")
    await ui.attr(hook("fence", fence="1.5"), "aria-pressed").equals("true")
    boxes, x = await boxes_and_scale(ui)
    for minutes in [22, 50]:
        # Several points, since a whisker may be dashed.
        points = [(x(minutes) + step, boxes["Van"].center.y) for step in range(20)]
        inked = await ui.covers_each(hook("whisker", method="Van"), points)
        expect(any(inked), f"whether the Van whisker is drawn at {minutes} minutes").is_true()


@check
async def outliers_are_beyond_the_fences(ui):
    """Outliers on either side have dots, and a value exactly on a fence has none."""
    await expect_outliers(ui, "1.5")


@check
async def wider_fences_take_in_outliers(ui):
    """At three interquartile ranges, some outliers become whisker ends."""
    await ui.click(hook("fence", fence="3"))
    await ui.attr(hook("fence", fence="3"), "aria-pressed").equals("true")
    await expect_whiskers(ui, "3")
    await expect_outliers(ui, "3")


@check
async def no_fences_by_keyboard(ui):
    """Without fences the whiskers reach the extremes, and the outliers return with the fences."""
    for fence, key in [("none", "Enter"), ("1.5", "Space")]:
        await ui.focus(hook("fence", fence=fence))
        await ui.press(key)
        await expect_whiskers(ui, fence)
        await expect_outliers(ui, fence)


@check
async def sorting_moves_whole_rows(ui):
    """Sorting moves every part of a row, keeps the fences, and can be undone and redone by keyboard."""
    await ui.attr("sort", "aria-pressed").differs_from("true")
    await ui.click(hook("fence", fence="3"))
    await ui.click("sort")
    await expect_rows(ui, ["Drone", "Bike", "Foot", "Van"])
    await expect_whiskers(ui, "3")
    await expect_outliers(ui, "3")
    await ui.attr("sort", "aria-pressed").equals("true")
    await ui.focus("sort")
    await ui.press("Space")
    await expect_rows(ui, list(QUARTILES))
    await ui.press("Enter")
    await expect_rows(ui, ["Drone", "Bike", "Foot", "Van"])


@check
async def summary_follows_the_fences(ui):
    """The summary of the box under the pointer uses the fences in force."""
    await ui.hover(hook("box", method="Foot"))
    await ui.text("summary").map(numbers_in).equals([30, 30, 31.5, 39, 42])
    await ui.click(hook("fence", fence="none"))
    await ui.text("summary").map(numbers_in).equals([])
    await ui.hover(hook("box", method="Foot"))
    await ui.text("summary").map(numbers_in).equals([30, 30, 31.5, 39, 70])


@check
async def summary_follows_the_focus(ui):
    """Tab shows a box's summary, which goes with the focus."""
    await ui.tab_to(hook("box", method="Van"))
    await ui.text("summary").map(numbers_in).equals([19, 27.5, 35, 43, 58])
    await ui.focus("sort")
    await ui.text("summary").map(numbers_in).equals([])


@scene
async def sorted_with_a_summary(ui):
    await ui.click("sort")
    await ui.hover(hook("box", method="Van"))
