from scoring.browser.boards import AROUND, expect_laid_out, moved, squares_of, walk_the_edges
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

LEGAL = hook("cell", legal=True)
SQUARES = [(row, col) for row in range(8) for col in range(8)]
CORNERS = [(0, 0), (0, 7), (7, 0), (7, 7)]
RIVAL = {"black": "white", "white": "black"}
ENDGAME = "--bbbb--/--bbwb-w/wwbwbbww/-wbbwbbw/wwwbbwbw/-wbwbbww/--wbww--/-wwwb-b-"


def cell(row, col):
    return hook("cell", row=row, col=col)


def discs(ui, colour):
    return ui.places(hook("cell", disc=colour))


class Game(Rules):
    """Steps are "ROW COL", "undo" and "computer". Each takes 250 ms, so two fall within the computer's 600."""

    def __init__(self):
        colours = {"b": "black", "w": "white"}
        self.board = {square: colours[letter] for square, letter in squares_of(ENDGAME).items() if letter != "-"}
        self.turn, self.passed, self.past, self.computer, self.wait = "black", False, [], False, 0

    @property
    def thinking(self):
        return self.computer and self.turn == "white"

    def flips(self, square, colour):
        found = []
        for way in AROUND:
            line = [moved(square, way)]
            while self.board.get(line[-1]) == RIVAL[colour]:
                line.append(moved(line[-1], way))
            if self.board.get(line[-1]) == colour:
                found += line[:-1]
        return found

    def legal(self, colour):
        return [square for square in SQUARES if colour and square not in self.board and self.flips(square, colour)]

    def play(self, square):
        mover = self.turn
        self.past.append((self.board, mover))
        self.board = self.board | dict.fromkeys([square, *self.flips(square, mover)], mover)
        self.turn = next((colour for colour in (RIVAL[mover], mover) if self.legal(colour)), None)
        self.passed, self.wait = self.turn == mover, self.wait + 600

    def undo(self):
        while self.past:
            (self.board, self.turn), self.passed = self.past.pop(), False
            if not self.thinking:
                return

    def steps(self, random):
        while True:
            if not self.turn:
                yield from ["undo"] * 5
            elif (chance := random.random()) < 0.2:
                yield "undo" if chance < 0.07 else "computer"
            else:
                yield "{} {}".format(*random.choice(self.legal(self.turn) if chance < 0.93 else SQUARES))

    async def open(self, ui):
        await ui.goto(f"?board={ENDGAME}")

    async def take(self, ui, step):
        if step == "undo":
            await ui.click_if_visible(step)
            self.undo()
        elif step == "computer":
            await ui.click(step)
            self.computer, self.wait = not self.computer, 600
        else:
            square = tuple(map(int, step.split()))
            await ui.click(cell(*square))
            if square in self.legal(self.turn) and not self.thinking:
                self.wait = 0
                self.play(square)
        await ui.advance(250)
        self.wait -= 250
        if self.thinking and self.wait < 0:
            self.play(
                max(self.legal("white"), key=lambda square: (square in CORNERS, len(self.flips(square, "white"))))
            )

    async def expect_shown(self, ui):
        counts = {}
        for colour in RIVAL:
            held = await discs(ui, colour).equals([square for square in SQUARES if self.board.get(square) == colour])
            counts[colour] = await ui.number(f"{colour}-count").equals(len(held))
        ending = "Draw" if counts["black"] == counts["white"] else f"{max(counts, key=counts.get)} wins"
        await ui.text("status").equals((f"{self.turn} to play" if self.turn else ending).capitalize())
        if self.turn:
            await ui.text("passed").map(bool).equals(self.passed)
        if not self.thinking:
            await ui.places(LEGAL).equals(self.legal(self.turn))


@scene(query="?board=-/--w-b/--wwbb/-bbwbw/--wbww/--wbb-w/---b")
async def mid_game(ui):
    await ui.click(cell(2, 1))


@check(critical=True)
async def opens_with_four_legal_moves(ui):
    """Only the visibly marked squares take a disc, which flips its line and passes the turn."""
    ui.settle_ms = 300
    await ui.click(cell(2, 2))
    await ui.click(cell(3, 3))
    plain = await ui.picture(cell(2, 4))
    await ui.places(LEGAL).equals([(2, 3), (3, 2), (4, 5), (5, 4)])
    await ui.click(cell(2, 3))
    await discs(ui, "white").equals([(4, 4)])
    await ui.places(LEGAL).equals([(2, 2), (2, 4), (4, 2)])
    await ui.text("status").equals("White to play")
    await ui.advance(1000)
    black, white = [await ui.pixel_in(cell(at, at), at=(0.35, 0.5)) for at in (3, 4)]
    expect(black.lightness, "the lightness of the flipped disc").below(white.lightness - 0.2)
    await ui.picture(cell(2, 4)).differs_from(plain)
    await expect_laid_out(ui, "cell")


@check(critical=True, query="?board=b-b-b/-www-/bw-wb/-www-/b-b-b")
async def flips_in_eight_directions(ui):
    """One disc flips lines in all eight directions."""
    await ui.click(cell(2, 2))
    await ui.number("black-count").equals(17)
    await ui.number("white-count").equals(0)
    await ui.text("status").equals("Black wins")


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
    await ui.advance(10_000)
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
    ui.settle_ms = 300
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
    """From 600 ms after the tick, the computer takes a corner, the richest one first, and then the move that flips most."""
    await ui.click("computer")
    await ui.advance(500)
    await ui.number("black-count").equals(4)
    await ui.advance(400)
    await discs(ui, "black").equals([(0, 1), (2, 1), (2, 2)])
    await ui.advance(600)
    await discs(ui, "black").equals([(0, 1)])
    await ui.goto("?board=-bw/-/-/-/-/-/-/----wbb&turn=white")
    if not await ui.checked("computer"):  # A page may remember the setting.
        await ui.click("computer")
    await ui.advance(900)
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
    await ui.tab_to("cell")
    await walk_the_edges(ui, cell, 8, 8)
    await ui.press("ArrowRight", "ArrowRight", "Enter")
    await discs(ui, "black").equals([(0, 0), (0, 1), (0, 2), (7, 5)])


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through an endgame with Undo and the computer going on and off, discs, marks, passes and status follow the rules."""
    await play_against(ui, Game, steps=60)
