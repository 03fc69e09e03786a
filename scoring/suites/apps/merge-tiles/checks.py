from scoring.browser.boards import ARROWS, expect_laid_out
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

EMPTY = ". . . ."
OPENING = [4, 4, 8, 8, 16, 0, 16, 32, 2, 2, 2, 0, 512, 512, 1024, 64]
ROWS = [list(range(first, first + 4)) for first in range(0, 16, 4)]
COLUMNS = [list(range(first, 16, 4)) for first in range(4)]
# For each key, the lines of squares, from the edge that the tiles move towards.
LINES = {
    "ArrowLeft": ROWS,
    "ArrowRight": [row[::-1] for row in ROWS],
    "ArrowUp": COLUMNS,
    "ArrowDown": [column[::-1] for column in COLUMNS],
}


def board(ui):
    return ui.grid("tile", 4, 4)


def tiles(ui):
    return board(ui).map(lambda rows: [int(tile) for tile in " ".join(rows).replace(".", "0").split()])


class Game(Rules):
    """Steps are arrow keys and "undo". New tiles are random, so the model takes them from the page."""

    def __init__(self):
        self.tiles, self.past = OPENING, []
        self.score = self.best = 0
        self.arrivals = []

    def slide(self, key):
        after, points = [0] * 16, 0
        for line in LINES[key]:
            waiting = [self.tiles[square] for square in line if self.tiles[square]]
            for square in line:
                if waiting:
                    after[square] = waiting.pop(0)
                if waiting and waiting[0] == after[square]:
                    after[square] += waiting.pop(0)
                    points += after[square]
        return after, points

    def steps(self, random):
        while True:
            yield from random.choices(list(ARROWS), k=8)
            yield from ["undo"] * random.randint(0, 3)

    async def open(self, ui):
        await ui.goto("?board=" + ",".join(map(str, OPENING)))

    async def take(self, ui, step):
        if step == "undo":
            await ui.click_if_visible("undo")
            if self.past:
                self.tiles, self.score = self.past.pop()
            return
        await ui.press(step)
        after, points = self.slide(step)
        if after == self.tiles:
            return
        self.past.append((self.tiles, self.score))
        self.score += points
        self.best = max(self.best, self.score)
        free = [square for square, tile in enumerate(after) if not tile]
        allowed = [[*after[:square], new, *after[square + 1 :]] for square in free for new in (2, 4)]
        self.tiles = await tiles(ui).satisfies(allowed.__contains__, f"{after} with one new 2 or 4")
        self.arrivals.append([bool(self.tiles[square]) for square in free])

    async def expect_shown(self, ui):
        await tiles(ui).equals(self.tiles)
        await ui.number("score").equals(self.score)
        await ui.number("best").equals(self.best)
        if all(self.slide(key)[0] == self.tiles for key in ARROWS):
            await ui.text("status").equals("Game over")
        else:
            await ui.text("status").equals("You win" if max(self.tiles) >= 2048 else "Playing")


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
    await expect_laid_out(ui, "tile")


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
    """Tiles of 2048 and more win, even on an opening board, and still merge, unless no move is left."""
    await ui.text("status").equals("You win")
    await ui.press("ArrowLeft", "ArrowUp")
    await ui.numbers("tile").equals([4096])
    await ui.number("score").equals(6144)
    await ui.text("status").equals("You win")
    await ui.goto("?board=2048,4,2,4,4,2,4,2,2,4,2,4,4,2,4,2")
    await ui.text("status").equals("Game over")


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
    """The best score outlasts Undo, a poorer move, a new game and a reload."""
    await ui.press("ArrowLeft")
    await ui.click("undo")
    await ui.press("ArrowUp")
    await ui.number("score").equals(0)
    await ui.number("best").equals(16)
    await ui.click("new-game")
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
    await ui.drag("board", by=(0, 35))
    await ui.drag("board", by=(-130, 45))
    await board(ui).equals([EMPTY, "4 4 . .", EMPTY, EMPTY])
    await ui.drag("board", by=(30, -90))
    await board(ui).equals(["4 4 . .", EMPTY, EMPTY, EMPTY])
    await ui.drag("board", by=(45, 0))
    await ui.drag("board", by=(0, 45))
    await board(ui).equals([EMPTY, EMPTY, EMPTY, ". . . 8"])


@check
async def new_tiles_are_random(ui):
    """A game opens with two tiles on random squares, and about one tile in ten is a 4."""
    squares, numbers = set(), []
    # With 100 tiles, chance alone breaks these bounds less than once in 30,000 times.
    for _ in range(50):
        opening = {square: tile for square, tile in enumerate(await tiles(ui)) if tile}
        expect(sorted(opening.values()), "the opening tiles").one_of([2, 2], [2, 4], [4, 4])
        squares.update(opening)
        numbers += opening.values()
        await ui.click("new-game")
    expect(len(squares), "the squares used in 50 openings").at_least(13)
    expect(numbers.count(4), "the 4s among 100 tiles").between(1, 26)


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 60 moves and undos the board, scores and status follow the rules, and new tiles land anywhere."""
    game = await play_against(ui, Game, steps=60)
    for end, name in [(0, "first"), (-1, "last")]:
        expect(
            all(free[end] for free in game.arrivals), f"whether new tiles always took the {name} free square"
        ).is_false()
