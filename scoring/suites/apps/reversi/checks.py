from scoring.browser.checks import check, css, expect, hook, scene

LEGAL = hook("cell", legal=True)


def cell(row, col):
    return hook("cell", row=row, col=col)


def discs(ui, colour):
    return ui.places(hook("cell", disc=colour))


@scene(query="?board=-/--w-b/--wwbb/-bbwbw/--wbww/--wbb-w/---b")
async def mid_game(ui):
    await ui.click(cell(2, 1))


@check(critical=True)
async def opens_with_four_legal_moves(ui):
    """Only the marked squares take a disc, which flips its line and passes the turn."""
    await ui.click(cell(2, 2))
    await ui.click(cell(3, 3))
    await ui.places(LEGAL).equals([(2, 3), (3, 2), (4, 5), (5, 4)])
    await ui.click(cell(2, 3))
    await discs(ui, "white").equals([(4, 4)])
    await ui.places(LEGAL).equals([(2, 2), (2, 4), (4, 2)])
    await ui.text("status").equals("White to play")
    await ui.advance(1000)
    black, white = [await ui.pixel_in(cell(at, at), at=(0.35, 0.5)) for at in (3, 4)]
    expect(black.lightness, "the lightness of the flipped disc").below(white.lightness - 0.2)


@check(critical=True, query="?board=b-b-b/-www-/bw-wb/-www-/b-b-b")
async def flips_in_eight_directions(ui):
    """One disc flips lines in all eight directions."""
    await ui.click(cell(2, 2))
    await ui.number("black-count").equals(17)
    await ui.number("white-count").equals(0)


@check(query="?board=-wwbwb/ww/-b/b")
async def nothing_else_flips(ui):
    """Flips stop at the first own disc, cross no gap and set off no further flips."""
    await ui.click(cell(0, 0))
    await discs(ui, "white").equals([(0, 4), (1, 0), (1, 1)])


@check(query="?board=-------w/b/-/-/bw")
async def lines_stop_at_the_edge(ui):
    """A line does not carry on at the other side of the board."""
    await ui.places(LEGAL).equals([(4, 2)])


@check(critical=True, query="?board=bw/-/bw")
async def a_player_without_a_move_passes(ui):
    """White passes with a notice, after a move and in an opening position."""
    await ui.text("passed").equals("")
    await ui.click(cell(0, 2))
    await ui.text("status").equals("Black to play")
    await ui.text("passed").is_true()
    await ui.goto("?board=bw/-/bw&turn=white")
    await ui.text("status").equals("Black to play")
    await ui.text("passed").is_true()


@check(query="?board=bw/-/-/-/-/-/-/www")
async def ends_when_neither_can_move(ui):
    """The game ends with empty squares left, as a draw or a win by count."""
    await ui.click(cell(0, 2))
    await ui.text("status").equals("Draw")
    await ui.goto("?board=b/-/ww")
    await ui.text("status").equals("White wins")


@check(query="?board=bw/-/bw/-/bw")
async def undo_crosses_a_pass(ui):
    """Undo gives the turn back to the player who moved twice, and restores the flipped discs."""
    await ui.click(cell(0, 2))
    await ui.click(cell(2, 2))
    await ui.click("undo")
    await ui.text("status").equals("Black to play")
    await ui.text("passed").equals("")
    await discs(ui, "white").equals([(2, 1), (4, 1)])


@check
async def the_computer_replies_after_a_wait(ui):
    """The reply comes after 600 ms, ignores clicks meanwhile, and is the first of equal moves."""
    await ui.click("computer")
    await ui.click(cell(2, 3))
    await ui.advance(500)
    await ui.click(cell(4, 2))
    await discs(ui, "white").equals([(4, 4)])
    await ui.advance(200)
    await discs(ui, "white").equals([(2, 2), (3, 3), (4, 4)])


@check(query="?board=wb/-/wbb/-/-/-/-/-----wb&turn=white")
async def the_computer_prefers_corners_then_flips(ui):
    """While Black has to pass, the computer takes the corner, then the move that flips most."""
    await ui.click("computer")
    await ui.advance(900)
    await discs(ui, "black").equals([(0, 1), (2, 1), (2, 2)])
    await ui.advance(600)
    await discs(ui, "black").equals([(0, 1)])


@check
async def undo_against_the_computer(ui):
    """Undo takes back Black's move with the reply, or cancels a reply that has not come yet."""
    await ui.click("computer")
    for wait in (700, 300):
        await ui.click(cell(2, 3))
        await ui.advance(wait)
        await ui.click("undo")
        await ui.advance(1000)
        await discs(ui, "white").equals([(3, 3), (4, 4)])
        await ui.text("status").equals("Black to play")


@check(query="?board=bw/-/-/-/-/-/-/-----bw")
async def plays_by_keyboard(ui):
    """Arrows move the focus over discs and stop at the edges, and Enter plays."""
    await ui.click(cell(1, 1))
    await ui.tab_to("cell")
    [(row, col)] = await ui.places(css('[data-testid="cell"]:focus-within'))
    await ui.press(*["ArrowUp"] * (row + 1), *["ArrowLeft"] * (col + 1), "ArrowRight", "ArrowRight", "Enter")
    await discs(ui, "black").equals([(0, 0), (0, 1), (0, 2), (7, 5)])
