from urllib.parse import quote, urlencode

from scoring.browser.checks import check, css, expect, hook, scene

SELECTED = css('[data-testid="cell"][aria-selected="true"]')


def sheet(**cells):
    return "?" + urlencode(cells, quote_via=quote)


async def enter(ui, ref, content):
    await ui.click(hook("cell", ref=ref))
    await ui.fill("formula", content)
    await ui.press("Enter")


async def shows(ui, **wanted):
    cells = dict(zip(await ui.attrs("cell", "data-ref"), await ui.texts("cell"), strict=True))
    expect({ref: cells[ref].replace("−", "-") for ref in wanted}, "cells").equals(
        {ref: str(value) for ref, value in wanted.items()}
    )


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
    """An edit updates a chain of formulas, whichever way the chain runs across the sheet."""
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
    )
)
async def ranges_skip_blanks_and_text(ui):
    """Ranges work from any corner and leave out empty cells and text."""
    await shows(ui, D1=21, D2=7, D3=4, D4=0, D5="#DIV/0!")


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
    )
)
async def errors_are_named_and_spread(ui):
    """Each kind of error has its own name and passes to dependents; text stays text."""
    await shows(ui, A1="#DIV/0!", A2="#DIV/0!", B1="<b>tea</b>", B2="#VALUE!", C1="#REF!", C2="#REF!")
    await shows(ui, D1="#ERROR!", D2="#ERROR!", D3="#ERROR!", D4="#ERROR!")


@check(query=sheet(A1="=2/3", A2="=A1*3000", A3="=0.1+0.2", A4="1.50"))
async def rounds_only_for_show(ui):
    """Values show four decimals at most and keep their precision."""
    await shows(ui, A1="0.6667", A2=2000, A3="0.3", A4="1.5")


@check(query=sheet(A1=100, A8=1, A9=2, A10=3, B8="=$A8*A$1+SUM($A$8:A8)", C1="=A10"))
async def fill_down_shifts_references(ui):
    """Fill down moves rows that no dollar sign fixes, even off the sheet."""
    await ui.click(hook("cell", ref="B8"))
    await ui.click("fill-down")
    await ui.click("fill-down")
    await ui.value("formula").map(lambda text: text.replace(" ", "").upper()).equals("=$A10*A$1+SUM($A$8:A10)")
    await ui.click(hook("cell", ref="C1"))
    await ui.click("fill-down")
    await shows(ui, B8=101, B9=203, B10=306, C2="#REF!")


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
