from scoring.browser.checks import check, expect, hook, scene

SHORT = "?text=red%20fox%20ran"
MARKS = {"pending": ".", "correct": "c", "wrong": "W", "fixed": "F"}


def marks(ui):
    return ui.attrs("char", "data-state", hidden=True).map(lambda states: "".join(MARKS[state] for state in states))


async def type_over(ui, text, ms):
    """Type all but the last character at once, and that one after a wait."""
    await ui.keys(text[:-1])
    await ui.advance(ms)
    await ui.keys(text[-1])


async def figures(ui, wpm, accuracy):
    await ui.number("wpm").equals(wpm)
    await ui.number("accuracy").equals(accuracy)


@scene
async def halfway(ui):
    await ui.keys("The qi")
    await ui.press("Backspace")
    await type_over(ui, "uick brpwn f", 3500)


@check(critical=True, query=SHORT)
async def marks_each_character(ui):
    """Characters are correct, wrong or pending by position and case, and look it."""
    await ui.keys("rEd g")
    await marks(ui).equals("cWccW......")
    looks = {await ui.look(hook("char", state=state)) for state in ["correct", "wrong", "pending"]}
    expect(len(looks), "different looks").equals(3)


@check(query=SHORT)
async def the_clock_starts_with_the_first_character(ui):
    """Waiting, Shift and Backspace start nothing; then the time counts down and the speed is live."""
    await ui.press("Shift", "Backspace")
    await ui.advance(5000)
    await ui.text("status").equals("Ready")
    await ui.keys("red fox")
    await ui.advance(500)
    await figures(ui, wpm=0, accuracy=100)
    await ui.advance(10_000)
    await ui.number("time-left").equals(20)
    await ui.number("wpm").between(8, 9)


@check(critical=True, query=SHORT)
async def speed_uses_the_exact_time(ui):
    """Eleven characters in 2.4 s are 55 words a minute, frozen at the end."""
    await type_over(ui, "red fox ran", 2400)
    await ui.advance(3000)
    await ui.press("Backspace", "x")
    await ui.text("status").equals("Finished")
    await figures(ui, wpm=55, accuracy=100)
    await marks(ui).equals("c" * 11)


@check(query=SHORT)
async def only_right_characters_give_speed(ui):
    """A wrong last character ends the test too, and mistakes left standing add no speed."""
    await type_over(ui, "rad fox rap", 3000)
    await ui.text("status").equals("Finished")
    await figures(ui, wpm=36, accuracy=82)


@check(critical=True, query=SHORT)
async def corrections_do_not_restore_accuracy(ui):
    """A fixed character counts for speed, while its mistakes still count against accuracy."""
    await ui.keys("rxd")
    await ui.press("Backspace", "Backspace")
    await marks(ui).equals("c..........")
    await ui.press("y", "Backspace")
    await type_over(ui, "ed fox ran", 3000)
    await marks(ui).equals("cFccccccccc")
    await figures(ui, wpm=44, accuracy=86)


@check(query=SHORT)
async def right_words_are_sealed(ui):
    """Backspace goes back into a wrong word, but not into a right one, even after an earlier mistake."""
    await ui.keys("rex ")
    await ui.press("Backspace", "Backspace")
    await marks(ui).equals("cc.........")
    await ui.keys("x fox r")
    await ui.press("Backspace", times=3)
    await marks(ui).equals("ccWccccc...")


@check(query=SHORT)
async def no_pasting_and_no_typing_in_the_middle(ui):
    """A paste is ignored, and a character typed after moving the caret goes to the end."""
    await ui.keys("re")
    await ui.paste("d fox")
    await ui.press("Home", "d")
    await marks(ui).equals("ccc........")
    await ui.number("accuracy").equals(100)


@check(query=SHORT + "&seconds=4")
async def time_runs_out(ui):
    """At the limit the test ends, with speed over exactly the limit even if the computer slept through it."""
    await ui.keys("red fox")
    await ui.jump(9000)
    await ui.advance(1000)
    await ui.keys(" r")
    await ui.text("status").equals("Finished")
    await ui.number("time-left").equals(0)
    await figures(ui, wpm=21, accuracy=100)


@check(query=SHORT + "&seconds=4")
async def restarting_forgets_everything(ui):
    """Escape and Restart clear the mistakes and the clock, and leave the field ready for typing."""
    await ui.keys("xx")
    await ui.press("Escape")
    await ui.advance(5000)
    await ui.text("status").equals("Ready")
    await ui.keys("rx")
    await ui.click("restart")
    await ui.number("time-left").equals(4)
    await ui.keys("re")
    await marks(ui).equals("cc.........")
    await ui.number("accuracy").equals(100)


@check(query="?text=fox")
async def the_best_needs_accuracy(ui):
    """Neither a faster sloppy test nor a slower clean one replaces the best speed, which outlasts a reload."""
    for text, ms in [("fox", 3000), ("fix", 1200), ("fox", 4000)]:
        await type_over(ui, text, ms)
        await ui.click("restart")
    await ui.reload()
    await ui.number("best").equals(12)
