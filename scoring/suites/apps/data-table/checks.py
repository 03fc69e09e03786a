from scoring.browser.checks import check, expect, hook, numbers_in, scene

CATALOGUE = [
    ("P-10", "Chain", "Drive", "$24.50", "12"),
    ("P-2", "Frame", "Body", "$1200.00", "3"),
    ("P-7", "Bell", "Extras", "$9.00", "40"),
    ("P-21", "Crank", "Drive", "$85.00", "unknown"),
    ("P-1", "Saddle", "Body", "$85.00", "7"),
    ("P-15", "Lamp", "Extras", "$24.50", "0"),
    ("P-3", "Pedal", "Drive", "$19.99", "100"),
    ("P-30", "Fork", "Body", "$310.00", "7"),
    ("P-9", "Basket", "Extras", "$24.50", "unknown"),
    ("P-12", "Cassette", "Drive", "$110.00", "9"),
    ("P-4", "Handlebar", "Body", "$45.00", "25"),
    ("P-100", "Chain guard", "Extras", "$15.00", "2"),
]


def header(column):
    return hook("header", column=column)


async def sort(ui, *columns):
    for column in columns:
        await ui.click(header(column) / "sort")


async def tick(ui, *names):
    for name in names:
        await ui.click(hook("row", containing=name) / "select")


async def shows(ui, names):
    await ui.texts("name").equals(names.split(", "))


def range_shown(ui):
    return ui.text("range").map(lambda text: [abs(number) for number in numbers_in(text)])


async def sorted_by(ui, **wanted):
    headers = zip(await ui.attrs("header", "data-column"), await ui.attrs("header", "aria-sort"), strict=True)
    expect({column: order for column, order in headers if order not in (None, "none")}, "sorted columns").equals(wanted)


@scene
async def dearest_first(ui):
    await sort(ui, "price", "price")
    await tick(ui, "Fork")


@check(critical=True)
async def prices_sort_by_value(ui):
    """Sorting is numeric, covers every page and returns to the first, and paging stops at both ends."""
    await ui.click("next")
    await sort(ui, "price")
    await shows(ui, "Bell, Chain guard, Pedal, Chain, Lamp")
    await ui.attr(header("price"), "aria-sort").equals("ascending")
    await ui.click("next")
    await ui.click("next")
    await ui.click_if_visible("next")
    await shows(ui, "Fork, Frame")
    await range_shown(ui).equals([11, 12, 12])
    await ui.click("previous")
    await range_shown(ui).equals([6, 10, 12])
    await ui.click("previous")
    await ui.click_if_visible("previous")
    await range_shown(ui).equals([1, 5, 12])


@check(critical=True)
async def ties_keep_catalogue_order(ui):
    """Ties ignore the direction and any earlier sort, and a third click restores the catalogue."""
    await sort(ui, "name")
    await shows(ui, "Basket, Bell, Cassette, Chain, Chain guard")
    await sort(ui, "price", "price")
    await sorted_by(ui, price="descending")
    await ui.click("next")
    await shows(ui, "Handlebar, Chain, Lamp, Basket, Pedal")
    await sort(ui, "price")
    await shows(ui, "Chain, Frame, Bell, Crank, Saddle")
    await sorted_by(ui)


@check
async def codes_sort_by_number(ui):
    """P-2 comes before P-10, and the sort button keeps the focus for a second press."""
    await ui.focus(header("code") / "sort")
    await ui.press("Enter")
    await shows(ui, "Saddle, Frame, Pedal, Handlebar, Bell")
    await ui.press("Enter")
    await shows(ui, "Chain guard, Fork, Crank, Lamp, Cassette")


@check
async def unknown_stock_is_always_last(ui):
    """Zero is a stock like any other, and unknown is last in both directions."""
    await sort(ui, "stock")
    await shows(ui, "Lamp, Chain guard, Frame, Saddle, Fork")
    await sort(ui, "stock")
    await ui.fill("filter", "extras")
    await shows(ui, "Bell, Chain guard, Lamp, Basket")


@check
async def shift_adds_a_tie_breaker(ui):
    """Shift adds, turns and drops a column while the others keep their rank; a plain click drops those."""
    await sort(ui, "group")
    async with ui.holding("Shift"):
        await sort(ui, "price", "price")
        await shows(ui, "Frame, Fork, Saddle, Handlebar, Cassette")
        await sort(ui, "group")
    await shows(ui, "Lamp, Basket, Chain guard, Bell, Cassette")
    await sorted_by(ui, group="descending", price="descending")
    async with ui.holding("Shift"):
        await sort(ui, "group")
        await sorted_by(ui, price="descending")
        await sort(ui, "stock")
    await shows(ui, "Frame, Fork, Cassette, Saddle, Crank")
    await sort(ui, "stock")
    await sorted_by(ui, stock="descending")


@check(critical=True)
async def filter_needs_every_word(ui):
    """Words may match different columns, and filtering returns to the first page."""
    await ui.click("next")
    await ui.fill("filter", "a")
    await range_shown(ui).equals([1, 5, 11])
    await ui.fill("filter", " DRIVE  c")
    await shows(ui, "Chain, Crank, Cassette")
    await ui.fill("filter", "24.50")
    await range_shown(ui).equals([0, 0, 0])
    await ui.fill("filter", "p-1")
    await ui.count("row").equals(0)
    await ui.fill("filter", "guard chain")
    await shows(ui, "Chain guard")


@check
async def ticks_follow_their_rows(ui):
    """A tick made with Space keeps the focus, and stays with its part through sorting and filtering."""
    bell = hook("row", containing="Bell") / "select"
    await ui.focus(bell)
    await ui.press("Space")
    await ui.focused(bell).is_true()
    await ui.fill("filter", "body")
    await ui.number("selected").equals(1)
    await ui.fill("filter", "")
    await sort(ui, "price")
    await ui.checked(bell).equals(True)
    await ui.checked(hook("select")[2]).equals(False)


@check
async def header_checkbox_covers_the_page(ui):
    """The header's checkbox reflects and changes the current page only."""
    await tick(ui, "Frame")
    await ui.checked("select-page").equals("mixed")
    await ui.click("next")
    await ui.checked("select-page").equals(False)
    await tick(ui, "Fork")
    await ui.click("select-page")
    await ui.number("selected").equals(6)
    await ui.checked("select-page").equals(True)
    await ui.focus("select-page")
    await ui.press("Space")
    await ui.focused("select-page").is_true()
    await ui.number("selected").equals(1)


@check
async def remove_spares_hidden_rows(ui):
    """A ticked row that the filter hides is not removed, and removing keeps the page."""
    await tick(ui, "Frame", "Bell")
    await ui.fill("filter", "body")
    await ui.click("remove")
    await ui.fill("filter", "")
    await shows(ui, "Chain, Bell, Crank, Saddle, Lamp")
    await ui.number("selected").equals(1)
    await ui.click("next")
    await ui.click("remove")
    await range_shown(ui).equals([6, 10, 10])


@check
async def removing_the_last_page_steps_back(ui):
    """Rows on other pages go too, and an emptied last page gives way to the one before."""
    await tick(ui, "Bell")
    await ui.click("next")
    await ui.click("next")
    await ui.click("select-page")
    await ui.click("remove")
    await range_shown(ui).equals([6, 9, 9])
    await shows(ui, "Pedal, Fork, Basket, Cassette")


@check
async def lists_the_catalogue(ui):
    """The three pages show every part in order, with its code, group, price and stock."""
    rows = await ui.texts("row")
    for _ in range(2):
        await ui.click("next")
        rows += await ui.texts("row")
    expect(len(rows), "rows on all pages").equals(len(CATALOGUE))
    for text, (*cells, stock) in zip(rows, CATALOGUE, strict=True):
        # An unknown stock may be a dash, and a stock of 0 may be put in words.
        wanted = cells if stock in ("unknown", "0") else [*cells, stock]
        expect(text.replace(",", ""), "a row").contains(*wanted)
