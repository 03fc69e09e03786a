from scoring.browser.checks import check, scene
from scoring.browser.sequences import Rules, play_against

DEFAULTS = {"focus-minutes": 25, "short-minutes": 5, "long-minutes": 15, "sessions": 4}
LENGTHS = {"Focus": "focus-minutes", "Short break": "short-minutes", "Long break": "long-minutes"}


def seconds(text):
    minutes, rest = text.split(":")
    return int(minutes) * 60 + int(rest)


async def shows(ui, phase, time, button):
    await ui.text("phase").equals(phase)
    await ui.text("time").map(seconds, "seconds left").near(seconds(time), 1)
    await ui.text("toggle").equals(button)


async def configure(ui, name, value):
    await ui.fill(name, value)
    await ui.press("Tab")


class Timer(Rules):
    """Steps are the buttons' hooks, "reload", "sleep SECONDS", and a field's hook with a value."""

    def __init__(self):
        self.settings, self.auto, self.completed = dict(DEFAULTS), False, 0
        self.enter("Focus")

    def enter(self, phase):
        # `length` is None until the phase is started.
        self.phase, self.running, self.length, self.used = phase, False, None, 0

    @property
    def left(self):
        return (self.length or self.settings[LENGTHS[self.phase]] * 60_000) - self.used

    def toggle(self):
        self.running, self.length = not self.running, self.left + self.used

    def elapse(self, ms):
        while self.running and ms >= self.left:
            ms -= self.left
            if self.phase == "Focus":
                self.completed += 1
                self.enter("Short break" if self.completed % self.settings["sessions"] else "Long break")
            else:
                self.enter("Focus")
            if self.auto or self.phase != "Focus":
                self.toggle()
        self.used += ms * self.running

    def steps(self, random):
        yield from ["focus-minutes 2", "short-minutes 1", "long-minutes 3", "sessions 2"]
        while True:
            if not self.running:
                yield "toggle"
            yield f"sleep {random.choice([40, 100, 130, 400])}"
            setting = f"{random.choice(list(DEFAULTS))} {random.randint(1, 3)}"
            yield from random.sample(["toggle", "skip", "reset", "auto", "reload", "reload", setting], 2)

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        action, _, value = step.partition(" ")
        if action == "sleep":
            await ui.jump(seconds=int(value))
            self.elapse(int(value) * 1000)
        elif value:
            await configure(ui, action, value)
            self.settings[action] = int(value)
        else:
            await (ui.reload() if action == "reload" else ui.click(action))
        if action == "toggle":
            self.toggle()
        elif action == "skip":
            self.enter("Short break" if self.phase == "Focus" else "Focus")
        elif action == "reset":
            self.enter(self.phase)
        elif action == "auto":
            self.auto = not self.auto
        # A page has a second to catch up, so no step ends just after a phase has.
        while True:
            phase = self.phase
            await ui.advance(1100)
            self.elapse(1100)
            if self.phase == phase:
                break

    async def expect_shown(self, ui):
        await ui.text("phase").equals(self.phase)
        await (
            ui.text("time").map(seconds, "seconds left").between(self.left / 1000, self.left / 1000 + 1 + self.running)
        )
        await ui.text("toggle").equals("Pause" if self.running else "Start")
        await ui.number("completed").equals(self.completed)
        await ui.checked("auto").equals(self.auto)
        for name, value in self.settings.items():
            await ui.value(name).equals(str(value))


@scene
async def focusing(ui):
    await ui.click("toggle")
    await ui.advance(minutes=7, seconds=18)


@check(critical=True)
async def counts_down_once_started(ui):
    """The timer waits at 25:00, then counts down in MM:SS, rounding up."""
    await ui.advance(3000)
    await ui.text("time").equals("25:00")
    await ui.click("toggle")
    await ui.advance(600)
    await ui.text("time").equals("25:00")
    await ui.advance(60_000)
    await shows(ui, "Focus", "24:00", "Pause")


@check(critical=True)
async def break_starts_and_focus_waits(ui):
    """A finished Focus phase counts and starts its break; the next one waits for Start."""
    await configure(ui, "focus-minutes", 1)
    await ui.click("toggle")
    await ui.advance(seconds=70)
    await shows(ui, "Short break", "04:50", "Pause")
    await ui.text("time").matches(r"^04:\d\d$")
    await ui.advance(minutes=6)
    await shows(ui, "Focus", "01:00", "Start")
    await ui.number("completed").equals(1)


@check(critical=True)
async def long_break_after_enough_sessions(ui):
    """With two sessions to a long break, the second break is long and the third is short."""
    for name, value in [("focus-minutes", 1), ("short-minutes", 1), ("long-minutes", 2), ("sessions", 2)]:
        await configure(ui, name, value)
    await ui.click("auto")
    await ui.click("toggle")
    await ui.advance(seconds=190)
    await shows(ui, "Long break", "01:50", "Pause")
    await ui.advance(minutes=3)
    await shows(ui, "Short break", "00:50", "Pause")
    await ui.number("completed").equals(3)


@check
async def pausing_keeps_fractions(ui):
    """Five runs of 0.7 s, with pauses between them, take 3.5 s off the timer."""
    for _ in range(5):
        await ui.click("toggle")
        await ui.advance(700)
        await ui.click("toggle")
        await ui.advance(2000)
    await ui.text("time").equals("24:57")


@check
async def skipping_completes_nothing(ui):
    """Skip stops the timer, and a skipped Focus phase earns neither a count nor a long break."""
    await configure(ui, "sessions", 1)
    await ui.click("toggle")
    await ui.advance(1000)
    await ui.click("skip")
    await ui.advance(5000)
    await shows(ui, "Short break", "05:00", "Start")
    await ui.click("skip")
    await shows(ui, "Focus", "25:00", "Start")
    await ui.number("completed").equals(0)


@check
async def a_started_phase_keeps_its_length(ui):
    """A new length leaves a running or paused phase alone, and applies after Reset, which keeps the count."""
    await configure(ui, "focus-minutes", 1)
    await ui.click("toggle")
    await ui.advance(seconds=70)
    await configure(ui, "short-minutes", 8)
    await ui.click("toggle")
    await configure(ui, "short-minutes", 9)
    await shows(ui, "Short break", "04:50", "Start")
    await ui.click("reset")
    await ui.advance(3000)
    await shows(ui, "Short break", "09:00", "Start")
    await ui.number("completed").equals(1)


@check
async def bad_settings_are_ignored(ui):
    """Zero, a fraction, too much and nothing at all give way to the value on entering, in every field."""
    await configure(ui, "focus-minutes", 90)
    for value in ["0", "2.5", "91", ""]:
        await configure(ui, "focus-minutes", value)
        await ui.value("focus-minutes").equals("90")
        await ui.text("time").equals("90:00")
    for name, value in [("short-minutes", "0"), ("long-minutes", "91"), ("sessions", "1.5")]:
        await configure(ui, name, value)
        await ui.value(name).equals(str(DEFAULTS[name]))
    await ui.fill("focus-minutes", "")
    await ui.keys("95")
    await ui.press("Tab")
    await ui.value("focus-minutes").equals("90")
    await ui.text("time").equals("90:00")


@check
async def catches_up_after_sleep(ui):
    """After two hours of sleep, four sessions are complete and the long break is five minutes old."""
    await ui.click("auto")
    await ui.click("toggle")
    await ui.jump(hours=2)
    await ui.advance(1000)
    await shows(ui, "Long break", "09:59", "Pause")
    await ui.number("completed").equals(4)


@check
async def carries_on_after_a_reload(ui):
    """A running timer goes on after a reload, and a paused one stays paused."""
    await configure(ui, "focus-minutes", 1)
    await ui.click("toggle")
    await ui.advance(seconds=70)
    await ui.reload()
    await ui.advance(seconds=10)
    await shows(ui, "Short break", "04:40", "Pause")
    await ui.click("toggle")
    await ui.reload()
    await ui.advance(seconds=10)
    await shows(ui, "Short break", "04:40", "Start")
    await ui.number("completed").equals(1)
    await ui.value("focus-minutes").equals("1")


@check
async def the_s_key_starts_and_pauses(ui):
    """S starts and pauses, but not from inside a settings field."""
    await ui.press("s")
    await ui.advance(5000)
    await ui.press("s")
    await ui.focus("sessions")
    await ui.press("s")
    await ui.advance(5000)
    await shows(ui, "Focus", "24:55", "Start")


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 50 presses, settings, sleeps and reloads, the phase, time and count follow the rules."""
    await play_against(ui, Timer, steps=50)
