import operator
import re
from statistics import mean
from urllib.parse import quote, urlencode

from scoring.browser.checks import check, css, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

SELECTED = css('[data-testid="cell"][aria-selected="true"]')
# The long session stays in this corner, so that formulas meet each other and the last row.
CORNER = [f"{column}{row}" for column in "DEF" for row in range(7, 11)]
OPENING = {"D7": "3", "D8": "-1.5", "D9": "tea", "D10": "5", "E7": "=D7*D8", "E8": "=E7-D10", "F7": "=SUM(D7:E10)"}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
FUNCTIONS = {"SUM": sum, "AVERAGE": mean, "MIN": min, "MAX": max}


def sheet(**cells):
    return "?" + urlencode(cells, quote_via=quote)


async def enter(ui, ref, content):
    await ui.click(hook("cell", ref=ref))
    await ui.fill("formula", content)
    await ui.press("Enter")


async def shown_cells(ui):
    texts = [text.replace("−", "-") for text in await ui.texts("cell")]
    return dict(zip(await ui.attrs("cell", "data-ref"), texts, strict=True))


async def shows(ui, **wanted):
    cells = await shown_cells(ui)
    expect({ref: cells[ref] for ref in wanted}, "cells").equals({ref: str(value) for ref, value in wanted.items()})


def below(ref):
    return f"{ref[0]}{int(ref[1:]) + 1}"


def spanned(*corners):
    left, right = sorted(ref[0] for ref in corners)
    top, bottom = sorted(int(ref[1:]) for ref in corners)
    return [f"{column}{row}" for column in "DEF" if left <= column <= right for row in range(top, bottom + 1)]


class Sheet(Rules):
    """The brief's rules, for formulas of one operator or one range. Where errors meet, any of them is right."""

    def __init__(self):
        self.contents, self.selected = dict(OPENING), "A1"

    def value(self, ref, path=()):
        """A number, a text (empty for an empty cell), or a set of errors."""
        content = self.contents.get(ref, "")
        if int(ref[1:]) > 10:
            return {"#REF!"}
        if ref in path:
            return {"#CYCLE!"}
        if not content.startswith("="):
            return float(content) if content[-1:].isdigit() else content
        refs = re.findall(r"[D-F]\d+", content.replace("$", ""))
        function = re.match(r"=(\w+)\(", content)
        values = [self.value(used, (*path, ref)) for used in (spanned(*refs) if function else refs)]
        errors = set().union(*(value for value in values if isinstance(value, set)))
        if function:
            numbers = [value for value in values if isinstance(value, float)]
            if errors or not numbers:
                return errors or ({"#DIV/0!"} if function[1] == "AVERAGE" else 0.0)
            return FUNCTIONS[function[1]](numbers)
        sign, left, right = re.search(r"[-+*/]", content)[0], values[0] or 0.0, values[1] or 0.0
        if isinstance(left, str) or isinstance(right, str):
            errors.add("#VALUE!")
        if sign == "/" and right == 0:
            errors.add("#DIV/0!")
        return errors or OPERATORS[sign](left, right)

    def steps(self, random):
        while True:
            ref = random.choice(CORNER)
            first, second = random.sample(CORNER[:8], 2)
            yield f"{random.choice(CORNER[:4])} {random.choice(['7', '0.25', '-2', '12', '0', 'jam'])}"
            yield f"{random.choice(CORNER[4:])} ={first}{random.choice('+-*/')}{second[0]}${second[1:]}"
            yield f"{random.choice(CORNER[8:])} ={random.choice(list(FUNCTIONS))}({first}:{second})"
            yield f"{ref} {random.choice(['fill-down', 'fill-down', 'Delete'])}"

    async def open(self, ui):
        await ui.goto(sheet(**OPENING))

    async def take(self, ui, step):
        ref, action = step.split()
        self.selected = ref if action == "Delete" or ref.endswith("10") else below(ref)
        if action not in ("Delete", "fill-down"):
            self.contents[ref] = action
            return await enter(ui, ref, action)
        await ui.click(hook("cell", ref=ref))
        if action == "Delete":
            self.contents[ref] = ""
            await ui.press("Delete")
        elif self.selected != ref:
            self.contents[below(ref)] = re.sub(r"[D-F]\d+", lambda found: below(found[0]), self.contents.get(ref, ""))
            await ui.click("fill-down")

    async def expect_shown(self, ui):
        cells = await shown_cells(ui)
        for ref in CORNER:
            value = self.value(ref)
            if isinstance(value, float):
                expect(cells[ref], ref).satisfies(lambda text, v=value: abs(float(text) - v) < 6e-5, f"{value:.4f}")
            else:
                expect(cells[ref], ref).one_of(*sorted(value) if isinstance(value, set) else [value])
        await ui.attrs(SELECTED, "data-ref").equals([self.selected])
        await ui.value("formula").equals(self.contents.get(self.selected, ""))


@scene(
    query=sheet(
        A1="Item",
        B1="Count",
        C1="Price",
        D1="Cost",
        A2="Paint",
        B2=3,
        C2=18.5,
        D2="=B2*C2",
        A3="Brushes",
        B3=4,
        C3=6.25,
        D3="=B3*C3",
        A5="Total",
        D5="=SUM(D2:D3)",
    )
)
async def an_estimate(ui):
    await ui.click(hook("cell", ref="D5"))


@check(critical=True)
async def changes_reach_dependents(ui):
    """The sheet opens empty on A1. An edit updates a chain of formulas, whichever way the chain runs."""
    await shows(ui, **{f"{column}{row}": "" for column in "ABCDEF" for row in range(1, 11)})
    await ui.attrs(SELECTED, "data-ref").equals(["A1"])
    await enter(ui, "A1", "=B2+1")
    await enter(ui, "B2", "=C10*2")
    await shows(ui, A1=1, B2=0)
    await enter(ui, "C10", "7")
    await shows(ui, A1=15, B2=14, C10=7)


@check(
    critical=True,
    query=sheet(
        A1="=2+3*4",
        A2="=(2+3)*4",
        A3="=10-3-2",
        A4="=24/4/2",
        A5="= 2 * -a1",
        A6="=5--3",
        B1=-4,
        B2="=1-B1",
        B3="=-(1+2)*2",
    ),
)
async def precedence(ui):
    """Precedence, order, parentheses and minus signs follow arithmetic."""
    await shows(ui, A1=14, A2=20, A3=5, A4=3, A5=-28, A6=8, B2=5, B3=-6)


@check(
    query=sheet(
        A1=4,
        A2="n/a",
        B1=10,
        B3=7,
        D1="=SUM(A1:B3)",
        D2="=average(B3:A1)",
        D3="=MIN(A3:B1)",
        D4="=MAX(F1:F10)",
        D5="=AVERAGE(F1:F10)",
        D6="=MAX(B1:A3)",
        D7="=MIN(A2:A3)+SUM(A2:A3)",
        C1=-3,
        C2=-0.5,
        D8="=MAX(C1:C5)",
    )
)
async def ranges_skip_blanks_and_text(ui):
    """Ranges work from any corner and leave out empty cells and text."""
    await shows(ui, D1=21, D2=7, D3=4, D4=0, D5="#DIV/0!", D6=10, D7=0, D8=-0.5)


@check(query=sheet(A1=1, A9=5, A10=9, B1="=SUM(A1:A10, MAX(A9, 2*(A1+3)), 100)/2"))
async def functions_nest(ui):
    """Functions take several arguments, nest, and notice a newly filled cell in a range."""
    await shows(ui, B1=61.5)
    await enter(ui, "A5", "3")
    await shows(ui, B1=63)


@check(critical=True, query=sheet(A1="=B1+1", B1="=C1+1", C1=1, D1="=A1*2", E3="=SUM(E1:E5)", F1="=2+2"))
async def cycles_show_and_heal(ui):
    """A cycle marks its cells and their dependents, and they recover when it is broken."""
    await enter(ui, "C1", "=A1")
    await shows(ui, A1="#CYCLE!", B1="#CYCLE!", C1="#CYCLE!", D1="#CYCLE!", E3="#CYCLE!", F1=4)
    await enter(ui, "B1", "5")
    await shows(ui, A1=6, C1=6, D1=12)


@check(query=sheet(A1="=B1+C1+D1", B1="=D1*2", C1="=D1*D1", D1="=1+2"))
async def shared_inputs_are_no_cycle(ui):
    """A cell that is reached along several paths is not a cycle."""
    await shows(ui, A1=18, B1=6, C1=9)


@check(
    query=sheet(
        A1="=1/F9",
        A2="=SUM(A1:A1)+1",
        B1="<b>tea</b>",
        B2="=B1+1",
        C1="=A11",
        C2="=G1*2",
        D1="=(1+2",
        D2="=2**3",
        D3="=1+2)",
        D4="=D1+1",
        B3="12 cups",
        B4="=-B3",
        C3="=A0+1",
        C4="=SUM(F9:F11)",
        E1="=SUM()",
        E2="=ROUND(1)",
        E3="=1+",
    )
)
async def errors_are_named_and_spread(ui):
    """Each kind of error has its own name and passes to dependents; text stays text."""
    await shows(ui, A1="#DIV/0!", A2="#DIV/0!", B1="<b>tea</b>", B2="#VALUE!", C1="#REF!", C2="#REF!")
    await shows(ui, D1="#ERROR!", D2="#ERROR!", D3="#ERROR!", D4="#ERROR!")
    await shows(ui, B3="12 cups", B4="#VALUE!", C3="#REF!", C4="#REF!")
    await shows(ui, E1="#ERROR!", E2="#ERROR!", E3="#ERROR!")


@check(query=sheet(A1="=2/3", A2="=A1*3000", A3="=0.1+0.2", A4="1.50", A5="1.23456", A6="=A5*100000"))
async def rounds_only_for_show(ui):
    """Values show four decimals at most and keep their precision, and the formula bar shows what was entered."""
    await shows(ui, A1="0.6667", A2=2000, A3="0.3", A4="1.5", A5="1.2346", A6=123456)
    await ui.click(hook("cell", ref="A4"))
    await ui.value("formula").equals("1.50")


@check(query=sheet(A1=100, A8=1, A9=2, A10=3, B8="=$A8*A$1+SUM($A$8:A8)", C1="=A10", D1="Room A1"))
async def fill_down_shifts_references(ui):
    """Fill down moves rows that no dollar sign fixes, even off the sheet, and leaves text alone."""
    await ui.click(hook("cell", ref="B8"))
    await ui.click("fill-down")
    await ui.click("fill-down")
    await ui.value("formula").map(lambda text: text.replace(" ", "").upper()).equals("=$A10*A$1+SUM($A$8:A10)")
    await ui.click(hook("cell", ref="C1"))
    await ui.click("fill-down")
    await shows(ui, B8=101, B9=203, B10=306, C2="#REF!")
    await ui.click(hook("cell", ref="D1"))
    await ui.click("fill-down")
    await shows(ui, D2="Room A1")


@check(query=sheet(B1="=A2+1", A2=4))
async def keyboard_editing(ui):
    """Arrows stop at the edges, Escape drops an edit, Enter moves down and Delete empties."""
    await ui.click(hook("cell", ref="A1"))
    await ui.press("ArrowUp", "ArrowLeft", "ArrowRight")
    await ui.value("formula").equals("=A2+1")
    await ui.fill("formula", "99")
    await ui.press("Escape")
    await ui.value("formula").equals("=A2+1")
    await shows(ui, B1=5)
    await ui.fill("formula", "=A2+2")
    await ui.press("Enter", "ArrowLeft", "Delete")
    await ui.attrs(SELECTED, "data-ref").equals(["A2"])
    await shows(ui, B1=2, A2="")
    await ui.click(hook("cell", ref="E9"))
    await ui.press("ArrowRight", "ArrowDown", times=2)
    await ui.attrs(SELECTED, "data-ref").equals(["F10"])
    await ui.fill("formula", "= b1 *2")
    await ui.press("Enter")
    await ui.value("formula").equals("= b1 *2")
    await ui.press("ArrowUp")
    await ui.attrs(SELECTED, "data-ref").equals(["F9"])


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 16 entries, fills and deletions, every value, the selection and the formula bar follow the rules."""
    await play_against(ui, Sheet, steps=16)
