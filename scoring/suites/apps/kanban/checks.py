from scoring.browser.checks import check, hook, scene

TODO = ["Search", "Export", "Billing", "Avatars"]
UPPER, LOWER = (0.5, 0.25), (0.5, 0.75)


def card(title):
    return hook("card", containing=title)


async def holds(ui, **columns):
    for name, titles in columns.items():
        await ui.texts(hook("column", column=name) / "title").equals(titles)


async def drop_in(ui, title, column):
    box = await ui.box(hook("column", column=column))
    await ui.drag(card(title), (box.center.x, box.bottom - 25))


async def shift(ui, title, *arrows):
    await ui.focus(card(title))
    await ui.press(*(f"Shift+Arrow{arrow}" for arrow in arrows))


async def add(ui, title):
    await ui.fill("new-title", title)
    await ui.press("Enter")


@scene
async def one_card_done(ui):
    await shift(ui, "Emails", "Right")


@check(critical=True)
async def drag_between_columns(ui):
    """A card lands before or after the card that it is dropped on, and the counts follow."""
    await ui.drag(card("Export"), card("Charts"), to_at=UPPER)
    await holds(ui, todo=["Search", "Billing", "Avatars"], doing=["Login", "Export", "Charts"])
    await ui.drag(card("Emails"), card("Search"), to_at=LOWER)
    await holds(ui, todo=["Search", "Emails", "Billing", "Avatars"])
    await ui.numbers("count").equals([4, 3, 1, 0])


@check
async def drag_within_a_column(ui):
    """Dragging down and up in one column lands exactly where the card is dropped."""
    await ui.drag(card("Search"), card("Billing"), to_at=UPPER)
    await holds(ui, todo=["Export", "Search", "Billing", "Avatars"])
    await ui.drag(card("Avatars"), card("Export"), to_at=LOWER)
    await holds(ui, todo=["Export", "Avatars", "Search", "Billing"])


@check
async def free_space_and_outside(ui):
    """Free space takes a card at the end, even in an empty column; a drop outside does nothing."""
    await drop_in(ui, "Login", "done")
    await drop_in(ui, "Search", "done")
    await ui.drag(card("Charts"), (3, 3))
    await holds(ui, todo=TODO[1:], doing=["Charts"], done=["Login", "Search"])


@check(critical=True)
async def full_column_refuses_a_drop(ui):
    """A full column refuses a card with a message, and takes it once there is room."""
    await ui.drag(card("Search"), card("Emails"), to_at=UPPER)
    await holds(ui, todo=TODO, review=["Emails", "Backups"])
    await ui.text("message").is_true()
    await drop_in(ui, "Backups", "done")
    await ui.text("message").equals("")
    await ui.drag(card("Search"), card("Emails"), to_at=UPPER)
    await holds(ui, review=["Search", "Emails"])


@check
async def full_column_can_be_reordered(ui):
    """The limit does not stop a move inside the column."""
    await ui.drag(card("Backups"), card("Emails"), to_at=UPPER)
    await holds(ui, review=["Backups", "Emails"])
    await ui.text("message").equals("")


@check(critical=True)
async def keys_move_a_card(ui):
    """Shift and the arrows move a card, stop at the ends, and keep its position and the focus."""
    await shift(ui, "Search", "Up", "Left", "Down", "Right")
    await holds(ui, todo=TODO[1:], doing=["Login", "Search", "Charts"])
    await ui.press("Shift+ArrowDown", "Shift+ArrowDown")
    await holds(ui, doing=["Login", "Charts", "Search"])
    await ui.focused(card("Search")).is_true()


@check
async def keys_pass_over_full_columns(ui):
    """A sideways move skips every full column on its way."""
    await shift(ui, "Avatars", "Right")
    await shift(ui, "Billing", "Right")
    await holds(ui, doing=["Login", "Charts", "Avatars"], done=["Billing"])
    await ui.press("Shift+ArrowLeft")
    await holds(ui, todo=["Billing", "Search", "Export"], done=[])


@check
async def new_cards_are_their_own(ui):
    """Titles are trimmed text, blank ones are ignored, and a twin moves by itself."""
    for title in ["  ", "<i>Docs</i>", " Search "]:
        await add(ui, title)
    await ui.value("new-title").equals("")
    await ui.focus(card("Search")[1])
    await ui.press("Shift+ArrowRight")
    await holds(ui, todo=[*TODO, "<i>Docs</i>"], doing=["Login", "Charts", "Search"])


@check
async def undo_skips_non_changes(ui):
    """Undo takes back real changes only, latest first."""
    await add(ui, "Docs")
    await shift(ui, "Export", "Up", "Up")
    await drop_in(ui, "Docs", "todo")
    await drop_in(ui, "Login", "review")
    await ui.click("undo")
    await holds(ui, todo=[*TODO, "Docs"])
    await ui.click("undo")
    await holds(ui, todo=TODO)


@check
async def survives_a_reload(ui):
    """Moves, additions and undoing are all kept."""
    await add(ui, "Docs")
    await shift(ui, "Docs", "Right", "Up", "Up")
    await ui.click("undo")
    await ui.reload()
    await add(ui, "Help")
    await shift(ui, "Help", "Right")
    await holds(ui, todo=TODO, doing=["Login", "Docs", "Charts"], done=["Help"])
