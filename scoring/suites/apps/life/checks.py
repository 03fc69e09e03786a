from scoring.browser.checks import check, css, hook, scene

BLINKER = "?cells=5-4,5-5,5-6"
ACROSS, UPRIGHT = [(5, 4), (5, 5), (5, 6)], [(4, 5), (5, 5), (6, 5)]


def cell(row, col):
    return hook("cell", row=row, col=col)


def alive(ui):
    return ui.places(hook("cell", alive=True))


async def step(ui, times=1):
    for _ in range(times):
        await ui.click("step")


async def set_rule(ui, rule):
    await ui.fill("rule", rule)
    await ui.press("Tab")


async def load(ui, pattern):
    await ui.fill("pattern", pattern)
    await ui.click("load")


@scene(query="?cells=4-7,4-8,5-6,5-7,6-7")
async def grown(ui):
    await ui.click("play")
    await ui.advance(7700)
    await ui.click("play")


@check(critical=True, query="?cells=1-2,2-3,3-1,3-2,3-3")
async def a_glider_glides(ui):
    """After four generations a glider has moved one cell down and right."""
    await step(ui, 4)
    await alive(ui).equals([(2, 3), (3, 4), (4, 2), (4, 3), (4, 4)])
    await ui.number("generation").equals(4)
    await ui.number("population").equals(5)
    await ui.text("verdict").equals("Evolving")
    await ui.look(cell(2, 3)).differs_from(await ui.look(cell(2, 4)))


@check(critical=True, query="?cells=0-0,0-15,11-0")
async def edges_and_corners_wrap(ui):
    """Three corners are neighbours, and give birth to the fourth."""
    await step(ui)
    await alive(ui).equals([(0, 0), (0, 15), (11, 0), (11, 15)])


@check(query="?cells=4-0,5-0,6-0")
async def unwrapped_edges_are_dead(ui):
    """Without wrapping, a blinker on the edge dies out."""
    await ui.click("wrap")
    await step(ui)
    await alive(ui).equals([(5, 0), (5, 1)])
    await step(ui)
    await ui.text("verdict").equals("Extinct")


@check(critical=True, query=BLINKER)
async def plays_at_the_chosen_speed(ui):
    """Two generations a second at first, ten after the slider moves, and none in a pause."""
    await ui.click("play")
    await ui.advance(1750)
    await ui.number("generation").equals(3)
    await ui.select("speed", 10)
    await ui.advance(600)
    before = await ui.number("generation")
    await ui.advance(2000)
    await ui.click("play")
    await ui.advance(2000)
    await ui.number("generation").near(before + 20, 2)


@check(query="?cells=2-3")
async def dragging_paints_one_state(ui):
    """A drag from a dead cell makes cells live and leaves live ones; it ends with the button."""
    await ui.mouse_down(cell(2, 2))
    for col in (3, 4):
        await ui.hover(cell(2, col))
    await ui.mouse_up()
    await ui.hover(cell(2, 5))
    await alive(ui).equals([(2, 2), (2, 3), (2, 4)])
    await ui.click(cell(2, 3))
    await alive(ui).equals([(2, 2), (2, 4)])


@check(query=BLINKER)
async def names_still_lifes_and_periods(ui):
    """A blinker has period 2 however long it runs, and a block is still."""
    await step(ui, 4)
    await ui.text("verdict").equals("Period 2")
    await ui.goto("?cells=1-1,1-2,2-1")
    await step(ui)
    await ui.text("verdict").equals("Evolving")
    await step(ui)
    await ui.text("verdict").equals("Still")


@check(query=BLINKER)
async def back_stops_at_the_last_edit(ui):
    """Back restores the previous board and its verdict, and an edit makes a new generation 0."""
    await step(ui, 2)
    await ui.click("back")
    await alive(ui).equals(UPRIGHT)
    await ui.text("verdict").equals("Evolving")
    await ui.click(cell(9, 9))
    await ui.click_if_visible("back")
    await alive(ui).equals([*UPRIGHT, (9, 9)])
    await ui.number("generation").equals(0)


@check(query="?cells=5-5,5-6")
async def follows_another_rule(ui):
    """The rule b2/s has no survivors, and stays in force after a bad rule is refused."""
    await set_rule(ui, "b2/s")
    await ui.text("rule-error").equals("")
    await set_rule(ui, "B39/S23")
    await ui.text("rule-error").is_true()
    await step(ui)
    await alive(ui).equals([(4, 5), (4, 6), (6, 5), (6, 6)])


@check(query=BLINKER)
async def loads_run_length_patterns(ui):
    """Comments, a header, long counts, counted row ends and text after ! are all read properly."""
    await step(ui)
    await load(ui, "#N Two boats!\nx = 16, y = 12\nb2o$14b\n2o 10$o! 3o?")
    await alive(ui).equals([(0, 1), (0, 2), (1, 14), (1, 15), (11, 0)])
    await ui.number("generation").equals(0)


@check(query=BLINKER)
async def bad_patterns_change_nothing(ui):
    """A pattern that is too wide, too tall or misspelt is refused whole; spare dead cells are fine."""
    for pattern in ["15b2o!", "o12$o!", "2oq!"]:
        await load(ui, pattern)
        await ui.text("pattern-error").is_true()
        await alive(ui).equals(ACROSS)
    await load(ui, "o20b!")
    await ui.text("pattern-error").equals("")
    await alive(ui).equals([(0, 0)])


@check
async def draws_by_keyboard(ui):
    """Arrows move the focus and stop at the edges, and Enter flips the focused cell."""
    await ui.tab_to("cell")
    [(row, col)] = await ui.places(css('[data-testid="cell"]:focus-within'))
    await ui.press(*["ArrowUp"] * (row + 1), *["ArrowLeft"] * (col + 1), "Enter", "ArrowDown", "ArrowRight", "Enter")
    await alive(ui).equals([(0, 0), (1, 1)])
