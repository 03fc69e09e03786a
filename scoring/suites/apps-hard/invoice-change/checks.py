import json
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

CLASSES = ["standard", "reduced", "zero"]
DECIMALS, SIGNS = {"USD": 2, "JPY": 0, "KWD": 3}, {"USD": "$", "JPY": "¥", "KWD": "KD "}
BUTTONS = ["new", "duplicate", "delete", "add-line", "combine", "issue", "undo"]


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
STORAGE = {"invoices": json.dumps(SAVED), "invoices.undo": json.dumps([json.dumps(EARLIER)]), "invoices.open": "1"}
ITEMS = [[text, str(qty), f"{cents / 100:.2f}"] for text, qty, cents in AWKWARD]
FIRST_VERSION = [{"no": 1020, "client": "Cole", "items": ITEMS, "settled": True}, {"client": "Dana", "items": ITEMS}]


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
    def shown(self):
        return sorted(self.lines, key=lambda line: CLASSES.index(line.tax_class))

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
            case "class":
                line.tax_class = typed
            case "text":
                line.text = typed
                earlier = [
                    (each.price, source) for source in self.issued() for each in source.lines if each.text == typed
                ]
                if earlier and not line.price:
                    line.price = self.convert(*earlier[-1], invoice)
            case "remove":
                invoice.lines = [each for each in invoice.lines if each is not line]
            case "add-line":
                invoice.lines.append(Line())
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
                twins = [each for each in invoice.lines if vars(each) | {"qty": line.qty} == vars(line)]
                if twins:
                    twins[0].qty += line.qty
                else:
                    invoice.lines.append(line)
            invoice.discount += self.convert(other.discount, other, invoice)
            self.invoices.remove(other)


def line_at(index):
    return hook("line")[index]


def shown_money(reading):
    return reading.map(lambda texts: [text.replace("−", "-") for text in texts])


class Session(Rules):
    """A step is a hook, then a line's place if it is in a line, then what is typed or chosen. Or "reload"."""

    def __init__(self):
        self.books, self.past, self.open_id, self.sort, self.refused = (
            Books(SAVED),
            [Books(EARLIER)],
            1,
            "newest",
            False,
        )

    @property
    def invoice(self):
        invoices = self.books.invoices
        return next((invoice for invoice in invoices if invoice.id == self.open_id), invoices[-1])

    def listed(self):
        newest = self.books.invoices[::-1]
        return sorted(newest, key=lambda invoice: -self.books.dollars(invoice)) if self.sort == "balance" else newest

    async def open(self, ui):
        await ui.open_with(STORAGE)

    def steps(self, random):
        while True:
            invoice, line = self.invoice, random.randrange(len(self.invoice.lines) or 1)
            amount = plain(random.randint(1, 3000), invoice.currency)
            anywhere = [
                f"row {random.randrange(len(self.books.invoices))}",
                "duplicate",
                "undo",
                "reload",
                "sort balance",
            ]
            anywhere += [f"{name} 0.00{random.randint(5000, 9999)}" for name in ["rate-jpy"]]
            anywhere += [
                f"{name} {random.randint(200, 999) / 100}" for name in ("rate-kwd", "reduced-rate", "tax-rate")
            ]
            issued = [f"returned {line} {random.randint(1, 100) / 100}"] * 4 + [f"payment {amount}", "duplicate"] * 2
            draft = [f"currency {code}" for code in DECIMALS] + [f"class {line} {name}" for name in CLASSES]
            draft += [f"discount {amount}", f"qty {line} {random.randint(101, 400) / 100}", "issue", "combine"] * 2
            draft += [f"price {line} {random.choice(['', '', '-'])}{amount}", f"remove {line}"]
            step = random.choice(anywhere + (issued if invoice.number else draft) * 2)
            if self.is_possible(step):
                yield step

    def split(self, step):
        name, _, typed = step.partition(" ")
        if name not in ("text", "qty", "price", "class", "returned", "remove"):
            return name, None, typed
        index, _, typed = typed.partition(" ")
        return name, int(index), typed

    def is_possible(self, step):
        name, index, typed = self.split(step)
        if name in ("row", "undo"):
            return int(typed) < len(self.books.invoices) if typed else bool(self.past)
        if name in ("reload", "sort", "new", "duplicate", *self.books.settings):
            return True
        fits = index is None or index < len(self.invoice.lines)
        payable = name != "payment" or self.books.balance(self.invoice) > 0
        return fits and payable and bool(self.invoice.number) == (name in ("returned", "payment"))

    def replace(self, books):
        books.next = max(books.next, self.books.next)
        self.books = books

    def do(self, step):
        name, index, typed = self.split(step)
        before, self.refused = deepcopy(self.books), False
        if name == "row":
            self.open_id = self.listed()[int(typed)].id
        elif name in ("sort", "reload"):
            self.sort = typed or "newest"
        elif name == "undo":
            self.replace(self.past.pop())
        else:
            try:
                self.books.edit(self.invoice, name, None if index is None else self.invoice.shown[index], typed)
            except Refused:
                self.refused = True
            if vars(before) != vars(self.books):
                self.past = [*self.past, before][-20:]
        self.open_id = self.books.invoices[-1].id if name in ("new", "duplicate") else self.invoice.id

    def target(self, step):
        name, index, _ = self.split(step)
        return name if index is None else line_at(index) / name

    async def take(self, ui, step):
        if not self.is_possible(step):
            return
        (name, _, typed), target = self.split(step), self.target(step)
        if name == "reload":
            await ui.reload()
            await ui.select("sort", "newest")
        elif name == "row":
            await ui.click(hook("row")[int(typed)])
        elif name in (*BUTTONS, "remove"):
            await ui.click(target)
        elif name in ("currency", "class", "sort"):
            await ui.select(target, typed)
        else:
            await ui.fill(target, typed)
            await (ui.click("pay") if name == "payment" else ui.press("Enter"))
        self.do(step)
        if self.refused:
            await ui.text("error").is_true()

    async def expect_figures(self, ui, order=None):
        books, invoice = self.books, self.invoice
        listed = sorted(books.invoices, key=lambda each: order.index(each.id)) if order else self.listed()
        await ui.texts("row-title").equals([f"{each.number or 'Draft'} {each.customer}".strip() for each in listed])
        await ui.texts("row-status").equals([books.status(each) for each in listed])
        places = [next(n for n, line in enumerate(invoice.lines) if line is each) for each in invoice.shown]
        amounts, nets, total = invoice.amounts(), invoice.nets(), books.total(invoice)
        figures = {"amount": [amounts[n] for n in places], "net": [nets[n] for n in places]}
        figures |= {"subtotal": [sum(amounts)], "tax": [total - sum(nets)], "total": [total]}
        figures |= {"balance": [books.balance(invoice)]}
        figures |= {"credit": [total - books.total(invoice, returns=True)]} if invoice.number else {}
        wanted = {name: [money(units, invoice.currency) for units in each] for name, each in figures.items()}
        wanted["row-balance"] = [money(books.balance(each), each.currency) for each in listed]
        wanted["owes"] = [money(books.owes(invoice.customer))]
        wanted["outstanding"] = [money(sum(map(books.dollars, books.issued())))]
        for name, texts in wanted.items():
            await shown_money(ui.texts(name)).equals(texts)

    async def expect_shown(self, ui):
        await self.expect_figures(ui)
        invoice = self.invoice
        await ui.values("text").equals([line.text for line in invoice.shown])
        prices = ui.values("price").map(lambda texts: [text.replace(",", "") for text in texts])
        await prices.equals([plain(line.price, invoice.currency) for line in invoice.shown])
        await ui.enabled("undo").equals(bool(self.past))


async def play(ui, *steps, session=None):
    """Steps are separated by semicolons. The page is compared with the rules after each."""
    if not session:
        session = Session()
        await session.open(ui)
        await session.expect_shown(ui)
    for step in filter(None, "; ".join(steps).split("; ")):
        await session.take(ui, step)
        await session.expect_shown(ui)
    return session


async def start_typing(ui, session, step):
    """Type without making the edit, and expect the figures that it would give."""
    target, typed = session.target(step), session.split(step)[2]
    if not await ui.focused(target):
        await ui.click(target)
    await ui.press("Control+a")
    await ui.keys(typed)
    trial = deepcopy(session)
    trial.do(step)
    await trial.expect_figures(ui, [invoice.id for invoice in session.listed()])
    await ui.value(target).equals(typed)


@scene
async def a_draft_in_dinars(ui):
    await play(ui, "row 0; currency KWD; class 2 reduced; discount 1.5")


@check(critical=True)
async def issued_invoices_keep_their_figures(ui):
    """Old issued invoices keep the old arithmetic to the cent, while old drafts and duplicates get the new."""
    await play(ui, "row 1; tax-rate 20; reload; row 0; row 2; duplicate; tax-rate 8.25; issue; reload")
    await ui.enabled("currency").is_false()
    await ui.enabled("discount").is_false()
    await ui.enabled("class").is_false()


@check(critical=True)
async def old_history_and_backups_still_work(ui):
    """Undo reaches what the old app saved, and backups of both old versions and of this one restore."""
    session = await play(ui, "undo; row 0; currency JPY; discount 100; issue; returned 2 1")
    await ui.click("backup")
    backups = {await ui.value("data"): deepcopy(session.books)}
    for text, books in ({json.dumps(old): Books(old) for old in (FIRST_VERSION, SAVED)} | backups).items():
        await ui.fill("data", text)
        await ui.click("restore")
        session.past.append(session.books)
        session.replace(books)
        await play(ui, "row 0; row 1", session=session)
    for text in '{"a": 1}', "[1]":
        await ui.fill("data", text)
        await ui.click("restore")
        await ui.text("error").is_true()
    await play(ui, "undo; row 0; issue", session=session)


@check
async def the_first_versions_storage_opens(ui):
    """A bare list in storage opens with its settled invoice paid, and so does empty storage."""
    await ui.texts("row-balance").equals(["$98.51", "$131.54"])
    session = Session()
    session.books, session.past, session.open_id = Books(FIRST_VERSION), [], 2
    await ui.open_with({"invoices": json.dumps(FIRST_VERSION)})
    await play(ui, "row 1; returned 2 1; reload; row 0; issue", session=session)


@check(critical=True)
async def discounts_are_shared_exactly(ui):
    """Leftover units go by what was lost and then by age, not by the order shown; negative lines get none; halves round out."""
    await play(ui, "row 0; class 3 zero; discount 0.03; discount 0.08; class 4 standard; discount 9,999; qty 0 1.01")
    large = "remove 0; remove 0; price 0 999999.99; price 1 999999.97; qty 0 9999.99; qty 1 9999.97"
    await play(ui, "row 0", large, "discount 9999999.99; tax-rate 99.99; currency KWD")


@check(critical=True)
async def currencies_convert_once(ui):
    """A draft's prices and discount convert, typing takes each currency's decimals, and an issued invoice keeps its rate."""
    session = await play(
        ui, "row 0; discount 5; currency JPY; price 0 10.5; price 0 1,250; currency KWD; discount 0.125"
    )
    await play(ui, "rate-kwd 0; rate-kwd 3.123457; issue; rate-kwd 9; reduced-rate 50; payment 1.001", session=session)
    await play(ui, "duplicate; currency JPY; issue; payment 0.5; payment 100; sort balance", session=session)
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
    sold = "new; customer Eve; currency JPY; add-line; text 0 Tea; price 0 600000; issue; rate-jpy 0.008"
    recalled = "new; add-line; text 0 Tea; remove 0; currency JPY; add-line; text 0 Tea; add-line; text 1 Design"
    await play(ui, sold, recalled, "customer EVE; issue; remove 0; issue; duplicate; currency KWD; qty 0 6; issue")


@check
async def combining_carries_everything(ui):
    """Combined lines are converted before they are matched, differ if their classes do, and bring their discounts."""
    await play(
        ui,
        "row 0; discount 2; duplicate; class 2 reduced; duplicate; currency KWD; row 2; combine; undo; row 0; combine",
    )


@check(critical=True)
async def returns_give_credit(ui):
    """Returns rework old and new invoices by their own arithmetic, can make a refund due, and stay out of duplicates."""
    session = await play(
        ui, "returned 2 0.5; returned 1 1.51; row 1; returned 1 0.35; duplicate; row 1; class 2 reduced"
    )
    issued = "discount 7.77; issue; payment 30; reduced-rate 11; returned 4 1.33; returned 1 0.75; returned 4 3"
    await play(ui, issued, "returned 4 0; undo; duplicate; issue", session=session)


@check(critical=True)
async def figures_follow_typing(ui):
    """Figures follow valid typing and go back for invalid; the list keeps its order; Escape leaves no trace."""
    session = await play(ui, "sort balance; row 1")
    for step in [
        "qty 2 30.5",
        "qty 2 30.5x",
        "price 0 999.9",
        "discount 1.05",
        "tax-rate 050",
        "row 2",
        "returned 2 2.5",
    ]:
        if step == "row 2":
            await play(ui, step, session=session)
            continue
        await start_typing(ui, session, step)
        if step != "qty 2 30.5":
            await ui.press("Escape")
            await session.expect_shown(ui)
            await ui.focused(session.target(step)).is_true()
    await play(ui, "undo", session=session)


@check
async def leaving_a_field_makes_one_step(ui):
    """An edit is one step however it ends, the click or Tab that ends it works, and typing after Escape still counts."""
    session = await play(ui, "row 0; currency JPY")
    await start_typing(ui, session, "qty 0 12")
    await ui.press("Tab")
    session.do("qty 0 12")
    await ui.keys("70")
    await ui.value(line_at(0) / "price").equals("70")
    session.do("price 0 70")
    await play(ui, "remove 1", session=session)
    await start_typing(ui, session, "rate-jpy 0.01")
    await ui.press("Escape")
    await start_typing(ui, session, "rate-jpy 0.01")
    session.do("rate-jpy 0.01")
    await play(ui, "issue", session=session)
    await start_typing(ui, session, "returned 0 2")
    session.do("returned 0 2")
    await play(ui, "row 1; row 0; undo; undo", session=session)
    await start_typing(ui, session, "discount 55")
    session.do("discount 55")
    await play(ui, "undo; undo; undo; undo", session=session)


@check
async def the_focus_goes_with_its_line(ui):
    """The class list keeps the focus as its line moves, and a new line gets it though it is not the last shown."""
    session = await play(ui, "row 0; class 4 reduced")
    await ui.focus(line_at(1) / "class")
    for key, step, place in [("Down", "1 reduced", 3), ("Down", "3 zero", 4), ("Up", "4 reduced", 3)]:
        await ui.press(f"Arrow{key}")
        session.do(f"class {step}")
        await session.expect_shown(ui)
        await ui.focused(line_at(place) / "class").is_true()
    await play(ui, "add-line", session=session)
    await ui.keys("Design")
    await ui.press("Tab")
    session.do("text 3 Design")
    await session.expect_shown(ui)
    await ui.focused(line_at(3) / "qty").is_true()


@check(critical=True)
async def a_long_day_of_invoicing(ui):
    """Through 70 edits, issues, returns, rate changes and undos on old saved data, every figure follows the rules."""
    await play_against(ui, Session, steps=70, seed=1)
