import json
import re
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from math import floor

from scoring.browser.checks import Box, check, css, expect, hook, region, scene
from scoring.browser.sequences import Rules, play_against

CLASSES = ["standard", "reduced", "zero"]
DECIMALS, SIGNS = {"USD": 2, "JPY": 0, "KWD": 3}, {"USD": "$", "JPY": "¥", "KWD": "KD "}
BUTTONS = ["new", "duplicate", "delete", "add-line", "combine", "issue", "undo", "remove", "row"]
IN_A_LINE = ["text", "qty", "price", "class", "returned", "remove", "handle"]
SETTINGS = ["tax-rate", "reduced-rate", "rate-jpy", "rate-kwd"]
NUDGES = {"Alt+ArrowUp": -1, "Alt+ArrowDown": 1}
ABANDONING = ["Escape", "Control+z"]
SIDES = ["before", "after", "inside"]
ITEMS_OF = {"list": "row", "lines": "line"}
# Chromium's `localStorage` holds this many characters.
QUOTA = 5 * 2**20
LINE_KEYS = count()


def saved_invoice(key, number, customer, paid, *lines):
    lines = [{"text": text, "qty": qty, "cents": cents} for text, qty, cents in lines]
    return {"id": key, "number": number, "customer": customer, "tax": number and 825, "paid": paid, "lines": lines}


# The old and the new arithmetic differ on each of these: in floating point, on a negative half, and in the tax.
AWKWARD = [("Pins", 1.15, 50), ("Rebate", 1.5, -333), ("Ink", 3, 1002), ("Tape", 1, 1006), ("Glue", 1, 1006)]
SAVED = {
    "version": 2,
    "next": 1009,
    "tax": 900,
    "invoices": [
        saved_invoice(1, 1004, "Acme", 4954, *AWKWARD),
        saved_invoice(2, 1007, 'Birch, "B" Ltd', 0, ("Design", 2.5, 8000), ("Pins", 1.5, 50)),
        saved_invoice(3, None, "acme", 0, *AWKWARD),
    ],
}
EARLIER = SAVED | {"next": 1007, "invoices": [SAVED["invoices"][0], saved_invoice(2, None, "Birch", 0, *AWKWARD)]}
ITEMS = [[text, str(qty), f"{cents / 100:.2f}"] for text, qty, cents in AWKWARD]
FIRST_VERSION = [{"no": 1020, "client": "Cole", "items": ITEMS, "settled": True}, {"client": "Dana", "items": ITEMS}]
# Few enough that nothing scrolls. Cole's draft is the newest.
DRAFTS = SAVED | {
    "invoices": [
        saved_invoice(1, 1004, "Acme", 2000, ("Design", 2, 8000), ("Ink", 3, 1002)),
        saved_invoice(2, None, "Eve", 0, ("Desk", 1, 123450), ("Lamp", 2, 3999)),
        saved_invoice(3, None, "Dana", 0, ("Tea", 4, 725), ("Cups", 6, 310)),
        saved_invoice(4, None, "Cole", 0, ("Oak", 1, 9000), ("Pine", 2, 2550), ("Ash", 3, 1275), ("Elm", 1, 4100)),
    ]
}
# Both boxes scroll. The two oldest drafts are long, and the balances of the rest lie around theirs.
PARTS = [(f"Part {n}", 1, 100 + n) for n in range(60)]
LONG = SAVED | {
    "invoices": [
        *(saved_invoice(key, None, f"Client {key}", 0, *PARTS[key - 1 :]) for key in (1, 2)),
        *(saved_invoice(key, None, f"Client {key}", 0, ("Visit", 1, 211 * key)) for key in range(3, 71)),
    ]
}


def storage(saved, history=(), open_id=1):
    def compact(value):
        return json.dumps(value, separators=(",", ":"))

    steps = [compact(step) for step in history]
    return {"invoices": compact(saved), "invoices.undo": compact(steps), "invoices.open": str(open_id)}


def nearly_full():
    """A state and the 20 steps before it, in each of which the draft had another quantity."""

    def states(length):
        lines = [(f"{n} hours on site ".ljust(length, "x"), 1, 100 + n) for n in range(50)]
        issued = [saved_invoice(key, 900 + key, f"Client {key}", 0, *lines) for key in range(2, 27)]
        drafts = [saved_invoice(1, None, "Acme", 0, ("Paper", qty, 500), *PARTS[:11]) for qty in range(1, 22)]
        return [SAVED | {"invoices": [*issued, draft]} for draft in drafts]

    *history, saved = states(100)
    spare = int(QUOTA * 0.99) - sum(map(len, storage(saved, history).values()))
    *history, saved = states(100 + spare // (21 * 25 * 50))
    return saved, history


def rounded(value):
    return floor(abs(value) + Fraction(1, 2)) * (-1 if value < 0 else 1)


def rounded_as_before(value):
    return floor(Fraction(value) + Fraction(1, 2))


def plain(units, currency, commas=""):
    return f"{units / 10 ** DECIMALS[currency]:{commas}.{DECIMALS[currency]}f}"


def money(units, currency="USD"):
    return "-" * (units < 0) + SIGNS[currency] + plain(abs(units), currency, ",")


class Refused(Exception):
    pass


def number(typed, decimals, low, high=10**9):
    try:
        value = Fraction(typed.replace(",", ""))
    except ValueError:
        raise Refused from None
    if len(typed.partition(".")[2]) > decimals or not low <= value <= high:
        raise Refused
    return value


@dataclass
class Line:
    text: str = ""
    qty: Fraction = Fraction(1)
    price: int = 0
    tax_class: str = "standard"
    returned: Fraction = Fraction(0)
    key: int = field(default_factory=lambda: next(LINE_KEYS), compare=False)


@dataclass
class Invoice:
    id: int
    customer: str = ""
    lines: list = field(default_factory=list)
    currency: str = "USD"
    discount: int = 0
    number: int | None = None
    paid: int = 0
    frozen: dict | None = None
    old: bool = False

    @property
    def title(self):
        return f"{self.number or 'Draft'} {self.customer}".strip()

    def place(self, key):
        return next((index for index, line in enumerate(self.lines) if line.key == key), None)

    def take_out(self, key):
        return self.lines.pop(self.place(key))

    def insert(self, line, tax_class=None, index=None):
        line.tax_class = tax_class or line.tax_class
        self.lines.insert(len(self.lines) if index is None else index, line)
        self.lines.sort(key=lambda line: CLASSES.index(line.tax_class))

    def nudge(self, key, step):
        index = self.place(key)
        line, next_class = self.lines[index], CLASSES.index(self.lines[index].tax_class) + step
        if 0 <= index + step < len(self.lines) and self.lines[index + step].tax_class == line.tax_class:
            self.insert(self.take_out(key), index=index + step)
        elif 0 <= next_class < len(CLASSES):
            line.tax_class = CLASSES[next_class]

    def amounts(self, returns=False):
        if self.old:
            return [rounded_as_before(float(line.qty - line.returned * returns) * line.price) for line in self.lines]
        return [rounded(line.qty * line.price) for line in self.lines]

    def nets(self):
        positive = [max(amount, 0) for amount in self.amounts()]
        discount = min(self.discount, sum(positive))
        exact = [Fraction(discount * amount, sum(positive) or 1) for amount in positive]
        lucky = sorted(range(len(exact)), key=lambda n: -(exact[n] % 1))[: discount - sum(map(floor, exact))]
        return [amount - floor(exact[n]) - (n in lucky) for n, amount in enumerate(self.amounts())]


class Books:
    """What is saved. Settings are named by their hooks."""

    def __init__(self, saved):
        if isinstance(saved, list):
            saved = self.from_first_version(saved)
        self.next, self.invoices = saved["next"], []
        self.settings = {"tax-rate": Fraction(saved["tax"], 100), "reduced-rate": 5}
        self.settings |= {"rate-jpy": Fraction("0.0067"), "rate-kwd": Fraction("3.25")}
        for each in saved["invoices"]:
            lines = [Line(line["text"], Fraction(str(line["qty"])), line["cents"]) for line in each["lines"]]
            self.invoices.append(invoice := Invoice(each["id"], each["customer"], lines, number=each["number"]))
            if invoice.number:
                invoice.old, invoice.frozen = True, {"tax-rate": Fraction(each["tax"], 100)}
                invoice.paid = self.total(invoice) if each["paid"] == "all" else each["paid"]

    def from_first_version(self, saved):
        invoices = [
            saved_invoice(key, each.get("no"), each["client"], "all", *AWKWARD) | {"tax": 700}
            for key, each in enumerate(saved, 1)
        ]
        return {"next": saved[0]["no"] + 1, "tax": 700, "invoices": invoices}

    def total(self, invoice, returns=False):
        settings = invoice.frozen or self.settings
        if invoice.old:
            rate = int(settings["tax-rate"] * 100)
            return sum(amount + rounded_as_before(amount * rate / 10000) for amount in invoice.amounts(returns))
        sums = dict.fromkeys(CLASSES, 0)
        for line, net in zip(invoice.lines, invoice.nets(), strict=True):
            sums[line.tax_class] += rounded(net * (1 - returns * line.returned / line.qty))
        rates = [settings["tax-rate"], settings["reduced-rate"], 0]
        return sum(net + rounded(Fraction(net * rate, 100)) for net, rate in zip(sums.values(), rates, strict=True))

    def balance(self, invoice):
        return self.total(invoice, returns=True) - invoice.paid

    def convert(self, units, source, target):
        def unit(invoice):
            rate = (invoice.frozen or self.settings).get(f"rate-{invoice.currency.lower()}", 1)
            return Fraction(rate, 10 ** DECIMALS[invoice.currency])

        return units if source.currency == target.currency else rounded(units * unit(source) / unit(target))

    def dollars(self, invoice):
        return self.convert(self.balance(invoice), invoice, Invoice(0))

    def invoice(self, key):
        return next((invoice for invoice in self.invoices if invoice.id == key), self.invoices[-1])

    def issued(self):
        return sorted((invoice for invoice in self.invoices if invoice.number), key=lambda invoice: invoice.number)

    def owes(self, customer):
        return sum(self.dollars(each) for each in self.issued() if each.customer.lower() == customer.lower())

    def status(self, invoice):
        balance = self.balance(invoice)
        if not invoice.number:
            return "Draft"
        return "Refund due" if balance < 0 else "Paid" if not balance else "Part paid" if invoice.paid else "Unpaid"

    def units(self, invoice, typed, low):
        return int(number(typed, DECIMALS[invoice.currency], low) * 10 ** DECIMALS[invoice.currency])

    def edit(self, invoice, name, line, typed):
        match name:
            case "tax-rate" | "reduced-rate":
                self.settings[name] = number(typed, 2, 0, 100)
            case "rate-jpy" | "rate-kwd":
                self.settings[name] = number(typed, 6, Fraction(1, 10**6))
            case "customer":
                invoice.customer = typed
            case "discount":
                invoice.discount = self.units(invoice, typed, 0)
            case "currency":
                target = Invoice(0, currency=typed)
                for each in invoice.lines:
                    each.price = self.convert(each.price, invoice, target)
                invoice.discount, invoice.currency = self.convert(invoice.discount, invoice, target), typed
            case "payment":
                if not 0 < (units := self.units(invoice, typed, 0)) <= self.balance(invoice):
                    raise Refused
                invoice.paid += units
            case "qty":
                line.qty = number(typed, 2, Fraction(1, 100), 10000)
            case "returned":
                line.returned = number(typed, 2, 0, line.qty)
            case "price":
                line.price = self.units(invoice, typed, -(10**7))
            case "class" if typed != line.tax_class:
                invoice.insert(invoice.take_out(line.key), typed)
            case "text":
                line.text = typed
                earlier = [
                    (each.price, source) for source in self.issued() for each in source.lines if each.text == typed
                ]
                if earlier and not line.price:
                    line.price = self.convert(*earlier[-1], invoice)
            case "remove":
                invoice.take_out(line.key)
            case "add-line":
                invoice.insert(Line())
            case "delete":
                self.invoices.remove(invoice)
            case "new" | "duplicate":
                source = invoice if name == "duplicate" else Invoice(0)
                lines = [Line(each.text, each.qty, each.price, each.tax_class) for each in source.lines]
                key = max(each.id for each in self.invoices) + 1
                self.invoices.append(Invoice(key, source.customer, lines, source.currency, source.discount))
            case "combine":
                self.combine(invoice)
            case "issue":
                within_limit = self.owes(invoice.customer) + self.dollars(invoice) <= 500_000
                if not (invoice.customer and self.total(invoice) > 0 and within_limit):
                    raise Refused
                invoice.number, invoice.frozen, self.next = self.next, dict(self.settings), self.next + 1

    def combine(self, invoice):
        for other in list(self.invoices):
            if other is invoice or other.number or other.customer.lower() != invoice.customer.lower():
                continue
            for line in other.lines:
                line.price = self.convert(line.price, other, invoice)
                twins = [each for each in invoice.lines if replace(each, qty=line.qty) == line]
                if twins:
                    twins[0].qty += line.qty
                else:
                    invoice.insert(line)
            invoice.discount += self.convert(other.discount, other, invoice)
            self.invoices.remove(other)


def line_at(index):
    return hook("line")[index]


async def expect_texts(ui, wanted):
    """The texts of each hook. They are read together, which takes far less time."""
    everything = css(", ".join(f"[data-testid={name}]" for name in wanted))
    shown = list(zip(await ui.attrs(everything, "data-testid"), await ui.texts(everything), strict=True))
    for name, texts in wanted.items():
        expect([text.replace("−", "-") for each, text in shown if each == name], f"text of each {name}").equals(texts)


def bare(text):
    return text.replace(",", "")


async def expect_typed(ui, target, typed, commas):
    """Where the commas go in text that is no number, or has leading zeros, is left open."""
    parts = re.fullmatch(r"(-?[1-9]\d*)(\.\d*)?", typed)
    if commas and parts:
        await ui.value(target).equals(f"{int(parts[1]):,}{parts[2] or ''}")
    else:
        await ui.value(target).map(bare).equals(typed)


@dataclass
class Drag:
    key: int
    source: int
    # If the press ended an edit that sorts the list anew, that may wait for the release.
    order_in_doubt: bool
    side: str = ""
    index: int = 0


class Session(Rules):
    """A step is one of these.

    - A hook, then a line's place if it is in a line, then what is entered or chosen. `row 2` opens that row.
    - `type` and such a step, which leaves the edit under way; `slowly` and a click, which holds the button down.
    - `key` and its name; `reload`.
    - `grab` and a line's place; `over`, then `before`, `after` or `inside`, and a place; `over nothing`; `stay`; `drop`.
    """

    def __init__(self, saved=SAVED, history=(EARLIER,), open_id=1):
        self.storage = storage(saved, history, open_id)
        self.books, self.past, self.open_id = Books(saved), [Books(step) for step in history], open_id
        self.sort, self.refused = "newest", False
        # The focus is a hook and the key of its line or invoice, or None where the brief leaves it open.
        self.focus = self.typed = self.drag = None

    @property
    def invoice(self):
        return self.books.invoice(self.open_id)

    def listed(self):
        newest = self.books.invoices[::-1]
        return sorted(newest, key=lambda invoice: -self.books.dollars(invoice)) if self.sort == "balance" else newest

    def row_of(self, key):
        return [invoice.id for invoice in self.listed()].index(key)

    def split(self, step):
        name, _, typed = step.removeprefix("type ").removeprefix("slowly ").partition(" ")
        if name not in (*IN_A_LINE, "grab"):
            return name, None, typed
        index, _, typed = typed.partition(" ")
        return name, int(index), typed

    def is_possible(self, step):
        name, index, typed = self.split(step)
        if self.drag or name in ("over", "stay", "drop"):
            return bool(self.drag) and self.is_possible_in_drag(name, typed)
        if name == "key":
            in_a_line = self.focus is not None and self.focus[0] in IN_A_LINE
            return in_a_line if typed in NUDGES else typed in ABANDONING or self.typed is not None
        if name in ("row", "undo"):
            return int(typed) < len(self.books.invoices) if typed else bool(self.past)
        if name in ("sort", "new", "duplicate", *SETTINGS):
            return True
        if name in ("reload", "payment") and self.typed is not None:
            return False
        fits = index is None or index < len(self.invoice.lines)
        payable = name != "payment" or self.books.balance(self.invoice) > 0
        return name == "reload" or (fits and payable and bool(self.invoice.number) == (name in ("returned", "payment")))

    def is_possible_in_drag(self, name, typed):
        side, _, index = typed.partition(" ")
        # Two steps on one row would end just as its second does.
        waiting = self.drag.side == "inside" and self.listed()[self.drag.index].id != self.open_id
        if name != "over":
            return name in ("stay", "drop") or (name == "key" and (typed in ABANDONING or not waiting))
        if side == "inside":
            again = waiting and int(index) == self.drag.index
            return int(index) < len(self.books.invoices) and not again and not self.drag.order_in_doubt
        return side == "nothing" or int(index) < len(self.invoice.lines)

    # The rules

    def change(self, edit):
        before = deepcopy(self.books)
        try:
            edit()
        except Refused:
            self.refused = True
        if vars(before) != vars(self.books):
            self.past = [*self.past, before][-20:]

    def replace(self, books):
        books.next = max(books.next, self.books.next)
        self.books = books

    def apply_typed(self, books):
        (name, key), invoice = self.focus, books.invoice(self.open_id)
        books.edit(invoice, name, None if key is None else invoice.lines[invoice.place(key)], self.typed)

    def end_edit(self):
        if self.typed is not None:
            self.change(lambda: self.apply_typed(self.books))
        self.typed = None

    def move_focus(self, name, key=None):
        if self.focus != (name, key):
            self.end_edit()
        self.focus, self.refused = (name, key), False

    def do(self, step):
        name, index, typed = self.split(step)
        before, self.refused = deepcopy(self.invoice), False
        if self.drag:
            before = deepcopy(self.books.invoice(self.drag.source))
            self.do_in_drag(name, typed)
        elif name == "key":
            self.do_key(typed)
        elif name == "reload":
            self.sort, self.focus = "newest", None
        elif name == "row":
            key = self.listed()[int(typed)].id
            self.move_focus("row", key)
            self.open_id = key
        elif name == "grab":
            order = [invoice.id for invoice in self.listed()]
            self.move_focus("handle", before.lines[index].key)
            self.drag = Drag(self.focus[1], self.open_id, order != [invoice.id for invoice in self.listed()])
        else:
            self.move_focus(name, None if index is None else before.lines[index].key)
            self.use(name, index, typed, step.startswith("type "))
        self.open_id = self.invoice.id
        if self.focus and not self.drag:
            self.follow_focus(before)

    def use(self, name, index, typed, goes_on):
        if goes_on:
            self.typed = typed
            return
        self.typed = None
        if name == "sort":
            self.sort = typed
        elif name == "undo":
            self.replace(self.past.pop())
        else:
            line = None if index is None else self.invoice.lines[index]
            self.change(lambda: self.books.edit(self.invoice, name, line, typed))
        if name in ("new", "duplicate"):
            self.open_id = self.books.invoices[-1].id
        if name == "add-line":
            self.focus = "text", max(line.key for line in self.invoice.lines)
        elif name in (*BUTTONS, "payment") and name != "remove":
            self.focus = None

    def do_key(self, key):
        if key == "Enter":
            self.end_edit()
        elif key in NUDGES and not self.invoice.number:
            self.change(lambda: self.invoice.nudge(self.focus[1], NUDGES[key]))
        elif key in ABANDONING and self.typed is not None:
            self.typed = None
        elif key == "Control+z" and self.past:
            self.replace(self.past.pop())

    def marked(self):
        """The side and place that show where the dragged line would go, or None."""
        drag = self.drag
        if drag.side == "inside":
            under = self.listed()[drag.index]
            return None if under.number or under.id == drag.source else (drag.side, drag.index)
        return (drag.side, drag.index) if drag.side and self.invoice.lines[drag.index].key != drag.key else None

    def do_in_drag(self, name, typed):
        drag = self.drag
        if name == "over":
            side, _, index = typed.partition(" ")
            drag.side, drag.index = (side, int(index)) if index else ("", 0)
        elif name == "stay":
            if drag.side == "inside" and not self.listed()[drag.index].number:
                self.open_id = self.listed()[drag.index].id
        elif name == "drop" and self.marked():
            self.change(self.drop)
            self.drag = None
        elif name == "drop" or typed in ABANDONING:
            self.open_id, self.drag = drag.source, None

    def drop(self):
        drag, source = self.drag, self.books.invoice(self.drag.source)
        target = self.listed()[drag.index] if drag.side == "inside" else self.invoice
        neighbour = None if drag.side == "inside" else target.lines[drag.index]
        line = source.take_out(drag.key)
        line.price = self.books.convert(line.price, source, target)
        if neighbour:
            target.insert(line, neighbour.tax_class, target.place(neighbour.key) + (drag.side == "after"))
        else:
            target.insert(line)

    def follow_focus(self, before):
        (name, key), invoice = self.focus, self.invoice
        if name == "row":
            self.focus = self.focus if self.books.invoice(key).id == key else None
        elif (before.id, before.number) != (invoice.id, invoice.number):
            came_along = before.id != invoice.id and not invoice.number and invoice.place(key) is not None
            self.focus = self.focus if came_along or name in SETTINGS else None
        elif key is not None and invoice.place(key) is None:
            heirs = invoice.lines[: before.place(key) + 1]
            self.focus = (name, heirs[-1].key) if heirs else ("add-line", None)

    # The page

    async def open(self, ui):
        await ui.open_with(self.storage)

    def target(self, step):
        name, index, typed = self.split(step)
        if name == "row":
            return hook("row")[int(typed)]
        return name if index is None else line_at(index) / name.replace("grab", "handle")

    def focused(self):
        name, key = self.focus
        if name == "row":
            return hook("row")[self.row_of(key)]
        return name if key is None else line_at(self.invoice.place(key)) / name

    async def take(self, ui, step):
        if not self.is_possible(step):
            return
        (name, _, typed), target = self.split(step), self.target(step)
        was_dragging = bool(self.drag)
        keeps_selection = name == "key" and typed in NUDGES and self.typed is not None
        selection = await ui.selection(self.focused()) if keeps_selection else None
        if name == "reload":
            await ui.reload()
            await ui.select("sort", "newest")
        elif name == "key":
            await ui.press(typed)
        elif name in ("grab", "over", "stay", "drop"):
            await self.point(ui, name, typed, target)
        elif step.startswith("slowly "):
            await ui.mouse_down(target)
            await ui.mouse_up()
        elif name in BUTTONS:
            await ui.click(target)
        elif name in ("currency", "class", "sort"):
            if self.typed is not None:
                await ui.focus(target)
            await ui.select(target, typed)
        else:
            await ui.fill(target, typed)
            if not step.startswith("type "):
                await (ui.click("pay") if name == "payment" else ui.press("Enter"))
        self.do(step)
        if was_dragging and not self.drag and name == "key":
            await ui.advance(1000)  # Nothing of an abandoned drag may happen later.
            await ui.mouse_up()
        if keeps_selection:
            await ui.selection(self.focused()).equals(selection)
        if self.refused:
            await ui.text("error").is_true()

    async def point(self, ui, name, typed, target):
        side, _, index = typed.partition(" ")
        if name == "grab":
            await ui.mouse_down(target)
        elif name == "stay":
            await ui.advance(1000)
        elif name == "drop":
            await ui.mouse_up()
        elif side == "nothing":
            await ui.hover("new", steps=2)
        elif side == "inside":
            await ui.hover(hook("row")[int(index)], at=(0.5, 0.5), steps=2)
        else:
            await ui.hover(line_at(int(index)), at=(0.3, 0.25 if side == "before" else 0.75), steps=2)

    def previewed(self):
        books = deepcopy(self.books)
        if self.typed is not None and self.focus[0] not in ("text", "customer"):
            with suppress(Refused):
                self.apply_typed(books)
        return books

    async def expect_figures(self, ui):
        books = self.previewed()
        invoice, listed = books.invoice(self.open_id), [books.invoice(each.id) for each in self.listed()]
        amounts, nets, total = invoice.amounts(), invoice.nets(), books.total(invoice)
        figures = {"amount": amounts, "net": nets, "subtotal": [sum(amounts)], "tax": [total - sum(nets)]}
        figures |= {"total": [total], "balance": [books.balance(invoice)]}
        figures |= {"credit": [total - books.total(invoice, returns=True)]} if invoice.number else {}
        wanted = {"title": [invoice.title], "row-title": [each.title for each in listed]}
        wanted |= {name: [money(units, invoice.currency) for units in each] for name, each in figures.items()}
        wanted["row-status"] = [books.status(each) for each in listed]
        wanted["row-balance"] = [money(books.balance(each), each.currency) for each in listed]
        wanted["owes"] = [money(books.owes(invoice.customer))]
        wanted["outstanding"] = [money(sum(map(books.dollars, books.issued())))]
        await expect_texts(ui, wanted)

    async def expect_fields(self, ui):
        invoice, (name, key) = self.invoice, self.focus or (None, None)
        texts = {"text": [line.text for line in invoice.lines]}
        texts["price"] = [plain(line.price, invoice.currency, ",") for line in invoice.lines]
        for each, wanted in texts.items():
            if self.typed is None or each != name:
                await ui.values(each).equals(wanted)
        if self.typed is not None:
            return await expect_typed(ui, self.focused(), self.typed, name in ("price", "discount"))
        await ui.enabled("undo").equals(bool(self.past))
        numbers = self.books.settings | {"discount": Fraction(invoice.discount, 10 ** DECIMALS[invoice.currency])}
        if name in ("qty", "returned"):
            numbers[name] = getattr(invoice.lines[invoice.place(key)], name)
        if name in numbers:
            await ui.value(self.focused()).map(lambda text: float(bare(text) or 0)).equals(float(numbers[name]))
        if name == "customer":
            await ui.value("customer").equals(invoice.customer)

    async def expect_mark(self, ui):
        side, index = self.marked() or (None, None)
        for name in ("line", "row"):
            marks = ui.attrs(name, "data-drop").map(lambda seen: {n: s for n, s in enumerate(seen) if s in SIDES})
            await marks.equals({index: side} if side and (side == "inside") == (name == "row") else {})

    async def expect_shown(self, ui):
        if self.drag:  # What the press made of an edit may wait for the release.
            await ui.text("title").equals(self.invoice.title)
            return await self.expect_mark(ui)
        await ui.count(css(", ".join(f"[data-drop={side}]" for side in SIDES))).equals(0)
        await self.expect_figures(ui)
        if self.focus:
            await ui.focused(self.focused()).is_true()
        await self.expect_fields(ui)

    def steps(self, random):
        while True:
            invoice, line = self.invoice, random.randrange(len(self.invoice.lines) or 1)
            amount = plain(random.randint(1, 3000), invoice.currency)
            anywhere = [f"row {random.randrange(len(self.books.invoices))}", "duplicate", "undo", "reload"]
            anywhere += ["sort balance", f"rate-jpy 0.00{random.randint(5000, 9999)}"]
            anywhere += [f"{name} {random.randint(200, 999) / 100}" for name in SETTINGS if name != "rate-jpy"]
            issued = [f"returned {line} {random.randint(1, 100) / 100}"] * 4 + [f"payment {amount}", "duplicate"] * 2
            draft = [f"currency {code}" for code in DECIMALS] + [f"class {line} {name}" for name in CLASSES]
            draft += [f"discount {amount}", f"qty {line} {random.randint(101, 400) / 100}", "issue", "combine"] * 2
            draft += [f"price {line} {random.choice(['', '', '-'])}{amount}", f"remove {line}"]
            step = random.choice(anywhere + (issued if invoice.number else draft) * 2)
            if self.is_possible(step):
                yield step


class Interruptions(Session):
    """Edits and drags, each ended or crossed by whatever else a user can do."""

    def __init__(self):
        super().__init__(DRAFTS, (), 4)

    def steps(self, random):
        yield from ["currency JPY", "sort balance"]
        while True:
            line = random.randrange(len(self.invoice.lines) or 1)
            row, fresh = random.randrange(len(self.books.invoices)), random.randint(11, 4999)
            keys = [f"key {key}" for key in [*NUDGES, *NUDGES, *ABANDONING]]
            edits = [f"price {line} {fresh}", f"qty {line} {fresh / 100}", f"qty {line} {fresh}x"]
            edits += [f"text {line} Item {fresh}", f"discount {fresh // 10}", f"returned {line} 0.{fresh % 89 + 11}"]
            clicks = [f"{pace}{name}" for pace in ("", "slowly ") for name in (f"row {row}", f"remove {line}", "undo")]
            if self.drag:
                choices = [f"over before {line}", f"over after {line}", f"over inside {row}"] * 2
                choices += {"": [], "inside": ["stay"] * 8 + ["drop"] * 3}.get(self.drag.side, ["drop"] * 12)
                choices += [random.choice(keys), "over nothing"]
            elif self.typed is not None:
                choices = [*keys, *clicks, "key Enter", "key Shift+ArrowLeft", *[f"grab {line}"] * 5]
            else:
                choices = [f"type {edit}" for edit in edits] * 2 + keys + [f"grab {line}"] * 5
                choices += [f"class {line} {random.choice(CLASSES)}", f"row {row}"]
            step = random.choice(choices)
            if self.is_possible(step):
                yield step


async def start(ui, *state):
    session = Session(*state)
    await session.open(ui)
    await session.expect_shown(ui)
    return session


async def play(ui, session, *steps):
    """Steps are separated by semicolons. The page is compared with the rules after each."""
    for step in "; ".join(steps).split("; "):
        assert session.is_possible(step), step
        await session.take(ui, step)
        await session.expect_shown(ui)


class PlainField(Rules):
    """A field without commas, which one with them must act like."""

    def __init__(self, target="price", row=0):
        self.target, self.row = target, row
        self.text, self.anchor, self.caret = "1234567.89", 10, 10

    async def open(self, ui):
        await ui.open_with(storage(SAVED))
        await ui.click(hook("row")[self.row])
        await ui.fill(self.target, self.text)

    def steps(self, random):
        moves = ["ArrowLeft", "ArrowRight", "Shift+ArrowLeft", "Shift+ArrowRight"]
        while True:
            edits = ["Backspace", "Delete"] if len(self.text) > 8 else ["7", "0", "1,500"]
            yield random.choice(moves * 2 + edits * 2)

    async def take(self, ui, step):
        (start, end), key = sorted([self.anchor, self.caret]), step.removeprefix("Shift+")
        before, after = max(self.caret - 1, 0), min(self.caret + 1, len(self.text))
        moves = {"Home": 0, "End": len(self.text), "ArrowLeft": before, "ArrowRight": after}
        # A number is one word.
        moves |= {"Control+ArrowLeft": 0, "Control+ArrowRight": len(self.text)}
        await (ui.paste(step) if step == "1,500" else ui.press(step))
        if key in moves and key != step:
            self.caret = moves[key]
        elif key in moves:
            collapses = {"ArrowLeft": start, "ArrowRight": end} if start != end else {}
            self.anchor = self.caret = (moves | collapses)[key]
        else:
            deletes = {"Backspace": (before, end), "Delete": (start, after), "Control+Backspace": (0, end)}
            typed = "" if key in deletes else bare(key)
            if start == end and key in deletes:
                start, end = deletes[key]
            self.text = self.text[:start] + typed + self.text[end:]
            self.anchor = self.caret = start + len(typed)

    async def expect_shown(self, ui):
        await expect_typed(ui, self.target, self.text, commas=True)
        shown = await ui.value(self.target)
        ends = [len(bare(shown[:offset])) for offset in await ui.selection(self.target)]
        expect(ends, f"the selection in {shown}, counted without commas").equals(sorted([self.anchor, self.caret]))


async def scrolled(ui, name):
    """How far a box is scrolled, give or take its padding."""
    return (await ui.box(region(name))).top - (await ui.box(hook(ITEMS_OF[name])[0])).top


async def scroll(ui, name, distance):
    await ui.wheel((await ui.box(region(name))).center, distance)
    await ui.advance(100)


async def middle(ui, name):
    """The place of the item nearest the middle of a box."""
    centre, items = (await ui.box(region(name))).center, await ui.centers(ITEMS_OF[name])
    return min(range(len(items)), key=lambda index: abs(items[index].y - centre.y))


@asynccontextmanager
async def no_scrolling(ui, *names, slack=2):
    before = {name: await scrolled(ui, name) for name in names}
    yield
    for name in names:
        expect(await scrolled(ui, name) - before[name], f"how far the {name} scrolled without need").near(0, slack)


async def expect_in_view(ui, target, frame):
    """The frame is a box, or the hook of one."""
    frame, box = frame if isinstance(frame, Box) else await ui.box(region(frame)), await ui.box(target)
    expect(box, f"where {target} is").satisfies(lambda box: frame.holds(box, 2), f"wholly inside {frame}")
    await ui.reachable(target).is_true()
    # To reach what is covered, the driver scrolls.
    expect((await ui.box(target)).top - box.top, f"the scrolling that it takes to uncover {target}").near(0, 1)


async def expect_open_row_in_view(ui, session):
    await expect_in_view(ui, hook("row")[session.row_of(session.open_id)], "list")


@scene
async def a_draft_in_dinars(ui):
    await play(ui, await start(ui), "row 0; currency KWD; class 2 reduced; discount 1.5")


@check(critical=True)
async def issued_invoices_keep_their_figures(ui):
    """Old issued invoices keep the old arithmetic to the cent, while old drafts and duplicates get the new."""
    await play(ui, await start(ui), "row 1; tax-rate 20; row 0; row 2; duplicate; tax-rate 8.25; issue; reload")
    await ui.enabled("currency").is_false()
    await ui.enabled("discount").is_false()
    await ui.enabled("class").is_false()


@check(critical=True)
async def old_history_and_backups_still_work(ui):
    """Undo reaches what the old app saved, and backups of both old versions and of this one restore."""
    session = await start(ui)
    await play(ui, session, "undo; row 0; currency JPY; discount 100; issue; returned 2 1")
    await ui.click("backup")
    backups = {await ui.value("data"): deepcopy(session.books)}
    for text, books in ({json.dumps(old): Books(old) for old in (FIRST_VERSION, SAVED)} | backups).items():
        await ui.fill("data", text)
        await ui.click("restore")
        session.past.append(session.books)
        session.replace(books)
        session.focus = None
        await play(ui, session, "row 0; row 1")
    for text in '{"a": 1}', "[1]":
        await ui.fill("data", text)
        await ui.click("restore")
        await ui.text("error").is_true()
    await play(ui, session, "undo; row 0; issue")


@check
async def the_first_versions_storage_opens(ui):
    """A bare list in storage opens with its settled invoice paid, and so does empty storage."""
    await ui.texts("row-balance").equals(["$98.51", "$131.54"])
    await play(ui, await start(ui, FIRST_VERSION, (), 2), "row 1; returned 2 1; reload; row 0; issue")


@check
async def nearly_full_storage_loses_nothing(ui):
    """With storage 99% full, edits are saved, and undo still goes 20 steps back, into the old app's."""
    session = await start(ui, *nearly_full())
    await play(ui, session, "currency KWD; qty 0 2.5")
    for step in ["key Alt+ArrowDown"] * 8:
        await session.take(ui, step)
    await play(ui, session, "reload")
    for step in ["undo"] * 19:
        await session.take(ui, step)
    await play(ui, session, "undo; reload")


@check(critical=True)
async def discounts_are_shared_exactly(ui):
    """Leftover units go by what was lost and then by the order shown; negative lines get none; halves round out."""
    session = await start(ui, SAVED, (), 3)
    await play(ui, session, "class 3 zero; discount 0.03; discount 0.08; class 4 standard; discount 9,999; qty 0 1.01")
    await play(ui, session, "remove 0; remove 0; price 0 999999.99; price 1 999999.97; qty 0 9999.99; qty 1 9999.97")
    await play(ui, session, "discount 9999999.99; tax-rate 99.99; currency KWD")


@check(critical=True)
async def currencies_convert_once(ui):
    """A draft's prices and discount convert, typing takes each currency's decimals, and an issued invoice keeps its rate."""
    session = await start(ui, SAVED, (), 3)
    await play(ui, session, "discount 5; currency JPY; price 0 10.5; price 0 1,250; currency KWD; discount 0.125")
    await play(ui, session, "rate-kwd 0; rate-kwd 3.123457; issue; rate-kwd 9; reduced-rate 50; payment 1.001")
    await play(ui, session, "duplicate; currency JPY; issue; payment 0.5; payment 1000; sort balance")
    await ui.click("csv")
    books = session.books
    customers = ["Acme", '"Birch, ""B"" Ltd"', "acme", "acme"]
    rows = [
        [str(each.number), customer, books.status(each)]
        + [plain(units, each.currency) for units in (books.total(each), books.balance(each))]
        + [each.currency]
        for each, customer in zip(books.issued(), customers, strict=True)
    ]
    wanted = ["number,customer,status,total,balance,currency", *map(",".join, rows)]
    expect((await ui.value("data")).splitlines(), "the CSV").equals(wanted)


@check
async def remembered_prices_and_the_limit_convert(ui):
    """A remembered price goes by its own invoice's rate, or as it is in the same currency, and the limit is in dollars."""
    session = await start(ui)
    await play(ui, session, "new; customer Eve; currency JPY; add-line; text 0 Tea; price 0 600000; issue")
    await play(ui, session, "rate-jpy 0.008; new; add-line; text 0 Tea; remove 0; currency JPY; add-line; text 0 Tea")
    await play(ui, session, "add-line; text 1 Design; customer EVE; issue; remove 0; issue")
    await play(ui, session, "duplicate; currency KWD; qty 0 6; issue")


@check
async def combining_carries_everything(ui):
    """Combined lines are converted before they are matched, differ if their classes do, and bring their discounts."""
    session = await start(ui, SAVED, (), 3)
    await play(ui, session, "discount 2; duplicate; class 2 reduced; duplicate; currency KWD")
    await play(ui, session, "row 2; combine; undo; row 0; combine")


@check(critical=True)
async def returns_give_credit(ui):
    """Returns rework old and new invoices by their own arithmetic, can make a refund due, and stay out of duplicates."""
    session = await start(ui)
    await play(ui, session, "returned 2 0.5; returned 1 1.51; row 1; returned 1 0.35; duplicate; row 1")
    await play(ui, session, "class 2 reduced; discount 7.77; issue; payment 30; reduced-rate 11; returned 4 1.33")
    await play(ui, session, "returned 1 0.75; returned 4 3; returned 4 0; undo; duplicate; issue")


@check(critical=True)
async def figures_follow_typing(ui):
    """Figures follow valid typing and go back for invalid; the list keeps its order; an abandoned edit leaves no trace."""
    session = await start(ui)
    await play(ui, session, "sort balance; row 1; type qty 2 30.5; type qty 2 30.5x; key Escape")
    await play(ui, session, "type price 0 9999.9; key Control+z; type discount 1.05; key Escape; type tax-rate 050")
    await play(ui, session, "key Control+z; type customer Zoe; key Escape; type text 1 Nails; key Control+z")
    await play(ui, session, "row 2; type returned 2 2.5; key Alt+ArrowUp; key Escape; undo")


@check
async def leaving_a_field_makes_one_step(ui):
    """An edit is one step however it ends, the click or Tab that ends it works, and typing after Escape still counts."""
    session = await start(ui, SAVED, (), 3)
    await play(ui, session, "currency JPY; class 4 zero; add-line")
    await ui.keys("Design")
    await ui.tab_to(line_at(4) / "price", strict=True)
    session.do("text 4 Design")
    session.move_focus("price", session.focus[1])
    await session.expect_shown(ui)
    await ui.keys("7000")
    session.do("type price 4 7000")
    await session.expect_shown(ui)
    await play(ui, session, "remove 1; type rate-jpy 0.01; key Escape; type rate-jpy 0.01; slowly issue")
    await play(ui, session, "type returned 0 1; row 1; row 0; undo; undo; type discount 55; undo; undo; undo; undo")


@check(critical=True)
async def commas_are_only_for_show(ui):
    """In price, discount and payment fields, arrows, Shift, Backspace, Delete, digits and pastes act as without commas."""
    await play_against(ui, PlainField, steps=40, seed=2)
    keys = "Control+ArrowLeft Control+ArrowRight ArrowLeft Control+Backspace 1 2 3 4 5 6 7 . 8"
    keys += (
        " Home ArrowRight Delete ArrowRight ArrowRight Backspace - Backspace Shift+ArrowRight Shift+ArrowRight 5 , 5"
    )
    keys += " Shift+End Backspace . End 0 ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft Backspace Home -"
    for model in PlainField("discount"), PlainField("payment", row=1):
        await model.open(ui)
        for key in keys.split():
            await model.take(ui, key)
            await model.expect_shown(ui)


@check
async def deleting_beside_a_comma_is_an_edit(ui):
    """An edit that is only Delete or Backspace beside a comma moves the figures, and is made on leaving the field."""
    session = await start(ui, DRAFTS, (), 2)
    for keys, text in [
        (["Home", "ArrowRight", "Delete"], "134.50"),
        (["End", *["ArrowLeft"] * 6, "Backspace"], "234.50"),
    ]:
        await ui.click(line_at(0) / "price")
        await ui.press(*keys)
        session.do(f"type price 0 {text}")
        await session.expect_shown(ui)
        await play(ui, session, "type qty 1 9; key Escape; key Control+z")


@check(critical=True)
async def keys_move_lines_with_their_focus(ui):
    """Lines move by keys, class and undo with the focus and the edit under way, and a line that goes passes the focus on."""
    session = await start(ui, DRAFTS, (), 4)
    down, up, undo = "key Alt+ArrowDown", "key Alt+ArrowUp", "key Control+z"
    await play(ui, session, "type price 2 12345; key Shift+ArrowLeft", down, down, down, down, "key Escape", undo)
    await play(ui, session, "type text 1 Fir; key Shift+ArrowLeft", up, up, "key Enter", undo, undo)
    await play(ui, session, "class 0 reduced", up, up, "type qty 0 2x", down, "type qty 1 7; slowly remove 1", undo)
    await play(ui, session, "add-line", up, undo, undo, "row 1; remove 1; remove 0", undo)


@check
async def undo_tells_lines_apart(ui):
    """After a reload too, undo leaves the focus in its own line and not in one like it. In the Data box Ctrl+Z is no undo."""
    hours = saved_invoice(1, None, "Eve", 0, ("Design", 2, 8000), ("Design", 1, 8000))
    session = await start(ui, SAVED | {"invoices": [hours]}, ())
    await play(ui, session, "qty 0 1; add-line; add-line; text 2 Travel; reload")
    await play(ui, session, "type qty 2 3; key Escape; key Control+z; key Control+z; key Control+z")
    await play(ui, session, "type price 0 5; key Escape; key Control+z; price 0 95")
    await ui.fill("data", "Note")
    await ui.press("Control+z")
    await ui.value("data").equals("")
    await session.expect_figures(ui)


@check(critical=True)
async def lines_are_dragged_within_and_between_drafts(ui):
    """A drop takes its neighbour's class and its new draft's currency, keeps the focus and merges nothing."""
    session = await start(ui, DRAFTS, (), 4)
    await play(ui, session, "class 3 reduced; type price 0 77; grab 0")
    unmarked = await ui.picture(line_at(2))
    await play(ui, session, "over before 2")
    await ui.picture(line_at(2)).differs_from(unmarked)
    await play(ui, session, "over after 3; drop")
    await play(ui, session, "grab 0; over before 1; drop; key Control+z; duplicate; grab 1; over inside 1; stay")
    await play(ui, session, "over before 0; drop; type qty 0 9; key Alt+ArrowDown; key Enter; currency JPY")
    await play(ui, session, "grab 4; over inside 4; stay; over inside 1; over inside 2; drop; row 2")
    await play(ui, session, "grab 0; over inside 1; stay; drop; key Control+z")


@check
async def a_drag_can_be_abandoned_at_any_time(ui):
    """Escape, Ctrl+Z and a release elsewhere abandon a drag, even after it opened another draft. Other keys do nothing."""
    session = await start(ui, DRAFTS, (), 4)
    await play(
        ui, session, "type qty 1 5; grab 1; over inside 1; key Escape; grab 2; over inside 2; stay; over after 0"
    )
    await play(ui, session, "key Control+z; grab 0; over inside 1; stay; over nothing; drop")
    await play(ui, session, "grab 3; over before 0; key Alt+ArrowUp; key Tab; key Enter; key Space; drop")
    await play(ui, session, "grab 1; over inside 1; stay; over inside 0; stay; over after 2; drop")
    await play(ui, session, "key Control+z; key Control+z; key Control+z")


@check
async def a_drag_scrolls_both_boxes(ui):
    """Edges and the wheel scroll during a drag, the mark follows what is under a still pointer, and Escape stops it all."""
    session = await start(ui, LONG, ())
    lines, rows = await ui.box(region("lines")), await ui.box(region("list"))
    await play(ui, session, "grab 3; over after 4")
    for name, point, way in [("lines", lines.at(0.3, 1).moved(0, -12), 1), ("list", rows.at(0.5, 0).moved(0, 12), -1)]:
        await ui.hover(point)
        before = await scrolled(ui, name)
        await ui.advance(600)
        expect((await scrolled(ui, name) - before) * way, f"how far the {name} scrolled in 600 ms").between(150, 580)
        await ui.text("title").equals("Draft Client 1")
    await play(ui, session, f"over before {(index := await middle(ui, 'lines'))}")
    first, later = await ui.box(line_at(index)), await ui.box(line_at(index + 5))
    await ui.wheel(first.at(0.3, 0.25), later.top - first.top)
    await ui.advance(100)
    session.do(f"over before {index + 5}")
    await session.expect_shown(ui)
    # The line comes from above the view, so the others may keep their places by scrolling that much.
    async with no_scrolling(ui, "lines", "list", slack=(later.top - first.top) / 5 + 2):
        await play(ui, session, "drop")

    await play(ui, session, f"grab {await middle(ui, 'lines')}; over nothing")
    await scroll(ui, "list", 9000)
    await play(ui, session, "over inside 68; stay")
    await expect_in_view(ui, line_at(0), "lines")
    await play(ui, session, "key Escape")
    await expect_in_view(ui, session.focused(), "lines")

    await scroll(ui, "lines", 9000)
    await play(ui, session, f"grab {await middle(ui, 'lines')}")
    before = await scrolled(ui, "lines")
    await ui.hover(lines.at(0.3, 0).moved(0, -12), steps=2)
    expect(before - await scrolled(ui, "lines"), "how far the lines scrolled from just above them").at_least(100)
    await ui.press("Escape")
    async with no_scrolling(ui, "lines"):
        await ui.advance(500)
        await ui.mouse_up()


@check(critical=True)
async def what_moves_is_brought_into_view(ui):
    """The focus shows wherever its line goes, as does the open invoice's row, and an invoice opens at its first line."""
    session = await start(ui, LONG, ())
    await expect_open_row_in_view(ui, session)
    for step in ["class 2 zero", "key Control+z", "add-line", "type qty 60 3"]:
        await play(ui, session, step)
        await expect_in_view(ui, session.focused(), "lines")
    for step in ["key Alt+ArrowUp"] * 18:
        await session.take(ui, step)
    await expect_in_view(ui, session.focused(), "lines")
    await play(ui, session, "row 68")
    await expect_in_view(ui, line_at(0), "lines")
    await expect_in_view(ui, line_at(7), "lines")
    for step in ["sort balance", "price 0 900", "key Control+z", "new"]:
        await play(ui, session, step)
        await expect_open_row_in_view(ui, session)


@check
async def nothing_scrolls_without_need(ui):
    """Typing, moves within view, removal and undo leave both boxes where the user scrolled them."""
    session = await start(ui, LONG, ())
    await scroll(ui, "list", -700)
    await scroll(ui, "lines", 500)
    index = await middle(ui, "lines")
    for steps in [
        f"type qty {index} 4; key Alt+ArrowDown",
        "key Alt+ArrowUp; key Alt+ArrowUp; key Enter",
        f"remove {index}",
        "key Control+z",
        f"grab {index - 1}; over after {index + 1}; drop",
    ]:
        async with no_scrolling(ui, "lines", "list"):
            await play(ui, session, steps)
    await scroll(ui, "lines", 700)
    async with no_scrolling(ui, "lines", "list"):
        await play(ui, session, "tax-rate 12; undo; undo")


@check(critical=True)
async def a_click_acts_on_what_was_pressed(ui):
    """A click works though the edit that it ends sorts and scrolls the list, or though its target was partly out of view."""
    session = await start(ui, LONG, ())
    await play(ui, session, "sort balance")
    for pace, price in [("slowly ", 900), ("", 0.01)]:
        await play(ui, session, f"type price 0 {price}")
        await play(ui, session, f"{pace}row {await middle(ui, 'list') + 2}")
        await expect_open_row_in_view(ui, session)

    # A press that is released elsewhere is no click.
    await play(ui, session, "type price 0 800")
    await ui.mouse_down(hook("row")[await middle(ui, "list") + 2])
    await ui.hover("title", steps=2)
    await ui.mouse_up()
    session.end_edit()
    session.focus = None
    await session.expect_shown(ui)

    await play(ui, session, f"row {session.row_of(1)}")
    for step in ["slowly remove 25", "type qty 30 2"]:
        box, frame = await ui.box(session.target(step)), await ui.box(region("lines"))
        await scroll(ui, "lines", box.at(0, 0.65).y - frame.bottom)
        await play(ui, session, step)
        await expect_in_view(ui, session.focused(), "lines")


@check(viewport=(1024, 640))
async def a_small_window_holds_still(ui):
    """In the smallest window nothing is cut off, the page does not scroll, and typing moves no control as figures grow and shrink."""
    large = saved_invoice(71, 1004, "Acme", 100, ("Tower", 1, 800_000_000))
    session = await start(ui, LONG | {"invoices": [*LONG["invoices"][:20], large]}, ())
    # The payment field may come and go with the balance.
    controls = css(":is(input, select, button, textarea)[data-testid]:not([data-testid^=pay])")
    always = ["new", "undo", *SETTINGS, "sort", "outstanding", "customer", "owes", "currency", "discount", "subtotal"]
    always += ["tax", "total", "balance", "duplicate", "data", "csv", "backup", "restore"]
    for before, step, others in [
        ("currency KWD; qty 0 8", "type price 0 999999.999", ["add-line", "combine", "issue", "delete"]),
        ("key Enter; row 0", "type returned 0 1", ["credit"]),
    ]:
        await play(ui, session, before)
        await ui.click(session.target(step))
        places = await ui.boxes(controls)
        await play(ui, session, step)
        await ui.wheel("total", 400)
        moves = [old.at(0, 0).distance(new.at(0, 0)) for old, new in zip(places, await ui.boxes(controls), strict=True)]
        expect(max(moves), f"the furthest that a control moved on `{step}` and a turn of the wheel").at_most(1)
        for name in always + others:
            await expect_in_view(ui, name, Box(0, 0, 1024, 640))
        for name in ["text", "price", "class", "amount", "net", "returned" if session.invoice.number else "remove"]:
            await expect_in_view(ui, line_at(0) / name, "lines")


@check(critical=True)
async def a_long_day_of_invoicing(ui):
    """Through 30 edits, issues, returns, rate changes and undos on old saved data, every figure follows the rules."""
    await play_against(ui, Session, steps=30, seed=10)


@check(critical=True)
async def a_day_of_interruptions(ui):
    """Through 60 steps of typing, dragging, clicking and undoing across each other, figures and focus follow the rules."""
    await play_against(ui, Interruptions, steps=60, seed=11)
