from scoring.browser.checks import check, expect, hook, numbers_in, scene, together

LIVE = 5  # Seconds for a page that polls about once a second.
JSON = {"Content-Type": "application/json"}


async def post(ui, text, room="general", name="Ben", status=201):
    body = {"name": name, "text": text}
    return await ui.client().request("POST", f"/api/rooms/{room}/messages", json=body, status=status)


async def post_all(ui, texts):
    """Post them in one step, so that no poll falls between them. Returns their ids."""
    body = [{"name": "Bot", "text": text} for text in texts]
    answer = await ui.client().request("POST", "/api/rooms/general/messages", json=body, status=201)
    return [message["id"] for message in answer.json]


async def stored(ui, query=""):
    answer = await ui.client().request("GET", f"/api/rooms/general/messages{query}", status=200)
    return [message["text"] for message in answer.json]


def numbered(first, last):
    return [f"Message {number}" for number in range(first, last + 1)]


def shown(ui):
    return ui.texts("text").within(LIVE)


def unread(ui, room):
    return ui.text(hook("room", room=room) / "unread").map(lambda text: (numbers_in(text) or [0])[0]).within(LIVE)


@scene
async def a_morning(ui):
    await post(ui, "Morning! The van is loaded.", name="Ana")
    await post(ui, "Great. Two things left:\nthe banner and the spare cables.")
    await post(ui, "I have both. See you at the gate at nine.", name="Cy")
    await ui.reload()
    await ui.count("message").equals(3)
    await ui.fill("name", "Ana")


@check(critical=True)
async def two_browsers_talk(ui):
    """Messages sent by Enter and by the button reach both browsers once, in order, as text."""
    expect(await stored(ui), "the empty room").equals([])
    other = await ui.another_browser()
    await ui.fill("name", "<i>Ana</i>")
    await ui.fill("draft", "<b>Hi</b> & 茶")
    await ui.press("Enter")
    await shown(other).equals(["<b>Hi</b> & 茶"])
    await other.fill("name", "Ben")
    await other.fill("draft", "Hello")
    await other.click("send")
    for browser in (ui, other):
        await shown(browser).equals(["<b>Hi</b> & 茶", "Hello"])
        await browser.texts("author").equals(["<i>Ana</i>", "Ben"])
    await ui.value("draft").equals("")
    await ui.value("name").equals("<i>Ana</i>")


@check
async def shift_enter_starts_a_line(ui):
    """A blank message is not sent, and Shift+Enter makes one message of two lines."""
    expect(await stored(ui), "the empty room").equals([])
    await ui.fill("name", "Ana")
    await ui.press("Tab")
    await ui.fill("draft", "  ")
    await ui.click("send")
    await ui.fill("draft", "a")
    await ui.press("Shift+Enter", "b", "Enter")
    await ui.lines("text").within(LIVE).equals(["a", "b"])
    expect(await stored(ui), "the stored messages").equals(["a\nb"])


@check
async def typing_is_not_disturbed(ui):
    """A new message, an edit and a removal leave the draft, the caret and the focus alone."""
    expect(await stored(ui), "the empty room").equals([])
    await ui.fill("draft", "ac")
    await ui.press("ArrowLeft")
    first, second = await post_all(ui, ["Same", "Same"])
    await shown(ui).equals(["Same", "Same"])
    await ui.client().request("PATCH", f"/api/messages/{first}", json={"text": "Edited"}, status=200)
    await ui.client().request("DELETE", f"/api/messages/{second}", status=200)
    await shown(ui).equals(["Edited"])
    await ui.press("b")
    await ui.value("draft").equals("abc")


@check(critical=True)
async def a_burst_arrives_whole(ui):
    """Fifteen messages in one step, then five at the same instant, are all added in order and push none out."""
    await post(ui, "Message 0")
    await shown(ui).equals(["Message 0"])
    await post_all(ui, numbered(1, 15))
    await shown(ui).equals(numbered(0, 15))
    answers = await together(*(post(ui, text) for text in "ABCDE"))
    by_id = {answer.json["id"]: answer.json["text"] for answer in answers}
    expect(len(by_id), "number of different ids").equals(5)
    await shown(ui).equals(numbered(0, 15) + [by_id[number] for number in sorted(by_id)])


@check(critical=True)
async def older_messages_join_up(ui):
    """Older messages join ten at a time, without gaps or repeats although a new one has come, and stop at the first."""
    await post_all(ui, numbered(1, 30))
    await ui.reload()
    await shown(ui).equals(numbered(21, 30))
    await post(ui, "Message 31")
    await shown(ui).equals(numbered(21, 31))
    for oldest in (11, 1):
        await ui.click("older")
        await shown(ui).equals(numbered(oldest, 31))
    await ui.enabled("older").is_false()


@check
async def edits_and_removals_are_live(ui):
    """An edit and a removal reach an open page, also for a message that is no longer among the latest ten."""
    ids = await post_all(ui, numbered(1, 10))
    await ui.reload()
    await shown(ui).equals(numbered(1, 10))
    await post_all(ui, numbered(11, 12))
    await ui.request("DELETE", f"/api/messages/{ids[1]}", status=200)
    await shown(ui).equals(["Message 1", *numbered(3, 12)])
    await ui.request("PATCH", f"/api/messages/{ids[0]}", json={"text": "Edited"}, status=200)
    await shown(ui).equals(["Edited", *numbered(3, 12)])


@check
async def rooms_are_separate(ui):
    """Each room has its own messages and takes those sent in it. The other room counts only those that are new."""
    await post(ui, "Old", "random")
    await post(ui, "Here")
    await ui.reload()
    await shown(ui).equals(["Here"])
    await post(ui, "Also here")
    await shown(ui).equals(["Here", "Also here"])
    await post(ui, "New", "random")
    await post(ui, "Newer", "random")
    await post(ui, "Last")
    await shown(ui).equals(["Here", "Also here", "Last"])
    await unread(ui, "random").equals(2)
    await ui.click(hook("room", room="random"))
    await shown(ui).equals(["Old", "New", "Newer"])
    await post(ui, "Come back")
    await unread(ui, "general").equals(1)
    await unread(ui, "random").equals(0)
    await ui.enabled("older").is_false()
    await ui.fill("name", "Ana")
    await ui.fill("draft", "Mine")
    await ui.press("Enter")
    await shown(ui).equals(["Old", "New", "Newer", "Mine"])
    await ui.click(hook("room", room="general"))
    await shown(ui).equals(["Here", "Also here", "Last", "Come back"])
    await post(ui, "Newest", "random")
    await unread(ui, "random").equals(1)


@check
async def carries_on_after_a_restart(ui):
    """An open page keeps its messages through a restart, and gets the next one."""
    await post(ui, "Before")
    await shown(ui).equals(["Before"])
    await ui.restart_server()
    await post(ui, "After")
    await shown(ui).equals(["Before", "After"])
    expect(await stored(ui), "the stored messages").equals(["Before", "After"])


@check
async def the_api_pages_and_refuses(ui):
    """Pages skip removed messages, ids are not used again, batches do not mingle, and bad requests are refused."""
    ids = await post_all(ui, numbered(1, 13))
    await ui.request("DELETE", f"/api/messages/{ids[-1]}", status=200)
    await ui.request("PATCH", f"/api/messages/{ids[-1]}", json={"text": "Back"}, status=404)
    await ui.request("DELETE", f"/api/messages/{ids[-1]}", status=404)
    for text in [" ", "x" * 501, None]:
        await ui.request("PATCH", f"/api/messages/{ids[5]}", json={"text": text}, status=400)
    for text, name in [(" \n", "Ben"), ("x" * 501, "Ben"), ("Hi", " "), ("Hi", "x" * 21), (7, "Ben")]:
        await post(ui, text, name=name, status=400)
    await post(ui, "Hi", "lobby", status=404)
    await ui.request("GET", "/api/rooms/lobby/messages", status=404)
    await ui.request("GET", "/api/rooms/general/messages?before=soon", status=400)
    for body in ["{", "[7]", "{}"]:
        await ui.request("POST", "/api/rooms/general/messages", content=body, headers=JSON, status=400)
    half_bad = [{"name": "Bot", "text": "Fine"}, {"name": "Bot", "text": ""}]
    await ui.request("POST", "/api/rooms/general/messages", json=half_bad, status=400)
    expect(await stored(ui), "the latest").equals(numbered(3, 12))
    expect(await stored(ui, f"?before={ids[11]}"), "those before the twelfth").equals(numbered(2, 11))
    longest = (await post(ui, f" {'é' * 500} ", name=f" {'é' * 20} ")).json
    expect((longest["name"], longest["text"]), "the longest name and text").equals(("é" * 20, "é" * 500))
    expect(longest["id"], "the next id").above(ids[-1])
    batches = await together(*(post_all(ui, numbered(1, 10)) for _ in range(3)))
    in_turn = [number for batch in sorted(batches) for number in batch]
    expect(in_turn, "ids of three batches sent at once").equals(sorted(set(in_turn)))
