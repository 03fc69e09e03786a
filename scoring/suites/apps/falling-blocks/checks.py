from copy import copy

from scoring.browser.boards import expect_laid_out
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

WIDTH, HEIGHT = 10, 16
BOXES = {
    "I": "..../xxxx/..../....",
    "O": "xx/xx",
    "T": ".x./xxx/...",
    "S": ".xx/xx./...",
    "Z": "xx./.xx/...",
    "J": "x../xxx/...",
    "L": "..x/xxx/...",
}
KEY_MS = 100
POINTS = [0, 100, 300, 500, 800]
PIECES = "ZJSLTIO" + "SLJOZTI" * 4


def having(ui, state):
    return ui.places(hook("cell", state=state))


def stack(*rows):
    return "&stack=" + "/".join(rows)


async def tap(ui, *keys):
    """As fast as a quick player."""
    for key in keys:
        await ui.advance(KEY_MS)
        await ui.press(key)


async def play(ui, *keys):
    await ui.click("start")
    await tap(ui, *keys)


class Game(Rules):
    """The brief's rules. Steps are keys, and "wait", which lets a second go by."""

    def __init__(self):
        self.locked, self.queue, self.held, self.may_hold = frozenset(), PIECES, None, True
        self.score = self.lines = 0
        self.bring_in()

    def bring_in(self, name=None):
        if name is None:
            name, self.queue = self.queue[0], self.queue[1:]
        self.name, self.box, self.top, self.left = name, BOXES[name].split("/"), 0, 4 if name == "O" else 3
        self.over, self.age = not self.fits(self.box), 0

    def blocks(self, box, down=0, across=0):
        marks = [(row, col) for row, line in enumerate(box) for col, mark in enumerate(line) if mark == "x"]
        return {(self.top + down + row, self.left + across + col) for row, col in marks}

    def fits(self, box, down=0, across=0):
        blocks = self.blocks(box, down, across)
        return all(row < HEIGHT and 0 <= col < WIDTH for row, col in blocks) and not blocks & self.locked

    def move(self, box, down=0, across=0):
        if fits := self.fits(box, down, across):
            self.box, self.top, self.left = box, self.top + down, self.left + across
        return fits

    def landing(self):
        return self.blocks(self.box, next(down for down in range(HEIGHT) if not self.fits(self.box, down + 1)))

    def lock(self):
        locked = self.locked | self.landing()
        full = [row for row in range(HEIGHT) if all((row, col) in locked for col in range(WIDTH))]
        self.locked = {(row + sum(gone > row for gone in full), col) for row, col in locked if row not in full}
        self.score, self.lines, self.may_hold = self.score + POINTS[len(full)], self.lines + len(full), True
        self.bring_in()

    def press(self, key):
        if key == "ArrowUp":
            turned = ["".join(column) for column in zip(*reversed(self.box), strict=True)]
            any(self.move(turned, 0, kick) for kick in (0, -1, 1, -2, 2))
        elif key == "Space":
            self.lock()
        elif key == "c" and self.may_hold:
            waiting, self.held, self.may_hold = self.held, self.name, False
            self.bring_in(waiting)
        elif key != "c":
            self.move(self.box, *{"ArrowLeft": (0, -1), "ArrowRight": (0, 1), "ArrowDown": (1, 0)}[key])

    def untidiness_after(self, keys):
        trial = copy(self)
        for key in keys:
            trial.press(key)
        holes = sum(row + 1 < HEIGHT and (row + 1, col) not in trial.locked for row, col in trial.locked)
        return 8 * holes + sum(HEIGHT - row for row, _ in trial.locked)

    def steps(self, random):
        """Some idle keys, and then a tidy place for the piece, since random play would never clear a row."""
        shifts = [[key] * count for key in ("ArrowLeft", "ArrowRight") for count in range(6)]
        placings = [[*["ArrowUp"] * turns, *shift, "Space"] for turns in range(4) for shift in shifts]
        while len(self.queue) > 4 and not self.over:
            yield from random.choices(["ArrowUp", "ArrowUp", "ArrowLeft", "ArrowRight", "ArrowDown", "c", "wait"], k=3)
            yield from min(placings, key=self.untidiness_after)

    async def open(self, ui):
        await ui.goto(f"?pieces={PIECES}")
        await ui.text("status").equals("Ready")
        await ui.click("start")

    async def take(self, ui, step):
        if self.over:
            return
        if step != "wait":
            await ui.press(step)
            self.press(step)
        ms = 1000 if step == "wait" else KEY_MS
        # No step ends within 100 ms of a fall, so that a frame's delay cannot matter.
        ms += 100 * ((self.age + ms) % 1000 == 0)
        await ui.advance(ms)
        self.age += ms
        while self.age > 1000 and not self.over:
            age = self.age - 1000
            if not self.move(self.box, 1):
                self.lock()
            self.age = age

    async def expect_shown(self, ui):
        await ui.text("status").equals("Game over" if self.over else "Playing")
        if self.over:
            return
        active = self.blocks(self.box)
        for state, squares in {"active": active, "locked": self.locked, "ghost": self.landing() - active}.items():
            await having(ui, state).equals(sorted(squares))
        await ui.number("score").equals(self.score)
        await ui.number("lines").equals(self.lines)
        await ui.attr("next", "data-piece").equals(self.queue[0])
        if self.held:
            await ui.attr("held", "data-piece").equals(self.held)


@scene(query="?pieces=JSOTL" + stack("x.......xx", "xx.xxx.xxx", "xxxx.xxxxx"))
async def mid_game(ui):
    await play(ui, "ArrowLeft", "ArrowLeft", "Space", "Space", "c", "ArrowRight", "ArrowRight")
    await ui.advance(3500)


@check(critical=True, query="?pieces=TO")
async def falls_a_row_each_second(ui):
    """The piece comes in at the top on Start, falls each second whatever the keys, and has a ghost."""
    await ui.press("ArrowLeft", "c")
    await ui.advance(1500)
    await play(ui)
    await ui.advance(900)
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])
    await ui.press("ArrowDown", "ArrowRight")
    await ui.advance(200)
    await having(ui, "active").equals([(2, 5), (3, 4), (3, 5), (3, 6)])
    await having(ui, "ghost").equals([(14, 5), (15, 4), (15, 5), (15, 6)])
    await ui.attr("next", "data-piece").equals("O")
    await expect_laid_out(ui, "cell")
    await ui.look_alike(hook("cell", state="active"), hook("cell", state="ghost")).is_false()
    await ui.drawn("next").is_true()
    expect(
        (await ui.box("well")).holds(await ui.box(hook("cell", state="ghost")[-1]), 2),
        "whether the ghost is in the well",
    ).is_true()


@check(critical=True, query="?pieces=L")
async def turns_clockwise_in_its_box(ui):
    """L turns clockwise about the centre of its box."""
    await play(ui, "ArrowUp")
    await having(ui, "active").equals([(0, 4), (1, 4), (2, 4), (2, 5)])
    await tap(ui, "ArrowUp")
    await having(ui, "active").equals([(1, 3), (1, 4), (1, 5), (2, 3)])


@check(query="?pieces=I")
async def turns_kick_off_the_walls(ui):
    """An upright I stops at the left wall, and turning there shifts it two columns right."""
    await play(ui, "ArrowUp", *["ArrowLeft"] * 6)
    await having(ui, "active").equals([(0, 0), (1, 0), (2, 0), (3, 0)])
    await tap(ui, "ArrowUp")
    await having(ui, "active").equals([(2, 0), (2, 1), (2, 2), (2, 3)])


@check(query="?pieces=T" + stack(*["....x....."] * 14))
async def kicks_go_left_first_or_not_at_all(ui):
    """A blocked turn tries 1 left, 1 right, 2 left and 2 right in that order; with no room, the piece stays as it was."""
    await play(ui, "ArrowUp")
    await having(ui, "active").equals([(0, 3), (1, 3), (1, 4), (2, 3)])
    await ui.goto("?pieces=T" + stack(*["xxxxxxxxx."] * 14))
    await play(ui, "ArrowUp")
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])
    for blocked, col in [("....xx....", 6), ("....xxx...", 3)]:
        await ui.goto("?pieces=I" + stack(*[blocked] * 13))
        await play(ui, "ArrowUp")
        await having(ui, "active").equals([(row, col) for row in range(4)])


@check(query="?pieces=OT" + stack(*["....x....."] * 13))
async def locks_on_the_next_fall(ui):
    """Down does not lock a resting piece, which can still slide; the next fall does."""
    await play(ui, "ArrowDown", "ArrowDown", "ArrowLeft")
    await having(ui, "active").equals([(1, 3), (1, 4), (2, 3), (2, 4)])
    await ui.advance(200)
    await tap(ui, "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp")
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


@check(critical=True)
async def one_row_scores_100_and_three_500(ui):
    """One row scores 100, and three at once score 500."""
    for rows in 1, 3:
        await ui.goto("?pieces=IO" + stack(*["xxxxx.xxxx"] * rows))
        await play(ui, "ArrowUp", "Space")
        await ui.number("lines").equals(rows)
        await ui.number("score").equals(POINTS[rows])


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 120 moves with all seven pieces, the well, the ghost, the hold and the score follow the rules."""
    await play_against(ui, Game, steps=120)


@check
async def pieces_come_in_random_order(ui):
    """Two games bring their pieces in different orders."""
    orders = []
    for _ in range(2):
        await play(ui)
        order = []
        for _ in range(6):
            order.append(await ui.attr("next", "data-piece").one_of(*BOXES))
            await tap(ui, "Space")
        orders.append(order)
        await ui.goto("/")
    expect(orders[1], "the pieces of a second game").differs_from(orders[0])


@check(query="?pieces=TOSZ")
async def hold_works_once_per_piece(ui):
    """A held piece comes back unturned at the top, and only after another has locked."""
    await play(ui, "ArrowUp", "ArrowLeft", "c", "c")
    await having(ui, "active").equals([(0, 4), (0, 5), (1, 4), (1, 5)])
    await tap(ui, "Space", "c")
    await having(ui, "active").equals([(0, 4), (1, 3), (1, 4), (1, 5)])
    await ui.attr("held", "data-piece").equals("S")
    await ui.attr("next", "data-piece").equals("Z")


@check(query="?pieces=OT" + stack(*["....x....."] * 14))
async def over_when_a_piece_does_not_fit(ui):
    """A blocked entry ends the game, and Start restores the opening stack, pieces, score and empty hold."""
    await play(ui, "Space")
    await ui.advance(2500)
    await ui.text("status").equals("Game over")
    await play(ui)
    await ui.text("status").equals("Playing")
    await having(ui, "active").equals([(0, 4), (0, 5), (1, 4), (1, 5)])
    await having(ui, "locked").equals([(row, 4) for row in range(2, 16)])
    await ui.goto("?pieces=TIOOOOOOO" + stack("xxxxx.xxxx"))
    await play(ui, "c", "ArrowUp", *["Space"] * 7)
    await ui.text("status").equals("Game over")
    await play(ui, "c")
    await having(ui, "active").equals([(1, 3), (1, 4), (1, 5), (1, 6)])
    await ui.attr("next", "data-piece").equals("O")
    await ui.number("score").equals(0)
    await ui.number("lines").equals(0)
