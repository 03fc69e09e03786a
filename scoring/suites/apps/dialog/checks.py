from scoring.browser.checks import check, expect, hook, scene

BACKDROP = (8, 8)


async def edit(ui, index, **fields):
    await ui.click(hook("edit")[index])
    for name, value in fields.items():
        await ui.fill(name, value)


async def open_dialogs(ui, *wanted):
    expect([name for name in ["editor", "confirmation"] if await ui.visible(name)], "open dialogs").equals(list(wanted))


async def walk(ui, key, *stops):
    await ui.walk(*((key, stop) for stop in stops))


async def leaves_a_backdrop(ui, dialog):
    box = await ui.box(dialog)
    margins = [box.left, box.top, 1280 - box.right, 800 - box.bottom]
    expect(min(margins), f"the narrowest margin around the {dialog}").at_least(19.5)


@scene
async def editing(ui):
    await edit(ui, 1)


@check(critical=True)
async def saves_and_returns_the_focus(ui):
    """The editor opens in Name; Enter and Save store trimmed text, and the focus goes back to Edit."""
    await ui.texts("project-description").equals(["Map tiles", "Status page", "Build cache"])
    await edit(ui, 1)
    await ui.focused("name").is_true()
    await ui.value("description").equals("Status page")
    await ui.fill("description", " Uptime ")
    await ui.fill("name", " <b>Buoy</b> ")
    await ui.press("Enter")
    await open_dialogs(ui)
    await ui.texts("project-name").equals(["Atlas", "<b>Buoy</b>", "Comet"])
    await ui.text(hook("project-description")[1]).equals("Uptime")
    await ui.focused(hook("edit")[1]).is_true()
    await edit(ui, 1)
    await ui.value("name").equals("<b>Buoy</b>")
    await ui.value("description").equals("Uptime")
    await ui.fill("name", "Buoy")
    await ui.click("save")
    await open_dialogs(ui)
    await ui.texts("project-name").equals(["Atlas", "Buoy", "Comet"])


@check(critical=True)
async def tab_stays_in_the_editor(ui):
    """Tab and Shift+Tab go round the editor's controls, and the page behind is covered."""
    await edit(ui, 0)
    await walk(ui, "Tab", "description", "delete", "cancel", "save", "name")
    await walk(ui, "Shift+Tab", "save")
    await ui.reachable(hook("edit")[2]).is_false()


@check
async def tab_stays_in_the_confirmation(ui):
    """The confirmation holds the focus, and hands the trap back when it closes."""
    await edit(ui, 0)
    await ui.click("delete")
    await ui.focused("no").is_true()
    await walk(ui, "Tab", "yes", "no")
    await walk(ui, "Shift+Tab", "yes", "no")
    await ui.reachable("save").is_false()
    await walk(ui, "Enter", "delete")
    await walk(ui, "Tab", "cancel", "save", "name")


@check(critical=True)
async def escape_closes_one_layer(ui):
    """Escape asks about edits, then closes only the question, however often it is pressed."""
    await edit(ui, 2, description="Draft")
    for _ in range(2):
        await ui.press("Escape")
        await open_dialogs(ui, "editor", "confirmation")
        await ui.press("Escape")
        await open_dialogs(ui, "editor")
        await ui.focused("description").is_true()
    await ui.value("description").equals("Draft")


@check
async def discarding_forgets_the_edits(ui):
    """Yes closes both dialogs, the next opening shows the stored values, and Cancel then just closes."""
    await edit(ui, 2, name="Draft")
    await ui.click("cancel")
    await ui.click("yes")
    await open_dialogs(ui)
    await ui.focused(hook("edit")[2]).is_true()
    await ui.press("Enter")
    await ui.value("name").equals("Comet")
    await ui.click("cancel")
    await open_dialogs(ui)


@check
async def only_real_changes_ask(ui):
    """Even an added space asks, but an edit that is typed back to the original does not."""
    await edit(ui, 1, name="Beacon ")
    await ui.press("Escape")
    await ui.click("no")
    await ui.value("name").equals("Beacon ")
    await ui.focused("name").is_true()
    await ui.fill("name", "Beacon")
    await ui.press("Escape")
    await open_dialogs(ui)
    await ui.focused(hook("edit")[1]).is_true()


@check
async def backdrop_needs_a_whole_click(ui):
    """The backdrop surrounds the editor. Dragging out of a field onto it closes nothing, and a click on it does."""
    await edit(ui, 0)
    await leaves_a_backdrop(ui, "editor")
    await ui.drag("description", BACKDROP)
    await open_dialogs(ui, "editor")
    await ui.click(BACKDROP)
    await open_dialogs(ui)


@check
async def backdrop_closes_one_layer(ui):
    """With edits, one click on the backdrop asks and the next closes only the question."""
    await edit(ui, 0, name="Draft")
    await ui.click(BACKDROP)
    await open_dialogs(ui, "editor", "confirmation")
    await leaves_a_backdrop(ui, "confirmation")
    await ui.drag("no", BACKDROP)
    await open_dialogs(ui, "editor", "confirmation")
    await ui.click(BACKDROP)
    await open_dialogs(ui, "editor")
    await ui.value("name").equals("Draft")
    await ui.focus("cancel")
    await ui.press("Enter")
    await ui.click(BACKDROP)
    await ui.focused("cancel").is_true()


@check
async def names_must_be_unique(ui):
    """Blank and taken names are refused, but a project may change the case of its own."""
    await edit(ui, 0)
    for name in ["  ", " comet "]:
        await ui.fill("name", name)
        await ui.focus("save")
        await ui.press("Enter")
        await ui.text("error").is_true()
        await ui.focused("name").is_true()
    await ui.fill("name", "ATLAS")
    await ui.press("Enter")
    await open_dialogs(ui)
    await ui.text("project-name").equals("ATLAS")


@check
async def deleting_moves_the_focus_on(ui):
    """After a deletion the focus goes to the next project, or else to the previous."""
    for left in [["Atlas", "Comet"], ["Atlas"]]:
        await edit(ui, 1)
        await ui.click("delete")
        await ui.click("yes")
        await ui.texts("project-name").equals(left)
        await ui.focused(hook("edit")[-1]).is_true()


@check
async def deleting_asks_in_its_own_words(ui):
    """Delete asks another question than leaving does, No spares the project, and Yes moves on to the next."""
    await edit(ui, 0, description="Draft")
    await ui.click("cancel")
    about_leaving = await ui.text("confirmation")
    await ui.click("no")
    await ui.click("delete")
    await ui.text("confirmation").differs_from(about_leaving)
    await ui.click("no")
    await ui.value("description").equals("Draft")
    await ui.click("delete")
    await ui.click("yes")
    await open_dialogs(ui)
    await ui.texts("project-name").equals(["Beacon", "Comet"])
    await ui.focused(hook("edit")[0]).is_true()
