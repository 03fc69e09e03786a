from scoring.browser.checks import check, expect, hook, scene

WINNING = hook("cell", winning=True)


def discs(ui, colour):
    return ui.places(hook("cell", disc=colour))


async def drop(ui, *columns):
    """Columns count from 1 here, as they do in the address."""
    for column in columns:
        await ui.click(hook("column", col=column - 1))


async def hints(ui):
    return {hint: await ui.attrs(hook("column", hint=hint), "data-col") for hint in ["win", "block", "trap"]}


@scene(query="?moves=41537156314")
async def coached(ui):
    await ui.click("coach")


@check(critical=True)
async def discs_stack_in_turn(ui):
    """Discs fall to the lowest free slot and show in alternating colours."""
    await drop(ui, 4, 4, 1)
    await discs(ui, "red").equals([(5, 0), (5, 3)])
    await discs(ui, "yellow").equals([(4, 3)])
    await ui.text("status").equals("Yellow to play")
    red, yellow = [await ui.center(hook("cell", row=row, col=3)) for row in (5, 4)]
    expect(yellow.y, "the height on screen of the second disc").below(red.y)
    red, yellow = [await ui.pixel_in(hook("cell", row=row, col=3), at=(0.3, 0.5)) for row in (5, 4)]
    expect(red.distance(yellow), "the difference between the colours").above(40)


@check(query="?moves=222222")
async def a_full_column_costs_no_turn(ui):
    """A full column refuses the mouse and its key, and the same player goes on."""
    await ui.click_if_visible(hook("column", col=1))
    await ui.text("status").equals("Red to play")
    await ui.press("2", "7")
    await discs(ui, "red").equals([(1, 1), (3, 1), (5, 1), (5, 6)])


@check(critical=True, query="?moves=33332546456")
async def both_diagonals_win(ui):
    """Falling and rising diagonals win, and the game then takes no more discs."""
    await drop(ui, 4)
    await ui.text("status").equals("Yellow wins")
    await ui.places(WINNING).equals([(2, 2), (3, 3), (4, 4), (5, 5)])
    await ui.goto("?moves=765743275661")
    await ui.press("7", "1")
    await ui.text("status").equals("Red wins")
    await ui.count(hook("cell", disc="empty")).equals(29)


@check(critical=True, query="?moves=31447351")
async def every_winning_disc_is_marked(ui):
    """All five discs of a long line are marked, and so are two lines made by one disc."""
    await drop(ui, 6)
    await ui.places(WINNING).equals([(5, 2), (5, 3), (5, 4), (5, 5), (5, 6)])
    await ui.goto("?moves=1375734346641563")
    await ui.places(WINNING).equals([(2, 2), (3, 2), (3, 3), (4, 2), (4, 4), (5, 2), (5, 5)])


@check(query="?moves=25777131474464721415461763362331365655522")
async def a_full_board_is_a_draw_unless_won(ui):
    """The 42nd disc draws, unless it makes a line."""
    await drop(ui, 2)
    await ui.text("status").equals("Draw")
    await ui.goto("?moves=55735375635726216472116646325347344742111")
    await drop(ui, 2)
    await ui.text("status").equals("Yellow wins")


@check(query="?moves=3632373")
async def undo_reopens_a_won_game(ui):
    """Undo takes back the win, its marks and its point, and then earlier discs."""
    await ui.number("red-wins").equals(1)
    await ui.click("undo")
    await ui.count(WINNING).equals(0)
    await ui.click("undo")
    await ui.number("red-wins").equals(0)
    await drop(ui, 3)
    await discs(ui, "yellow").equals([(2, 2), (5, 1), (5, 5)])


@check(query="?moves=5232624")
async def new_games_alternate_the_starter(ui):
    """Yellow starts the second game and Red the third; the tally stays, and Undo cannot go back."""
    await ui.click("new-game")
    await ui.click_if_visible("undo")
    await drop(ui, 1)
    await discs(ui, "yellow").equals([(5, 0)])
    await ui.click("undo")
    await ui.text("status").equals("Yellow to play")
    await ui.click("new-game")
    await ui.text("status").equals("Red to play")
    await ui.number("red-wins").equals(1)
    await ui.number("yellow-wins").equals(0)


@check(query="?moves=41537156314")
async def the_coach_gives_hints(ui):
    """Once ticked, the coach names the winning column, the one to block and the trap, until the game ends."""
    await ui.count(hook("column", hint="none")).equals(7)
    await ui.click("coach")
    expect(await hints(ui), "the hinted columns").equals({"win": ["0"], "block": ["5"], "trap": ["1"]})
    await drop(ui, 1)
    await ui.count(hook("column", hint="none"), hidden=True).equals(7)


@check(query="?moves=172635")
async def winning_comes_before_blocking(ui):
    """A column that wins for either player is hinted as a win."""
    await ui.click("coach")
    expect(await hints(ui), "the hinted columns").equals({"win": ["3"], "block": [], "trap": []})


@check
async def plays_by_keyboard(ui):
    """Enter works a column's control, 1 to 7 drop discs, and other digits do nothing."""
    await ui.focus(hook("column", col=2))
    await ui.press("Enter", "8", "0", "1", "7")
    await discs(ui, "red").equals([(5, 2), (5, 6)])
    await discs(ui, "yellow").equals([(5, 0)])
