from scoring.browser.boards import ARROWS, expect_laid_out, moved
from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against

CONFLICT = hook("cell", conflict=True)
SELECTED = hook("cell", selected=True)
TODAY = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
CORNER_LEFT = "534678912672195348198342567859761423426850000713920000961530000287410005345280000"
SQUARES = [(row, col) for row in range(9) for col in range(9)]
ONE_LEFT = "?puzzle=034678912672195348198342567859761423426853791713924856961537284287419635345286179"


def cell(row, col):
    return hook("cell", row=row, col=col)


def notes(ui, row, col):
    return ui.texts(cell(row, col) / "note").map(lambda digits: "".join(sorted(digits)))


async def write(ui, row, col, *keys):
    await ui.click(cell(row, col))
    await ui.press(*keys)


def values(ui):
    return ui.grid("cell", 9, 9, "data-value").map(lambda rows: "".join(rows).replace(" ", "").replace(".", "0"))


def peers(square):
    def units(row, col):
        return {("row", row), ("column", col), ("box", row // 3, col // 3)}

    return [other for other in SQUARES if other != square and units(*other) & units(*square)]


PEERS = {square: peers(square) for square in SQUARES}


class Game(Rules):
    """Steps are keys, "cell ROW COL", "digit N", and the hooks of the other buttons. An empty cell holds "0"."""

    def __init__(self):
        self.digits = dict(zip(SQUARES, CORNER_LEFT, strict=True))
        self.fixed = {square for square in SQUARES if self.digits[square] != "0"}
        self.notes, self.past, self.selected, self.noting = set(), [], (7, 7), False

    def seen_from(self, square):
        return {self.digits[peer] for peer in PEERS[square]} - {"0"}

    def change(self, digits, notes):
        if (digits, notes) != (self.digits, self.notes):
            self.past.append((self.digits, self.notes))
            self.digits, self.notes = digits, notes

    def enter(self, digit):
        here = self.selected
        if here in self.fixed:
            return
        if digit == "0" or not self.noting:
            gone = {note for note in self.notes if note[0] == here} | {(peer, digit) for peer in PEERS[here]}
            self.change(self.digits | {here: digit}, self.notes - gone)
        elif self.digits[here] == "0":
            self.change(self.digits, self.notes ^ {(here, digit)})

    def is_open_question(self, digit):
        """The brief does not settle clearing a digit in notes mode, or writing it again when peers have noted it."""
        held = self.digits[self.selected]
        if self.noting:
            return digit == "0" != held
        return digit == held and any((peer, digit) in self.notes for peer in PEERS[self.selected])

    def steps(self, random):
        while True:
            row, col = random.randint(6, 8), random.randint(5, 8)
            yield random.choice([*ARROWS, "ArrowDown", "ArrowRight", f"cell {row} {col}"])
            yield from random.choices([*"1279", "digit 2", "digit 7", "Backspace", "Delete"], k=2)
            yield random.choice(["n", "notes", "fill-notes", "undo", "Control+z"])

    async def open(self, ui):
        await ui.goto(f"?puzzle={CORNER_LEFT}")
        await ui.click(cell(*self.selected))

    async def take(self, ui, step):
        action, *numbers = step.split()
        if action == "cell":
            self.selected = tuple(map(int, numbers))
            await ui.click(cell(*self.selected))
        elif step in ARROWS:
            await ui.press(step)
            if (square := moved(self.selected, ARROWS[step])) in SQUARES:
                self.selected = square
        elif step in ("n", "notes"):
            await (ui.press(step) if step == "n" else ui.click(step))
            self.noting = not self.noting
        elif step == "fill-notes":
            await ui.click(step)
            empty = [square for square in SQUARES if self.digits[square] == "0"]
            self.change(self.digits, {(at, digit) for at in empty for digit in set("123456789") - self.seen_from(at)})
        elif step in ("undo", "Control+z"):
            await (ui.click_if_visible(step) if step == "undo" else ui.press(step))
            if self.past:
                self.digits, self.notes = self.past.pop()
            # Undo may take the selection to the cell that it changes.
            if await ui.places(SELECTED) != [self.selected]:
                await ui.click(cell(*self.selected))
        elif not self.is_open_question(digit := step[-1] if step[-1].isdigit() else "0"):
            await (ui.click(hook("digit", digit=digit)) if numbers else ui.press(step))
            self.enter(digit)

    async def expect_shown(self, ui):
        await values(ui).equals("".join(self.digits.values()))
        await ui.places(SELECTED).equals([self.selected])
        await ui.places(CONFLICT).equals(
            [square for square in SQUARES if self.digits[square] in self.seen_from(square)]
        )
        await ui.texts("note").same_items([digit for _, digit in self.notes])
        await notes(ui, *self.selected).equals(
            "".join(sorted(digit for at, digit in self.notes if at == self.selected))
        )
        await ui.checked("notes").equals(self.noting)


@scene
async def pencilled(ui):
    await ui.click("fill-notes")
    await write(ui, 4, 4, "5")


@check(critical=True)
async def writes_replaces_and_clears(ui):
    """Keys and digit buttons write in the selected cell, and Backspace clears it."""
    await write(ui, 0, 2, "4")
    await ui.text(cell(0, 2)).equals("4")
    await ui.click(hook("digit", digit=2))
    await ui.text(cell(0, 2)).equals("2")
    await ui.press("Backspace", "0", "x")
    await ui.text(cell(0, 2)).equals("")
    await ui.attr(cell(0, 2), "data-value").equals("")


@check(critical=True)
async def fixed_cells_never_change(ui):
    """Today's digits are given, and their cells can be selected, but not overwritten, cleared or annotated."""
    await values(ui).equals(TODAY)
    await expect_laid_out(ui, "cell")
    await write(ui, 0, 0, "1", "Delete", "n", "2")
    await ui.places(SELECTED).equals([(0, 0)])
    await ui.text(cell(0, 0)).equals("5")
    await ui.count("note").equals(0)


@check(critical=True)
async def conflicts_in_row_column_and_box(ui):
    """Both cells of a clash are marked, in a row, a box or a column, until it is gone."""
    await ui.click(cell(0, 2))
    plain = await ui.picture(cell(0, 4))
    await ui.press("7")
    await ui.places(CONFLICT).equals([(0, 2), (0, 4)])
    await ui.picture(cell(0, 4)).differs_from(plain)
    await ui.press("6")
    await ui.places(CONFLICT).equals([(0, 2), (1, 0)])
    await write(ui, 2, 0, "4")
    await ui.places(CONFLICT).equals([(0, 2), (1, 0), (2, 0), (4, 0)])
    await ui.press("Delete")
    await ui.places(CONFLICT).equals([(0, 2), (1, 0)])


@check
async def notes_toggle(ui):
    """Notes come and go one by one, never conflict, and give way to a digit for good."""
    await write(ui, 0, 2, "n", "5", "1", "2", "1")
    await ui.checked("notes").is_true()
    await notes(ui, 0, 2).equals("25")
    await ui.count(CONFLICT).equals(0)
    await ui.click("notes")
    await ui.press("4", "n", "1")
    await ui.text(cell(0, 2)).equals("4")
    await ui.press("n", "Delete")
    await ui.text(cell(0, 2)).equals("")


@check
async def fill_notes_lists_the_candidates(ui):
    """Fill notes replaces old notes with the digits that no peer holds, the player's included."""
    await write(ui, 0, 3, "2")
    await write(ui, 0, 2, "n", "9")
    await ui.click("fill-notes")
    await notes(ui, 0, 2).equals("14")
    await notes(ui, 4, 4).equals("5")
    await notes(ui, 8, 0).equals("123")
    await ui.text(cell(0, 3)).equals("2")


@check
async def a_digit_clears_its_peers_notes(ui):
    """A written 2 leaves the notes of its row, column and box only, and clearing it brings none back."""
    await ui.click("fill-notes")
    await write(ui, 0, 2, "2", "Delete")
    for place, digits in [((0, 3), "6"), ((4, 2), "569"), ((1, 1), "47"), ((8, 0), "123")]:
        await notes(ui, *place).equals(digits)


@check
async def undo_restores_notes(ui):
    """One Undo takes back a digit with all that it did to notes, and the next takes back Fill notes."""
    await ui.click("fill-notes")
    await write(ui, 0, 2, "2", "Control+z")
    await notes(ui, 0, 2).equals("124")
    await notes(ui, 1, 1).equals("247")
    await ui.click("undo")
    await ui.count("note").equals(0)


@check
async def undo_skips_what_changed_nothing(ui):
    """Repeating a digit, typing on a fixed cell and clearing an empty one are not steps."""
    await write(ui, 0, 2, "1", "4", "4", "ArrowLeft", "9", "ArrowDown", "Delete")
    await ui.click("undo")
    await ui.text(cell(0, 2)).equals("1")


@check
async def arrows_move_the_selection(ui):
    """The selection crosses fixed cells and stops at the edges."""
    await write(ui, 0, 8, "ArrowRight", "ArrowUp")
    await ui.places(SELECTED).equals([(0, 8)])
    await ui.press("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft", "5")
    await ui.places(SELECTED).equals([(2, 6)])
    await ui.text(cell(2, 6)).equals("5")
    await write(ui, 8, 0, "ArrowLeft", "ArrowDown")
    await ui.places(SELECTED).equals([(8, 0)])


@check(query=ONE_LEFT)
async def solved_needs_no_conflict(ui):
    """A full grid is solved only with the right digit, which looks different from the same digit when given."""
    await write(ui, 0, 0, "3")
    await ui.text("status").equals("In progress")
    await ui.press("5")
    await ui.text("status").equals("Solved")
    await ui.click(cell(8, 8))
    written = await ui.picture(cell(0, 0))
    await ui.goto(ONE_LEFT.replace("=0", "=5")[:-1] + "0")
    await ui.click(cell(8, 8))
    await ui.text("status").equals("In progress")
    await ui.press("9")
    await ui.picture(cell(0, 0)).differs_from(written)


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 70 keys and clicks, the digits, notes, conflicts, selection and Undo follow the rules."""
    await play_against(ui, Game, steps=70, seed=2)
