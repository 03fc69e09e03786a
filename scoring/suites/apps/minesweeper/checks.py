from scoring.browser.boards import AROUND, expect_laid_out, moved, squares_of, walk_the_edges
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

FIELD = "?field=...../...../...x./x..../.x..."
CORNERS = "?field=x.x./..../..../...x"
LESSON = "x....x/....../.xx.../.x...x/...x.."


def cell(row, col):
    return hook("cell", row=row, col=col)


def having(ui, state):
    return ui.places(hook("cell", state=state))


def mines_around(square, mines):
    return sum(moved(square, by) in mines for by in AROUND)


async def expect_numbers(ui, opened, mines, rows, cols):
    counts = {square: mines_around(square, mines) for square in opened}
    lines = [" ".join(str(counts.get((row, col)) or ".") for col in range(cols)) for row in range(rows)]
    await ui.grid(hook("cell", state="open"), rows, cols).equals(lines)


class Game(Rules):
    """Steps are "click ROW COL", "flag ROW COL" and "new-game"."""

    mines = frozenset(square for square, letter in squares_of(LESSON).items() if letter == "x")

    def __init__(self):
        self.states, self.status = dict.fromkeys(squares_of(LESSON), "hidden"), "Playing"

    def having(self, state, among=None):
        return [square for square in among or self.states if self.states.get(square) == state]

    def around(self, square, state):
        return self.having(state, [moved(square, by) for by in AROUND])

    def uncover(self, square):
        self.states[square] = "exploded" if square in self.mines else "open"
        if square not in self.mines and not mines_around(square, self.mines):
            for other in self.around(square, "hidden"):
                self.uncover(other)

    def click(self, square):
        if self.states[square] == "hidden":
            self.uncover(square)
        elif self.states[square] == "open" and len(self.around(square, "flagged")) == mines_around(square, self.mines):
            for other in self.around(square, "hidden"):
                self.uncover(other)
        if self.having("exploded"):
            self.status = "You lose"
            self.states |= dict.fromkeys(self.having("hidden", self.mines), "mine")
            self.states |= dict.fromkeys(set(self.having("flagged")) - self.mines, "wrong")
        elif len(self.having("open")) + len(self.mines) == len(self.states):
            self.status = "You win"
            self.states |= dict.fromkeys(self.mines, "flagged")

    def steps(self, random):
        """Mostly sound play, since random clicks would lose at once."""
        squares = list(self.states)
        while True:
            while self.status == "Playing":
                row, col = square = random.choice([*self.having("hidden"), *self.having("flagged"), *squares[::3]])
                flags = (square in self.mines) == (self.states[square] == "hidden") and self.states[square] != "open"
                yield f"{'flag' if flags != (random.random() < 0.15) else 'click'} {row} {col}"
                numbers = [square for square in self.having("open") if self.around(square, "flagged")]
                if numbers and random.random() < 0.4:
                    yield "click {} {}".format(*random.choice(numbers))
            for action in "click", "flag":
                yield "{} {} {}".format(action, *random.choice(self.having("hidden") or squares))
            yield "new-game"

    async def open(self, ui):
        await ui.goto(f"?field={LESSON}")

    async def take(self, ui, step):
        action, *place = step.split()
        square = tuple(map(int, place))
        if action == "new-game":
            await ui.click("new-game")
            self.__init__()
        elif action == "flag":
            await ui.right_click(cell(*square))
            if self.status == "Playing" and self.states[square] != "open":
                self.states[square] = "flagged" if self.states[square] == "hidden" else "hidden"
        # The brief does not say whether an open cell without a number clears around itself.
        elif self.states[square] != "open" or mines_around(square, self.mines):
            await ui.click(cell(*square))
            if self.status == "Playing":
                self.click(square)

    async def expect_shown(self, ui):
        states = [" ".join(self.states[row, col] for col in range(6)) for row in range(5)]
        await ui.grid("cell", 5, 6, "data-state").equals(states)
        await expect_numbers(ui, self.having("open"), self.mines, 5, 6)
        await ui.text("status").equals(self.status)
        if not self.having("wrong"):
            await ui.number("mines-left").equals(len(self.mines) - len(self.having("flagged")))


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
    await expect_laid_out(ui, "cell")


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
    """A loss shows the mines, keeps correct flags, gives each state a look and freezes the field until New game."""
    await ui.right_click(cell(3, 0))
    await ui.right_click(cell(0, 4))
    await ui.click(cell(2, 3))
    await ui.click(cell(0, 0))
    for state, places in [("exploded", [(2, 3)]), ("mine", [(4, 1)]), ("flagged", [(3, 0)]), ("open", [])]:
        await having(ui, state).equals(places)
    await ui.lookalikes("cell", "data-state").equals([])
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
    """Random games have ten mines in different places, true numbers, and no mine at or beside the first cell."""
    await ui.count("cell").equals(81)
    await ui.number("mines-left").equals(10)
    fields = set()
    for first in [(4, 4), (4, 4), (1, 7), (7, 1)]:
        await ui.click(cell(*first))
        await having(ui, "open").contains(first, *[moved(first, by) for by in AROUND])
        while await ui.text("status") == "Playing":
            square = (await having(ui, "hidden"))[0]
            await ui.click(cell(*square))
            await having(ui, "hidden").lacks(square)
        mines = frozenset([square for state in ["exploded", "mine", "flagged"] for square in await having(ui, state)])
        expect(len(mines), "the number of mines").equals(10)
        await expect_numbers(ui, await having(ui, "open"), mines, 9, 9)
        fields.add(mines)
        await ui.click("new-game")
    expect(len(fields), "the different fields in four games").equals(4)


@check(query="?field=x../..x")
async def plays_by_keyboard(ui):
    """Arrows move the focus over any cell and stop at the edges; F flags, and Enter opens or clears around a number."""
    await ui.tab_to("cell")
    await walk_the_edges(ui, cell, 2, 3)
    await ui.press("f", "ArrowRight", "Enter", "ArrowDown", "Enter")
    await ui.grid("cell", 2, 3, "data-state").equals(["flagged open hidden", "hidden open hidden"])
    await ui.focused(cell(1, 1)).is_true()
    await ui.press("ArrowRight", "f", "ArrowLeft", "Enter")
    await ui.text("status").equals("You win")


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 80 clicks, flags and new games, the cells, numbers, counter and status follow the rules."""
    await play_against(ui, Game, steps=80, seed=2)
