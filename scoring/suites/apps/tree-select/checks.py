from scoring.browser.checks import check, hook, scene

TOP = ["Documents", "Photos", "System"]


def row(name):
    return hook("row", name=name)


async def expand(ui, *names):
    for name in names:
        await ui.click(row(name) / "arrow")


async def toggle(ui, *names):
    for name in names:
        await ui.click(row(name) / "box")


async def states(ui, **wanted):
    for name, state in wanted.items():
        await ui.attr(row(name), "aria-checked").equals(state)


async def rows_are(ui, *names):
    await ui.attrs("row", "data-name").equals(list(names))


@scene
async def part_of_the_photos(ui):
    await expand(ui, "Photos", "Holiday", "System")
    await toggle(ui, "Documents", "Beach.jpg")


@check(critical=True)
async def ticks_pass_up_and_down(ui):
    """A collapsed folder ticks everything under it, and one untick makes every ancestor mixed."""
    await toggle(ui, "Documents")
    await rows_are(ui, *TOP)
    await ui.number("size").equals(35)
    await expand(ui, "Documents", "Taxes")
    await toggle(ui, "Return.pdf")
    await states(ui, Documents="mixed", Taxes="mixed", Photos="false")
    await ui.number("size").equals(31)


@check(critical=True)
async def a_mixed_folder_fills_first(ui):
    """A mixed folder becomes ticked, and then unticked."""
    await expand(ui, "Photos")
    await toggle(ui, "Portrait.jpg", "Photos")
    await states(ui, Photos="true", Holiday="true")
    await toggle(ui, "Photos")
    await states(ui, Photos="false", Holiday="false")
    await ui.number("size").equals(0)


@check
async def the_locked_file_is_left_out(ui):
    """The locked file stays unticked and does not keep its folder mixed."""
    await expand(ui, "System")
    await toggle(ui, "Swap.bin", "System")
    await states(ui, **{"System": "true", "Swap.bin": "false"})
    await ui.number("size").equals(50)
    await toggle(ui, "System")
    await ui.number("size").equals(0)


@check(critical=True)
async def summary_is_as_short_as_possible(ui):
    """Whole folders replace their files, in tree order and not in the order of ticking."""
    await expand(ui, "Photos", "Holiday")
    await toggle(ui, "Harbour.jpg", "Documents")
    await ui.texts("chosen").equals(["Documents", "Harbour.jpg"])
    await toggle(ui, "Beach.jpg")
    await ui.texts("chosen").equals(["Documents", "Holiday"])
    await toggle(ui, "Portrait.jpg")
    await ui.texts("chosen").equals(["Documents", "Photos"])


@check
async def inner_folders_remember(ui):
    """An inner folder is still expanded after its parent was collapsed."""
    await expand(ui, "Documents", "Taxes", "Documents")
    await rows_are(ui, *TOP)
    await expand(ui, "Documents")
    await rows_are(ui, "Documents", "Taxes", "Return.pdf", "Receipts.zip", "Letter.txt", "Photos", "System")


@check
async def filter_reveals_and_restores(ui):
    """The filter matches files, not folders, and emptying it restores the expansion."""
    await expand(ui, "Photos")
    await ui.fill("filter", "ZIP")
    await rows_are(ui, "Documents", "Taxes", "Receipts.zip", "System", "Fonts.zip")
    await ui.fill("filter", "holi")
    await rows_are(ui)
    await ui.fill("filter", "")
    await rows_are(ui, "Documents", "Photos", "Holiday", "Portrait.jpg", "System")


@check
async def filtered_toggles_touch_only_matches(ui):
    """Under a filter a folder ticks and unticks only its matches, while its state reflects all files."""
    await ui.fill("filter", "beach")
    await toggle(ui, "Photos")
    await states(ui, Photos="mixed", Holiday="mixed")
    await ui.fill("filter", "portrait")
    await toggle(ui, "Photos")
    await ui.number("size").equals(14)
    await toggle(ui, "Photos")
    await ui.texts("chosen").equals(["Beach.jpg"])


@check
async def up_and_down_follow_the_rows(ui):
    """Up, Down, Home and End visit only rows on show, without wrapping."""
    await ui.focus(row("Documents"))
    await ui.walk(
        ("ArrowUp", row("Documents")),
        ("ArrowRight", row("Documents")),
        ("End", row("System")),
        ("ArrowDown", row("System")),
    )
    await ui.walk(
        ("ArrowUp", row("Photos")),
        ("ArrowUp", row("Letter.txt")),
        ("ArrowUp", row("Taxes")),
        ("Home", row("Documents")),
    )


@check
async def left_right_and_space(ui):
    """Right opens and descends, Space toggles in place, and Left climbs and closes."""
    await ui.focus(row("Documents"))
    await ui.press("ArrowRight", times=4)
    await ui.walk(("ArrowRight", row("Return.pdf")), ("ArrowDown", row("Receipts.zip")), ("Space", row("Receipts.zip")))
    await ui.walk(("ArrowLeft", row("Taxes")), ("ArrowLeft", row("Taxes")), ("ArrowLeft", row("Documents")))
    await rows_are(ui, "Documents", "Taxes", "Letter.txt", "Photos", "System")
    await ui.number("size").equals(30)
