from scoring.browser.checks import check, expect, hook, scene, together

JSON = {"Content-Type": "application/json"}


async def put(ui, text, base, status=200, page="Home"):
    return await ui.client().request("PUT", f"/api/pages/{page}", json={"text": text, "base": base}, status=status)


async def expect_page(ui, revision, text, address="Home"):
    page = (await ui.client().request("GET", f"/api/pages/{address}", status=200)).json
    expect((page["revision"], page["text"]), f"revision and text of {address}").equals((revision, text))


async def save(ui, text):
    await ui.fill("editor", text)
    await ui.click("save")


def history(ui):
    return ui.attrs("revision", "data-revision")


@scene
async def a_handbook(ui):
    await put(ui, "Start at [[Home]].", 0, page="Onboarding")
    await put(ui, "Welcome to the team wiki.", 0)
    await put(ui, "Welcome to the team wiki.\n\nNew here? Read [[Onboarding]].\nWe still need a [[Glossary]].", 1)
    await ui.reload()
    await ui.count("wiki-link").equals(2)


@check(critical=True)
async def writes_and_edits_a_page(ui):
    """Two saves, one by keyboard, make two revisions, and a blank one none. Markup stays text and line breaks show."""
    await ui.request("GET", "/api/pages/Home", status=404)
    await save(ui, "Hello")
    await history(ui).equals(["1"])
    await ui.fill("editor", "<b>One</b> &amp;\n</textarea> two")
    await ui.focus("save")  # Tab may indent in the editor.
    await ui.press("Enter")
    await history(ui).equals(["2", "1"])
    await ui.reload()
    await ui.lines("content").equals(["<b>One</b> &amp;", "</textarea> two"])
    await ui.value("editor").equals("<b>One</b> &amp;\n</textarea> two")
    await save(ui, " \n ")
    await expect_page(ui, 2, "<b>One</b> &amp;\n</textarea> two")


@check(critical=True)
async def separate_lines_merge(ui):
    """Edits to different lines merge, even from a base several revisions old, and so do identical edits."""
    await put(ui, "a\nb\nc\nd", 0)
    await put(ui, "A\nb\nc\nd", 1)
    expect((await put(ui, "a\nB\nc\nd", 1)).json["text"], "the merged text").equals("A\nB\nc\nd")
    await put(ui, "A\nb\nc\nD", 1)
    await put(ui, "a\nB\nc\nd", 1)
    await expect_page(ui, 4, "A\nB\nc\nD")


@check(critical=True)
async def clashing_edits_conflict(ui):
    """A line changed twice, a different number of lines and a second creation all conflict, and save nothing."""
    await put(ui, "a\nb", 0)
    await put(ui, "A\nb", 1)
    for text, base in [("x\nB", 1), ("a\nb\nc", 1), ("a", 1), ("A\nB", 0)]:
        await put(ui, text, base, 409)
    await expect_page(ui, 2, "A\nb")
    await put(ui, "A\nb\nc", 2)
    for text in ["A\nB", "A\nB\nc"]:
        await put(ui, text, 2, 409)


@check(critical=True)
async def a_conflict_keeps_the_draft(ui):
    """A conflict shows the other text and keeps the draft, and saving again goes through."""
    await put(ui, "Lunch at 12", 0)
    await ui.reload()
    await ui.value("editor").equals("Lunch at 12")
    await ui.fill("editor", "Lunch at 1")
    await put(ui, "Lunch at 2", 1)
    await ui.click("save")
    await ui.text("error").is_true()
    await ui.text("content").equals("Lunch at 2")
    await ui.value("editor").equals("Lunch at 1")
    await ui.advance(1000)  # Sooner, a page may take it for a double click.
    await ui.click("save")
    await ui.text("content").equals("Lunch at 1")
    await expect_page(ui, 3, "Lunch at 1")


@check
async def the_editor_takes_up_a_merge(ui):
    """After a merge the editor holds both edits, so the next save cannot undo the other one."""
    await put(ui, "a\nb", 0)
    await ui.reload()
    await ui.value("editor").equals("a\nb")
    await ui.fill("editor", "a\nB")
    await put(ui, "A\nb", 1)
    await ui.click("save")
    await ui.lines("content").equals(["A", "B"])
    await ui.value("editor").equals("A\nB")


@check
async def reverting_adds_a_revision(ui):
    """After a restart, reverting brings back old text as a new revision and keeps the ones between."""
    for base, text in enumerate(["First", "Second", "Third"]):
        await put(ui, text, base, page="Plan")
    await ui.restart_server()
    await ui.goto("/wiki/Plan")
    await ui.click(hook("revision", revision=1) / "revert")
    await history(ui).equals(["4", "3", "2", "1"])
    await ui.text("content").equals("First")
    await ui.value("editor").equals("First")
    await ui.enabled(hook("revision", revision=4) / "revert").is_false()
    await expect_page(ui, 3, "Third", "Plan?revision=3")


@check
async def text_is_kept_exactly(ui):
    """Only CRLF changes, the same text makes no revision, names mind their case, and bad requests get 400."""
    await put(ui, "\r\n  café\r\n", 0)
    await put(ui, "\n  café\n", 1)
    for text, base in [(" \n", 1), ("x", 2), ("x", -1), ("x", None), (7, 1)]:
        await put(ui, text, base, 400)
    for name in ["a_b", "x" * 41, "caf%C3%A9"]:
        await put(ui, "x", 0, 400, name)
        await ui.request("GET", f"/api/pages/{name}", status=400)
    await put(ui, "x", 1, 400, "New")
    for body in ["{", "[]", "{}"]:
        await ui.request("PUT", "/api/pages/Home", content=body, headers=JSON, status=400)
    for name in ["home", "x" * 40]:
        saved = (await put(ui, "a\rb\t ", 0, page=name)).json
        expect((saved["revision"], saved["text"]), f"revision and text of {name}").equals((1, "a\rb\t "))
    await expect_page(ui, 1, "\n  café\n")
    await ui.request("GET", "/api/pages/Home?revision=2", status=404)
    await ui.reload()
    await ui.value("editor").equals("\n  café\n")


@check
async def links_lead_to_pages(ui):
    """Valid names become links, marked when their page is missing, and other brackets stay."""
    await put(ui, "The plan", 0, page="Plan-B")
    await put(ui, "See [[Plan-B]], [[plan-b]] and [[not this]].", 0)
    await ui.reload()
    await ui.texts("wiki-link").equals(["Plan-B", "plan-b"])
    await ui.texts(hook("wiki-link", missing=True)).equals(["plan-b"])
    await ui.text("content").contains("[[not this]]")
    # The mark may be a style of the link, or a sign beside it.
    if await ui.text("content") == "See Plan-B, plan-b and [[not this]].":
        await ui.look(hook("wiki-link", missing=True)).differs_from(await ui.look("wiki-link"))
    await ui.click("wiki-link")
    await ui.text("content").equals("The plan")


@check
async def backlinks_follow_the_current_text(ui):
    """A page is listed once, and not for a removed link, a similar name or itself. A missing page has the list too."""
    pages = {"Home": "[[Home]]", "Twice": "[[Home]] [[Home]]", "Was": "[[Home]]", "Near": "[[Homes]] [[home]] Home"}
    for page, text in pages.items():
        await put(ui, text, 0, page=page)
    await put(ui, "No link now", 1, page="Was")
    await ui.reload()
    await ui.texts("backlink").equals(["Twice"])
    await ui.goto("/wiki/Homes")
    await ui.texts("backlink").equals(["Near"])
    await ui.value("editor").equals("")
    await ui.count("revision").equals(0)
    await ui.click("backlink")
    await ui.value("editor").equals(pages["Near"])


@check
async def simultaneous_saves_lose_nothing(ui):
    """Of five creations at once, one wins. Five edits at once to different lines all arrive."""
    answers = await together(*(put(ui, f"Version {number}", 0, None) for number in range(5)))
    expect([answer.status for answer in answers], "statuses").same_items([200, 409, 409, 409, 409])
    text = "a\nb\nc\nd\ne"
    await put(ui, text, 1)
    await together(*(put(ui, text.replace(letter, letter.upper()), 2) for letter in "abcde"))
    await expect_page(ui, 7, text.upper())
