from scoring.browser.checks import check, css, expect, hook, scene, together

JSON = {"Content-Type": "application/json"}


def item(title):
    return hook("todo", containing=title)


async def add(ui, title):
    await ui.fill("new-title", title)
    await ui.click("add")


async def given(ui, *titles):
    """Start from these items. The API is quicker than the page."""
    for title in titles:
        await ui.request("POST", "/api/todos", json={"title": title})
    await ui.reload()
    await ui.texts("title").equals(list(titles))


def stored(ui):
    async def read():
        return [(todo["title"], todo["done"]) for todo in (await ui.client().request("GET", "/api/todos")).json]

    return ui.reading("the stored list", read)


@scene
async def a_short_list(ui):
    await given(ui, "Buy oat milk", "Book the boiler service", "Water the tomatoes")
    await ui.click(item("boiler") / "done")


@check(critical=True)
async def adds_to_the_end(ui):
    """The button and Enter both add a trimmed title to the end, and empty the field."""
    await add(ui, "Milk")
    await ui.texts("title").equals(["Milk"])
    await ui.value("new-title").equals("")
    await ui.fill("new-title", "  Bread ")
    await ui.press("Enter")
    await ui.texts("title").equals(["Milk", "Bread"])
    await ui.value("new-title").equals("")
    await ui.number("remaining").equals(2)
    await stored(ui).equals([("Milk", False), ("Bread", False)])


@check
async def refuses_bad_titles(ui):
    """A blank title gets a message. The API refuses blank, long and malformed ones, and answers with a new item."""
    await add(ui, "   ")
    await ui.text("error").is_true()
    for body in [{"title": " "}, {"title": "x" * 81}, {"title": 7}, ["Milk"]]:
        expect((await ui.request("POST", "/api/todos", json=body)).status, f"status for {body}").equals(400)
    for body in ["{", "{}"]:
        await ui.request("POST", "/api/todos", content=body, headers=JSON, status=400)
    added = (await ui.request("POST", "/api/todos", json={"title": f" {'é' * 80} "}, status=201)).json
    expect((added["title"], added["done"]), "the new item").equals(("é" * 80, False))
    await stored(ui).equals([("é" * 80, False)])


@check
async def ticking_counts_and_keeps_order(ui):
    """Ticking by mouse and unticking by keyboard change the count and nothing else."""
    await given(ui, "Milk", "Bread", "Eggs")
    await ui.click(item("Milk") / "done")
    await ui.number("remaining").equals(2)
    await ui.texts("title").equals(["Milk", "Bread", "Eggs"])
    ticks = await stored(ui).equals([("Milk", True), ("Bread", False), ("Eggs", False)])
    expect({type(done).__name__ for _, done in ticks}, "types of done").equals({"bool"})
    await ui.focus(item("Milk") / "done")
    await ui.press("Space")
    await ui.number("remaining").equals(3)
    await stored(ui).equals([("Milk", False), ("Bread", False), ("Eggs", False)])


@check(critical=True)
async def moves_one_place(ui):
    """Items move one place at a time, and not past the ends."""
    await given(ui, "Milk", "Bread", "Eggs")
    await ui.click(item("Milk") / "down")
    await ui.texts("title").equals(["Bread", "Milk", "Eggs"])
    await ui.click(item("Eggs") / "up")
    await ui.texts("title").equals(["Bread", "Eggs", "Milk"])
    await ui.click_if_visible(item("Bread") / "up")
    await ui.click_if_visible(item("Milk") / "down")
    await ui.texts("title").equals(["Bread", "Eggs", "Milk"])


@check
async def moves_across_a_deleted_item(ui):
    """A deletion leaves no gap that swallows a move or misplaces a new item."""
    await given(ui, "Milk", "Bread", "Eggs")
    await ui.click(item("Bread") / "delete")
    await ui.texts("title").equals(["Milk", "Eggs"])
    await ui.number("remaining").equals(2)
    await ui.click(item("Eggs") / "up")
    await ui.texts("title").equals(["Eggs", "Milk"])
    await add(ui, "Tea")
    await ui.texts("title").equals(["Eggs", "Milk", "Tea"])


@check
async def twins_are_separate(ui):
    """Of two items with one title, only the chosen one is ticked or deleted."""
    await given(ui, "Milk", "Milk")
    await ui.click(hook("todo")[1] / "done")
    await ui.number("remaining").equals(1)
    await ui.click(hook("todo")[0] / "delete")
    await ui.count("todo").equals(1)
    await ui.checked("done").is_true()


@check(critical=True)
async def survives_a_restart(ui):
    """After a restart another browser sees the same items, order and ticks."""
    await given(ui, "Milk", "Bread", "Eggs")
    await ui.click(item("Eggs") / "up")
    await ui.texts("title").equals(["Milk", "Eggs", "Bread"])
    await ui.click(item("Bread") / "done")
    await ui.number("remaining").equals(2)
    await ui.restart_server()
    other = await ui.another_browser()
    await other.texts("title").equals(["Milk", "Eggs", "Bread"])
    await other.checked(item("Bread") / "done").is_true()


@check
async def titles_stay_text(ui):
    """Markup, quotes and other scripts are shown as typed."""
    title = """<b>Tea</b> & "Oma's" 茶"""
    await add(ui, title)
    await ui.texts("title").equals([title])
    await ui.reload()
    await ui.texts("title").equals([title])
    await ui.count("title" / css("b")).equals(0)


@check
async def stale_pages_do_no_harm(ui):
    """Deleting, moving or ticking on a page that is out of date changes no other item, and loses no new one."""
    await given(ui, "Milk", "Bread")
    other = await ui.another_browser()
    await other.click(item("Bread") / "delete")
    await other.texts("title").equals(["Milk"])
    await add(other, "Tea")
    await other.texts("title").equals(["Milk", "Tea"])
    await ui.click_if_visible(item("Bread") / "delete")
    await stored(ui).equals([("Milk", False), ("Tea", False)])
    await other.click(item("Tea") / "up")
    await other.texts("title").equals(["Tea", "Milk"])
    await ui.click(item("Milk") / "done")
    # A solution may refuse a change from such a page.
    await stored(ui).one_of([("Tea", False), ("Milk", True)], [("Tea", False), ("Milk", False)])
    await ui.client().request("POST", "/api/todos", json={"title": "Jam"}, status=201)
    await other.click(item("Tea") / "down")
    await stored(ui).map(dict).same_items(["Milk", "Tea", "Jam"])


@check
async def simultaneous_additions_all_arrive(ui):
    """Five additions at the same instant make five items with five ids."""
    titles = [f"Job {number}" for number in range(5)]
    answers = await together(*(ui.client().request("POST", "/api/todos", json={"title": title}) for title in titles))
    expect([answer.status for answer in answers], "statuses").equals([201] * 5)
    expect(len({answer.json["id"] for answer in answers}), "number of different ids").equals(5)
    await ui.reload()
    await ui.texts("title").same_items(titles)
