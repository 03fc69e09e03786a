from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

OPENING = ["Bread", "Milk", "Eggs", "Rice", "Tea"]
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
    await edit(other, 1, "Cream")
    await texts(ui).equals(["Bread", "Cream", "Eggs", "Rice", "Tea"])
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
async def presses_and_drags_outlast_what_arrives(ui):
    """A focused button, a held button and a drag each stay with their item when someone else moves it."""
    other = await two_online(ui)
    await ui.focus(row(0) / "more")
    await nudge(other, 0, "Down")
    await texts(ui).equals(["Milk", "Bread", "Eggs", "Rice", "Tea"])
    await ui.press("Enter")
    await ui.numbers("qty").equals([1, 2, 1, 1, 1])
    await ui.mouse_down(row(3) / "more")
    await nudge(other, 3, "Up")
    await texts(ui).equals(["Milk", "Bread", "Rice", "Eggs", "Tea"])
    await ui.hover(row(2) / "more")
    await ui.mouse_up()
    await ui.numbers("qty").equals([1, 2, 2, 1, 1])
    await ui.mouse_down(row(4) / "grip")
    await ui.hover(row(3), steps=3)
    await nudge(other, 4, "Up")
    await other.click(row(0) / "delete")
    await texts(ui).equals(["Bread", "Rice", "Tea", "Eggs"])
    await ui.hover(row(0), at=(0.5, 0.7), steps=3)
    await ui.hover(row(0), at=(0.5, 0.75))
    await ui.mouse_up()
    await texts(other).equals(["Bread", "Tea", "Rice", "Eggs"])


@check
async def less_keeps_the_focus_at_one(ui):
    """Less keeps the focus while someone else takes the quantity down to 1, and works again when it is back up."""
    other = await two_online(ui)
    await other.click("more")
    await ui.number("qty").within(PATIENCE).equals(2)
    await ui.focus("less")
    for button, quantity in ("less", 1), ("more", 2):
        await other.click(button)
        await ui.number("qty").within(PATIENCE).equals(quantity)
        await ui.enabled("less").equals(quantity > 1)
    await ui.focused(row(0) / "less").is_true()
    await ui.press("Enter")
    await ui.number("qty").equals(1)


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
    """Through 40 changes by two people who are seldom connected, both pages and the server follow the rules."""
    await play_against(ui, Shoppers, steps=48, seed=1)
