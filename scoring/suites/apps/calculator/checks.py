from scoring.browser.checks import check, hook, scene


async def tap(ui, *names):
    for name in names:
        await ui.click(hook("key", key=name))


async def gives(ui, typed, shown):
    await ui.keys(typed)
    await ui.text("display").map(lambda text: text.replace("−", "-")).equals(shown)


@scene
async def a_total(ui):
    await ui.keys("1249.5+8%=")


@check(critical=True)
async def precedence(ui):
    """Products come before sums, and equals go left to right."""
    await tap(ui, *"2+3*4=")
    await gives(ui, "", "14")
    await gives(ui, "9-8/4/2-1=", "7")


@check
async def typing_a_number(ui):
    """Leading zeros, second points and an eleventh digit are dropped; trailing zeros stay."""
    await gives(ui, "007.5.0", "7.50")
    await gives(ui, "+.", "0.")
    await ui.press("Escape")
    await gives(ui, "12345.678912", "12345.67891")


@check(critical=True)
async def equals_repeats(ui):
    """Further presses of = repeat the last operator and number, also on a new number."""
    await gives(ui, "2*9-3==", "12")
    await gives(ui, "1=", "-2")
    await gives(ui, "*5==", "-50")


@check
async def operators_replace_each_other(ui):
    """A replaced operator leaves no trace, even when the precedence changes."""
    await gives(ui, "2+3-*4=", "14")
    await gives(ui, "2+3*-4=", "1")
    await gives(ui, "6+2*=", "8")


@check
async def percent_depends_on_the_operator(ui):
    """Percent is of everything before a plus or minus, and otherwise a hundredth."""
    await gives(ui, "2*40+20-15%", "15")
    await gives(ui, "=", "85")
    await gives(ui, "80*25%=", "20")


@check
async def results_are_rounded_only_for_show(ui):
    """No float noise or exponent shows, and a result carries on unrounded."""
    await gives(ui, ".1+.2=", "0.3")
    await gives(ui, "2/3=", "0.66666667")
    await gives(ui, "*3=", "2")
    await gives(ui, "/10000000=", "0.0000002")
    await gives(ui, ".3-.1-.2=", "0")


@check(critical=True)
async def errors_need_a_fresh_start(ui):
    """Division by zero and overflow show Error, which ignores operators and gives way to a digit."""
    await gives(ui, "1+5/0=", "Error")
    await gives(ui, "+=", "Error")
    await gives(ui, "7=", "7")
    await gives(ui, "9999999999+1=", "Error")
    await gives(ui, "0/0=", "Error")


@check
async def sign_and_back(ui):
    """Back edits only a typed number, and sign works on typed numbers and results."""
    await ui.keys("3*45")
    await tap(ui, "sign", "back")
    await gives(ui, "2=", "-126")
    await tap(ui, "back", "sign")
    await gives(ui, "+4=", "130")
    await ui.keys("5")
    await tap(ui, "sign")
    await ui.press("Backspace")
    await gives(ui, "", "0")


@check
async def enter_does_not_press_the_focused_key(ui):
    """Space presses the focused key, and Enter is only equals."""
    await ui.keys("6*")
    await ui.focus(hook("key", key="7"))
    await ui.press("Space", "Enter")
    await gives(ui, "", "42")


@check
async def clear_forgets_everything(ui):
    """Clear drops both an unfinished calculation and the operation to repeat."""
    await ui.keys("2+3=*4")
    await tap(ui, "clear")
    await gives(ui, "9=", "9")
