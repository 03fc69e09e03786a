from itertools import pairwise

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

KEYS = {"s": "toggle", "l": "lap", "r": "reset"}


def seconds(text):
    minutes, rest = text.split(":")
    return int(minutes) * 60 + float(rest)


async def run(ui, ms):
    await ui.click("toggle")
    await ui.advance(ms)
    await ui.click("toggle")


async def laps(ui, *lengths):
    for ms in lengths:
        await ui.advance(ms)
        await ui.click("lap")


async def appearance(ui, row):
    """A mark may be a style or a word."""
    return await ui.look(row), await ui.text(row)


def marked(ui, mark):
    return ui.numbers(hook("row", mark=mark) / "lap-number")


def written(hundredths):
    return f"{hundredths // 6000:02}:{hundredths // 100 % 60:02}.{hundredths % 100:02}"


class Watch(Rules):
    """Steps are keys, the buttons' hooks, "remove LAP", "reload" and "wait MS". The others take 250 ms."""

    def __init__(self):
        self.running, self.ms, self.totals = False, 0, []

    def steps(self, random):
        while True:
            yield random.choice(["s", "toggle"])
            waits = ["wait 507", "wait 1013"]
            yield from random.choices(["l", "l", "lap", "lap", "r", "reset", *waits], k=6)
            yield from random.sample([f"remove {random.randint(1, 4)}", "reload", "l"], 3)
            yield random.choice(["s", "toggle"])
            yield from random.sample([f"remove {random.randint(1, 3)}", "reload", "lap", "r", "reset"], 2)

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        name, _, number = step.partition(" ")
        if name in KEYS:
            await ui.press(name)
        elif name in KEYS.values():
            await ui.click_if_visible(name)
        elif name == "reload":
            await ui.reload()
        elif name == "remove" and int(number) <= len(self.totals):
            await ui.click(hook("row")[-int(number)] / "remove")
            del self.totals[int(number) - 1]
        action = KEYS.get(name, name)
        if action == "toggle":
            self.running = not self.running
        elif action == "lap" and self.running:
            self.totals.append(self.ms // 10)
        elif action == "reset" and not self.running:
            self.__init__()
        ms = int(number) if name == "wait" else 250
        await ui.advance(ms)
        self.ms += ms * self.running

    async def expect_shown(self, ui):
        lengths = [later - earlier for earlier, later in pairwise([0, *self.totals])]
        for name, hundredths in [("time", self.ms // 10), ("current-lap", self.ms // 10 - sum(lengths))]:
            shown = ui.text(name).map(lambda text: round(seconds(text) * 100), f"the hundredths in {name}")
            await shown.between(hundredths - 11 * self.running, hundredths)
        await ui.text("toggle").equals("Stop" if self.running else "Start")
        await ui.texts("lap-total").equals([written(total) for total in self.totals[::-1]])
        await ui.texts("lap-time").equals([written(length) for length in lengths[::-1]])
        await ui.numbers("lap-number").equals(list(range(len(lengths), 0, -1)))
        for mark, extreme in [("fastest", min), ("slowest", max)]:
            ties = [lap for lap, length in enumerate(lengths, 1) if length == extreme(lengths)]
            await marked(ui, mark).same_items(ties if len(ties) < len(lengths) else [])


@scene
async def four_laps(ui):
    await ui.click("toggle")
    await laps(ui, 7243, 6871, 7522, 7105)
    await ui.advance(3120)


@check(critical=True)
async def shows_whole_hundredths(ui):
    """The display keeps up while running, and 59.999 s stops as 00:59.99."""
    await ui.text("time").equals("00:00.00")
    await ui.click("toggle")
    await ui.advance(1555)
    await ui.text("time").map(seconds).between(1.44, 1.56)
    await ui.text("toggle").equals("Stop")
    await ui.advance(58_444)
    await ui.click("toggle")
    await ui.advance(1000)
    await ui.text("time").equals("00:59.99")


@check(critical=True)
async def stopping_loses_nothing(ui):
    """Three runs of 1,009 ms make 3.02 s, whatever lies between them."""
    for _ in range(3):
        await run(ui, 1009)
        await ui.advance(777)
    await ui.text("time").equals("00:03.02")


@check(critical=True)
async def laps_add_up_exactly(ui):
    """Three laps of 1,007 ms show as 1.00, 1.01 and 1.01, newest first."""
    await ui.click("toggle")
    await laps(ui, 1007, 1007, 1007)
    await ui.numbers("lap-number").equals([3, 2, 1])
    await ui.texts("lap-total").equals(["00:03.02", "00:02.01", "00:01.00"])
    await ui.texts("lap-time").equals(["00:01.01", "00:01.01", "00:01.00"])


@check
async def a_lap_leaves_out_stopped_time(ui):
    """The lap in progress stands still with the watch, and carries on afterwards."""
    await ui.click("toggle")
    await laps(ui, 2008)
    await ui.advance(505)
    await ui.click("toggle")
    await ui.advance(9000)
    await ui.text("current-lap").equals("00:00.51")
    await ui.click("toggle")
    await laps(ui, 1000)
    await ui.texts("lap-time").equals(["00:01.51", "00:02.00"])


@check
async def empty_laps_are_not_recorded(ui):
    """A second Lap within the same hundredth adds no row."""
    await ui.click("toggle")
    await laps(ui, 0, 1002, 5, 500)
    await ui.texts("lap-time").equals(["00:00.50", "00:01.00"])


@check
async def marks_fastest_and_slowest(ui):
    """Laps that show the same time tie; none is marked until they differ, and then all that tie are."""
    await ui.click("toggle")
    await laps(ui, 2001, 2004)
    await marked(ui, "fastest").equals([])
    await marked(ui, "slowest").equals([])
    plain = await appearance(ui, hook("row")[-1])
    await laps(ui, 10_000, 3000)
    expect(await appearance(ui, hook("row")[-1]), "the look of a fastest lap").differs_from(plain)
    await marked(ui, "fastest").equals([2, 1])
    await marked(ui, "slowest").equals([3])
    slowest = await appearance(ui, hook("row")[1])
    await laps(ui, 10_500)
    expect(await appearance(ui, hook("row")[2]), "the look of a lap that is no longer slowest").differs_from(slowest)


@check
async def a_removed_lap_joins_the_next(ui):
    """Removing a lap lengthens the next one, or the lap in progress, and renumbers and marks afresh."""
    await ui.click("toggle")
    await laps(ui, 3002, 1000, 4000, 2000)
    await ui.advance(500)
    await ui.click("toggle")
    await ui.click(hook("row")[2] / "remove")
    await ui.texts("lap-time").equals(["00:02.00", "00:05.00", "00:03.00"])
    await ui.advance(500)
    await ui.click(hook("row")[0] / "remove")
    await ui.numbers("lap-number").equals([2, 1])
    await marked(ui, "fastest").equals([1])
    await ui.text("current-lap").equals("00:02.50")


@check
async def keys_follow_the_same_rules(ui):
    """R does nothing while running and L nothing while stopped; R then clears everything."""
    await ui.press("s")
    await ui.advance(1505)
    await ui.press("l", "r")
    await ui.advance(1000)
    await ui.press("s", "l")
    await ui.texts("lap-total").equals(["00:01.50"])
    await ui.text("time").equals("00:02.50")
    await ui.press("r")
    await ui.count("row").equals(0)
    await ui.text("time").equals("00:00.00")
    await ui.text("current-lap").equals("00:00.00")


@check
async def keeps_time_through_sleep(ui):
    """An hour of sleep is counted, and shown with hours."""
    await ui.click("toggle")
    await ui.jump(hours=1, minutes=2, seconds=3, milliseconds=45)
    await ui.click("lap")
    await ui.click("toggle")
    await ui.text("time").equals("1:02:03.04")
    await ui.text("lap-time").equals("1:02:03.04")
    await ui.text("lap-total").equals("1:02:03.04")


@check
async def survives_a_reload(ui):
    """A running watch goes on with its laps after a reload, and a stopped one stays stopped."""
    await ui.click("toggle")
    await laps(ui, 1205)
    await ui.advance(800)
    await ui.reload()
    await ui.advance(1000)
    await ui.click("toggle")
    await ui.reload()
    await ui.advance(1000)
    await ui.text("time").equals("00:03.00")
    await ui.texts("lap-time").equals(["00:01.20"])


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 52 presses, removals and reloads, the times, the sheet and its marks follow the rules."""
    await play_against(ui, Watch, steps=52)
