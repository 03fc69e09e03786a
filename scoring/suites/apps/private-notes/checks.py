from scoring.browser.checks import check, expect, hook, scene, together

PASSWORD = "correct horse "
JSON = {"Content-Type": "application/json"}


async def enter(client, action, name, status, password=PASSWORD):
    return await client.request("POST", f"/api/{action}", json={"name": name, "password": password}, status=status)


async def registered(client, name):
    await enter(client, "register", name, 201)
    return client


async def write(client, text):
    """Add a note, and return its address."""
    return f"/api/notes/{(await client.request('POST', '/api/notes', json={'text': text}, status=201)).json['id']}"


async def notes(client, search=""):
    return [note["text"] for note in (await client.request("GET", f"/api/notes{search}", status=200)).json]


@scene
async def a_few_notes(ui):
    ben = await registered(ui.client(), "Ben")
    await registered(ui, "Ana")
    await write(ui, "Ideas for the garden: a fig by the south wall, and thyme between the stones.")
    await ben.request("PUT", await write(ben, "The ferry leaves at 7:40. Bring the blue flask.") + "/readers/Ana")
    await write(ui, "Return the library books by Friday.")
    await ui.reload()
    await ui.count("note").equals(3)


@check(critical=True)
async def registers_and_writes(ui):
    """A new user adds notes, which stay text and come newest first, and deletes one."""
    await ui.request("GET", "/api/notes", status=401)
    await ui.fill("name", "Ana")
    await ui.fill("password", PASSWORD)
    await ui.click("register")
    await ui.text("user").equals("Ana")
    await write(ui, "First")
    await ui.fill("new-note", "<b>Tea</b> & 茶")
    await ui.click("add")
    await ui.texts("note-text").contains("<b>Tea</b> & 茶")
    await ui.reload()
    await ui.texts("note-text").equals(["<b>Tea</b> & 茶", "First"])
    await ui.click(hook("note")[0] / "delete")
    await ui.texts("note-text").equals(["First"])


@check
async def people_take_turns_at_one_browser(ui):
    """After one signs out, a wrong password shows a message, and Enter signs in the next to their own notes."""
    await write(await registered(ui.client(), "Ben"), "For Ben")
    await write(await registered(ui, "Ana"), "For Ana")
    await ui.reload()
    await ui.click("sign-out")
    await ui.count("note").equals(0)
    await ui.request("GET", "/api/notes", status=401)
    await ui.fill("name", "Ben")
    await ui.fill("password", "not the password")
    await ui.click("sign-in")
    await ui.text("error").is_true()
    await ui.fill("name", "Ben")
    await ui.fill("password", PASSWORD)
    await ui.press("Enter")
    await ui.texts("note-text").equals(["For Ben"])


@check(critical=True)
async def strangers_get_nothing(ui):
    """Another user gets 404, as for a note that does not exist, and a visitor 401, whatever they ask."""
    ana, ben = await registered(ui.client(), "Ana"), await registered(ui.client(), "Ben")
    note = await write(ana, "Private")
    for client, status in [(ben, 404), (ui.client(), 401)]:
        await client.request("GET", note, status=status)
        await client.request("PUT", note, json={"text": "Changed"}, status=status)
        await client.request("PUT", f"{note}/readers/Ben", status=status)
        await client.request("DELETE", f"{note}/readers/Ben", status=status)
        await client.request("DELETE", note, status=status)
        await client.request("GET", "/api/notes/999999", status=status)
    for path, body in [("notes", {"text": "Hi"}), ("logout", None), ("password", {"old": PASSWORD, "new": PASSWORD})]:
        await ui.client().request("POST", f"/api/{path}", json=body, status=401)
    expect(await notes(ben), "Ben's notes").equals([])
    expect(await notes(ana), "Ana's notes").equals(["Private"])


@check
async def names_ignore_case(ui):
    """A name is one account in any case, passwords are exact, and a failed login gives nothing away."""
    answer = await enter(ui.client(), "register", "Ana", 201)
    expect(answer.headers.get("set-cookie"), "the cookie on registering").matches("httponly")
    await enter(ui.client(), "register", "ANA", 409)
    await enter(ui.client(), "login", "Ana", 401, PASSWORD.upper())
    wrong = await enter(ui.client(), "login", "Ana", 401, PASSWORD.strip())
    expect((await enter(ui.client(), "login", "Nobody", 401)).text, "answer for an unknown name").equals(wrong.text)
    answer = await enter(ui, "login", "aNA", 200)
    expect(answer.headers.get("set-cookie"), "the cookie").matches("httponly")
    await ui.reload()
    await ui.text("user").equals("Ana")
    answers = await together(*(enter(ui.client(), "register", name, None) for name in ("Ben", "ben", "BEN")))
    expect([answer.status for answer in answers], "statuses of three registrations at once").same_items([201, 409, 409])


@check
async def refuses_bad_input(ui):
    """Bad names, passwords and notes get 400 and change nothing. Those at the limits are accepted."""
    ana, name = ui.client(), "Ana45" * 4
    for bad in ["ab", "x" * 21, "a b c", "a_b", "Zoë", None]:
        await enter(ana, "register", bad, 400)
    for password in ["1234567", None]:
        await enter(ana, "register", name, 400, password)
    await enter(ana, "register", name, 201, "12345678")
    note = await write(ana, f" {'é' * 500} ")
    for method, path in [("POST", "/api/notes"), ("PUT", note)]:
        for text in [" \n", "x" * 501, 7]:
            await ana.request(method, path, json={"text": text}, status=400)
        for body in ["{", "[]", "{}"]:
            await ana.request(method, path, content=body, headers=JSON, status=400)
    expect(await notes(ana), "the notes").equals(["é" * 500])


@check(critical=True)
async def sharing_is_read_only(ui):
    """A reader sees a shared note once, with its edits and its owner, and cannot change or pass it on."""
    ana = await registered(ui.client(), "Ana")
    await registered(ui, "Ben")
    note = await write(ana, "Draft")
    await write(ui, "Mine")
    for name, status in [("ben", 200), ("Ben", 200), ("Nobody", 400)]:
        await ana.request("PUT", f"{note}/readers/{name}", status=status)
    edited = await ana.request("PUT", note, json={"text": "Final"}, status=200)
    for answer in (edited, await ui.request("GET", note, status=200)):
        expect((answer.json["text"], answer.json["owner"]), "text and owner of the note").equals(("Final", "Ana"))
    await ui.request("PUT", note, json={"text": "Changed"}, status=403)
    await ui.request("PUT", f"{note}/readers/Ana", status=403)
    await ui.request("DELETE", note, status=403)
    await ui.reload()
    await ui.texts("note-text").equals(["Mine", "Final"])
    await ui.text(hook("note")[1] / "note-owner").contains("Ana")
    await ui.enabled(hook("note")[1] / "delete").is_false()


@check
async def shares_end(ui):
    """Taking a share back hides the note, and a deleted note's readers do not inherit the next one."""
    ana, ben = await registered(ui.client(), "Ana"), await registered(ui.client(), "Ben")
    first, second = await write(ana, "First"), await write(ana, "Second")
    for note in (first, second):
        await ana.request("PUT", f"{note}/readers/Ben", status=200)
    await ana.request("DELETE", f"{first}/readers/BEN", status=200)
    await ana.request("DELETE", f"{second}/readers/Nobody", status=400)
    await ui.restart_server()
    await ben.request("GET", first, status=404)
    expect(await notes(ben), "Ben's notes").equals(["Second"])
    await ana.request("DELETE", second, status=200)
    await ana.request("GET", second, status=404)
    await write(ana, "Third")
    expect(await notes(ben), "Ben's notes").equals([])


@check
async def search_is_literal_and_private(ui):
    """Search ignores case, takes % and _ as characters, and finds others' notes only if they are shared."""
    ana, ben = await registered(ui.client(), "Ana"), await registered(ui.client(), "Ben")
    for client, text in [(ana, "Café 100% off"), (ana, "Run 100 laps"), (ben, "Café 100% secret")]:
        await write(client, text)
    expect(await notes(ana, "?q=100"), "notes with 100").equals(["Run 100 laps", "Café 100% off"])
    expect(await notes(ana, "?q=100%25"), "notes with 100%").equals(["Café 100% off"])
    expect(await notes(ana, "?q=CAF%C3%89"), "notes with CAFÉ").equals(["Café 100% off"])
    expect(await notes(ana, "?q=1_0"), "notes with 1_0").equals([])
    await ben.request("PUT", await write(ben, "Two laps") + "/readers/Ana", status=200)
    expect(await notes(ana, "?q=laps"), "notes with laps").equals(["Two laps", "Run 100 laps"])


@check(critical=True)
async def signing_out_ends_one_session(ui):
    """A signed-out cookie no longer works, while the same person's other session outlives a restart."""
    laptop, phone = await registered(ui.client(), "Ana"), ui.client()
    await enter(phone, "login", "Ana", 200)
    await write(laptop, "Kept")
    old = ui.client(laptop.cookies)
    await laptop.request("POST", "/api/logout", status=200)
    await old.request("GET", "/api/notes", status=401)
    await ui.restart_server()
    expect(await notes(phone), "notes on the phone").equals(["Kept"])


@check
async def a_new_password_ends_other_sessions(ui):
    """Changing the password needs the old one, and signs out only that person's other sessions."""
    laptop, phone, ben = await registered(ui.client(), "Ana"), ui.client(), await registered(ui.client(), "Ben")
    await enter(phone, "login", "ana", 200)
    for old, new, status in [("not the password", "a new secret", 403), (PASSWORD, "short", 400)]:
        await laptop.request("POST", "/api/password", json={"old": old, "new": new}, status=status)
    await laptop.request("POST", "/api/password", json={"old": PASSWORD, "new": "a new secret"}, status=200)
    for client, status in [(phone, 401), (laptop, 200), (ben, 200)]:
        await client.request("GET", "/api/notes", status=status)
    await enter(phone, "login", "Ana", 401)
    await enter(phone, "login", "Ana", 200, "a new secret")
