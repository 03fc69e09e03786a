import asyncio
from collections import Counter
from contextlib import suppress
from itertools import count, product
from operator import sub
from uuid import uuid4

from scoring.browser.checks import check, css, expect, hook, region, scene, together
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


def fields_of(change):
    head, _, text = change.partition(": ")
    numbers = [int(word) for word in head.split() if word.isdigit()]
    if not text:
        return {"id": numbers[0]}
    return dict(zip(["id", "version"], numbers[:-1], strict=False)) | {"day": numbers[-1], "steps": parse(text)}


def path_of(body):
    return "/api/amends" if "version" in body else "/api/voids" if "id" in body else "/api/entries"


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
    """Steps are "DAY: steps", "void ID", "amend ID VERSION DAY: steps", "again N" (the Nth request), "cancel N" and "restart"."""

    def __init__(self):
        self.entries, self.void, self.requests, self.answers = {}, set(), [], {}
        self.amendments = Counter()

    def played(self, entries, void):
        """The stock and the costs, or the id of the entry that fails."""
        stock, costs = Stock(), {}
        for number, (_, steps) in sorted(entries.items(), key=lambda each: (each[1][0], each[0])):
            if number not in void:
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
            if "version" in body and body["version"] != 1 + self.amendments[number]:
                return 409, {}
            new = None
        else:
            number = new = len(self.entries) + 1
        if "steps" in body:
            entries, void = self.entries | {number: (body["day"], body["steps"])}, self.void
        else:
            entries, void = self.entries, self.void | {number}
        if isinstance(result := self.played(entries, void), int):
            return 409, {"blocked_by": None if result == new else result}
        self.entries, self.void = entries, void
        self.amendments[number] += "version" in body
        return 201, {"id": number} | ({"cost": result[1][number]} if new else {})

    async def open(self, ui):
        await close_page(ui)

    def steps(self, random):
        def step():
            op = random.choice(["receive", "receive", "receive", "ship", "move", "move", "build", "count"])
            good = "" if op == "build" else random.choice(GOODS[:2] * 3 + GOODS[2:])
            cents = random.randint(1, 9999) if op == "receive" else ""
            return f"{op} {random.randint(1, 13 if op in ('receive', 'count') else 7)} {good} {random.choice(PLACES)} {cents}"

        while True:
            new = f"{random.randint(1, 9)}: " + "; ".join(step().strip() for _ in range(random.randint(1, 3)))
            others = [f"{verb} {random.randint(1, len(self.requests) + 1)}" for verb in ("again", "again", "cancel")]
            number = random.randint(1, len(self.entries) + 1)
            amend = f"amend {number} {self.amendments[number] + random.choice([1, 1, 1, 2])} {new}"
            yield random.choice([new] * 7 + [f"void {number}"] * 2 + [amend] * 4 + others)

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
            self.requests.append({"key": f"key {len(self.requests) + 1}"} | fields_of(step))
        for body in self.requests[int(rest) - 1 : int(rest)] if verb == "again" else self.requests[-1:]:
            status, wanted = self.answers[body["key"]] = self.answers.get(body["key"]) or self.decide(body)
            answer = await ui.request("POST", path_of(body), json=body, status=status)
            expect({name: answer.json[name] for name in wanted}, f"the answer to {step}").equals(wanted)

    async def expect_shown(self, ui):
        answer = await read(ui)
        stock, costs = self.played(self.entries, self.void)
        expect(stock_in(answer), "the stock").equals({pair: stock.totals(pair) for pair in stock.lots})
        names = "id", "day", "version", "void", "cost"
        wanted = [
            [n, day, 1 + self.amendments[n], n in self.void, costs.get(n, 0)] for n, (day, _) in self.entries.items()
        ]
        expect([[each[name] for name in names] for each in answer["entries"]], f"{names} of the entries").equals(wanted)


async def play(ui, *steps):
    ledger = Ledger()
    await ledger.open(ui)
    for step in steps:
        await ledger.take(ui, step)
        await ledger.expect_shown(ui)


async def close_page(ui):
    """For checks of the server alone, whose changes an open page would spend time on showing."""
    await ui.goto("/api/ledger")


async def read(ui):
    return (await ui.request("GET", "/api/ledger", status=200)).json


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


def entry(number):
    return hook("entry", id=number)


async def elsewhere(ui, *changes):
    """Someone else makes these changes, which are written as for `Ledger`, and the page shows them."""
    user = ui.client()
    for change in changes:
        body = {"key": str(uuid4())} | fields_of(change)
        number = (await user.request("POST", path_of(body), json=body, status=201)).json["id"]
    entries = sorted((await read(user))["entries"], key=lambda each: (each["day"], each["id"]))
    await ui.attrs("entry", "data-id").within(PATIENCE).equals([str(each["id"]) for each in entries])
    await ui.attrs("heading", "data-day").equals([str(day) for day in sorted({each["day"] for each in entries})])
    if "steps" not in body:
        await ui.attr(entry(number), "data-void").within(PATIENCE).equals("true")
    elif not await ui.visible(entry(number) / "edit-steps"):  # An editor may stand in for the lines.
        await ui.lines(entry(number) / "lines").within(PATIENCE).equals(change.partition(": ")[2].split("; "))
    await ui.advance(0)


def receipts(lines, cents=5):
    return "; ".join(f"receive {qty} bolt north {cents}" for qty in range(1, lines + 1))


async def fill_the_list(ui):
    """Fifty entries, five to a day: 1 to 5 on day 10, 6 to 10 on day 20, and so on."""
    await elsewhere(ui, *(f"{10 + 10 * (index // 5)}: {receipts(3)}" for index in range(50)))


def top_of(ui, target):
    return ui.box(target).map(lambda box: box.top, f"top of {target}")


async def caret_at_middle(ui, area):
    """Where a click in the middle of a text area lands, which tells how far it is scrolled."""
    await ui.click(area, at=(0.5, 0.5))
    return (await ui.selection(area))[0]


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
    """An earlier entry, a void or an amendment recosts later ones, a count absorbs it, and a refusal names the first entry to fail."""
    await play(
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
        "amend 1 1 5: receive 20 bolt north 7000",
        "amend 1 1 5: receive 30 bolt north 7000",
        "amend 1 2 10: receive 20 bolt north 7000",
        "amend 2 1 1: ship 4 bolt north",
        "amend 2 1 5: ship 4 bolt north",
        "amend 3 1 7: count 1 kit south",
        "amend 44 1 7: count 1 kit south",
    )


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
    amendment = {"key": "new", "id": 1, "version": 1, "day": 1, "steps": [good]}
    for change in {"version": True}, {"id": 44, "day": 0}, {"version": 2, "steps": []}:
        await ui.request("POST", "/api/amends", json=amendment | change, status=400)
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
    await close_page(ui)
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
    await close_page(ui)
    texts = ["receive 2 bolt north 3"] * 5 + ["move 19999 bolt north; move 19999 bolt south"] * 4
    for number, text in enumerate(texts):
        await send(ui, f"key {number}", "; ".join([text] * (1000 if ";" in text else 2000)), day=2)
    await send(ui, "last", "ship 20000 bolt north", day=3)
    await send(ui, "first", "receive 2 bolt north 500", day=1)
    await costs_on_server(ui).equals([0] * 9 + [30497, 0])


@check(critical=True)
async def a_long_history(ui):
    """Through 120 entries, voids, amendments, retries and cancels on mixed days, every answer and figure follows the rules."""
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
    await ui.click(entry(1) / "void")
    await outbox(ui).equals(["refused", "refused"])
    await ui.click(entry(2) / "void")
    await ui.attrs("entry", "data-void").within(PATIENCE).equals(["false", "true"])
    await ui.reload()
    await ui.click(hook("change")[0] / "dismiss")
    await expect_page(ui, [0, 0], 5, ["refused"])


@check
async def the_page_shows_large_values_exactly(ui):
    """A value that is within the limits, but beyond what a floating-point number holds, shows to the cent."""
    await close_page(ui)
    for number in range(5):
        await send(ui, f"key {number}", "; ".join(["receive 1 bolt north 999999999999"] * 1803))
    await ui.goto("/")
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
    await ui.click(entry(2) / "void")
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
async def a_cancel_holds_up_the_rest(ui):
    """A change that is still marked as cancelling holds up the next, even when the server has said that it is too late."""
    line = await ui.connection()
    await line.set(reads="down", writes="lost reply")
    await post(ui, "receive 4 bolt north 40")
    await line.until(writes=1)
    await line.set("down")
    await ui.click("cancel")
    await post(ui, "ship 1 bolt north")
    await line.set(reads="down")
    await line.until(writes=1)
    await line.set(reads="down")
    await line.until(reads=4)
    if len(await costs_on_server(ui)) > 1:
        await ui.attrs("change", "data-state").lacks("cancelling")
    await line.set("works")
    await expect_page(ui, [0, 10], 3)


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
    await close_page(ui)
    await line.set("works")
    await expect_page(tab, [0], 0, ["refused", "refused"])
    await tab.attr("entry", "data-void").equals("true")


@check(critical=True)
async def an_editor_amends_the_version_that_it_opened(ui):
    """Editors outlast rival changes, a stale amendment is refused, and one that is amended in turn leaves the outbox."""
    line = await ui.connection()
    await elsewhere(ui, "2: receive 9 bolt north 90", "3: ship 2 bolt north; count 0 kit south", "4: ship 1 bolt north")
    for number in 1, 2, 3:
        await ui.click(entry(number) / "amend")
        await ui.focused(entry(number) / "edit-steps").is_true()
    await ui.value(entry(2) / "edit-steps").map(str.strip).equals("ship 2 bolt north\ncount 0 kit south")
    await ui.fill(entry(1) / "edit-steps", "receive 9 bolt north 9")
    await elsewhere(ui, "amend 1 1 1: receive 9 bolt north 900", "void 3")
    await ui.click(entry(1) / "amend")
    await ui.value(entry(1) / "edit-steps").equals("receive 9 bolt north 9")
    await ui.value(entry(1) / "edit-day").equals("2")
    await ui.click(entry(1) / "save")
    await expect_page(ui, [0, 200, 0], 7, ["refused"])
    await ui.fill(entry(2) / "edit-day", "9")
    await line.set(reads="down", writes="lost reply")
    await ui.click(entry(2) / "save")
    await line.until(writes=1)
    await ui.count("edit-steps").equals(1)
    await ui.request("POST", "/api/amends", json={"key": "a"} | fields_of("amend 2 2 8: ship 3 bolt north"), status=201)
    await line.set(writes="down")
    await expect_page(ui, [0, 0, 300], 6, ["refused"])


@check
async def the_first_bad_line_is_shown(ui):
    """Post and Save select the first bad line of a long text, scroll to it, and give its text area the focus."""
    await elsewhere(ui, "1: receive 9 bolt north 90")
    await ui.click("amend")
    good = ["receive 1000000 plate south 1000000000000", ""] * 20
    lines = [*good, "receive 1000000 plate south", *good, "ship"]
    text = "\n".join(lines)
    for area, button, error in ("edit-steps", "save", entry(1) / "error"), ("steps", "post", "error"):
        await ui.fill(area, text)
        await ui.click(button)
        await ui.texts(error).satisfies(any, "an error")
        await ui.focused(area).is_true()
        await ui.selection(area).map(lambda ends: text[slice(*ends)].strip()).equals(lines[40])
        expect(text[: await caret_at_middle(ui, area)].count("\n"), f"the line in the middle of {area}").near(40, 7)
    await ui.count("change").equals(0)


@check
async def updates_leave_editors_alone(ui):
    """Two editors keep their text, selection, scrolling, focus and history while their entries are moved to other days."""
    await elsewhere(ui, *(f"{day}: {receipts(lines)}" for day, lines in [(2, 30), (4, 1), (6, 30), (8, 1)]))
    middles = {}
    for number in 1, 3:
        await ui.click(entry(number) / "amend")
        await ui.press("Control+End", "0")
        middles[number] = await caret_at_middle(ui, entry(number) / "edit-steps")
    area = entry(3) / "edit-steps"
    await ui.press("Shift+ArrowLeft")
    text = await ui.value(area)
    await elsewhere(ui, f"amend 1 1 9: {receipts(2)}", f"amend 3 1 1: {receipts(2)}")
    await elsewhere(ui, f"amend 2 1 1: {receipts(2)}", f"amend 3 2 8: {receipts(3)}")
    await ui.focused(area).is_true()
    await ui.press("Shift+ArrowLeft")
    await ui.selection(area).equals([middles[3] - 2, middles[3]])
    for number in 1, 3:
        caret = await caret_at_middle(ui, entry(number) / "edit-steps")
        expect(caret, f"the caret after a click in the middle of editor {number}").near(middles[number], 100)
    await ui.press("Control+z")
    await ui.value(area).equals(text[:-1])


@check
async def selected_text_outlasts_updates(ui):
    """Text that is selected in an entry stays selected, and in its place, while that entry and others are moved."""
    await fill_the_list(ui)
    lines = entry(23) / "lines"
    await ui.scroll_to(entry(18))
    await ui.scroll_to(entry(24))
    await ui.scroll_to(entry(22))
    letters = await ui.letters(lines)
    await ui.drag(letters[35].at(0.2, 0.5), letters[9].at(0.2, 0.5))
    ends = await ui.selected_ends(lines).satisfies(lambda seen: seen[0][0] != seen[0][1], "some selected text")
    top = await top_of(ui, lines)
    for change in f"amend 22 1 90: {receipts(3)}", f"amend 23 1 70: {receipts(3)}", f"amend 23 2 35: {receipts(3)}":
        await elsewhere(ui, change)
        await ui.selected_ends(lines).equals(ends)
        await top_of(ui, lines).near(top, 2)


@check
async def a_selected_line_stays_the_selection(ui):
    """An entry's last line, selected by a triple click, is still all that is selected when the entry has changed its day."""
    await elsewhere(ui, *(f"{day}: {receipts(2)}" for day in (2, 2, 4)))

    def selected(number):
        ends = ui.selected_ends(entry(number) / "lines")
        return ends.map(
            lambda seen: abs(sub(*(end[0] if end else 0 for end in seen[0]))), f"letters selected in entry {number}"
        )

    await ui.click((await ui.letters(entry(1) / "lines"))[-6].center, count=3)
    length = await selected(1).above(0)
    await elsewhere(ui, f"amend 1 1 6: {receipts(2)}")
    for number, letters in (1, length), (2, 0), (3, 0):
        await selected(number).equals(letters)


@check
async def the_list_holds_still(ui):
    """The list keeps to its end, ignores what happens out of view, and keeps a focused button in its place."""
    await fill_the_list(ui)
    view = await ui.box(region("list"))
    await ui.wheel(region("list"), 100_000)
    await ui.box(entry(50)).map(lambda box: box.bottom).at_most(view.bottom + 2)
    await elsewhere(ui, f"200: {receipts(4)}")
    await ui.box(entry(51)).map(lambda box: box.bottom).at_most(view.bottom + 2)
    await ui.focus(entry(51) / "reuse")
    top = await top_of(ui, entry(51) / "reuse")
    await elsewhere(ui, f"201: {receipts(4)}")
    await top_of(ui, entry(51) / "reuse").near(top, 2)
    await ui.scroll_to(entry(23))
    top = await top_of(ui, entry(23))
    await elsewhere(ui, f"1: {receipts(2)}", f"amend 2 1 10: {receipts(7)}", f"amend 51 1 2: {receipts(1)}")
    await top_of(ui, entry(23)).near(top, 2)
    await ui.focus(button := entry(24) / "void")
    await ui.advance(100)
    top = await top_of(ui, button)
    for change in f"amend 24 1 50: {receipts(6)}", f"amend 24 2 25: {receipts(2)}":
        await elsewhere(ui, change)
        await ui.focused(button).is_true()
        await top_of(ui, button).near(top, 2)
    await post(ui, "ship 1 kit north")
    await outbox(ui).equals(["refused"])
    await ui.box(region("list")).near(view, 2)


@check
async def a_focused_control_is_in_view(ui):
    """The day's heading sticks, and no control that Tab, Shift+Tab or Amend goes to is cut off or under a heading."""
    await fill_the_list(ui)
    view = await ui.box(region("list"))

    async def hidden():
        if await ui.focused_hook() not in ("reuse", "amend", "void", "edit-day", "edit-steps", "save", "close"):
            return False
        box = await ui.box(region(css(":focus")))
        covers = [
            each
            for each in await ui.boxes(region("heading"))
            if each.top + 2 < box.bottom and box.top + 2 < each.bottom
        ]
        return bool(covers) or not view.holds(box, 2)

    async def expect_in_view():
        await ui.reading("whether the focused control is cut off or under a heading", hidden).is_false()

    await ui.scroll_to(entry(23))
    await ui.wheel(region("list"), await top_of(ui, entry(23)) - view.top + 10)
    await top_of(ui, hook("heading", day=50)).near(view.top, 20)
    await ui.focus(entry(24) / "reuse")
    for _ in range(14):
        await ui.press("Shift+Tab")
        await expect_in_view()
    await ui.click(entry(40) / "amend")
    await ui.focused("edit-steps").is_true()
    await expect_in_view()
    await ui.focus(entry(41) / "reuse")
    for key in ["Shift+Tab"] * 12 + ["Tab"] * 16:
        await ui.press(key)
        await expect_in_view()


@check
async def the_focus_is_never_lost(ui):
    """The focus stays in its entry or change when its button is disabled or goes, and goes to the form when its change leaves."""
    line = await ui.connection()
    await elsewhere(ui, "1: receive 9 bolt north 90", "2: receive 1 bolt north 5")
    await line.set(writes="down")
    await ui.focus(entry(1) / "void")
    await ui.press("Enter", "Enter")
    await outbox(ui).equals(["waiting"])
    for button in "void", "amend":
        await ui.enabled(entry(1) / button).is_false()
    await ui.focused(entry(1)).is_true()
    await line.set("works")
    await expect_page(ui, [0, 0], 1)
    await ui.focused(entry(1)).is_true()
    await ui.click(entry(2) / "amend")
    await ui.click("close")
    await ui.focused(entry(2)).is_true()
    await ui.click(entry(2) / "amend")
    await line.set(writes="down")
    await ui.click("save")
    await ui.focused(entry(2)).is_true()
    await post(ui, "ship 5 kit north")
    await ui.click("cancel")
    await outbox(ui).equals(["cancelling", "waiting"])
    await ui.focused(hook("change")[0]).is_true()
    await line.set("works")
    await outbox(ui).equals(["refused"])
    await ui.focused("steps").is_true()
    await ui.click("dismiss")
    await outbox(ui).equals([])
    await ui.focused("steps").is_true()


@check
async def a_press_stays_with_its_button(ui):
    """A held button acts though its row is carried off, and one that is replaced under the pointer sets off no other."""
    line, tab = await ui.connection(), await ui.another_tab()
    await elsewhere(ui, *(f"{day}: receive {day} bolt north 90" for day in (2, 4, 6)))
    await line.set(writes="down")
    await post(ui, "ship 5 kit north")
    await ui.mouse_down("cancel")
    await line.set("works")
    await outbox(ui).equals(["refused"])
    await ui.mouse_up()
    await line.set(writes="down")
    await ui.mouse_down(entry(1) / "void")
    await elsewhere(ui, "amend 1 1 5: receive 2 bolt north 91")
    await ui.mouse_up()
    await ui.focus(entry(3) / "void")
    async with ui.holding("Space"):
        await elsewhere(ui, "amend 3 1 1: receive 6 bolt north 91")
    await outbox(ui).equals(["refused", "waiting", "waiting"])
    await ui.mouse_down(hook("change")[1] / "cancel")
    await tab.click("dismiss")
    await outbox(ui).equals(["waiting", "waiting"])
    await ui.mouse_up()
    await outbox(ui).equals(["cancelling", "waiting"])
    await line.set("works")
    await expect_page(ui, [0, 0, 0], 6)


@check
async def a_double_click_is_one_click(ui):
    """The second click neither repeats a button, nor sets off what has come under the pointer, nor takes the focus."""
    line = await ui.connection()
    await elsewhere(ui, *(f"1: receive {qty} bolt north 90" for qty in range(1, 5)))
    await ui.double_click(entry(2) / "reuse")
    await ui.value("steps").equals("receive 2 bolt north 90\n")
    await ui.focused("steps").is_true()
    await post(ui, "ship 5 kit north")
    await ui.fill("steps", "ship 6 kit north")
    await ui.double_click("post")
    await outbox(ui).equals(["refused", "refused"])
    await ui.text("error").is_false()
    await ui.focused("steps").is_true()
    await ui.double_click("dismiss")
    await outbox(ui).equals(["refused"])
    await ui.focused("steps").is_true()
    await line.set(writes="down")
    for button, changes in ("close", ["refused"]), ("save", ["refused", "waiting"]):
        await ui.double_click(entry(1) / "amend")
        await ui.focused("edit-steps").is_true()
        await ui.double_click(button)
        await ui.count("edit-steps").equals(0)
        await ui.focused(entry(1)).is_true()
        await outbox(ui).equals(changes)
    await ui.value("steps").equals("")


@check
async def each_text_area_has_its_own_history(ui):
    """Reuse and Post are steps of their own, which restore the selection, and Ctrl+Z leaves other fields alone."""
    await elsewhere(ui, "1: receive 9 bolt north 90; count 0 kit north")
    first, reused = "count 1 kit south\n", "receive 9 bolt north 90\ncount 0 kit north\n"

    async def expect_form(text, *selection):
        await ui.value("steps").equals(text)
        await ui.focused("steps").is_true()
        if selection:
            await ui.selection("steps").equals(list(selection))

    await ui.fill("steps", first + "xx")
    await ui.press("Shift+ArrowLeft", times=2)
    await ui.click("reuse")
    await expect_form(first + reused, len(first + reused), len(first + reused))
    await ui.press("y", "Control+z")
    await expect_form(first + reused)
    await ui.click("reuse")
    await ui.click("amend")
    await ui.press("Control+End", "z")
    draft = await ui.value("edit-steps")
    await ui.fill("day", "7")
    await ui.focus("steps")
    await ui.press("Control+z")
    await expect_form(first + reused)
    await ui.press("Control+z")
    await expect_form(first + "xx", len(first), len(first) + 2)
    await ui.press("Control+y", "Control+Home", "ArrowRight")
    await ui.click("post")
    await expect_form("")
    await ui.count("entry").within(PATIENCE).equals(2)
    await ui.press("Control+z")
    await expect_form(first + reused, 1, 1)
    await ui.value("edit-steps").equals(draft)
    await ui.value("day").equals("7")
