from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from time import monotonic

from scoring.browser.checks import check, expect, hook, region, scene
from scoring.browser.sequences import Rules, play_against

OPENING = ["Bread", "Milk", "Eggs", "Rice", "Tea"]
LONG = [*OPENING, *(f"No {place:02}" for place in range(6, 51))]
# In seconds: a request that is given up, the pause before the next, and some to spare.
PATIENCE = 10


@dataclass
class Item:
    id: object
    text: str
    qty: int = 1
    done: bool = False
    deleted: bool = False

    @property
    def seen(self):
        return self.text, self.qty, self.done


def applied(items, changes):
    """A change is a kind, the id or ids that it names, and its details."""
    items = deepcopy(items)
    for kind, name, *details in changes:
        by_id = {item.id: item for item in items}
        item = by_id.get(name)
        match kind, *details:
            case "add", text:
                items.append(Item(name, text))
            case "count", step:
                item.qty = max(item.qty + step, 1)
            case "tick", done:
                item.done = done
            case "move", after:
                items.remove(item)
                items.insert(0 if after is None else items.index(by_id[after]) + 1, item)
            case "edit", base, text, _ if item.text in (base, text):
                item.text, item.deleted = text, False
            case "edit", _, text, copy_id:
                items.insert(items.index(item) + 1, Item(copy_id, text))
            case "revert", base, text if item.text == text:
                item.text = base
            case "delete", seen if item.seen == seen:
                item.deleted = True
            case ("clear" | "restore",):
                for each in map(by_id.get, name):
                    each.deleted = kind == "clear" and (each.deleted or each.done)
    return items


def row(index):
    return hook("item")[index]


def row_of(text):
    return hook("item", containing=text)


def texts(ui):
    return ui.values("text").within(PATIENCE)


def pending(ui):
    return ui.number("pending").within(PATIENCE)


def on_server(ui):
    answer = ui.reading("the list on the server", lambda: ui.request("GET", "/api/list", status=200))
    return answer.map(lambda seen: [(item["text"], item["qty"], item["done"]) for item in seen.json["items"]])


async def edit(ui, index, text):
    await ui.fill(row(index) / "text", text)
    await ui.press("Enter")


async def add(ui, text):
    await ui.fill("new-item", text)
    await ui.press("Enter")


async def nudge(ui, index, *keys):
    await ui.focus(row(index) / "text")
    await ui.press(*(f"Alt+Arrow{key}" for key in keys))


@dataclass
class User:
    ui: object
    line: object
    known: list
    queue: list = field(default_factory=list)
    undoable: list = field(default_factory=list)

    @property
    def shown(self):
        return [item for item in applied(self.known, self.queue) if not item.deleted]

    def make(self, change, opposite):
        self.queue.append(change)
        self.undoable.append(opposite)

    def move(self, index, to):
        ids = [item.id for item in self.shown]
        before, name = [None, *ids][index], ids.pop(index)
        if 0 <= to <= len(ids) and to != index:
            self.make(("move", name, [None, *ids][to]), ("move", name, before))

    async def expect_shown(self):
        ui, shown = self.ui, self.shown
        await texts(ui).equals([item.text for item in shown])
        await ui.numbers("qty").equals([item.qty for item in shown])
        for index, item in enumerate(shown):
            await ui.checked(row(index) / "done").equals(item.done)
        await pending(ui).equals(len(self.queue))
        await ui.enabled("undo").equals(bool(self.undoable))


class Shoppers(Rules):
    """Ann and Bob are offline except for a "sync" or a "peek", which only reads. A step is a name, a verb and a row."""

    def __init__(self):
        self.server, self.users, self.new_ids, self.last = [Item(text, text) for text in OPENING], {}, count(), "Ann"

    async def open(self, ui):
        await on_server(ui).equals([item.seen for item in self.server])
        for name, browser in {"Ann": ui, "Bob": await ui.another_browser()}.items():
            self.users[name] = User(browser, await browser.connection(), self.server)
            await texts(browser).equals(OPENING)
            await self.users[name].line.set("down")

    def steps(self, random):
        verbs = ["more", "more", "less", "tick", "tick", "up", "down", "drag", "edit", "edit", "delete", "undo", "undo"]
        for turn in count():
            for name in self.users:
                for _ in range(5):
                    rows = len(self.users[name].shown)
                    verb = "add" if rows < 4 else "delete" if rows > 7 else random.choice([*verbs, "clear", "add"])
                    detail = random.choice(["Jam", "Oil", "Ham"]) if verb != "drag" else random.randrange(2 * rows)
                    yield f"{name} {verb} {random.randrange(min(rows, 4) or 1)} {detail}"
            first, second = random.sample(list(self.users), 2)
            yield from [f"{first} sync", f"{second} {'stumble' if turn % 2 else 'sync'}"]

    async def take(self, ui, step):
        self.last, verb, *details = step.split()
        user = self.users[self.last]
        if verb in ("sync", "stumble", "peek"):
            return await self.connect(user, verb)
        if verb == "reload":
            user.undoable = []
            return await user.ui.reload()
        if verb == "undo":
            if user.undoable:
                user.queue.append(user.undoable.pop())
                await user.ui.click("undo")
        elif verb == "clear":
            if ticked := tuple(item.id for item in user.shown if item.done):
                user.make(("clear", ticked), ("restore", ticked))
                await user.ui.click("clear")
        elif verb == "add":
            name, text = next(self.new_ids), details[-1]
            user.make(("add", name, text), ("delete", name, (text, 1, False)))
            await add(user.ui, text)
        else:
            await self.change(user, verb, int(details[0]), details[-1])

    async def change(self, user, verb, index, detail):
        ui, item = user.ui, user.shown[index]
        if verb == "edit":
            if detail != item.text:
                edited = item.id, item.text, detail
                user.make(("edit", *edited, next(self.new_ids)), ("revert", *edited))
            await edit(ui, index, detail)
        elif verb in ("up", "down"):
            user.move(index, index + (1 if verb == "down" else -1))
            await nudge(ui, index, verb.title())
        elif verb == "drag":
            # The detail counts half rows from the top.
            over, lower = divmod(int(detail), 2)
            user.move(index, index if over == index else over + lower - (over > index))
            await ui.drag(row(index) / "grip", row(over), to_at=(0.5, 0.75 if lower else 0.25))
        elif verb == "less" and item.qty == 1:
            await ui.enabled(row(index) / "less").is_false()
        else:
            step = 1 if verb == "more" else -1
            changes = {
                "tick": [("tick", item.id, not item.done), ("tick", item.id, item.done)],
                "delete": [("delete", item.id, item.seen), ("restore", (item.id,))],
            }
            user.make(*changes.get(verb, [("count", item.id, step), ("count", item.id, -step)]))
            await ui.click(row(index) / ("done" if verb == "tick" else verb))

    async def connect(self, user, verb):
        """A stumble is a sync that begins with a lost reply."""
        if verb != "peek" and user.queue:
            if verb == "stumble":
                await user.line.set("lost reply")
                await user.line.until(writes=1)
            await user.line.set("works")
            await pending(user.ui).equals(0)
            self.server, user.queue = applied(self.server, user.queue), []
        await on_server(user.ui).equals([item.seen for item in self.server if not item.deleted])
        await user.line.set(writes="down")
        await user.line.until(reads=1)
        user.known = self.server
        await user.expect_shown()
        await user.line.set("down")

    async def expect_shown(self, ui):
        await self.users[self.last].expect_shown()


async def play(ui, *steps):
    """Steps are separated by commas. The page of whoever took one is then compared with the rules."""
    shoppers = Shoppers()
    await shoppers.open(ui)
    for step in ", ".join(steps).split(", "):
        await shoppers.take(ui, step)
        await shoppers.expect_shown(ui)


async def two_online(ui):
    other = await ui.another_browser()
    await texts(ui).equals(OPENING)
    await texts(other).equals(OPENING)
    return other


async def lengthen(ui, *others):
    """Fifty rows, with the fifteenth at the top of the view."""
    await add(ui, ", ".join(LONG[5:]))
    for user in ui, *others:
        await expect_rows(user, *LONG)
    await expect_in_view(ui, "No 50")
    await ui.scroll_to(row_of("No 15"))
    await ui.advance(0)


async def expect_rows(ui, *wanted):
    await texts(ui).equals(list(wanted))
    await ui.advance(0)


async def expect_in_view(ui, text):
    view = await ui.box(region("list"))
    await ui.box(row_of(text)).satisfies(lambda box: view.holds(box, 2), f"to be within the list, {view}")


async def expect_focus(ui, text, control):
    await ui.focused(row_of(text) / control).within(PATIENCE).is_true()


def top_of(ui, text):
    return ui.box(row_of(text)).map(lambda box: box.top, f"top of the row {text}")


async def arrived(ui, other, text="Tea"):
    """Wait for all that the other user has done, by way of one more change that is sure to show."""
    quantity = await ui.number(row_of(text) / "qty")
    await other.click(row_of(text) / "more")
    await ui.number(row_of(text) / "qty").within(PATIENCE).equals(quantity + 1)
    await ui.advance(0)


async def leap(ui, sought, text, key):
    """Move an item a long way, past the rows that Find hides."""
    await ui.fill("find", sought)
    await ui.focus(row_of(text) / "text")
    await ui.press(f"Alt+Arrow{key}")
    await ui.fill("find", "")


@scene
async def half_done(ui):
    await texts(ui).equals(OPENING)
    await add(ui, "Oranges")
    for index, button in (1, "done"), (2, "more"), (2, "more"), (4, "done"):
        await ui.click(row(index) / button)
    await pending(ui).equals(0)


@check(critical=True)
async def edits_and_deletes_merge(ui):
    """Rival edits are both kept, an edit revives a deleted item, and a delete spares an item that has changed."""
    await play(
        ui,
        "Ann edit 0 <b>Rolls, Ann edit 1 Cream, Ann more 3, Ann delete 2, Ann sync",
        "Bob edit 0 Bagels, Bob edit 1 Cream, Bob more 2, Bob edit 2 Yolks, Bob delete 3, Bob sync, Bob undo",
    )


@check(critical=True)
async def moves_follow_their_neighbour(ui):
    """A move goes after the item that was shown before it, though that has since moved or been deleted."""
    await play(
        ui,
        "Ann drag 1 9, Ann delete 2, Ann add Jam, Ann sync",
        "Bob drag 0 7, Bob drag 4 1, Bob up 0, Bob drag 2 6, Bob sync, Ann undo, Ann undo, Ann sync",
    )


@check
async def undo_and_clear_respect_other_people(ui):
    """Clear takes only what was seen ticked and still is, and undo leaves alone what others have changed."""
    await play(
        ui,
        "Ann tick 0, Ann tick 1, Ann add Jam, Ann edit 2 Ham, Ann sync, Bob peek",
        "Bob tick 1, Bob tick 3, Bob more 5, Bob edit 2 Oil, Bob sync",
        "Ann undo, Ann undo, Ann clear, Ann sync, Ann undo",
    )


@check(critical=True)
async def waiting_changes_lie_on_top(ui):
    """With only reads working, waiting changes show on the new list, also after a reload, and a rival's copy can be changed."""
    await play(
        ui,
        "Bob edit 1 Cream, Bob more 0, Bob down 2, Bob sync",
        "Ann more 0, Ann edit 1 Soy, Ann delete 4, Ann reload, Ann peek, Ann more 2, Ann up 2, Ann reload, Ann stumble",
    )


@check(critical=True)
async def a_change_counts_once(ui):
    """Lost replies, a proxy's errors, late copies and a restart neither repeat a change nor show it twice."""
    line = await ui.connection()
    await texts(ui).equals(OPENING)
    for quantity, fate in (2, "lost reply"), (3, "proxy error"):
        await line.set(writes=fate)
        await ui.click("more")
        await line.until(writes=1)
        await pending(ui).equals(0)
        await ui.number("qty").equals(quantity)
    await line.set("late request")
    await ui.click("more")
    await ui.click("done")
    await line.until(writes=2)
    await line.set("works")
    await pending(ui).equals(0)
    await ui.click("done")
    await on_server(ui).map(lambda items: items[0]).within(PATIENCE).equals(("Bread", 4, False))
    await ui.restart_server()
    await line.catch_up()
    await on_server(ui).map(lambda items: items[0]).equals(("Bread", 4, False))


@check
async def a_change_stays_while_reads_fail(ui):
    """A change that the server has taken goes on showing once, through a reload, when no list comes."""
    line = await ui.connection()
    await texts(ui).equals(OPENING)
    await line.set(reads="down")
    await ui.click("more")
    await line.until(writes=1, reads=2)
    await ui.numbers("qty").equals([2, 1, 1, 1, 1])
    await line.set("down")
    await ui.reload()
    await ui.numbers("qty").equals([2, 1, 1, 1, 1])


@check
async def replies_that_are_late_or_never_come(ui):
    """Requests without replies are given up and tried again, and an old list that comes late is ignored."""
    line = await ui.connection()
    await texts(ui).equals(OPENING)
    for quantity, fates in (2, {"writes": "late reply"}), (3, {}):
        await line.set(reads="late reply", **fates)
        await line.until(reads=1)
        await ui.click("more")
        await line.until(writes=1)
        await line.set("works")
        await pending(ui).equals(0)
        await ui.number("qty").equals(quantity)
    await line.set("down")
    await line.catch_up()
    await ui.advance(300)
    await ui.number("qty").equals(3)


@check(critical=True)
async def typing_outlasts_what_arrives(ui):
    """Typing keeps its text, selection and focus while its item is moved both ways, edited and deleted elsewhere."""
    other = await two_online(ui)
    await ui.type(row(2) / "text", " xy")
    await ui.press("ArrowLeft", "Shift+ArrowLeft")

    async def expect_typing(*wanted):
        field = row(wanted.index("Eggs xy")) / "text"
        await texts(ui).equals(list(wanted))
        await ui.focused(field).is_true()
        await ui.selection(field).equals([5, 6])

    await other.drag(row(2) / "grip", row(0), to_at=(0.5, 0.25))
    await expect_typing("Eggs xy", "Bread", "Milk", "Rice", "Tea")
    await other.drag(row(0) / "grip", row(3), to_at=(0.5, 0.75))
    await expect_typing("Bread", "Milk", "Rice", "Eggs xy", "Tea")
    await edit(other, 3, "Yolks")
    await other.click(row(3) / "delete")
    await nudge(other, 0, "Down")
    await expect_typing("Milk", "Bread", "Rice", "Eggs xy", "Tea")
    await ui.enabled("undo").is_false()
    await ui.press("z", "Enter")
    await texts(other).equals(["Milk", "Bread", "Rice", "Eggs zy", "Tea"])
    await other.click("undo")
    await other.click("undo")
    await texts(ui).equals(["Bread", "Milk", "Rice", "Yolks", "Eggs zy", "Tea"])


@check
async def a_field_follows_until_it_is_typed_in(ui):
    """A focused field follows the list; its own moves keep the typing; Escape and leaving end it as the brief says."""
    other = await two_online(ui)
    await ui.click(row(1) / "text")
    await ui.press("Home", "ArrowRight", "Shift+ArrowRight")
    await edit(other, 1, "Cream")
    await texts(ui).equals(["Bread", "Cream", "Eggs", "Rice", "Tea"])
    await ui.selection(row(1) / "text").equals([1, 2])
    await ui.press("End", "s", "Alt+ArrowDown", "Alt+ArrowDown", "Alt+ArrowUp", "!")
    await texts(ui).equals(["Bread", "Eggs", "Creams!", "Rice", "Tea"])
    await texts(other).equals(["Bread", "Eggs", "Cream", "Rice", "Tea"])
    await ui.click(row(0) / "more")
    await texts(other).equals(["Bread", "Eggs", "Creams!", "Rice", "Tea"])
    await other.numbers("qty").within(PATIENCE).equals([2, 1, 1, 1, 1])
    await ui.type(row(3) / "text", "x")
    await other.click(row(3) / "delete")
    await other.click(row(0) / "more")
    await ui.number("qty").within(PATIENCE).equals(3)
    await ui.press("Escape")
    await texts(ui).equals(["Bread", "Eggs", "Creams!", "Tea"])
    await edit(ui, 0, " ")
    await texts(ui).equals(["Bread", "Eggs", "Creams!", "Tea"])


@check
async def typing_can_take_its_row_away(ui):
    """When an edit no longer matches Find, its row leaves, and the press, Tab or click that ended it still counts."""
    await texts(ui).equals(OPENING)
    await ui.focus(row_of("Bread") / "text")
    await ui.press("Tab")
    next_control = await ui.focused_hook()
    await ui.fill("find", "e")
    await ui.fill(row_of("Rice") / "text", "Oil")
    await expect_rows(ui, "Bread", "Eggs", "Oil", "Tea")
    await ui.click(row_of("Oil") / "more")
    await expect_rows(ui, "Bread", "Eggs", "Tea")
    await expect_focus(ui, "Tea", "more")
    await ui.fill(row_of("Eggs") / "text", "Ham")
    await ui.press("Tab")
    await expect_rows(ui, "Bread", "Tea")
    await expect_focus(ui, "Tea", next_control)
    await ui.fill(row_of("Bread") / "text", "Jam")
    await ui.click(row_of("Tea") / "text")
    await expect_rows(ui, "Tea")
    await ui.press("End", "s", "Enter")
    wanted = [("Jam", 1, False), ("Milk", 1, False), ("Ham", 1, False), ("Oil", 2, False), ("Teas", 1, False)]
    await on_server(ui).within(PATIENCE).equals(wanted)


@check
async def the_focus_is_never_lost(ui):
    """The focus follows its item, stays on a disabled button, and passes to the right control when its row leaves."""
    other = await two_online(ui)
    await other.click(row_of("Bread") / "more")
    await ui.number("qty").within(PATIENCE).equals(2)
    await ui.focus(row_of("Bread") / "less")
    await other.click(row_of("Bread") / "less")
    await nudge(other, 0, "Down")
    await expect_rows(ui, "Milk", "Bread", "Eggs", "Rice", "Tea")
    await ui.enabled(row_of("Bread") / "less").is_false()
    await expect_focus(ui, "Bread", "less")
    for control in row_of("Bread") / "done", row_of("Eggs") / "done", "clear":
        await other.click(control)
    await expect_rows(ui, "Milk", "Rice", "Tea")
    await expect_focus(ui, "Rice", "less")
    await ui.click(row_of("Milk") / "done")
    for button, rows in ("clear", 2), ("undo", 3), ("undo", 3):
        await ui.focus(button)
        await ui.press("Enter")
        await ui.count("item").equals(rows)
        await ui.focused(button).is_true()
    await ui.enabled("undo").is_false()
    await ui.click(row_of("Tea") / "delete")
    await expect_focus(ui, "Rice", "delete")
    await ui.press("Space")
    await expect_focus(ui, "Milk", "delete")
    await ui.press("Enter")
    await expect_rows(ui)
    await ui.focused("new-item").is_true()


async def hold_while_things_arrive(ui, hold, release):
    other = await two_online(ui)
    await hold(row_of("Milk") / "done")
    await other.click(row_of("Milk") / "done")
    await nudge(other, 1, "Down")
    await expect_rows(ui, "Bread", "Eggs", "Milk", "Rice", "Tea")
    await release()
    await ui.enabled("undo").is_true()
    await ui.checked(row_of("Milk") / "done").is_true()
    await hold(row_of("Eggs") / "delete")
    await arrived(ui, other, "Eggs")
    await release()
    await hold("clear")
    await other.click(row_of("Rice") / "done")
    await arrived(ui, other)
    await release()
    for user in ui, other:
        await expect_rows(user, "Bread", "Eggs", "Rice", "Tea")
    await hold(row_of("Bread") / "more")
    await nudge(other, 0, "Down")
    await other.click(row_of("Bread") / "delete")
    await arrived(ui, other)
    await expect_rows(ui, "Eggs", "Bread", "Rice", "Tea")
    await release()
    await expect_rows(ui, "Eggs", "Rice", "Tea")
    await expect_focus(ui, "Rice", "more")
    await other.click("undo")
    await other.click("undo")
    wanted = [("Eggs", 2, False), ("Bread", 2, False), ("Rice", 1, True), ("Tea", 2, False)]
    await on_server(ui).within(PATIENCE).equals(wanted)


@check
async def a_mouse_press_keeps_its_meaning(ui):
    """A held checkbox, Delete, Clear or More makes the change that it began as, though its item is changed, moved or deleted."""
    await hold_while_things_arrive(ui, ui.mouse_down, ui.mouse_up)


@check
async def a_space_press_keeps_its_meaning(ui):
    """So does a control that is held with the space bar."""

    async def hold(control):
        await ui.focus(control)
        await ui.key_down("Space")

    await hold_while_things_arrive(ui, hold, lambda: ui.key_up("Space"))


@check
async def a_press_comes_after_the_typing(ui):
    """Delete, Undo and a checkbox act on the list as the edit that they end leaves it, and a press can be called off."""
    other = await two_online(ui)
    await ui.type(row_of("Milk") / "text", "y")
    await ui.click(row_of("Milk") / "delete")
    await expect_rows(ui, "Bread", "Eggs", "Rice", "Tea")
    await ui.click("undo")
    await ui.type(row_of("Eggs") / "text", "y")
    await ui.click("undo")
    for user in ui, other:
        await expect_rows(user, "Bread", "Milky", "Eggs", "Rice", "Tea")
    await ui.mouse_down(row_of("Eggs") / "more")
    await ui.hover(row_of("Rice") / "more", steps=3)
    await ui.mouse_up()
    await ui.focus(row_of("Eggs") / "more")
    async with ui.holding("Space"):
        await ui.press("Tab")
    await ui.type(row_of("Bread") / "text", "s")
    await edit(other, 0, "Rolls")
    await arrived(ui, other)
    await ui.click(row_of("Rice") / "done")
    await expect_rows(ui, "Rolls", "Breads", "Milky", "Eggs", "Rice", "Tea")
    await ui.checked(row_of("Rice") / "done").is_true()
    wanted = [("Eggs", 1, False), ("Rice", 1, True), ("Tea", 2, False)]
    await on_server(ui).map(lambda items: items[3:]).within(PATIENCE).equals(wanted)


@check
async def the_view_holds_still(ui):
    """Rows in view stay put while others are deleted or moved far, and a focused row holds the view only while in it."""
    other = await two_online(ui)
    await lengthen(ui, other)
    before = await ui.box(row_of("No 20"))
    await other.click(row_of("No 07") / "delete")
    await other.click(row_of("No 08") / "delete")
    await leap(other, "No 4", "No 41", "Up")
    await texts(ui).map(lambda seen: seen[0]).equals("No 41")
    await top_of(ui, "No 20").near(before.top, 2)
    await leap(other, "5", "No 15", "Down")
    await texts(ui).satisfies(lambda seen: seen.index("No 15") > seen.index("No 25"), "No 15 after No 25")
    await top_of(ui, "No 20").near(before.top, 1.5 * before.height)
    await ui.focus(row_of("No 20") / "more")
    top = await top_of(ui, "No 20")
    await leap(other, "0", "No 20", "Down")
    await texts(ui).satisfies(lambda seen: seen.index("No 20") > seen.index("No 30"), "No 20 after No 30")
    await top_of(ui, "No 20").near(top, 2)
    await ui.scroll_to(row_of("No 09"))
    await ui.advance(0)
    top = await top_of(ui, "No 12")
    await other.click(row_of("No 20") / "delete")
    await expect_focus(ui, "No 31", "more")
    await top_of(ui, "No 12").near(top, 2)
    await ui.scroll_to(row_of("No 50"))
    await ui.advance(0)
    top = await top_of(ui, "No 48")
    await other.click(row_of("No 10") / "delete")
    await texts(ui).lacks("No 10")
    await top_of(ui, "No 48").near(top, 2)


@check
async def own_changes_scroll_just_enough(ui):
    """An added, nudged or restored row comes just into view, and other changes of the user's do not scroll."""
    await texts(ui).equals(OPENING)
    await lengthen(ui)
    view, before = await ui.box(region("list")), await ui.box(row_of("No 21"))
    await ui.focus(row_of("No 16") / "text")
    await ui.press("Alt+ArrowUp", "Alt+ArrowDown", "Alt+ArrowDown")
    await ui.click(row_of("No 18") / "done")
    await ui.drag(row_of("No 19") / "grip", row_of("No 17"), to_at=(0.5, 0.25))
    await texts(ui).map(lambda seen: seen[14:19]).equals(["No 15", "No 19", "No 17", "No 16", "No 18"])
    await top_of(ui, "No 21").near(before.top, before.height / 3)
    await ui.focus(row_of("No 15") / "text")
    await ui.press("Alt+ArrowUp", times=3)
    await expect_in_view(ui, "No 15")
    await top_of(ui, "No 15").near(view.top, before.height / 2)
    top = await top_of(ui, "No 12")
    await ui.click(row_of("No 14") / "delete")
    await texts(ui).lacks("No 14")
    await top_of(ui, "No 12").near(top, 2)
    await ui.scroll_to(row_of("No 50"))
    await ui.click("undo")
    await expect_in_view(ui, "No 14")
    await top_of(ui, "No 14").near(view.top, before.height / 2)


def marks(ui):
    async def read():
        return {
            text: side for side in ("before", "after") for text in await ui.values(hook("item", drop=side) / "text")
        }

    return ui.reading("the marked rows", read)


@check
async def a_drag_is_marked_at_every_moment(ui):
    """The mark follows arrivals and the wheel under a resting pointer, and Escape ends the drag but not the typing."""
    other = await two_online(ui)
    await lengthen(ui, other)
    await ui.type(row_of("No 16") / "text", "x")
    await ui.mouse_down(row_of("No 17") / "grip")
    await ui.hover(row_of("No 18"), at=(0.5, 0.75), steps=3)
    await marks(ui).equals({"No 18": "after"})
    await ui.hover(row_of("No 18"), at=(0.5, 0.25))
    await marks(ui).equals({})
    box = await ui.box(row_of("No 20"))
    await ui.hover(box.at(0.5, 0.75))
    await other.click(row_of("No 17") / "delete")
    await other.click(row_of("No 19") / "delete")
    await marks(ui).within(PATIENCE).equals({"No 21": "after"})
    pitch = await top_of(ui, "No 22") - await top_of(ui, "No 21")
    await ui.wheel(box.at(0.5, 0.75), 4 * pitch)
    await marks(ui).equals({"No 25": "after"})
    await texts(ui).contains("No 17")
    await ui.press("Escape")
    await marks(ui).equals({})
    await texts(ui).lacks("No 17")
    await ui.mouse_up()
    await expect_focus(ui, "No 16x", "text")
    await ui.press("y", "Enter")
    await texts(other).equals([*LONG[:15], "No 16xy", "No 18", *LONG[19:]])


@check
async def a_drag_scrolls_at_the_edges(ui):
    """A pointer that rests near or beyond an edge scrolls the list, no longer than it is there, and the drop lands as marked."""
    await texts(ui).equals(OPENING)
    await lengthen(ui)
    view, top = await ui.box(region("list")), await top_of(ui, "No 18")
    await ui.focus(row_of("No 20") / "text")
    await ui.mouse_down(row_of("No 18") / "grip")
    began = monotonic()
    await ui.hover((view.center.x, view.bottom - 15), steps=3)
    reached = await top_of(ui, "No 18").within(PATIENCE).below(top - 400)
    expect((top - reached) / (monotonic() - began), "the speed in pixels a second").at_most(700)
    await ui.hover(view.center)
    top = await top_of(ui, "No 18")
    await ui.advance(300)
    await top_of(ui, "No 18").near(top, 15)
    boxes = await ui.boxes("item")
    place = next(index for index, box in enumerate(boxes) if box.bottom > view.center.y)
    await ui.hover(boxes[place].at(0.5, 0.75))
    await marks(ui).equals({LONG[place]: "after"})
    await ui.mouse_up()
    moved = [*LONG[:17], *LONG[18 : place + 1], "No 18", *LONG[place + 1 :]]
    await expect_rows(ui, *moved)
    await expect_in_view(ui, "No 18")
    await expect_focus(ui, "No 20", "text")
    top = await top_of(ui, "No 18")
    await ui.mouse_down(row_of("No 18") / "grip")
    await ui.hover((view.center.x, view.top - 5), steps=3)
    await top_of(ui, "No 18").within(PATIENCE).above(top + 100)
    await marks(ui).equals({})
    await ui.press("Escape")
    top = await top_of(ui, "No 18")
    await ui.advance(300)
    await top_of(ui, "No 18").near(top, 15)
    await ui.mouse_up()
    await expect_rows(ui, *moved)


@check
async def the_wheel_alone_can_drag(ui):
    """A grip that is pressed, and brought over another row by the wheel alone, marks that row and drops there."""
    await texts(ui).equals(OPENING)
    await lengthen(ui)
    grip, target = await ui.center(row_of("No 18") / "grip"), await ui.box(row_of("No 22"))
    await ui.mouse_down(grip)
    await ui.wheel(grip, round(target.at(0.5, 0.75).y - grip.y))
    await marks(ui).equals({"No 22": "after"})
    await ui.mouse_up()
    await expect_rows(ui, *LONG[:17], *LONG[18:22], "No 18", *LONG[22:])


@check
async def a_reload_ends_a_press(ui):
    """A deleted row that only a press kept on show leaves with a reload, and hands on the focus as usual."""
    other = await two_online(ui)
    await ui.mouse_down(row_of("Eggs") / "more")
    await other.click(row_of("Eggs") / "delete")
    await arrived(ui, other)
    await expect_focus(ui, "Eggs", "more")
    await ui.reload()
    await expect_rows(ui, "Bread", "Milk", "Rice", "Tea")
    await expect_focus(ui, "Rice", "more")
    await ui.mouse_up()
    await ui.numbers("qty").equals([1, 1, 1, 2])


@check
async def a_reload_loses_nothing(ui):
    """Find, the new-item text, the view, the focus, and typing with its base and selection outlast reloads, offline too."""
    other, line = await two_online(ui), await ui.connection()
    await lengthen(ui, other)
    await ui.fill("new-item", "Sal")
    await ui.fill("find", "no")
    await texts(ui).equals(LONG[5:])
    await ui.scroll_to(row_of("No 33"))
    await ui.type(row_of("No 30") / "text", " xyz")
    await ui.press("ArrowLeft", "Shift+ArrowLeft")
    await edit(other, 29, "Oil")
    await arrived(ui, other, "No 31")
    box = await ui.box(row_of("No 31"))
    for fate in "down", "works":
        await line.set(fate)
        await ui.reload()
        await expect_focus(ui, "No 30 xyz", "text")
        await ui.selection(row_of("No 30") / "text").equals([7, 8])
        await top_of(ui, "No 31").near(box.top, box.height / 2)
        await ui.value("find").equals("no")
        await ui.value("new-item").equals("Sal")
        await pending(ui).equals(0)
    await ui.press("Shift+ArrowLeft", "q", "Enter")
    await texts(other).map(lambda seen: seen[28:32]).equals(["No 29", "Oil", "No 30 qz", "No 31"])
    await ui.focus(row_of("No 29") / "more")
    await ui.scroll_to(row_of("No 08"))
    await ui.advance(0)
    top = await top_of(ui, "No 10")
    await ui.reload()
    await expect_focus(ui, "No 29", "more")
    await top_of(ui, "No 10").near(top, box.height / 2)


@check
async def tabs_share_the_queue(ui):
    """Offline tabs show each other's changes and undo only their own, and one delivers all when the other has gone."""
    line, tab = await ui.connection(), await ui.another_tab()
    await texts(tab).equals(OPENING)
    await line.set("down")
    await add(ui, "Jam")
    await texts(tab).equals([*OPENING, "Jam"])
    await tab.enabled("undo").is_false()
    await edit(tab, 5, "Ham")
    await texts(ui).equals([*OPENING, "Ham"])
    await edit(ui, 5, "Oil")
    await tab.click(row(5) / "more")
    await pending(ui).equals(4)
    await line.set("lost reply")
    await line.until(writes=2)
    await ui.goto("/api/list")
    await line.set("works")
    await pending(tab).equals(0)
    expect((await on_server(tab))[5:], "the new items on the server").equals([("Oil", 2, False)])


@check(critical=True)
async def a_long_day_apart(ui):
    """Through 20 changes by two people who are seldom connected, both pages and the server follow the rules."""
    await play_against(ui, Shoppers, steps=24, seed=1)
