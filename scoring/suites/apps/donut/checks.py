from scoring.browser.charts import expect_distinct
from scoring.browser.checks import check, expect, hook, numbers_in, region, scene, turn

AMOUNTS = {"Rent": 1150, "Food": 330, "Travel": 210, "Energy": 130, "Leisure": 130, "Gifts": 50}


def entry(name):
    return hook("entry", category=name)


async def toggle(ui, *names):
    for name in names:
        await ui.click(entry(name))
    await ui.hover((1, 1))


async def on_ring(ui, angles):
    hole = await ui.box(region("hole"))
    return [hole.center.toward(angle, hole.width * 0.6) for angle in angles]


async def expect_ring(ui, names):
    """Each slice covers its own angles, and no others, to within 2°."""
    total, start, angles = sum(AMOUNTS[name] for name in names), 0, range(1, 360, 2)
    points = await on_ring(ui, angles)
    for name in AMOUNTS:
        end = start + (AMOUNTS[name] / total * 360 if name in names else 0)
        covered = await ui.covers_each(hook("slice", category=name), points)
        wrong = [
            angle
            for angle, hit in zip(angles, covered, strict=True)
            if hit != (start < angle < end) and min(abs(turn(angle, start)), abs(turn(angle, end))) > 2
        ]
        expect(wrong, f"angles at which {name} ({start:.0f}° to {end:.0f}°) is wrong").equals([])
        start = end
    await ui.number("amount").equals(total)


async def shares(ui):
    return [numbers_in(await ui.text(entry(name) / "share")) for name in AMOUNTS]


@check(critical=True)
async def angles_match_the_amounts(ui):
    """Slices run clockwise from twelve, in order, including one of more than half the ring."""
    await expect_ring(ui, AMOUNTS)


@check
async def ring_is_round(ui):
    """The ring has an even thickness, with the total in an empty hole of 50% to 70%."""
    hole = await ui.box(region("hole"))
    for radii, covered in [([1.05, 1.38], True), ([2.08], False)]:
        points = [hole.center.toward(angle, hole.width / 2 * r) for angle in [20, 100, 190, 240, 285] for r in radii]
        await ui.covers_each("slice", points).equals([covered] * len(points))
    expect(hole.holds(await ui.box("amount")), "whether the total is in the hole").is_true()
    inside, ring = [await ui.pixel(hole.center.toward(20, hole.width * reach)) for reach in (0.42, 0.6)]
    expect_distinct({"the hole": inside, "the ring": ring})


@check
async def shares_add_up(ui):
    """Each entry names its category. Shares add up to 100 by largest remainder, the earlier first in a tie."""
    expect(await shares(ui), "shares").equals([[58], [17], [11], [6], [6], [2]])
    for name in AMOUNTS:
        await ui.text(entry(name)).contains(name)
        await ui.attr(entry(name), "aria-pressed").equals("true")


@check(critical=True)
async def hiding_rescales(ui):
    """The other slices grow to fill the ring, and the total and shares follow."""
    await toggle(ui, "Rent")
    await expect_ring(ui, ["Food", "Travel", "Energy", "Leisure", "Gifts"])
    expect(await shares(ui), "shares").equals([[], [39], [25], [15], [15], [6]])
    await ui.attr(entry("Rent"), "aria-pressed").equals("false")


@check
async def slices_return_to_their_place(ui):
    """A slice that is brought back takes its place in the order of the table."""
    await toggle(ui, "Food", "Energy", "Food")
    await expect_ring(ui, ["Rent", "Food", "Travel", "Leisure", "Gifts"])
    expect(await shares(ui), "shares").equals([[61], [18], [11], [], [7], [3]])


@check
async def colours_stay_with_categories(ui):
    """Slices match their swatches, and keep their colours when another is hidden."""
    colors = {name: await ui.color(hook("slice", category=name)) for name in AMOUNTS}
    expect_distinct(colors)
    await ui.color(entry("Rent") / "swatch").near(colors["Rent"], 2)
    await toggle(ui, "Rent")
    for name in list(AMOUNTS)[1:]:
        await ui.color(hook("slice", category=name)).near(colors[name], 2)
        await ui.color(entry(name) / "swatch").near(colors[name], 2)
    await toggle(ui, "Rent")
    await ui.color(hook("slice", category="Rent")).near(colors["Rent"], 2)


@check(critical=True)
async def one_slice_fills_the_ring(ui):
    """A lone slice is a whole ring."""
    await toggle(ui, "Rent", "Food", "Energy", "Leisure", "Gifts")
    await expect_ring(ui, ["Travel"])
    await ui.number(entry("Travel") / "share").equals(100)


@check
async def last_slice_stays(ui):
    """Pressing the only entry on show changes nothing."""
    await toggle(ui, *AMOUNTS)
    await ui.attr(entry("Gifts"), "aria-pressed").equals("true")
    await toggle(ui, "Food")
    await expect_ring(ui, ["Food", "Gifts"])


@check
async def pointing_shows_an_amount(ui):
    """The hole gives the amount of the slice under the pointer, then the total of those on show again."""
    for point, amount in zip(await on_ring(ui, [100, 285]), [1150, 210], strict=True):
        await ui.hover(point)
        await ui.number("amount").equals(amount)
    await ui.hover((1, 1))
    await ui.number("amount").equals(2000)
    await toggle(ui, "Rent")
    await ui.hover((await on_ring(ui, [100]))[0])
    await ui.number("amount").equals(330)
    await ui.hover((1, 1))
    await ui.number("amount").equals(850)


@check
async def legend_works_by_keyboard(ui):
    """Enter hides a slice and Space brings it back, without the focus moving."""
    await ui.tab_to(entry("Food"))
    await ui.press("Enter")
    await ui.number("amount").equals(1670)
    await ui.press("Space")
    await ui.number("amount").equals(2000)


@scene
async def without_gifts(ui):
    await toggle(ui, "Gifts")
