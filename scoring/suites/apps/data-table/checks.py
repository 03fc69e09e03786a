from scoring.browser.checks import check, hook, numbers_in, scene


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


@scene
async def dearest_first(ui):
    await sort(ui, "price", "price")
    await tick(ui, "Fork")


@check(critical=True)
async def prices_sort_by_value(ui):
    """Sorting is numeric, covers every page and returns to the first."""
    await ui.click("next")
    await sort(ui, "price")
    await shows(ui, "Bell, Chain guard, Pedal, Chain, Lamp")
    await ui.attr(header("price"), "aria-sort").equals("ascending")
    await ui.click("next")
    await ui.click("next")
    await ui.click_if_visible("next")
    await shows(ui, "Fork, Frame")
    await range_shown(ui).equals([11, 12, 12])


@check(critical=True)
async def ties_keep_catalogue_order(ui):
    """Ties ignore the direction and any earlier sort, and a third click restores the catalogue."""
    await sort(ui, "name", "price", "price")
    await ui.click("next")
    await shows(ui, "Handlebar, Chain, Lamp, Basket, Pedal")
    await sort(ui, "price")
    await shows(ui, "Chain, Frame, Bell, Crank, Saddle")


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
    """Shift adds a second column, and turning the first round keeps it first."""
    await sort(ui, "group")
    async with ui.holding("Shift"):
        await sort(ui, "price", "price")
        await shows(ui, "Frame, Fork, Saddle, Handlebar, Cassette")
        await sort(ui, "group")
    await shows(ui, "Lamp, Basket, Chain guard, Bell, Cassette")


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
    await ui.click("select-page")
    await ui.number("selected").equals(1)


@check
async def remove_spares_hidden_rows(ui):
    """A ticked row that the filter hides is not removed."""
    await tick(ui, "Frame", "Bell")
    await ui.fill("filter", "body")
    await ui.click("remove")
    await ui.fill("filter", "")
    await shows(ui, "Chain, Bell, Crank, Saddle, Lamp")
    await ui.number("selected").equals(1)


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
