from scoring.browser.checks import check, css, expect, hook, scene

SELECTED = css('[data-testid="tab"][aria-selected="true"]')


def tab(name):
    return hook("tab", name=name)


async def choose(ui, *names):
    for name in names:
        await ui.click(tab(name), at=(0.3, 0.5))


async def is_selected(ui, name):
    await ui.attrs(SELECTED, "data-name").equals([name])


@scene
async def a_note(ui):
    await choose(ui, "Birds")
    await ui.fill("note", "06:40 Two herons on the weir.\n07:15 A pelican, apparently looking for a bicycle.")


@check(critical=True)
async def each_tab_keeps_its_note(ui):
    """The strip opens on Overview, and a click shows one panel, tied to its tab, with that tab's own note."""
    await ui.attrs("tab", "data-name").equals(["Overview", "Birds", "Archive", "Plants", "Weather"])
    await ui.attrs("tab", "role").equals(["tab"] * 5)
    await ui.attrs("tab", "aria-selected").equals(["true"] + ["false"] * 4)
    await ui.attrs("panel", "role").equals(["tabpanel"])
    await ui.fill("note", "Dry week")
    selected = await ui.picture(tab("Overview"))
    await choose(ui, "Plants")
    await ui.picture(tab("Overview")).differs_from(selected)
    await is_selected(ui, "Plants")
    await ui.attrs("panel", "id").equals([await ui.attr(tab("Plants"), "aria-controls")])
    await ui.values("note").equals([""])
    await choose(ui, "Overview")
    await ui.values("note").equals(["Dry week"])


@check(critical=True)
async def arrows_skip_and_wrap(ui):
    """Arrows pass over the disabled tab and wrap, without selecting."""
    await ui.focus(tab("Overview"))
    await ui.walk(
        ("ArrowLeft", tab("Weather")),
        ("ArrowRight", tab("Overview")),
        ("ArrowRight", tab("Birds")),
        ("ArrowRight", tab("Plants")),
        ("ArrowLeft", tab("Birds")),
    )
    await is_selected(ui, "Overview")


@check
async def enter_and_space_select(ui):
    """End and Home move the focus, and Enter and Space select."""
    await ui.focus(tab("Overview"))
    await ui.walk(("End", tab("Weather")), ("Enter", tab("Weather")), ("Home", tab("Overview")))
    await is_selected(ui, "Weather")
    await ui.walk(("ArrowRight", tab("Birds")), ("Space", tab("Birds")))
    await is_selected(ui, "Birds")


@check
async def one_stop_in_the_tab_order(ui):
    """Tab and Shift+Tab leave the strip from either side of the selected tab, and return to that one."""
    await choose(ui, "Plants")
    await ui.focus(tab("Plants"))
    await ui.walk(("Home", tab("Overview")))
    await ui.press("Tab")
    await ui.focused("tab").is_false()
    await ui.focused("close").is_false()
    await ui.walk(("Shift+Tab", tab("Plants")))
    await ui.walk(("End", tab("Weather")))
    await ui.press("Shift+Tab")
    await ui.focused("tab").is_false()
    await ui.focused("close").is_false()
    await ui.tab_to("tab")
    await ui.focused(tab("Plants")).is_true()


@check
async def fixed_tabs_stay(ui):
    """Archive cannot be selected, and Overview cannot be closed."""
    await choose(ui, "Birds", "Archive")
    await is_selected(ui, "Birds")
    await ui.focus(tab("Overview"))
    await ui.press("Delete")
    await ui.click_if_visible(hook("close", name="Overview"))
    await ui.click_if_visible(hook("close", name="Archive"))
    await ui.attr(tab("Archive"), "aria-disabled").equals("true")
    await ui.count("tab").equals(5)


@check(critical=True)
async def closing_returns_to_the_most_recent(ui):
    """Closing the selected tab goes back through earlier selections that are still open."""
    await choose(ui, "Weather", "Birds", "Plants")
    await ui.click(hook("close", name="Birds"))
    await is_selected(ui, "Plants")
    await ui.click(hook("close", name="Plants"))
    await is_selected(ui, "Weather")
    await ui.click(hook("close", name="Weather"))
    await is_selected(ui, "Overview")


@check
async def delete_closes_the_focused_tab(ui):
    """Delete closes the focused tab, selected or not, and the focus moves on apart from the selection."""
    await choose(ui, "Weather")
    await ui.focus(tab("Weather"))
    await ui.walk(("Home", tab("Overview")), ("ArrowRight", tab("Birds")), ("Delete", tab("Plants")))
    await ui.attrs("tab", "data-name").equals(["Overview", "Archive", "Plants", "Weather"])
    await is_selected(ui, "Weather")
    await ui.walk(("End", tab("Weather")), ("Delete", tab("Plants")))
    await is_selected(ui, "Overview")


@check
async def a_disabled_tab_at_the_end(ui):
    """With Archive last, Delete, End and wrapping all stop short of it."""
    await ui.focus(tab("Overview"))
    await ui.walk(
        ("End", tab("Weather")),
        ("Delete", tab("Plants")),
        ("Delete", tab("Birds")),
        ("ArrowRight", tab("Overview")),
        ("End", tab("Birds")),
    )


@check
async def new_tabs_take_the_lowest_number(ui):
    """A new tab reuses a free number but not the old note, and gets the selection and the focus."""
    last, button = await ui.box(tab("Weather")), await ui.center("add")
    expect(button.x > last.right or button.y > last.bottom, "whether New tab comes after the strip").is_true()
    await ui.click("add")
    await ui.fill("note", "Old")
    await ui.click("add")
    await ui.click(hook("close", name="Page 1"))
    await ui.click("add")
    await ui.attrs("tab", "data-name").map(lambda names: names[5:]).equals(["Page 2", "Page 1"])
    await is_selected(ui, "Page 1")
    await ui.focused(tab("Page 1")).is_true()
    await ui.values("note").equals([""])
    await ui.fill("note", "New")
    await ui.click(hook("close", name="Birds"))
    await is_selected(ui, "Page 1")
    await ui.values("note").equals(["New"])
    await choose(ui, "Plants")
    await ui.click(hook("close", name="Plants"))
    await is_selected(ui, "Page 1")
