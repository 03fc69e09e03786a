from scoring.browser.checks import check, hook, scene


def having(ui, state):
    return ui.places(hook("cell", state=state))


def stack(*rows):
    return "&stack=" + "/".join(rows)


async def play(ui, *keys):
    await ui.click("start")
    await ui.press(*keys)


@scene(query="?pieces=JSOTL" + stack("x.......xx", "xx.xxx.xxx", "xxxx.xxxxx"))
async def mid_game(ui):
    await play(ui, "ArrowLeft", "ArrowLeft", "Space", "Space", "c", "ArrowRight", "ArrowRight")
    await ui.advance(3500)


@check(critical=True, query="?pieces=TO")
async def falls_a_row_each_second(ui):
    """The piece comes in at the top on Start, falls each second whatever the keys, and has a ghost."""
    await ui.advance(1500)
    await play(ui)
    await ui.advance(900)
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])
    await ui.press("ArrowDown", "ArrowRight")
    await ui.advance(200)
    await having(ui, "active").equals([(2, 5), (3, 4), (3, 5), (3, 6)])
    await having(ui, "ghost").equals([(14, 5), (15, 4), (15, 5), (15, 6)])
    await ui.attr("next", "data-piece").equals("O")


@check(critical=True, query="?pieces=L")
async def turns_clockwise_in_its_box(ui):
    """L turns clockwise about the centre of its box."""
    await play(ui, "ArrowUp")
    await having(ui, "active").equals([(0, 4), (1, 4), (2, 4), (2, 5)])
    await ui.press("ArrowUp")
    await having(ui, "active").equals([(1, 3), (1, 4), (1, 5), (2, 3)])


@check(query="?pieces=I")
async def turns_kick_off_the_walls(ui):
    """An upright I stops at the left wall, and turning there shifts it two columns right."""
    await play(ui, "ArrowUp", *["ArrowLeft"] * 6)
    await having(ui, "active").equals([(0, 0), (1, 0), (2, 0), (3, 0)])
    await ui.press("ArrowUp")
    await having(ui, "active").equals([(2, 0), (2, 1), (2, 2), (2, 3)])


@check(query="?pieces=T" + stack(*["....x....."] * 14))
async def kicks_go_left_first_or_not_at_all(ui):
    """With room on both sides a blocked turn goes left; with none, the piece stays as it was."""
    await play(ui, "ArrowUp")
    await having(ui, "active").equals([(0, 3), (1, 3), (1, 4), (2, 3)])
    await ui.goto("?pieces=T" + stack(*["xxxxxxxxx."] * 14))
    await play(ui, "ArrowUp")
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])


@check(query="?pieces=OT" + stack(*["....x....."] * 13))
async def locks_on_the_next_fall(ui):
    """Down does not lock a resting piece, which can still slide; the next fall does."""
    await play(ui, "ArrowDown", "ArrowDown", "ArrowLeft")
    await ui.advance(900)
    await having(ui, "active").equals([(1, 3), (1, 4), (2, 3), (2, 4)])
    await ui.press("ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp")
    await having(ui, "active").equals([(2, 2), (2, 3), (3, 2), (3, 3)])
    await ui.advance(13_200 - 900)
    await having(ui, "locked").contains((14, 2), (14, 3), (15, 2), (15, 3))
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])


@check(query="?pieces=OT")
async def a_new_piece_gets_a_full_second(ui):
    """Space locks at once without scoring or pressing Start, and the next piece's second starts then."""
    await play(ui)
    await ui.advance(700)
    await ui.press("Space")
    await having(ui, "locked").equals([(14, 4), (14, 5), (15, 4), (15, 5)])
    await ui.advance(800)
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])
    await ui.number("score").equals(0)


@check(critical=True, query="?pieces=IO" + stack("xxxxx.xxxx", "x.........", "xxxxx.xxxx", ".........x"))
async def separate_rows_clear_together(ui):
    """Two full rows with another between them vanish, and the rest move down as whole rows."""
    await play(ui, "ArrowUp", "Space")
    await having(ui, "locked").equals([(14, 0), (14, 5), (15, 5), (15, 9)])
    await ui.number("lines").equals(2)
    await ui.number("score").equals(300)


@check(query="?pieces=IO" + stack("x.........", *["xxxxx.xxxx"] * 4))
async def four_rows_score_800(ui):
    """Four rows at once score 800, and the block above them comes down to the floor."""
    await play(ui, "ArrowUp", "Space")
    await having(ui, "locked").equals([(15, 0)])
    await ui.number("score").equals(800)


@check(query="?pieces=TOSZ")
async def hold_works_once_per_piece(ui):
    """A held piece comes back unturned at the top, and only after another has locked."""
    await play(ui, "ArrowUp", "ArrowLeft", "c", "c")
    await having(ui, "active").equals([(0, 4), (0, 5), (1, 4), (1, 5)])
    await ui.press("Space", "c")
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])
    await ui.attr("held", "data-piece").equals("S")
    await ui.attr("next", "data-piece").equals("Z")


@check(query="?pieces=OT" + stack(*["....x....."] * 14))
async def over_when_a_piece_does_not_fit(ui):
    """A blocked entry ends the game, and Start restores the opening stack and pieces."""
    await play(ui, "Space")
    await ui.advance(2500)
    await ui.text("status").equals("Game over")
    await play(ui)
    await ui.text("status").equals("Playing")
    await having(ui, "active").equals([(0, 4), (0, 5), (1, 4), (1, 5)])
    await having(ui, "locked").equals([(row, 4) for row in range(2, 16)])
