import asyncio
from contextlib import suppress
from itertools import count, product

from scoring.browser.checks import check, expect, hook, scene, together
from scoring.browser.errors import Failed
from scoring.browser.sequences import Rules, play_against

GOODS, PLACES = ["bolt", "plate", "kit"], ["north", "south"]
# In seconds: a request that is given up, the pause before the next, and some to spare.
PATIENCE = 10


def parse(text):
    """Steps as the form takes them, separated by semicolons."""
    steps = []
    for line in text.split("; "):
        op, qty, *rest = line.split()
        names = ["place"] if op == "build" else ["good", "place", "cents"]
        fields = {name: int(word) if word.isdigit() else word for name, word in zip(names, rest, strict=False)}
        steps.append({"op": op, "qty": int(qty)} | fields)
    return steps


class Short(Exception):
    pass


class Stock:
    """For each good and place, the quantity and value of each lot by its age."""

    def __init__(self):
        self.lots, self.ages = {pair: {} for pair in product(GOODS, PLACES)}, count()

    def totals(self, pair):
        return [sum(lot[index] for lot in self.lots[pair].values()) for index in (0, 1)]

    def take(self, pair, wanted, to=None):
        if wanted > self.totals(pair)[0]:
            raise Short
        value = 0
        for age, (qty, cents) in sorted(self.lots[pair].items()):
            if taken := min(qty, wanted):
                part = cents * taken // qty
                self.lots[pair][age], wanted, value = (qty - taken, cents - part), wanted - taken, value + part
                if to:
                    had = self.lots[to].get(age, (0, 0))
                    self.lots[to][age] = had[0] + taken, had[1] + part
        return value

    def play(self, op, qty, place, good="kit", cents=0):
        pair = good, place
        there = self.totals(pair)[0]
        if op == "ship" or (op == "count" and qty <= there):
            return self.take(pair, qty if op == "ship" else there - qty)
        if op == "move":
            self.take(pair, qty, (good, "south" if place == "north" else "north"))
            return 0
        if op == "build":
            cents = self.take(("bolt", place), 2 * qty) + self.take(("plate", place), qty)
        self.lots[pair][next(self.ages)] = qty - there if op == "count" else qty, cents
        return 0


class Ledger(Rules):
    """Steps are "DAY: steps", "void ID", "again N" (the Nth request), "cancel N" and "restart"."""

    def __init__(self):
        self.entries, self.void, self.requests, self.answers = {}, set(), [], {}

    def played(self, entries, void, last_day=365):
        """The stock and the costs, or the id of the entry that fails."""
        stock, costs = Stock(), {}
        for number, (day, steps) in sorted(entries.items(), key=lambda entry: (entry[1][0], entry[0])):
            if number not in void and day <= last_day:
                try:
                    costs[number] = sum(stock.play(**step) for step in steps)
                except Short:
                    return number
        return stock, costs

    def decide(self, body):
        if "id" in body:
            number = body["id"]
            if number not in self.entries or number in self.void:
                return 409 if number in self.void else 404, {}
            entries, void, new = self.entries, self.void | {number}, None
        else:
            number = new = len(self.entries) + 1
            entries, void = self.entries | {number: (body["day"], body["steps"])}, self.void
        if isinstance(result := self.played(entries, void), int):
            return 409, {"blocked_by": None if result == new else result}
        self.entries, self.void = entries, void
        return 201, {"id": number} | ({"cost": result[1][number]} if new else {})

    async def open(self, ui):
        pass

    def steps(self, random):
        def step():
            op = random.choice(["receive", "receive", "receive", "ship", "move", "move", "build", "count"])
            good = "" if op == "build" else random.choice(GOODS[:2] * 3 + GOODS[2:])
            cents = random.randint(1, 9999) if op == "receive" else ""
            return f"{op} {random.randint(1, 13 if op in ('receive', 'count') else 7)} {good} {random.choice(PLACES)} {cents}"

        while True:
            entry = f"{random.randint(1, 9)}: " + "; ".join(step().strip() for _ in range(random.randint(1, 3)))
            others = [f"{verb} {random.randint(1, len(self.requests) + 1)}" for verb in ("again", "again", "cancel")]
            yield random.choice([entry] * 7 + [f"void {random.randint(1, len(self.entries) + 1)}"] * 3 + others)

    async def take(self, ui, step):
        verb, _, rest = step.partition(" ")
        if verb == "restart":
            return await ui.restart_server()
        if verb == "cancel":
            cancelled = self.answers.get(key := f"key {rest}", [0])[0] != 201
            expect((await cancel(ui, key)), f"whether request {rest} is cancelled").equals(cancelled)
            self.answers |= {key: (410, {})} if cancelled else {}
            return
        if verb != "again":
            fields = {"id": int(rest)} if verb == "void" else {"day": int(verb[:-1]), "steps": parse(rest)}
            self.requests.append({"key": f"key {len(self.requests) + 1}"} | fields)
        for body in self.requests[int(rest) - 1 : int(rest)] if verb == "again" else self.requests[-1:]:
            status, wanted = self.answers[body["key"]] = self.answers.get(body["key"]) or self.decide(body)
            answer = await ui.request(
                "POST", "/api/voids" if "id" in body else "/api/entries", json=body, status=status
            )
            expect({name: answer.json[name] for name in wanted}, f"the answer to {step}").equals(wanted)

    async def expect_shown(self, ui, day=None):
        answer = await read(ui, f"?day={day}" if day else "")
        stock, costs = self.played(self.entries, self.void, day or 365)[0], self.played(self.entries, self.void)[1]
        expect(stock_in(answer), "the stock").equals({pair: stock.totals(pair) for pair in stock.lots})
        if not day:
            wanted = [(n, on, n in self.void, costs.get(n, 0)) for n, (on, _) in self.entries.items()]
            seen = [(entry["id"], entry["day"], entry["void"], entry["cost"]) for entry in answer["entries"]]
            expect(seen, "id, day, void and cost of the entries").equals(wanted)


async def play(ui, *steps):
    ledger = Ledger()
    for step in steps:
        await ledger.take(ui, step)
        await ledger.expect_shown(ui)
    return ledger


async def read(ui, query=""):
    return (await ui.request("GET", f"/api/ledger{query}", status=200)).json


def stock_in(answer):
    return {(pair["good"], pair["place"]): [pair["qty"], pair["cents"]] for pair in answer["stock"]}


async def send(ui, key, text, status=201, day=1):
    return await ui.request("POST", "/api/entries", json={"key": key, "day": day, "steps": parse(text)}, status=status)


async def cancel(ui, key):
    return (await ui.request("POST", "/api/cancels", json={"key": key}, status=200)).json["cancelled"]


async def post(ui, *entries):
    for text in entries:
        await ui.fill("steps", text.replace("; ", "\n"))
        await ui.click("post")
        await ui.value("steps").equals("")


def costs_on_server(ui):
    return ui.reading("costs on the server", lambda: read(ui)).map(lambda seen: [e["cost"] for e in seen["entries"]])


def outbox(ui):
    return ui.attrs("change", "data-state").within(PATIENCE)


def bolts(ui):
    return ui.number(hook("qty", good="bolt", place="north")).within(PATIENCE)


async def expect_page(ui, costs, quantity, changes=()):
    await ui.numbers("cost").within(PATIENCE).equals(costs)
    await bolts(ui).equals(quantity)
    await outbox(ui).equals(list(changes))


@scene
async def a_working_day(ui):
    await send(ui, "a", "receive 40 bolt north 1250; receive 12 plate north 9000; receive 6 plate south 4100")
    await send(ui, "b", "build 8 north; move 3 kit north", day=2)
    await send(ui, "c", "ship 2 kit south", day=4)
    await post(ui, "ship 9 kit north")
    await expect_page(ui, [0, 0, 1624], 24, ["refused"])


@check(critical=True)
async def lots_keep_their_age_and_value(ui):
    """Moved parts keep their age and rejoin their lot, rounding loses nothing, and large values are exact."""
    await play(
        ui,
        "1: receive 7 bolt north 100; receive 3 bolt south 1000; move 2 bolt north; move 2 bolt north",
        "1: ship 3 bolt south; move 2 bolt south; receive 3 plate north 50; build 2 north; count 5 kit north",
        "2: count 4 kit north; count 0 bolt south; receive 999983 plate south 999999999989; ship 999979 plate south",
        "2: receive 1 bolt south 5; ship 1 bolt south; ship 1 bolt south",
    )


@check(critical=True)
async def the_past_can_change(ui):
    """An earlier entry or a void recosts later ones, a count absorbs it, and a refusal names the first entry to fail."""
    ledger = await play(
        ui,
        "5: receive 10 bolt north 1000",
        "9: ship 4 bolt north",
        "7: ship 5 bolt north",
        "2: receive 3 bolt north 30",
        "6: ship 9 bolt north",
        "6: ship 5 bolt north",
        "1: ship 1 bolt north",
        "void 1",
        "8: count 4 bolt north",
        "6: ship 8 bolt north",
        "void 4",
        "void 3",
        "void 3",
        "void 44",
    )
    for day in 1, 2, 6, 8:
        await ledger.expect_shown(ui, day)


@check(critical=True)
async def the_first_answer_is_final(ui):
    """Refusals and old costs are replayed after a restart, and a cancel kills a key that is unseen or was refused."""
    first = ["5: ship 2 bolt north", "void 1", "5: receive 4 bolt north 400", "6: ship 2 bolt north"]
    again = [f"again {number}" for number in (1, 2, 3, 4)]
    cancels = ["cancel 1", "cancel 4", "cancel 6", "restart", "1: receive 1 kit south 1", "cancel 6", *again]
    await play(ui, *first, "1: receive 2 bolt north 2", *again, *cancels)
    await send(ui, "key 1", "receive 1 kit south 1", 410)
    await send(ui, "key 4", "ship 1 bolt north", 422, day=6)
    await send(ui, "key 2", "ship 1 bolt north", 422)
    steps = [dict(reversed(step.items())) for step in parse("ship 2 bolt north")]
    await ui.request("POST", "/api/entries", json={"steps": steps, "day": 6, "key": "key 4"}, status=201)
    await costs_on_server(ui).equals([0, 2, 0])


@check
async def malformed_comes_first(ui):
    """A malformed request gets 400 whether its key is new, used or cancelled, and uses up nothing."""
    await send(ui, "used", "receive 5 bolt north 5")
    await cancel(ui, "cancelled")
    [good] = parse("receive 1 bolt north 1")
    changes = [{"qty": 0}, {"qty": True}, {"qty": 1.5}, {"qty": "1"}, {"cents": -1}, {"good": ["kit"]}, {"op": {}}]
    bodies = [{"steps": [*parse("ship 9 kit south"), good | change]} for change in changes]
    bodies += [{"steps": []}, {"steps": [None]}, {"steps": [good] * 2001}, {"day": 366}, {"key": ""}, {"key": 7}]
    for key, body in zip(["new", "used", "cancelled"] * 5, bodies, strict=False):
        await ui.request("POST", "/api/entries", json={"key": key, "day": 1, "steps": [good]} | body, status=400)
    for path, content in product(["entries", "voids", "cancels"], ["{", "[]", "{}"]):
        await ui.request("POST", f"/api/{path}", content=content, status=400)
    await ui.request("POST", "/api/voids", json={"key": "new", "id": "1"}, status=400)
    expect((await send(ui, "new", "count 0 bolt north")).json["id"], "id of the second entry").equals(2)


@check(critical=True)
async def simultaneous_requests(ui):
    """Copies of a request make one entry, rivals cannot overdraw, and a cancel that races its entry tells the truth."""
    user = ui.client()
    copies = await together(*(send(user, "same", "receive 10 bolt north 100") for _ in range(4)))
    expect([answer.json["id"] for answer in copies], "ids").equals([1] * 4)
    rivals = await together(*(send(user, f"rival {n}", "move 4 bolt north; ship 4 bolt south", None) for n in range(4)))
    expect([answer.status for answer in rivals], "statuses").same_items([201, 201, 409, 409])
    made = 0
    for key in "abcd":
        answer, cancelled = await together(send(user, key, "receive 1 kit north 0", None), cancel(user, key))
        expect((answer.status, cancelled), "the status, and whether it was cancelled").one_of((201, False), (410, True))
        made += answer.ok
    await costs_on_server(ui).equals([0, 40, 40] + [0] * made)


@check(critical=True)
async def a_kill_mid_write(ui):
    """Entries of 2,000 steps, cut off by kills and sent again, each take effect whole and once."""
    user, text = ui.client(), "; ".join(["receive 3 bolt north 10", "move 2 bolt north"] * 1000)

    async def cut_off(key):
        with suppress(Failed):
            await send(user, key, text, None)

    async def kill(delay):
        await asyncio.sleep(delay)
        await ui.restart_server()

    for number, delay in enumerate([0.01, 0.03, 0.08]):
        await together(cut_off(f"{number}a"), cut_off(f"{number}b"), kill(delay))
        answer = await read(user)
        expect(stock_in(answer)["bolt", "south"][0], "bolts in the south").equals(2000 * len(answer["entries"]))
        ids = [(await send(user, f"{number}{letter}", text)).json["id"] for letter in "ab"]
        expect(ids, "ids of the entries sent again").same_items([2 * number + 1, 2 * number + 2])
    await send(user, "all", "ship 6000 bolt north; ship 12000 bolt south")
    await costs_on_server(ui).equals([0] * 6 + [60000])


@check
async def a_full_ledger_still_answers(ui):
    """With 10,000 lots that are moved to and fro 8,000 times, a change to the first day is answered, and rightly."""
    texts = ["receive 2 bolt north 3"] * 5 + ["move 19999 bolt north; move 19999 bolt south"] * 4
    for number, text in enumerate(texts):
        await send(ui, f"key {number}", "; ".join([text] * (1000 if ";" in text else 2000)), day=2)
    await send(ui, "last", "ship 20000 bolt north", day=3)
    await send(ui, "first", "receive 2 bolt north 500", day=1)
    await costs_on_server(ui).equals([0] * 9 + [30497, 0])


@check(critical=True)
async def a_long_history(ui):
    """Through 120 entries, voids, retries and cancels on mixed days, every answer and figure follows the rules."""
    await play_against(ui, Ledger, steps=120)


@check(critical=True)
async def the_page_posts_and_voids(ui):
    """The form refuses malformed text, entries and voids go through, and a refusal stays without holding up the rest."""
    for text in [
        "receive 5 bolt north",
        "build 2 kit north",
        "ship 0 bolt north",
        "receive 5 bolt north 1\nship 2 nut north",
    ]:
        await ui.fill("steps", text)
        await ui.click("post")
        await ui.text("error").is_true()
        await ui.value("steps").equals(text)
    await post(ui, "receive 5 bolt north 1250; ; count 0 kit south", "ship 6 bolt north", "ship 2 bolt north")
    await expect_page(ui, [0, 500], 3, ["refused"])
    await ui.number(hook("value", good="bolt", place="north")).equals(750)
    await ui.click(hook("entry", id=1) / "void")
    await outbox(ui).equals(["refused", "refused"])
    await ui.click(hook("entry", id=2) / "void")
    await ui.attrs("entry", "data-void").within(PATIENCE).equals(["false", "true"])
    await ui.reload()
    await ui.click(hook("change")[0] / "dismiss")
    await expect_page(ui, [0, 0], 5, ["refused"])


@check
async def the_page_shows_large_values_exactly(ui):
    """A value that is within the limits, but beyond what a floating-point number holds, shows to the cent."""
    for number in range(5):
        await send(ui, f"key {number}", "; ".join(["receive 1 bolt north 999999999999"] * 1803))
    await bolts(ui).equals(9015)
    digits = ui.text(hook("value", good="bolt", place="north")).map(lambda text: "".join(filter(str.isdigit, text)))
    await digits.equals(str(9015 * 999999999999))


@check(critical=True)
async def an_outage_loses_nothing(ui):
    """Changes wait through a reload, a proxy's errors and late copies, then take effect once and in order."""
    line = await ui.connection()
    await line.set("late request")
    await post(ui, "receive 9 bolt north 90", "ship 2 bolt north", "ship 2 bolt north")
    await ui.reload()
    await outbox(ui).equals(["waiting"] * 3)
    await line.set("proxy error")
    await line.until(writes=2)
    await outbox(ui).equals(["waiting"] * 3)
    await line.set("works")
    await expect_page(ui, [0, 20, 20], 5)
    await line.catch_up()
    await costs_on_server(ui).equals([0, 20, 20])


@check(critical=True)
async def a_change_shows_in_one_place(ui):
    """When only replies to writes are lost, changes leave the outbox; when only reads fail, they do not vanish."""
    line = await ui.connection()
    await line.set(writes="lost reply")
    await post(ui, "receive 9 bolt north 90", "ship 2 bolt north")
    await expect_page(ui, [0, 20], 7)
    await ui.click(hook("entry", id=2) / "void")
    await expect_page(ui, [0, 0], 9)
    await line.set(reads="down")
    await post(ui, "ship 1 bolt north")
    await line.until(writes=1, reads=3)

    async def shown():
        return await ui.count("change"), await ui.count("entry"), await bolts(ui)

    await ui.reading("numbers of changes, entries and bolts", shown).one_of((1, 2, 9), (0, 3, 8))


@check
async def a_lost_refusal_stays_a_refusal(ui):
    """A refusal whose reply was lost is not turned into an entry by stock that arrives later."""
    line = await ui.connection()
    await line.set(writes="lost reply")
    await post(ui, "ship 2 bolt north")
    await line.until(writes=1)
    await send(ui, "other", "receive 9 bolt north 90")
    await expect_page(ui, [0], 9, ["waiting"])
    await line.set("works")
    await expect_page(ui, [0], 9, ["refused"])


@check(critical=True)
async def a_cancel_beats_a_late_request(ui):
    """A cancel waits for the server, through a reload, and a late copy of its change then does nothing."""
    line = await ui.connection()
    await line.set(writes="late request")
    await post(ui, "receive 9 bolt north 90", "receive 2 bolt north 20")
    await line.until(writes=1)
    await line.set(writes="down")
    await ui.click(hook("change")[0] / "cancel")
    await ui.reload()
    await line.until(writes=1)
    await outbox(ui).equals(["cancelling", "waiting"])
    await line.set("works")
    await expect_page(ui, [0], 2)
    await line.catch_up()
    await costs_on_server(ui).equals([0])
    await ui.text("too-late").is_false()


@check
async def a_cancel_can_be_too_late(ui):
    """A change that had taken effect is reported as too late, whether the cancel's answer or the ledger tells so."""
    line = await ui.connection()
    for number, working in enumerate(["writes", "reads"], 1):
        await line.set(reads="down", writes="lost reply")
        await post(ui, "receive 4 bolt north 40")
        await line.until(writes=1)
        await ui.text("too-late").is_false()
        await ui.click("cancel")
        await line.set("down", **{working: "works"})
        await line.until(**{working: 1})
        await line.set(writes="works" if working == "writes" else "down")
        await expect_page(ui, [0] * number, 4 * number)
        await ui.text("too-late").is_true()


@check
async def replies_that_are_late_or_never_come(ui):
    """Requests without replies are given up and tried again, and an old ledger that comes late is ignored."""
    line = await ui.connection()
    await bolts(ui).equals(0)
    await line.set("late reply")
    await line.until(reads=1)
    await post(ui, "receive 9 bolt north 90", "ship 2 bolt north")
    await line.set("works")
    await expect_page(ui, [0, 20], 7)
    await line.set(reads="late reply")
    await line.until(reads=1)
    await line.set("works")
    await post(ui, "ship 3 bolt north")
    await expect_page(ui, [0, 20, 30], 4)
    await line.set("down")
    await line.catch_up()
    await ui.advance(300)
    await expect_page(ui, [0, 20, 30], 4)


@check
async def tabs_share_the_outbox(ui):
    """Two tabs add to one outbox and see each other's marks, and one delivers it all when the other has gone."""
    await send(ui, "first", "receive 1 kit north 1")
    line, tab = await ui.connection(), await ui.another_tab()
    await tab.count("entry").equals(1)
    await line.set(writes="down")
    await post(ui, "receive 9 bolt north 90")
    await post(tab, "ship 2 bolt north")
    await post(ui, "ship 3 bolt north")
    await ui.click("void")
    await outbox(tab).equals(["waiting"] * 4)
    await tab.enabled("void").is_false()
    await tab.click(hook("change")[0] / "cancel")
    await outbox(ui).map(lambda states: states[0]).equals("cancelling")
    await ui.goto("/api/ledger")
    await line.set("works")
    await expect_page(tab, [0], 0, ["refused", "refused"])
    await tab.attr("entry", "data-void").equals("true")


@check
async def updates_do_not_disturb(ui):
    """Typing, the focus and presses on Void and Cancel all outlast other people's entries and the page's retries."""
    line = await ui.connection()
    await send(ui, "a", "receive 9 bolt north 90")
    await ui.fill("steps", "ship 1 kit north")
    await bolts(ui).equals(9)
    await ui.focus("void")
    await send(ui, "b", "receive 1 bolt north 10")
    await bolts(ui).equals(10)
    await ui.focused(hook("entry", id=1) / "void").is_true()
    await line.set(writes="late request")
    for quantity, button in (11, hook("entry", id=2) / "void"), (12, "cancel"):
        await ui.mouse_down(button)
        await send(ui, f"to {quantity}", "receive 1 bolt north 10")
        await bolts(ui).equals(quantity)
        await ui.hover(button)
        await ui.mouse_up()
        await outbox(ui).equals(["cancelling" if button == "cancel" else "waiting"])
        await line.until(writes=1)
    await ui.value("steps").equals("ship 1 kit north")
