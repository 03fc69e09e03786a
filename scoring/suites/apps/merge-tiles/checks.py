from scoring.browser.checks import check, expect, hook, scene

EMPTY = ". . . ."


def board(ui):
    return ui.grid("tile", 4, 4)


@scene(query="?board=2,0,0,2,4,8,0,0,16,32,8,4,512,128,64,64")
async def mid_game(ui):
    await ui.press("ArrowLeft")


@check(critical=True, query="?spawn=off&board=2,2,4,8,2,2,2,2,4,0,0,4,2,4,2,0")
async def merges_once_per_move(ui):
    """Equal tiles merge across gaps, once in a move, and score their sum."""
    await ui.press("ArrowLeft")
    await board(ui).equals(["4 4 8 .", "4 4 . .", "8 . . .", "2 4 2 ."])
    await ui.number("score").equals(20)


@check(critical=True, query="?spawn=off&board=2,2,2,0,0,0,0,4,0,0,0,4")
async def the_leading_pair_merges(ui):
    """Of three equal tiles, the two nearest the edge merge, and the tiles are drawn where they belong."""
    await ui.press("ArrowRight")
    await board(ui).equals([". . 2 4", ". . . 4", ". . . 4", EMPTY])
    await ui.press("ArrowDown")
    await board(ui).equals([EMPTY, EMPTY, ". . . 4", ". . 2 8"])
    two, four, eight = [await ui.center(hook("tile", text=text)) for text in "248"]
    expect(eight.x - two.x, "how far the 8 is right of the 2").above(20)
    expect(eight.y - four.y, "how far the 8 is below the 4").above(20)
    await ui.press("ArrowUp")
    await board(ui).equals([". . 2 4", ". . . 8", EMPTY, EMPTY])


@check(critical=True, query="?board=8,16,0,0,32")
async def a_blocked_move_is_no_move(ui):
    """A key that shifts nothing adds no tile and no step to undo."""
    opening = ["8 16 . .", "32 . . .", EMPTY, EMPTY]
    await ui.press("ArrowLeft", "ArrowUp")
    await board(ui).equals(opening)
    await ui.press("ArrowRight")
    await ui.count("tile").equals(4)
    await ui.click("undo")
    await board(ui).equals(opening)


@check(query="?board=8,8,32,64,128,256,8,16,8,16,32,64,128,256,8,16")
async def a_new_tile_takes_an_empty_square(ui):
    """One 2 or 4 appears after a move, on the only empty square."""
    await ui.press("ArrowLeft")
    rows = await board(ui)
    expect(rows[0], "the top row").one_of("16 32 64 2", "16 32 64 4")
    expect(rows[1:], "the other rows").equals(["128 256 8 16", "8 16 32 64", "128 256 8 16"])


@check(query="?board=8,16,32,64,128,256,8,16,8,16,32,64,128,256,8,64")
async def over_only_when_nothing_can_merge(ui):
    """A full board with a vertical pair is still in play; a new tile that leaves no move ends the game."""
    await ui.text("status").equals("Playing")
    await ui.press("ArrowDown")
    await ui.text("status").equals("Game over")
    await ui.click("undo")
    await ui.text("status").equals("Playing")


@check(query="?spawn=off&board=1024,1024,0,0,0,2048")
async def play_goes_on_after_a_win(ui):
    """Tiles of 2048 and more win, even on an opening board, and still merge."""
    await ui.text("status").equals("You win")
    await ui.press("ArrowLeft", "ArrowUp")
    await ui.numbers("tile").equals([4096])
    await ui.number("score").equals(6144)
    await ui.text("status").equals("You win")


@check(query="?spawn=off&board=2,2,4")
async def undo_goes_back_to_the_start(ui):
    """Each Undo takes back one real move and its points."""
    await ui.press("ArrowLeft", "ArrowLeft", "ArrowLeft")
    await ui.number("score").equals(12)
    for row, score in [("4 4 . .", 4), ("2 2 4 .", 0)]:
        await ui.click("undo")
        await board(ui).equals([row, EMPTY, EMPTY, EMPTY])
        await ui.number("score").equals(score)


@check(query="?spawn=off&board=8,8,0,0,0,0,0,0,0,0,0,0,0,0,0,2")
async def best_score_never_drops(ui):
    """The best score outlasts Undo, a poorer move and a reload."""
    await ui.press("ArrowLeft")
    await ui.click("undo")
    await ui.press("ArrowUp")
    await ui.number("score").equals(0)
    await ui.number("best").equals(16)
    await ui.reload()
    await ui.number("best").equals(16)


@check(query="?board=64,64,8,16")
async def new_game_starts_afresh(ui):
    """New game deals two small tiles, clears the score and leaves nothing to undo."""
    await ui.press("ArrowLeft")
    await ui.click("new-game")
    await ui.click_if_visible("undo")
    await ui.numbers("tile").map(sorted).one_of([2, 2], [2, 4], [4, 4])
    await ui.number("score").equals(0)


@check(query="?spawn=off&board=0,0,0,0,2,2,4")
async def dragging_makes_one_move(ui):
    """A long drag makes a single move along its main axis, and a short one does nothing."""
    await ui.drag("board", by=(0, 20))
    await ui.drag("board", by=(-130, 45))
    await board(ui).equals([EMPTY, "4 4 . .", EMPTY, EMPTY])
    await ui.drag("board", by=(30, -90))
    await board(ui).equals(["4 4 . .", EMPTY, EMPTY, EMPTY])
