from fractions import Fraction
from math import floor

from scoring.browser.checks import check, hook, scene


def to_cent(dollars):
    return Fraction(floor(dollars * 100 + Fraction(1, 2)), 100)


def ledger(amount, rate, months, extras=None, lower=False):
    """The columns of the schedule, in exact arithmetic."""
    balance, r, extras = Fraction(amount), Fraction(rate) / 1200, extras or {}
    columns = {"payment": [], "interest": [], "balance": []}
    for month in range(months):
        if month == 0 or (lower and month - 1 in extras):
            regular = to_cent(balance * r / (1 - (1 + r) ** (month - months)))
        interest = to_cent(balance * r)
        owed = balance + interest
        payment = owed if month == months - 1 else min(owed, regular + extras.get(month, 0))
        balance = owed - payment
        for column, value in zip(columns.values(), [payment, interest, balance], strict=True):
            column.append(float(value))
        if not balance:
            break
    return columns


async def agrees_with(ui, columns):
    for name, values in columns.items():
        await ui.numbers(name).equals(values)
    await ui.number("total-interest").near(sum(columns["interest"]), 0.001)


@scene
async def one_extra(ui):
    await ui.fill(hook("extra")[2], 1000)


@check(critical=True)
async def follows_the_fields(ui):
    """The schedule is right to the cent on loading, and after each field is edited."""
    await ui.texts("date").map(lambda dates: dates[::11]).equals(["2025-04-15", "2026-03-15"])
    await ui.values("extra").equals([""] * 12)
    await ui.value("mode").equals("shorten")
    await ui.text("saved").equals("$0.00")
    await ui.text("regular").equals("$430.33")
    await ui.text("balance").equals("$4,594.67")
    for name, value in {"amount": "12345.67", "rate": "7.25", "months": "9"}.items():
        await ui.fill(name, value)
    await agrees_with(ui, ledger("12345.67", "7.25", 9))
    await ui.fill("start", "2026-01-30")
    await ui.texts("date").map(lambda dates: dates[:3]).equals(["2026-01-30", "2026-02-28", "2026-03-30"])


@check(critical=True, query="?amount=1000&rate=12&months=3")
async def last_payment_clears_the_balance(ui):
    """The final payment takes up what rounding has left."""
    await ui.numbers("payment").equals([340.02, 340.02, 340.03])
    await ui.numbers("balance").equals([669.98, 336.66, 0])


@check(query="?amount=1001&rate=6&months=1")
async def half_a_cent_goes_up(ui):
    """Interest of exactly $5.005, and then of $1.005, is rounded up."""
    await ui.numbers("payment").equals([1006.01])
    await ui.fill("amount", 201)
    await ui.numbers("interest").equals([1.01])


@check(query="?amount=200&rate=0&months=3")
async def interest_free(ui):
    """A rate of zero divides the amount, half a cent going up, and the last payment is the smaller one."""
    await ui.numbers("payment").equals([66.67, 66.67, 66.66])
    await ui.text("total-interest").equals("$0.00")
    await ui.fill("months", 2)
    await ui.fill("amount", "2.01")
    await ui.numbers("payment").equals([1.01, 1])


@check(query="?amount=250000&rate=5.35&months=360")
async def thirty_years_without_drift(ui):
    """All 360 balances of a mortgage agree with exact arithmetic, and amounts have commas and cents."""
    await ui.numbers("balance").equals(ledger(250000, "5.35", 360)["balance"])
    for name, amount in {"regular": "$1,396.03", "payment": "$1,396.03", "interest": "$1,114.58"}.items():
        await ui.text(name).equals(amount)
    await ui.text("total-interest").equals(f"${sum(ledger(250000, '5.35', 360)['interest']):,.2f}")


@check(query="?months=5&start=2027-12-31", timezone="America/Los_Angeles")
async def dates_keep_the_month_end(ui):
    """Payments from 31 December fall on 29 February and return to the 31st."""
    await ui.texts("date").equals(["2027-12-31", "2028-01-31", "2028-02-29", "2028-03-31", "2028-04-30"])


@check(critical=True)
async def extras_shorten_the_loan(ui):
    """An extra that is typed key by key, with a pause, ends the loan early and saves interest."""
    await ui.type(hook("extra")[2], "10")
    await ui.keys("00")
    await ui.focused(hook("extra")[2]).is_true()
    shorter, plain = ledger(5000, 6, 12, {2: 1000}), ledger(5000, 6, 12)
    await agrees_with(ui, shorter)
    await ui.number("saved").near(sum(plain["interest"]) - sum(shorter["interest"]), 0.001)


@check
async def extras_lower_the_payment(ui):
    """Each extra spreads the new balance over the months that remain."""
    await ui.fill(hook("extra")[1], 800)
    await ui.select("mode", "lower")
    await ui.fill(hook("extra")[6], 300)
    lower, plain = ledger(5000, 6, 12, {1: 800, 6: 300}, lower=True), ledger(5000, 6, 12)
    await agrees_with(ui, lower)
    await ui.number("regular").equals(430.33)
    await ui.number("saved").near(sum(plain["interest"]) - sum(lower["interest"]), 0.001)
    await ui.select("mode", "shorten")
    await agrees_with(ui, ledger(5000, 6, 12, {1: 800, 6: 300}))


@check
async def a_large_extra_only_pays_off(ui):
    """An extra beyond the debt pays only what is owed, and emptying it brings the rows back."""
    await ui.fill(hook("extra")[1], 9000)
    await ui.numbers("payment").equals([430.33, 4617.64])
    await ui.fill(hook("extra")[1], "")
    await ui.count("payment").equals(12)


@check
async def invalid_fields_hide_the_rows(ui):
    """Each invalid field gives an error in place of the schedule, until it is put right."""
    fields = [("months", [481, 0, 2.5], 2), ("rate", ["", -1, 100.5], 100), ("amount", [0, ""], 100)]
    for name, wrong_values, right in fields:
        for wrong in wrong_values:
            await ui.fill(name, wrong)
            await ui.text("error").is_true()
            await ui.count("payment").equals(0)
        await ui.fill(name, right)
        await ui.count("payment").equals(2)
    await ui.text("error").equals("")
    # Paying off at once spares the page 480 rows.
    await ui.fill("extra", 200)
    await ui.fill("months", 480)
    await ui.text("error").equals("")
