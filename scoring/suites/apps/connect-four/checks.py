from scoring.browser.boards import expect_laid_out
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

WINNING = hook("cell", winning=True)
RIVAL = {"red": "yellow", "yellow": "red"}
FOURS = [
    [(row + far * down, col + far * across) for far in range(4)]
    for row in range(6)
    for col in range(7)
    for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
]


def discs(ui, colour):
    return ui.places(hook("cell", disc=colour))


async def drop(ui, *columns):
    """Columns count from 1 here, as they do in the address."""
    for column in columns:
        await ui.click(hook("column", col=column - 1))


async def hints(ui):
    return {hint: await ui.attrs(hook("column", hint=hint), "data-col") for hint in ["win", "block", "trap"]}


def winning(board):
    lines = [four for four in FOURS if {board.get(slot) for slot in four} in ({"red"}, {"yellow"})]
    return sorted({slot for line in lines for slot in line})


class Game(Rules):
    """Steps are "key N", "click N", "undo", "new-game" and "coach"."""

    def __init__(self):
        self.board, self.starter, self.coached = {}, "red", False
        self.wins = {"red": 0, "yellow": 0}

    @property
    def player(self):
        return RIVAL[self.starter] if len(self.board) % 2 else self.starter

    def free_row(self, col):
        return 5 - sum(slot[1] == col for slot in self.board)

    def hint(self, col):
        row, rival = self.free_row(col), RIVAL[self.player]
        if not self.coached or row < 0 or winning(self.board):
            return "none"
        trials = {"win": {(row, col): self.player}, "block": {(row, col): rival}}
        if row:
            trials["trap"] = {(row - 1, col): rival}
        return next((hint for hint, disc in trials.items() if winning(self.board | disc)), "none")

    def steps(self, random):
        """The middle columns are favoured, so that they fill up and make threats."""
        yield "coach"
        while True:
            over = bool(winning(self.board))
            yield f"{random.choice(['key', 'key', 'click'])} {random.choices(range(1, 8), [1, 2, 4, 6, 4, 2, 1])[0]}"
            if over:
                yield from random.choice([["undo"], ["undo", "undo"], ["new-game", "undo"]])
            elif random.random() < 0.06 or not self.coached:
                yield "coach"

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        action, _, column = step.partition(" ")
        if action == "key":
            await ui.press(column)
        else:
            await ui.click_if_visible(hook("column", col=int(column) - 1) if column else action)
        if action == "coach":
            self.coached = not self.coached
        elif action == "new-game":
            self.board, self.starter = {}, RIVAL[self.starter]
        elif action == "undo" and self.board:
            self.wins[RIVAL[self.player]] -= bool(winning(self.board))
            self.board.popitem()
        elif column and not winning(self.board) and (row := self.free_row(int(column) - 1)) >= 0:
            self.board[row, int(column) - 1] = self.player
            self.wins[RIVAL[self.player]] += bool(winning(self.board))

    async def expect_shown(self, ui):
        rows = [" ".join(self.board.get((row, col), "empty") for col in range(7)) for row in range(6)]
        await ui.grid("cell", 6, 7, "data-disc").equals(rows)
        marked = await ui.places(WINNING).equals(winning(self.board))
        status = f"{RIVAL[self.player]} wins" if marked else f"{self.player} to play"
        await ui.text("status").equals(status.capitalize())
        await ui.attrs("column", "data-hint", hidden=True).equals([self.hint(col) for col in range(7)])
        for colour, wins in self.wins.items():
            await ui.number(f"{colour}-wins").equals(wins)


@scene(query="?moves=41537156314")
async def coached(ui):
    await ui.click("coach")


@check(critical=True)
async def discs_stack_in_turn(ui):
    """Discs fall to the lowest free slot and show in red and yellow by turns."""
    await drop(ui, 4, 4, 1)
    await discs(ui, "red").equals([(5, 0), (5, 3)])
    await discs(ui, "yellow").equals([(4, 3)])
    await ui.text("status").equals("Yellow to play")
    red, yellow = [await ui.center(hook("cell", row=row, col=3)) for row in (5, 4)]
    expect(yellow.y, "the height on screen of the second disc").below(red.y)
    red, yellow = [await ui.pixel_in(hook("cell", row=row, col=3), at=(0.3, 0.5)) for row in (5, 4)]
    expect(red.hue, "the hue of a red disc").near_angle(0, 28)
    expect(yellow.hue, "the hue of a yellow disc").near_angle(50, 20)
    await expect_laid_out(ui, "cell")


@check(query="?moves=222222")
async def a_full_column_costs_no_turn(ui):
    """A full column refuses the mouse, its key and the address, and the same player goes on."""
    await ui.click_if_visible(hook("column", col=1))
    await ui.text("status").equals("Red to play")
    await ui.press("2", "7")
    await discs(ui, "red").equals([(1, 1), (3, 1), (5, 1), (5, 6)])
    await ui.goto("?moves=2222222343434345")
    await discs(ui, "red").equals([(1, 1), (2, 2), (3, 1), (3, 2), (4, 2), (5, 1), (5, 2)])
    await ui.count(hook("cell", disc="empty")).equals(29)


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
    """All five discs of a long line are visibly marked, and so are two lines made by one disc."""
    plain = await ui.picture(hook("cell", row=5, col=2))
    await drop(ui, 6)
    await ui.picture(hook("cell", row=5, col=2)).differs_from(plain)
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
    """A column that wins for either player is visibly hinted as a win."""
    column = ui.picture(hook("column", col=3), margin=12)
    plain = await column
    await ui.click("coach")
    expect(await hints(ui), "the hinted columns").equals({"win": ["3"], "block": [], "trap": []})
    await column.differs_from(plain)


@check
async def plays_by_keyboard(ui):
    """Enter works a column's control, 1 to 7 drop discs, and other digits do nothing."""
    await ui.focus(hook("column", col=2))
    await ui.press("Enter", "8", "0", "1", "7")
    await discs(ui, "red").equals([(5, 2), (5, 6)])
    await discs(ui, "yellow").equals([(5, 0)])


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 90 discs, undos and new games, the board, marks, hints, tally and status follow the rules."""
    await play_against(ui, Game, steps=90)
