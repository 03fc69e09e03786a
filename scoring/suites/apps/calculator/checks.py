from fractions import Fraction

from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against


async def tap(ui, *names):
    for name in names:
        await ui.click(hook("key", key=name))


async def gives(ui, typed, shown):
    await ui.keys(typed)
    await ui.text("display").map(lambda text: text.replace("−", "-")).equals(shown)


def worked_out(items):
    """The value of numbers and operators in turn, or None for an error."""
    terms = [items[0]]
    for operator, number in zip(items[1::2], items[2::2], strict=True):
        if operator in "+-":
            terms.append(number if operator == "+" else -number)
        elif operator == "*":
            terms[-1] *= number
        elif number:
            terms[-1] /= number
        else:
            return None
    return sum(terms) if abs(sum(terms)) < 10**10 else None


class Calculator(Rules):
    """The brief's rules. A key is left out wherever the brief does not say what it does."""

    def __init__(self):
        self.last, self.typed, self.value = "result", "", Fraction(0)
        self.pending, self.repeat = [], []  # `repeat` is None when the brief leaves it open.

    def is_stated(self, key):
        if key == "Escape" or self.last == "error":
            return True
        if key in "+-*/":
            # A solution may show an error before = is pressed.
            return self.last == "operator" or worked_out([*self.pending, self.value]) is not None
        if key == "Enter":
            return bool(self.pending) or self.repeat is not None
        if key == "%":
            return self.last == "typing"
        if key == "sign":
            return self.last in ("typing", "result") and self.value != 0
        if key == "Backspace":
            return self.last in ("typing", "result") and not self.typed.startswith("-0")
        return self.last != "percent"

    def edit(self, typed):
        self.last, self.typed = "typing", typed if typed.strip("-") else "0"
        self.value = Fraction(self.typed)

    def press(self, key):
        is_digit = key in "0123456789."
        if key == "Escape" or (self.last == "error" and is_digit):
            self.__init__()
        if key == "Escape" or self.last == "error":
            return
        if is_digit:
            typed = self.typed or "0"
            if key != "." or "." not in typed:
                self.edit(key if typed == "0" and key != "." else typed + key)
        elif key == "Backspace" and self.typed:
            self.edit(self.typed[:-1])
        elif key == "sign" and self.typed:
            self.edit(self.typed[1:] if self.value < 0 else f"-{self.typed}")
        elif key == "sign":
            self.value = -self.value
        elif key != "Backspace":
            self.finish_number(key)

    def finish_number(self, key):
        items = self.pending[:-1] if self.last == "operator" else [*self.pending, self.value]
        if key == "%":
            whole = worked_out(self.pending[:-1]) if self.pending and self.pending[-1] in "+-" else 1
            self.last, self.value = "percent", self.value * whole / 100
        elif key == "Enter":
            self.value = worked_out(items if self.pending else items + self.repeat)
            if self.pending:
                self.repeat = items[-2:] if self.last == "typing" else None
            self.last, self.pending = "error" if self.value is None else "result", []
        else:
            self.last, self.pending = "operator", [*items, key]
        self.typed = ""

    def steps(self, random):
        while True:
            for operator in random.choices("+-*/", k=random.randint(2, 3)):
                yield from random.choice(["2", "3", "7", "9", "15", "40", ".8", "06"])
                yield from random.choice([[], [], [], ["sign"], ["%"], ["4", "Backspace"], ["/"]])
                yield operator
            yield from [random.choice("045689"), "Enter"]
            yield from random.choice([["Enter"], ["sign", "Enter"], ["Backspace", "*"], ["5", "Enter"], ["Escape"]])

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        if self.is_stated(step):
            self.press(step)
            await (tap(ui, step) if step == "sign" else ui.press(step))

    async def expect_shown(self, ui):
        if self.last in ("typing", "error"):
            await gives(ui, "", self.typed or "Error")
        elif self.last != "operator":
            await ui.number("display").near(float(self.value), 1e-6)


@scene
async def a_total(ui):
    await ui.keys("1249.5+8%=")


@check(critical=True)
async def precedence(ui):
    """The display starts at 0. Products come before sums, and equals go left to right."""
    await gives(ui, "", "0")
    await tap(ui, *"2+3*4=")
    await gives(ui, "", "14")
    await gives(ui, "9-8/4/2-1=", "7")
    await tap(ui, *"1.5/60-789%=")
    await gives(ui, "", "-0.17225")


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
    """Division by zero and overflow show Error, which gives way only to a digit, the point or clear."""
    await gives(ui, "1+5/0=", "Error")
    await gives(ui, "+=", "Error")
    await gives(ui, "7=", "7")
    await gives(ui, "9999999999+1=", "Error")
    await gives(ui, "0/0=", "Error")
    await tap(ui, "sign", "back", "%")
    await gives(ui, "", "Error")
    await gives(ui, ".", "0.")
    await gives(ui, "5=", "0.5")
    await gives(ui, "0-9999999999=", "-9999999999")
    await gives(ui, "-1=", "Error")
    await tap(ui, "clear")
    await gives(ui, "", "0")


@check
async def sign_and_back(ui):
    """Back edits only a typed number, and sign works on typed numbers and results, but not on zero."""
    await ui.keys("3*45")
    await tap(ui, "sign", "back")
    await gives(ui, "2=", "-126")
    await tap(ui, "back", "sign")
    await gives(ui, "+4=", "130")
    await ui.keys("5")
    await tap(ui, "sign")
    await ui.press("Backspace")
    await gives(ui, "", "0")
    await tap(ui, "sign")
    await gives(ui, "", "0")
    await gives(ui, "1.5", "1.5")
    await ui.press("Backspace")
    await gives(ui, "", "1.")


@check
async def enter_does_not_press_the_focused_key(ui):
    """Space presses the focused key, and Enter is only equals."""
    await ui.keys("6*")
    await ui.focus(hook("key", key="7"))
    await ui.press("Space", "Enter")
    await gives(ui, "", "42")


@check
async def clear_forgets_everything(ui):
    """Clear and Escape drop both an unfinished calculation and the operation to repeat."""
    await ui.keys("2+3=*4")
    await tap(ui, "clear")
    await gives(ui, "9=", "9")
    await ui.keys("2+3=*4")
    await ui.press("Escape")
    await gives(ui, "9=", "9")


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 80 keys, every typed number, percentage and result follows the rules."""
    await play_against(ui, Calculator, steps=80)
