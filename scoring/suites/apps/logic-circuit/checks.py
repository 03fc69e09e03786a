import itertools
import statistics

from scoring.browser.charts import boxes_by, expect_distinct
from scoring.browser.checks import Point, check, css, expect, hook, scene

FEEDS = {
    "X1": ["A", "B"],
    "N1": ["A", "B"],
    "X2": ["X1", "Cin"],
    "N2": ["X1", "Cin"],
    "O1": ["N1", "N2"],
    "Sum": ["X2"],
    "Cout": ["O1"],
}
WIRES = [(source, part) for part, sources in FEEDS.items() for source in sources]


def wire(source, part):
    return hook("wire", **{"from": source, "to": part})


def switch(name):
    return hook("switch", name=name)


def gate(name):
    return hook("gate", name=name)


async def expect_signals(ui, **signals):
    """Every wire from each named part carries its value."""
    wires = list(zip(await ui.attrs("wire", "data-from"), await ui.attrs("wire", "data-value"), strict=True))
    seen = {name: {value for source, value in wires if source == name} for name in signals}
    expect(seen, "values on the wires from each part").equals({name: {str(value)} for name, value in signals.items()})


async def expect_total(ui, total):
    lamps = dict(zip(await ui.attrs("lamp", "data-name"), await ui.attrs("lamp", "data-value"), strict=True))
    expect(lamps, "lamps").equals({"Sum": str(total % 2), "Cout": str(total // 2)})


@check(critical=True)
async def adds_every_combination(ui):
    """For all eight inputs, the inner wires are right and the lamps give the total."""
    inputs = {"A": 0, "B": 0, "Cin": 0}
    for name in ["A", "B", "A", "Cin", "A", "B", "A", "Cin"]:
        inputs[name] ^= 1
        await ui.click(switch(name))
        await ui.advance(700)
        a, b, carry = inputs.values()
        await expect_signals(ui, **inputs, X1=a ^ b, N1=a & b, N2=(a ^ b) & carry)
        await expect_total(ui, a + b + carry)


@check(critical=True)
async def wires_join_their_parts(ui):
    """Parts stand apart, left to right, and each wire runs from its source to its destination."""
    parts = {}
    for kind in ["switch", "gate", "lamp"]:
        parts |= await boxes_by(ui, kind, "name")
    for one, other in itertools.combinations(parts, 2):
        expect(parts[one].overlap(parts[other]), f"overlap of {one} and {other}").equals(0)
    await ui.count("wire").equals(len(WIRES))
    for source, part in WIRES:
        expect(parts[part].left, f"left of {part}").at_least(parts[source].right)
        for name, end in zip([source, part], sorted(await ui.outline(wire(source, part), 2)), strict=True):
            expect(parts[name].holds(end, 14), f"whether the wire {source} to {part} reaches {name}").is_true()


@check
async def wires_can_be_told_apart(ui):
    """No wire has a break, or runs along another signal's or through a gate that it does not connect."""
    for source, part in WIRES:
        points = await ui.outline(wire(source, part), 80)
        steps = list(itertools.starmap(Point.distance, itertools.pairwise(points)))
        spacing = statistics.median(steps)
        expect(max(steps) - spacing, f"pixels of the longest break in {source} to {part}").at_most(20)
        others = await ui.covers_each(css(f'[data-testid="wire"]:not([data-from="{source}"])'), points)
        longest = max((len(list(run)) - 1 for shared, run in itertools.groupby(others) if shared), default=0)
        expect(longest * spacing, f"length that {source} to {part} shares with another signal").at_most(20)
        strangers = css(f'[data-testid="gate"]:not([data-name="{source}"], [data-name="{part}"])')
        expect(any(await ui.covers_each(strangers, points)), f"whether {source} to {part} crosses a gate").is_false()


@check(query="?inputs=100")
async def values_are_visible(ui):
    """Wires and lamps show their values by colour, and change with them."""
    high, low = await ui.color(wire("A", "X1"), "stroke"), await ui.color(wire("B", "X1"), "stroke")
    unlit, lit = [await ui.color(hook("lamp", name=name)) for name in ("Cout", "Sum")]
    await ui.click(switch("B"))
    await ui.advance(700)
    expect_distinct({"wires at 1": high, "wires at 0": low})
    for source, part in WIRES:
        await ui.color(wire(source, part), "stroke").equals(high if source in ("A", "B", "N1", "O1") else low)
    expect_distinct({"a lit lamp": await ui.color(hook("lamp", name="Cout")), "an unlit lamp": unlit})
    expect_distinct({"Sum when lit": lit, "Sum when unlit": await ui.color(hook("lamp", name="Sum"))})


@check(query="?inputs=101")
async def starts_settled(ui):
    """Inputs from the address give the right answer from the first moment."""
    await expect_signals(ui, A=1, B=0, Cin=1, X1=1, N1=0, N2=1)
    await expect_total(ui, 2)
    await ui.attr(switch("Cin"), "aria-pressed").equals("true")


@check(critical=True, query="?inputs=001")
async def signals_ripple(ui):
    """A change crosses one gate every 200 ms."""
    await ui.click(switch("A"))
    for wait, x1, n2, total in [(150, 0, 0, 1), (100, 1, 0, 1), (200, 1, 1, 0), (200, 1, 1, 2)]:
        await ui.advance(wait)
        await expect_signals(ui, A=1, X1=x1, N2=n2)
        await expect_total(ui, total)


@check(query="?inputs=111")
async def carry_glitches(ui):
    """When the carry changes route, Cout drops for one gate delay."""
    await ui.click(switch("B"))
    for wait, total in [(300, 3), (200, 0), (200, 2)]:
        await ui.advance(wait)
        await expect_total(ui, total)


@check
async def short_pulses_pass(ui):
    """A pulse of 100 ms comes out of each gate as long as it went in."""
    await ui.click(switch("A"))
    await ui.advance(100)
    await ui.click(switch("A"))
    for wait, x1, x2 in [(150, 1, 0), (100, 0, 0), (100, 0, 1), (100, 0, 0)]:
        await ui.advance(wait)
        await expect_signals(ui, X1=x1, X2=x2)


@check
async def faults_override_a_gate(ui):
    """A stuck gate ignores even a change already on its way, and recovers when healed."""
    await ui.click(switch("A"))
    await ui.advance(100)
    await ui.click(gate("X1"))
    await ui.attr(gate("X1"), "data-fault").equals("0")
    await ui.advance(700)
    await expect_signals(ui, X1=0, X2=0)
    await ui.click(switch("B"))
    await ui.click(gate("X1"))
    await expect_signals(ui, X1=1, X2=0)
    await ui.advance(700)
    await expect_total(ui, 3)
    await ui.click(gate("X1"))
    await ui.advance(700)
    await expect_total(ui, 2)


@check(query="?inputs=110")
async def every_gate_can_stick(ui):
    """Each gate sticks at 0 and at 1 at once, and is right again within 200 ms of being healed."""
    for name, healthy in [("X1", 0), ("N1", 1), ("X2", 0), ("N2", 0), ("O1", 1)]:
        for fault in (0, 1):
            await ui.click(gate(name))
            await expect_signals(ui, **{name: fault})
            await ui.advance(700)
        await ui.click(gate(name))
        await ui.attr(gate(name), "data-fault").equals("none")
        await ui.advance(250)
        await expect_signals(ui, **{name: healthy})
        await ui.advance(700)


@check
async def works_by_keyboard(ui):
    """Enter and Space flip a switch and step through a gate's faults, and the focus stays."""
    await ui.tab_to(switch("Cin"))
    for key, pressed in [("Space", True), ("Enter", False), ("Space", True)]:
        await ui.press(key)
        await ui.advance(300)
        await ui.checked(switch("Cin")).equals(pressed)
    await ui.tab_to(gate("N1"))
    for key in ["Enter", "Space"]:
        await ui.press(key)
        await ui.advance(700)
    await ui.attr(gate("N1"), "data-fault").equals("1")
    await expect_total(ui, 3)


@scene(query="?inputs=101")
async def one_plus_one(ui):
    await ui.advance(100)
