from scoring.browser.boards import expect_different_looks
from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against

SHORT = "?text=red%20fox%20ran"
PASSAGE = "The quick brown fox jumps over the lazy dog, then naps in the warm sun."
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


class Test(Rules):
    """Steps are "right" and "wrong", which type the next character so, and other keys. Each takes 150 ms."""

    def __init__(self):
        self.typed, self.strokes, self.mistakes, self.ms = "", 0, [], 0

    def state(self, at):
        if at >= len(self.typed):
            return "pending"
        return "wrong" if self.typed[at] != PASSAGE[at] else "fixed" if at in self.mistakes else "correct"

    def is_sealed(self):
        *_, word = PASSAGE[: len(self.typed)].removesuffix(" ").split(" ")
        return PASSAGE[: len(self.typed)].endswith(" ") and self.typed.endswith(f"{word} ")

    def steps(self, random):
        while len(self.typed) < len(PASSAGE):
            yield random.choices(["right", "wrong", "Backspace", "ArrowLeft"], [20, 2, 3, 1])[0]
            if self.typed != PASSAGE[: len(self.typed)] and random.random() < 0.15:
                yield from ["Backspace"] * 2
            if self.is_sealed():
                yield "Backspace"

    async def open(self, ui):
        await ui.goto("/")
        await ui.number("time-left").equals(30)

    async def take(self, ui, step):
        if len(self.typed) == len(PASSAGE):
            return
        await ui.advance(150)
        self.ms += 150 * bool(self.strokes)
        if step in ("right", "wrong"):
            at = len(self.typed)
            character = PASSAGE[at] if step == "right" else "x" if PASSAGE[at] == " " else " "
            await ui.keys(character)
            self.typed, self.strokes = self.typed + character, self.strokes + 1
            self.mistakes += [at] * (step == "wrong")
            return
        await ui.press(step)
        if step == "Backspace" and not self.is_sealed():
            self.typed = self.typed[:-1]

    async def expect_shown(self, ui):
        shown = await marks(ui).equals("".join(MARKS[self.state(at)] for at in range(len(PASSAGE))))
        finished = "." not in shown
        await ui.text("status").equals("Finished" if finished else "Typing" if self.strokes else "Ready")
        await ui.number("accuracy").near(100 - 100 * len(self.mistakes) / max(self.strokes, 1), 0.501)
        if finished:
            await ui.number("wpm").near((len(shown) - shown.count("W")) / 5 / (self.ms / 60_000), 0.501)


@scene
async def halfway(ui):
    await ui.keys("The qi")
    await ui.press("Backspace")
    await type_over(ui, "uick brpwn f", 3500)


@check(critical=True, query="?text=eeeee%20eeee")
async def marks_each_character(ui):
    """Characters are correct, wrong, fixed or pending by position and case, and each state has its own look."""
    await ui.visible("input").is_true()
    await ui.keys("eEx")
    await ui.press("Backspace")
    await ui.keys("e")
    await marks(ui).equals("cWF.......")
    await expect_different_looks(ui, {state: hook("char", state=state)[-1] for state in MARKS})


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
    """At the limit the test ends and counts, with speed over exactly the limit even if the computer slept through it."""
    await ui.keys("red fox")
    await ui.jump(9000)
    await ui.advance(1000)
    await ui.keys(" r")
    await ui.text("status").equals("Finished")
    await ui.number("time-left").equals(0)
    await figures(ui, wpm=21, accuracy=100)
    await ui.number("best").equals(21)


@check(query=SHORT + "&seconds=4")
async def restarting_forgets_everything(ui):
    """Escape, from anywhere, and Restart clear the mistakes and the clock, and leave the focus in the empty field."""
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
    await ui.focus("restart")
    await ui.press("Escape")
    await ui.focused("input").is_true()
    await ui.value("input").equals("")
    await ui.text("status").equals("Ready")


@check(query="?text=fox")
async def the_best_needs_accuracy(ui):
    """Only a faster test with a shown accuracy of 90, even if rounded up, replaces the best speed, which outlasts a reload."""
    await ui.number("best").equals(0)
    for text, ms in [("fox", 3000), ("fix", 1200), ("fox", 4000)]:
        await type_over(ui, text, ms)
        await ui.click("restart")
    await ui.reload()
    await ui.number("best").equals(12)
    await ui.goto("?text=" + "ab" * 14 + "c")
    await type_over(ui, "xxx" + "ba" * 12 + "bc", 6000)
    await figures(ui, wpm=52, accuracy=90)
    await ui.number("best").equals(52)


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through the default passage, with mistakes and corrections, the marks and figures follow the rules."""
    await play_against(ui, Test, seed=3)
