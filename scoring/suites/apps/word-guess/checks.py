from collections import Counter
from string import ascii_lowercase

from scoring.browser.boards import expect_laid_out
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

INITIALS = {"correct": "C", "present": "P", "absent": "-", "open": "?"}
DICTIONARY = """abbey allee alley apple babes crane eerie geese hello kebab
label level llama lolly mount paper react speed steel trace"""
WORDS = DICTIONARY.split()


def letters(ui, row):
    return ui.grid("tile", 6, 5).map(lambda rows: rows[row].replace(" ", "").lower())


def marks(ui, row):
    return ui.grid("tile", 6, 5, "data-state").map(lambda rows: "".join(INITIALS[state] for state in rows[row].split()))


async def guess(ui, *words):
    for word in words:
        await ui.keys(word + "\n")


def results(word, answer):
    spare = Counter(wanted for letter, wanted in zip(word, answer, strict=True) if letter != wanted)
    found = []
    for letter, wanted in zip(word, answer, strict=True):
        found.append("correct" if letter == wanted else "present" if spare[letter] > 0 else "absent")
        spare[letter] -= letter != wanted
    return found


class Game(Rules):
    """Steps are words to guess, and "new ANSWER" or "hard ANSWER", which open another game."""

    def __init__(self, answer="level", hard=False):
        self.answer, self.hard, self.guesses, self.refused = answer, hard, [], ""

    @property
    def status(self):
        return "You win" if self.answer in self.guesses else "You lose" if len(self.guesses) == 6 else "Playing"

    def keeps_the_clues(self, word):
        return all(
            Counter(earlier) & Counter(self.answer) <= Counter(word)
            and all(new == old for new, old, wanted in zip(word, earlier, self.answer, strict=True) if old == wanted)
            for earlier in self.guesses
        )

    def steps(self, random):
        """Every word of the dictionary is accepted once, and then come games in hard mode."""
        untried = random.sample(WORDS, len(WORDS))
        while untried:
            if self.status != "Playing":
                yield f"new {untried[-6:][0]}"
            yield untried.pop()
        for answer, *words in map(str.split, ["label hello apple allee level kebab", "eerie speed geese crane steel"]):
            yield from [f"hard {answer}", *words]

    async def open(self, ui):
        await ui.goto(f"?answer={self.answer}")
        if await ui.checked("hard") != self.hard:  # A page may remember the setting.
            await ui.click("hard")

    async def take(self, ui, step):
        if " " in step:
            mode, answer = step.split()
            self.__init__(answer, mode == "hard")
            await self.open(ui)
        elif self.status == "Playing":
            await ui.press("Backspace", times=len(self.refused))
            await guess(ui, step)
            self.refused = step if step in self.guesses or (self.hard and not self.keeps_the_clues(step)) else ""
            if not self.refused:
                self.guesses.append(step)

    async def expect_shown(self, ui):
        words = [*self.guesses, self.refused, *[""] * 5][:6]
        typed = ui.grid("tile", 6, 5).map(lambda rows: [row.replace(" ", "").strip(".").lower() for row in rows])
        await typed.equals(words)
        found = [results(word, self.answer) for word in self.guesses]
        await ui.grid("tile", 6, 5, "data-state").equals([" ".join(row) for row in found + [["open"] * 5] * 6][:6])
        tried = {pair for word, row in zip(self.guesses, found, strict=True) for pair in zip(word, row, strict=True)}
        best = {key: next((state for state in INITIALS if (key, state) in tried), "unused") for key in ascii_lowercase}
        keys = dict(zip(await ui.attrs("key", "data-key"), await ui.attrs("key", "data-state"), strict=True))
        expect({key: keys.get(key) for key in best if keys.get(key) != best[key]}, "the keys in a wrong state").equals(
            {}
        )
        await ui.text("status").equals(self.status)
        await ui.text("message").map(bool).equals(bool(self.refused))
        await ui.text("answer").map(str.lower).equals("" if self.status == "Playing" else self.answer)


@scene(query="?answer=label")
async def three_guesses(ui):
    await guess(ui, "crane", "apple", "level")


@check(critical=True, query="?answer=crane")
async def colours_a_guess(ui):
    """Tiles are correct, present or absent, each with its own look, and the right word wins."""
    await guess(ui, "react")
    await marks(ui, 0).equals("PPCP-")
    looks = {await ui.look(hook("tile", row=0, col=col)) for col in (0, 2, 4)}
    expect(len(looks), "different looks").equals(3)
    await expect_laid_out(ui, "tile")
    await guess(ui, "crane")
    await ui.press("a")
    await ui.text("status").equals("You win")
    await letters(ui, 2).equals(".....")


@check(critical=True, query="?answer=crane")
async def repeated_letters_are_counted(ui):
    """A letter that the answer has once is present once, at its first place."""
    await guess(ui, "speed", "llama")
    await marks(ui, 0).equals("--P--")
    await marks(ui, 1).equals("--C--")


@check(critical=True, query="?answer=hello")
async def correct_tiles_come_first(ui):
    """Later correct tiles use up a letter before earlier tiles can be present."""
    await guess(ui, "lolly", "allee")
    await marks(ui, 0).equals("-PCC-")
    await marks(ui, 1).equals("-PCP-")


@check(query="?answer=crane")
async def typing_edits_the_row(ui):
    """Capitals count; digits, Ctrl keys and a sixth letter do not."""
    await ui.press("Backspace", "Control+b")
    await ui.keys("S1p-eedy")
    await letters(ui, 0).equals("speed")
    await ui.press("Backspace")
    await letters(ui, 0).equals("spee.")
    await letters(ui, 1).equals(".....")


@check(query="?answer=crane")
async def refused_rows_cost_nothing(ui):
    """Short, unknown and repeated words stay in their row, with a message that lasts until the next edit."""
    await guess(ui, "mount", "moun")
    await ui.press("1")
    await ui.advance(10_000)
    for keys in [["x"], ["Backspace", "t"], ["Backspace"]]:
        await ui.text("message").is_true()
        await marks(ui, 1).equals("?????")
        await ui.press(*keys)
        await ui.text("message").equals("")
        await ui.press("Enter")
    await letters(ui, 1).equals("moun.")


@check(query="?answer=crane")
async def keys_keep_their_best_result(ui):
    """A key shows its result and is never downgraded, within a guess or by a later one."""
    await guess(ui, "geese", "paper")
    for key, state in [("e", "correct"), ("a", "present"), ("p", "absent"), ("z", "unused")]:
        await ui.attr(hook("key", key=key), "data-state").equals(state)
    expect(len({await ui.look(hook("key", key=key)) for key in "eapz"}), "different looks").equals(4)


@check(query="?answer=crane")
async def on_screen_and_real_keys_mix(ui):
    """On-screen keys type and submit, and the real Enter after a click submits without typing that letter again."""
    await ui.keys("tracx")
    await ui.click(hook("key", key="backspace"))
    await ui.click(hook("key", key="e"))
    await ui.press("Enter")
    await marks(ui, 0).equals("-CCPC")
    await letters(ui, 1).equals(".....")
    for key in [*"mount", "enter"]:
        await ui.click(hook("key", key=key))
    await marks(ui, 1).equals("---C-")


@check(query="?answer=crane")
async def hard_mode_keeps_correct_letters(ui):
    """Hard mode, switched on before an accepted guess, refuses a word that moves a correct letter and stays on."""
    await ui.checked("hard").is_false()
    await guess(ui, "tra")
    await ui.click("hard")
    await guess(ui, "ce")
    await ui.click_if_visible("hard")
    await guess(ui, "react")
    await ui.text("message").is_true()
    await marks(ui, 0).equals("-CCPC")
    await marks(ui, 1).equals("?????")


@check(query="?answer=level")
async def hard_mode_counts_letters(ui):
    """After two present Ls, a word with one L is refused and a word with two is accepted."""
    await ui.click("hard")
    await guess(ui, "alley", "steel")
    await marks(ui, 0).equals("-PPC-")
    await marks(ui, 1).equals("?????")
    await ui.press("Backspace", times=5)
    await guess(ui, "label")
    await marks(ui, 1).equals("C--CC")


@check(query="?answer=crane")
async def the_sixth_guess_decides(ui):
    """The answer stays secret until a sixth wrong guess loses."""
    await guess(ui, "mount", "speed", "hello", "abbey", "kebab")
    await ui.text("status").equals("Playing")
    await ui.text("answer").equals("")
    await guess(ui, "trace")
    await ui.press("Backspace")
    await letters(ui, 5).equals("trace")
    await ui.text("status").equals("You lose")
    await ui.text("answer").map(str.lower).equals("crane")


@check
async def the_answer_is_a_random_word(ui):
    """Without an answer in the address, games have different answers from the dictionary."""
    answers = set()
    for _ in range(5):
        for word in WORDS[:6]:
            if await ui.text("status") == "Playing":
                await guess(ui, word)
        answers.add(await ui.text("answer").map(str.lower).one_of(*WORDS))
        if len(answers) > 1:
            break
        await ui.reload(clear_storage=True)
    expect(len(answers), "the different answers in five games").above(1)


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Over several games with every word of the dictionary, tiles, keys, hard mode and endings follow the rules."""
    await play_against(ui, Game)
