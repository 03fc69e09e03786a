from scoring.browser.checks import check, scene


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
    """Zero, a fraction, too much and nothing at all give way to the previous length."""
    await configure(ui, "focus-minutes", 90)
    for value in ["0", "2.5", "91", ""]:
        await configure(ui, "focus-minutes", value)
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
