from scoring.browser.checks import check, css, scene


def found(ui, selector):
    return ui.texts("preview" / css(selector))


async def write(ui, *lines):
    await ui.fill("source", "\n".join(lines))


@scene
async def an_answer(ui):
    await write(
        ui,
        "# Resetting your router",
        "This takes **two minutes** and keeps *all* your settings.",
        "",
        "1. Unplug it",
        "  - Wait for the `PWR` light to fade",
        "2. Plug it in again",
        "",
        "> Still stuck? See the [guide](https://example.com/guide).",
    )


@check(critical=True)
async def headings_and_paragraphs(ui):
    """Lines join into paragraphs, which any other block interrupts; near misses are no headings."""
    await write(ui, "# One", "first", "second", "### *Three*", "#tag", "", "", "#### four")
    await found(ui, "h1, h2, h4").equals(["One"])
    await found(ui, "h3 em").equals(["Three"])
    await found(ui, "p").equals(["first second", "#tag", "#### four"])
    await write(ui, "## Two", "a", "> b", "c", "```", "d", "```", "e", "-f", "1.g")
    await found(ui, "h2").equals(["Two"])
    await found(ui, "p:not(blockquote p)").equals(["a", "c", "e -f 1.g"])


@check
async def emphasis_nests(ui):
    """Strong and emphasis contain each other, and lone or spaced stars stay."""
    await write(ui, "**a *b* c** and **d**", "", "*e **f** g*", "", "2 * 3 * 4 **open")
    await found(ui, "strong").equals(["a b c", "d", "f"])
    await found(ui, "em").equals(["b", "e f g"])
    await found(ui, "p").equals(["a b c and d", "e f g", "2 * 3 * 4 **open"])
    await write(ui, "*a *", "", "b * c*", "", "*d*")
    await found(ui, "p").equals(["*a *", "b * c*", "d"])


@check(critical=True)
async def lists_nest(ui):
    """Three levels nest inside their items, and the list can return two levels at once."""
    await write(ui, "- a", "  1. b", "  2. c", "    - **d**", "- e")
    await found(ui, "ul > li > ol > li").equals(["b", "c d"])
    await found(ui, "ol > li > ul > li strong").equals(["d"])
    await found(ui, "ul:not(li ul)").equals(["a b c d e"])
    await found(ui, "li:not(li li)").equals(["a b c d", "e"])


@check
async def list_kinds_and_numbers(ui):
    """A change of kind starts a new list, numbering starts where told, and text ends the list."""
    await write(ui, "Steps:", "- a", "7. b", "1. c", "done", "- d")
    await found(ui, "ul, ol").equals(["a", "b c", "d"])
    await ui.attr("preview" / css("ol"), "start").equals("7")
    await found(ui, "p:not(li p)").equals(["Steps:", "done"])
    await write(ui, "- a", "", "- b", "  - c", "  3. d")
    await found(ui, "ul:not(li ul)").equals(["a", "b c d"])
    await found(ui, "li > ul, li > ol[start='3']").equals(["c", "d"])


@check(critical=True)
async def html_stays_text(ui):
    """Tags and entities show as typed in every kind of block."""
    await write(
        ui, "# <u>a</u>", "<img src=x> &amp; **<u>**", "- <u>b</u>", "", "`<u>&lt;`", "```", "</pre><u>c", "```"
    )
    await ui.text("preview").equals("<u>a</u> <img src=x> &amp; <u> <u>b</u> <u>&lt; </pre><u>c")
    await ui.count("preview" / css("u, img"), hidden=True).equals(0)
    await write(ui, "> <u>d</u>", "", "[<u>e</u>](https://example.com)")
    await ui.text("preview").equals("<u>d</u> <u>e</u>")


@check
async def code_spans_and_escapes(ui):
    """Nothing has a meaning in a code span, and a backslash disarms a marker."""
    await write(ui, r"\# `**a** \*` \*b\* *c `*` d* \\")
    await found(ui, "code").equals([r"**a** \*", "*"])
    await found(ui, "em").equals(["c * d"])
    await ui.text("preview").equals("# **a** \\* *b* c * d \\")
    await write(ui, r"\`a\` \[b](https://example.com) \c")
    await ui.text("preview").equals(r"`a` [b](https://example.com) \c")


@check
async def code_blocks_are_literal(ui):
    """A code block keeps its lines, spaces and markers, and an unclosed one runs to the end."""
    await write(ui, "```", "# a", "", "- *b*", "```", "text", "```", "> c")
    await ui.lines("preview" / css("pre")).equals(["# a", "- *b*"])
    await found(ui, "pre").equals(["# a - *b*", "> c"])
    await found(ui, "p, h1, li, em").equals(["text"])
    await write(ui, "```", "  a  b", "```")
    as_written = ui.runs("preview" / css("pre")).map(lambda blocks: "".join(text for text, _ in blocks[0]))
    await as_written.matches(r"\s\sa\s\sb")


@check
async def only_safe_addresses_link(ui):
    """Safe addresses are kept exactly, with their stars and quotes; others stay text."""
    address = 'https://example.com/*a*?b=1&c="d"'
    await write(ui, f"[**go**]({address}) [bad](javascript:void) [mail](mailto:a@example.com)")
    await ui.attrs("preview" / css("a"), "href").equals([address, "mailto:a@example.com"])
    await found(ui, "a strong").equals(["go"])
    await ui.text("preview").equals("go [bad](javascript:void) mail")
    await write(ui, "[a](http://example.com) [b](https://example.com/c d) [e](/help)")
    await ui.attrs("preview" / css("a"), "href").equals(["http://example.com"])
    await ui.text("preview").equals("a [b](https://example.com/c d) [e](/help)")


@check
async def quotes_hold_blocks(ui):
    """A quote holds a heading, a list, another quote and a code block."""
    await write(ui, "> ## a", "> - b", ">   - c", ">> d", "e")
    await found(ui, "blockquote h2, blockquote li li").equals(["a", "c"])
    await found(ui, "blockquote").equals(["a b c d", "d"])
    await write(ui, "> ```", "> *a*", "> ```", "", "> b")
    await found(ui, "blockquote pre").equals(["*a*"])
    await found(ui, "blockquote").equals(["*a*", "b"])


@check
async def ctrl_b_toggles(ui):
    """Ctrl+B makes the selection strong, keeps it selected, and undoes itself."""
    await write(ui, "go on")
    await ui.press("Shift+ArrowLeft", "Shift+ArrowLeft", "Control+b")
    await found(ui, "strong").equals(["on"])
    await ui.selection("source").equals([5, 7])
    await ui.press("Control+b")
    await ui.value("source").equals("go on")
    await ui.selection("source").equals([3, 5])
    await found(ui, "strong").equals([])


@check
async def enter_continues_a_list(ui):
    """Enter at an item's end starts the next with its indent and marker, and empties an item with no text."""
    await write(ui, "- a", "  9. b")
    await ui.press("Enter")
    await ui.keys("c")
    await ui.press("Enter", "Enter")
    await ui.keys("d")
    await ui.value("source").equals("- a\n  9. b\n  10. c\nd")
    await write(ui, "- a", "last")
    await ui.press("Control+Home", "End", "Enter")
    await ui.keys("b")
    await ui.press("Control+End", "Enter")
    await ui.value("source").equals("- a\n- b\nlast\n")
