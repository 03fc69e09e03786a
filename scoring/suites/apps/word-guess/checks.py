from scoring.browser.checks import check, expect, hook, scene

INITIALS = {"correct": "C", "present": "P", "absent": "-", "open": "?"}


def letters(ui, row):
    return ui.grid("tile", 6, 5).map(lambda rows: rows[row].replace(" ", "").lower())


def marks(ui, row):
    return ui.grid("tile", 6, 5, "data-state").map(lambda rows: "".join(INITIALS[state] for state in rows[row].split()))


async def guess(ui, *words):
    for word in words:
        await ui.keys(word + "\n")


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
    """Short, unknown and repeated words stay in their row, with a message that goes on the next edit."""
    await guess(ui, "mount", "moun")
    for keys in [["x"], ["Backspace", "t"], ["Backspace"]]:
        await ui.text("message").is_true()
        await marks(ui, 1).equals("?????")
        await ui.press(*keys)
        await ui.text("message").equals("")
        await ui.press("Enter")
    await letters(ui, 1).equals("moun.")


@check(query="?answer=crane")
async def keys_keep_their_best_result(ui):
    """A key is never downgraded, within a guess or by a later one."""
    await guess(ui, "geese", "paper")
    for key, state in [("e", "correct"), ("a", "present"), ("p", "absent"), ("z", "unused")]:
        await ui.attr(hook("key", key=key), "data-state").equals(state)


@check(query="?answer=crane")
async def on_screen_and_real_keys_mix(ui):
    """After a click on an on-screen letter, Enter submits the row and does not type that letter again."""
    await ui.keys("tracx")
    await ui.click(hook("key", key="backspace"))
    await ui.click(hook("key", key="e"))
    await ui.press("Enter")
    await marks(ui, 0).equals("-CCPC")
    await letters(ui, 1).equals(".....")


@check(query="?answer=crane")
async def hard_mode_keeps_correct_letters(ui):
    """Hard mode refuses a word that moves a correct letter, and cannot be switched off to allow it."""
    await ui.click("hard")
    await guess(ui, "trace")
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
    await ui.text("status").equals("You lose")
    await ui.text("answer").map(str.lower).equals("crane")
