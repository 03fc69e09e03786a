import itertools

from scoring.browser.charts import boxes_by, distance_to_line, expect_distinct, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

DAYS = {"Survey": 3, "Design": 4, "Permit": 5, "Order": 2, "Slab": 3, "Frame": 4, "Garden": 2, "Handover": 1}
LAGS = {
    ("Survey", "Design"): 0,
    ("Survey", "Permit"): 0,
    ("Design", "Order"): 0,
    ("Design", "Slab"): 0,
    ("Permit", "Slab"): 0,
    ("Order", "Frame"): 0,
    ("Slab", "Frame"): 2,
    ("Permit", "Garden"): 0,
    ("Frame", "Handover"): 0,
}


def bar(name):
    return hook("bar", task=name)


def ends_of(days):
    ends = {}
    for name in days:
        start = max((ends[before] + lag for (before, after), lag in LAGS.items() if after == name), default=0)
        ends[name] = start + days[name]
    return ends


async def expect_plan(ui, finish, **changes):
    """Bars lie where the durations put them. Returns the scale."""
    days, marks, bars = DAYS | changes, [], await boxes_by(ui, "bar", "task")
    for name, end in ends_of(days).items():
        marks += [(end - days[name], bars[name].left), (end, bars[name].right)]
    await ui.number("finish").equals(finish)
    return fit_scale("x", marks, "starts and ends")


async def expect_slack(ui, **slack):
    shown = dict(zip(await ui.attrs("slack", "data-task"), await ui.numbers("slack"), strict=True))
    expect(shown, "slack").equals(dict.fromkeys(DAYS, 0) | slack)


async def expect_critical_except(ui, *others):
    await ui.hover((1, 1))
    # A bar may have a focus style, so each is read while another has the focus.
    await ui.focus(bar("Handover"))
    colors = {"Survey": await ui.color(bar("Survey"))}
    await ui.focus(bar("Survey"))
    colors |= {name: await ui.color(bar(name)) for name in DAYS if name != "Survey"}
    critical, rest = {c for name, c in colors.items() if name not in others}, {colors[name] for name in others}
    expect([len(critical), len(rest)], "numbers of critical and other colours").equals([1, 1])
    expect_distinct({"critical tasks": critical.pop(), "the others": rest.pop()})


async def expect_arrows(ui):
    bars = await boxes_by(ui, "bar", "task")
    await ui.count("arrow").equals(len(LAGS))
    for before, after in LAGS:
        points = await ui.outline(hook("arrow", **{"from": before, "to": after}), 12)
        for name, side in [(before, 1), (after, 0)]:
            end = [bars[name].at(side, 0), bars[name].at(side, 1)]
            miss = min(distance_to_line(point, end) for point in points)
            expect(miss, f"distance of the arrow {before} to {after} from {name}").at_most(16)


async def stretch(ui, name, days):
    await ui.focus(bar(name))
    await ui.press("ArrowRight" if days > 0 else "ArrowLeft", times=abs(days))


class Plan(Rules):
    """The brief's rules. Steps are such as "Slab +2", which is that many presses of an arrow key."""

    def __init__(self):
        self.days = dict(DAYS)

    async def open(self, ui):
        await ui.reload()

    def steps(self, random):
        while True:
            yield f"{random.choice(list(DAYS))} {random.choice([-3, -2, -1, 1, 2, 3]):+}"

    async def take(self, ui, step):
        name, change = step.split()
        await stretch(ui, name, int(change))
        self.days[name] = min(max(self.days[name] + int(change), 1), 7)

    async def expect_shown(self, ui):
        finish = max(ends_of(self.days).values())
        await expect_plan(ui, finish, **self.days)
        # A slip longer than any slack delays the end by all but the slack.
        slipped = {name: ends_of(self.days | {name: days + 40}) for name, days in self.days.items()}
        await expect_slack(ui, **{name: finish + 40 - max(ends.values()) for name, ends in slipped.items()})


@check(critical=True)
async def tasks_start_as_early_as_they_can(ui):
    """Each bar starts when its last dependency, with any curing, is over."""
    x = await expect_plan(ui, 18)
    expect(x(40), "x of day 40").at_most(1280)
    ticks = await expect_ticks(ui, "tick", x, fewest=5)
    expect(ticks, "ticks").satisfies(lambda ticks: min(ticks) >= 0 and max(ticks) <= 40, "within 0 to 40")
    bars = await boxes_by(ui, "bar", "task")
    for upper, lower in itertools.pairwise(DAYS):
        expect(bars[lower].top, f"top of {lower}").at_least(bars[upper].bottom - 1)


@check
async def slack_is_to_the_project_end(ui):
    """Each row's slack counts through later tasks, and to the end of the project for a task that nothing follows."""
    await expect_slack(ui, Design=1, Order=4, Garden=8)
    await stretch(ui, "Design", -2)
    await stretch(ui, "Frame", 1)
    await expect_slack(ui, Design=3, Order=6, Garden=9)
    bars = await boxes_by(ui, "bar", "task")
    for name, label in (await boxes_by(ui, "slack", "task")).items():
        expect(label.center.y, f"y of the slack of {name}").near(bars[name].center.y, bars[name].height / 2 + 20)


@check(critical=True)
async def critical_tasks_stand_out(ui):
    """Tasks without slack share a colour of their own."""
    await expect_critical_except(ui, "Design", "Order", "Garden")


@check
async def arrows_follow_the_bars(ui):
    """Every dependency has an arrow from end to start after a change, which moves the handles and not the axis."""
    before = await expect_plan(ui, 18)
    await stretch(ui, "Permit", 2)
    after = await expect_plan(ui, 20, Permit=7)
    expect([after(0), after(20)], "x of days 0 and 20").near([before(0), before(20)], 3)
    await expect_arrows(ui)
    bars = await boxes_by(ui, "bar", "task")
    for name, handle in (await boxes_by(ui, "handle", "task")).items():
        expect(handle.center, f"handle of {name}").near(bars[name].at(1, 0.5), 20)


@check(critical=True)
async def the_critical_path_moves(ui):
    """A longer Design first ties with Permit and then takes over from it."""
    await ui.tab_to("bar")  # The bars may share one Tab stop.
    await ui.focus(bar("Design"))
    await ui.press("ArrowRight")
    await expect_slack(ui, Order=3, Garden=8)
    await ui.press("ArrowRight")
    await expect_plan(ui, 19, Design=6)
    await expect_critical_except(ui, "Permit", "Order", "Garden")


@check
async def a_side_task_can_end_the_project(ui):
    """When Garden ends last it is critical, and the main chain has slack."""
    await stretch(ui, "Garden", 5)
    await stretch(ui, "Frame", -3)
    await stretch(ui, "Slab", -1)
    await expect_plan(ui, 15, Garden=7, Frame=1, Slab=2)
    await expect_slack(ui, Design=2, Order=4, Slab=1, Frame=1, Handover=1)


@check
async def dragging_snaps_to_days(ui):
    """The plan, slack and arrows follow a handle during the drag, to the nearest day, and not after it."""
    x, grip = await expect_plan(ui, 18), await ui.center(hook("handle", task="Slab"))
    await ui.mouse_down(grip)
    await ui.hover(grip.moved(x.unit * 1.9), steps=3)
    await expect_plan(ui, 20, Slab=5)
    await expect_slack(ui, Design=1, Order=6, Garden=10)
    await expect_arrows(ui)
    await ui.hover(grip.moved(x.unit * 2.9, 70), steps=2)
    await ui.mouse_up()
    await ui.hover(grip)
    await ui.hover((1, 1))  # A bar may grow under the pointer.
    await expect_plan(ui, 21, Slab=6)


@check
async def durations_have_limits(ui):
    """Neither keys nor dragging take a task below one day or above seven."""
    x = await expect_plan(ui, 18)
    await stretch(ui, "Handover", -1)
    await stretch(ui, "Garden", 6)
    await ui.drag(hook("handle", task="Frame"), by=(x.unit * 9, 0))
    await ui.drag(hook("handle", task="Permit"), by=(x.unit * -7, 0))
    await ui.hover((1, 1))
    await expect_plan(ui, 20, Frame=7, Permit=1, Garden=7)


@check
async def many_changes_follow_the_rules(ui):
    """Through thirty changes of duration, the bars, the end and every slack stay right."""
    await play_against(ui, Plan, steps=30)


@scene
async def a_longer_build(ui):
    await stretch(ui, "Frame", 3)
    await stretch(ui, "Slab", 3)
