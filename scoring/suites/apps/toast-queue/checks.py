from scoring.browser.checks import check, expect, hook, scene


def toast(text):
    return hook("toast", containing=text)


async def send(ui, kind, *texts):
    for text in texts:
        await ui.fill("message", text)
        await ui.click(kind)


async def shows(ui, *texts, after=0):
    await ui.advance(after)
    placed = zip(await ui.centers("text"), await ui.texts("text"), strict=True)
    expect([text for _, text in sorted(placed, key=lambda pair: pair[0].y)], "toasts from the top").equals(list(texts))


@scene
async def one_of_each(ui):
    await send(ui, "info", "Draft saved", "Draft saved")
    await send(ui, "warning", "Storage is nearly full")
    await send(ui, "error", "The upload failed", "You are offline")


@check(critical=True)
async def each_kind_has_its_time(ui):
    """Info lasts four seconds, a warning eight, and an error stays."""
    await send(ui, "warning", "Slow")
    await send(ui, "info", "Saved")
    await send(ui, "error", "Failed")
    await shows(ui, "Slow", "Saved", "Failed", after=3800)
    await shows(ui, "Slow", "Failed", after=400)
    await shows(ui, "Slow", "Failed", after=3600)
    await shows(ui, "Failed", after=400)
    await ui.jump(minutes=10)
    await shows(ui, "Failed", after=200)
    await ui.attrs("toast", "data-kind").equals(["error"])


@check(critical=True)
async def three_at_most(ui):
    """Toasts leave the controls and the focus alone. A fourth waits, and its time starts only when it appears."""
    await send(ui, "info", "One", "Two", "Three", "Four")
    await shows(ui, "One", "Two", "Three")
    await ui.number("waiting").equals(1)
    await ui.value("message").equals("Four")
    await ui.focused("toast").is_false()
    for control in ["message", "info", "warning", "error", "clear"]:
        await ui.reachable(control).is_true()
    await shows(ui, "Four", after=7700)
    await ui.number("waiting").equals(0)
    await shows(ui, after=600)


@check
async def errors_go_first(ui):
    """Waiting errors pass other waiting toasts, in their own order, and push none off the screen."""
    await send(ui, "info", "One", "Two", "Three", "Four")
    await send(ui, "warning", "Slow")
    await send(ui, "error", "Failed", "Lost")
    await shows(ui, "One", "Two", "Three")
    await shows(ui, "Failed", "Lost", "Four", after=4200)
    await shows(ui, "Failed", "Lost", "Slow", after=4200)


@check(critical=True)
async def hover_pauses_every_toast(ui):
    """Hovering one toast stops them all, and they resume with the time they had left."""
    await send(ui, "info", "One")
    await ui.advance(1000)
    await send(ui, "info", "Two")
    await ui.advance(2000)
    await ui.hover(toast("Two"))
    await shows(ui, "One", "Two", after=5000)
    await ui.hover("message")
    await shows(ui, "One", "Two", after=800)
    await shows(ui, "Two", after=400)
    await shows(ui, after=1000)


@check
async def focus_and_hover_overlap(ui):
    """The pointer leaving does not end a pause that the focus still holds, nor the other way round."""
    await send(ui, "info", "One")
    await ui.hover("toast")
    await ui.focus("dismiss")
    await ui.hover("message")
    await shows(ui, "One", after=5000)
    await ui.hover("toast")
    await ui.focus("message")
    await shows(ui, "One", after=5000)
    await ui.hover("message")
    await shows(ui, "One", after=3800)
    await shows(ui, after=400)


@check
async def repeats_are_counted(ui):
    """A repeat keeps its place and starts its time afresh; another kind is another toast."""
    await send(ui, "info", "Sync")
    await send(ui, "error", "Sync")
    await ui.advance(3000)
    await send(ui, "info", " Sync ")
    await ui.number(hook("toast", kind="info") / "repeats").equals(2)
    await ui.advance(500)
    await ui.click("info")
    await ui.number(hook("toast", kind="info") / "repeats").equals(3)
    await ui.text(hook("toast", kind="error") / "repeats").equals("")
    await ui.attrs("toast", "data-kind").equals(["info", "error"])
    await shows(ui, "Sync", "Sync", after=3800)
    await shows(ui, "Sync", after=400)


@check
async def repeats_merge_while_waiting(ui):
    """A waiting toast counts its repeats too, and a dismissal lets it in."""
    await send(ui, "error", "One", "Two", "Three", "Four", "Four")
    await ui.number("waiting").equals(1)
    await ui.click(toast("Two") / "dismiss")
    await shows(ui, "One", "Three", "Four")
    await ui.number(toast("Four") / "repeats").equals(2)


@check
async def dismissing_leaves_no_pause_behind(ui):
    """After the hovered and focused toast is dismissed, later toasts still expire."""
    await send(ui, "error", "Failed")
    await ui.click("dismiss")
    await send(ui, "info", "  ", "<b>Saved</b>")
    await shows(ui, "<b>Saved</b>", after=3800)
    await shows(ui, after=400)


@check
async def escape_dismisses_the_focused_toast(ui):
    """Escape removes only the toast that has the focus."""
    await send(ui, "warning", "One", "Two", "Three")
    await ui.focus(toast("Two") / "dismiss")
    await ui.press("Escape")
    await shows(ui, "One", "Three")


@check
async def clear_all_empties_the_queue(ui):
    """Clear all drops waiting toasts too, and old timers do not cut a new toast short."""
    await send(ui, "error", "Failed")
    await send(ui, "info", "One", "Two", "Three")
    await ui.advance(2000)
    await ui.click("clear")
    await shows(ui)
    await ui.number("waiting").equals(0)
    await send(ui, "info", "One")
    await shows(ui, "One", after=3800)
