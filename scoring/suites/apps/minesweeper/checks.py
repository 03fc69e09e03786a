from scoring.browser.checks import check, hook, scene

FIELD = "?field=...../...../...x./x..../.x..."
CORNERS = "?field=x.x./..../..../...x"


def cell(row, col):
    return hook("cell", row=row, col=col)


def having(ui, state):
    return ui.places(hook("cell", state=state))


@scene(query="?field=x.......x/..x....../........./.......x./x......../......x../.x......./......x.x/...x.....")
async def mid_game(ui):
    await ui.click(cell(3, 3))
    await ui.right_click(cell(1, 2))
    await ui.right_click(cell(5, 6))


@check(critical=True, query=FIELD)
async def an_empty_cell_spreads(ui):
    """An opening spreads, diagonally too, as far as the first numbers."""
    await ui.click(cell(0, 0))
    rows = [". . . . .", ". . 1 1 1", "1 1 1 . .", ". . . . .", ". . . . ."]
    await ui.grid(hook("cell", state="open"), 5, 5).equals(rows)
    await ui.count(hook("cell", state="open")).equals(13)
    await ui.click(cell(3, 2))
    await ui.text(cell(3, 2)).equals("2")
    await ui.count(hook("cell", state="open")).equals(14)
    await ui.look(cell(0, 1)).differs_from(await ui.look(cell(4, 4)))


@check(query="?field=....x.")
async def flags_stop_the_spread(ui):
    """Neither a click nor a spreading opening opens a flagged cell or passes it."""
    await ui.right_click(cell(0, 2))
    await ui.click(cell(0, 2))
    await ui.click(cell(0, 0))
    await ui.grid("cell", 1, 6, "data-state").equals(["open open flagged hidden hidden hidden"])


@check(query="?field=x../...")
async def flags_toggle_and_count(ui):
    """Flags go on hidden cells only, never win, and can take the counter below zero."""
    await ui.click(cell(1, 1))
    await ui.right_click(cell(1, 1))
    await ui.right_click(cell(0, 0))
    await ui.text("status").equals("Playing")
    await ui.right_click(cell(0, 2))
    await ui.number("mines-left").equals(-1)
    await ui.right_click(cell(0, 0))
    await having(ui, "flagged").equals([(0, 2)])
    await ui.number("mines-left").equals(0)


@check(critical=True, query=CORNERS)
async def a_number_clears_around_itself(ui):
    """With its mines flagged, a number opens its other neighbours, and empty ones spread."""
    await ui.click(cell(1, 1))
    await ui.right_click(cell(0, 0))
    await ui.right_click(cell(0, 2))
    await ui.click(cell(1, 1))
    await having(ui, "hidden").equals([(0, 3), (1, 3), (2, 3), (3, 3)])


@check(query=CORNERS)
async def clearing_needs_the_exact_flags(ui):
    """A number with too few or too many flags around it does nothing."""
    await ui.click(cell(1, 1))
    for flags in [[(0, 0)], [(0, 2), (0, 1)]]:
        for place in flags:
            await ui.right_click(cell(*place))
        await ui.click(cell(1, 1))
        await having(ui, "open").equals([(1, 1)])
        await ui.text("status").equals("Playing")


@check(query=CORNERS)
async def clearing_with_wrong_flags_loses(ui):
    """Two misplaced flags set off both mines, and are marked as wrong."""
    await ui.click(cell(1, 1))
    await ui.right_click(cell(0, 1))
    await ui.right_click(cell(1, 0))
    await ui.click(cell(1, 1))
    await ui.text("status").equals("You lose")
    await having(ui, "exploded").equals([(0, 0), (0, 2)])
    await having(ui, "wrong").equals([(0, 1), (1, 0)])


@check(critical=True, query=FIELD)
async def a_mine_ends_the_game(ui):
    """A loss shows the mines, keeps correct flags and freezes the field until New game."""
    await ui.right_click(cell(3, 0))
    await ui.click(cell(2, 3))
    await ui.click(cell(0, 0))
    for state, places in [("exploded", [(2, 3)]), ("mine", [(4, 1)]), ("flagged", [(3, 0)]), ("open", [])]:
        await having(ui, state).equals(places)
    await ui.click("new-game")
    await ui.count(hook("cell", state="hidden")).equals(25)
    await ui.number("mines-left").equals(3)
    await ui.text("status").equals("Playing")


@check(query="?field=.x../....")
async def opening_every_safe_cell_wins(ui):
    """The last safe cell wins, flags the mine and freezes the field."""
    for place in [(0, 3), (0, 0), (1, 0)]:
        await ui.click(cell(*place))
    await ui.text("status").equals("Playing")
    await ui.click(cell(1, 1))
    await ui.right_click(cell(0, 1))
    await ui.text("status").equals("You win")
    await having(ui, "flagged").equals([(0, 1)])
    await ui.number("mines-left").equals(0)


@check
async def the_first_click_is_clear(ui):
    """In a random game, the first cell and its neighbours hold no mine."""
    await ui.count("cell").equals(81)
    await ui.number("mines-left").equals(10)
    for row, col in [(4, 4), (1, 7), (7, 1)]:
        await ui.click(cell(row, col))
        await having(ui, "open").contains(*[(row + down, col + across) for down in (-1, 0, 1) for across in (-1, 0, 1)])
        await ui.click("new-game")


@check(query="?field=x../..x")
async def plays_by_keyboard(ui):
    """Arrows move the focus and stop at the edges; F flags and Enter opens."""
    await ui.tab_to("cell")
    await ui.press("ArrowUp", "ArrowLeft", "ArrowLeft", "f", "ArrowRight", "Enter", "ArrowDown", "ArrowDown", "Enter")
    await ui.grid("cell", 2, 3, "data-state").equals(["flagged open hidden", "hidden open hidden"])
    await ui.focused(cell(1, 1)).is_true()
