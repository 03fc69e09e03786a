from scoring.browser.checks import check, css, hook, scene

HIGHLIGHTED = css('[data-testid="option"][aria-selected="true"]')
BER = ["Bergen", "Berlin", "Bern", "Nuremberg"]


async def search(ui, text):
    await ui.fill("input", text)
    await ui.advance(350)


@scene
async def suggestions_open(ui):
    await search(ui, "ber")
    await ui.press("ArrowDown")


@check(critical=True)
async def matches_anywhere(ui):
    """Cities that contain the text are suggested in order, six at most."""
    await search(ui, "ber")
    await ui.texts("option").equals(BER)
    await ui.attr("input", "aria-expanded").equals("true")
    await search(ui, "b")
    await ui.texts("option").equals(["Barcelona", "Basel", "Bergen", "Berlin", "Bern", "Bologna"])
    await search(ui, "am")
    await ui.texts("option").equals(["Amsterdam", "Hamburg"])
    await search(ui, "r")
    await ui.texts("option").equals(["Amsterdam", "Antwerp", "Barcelona", "Bergen", "Berlin", "Bern"])
    await search(ui, "s")
    await ui.texts("option").equals(["Amsterdam", "Basel", "Brussels", "Lisbon"])
    await search(ui, "x")
    await ui.texts("option").equals(["Bordeaux"])


@check(critical=True)
async def waits_for_a_pause(ui):
    """The search runs 300 ms after the last key, and each key starts the wait again."""
    await ui.attr("input", "aria-expanded").equals("false")
    for letter in "ber":
        await ui.type("input", letter)
        await ui.advance(250)
        await ui.count("option").equals(0)
    await ui.advance(100)
    await ui.texts("option").equals(BER)


@check
async def ignores_case_accents_and_spaces(ui):
    """ZUR finds Zürich, and neither typed accents nor spaces around the text matter."""
    await search(ui, "ZUR")
    await ui.texts("option").equals(["Zürich"])
    await search(ui, " malmö ")
    await ui.texts("option").equals(["Malmö"])
    await search(ui, "Brém")
    await ui.texts("option").equals(["Bremen"])


@check
async def says_when_nothing_matches(ui):
    """A message replaces the list when nothing matches, and goes when something does."""
    await search(ui, "b.(")
    await ui.text("no-match").is_true()
    await ui.count("option").equals(0)
    await ui.attr("input", "aria-expanded").equals("false")
    await search(ui, "ly")
    await ui.texts("option").equals(["Lyon"])
    await ui.text("no-match").equals("")


@check
async def arrows_wrap(ui):
    """Up and Down move a visible highlight, wrap at both ends, and leave the field alone."""
    await search(ui, "ber")
    plain = await ui.look(hook("option")[-1])
    for key, city in [("ArrowUp", "Nuremberg"), ("ArrowDown", "Bergen"), ("ArrowUp", "Nuremberg")]:
        await ui.press(key)
        await ui.texts(HIGHLIGHTED).equals([city])
    await ui.look(hook("option")[-1]).differs_from(plain)
    await ui.value("input").equals("ber")
    await ui.focused("input").is_true()
    await ui.press("ArrowUp")
    await ui.texts(HIGHLIGHTED).equals(["Bern"])


@check(critical=True)
async def enter_chooses(ui):
    """Enter chooses the highlighted city and closes the list."""
    await search(ui, "ber")
    await ui.press("ArrowDown", "ArrowDown", "Enter")
    await ui.advance(350)
    await ui.value("input").equals("Berlin")
    await ui.text("destination").equals("Berlin")
    await ui.count("option").equals(0)
    await ui.attr("input", "aria-expanded").equals("false")


@check
async def a_new_search_drops_the_highlight(ui):
    """After a new search nothing is highlighted, so Enter chooses nothing."""
    await search(ui, "be")
    await ui.press("ArrowDown")
    await ui.type("input", "r")
    await ui.advance(350)
    await ui.press("Enter")
    await ui.texts("option").equals(BER)
    await ui.count(HIGHLIGHTED).equals(0)
    await ui.text("destination").equals("")


@check
async def click_chooses(ui):
    """A click on a suggestion chooses it."""
    await search(ui, "bo")
    await ui.click(hook("option", text="Lisbon"))
    await ui.value("input").equals("Lisbon")
    await ui.text("destination").equals("Lisbon")
    await ui.count("option").equals(0)


@check
async def escape_tab_and_emptying_close(ui):
    """Escape and Tab close the list until an edit and keep the text; emptying closes it without a wait."""
    for key, text in [("Escape", "ber"), ("Tab", "bre")]:
        await search(ui, text)
        await ui.count("option").above(0)
        await ui.press(key)
        await ui.advance(350)
        await ui.count("option").equals(0)
        await ui.value("input").equals(text)
        await ui.click("input")
        await ui.press("ArrowDown")
        await ui.advance(350)
        await ui.count("option").equals(0)
    await search(ui, "ber")
    await ui.fill("input", "")
    await ui.count("option").equals(0)
    await ui.advance(350)
    await ui.count("option").equals(0)


@check
async def closing_cancels_a_pending_search(ui):
    """Escape, Tab or a choice during the wait keeps the list closed."""
    for keys in [["Escape"], ["Tab"], ["ArrowDown", "Enter"]]:
        await search(ui, "be")
        await ui.type("input", "r")
        await ui.texts("option").equals(BER)
        await ui.press(*keys)
        await ui.advance(1000)
        await ui.count("option").equals(0)
