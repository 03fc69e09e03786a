from scoring.browser.checks import check, expect, hook, scene

ROUTE = hook("cell", route=True)


def cell(row, col):
    return hook("cell", row=row, col=col)


async def route(ui, cost, steps):
    await ui.number("cost").equals(cost)
    await ui.number("steps").equals(steps)
    await ui.count(ROUTE).equals(steps + 1)


async def appearance(ui, square):
    return await ui.look(square), await ui.pixel_in(square)


async def sweep(ui, first, *rest):
    await ui.mouse_down(cell(*first))
    for place in rest:
        await ui.hover(cell(*place), steps=2)
    await ui.hover(cell(*rest[-1]), at=(0.6, 0.6))
    await ui.mouse_up()


@scene
async def with_diagonals(ui):
    await ui.click("diagonals")


@check(critical=True, query="?map=swe/.x./.m.")
async def goes_round_when_that_is_cheaper(ui):
    """A detour through mud for 8 beats two steps through water for 9."""
    await route(ui, cost=8, steps=6)
    await ui.places(ROUTE).equals([(0, 0), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)])


@check(query="?map=s..m./.xxxe/.xxx./.....")
async def follows_each_change(ui):
    """Painting water across the route sends it the other way, and road brings it back."""
    await route(ui, cost=7, steps=5)
    plain = await appearance(ui, cell(3, 2))
    await ui.click(hook("tool", tool="water"))
    await ui.click(cell(0, 1))
    await route(ui, cost=9, steps=9)
    expect(await appearance(ui, cell(3, 2)), "the look of a square on the new route").differs_from(plain)
    await ui.click(hook("tool", tool="road"))
    await ui.click(cell(0, 1))
    await route(ui, cost=7, steps=5)


@check(query="?map=s..mm/.xxxe/.xxx./.....")
async def equal_costs_take_fewer_steps(ui):
    """Of two routes that cost the same, the shorter is shown, wherever its dear squares lie."""
    await route(ui, cost=9, steps=5)
    await ui.goto("?map=smm../.xxxe/....m")
    await route(ui, cost=9, steps=5)


@check(critical=True, query="?map=s.x./...e")
async def says_when_there_is_no_route(ui):
    """Closing the last gap leaves a message and no highlight."""
    await route(ui, cost=4, steps=4)
    await ui.text("no-route").equals("")
    await ui.click(cell(1, 2))
    await ui.text("no-route").is_true()
    await ui.count(ROUTE).equals(0)


@check(query="?map=sww/wmw/wwe")
async def diagonals_cost_half_as_much_again(ui):
    """Diagonal steps onto mud and road cost 4.5 and 1.5."""
    await route(ui, cost=20, steps=4)
    await ui.click("diagonals")
    await route(ui, cost=6, steps=2)


@check(query="?map=sx./.../..e")
async def diagonals_never_cut_corners(ui):
    """A diagonal step may not brush a wall, or squeeze between two."""
    await ui.click("diagonals")
    await route(ui, cost=3.5, steps=3)
    await ui.click(cell(1, 0))
    await ui.text("no-route").is_true()


@check(critical=True, query="?map=t.s.......et")
async def takes_a_tunnel_that_lies_behind(ui):
    """The cheapest route first leads away from the end, and the mouths cannot be painted over."""
    await ui.click(cell(0, 0))
    await route(ui, cost=5, steps=4)
    await ui.places(ROUTE).equals([(0, 0), (0, 1), (0, 2), (0, 10), (0, 11)])


@check(query="?map=....../s....e/......")
async def dragging_paints_but_spares_markers(ui):
    """A drag paints each square that it enters, except a marker's, and stops with the button."""
    await sweep(ui, (0, 4), (0, 5), (1, 5), (2, 5))
    await ui.hover(cell(2, 4))
    await ui.places(hook("cell", ground="wall")).equals([(0, 4), (0, 5), (2, 5)])
    await ui.places(hook("cell", marker="end")).equals([(1, 5)])


@check(query="?map=s.w.ex/xxxxxx")
async def markers_keep_the_ground_under_them(ui):
    """The end dropped on water costs 8 to reach; dropped on a wall, it stays where the drag began."""
    await sweep(ui, (0, 4), (0, 3), (0, 2))
    await route(ui, cost=9, steps=2)
    await sweep(ui, (0, 2), (0, 3), (0, 5))
    await ui.places(hook("cell", marker="end")).equals([(0, 2)])
    await ui.grid("cell", 2, 6, "data-ground").map(lambda rows: rows[0]).equals("road road water road road wall")


@check(query="?map=s.../...e")
async def edits_by_keyboard(ui):
    """Arrows move the focus, Enter paints, and S and E move the markers, but not onto a wall."""
    await ui.tab_to("cell")
    await ui.press("ArrowUp", "ArrowLeft", "ArrowRight", "Enter", "s", "ArrowRight", "e")
    await ui.places(hook("cell", ground="wall")).equals([(0, 1)])
    await route(ui, cost=4, steps=4)
    await ui.press("ArrowDown", "s")
    await route(ui, cost=1, steps=1)
