from scoring.browser.checks import check, hook, scene

CONFLICT = hook("cell", conflict=True)
SELECTED = hook("cell", selected=True)
ONE_LEFT = "?puzzle=034678912672195348198342567859761423426853791713924856961537284287419635345286179"


def cell(row, col):
    return hook("cell", row=row, col=col)


def notes(ui, row, col):
    return ui.texts(cell(row, col) / "note").map(lambda digits: "".join(sorted(digits)))


async def write(ui, row, col, *keys):
    await ui.click(cell(row, col))
    await ui.press(*keys)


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
    """A fixed cell can be selected, but not overwritten, cleared or annotated."""
    await write(ui, 0, 0, "1", "Delete", "n", "2")
    await ui.places(SELECTED).equals([(0, 0)])
    await ui.text(cell(0, 0)).equals("5")


@check(critical=True)
async def conflicts_in_row_column_and_box(ui):
    """Both cells of a clash are marked, in a row, a box or a column, until it is gone."""
    await ui.click(cell(0, 2))
    plain = await ui.look(cell(0, 4))
    await ui.press("7")
    await ui.places(CONFLICT).equals([(0, 2), (0, 4)])
    await ui.look(cell(0, 4)).differs_from(plain)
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
    await ui.press("Delete")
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


@check(query=ONE_LEFT)
async def solved_needs_no_conflict(ui):
    """A full grid is solved only with the right digit."""
    await write(ui, 0, 0, "3")
    await ui.text("status").equals("In progress")
    await ui.press("5")
    await ui.text("status").equals("Solved")
