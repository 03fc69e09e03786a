from scoring.browser.checks import check, hook, scene

START = ["vegan", "quick"]


def chip(name):
    return hook("tag", containing=name)


async def add(ui, text):
    await ui.fill("input", text)
    await ui.press("Enter")


async def paste(ui, text):
    await ui.click("input")
    await ui.paste(text)


async def shows(ui, tags, typed=""):
    await ui.texts("label").equals(tags)
    await ui.value("input").equals(typed)


@scene
async def four_tags(ui):
    await paste(ui, "one pot, autumn")


@check(critical=True)
async def enter_and_comma_add(ui):
    """Enter and comma add tags, and blank text adds none."""
    await add(ui, "soup")
    await ui.keys("hot,,")
    await shows(ui, [*START, "soup", "hot"])
    await add(ui, "  ")
    await ui.number("remaining").equals(2)


@check(critical=True)
async def tags_are_tidied(ui):
    """Case, spaces and leading hash signs are tidied, and everything else stays text."""
    for text in [" ##Main   Course ", "C#", "<i>Crème</i>", "#"]:
        await add(ui, text)
    await ui.texts("label").equals([*START, "main-course", "c#", "<i>crème</i>"])


@check(critical=True)
async def duplicates_are_refused(ui):
    """A duplicate in another spelling stays in the input, with a message until it is edited."""
    await ui.fill("input", "#Vegan")
    await ui.keys(",")
    await shows(ui, START, "#Vegan")
    await ui.text("message").is_true()
    await ui.keys("s")
    await ui.text("message").equals("")


@check
async def length_counts_after_tidying(ui):
    """Sixteen tidied characters fit and seventeen do not."""
    await add(ui, "#Sunday   breakfast")
    await add(ui, "sunday breakfasts")
    await shows(ui, [*START, "sunday-breakfast"], "sunday breakfasts")
    await ui.text("message").is_true()


@check
async def six_at_most(ui):
    """A seventh tag waits in the input until a chip is removed."""
    for text in "abcde":
        await add(ui, text)
    await shows(ui, [*START, *"abcd"], "e")
    await ui.number("remaining").equals(0)
    await ui.click(chip("quick") / "remove")
    await ui.text("message").equals("")
    await ui.press("Enter")
    await shows(ui, ["vegan", *"abcde"])


@check
async def pasting_splits(ui):
    """A pasted list is split at commas and line breaks; plain text is only pasted."""
    await paste(ui, "Soup\r\nOne Pot,, VEGAN,soup\nhot")
    await shows(ui, [*START, "soup", "one-pot", "hot"])
    await ui.paste("side dish")
    await shows(ui, [*START, "soup", "one-pot", "hot"], "side dish")


@check
async def pasting_keeps_the_leftovers(ui):
    """Parts that are too long or find no room stay in the input; duplicates do not."""
    await paste(ui, "a,Far too long to be a tag,b,c,d, Extra ,quick")
    await shows(ui, [*START, *"abcd"], "Far too long to be a tag, Extra")
    await ui.text("message").is_true()


@check
async def arrows_walk_the_chips(ui):
    """Left enters the chips only from an empty input, and Right comes back."""
    await ui.fill("input", "x")
    await ui.walk(("Backspace", "input"), ("ArrowLeft", chip("quick")), ("ArrowLeft", chip("vegan")))
    await ui.walk(("ArrowLeft", chip("vegan")), ("ArrowRight", chip("quick")), ("ArrowRight", "input"))
    await shows(ui, START)


@check
async def removal_by_keyboard(ui):
    """The first Backspace only focuses a chip; then Backspace moves back and Delete forward."""
    await add(ui, "soup")
    await add(ui, "hot")
    await ui.walk(("Backspace", chip("hot")), ("ArrowLeft", chip("soup")), ("Backspace", chip("quick")))
    await ui.walk(("Delete", chip("hot")), ("Delete", "input"))
    await shows(ui, ["vegan"])


@check
async def editing_keeps_the_place(ui):
    """An edited tag returns to its place, Escape restores it, and later tags go to the end."""
    await ui.click("input")
    await ui.press("ArrowLeft", "ArrowLeft", "Enter")
    await shows(ui, ["quick"], "vegan")
    await add(ui, "veggie")
    await shows(ui, ["veggie", "quick"])
    await ui.press("ArrowLeft", "ArrowLeft", "Enter")
    await ui.keys("s")
    await ui.press("Escape")
    await shows(ui, ["veggie", "quick"])
    await add(ui, "soup")
    await shows(ui, ["veggie", "quick", "soup"])
