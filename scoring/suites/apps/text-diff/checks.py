from scoring.browser.checks import check, css, expect, hook, scene

SIGNS = {"same": " ", "removed": "-", "added": "+"}


async def compare(ui, old, new):
    await ui.fill("old", "\n".join(old))
    await ui.fill("new", "\n".join(new))


async def listing(ui):
    kinds, texts = await ui.attrs("line", "data-kind"), await ui.texts("content")
    return [SIGNS[kind] + text for kind, text in zip(kinds, texts, strict=True)]


async def totals(ui, removed, added):
    await ui.number("removed").map(abs).equals(removed)
    await ui.number("added").equals(added)


def filled(ui, target):
    return ui.texts(target).map(lambda texts: [text for text in texts if text])


def marks(ui, kind):
    return filled(ui, hook("line", kind=kind) / css("mark"))


@scene
async def a_revised_lease(ui):
    start = [
        "Lease of the boathouse",
        "Between the owner and the club",
        "1. The term is one year.",
        "2. Boats are kept indoors.",
    ]
    await compare(
        ui,
        [*start, "3. The rent is $400 a month.", "4. No pets."],
        [*start, "3. The rent is $450 a month.", "4. No pets.", "5. Pelicans are not pets."],
    )


@check(critical=True)
async def lists_changes_with_numbers(ui):
    """Removals come before additions, each side keeps its own numbers, and the kinds look different."""
    await compare(ui, "abcde", "axyzde")
    expect(await listing(ui), "lines").equals([" a", "-b", "-c", "+x", "+y", "+z", " d", " e"])
    await filled(ui, hook("line", kind="same") / "old-number").equals(["1", "4", "5"])
    await filled(ui, "old-number").equals(list("12345"))
    await filled(ui, "new-number").equals(list("123456"))
    expect(len({await ui.look(hook("line", kind=kind)) for kind in SIGNS}), "different looks").equals(3)


@check(critical=True)
async def finds_the_shortest_edit(ui):
    """With repeated lines, the list has five changes and still spells out both texts."""
    await compare(ui, "abcabba", "cbabac")
    await totals(ui, removed=3, added=2)
    lines = await listing(ui)
    expect("".join(line[1:] for line in lines if line[0] != "+"), "old side").equals("abcabba")
    expect("".join(line[1:] for line in lines if line[0] != "-"), "new side").equals("cbabac")


@check
async def the_longest_run_is_not_always_best(ui):
    """Four scattered matches beat a block of three that moved."""
    await compare(ui, "XYZa1b2c3d", "a45b6cdXYZ")
    await totals(ui, removed=6, added=6)


@check
async def long_texts(ui):
    """A line moved across four hundred others is one removal and one addition."""
    lines = [str(number) for number in range(400)]
    await compare(ui, lines, [*lines[1:], lines[0]])
    await totals(ui, removed=1, added=1)
    await ui.numbers("fold").equals([395])


@check
async def blank_and_final_lines(ui):
    """An empty text has no lines, a final break adds none, and a second one does."""
    await ui.text("identical").is_true()
    await totals(ui, removed=0, added=0)
    await ui.fill("new", "a\nb")
    await totals(ui, removed=0, added=2)
    await ui.fill("old", "a\nb\n")
    await ui.text("identical").is_true()
    await ui.count("line").equals(0)
    await ui.count("fold").equals(0)
    await ui.fill("old", "a\nb\n\n")
    await totals(ui, removed=1, added=0)
    await ui.text("identical").equals("")


@check(critical=True)
async def folds_distant_lines(ui):
    """Two lines of context show around each change, and even a single further line is folded, in its place."""
    await compare(ui, "abcde1fghij2klmn3opqrs", "abcdefghijklmnopqrs")
    await ui.numbers("fold").equals([3, 1, 3])
    await ui.texts("content").equals(list("de1fgij2klmn3op"))
    rows = [(center.y, "F") for center in await ui.centers("fold")] + [
        (center.y, ".") for center in await ui.centers("line")
    ]
    expect("".join(kind for _, kind in sorted(rows)), "folds among the lines").equals("F.....F..........F")


@check
async def a_fold_opens_alone_until_an_edit(ui):
    """Enter on a fold reveals its own numbered lines, and an edit folds them again."""
    await compare(ui, "abcdefgh", "abcd1efgh")
    await ui.focus(hook("fold")[1])
    await ui.press("Enter")
    await ui.texts("content").equals(list("cd1efgh"))
    await ui.number(hook("line")[-1] / "old-number").equals(8)
    await ui.number(hook("line")[-1] / "new-number").equals(9)
    await ui.fill("new", "\n".join("abcd2efgh"))
    await ui.numbers("fold").equals([2, 2])
    await ui.click("fold")
    await ui.type("old", "!")
    await ui.numbers("fold").equals([2])


@check
async def marks_do_not_overlap(ui):
    """Pairs mark only their differing middle, even when it repeats its neighbour; uneven runs have no marks."""
    await compare(
        ui, ["pay 100 now", "the red door", "=", "one"], ["pay 1000 now", "the blue door", "=", "ones", "two"]
    )
    await marks(ui, "removed").map("".join).equals("red")
    await marks(ui, "added").map("".join).equals("0blue")
    await marks(ui, "same").equals([])


@check
async def ignoring_spacing(ui):
    """Indents and longer gaps can be ignored, but a missing gap cannot, and the new text is what shows."""
    await compare(ui, ["a b", "c d", "e f"], ["\ta b ", "c  \t d", "ef"])
    await totals(ui, removed=3, added=3)
    await ui.click("ignore-space")
    expect(await listing(ui), "lines").equals([" a b", " c d", "-e f", "+ef"])
    await ui.runs("content").map(lambda lines: "".join(text for text, _ in lines[1])).matches(r"c\s{2,}d")


@check
async def markup_stays_text(ui):
    """Tags and entities show as typed, also around a mark and after a swap."""
    await compare(ui, ["<i>a</i>", "&lt;b"], ["<i>a</i>", "&gt;b"])
    await ui.click("swap")
    await ui.value("old").equals("<i>a</i>\n&gt;b")
    expect(await listing(ui), "lines").equals([" <i>a</i>", "-&gt;b", "+&lt;b"])
    await ui.value("new").equals("<i>a</i>\n&lt;b")
