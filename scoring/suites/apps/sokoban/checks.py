from typing import NamedTuple

from scoring.browser.boards import ARROWS, expect_different_looks, expect_laid_out, moved, squares_of
from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against

LEVEL = "--w--g/-c-cg-/g-kC-w/-c--c-/w-g---"
SQUARES = squares_of(LEVEL)


def level(ui, rows, cols):
    return ui.grid("cell", rows, cols, "data-state").map(lambda lines: "/".join(lines).replace(" ", ""))


async def shows(ui, wanted, moves, pushes):
    rows = wanted.split("/")
    await level(ui, len(rows), len(rows[0])).equals(wanted)
    await ui.number("moves").equals(moves)
    await ui.number("pushes").equals(pushes)


def cell(row, col):
    return hook("cell", row=row, col=col)


def holding(letters):
    return frozenset(square for square, letter in SQUARES.items() if letter in letters)


FLOOR, GOALS = holding("-gcCkK"), holding("gCK")


class Position(NamedTuple):
    keeper: tuple[int, int] = min(holding("kK"))
    crates: frozenset = holding("cC")
    moves: int = 0
    pushes: int = 0

    def stepped(self, way):
        keeper = moved(self.keeper, way)
        behind = moved(keeper, way)
        if keeper in FLOOR - self.crates:
            return self._replace(keeper=keeper, moves=self.moves + 1)
        if keeper in self.crates and behind in FLOOR - self.crates:
            return Position(keeper, self.crates ^ {keeper, behind}, self.moves + 1, self.pushes + 1)
        return self

    def walked(self, end):
        reached = {self.keeper}
        for steps in range(len(FLOOR)):
            if end in reached:
                return self._replace(keeper=end, moves=self.moves + steps)
            reached |= {moved(square, way) for square in reached for way in ARROWS.values()} & (FLOOR - self.crates)
        return self

    def letter(self, square):
        thing = "k" if square == self.keeper else "c" if square in self.crates else ""
        if square in GOALS:
            return thing.upper() or "g"
        return thing or ("-" if square in FLOOR else "w")

    def stuck(self):
        def walled(crate, *keys):
            return any(moved(crate, ARROWS[key]) not in FLOOR for key in keys)

        loose = sorted(self.crates - GOALS)
        return [at for at in loose if walled(at, "ArrowLeft", "ArrowRight") and walled(at, "ArrowUp", "ArrowDown")]


class Game(Rules):
    """Steps are keys, "click ROW COL" and the buttons' hooks. They never come near to solving the level."""

    def __init__(self):
        self.now, self.past, self.future = Position(), [], []

    def steps(self, random):
        while True:
            for _ in range(4):
                yield from random.choices(list(ARROWS), k=4)
                yield "click {} {}".format(*random.choice(list(SQUARES)))
                yield from random.choices(["z", "undo"], k=random.randint(0, 2))
                yield from random.choices(["y", "redo"], k=random.randint(0, 2))
            yield from ["z", "restart", "y", "z"]

    async def open(self, ui):
        await ui.goto(f"?level={LEVEL}")

    async def take(self, ui, step):
        after = self.now
        if step in ARROWS:
            await ui.press(step)
            after = self.now.stepped(ARROWS[step])
        elif step.startswith("click"):
            square = tuple(map(int, step.split()[1:]))
            await ui.click(cell(*square))
            after = self.now.walked(square)
        else:
            await (ui.press(step) if step in ("y", "z") else ui.click_if_visible(step))
        if after != self.now:
            self.past, self.now, self.future = [*self.past, self.now], after, []
        elif step in ("z", "undo") and self.past:
            self.future.append(self.now)
            self.now = self.past.pop()
        elif step in ("y", "redo") and self.future:
            self.past.append(self.now)
            self.now = self.future.pop()
        elif step == "restart":
            self.__init__()

    async def expect_shown(self, ui):
        rows = ["".join(self.now.letter((row, col)) for col in range(6)) for row in range(5)]
        await shows(ui, "/".join(rows), self.now.moves, self.now.pushes)
        stuck = await ui.places(hook("cell", stuck=True)).equals(self.now.stuck())
        await ui.text("status").equals("Stuck" if stuck else "Playing")


@scene
async def first_push(ui):
    await ui.press("ArrowLeft", "ArrowUp")


@check(critical=True)
async def pushes_and_never_pulls(ui):
    """In the default level the keeper pushes a crate, visibly, and leaves it behind when stepping back."""
    before = await ui.pixel_in(cell(1, 2))
    await ui.press("ArrowLeft", "ArrowUp", "ArrowDown")
    await shows(ui, "wwwwwww/w-cg--w/w--wc-w/w-k---w/w-gC--w/w-----w/wwwwwww", moves=3, pushes=1)
    await ui.pixel_in(cell(1, 2)).differs_from(before)
    await expect_laid_out(ui, "cell")
    letters = {"wall": "w", "floor": "-", "goal": "g", "crate": "c", "keeper": "k"}
    await expect_different_looks(ui, {name: hook("cell", state=letter) for name, letter in letters.items()})


@check(critical=True, query="?level=-w---/-c--g/-kcc-/-w-gg")
async def blocked_pushes_do_not_count(ui):
    """A wall, a crate against a wall and two crates in a line all stop the keeper."""
    await ui.press("ArrowDown", "ArrowUp", "ArrowRight", "ArrowLeft")
    await shows(ui, "-w---/-c--g/k-cc-/-w-gg", moves=1, pushes=0)


@check(query="?level=---g/-kc-/----")
async def the_edge_is_a_wall(ui):
    """Neither a crate nor the keeper leaves an unwalled level, wraps around it or passes the end of a short row."""
    await ui.press("ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown")
    await shows(ui, "---g/---c/--k-", moves=2, pushes=1)
    await ui.goto("?level=--cg/-k/----")
    await ui.press("ArrowRight", "ArrowDown")
    await ui.places(hook("cell", state="k")).equals([(2, 1)])


@check(query="?level=KC--/--c-/----")
async def goals_survive_being_covered(ui):
    """Goals reappear when the keeper or a crate moves off them."""
    await ui.press("ArrowRight")
    await shows(ui, "gKc-/--c-/----", moves=1, pushes=1)
    await ui.press("ArrowDown")
    await shows(ui, "ggc-/-kc-/----", moves=2, pushes=1)


@check(critical=True, query="?level=-kc--g-")
async def undo_restores_crates_and_counts(ui):
    """Undo takes back pushes and moves one by one, and passes over a blocked attempt."""
    await ui.press("ArrowRight", "ArrowLeft", "ArrowUp", "z")
    await shows(ui, "--kc-g-", moves=1, pushes=1)
    await ui.click("undo")
    await ui.press("z")
    await shows(ui, "-kc--g-", moves=0, pushes=0)


@check(query="?level=-kc--g-")
async def redo_lasts_until_a_new_move(ui):
    """Redo survives a blocked attempt, but not a new move."""
    await ui.press("ArrowRight", "ArrowRight", "z", "z", "ArrowUp")
    await ui.click("redo")
    await shows(ui, "--kc-g-", moves=1, pushes=1)
    await ui.press("ArrowLeft", "y")
    await shows(ui, "-k-c-g-", moves=2, pushes=1)


@check(query="?level=kc--/-w-g/----")
async def a_click_walks_around_crates(ui):
    """A click takes the shortest way round, counts its steps, and is undone as one."""
    await ui.click(cell(0, 2))
    await shows(ui, "-ck-/-w-g/----", moves=6, pushes=0)
    await ui.press("z")
    await shows(ui, "kc--/-w-g/----", moves=0, pushes=0)


@check(query="?level=-kc-g/wwwww")
async def impossible_walks_do_nothing(ui):
    """Clicks beyond a crate, on a crate, on a wall and on the keeper leave nothing to undo."""
    await ui.click(cell(0, 0))
    for place in [(0, 3), (0, 2), (1, 0), (0, 0)]:
        await ui.click(cell(*place))
    await shows(ui, "k-c-g/wwwww", moves=1, pushes=0)
    await ui.press("z")
    await shows(ui, "-kc-g/wwwww", moves=0, pushes=0)


@check(query="?level=C--w-/kc--w/g----")
async def cornered_crates_are_stuck(ui):
    """A crate in any corner is visibly stuck unless on a goal; the keeper moves on, and Undo frees it."""
    await ui.press("ArrowRight")
    await ui.text("status").equals("Playing")
    await ui.press("ArrowRight", "ArrowDown")
    await ui.text("status").equals("Stuck")
    await ui.places(hook("cell", stuck=True)).equals([(1, 3)])
    await ui.number("moves").equals(3)
    marked = await ui.picture(cell(1, 3))
    await ui.press("z", "z")
    await ui.text("status").equals("Playing")
    await ui.goto("?level=C----/---cw/g--k-")
    await ui.picture(cell(1, 3)).differs_from(marked)
    await ui.goto("?level=c-c/gkg/g-g/c-c")
    await ui.places(hook("cell", stuck=True)).equals([(0, 0), (0, 2), (3, 0), (3, 2)])


@check(query="?level=gkcg-")
async def solving_stops_the_keeper(ui):
    """With every crate on a goal the keeper stops, but Undo works, and so does Restart, which forgets the history."""
    await ui.press("ArrowRight", "ArrowRight")
    await ui.click(cell(0, 0))
    await ui.text("status").equals("Solved")
    await shows(ui, "g-kC-", moves=1, pushes=1)
    await ui.click("undo")
    await ui.text("status").equals("Playing")
    await ui.press("y")
    await ui.text("status").equals("Solved")
    await ui.click("restart")
    await ui.press("z", "y", "ArrowLeft")
    await shows(ui, "K-cg-", moves=1, pushes=0)


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 90 moves, walks, undos, redos and restarts, the level, counts and stuck crates follow the rules."""
    await play_against(ui, Game, steps=90, seed=2)
