from scoring.browser.checks import check, hook, scene


def box(index):
    return hook("digit")[index]


async def shows(ui, code, focus=None):
    await ui.values("digit").map(lambda values: "".join(value or "_" for value in values)).equals(code)
    if focus is not None:
        await ui.focused(box(focus)).is_true()


async def guess_wrong(ui, times=1):
    for _ in range(times):
        await ui.paste("111111")
        await ui.advance(1100)


@scene
async def half_typed(ui):
    await ui.keys("407")


@check(critical=True)
async def digits_advance_and_others_do_not(ui):
    """Digits fill the boxes in turn, zero included, and other characters do nothing."""
    await ui.keys("4e0- .7")
    await shows(ui, "407___", focus=3)


@check
async def typing_replaces(ui):
    """A digit replaces a filled box, wherever the caret is and even with the same digit; a letter does not."""
    await ui.keys("1234")
    await ui.click(box(1))
    await ui.keys("x")
    await shows(ui, "1234__", focus=1)
    await ui.keys("29")
    await shows(ui, "1294__", focus=3)
    for across, digit in [(0.2, "7"), (0.8, "8")]:
        await ui.click(box(0))
        await ui.click(box(0), at=(across, 0.5))
        await ui.keys(digit)
        await shows(ui, f"{digit}294__", focus=1)


@check
async def backspace_and_arrows(ui):
    """Backspace steps back only from an empty box, and arrows stop at the ends."""
    await ui.keys("1234")
    await ui.press("Backspace")
    await shows(ui, "123___", focus=3)
    await ui.press("ArrowLeft", "ArrowLeft", "Backspace")
    await shows(ui, "1_3___", focus=1)
    await ui.press("ArrowLeft", "ArrowLeft", "ArrowRight")
    await shows(ui, "1_3___", focus=1)
    await ui.press("Backspace", "Backspace")
    await shows(ui, "__3___", focus=0)
    await ui.press("ArrowRight", times=6)
    await shows(ui, "__3___", focus=5)


@check(critical=True)
async def checking_takes_a_second(ui):
    """The boxes are frozen during the check, and after it succeeds."""
    await ui.keys("407193")
    await ui.press("Backspace")
    await ui.paste("222222")
    await ui.advance(900)
    await ui.text("checking").is_true()
    await ui.text("success").equals("")
    await ui.advance(200)
    await ui.text("success").is_true()
    await ui.text("checking").equals("")
    await ui.click_if_visible(box(2))
    await ui.keys("5")
    await ui.press("Backspace")
    await shows(ui, "407193")


@check
async def checks_when_a_gap_is_filled(ui):
    """The sixth box alone starts no check; filling the last gap does."""
    await ui.click(box(1))
    await ui.keys("07193")
    await ui.advance(1100)
    await shows(ui, "_07193", focus=5)
    await ui.click(box(0))
    await ui.keys("4")
    await ui.advance(1100)
    await ui.text("success").is_true()


@check
async def pasting_a_whole_code(ui):
    """A message pasted into any box fills all six with its first six digits."""
    await ui.keys("99")
    await ui.click(box(3))
    await ui.paste("Code: 407-193, valid for 10 minutes")
    await shows(ui, "407193")
    await ui.advance(1100)
    await ui.text("success").is_true()


@check
async def pasting_part_of_a_code(ui):
    """A few digits go in from the focused box, and what does not fit is dropped."""
    await ui.click(box(1))
    await ui.paste("none")
    await shows(ui, "______", focus=1)
    await ui.paste("1 2")
    await shows(ui, "_12___", focus=3)
    await ui.paste("5678")
    await shows(ui, "_12567", focus=5)


@check(critical=True)
async def a_wrong_code_starts_over(ui):
    """A wrong code empties the boxes and shows the tries left until the next digit."""
    await guess_wrong(ui)
    await shows(ui, "______", focus=0)
    await ui.keys("x")
    await ui.number("tries").equals(2)
    await ui.keys("4")
    await ui.text("tries").equals("")
    await guess_wrong(ui)
    await ui.number("tries").equals(1)


@check
async def three_wrong_codes_lock(ui):
    """The lock refuses input, counts down through a sleep, and ends with three new tries."""
    await guess_wrong(ui, 3)
    await ui.number("countdown").equals(30)
    await ui.keys("4")
    await ui.paste("407193")
    await shows(ui, "______")
    await ui.jump(seconds=20)
    await ui.advance(1400)
    await ui.number("countdown").between(9, 10)
    await ui.advance(9600)
    await ui.text("countdown").equals("")
    await shows(ui, "______", focus=0)
    await guess_wrong(ui)
    await ui.number("tries").equals(2)


@check
async def reloading_does_not_help(ui):
    """Tries and the lock both survive a reload, and the lock still ends on time."""
    await guess_wrong(ui, 2)
    await ui.reload()
    await guess_wrong(ui)
    await ui.advance(10400)
    await ui.reload()
    await ui.number("countdown").equals(20)
    await ui.keys("4")
    await shows(ui, "______")
    await ui.advance(19000)
    await ui.text("countdown").is_true()
    await ui.advance(1600)
    await ui.keys("4")
    await shows(ui, "4_____", focus=1)
