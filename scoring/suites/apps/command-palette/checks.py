from scoring.browser.checks import check, css, expect, hook, scene

HIGHLIGHTED = css('[data-testid="result"][aria-selected="true"]')
MENU = [
    "New File",
    "Open Recent",
    "Open File",
    "Save All",
    "Save",
    "Close Editor",
    "Reopen Closed Editor",
    "Find in Files",
    "Find",
    "Format Document",
    "Toggle Sidebar",
    "Show Profile",
]


def results(ui):
    return ui.attrs("result", "data-command")


def marks(ui, title):
    return ui.texts(hook("result", command=title) / css("mark")).map("".join)


async def search(ui, text):
    await ui.press("Control+k")
    await ui.fill("search", text)


async def run(ui, *titles):
    for title in titles:
        await search(ui, title)
        await ui.press("Enter")


@scene
async def searching(ui):
    await run(ui, "Save")
    await search(ui, "fi")


@check(critical=True)
async def shortcut_opens_and_returns(ui):
    """The shortcut opens an empty palette, and each way of closing puts the focus back."""
    await ui.fill("document", "Draft")
    for key in ["Escape", "Control+k", "Enter"]:
        await ui.press("Control+k")
        await ui.keys("s")
        await ui.value("search").equals("s")
        await ui.press(key)
        await ui.visible("search").is_false()
        await ui.focused("document").is_true()
    await ui.value("document").equals("Draft")
    await ui.texts("logged").equals(["Save"])
    await ui.press("Control+k")
    await ui.click(hook("result", command="New File"))
    await ui.focused("document").is_true()
    await ui.focus("open")
    await ui.walk(("Enter", "search"), ("Escape", "open"))


@check(critical=True)
async def ranks_in_order(ui):
    """Title starts precede word starts, inner matches and gaps; then shorter titles, then menu order."""
    await search(ui, " FI ")
    await results(ui).equals(["Find", "Find in Files", "New File", "Open File", "Show Profile"])
    await ui.fill("search", "se")
    await results(ui).equals(
        ["Close Editor", "Reopen Closed Editor", "Save", "Save All", "Show Profile", "Toggle Sidebar"]
    )
    await ui.fill("search", "or")
    await results(ui).equals(
        ["Close Editor", "Format Document", "Reopen Closed Editor", "Open Recent", "Show Profile", "Toggle Sidebar"]
    )
    await ui.fill("search", "l")
    await (
        results(ui)
        .map(lambda titles: titles[:5])
        .equals(["New File", "Save All", "Open File", "Close Editor", "Show Profile"])
    )


@check
async def gaps_need_the_right_order(ui):
    """Scattered characters match only in order, and each needs a character of its own."""
    await search(ui, "fmd")
    await results(ui).equals(["Format Document"])
    await ui.fill("search", "ll")
    await results(ui).equals(["Save All"])
    await ui.fill("search", "dmf")
    await results(ui).equals([])


@check
async def marks_what_earned_the_rank(ui):
    """The first occurrence that earns the rank is marked, and gaps mark the earliest characters."""
    await search(ui, "e")
    await marks(ui, "Close Editor").equals("E")
    await ui.fill("search", "rce")
    await marks(ui, "Reopen Closed Editor").equals("RCe")
    await ui.fill("search", "fi")
    await marks(ui, "Find in Files").equals("Fi")
    await marks(ui, "Show Profile").equals("fi")
    await ui.fill("search", "rn")
    await marks(ui, "Open Recent").equals("Rn")
    places = []
    for text in ["fi", "nd", "in"]:
        await ui.fill("search", text)
        places.append((await ui.center(hook("result", command="Find in Files") / css("mark"))).x)
    expect(places, "places of the marks for fi, nd and in").equals(sorted(places))


@check
async def nothing_matches(ui):
    """Pattern characters are plain text, and Enter without a result does nothing."""
    await search(ui, "s.*(")
    await ui.text("no-match").is_true()
    await ui.press("ArrowDown", "Enter")
    await ui.count("logged").equals(0)
    await ui.fill("search", "tog")
    await ui.text("no-match").equals("")
    await ui.press("Enter")
    await ui.texts("logged").equals(["Toggle Sidebar"])


@check(critical=True)
async def arrows_wrap_and_edits_reset(ui):
    """The highlight shows, wraps, scrolls into view, returns to the top after an edit, and is what Enter runs."""
    await ui.press("Control+k")
    await results(ui).equals(MENU)
    await ui.attrs(HIGHLIGHTED, "data-command").equals(["New File"])
    plain = await ui.picture(hook("result")[1])
    await ui.press("ArrowDown")
    await ui.picture(hook("result")[1]).differs_from(plain)
    await ui.press("ArrowUp", "ArrowUp")
    await ui.attrs(HIGHLIGHTED, "data-command").equals(["Show Profile"])
    # Reaching for a result scrolls to it, so it stays in place only if it was in view already.
    before = await ui.center(HIGHLIGHTED)
    await ui.reachable(HIGHLIGHTED).is_true()
    await ui.center(HIGHLIGHTED).near(before, 2)
    await ui.press("ArrowDown", "ArrowDown")
    await ui.keys("op")
    await ui.attrs(HIGHLIGHTED, "data-command").equals(["Open File"])
    await ui.press("ArrowDown", "Enter")
    await ui.texts("logged").equals(["Open Recent"])


@check
async def three_different_recent_commands(ui):
    """Every run is logged. The last three different commands lead the list after a reload, and none is repeated."""
    await run(ui, "Show Profile", "Find", "Save", "Toggle Sidebar", "Save")
    await ui.texts("logged").equals(["Show Profile", "Find", "Save", "Toggle Sidebar", "Save"])
    await ui.reload()
    await ui.press("Control+k")
    titles = await results(ui)
    expect(titles[:5], "first results").equals(["Save", "Toggle Sidebar", "Find", "New File", "Open Recent"])
    expect(titles[10:], "last results").equals(["Format Document", "Show Profile"])


@check
async def recent_only_breaks_ties(ui):
    """A recent command rises within its rank and no further, the latest on top."""
    await run(ui, "Open File", "Show Profile")
    await search(ui, "fi")
    await results(ui).equals(["Find", "Find in Files", "Open File", "New File", "Show Profile"])
    await ui.press("Escape")
    await run(ui, "New File", "Open File")
    await search(ui, "fi")
    await results(ui).equals(["Find", "Find in Files", "Open File", "New File", "Show Profile"])


@check
async def clicks_run_and_are_remembered(ui):
    """A clicked command runs, and is still recent after a reload."""
    await ui.click("open")
    await ui.click(hook("result", command="Save All"))
    await ui.texts("logged").equals(["Save All"])
    await ui.visible("search").is_false()
    await ui.reload()
    await search(ui, "sa")
    await results(ui).map(lambda titles: titles[:2]).equals(["Save All", "Save"])
