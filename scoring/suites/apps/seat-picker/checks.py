from scoring.browser.checks import check, hook, scene


def seat(name):
    return hook("seat", seat=name)


async def seats_are(ui, state, names):
    await ui.attrs(hook("seat", state=state), "data-seat").same_items(names.split())


async def gives(ui, clicked, held):
    await ui.click(seat(clicked))
    await seats_are(ui, "held", held)


@scene(query="?sold=A4,A5,B1,B2,B3,B8,B9,D6,D7,D10,D11,D12")
async def best_for_two(ui):
    await ui.click("best")


@check(critical=True)
async def holds_a_block(ui):
    """A click visibly holds the rightmost block that includes the seat, at its row's price."""
    free = await ui.look(seat("B7"))
    await gives(ui, "B6", "B6 B7")
    await ui.look(seat("B7")).differs_from(free)
    await ui.number("price").equals(25)
    await gives(ui, "A4", "A4 A5")
    await ui.number("price").equals(18)


@check(critical=True, query="?sold=D9")
async def slides_to_avoid_stranding(ui):
    """The block slides left if it would strand a seat at an aisle or beside a sold one."""
    await gives(ui, "B5", "B4 B5")
    await gives(ui, "C7", "C6 C7")
    await gives(ui, "D7", "D7 D8")
    await gives(ui, "D6", "D7 D8")
    await ui.text("message").is_true()


@check(critical=True)
async def blocks_stay_between_aisles(ui):
    """Four do not fit in a side section, and three fill it."""
    await ui.select("party", "4")
    await gives(ui, "B3", "")
    await ui.text("message").is_true()
    await ui.select("party", "3")
    await gives(ui, "B3", "B1 B2 B3")
    await ui.text("message").equals("")


@check(query="?sold=B5")
async def old_gaps_do_not_matter(ui):
    """A seat that was already alone blocks nobody, and one person may take it."""
    await gives(ui, "B6", "B6 B7")
    await gives(ui, "B5", "B6 B7")
    await ui.select("party", "1")
    await gives(ui, "B4", "B4")
    await gives(ui, "A2", "B4")


@check
async def own_seats_count_as_free(ui):
    """A new block may overlap the one that it replaces."""
    await ui.select("party", "4")
    await gives(ui, "C4", "C4 C5 C6 C7")
    await gives(ui, "C6", "C6 C7 C8 C9")


@check(query="?sold=C2,C6,C11")
async def best_seats_are_central(ui):
    """Best seats prefers row C, moves to B when it must, strands nothing and breaks a tie to the left."""
    for party, held in [("2", "C4 C5"), ("3", "C7 C8 C9"), ("4", "B4 B5 B6 B7")]:
        await ui.select("party", party)
        await ui.click("best")
        await seats_are(ui, "held", held)


@check(critical=True)
async def moving_does_not_restart_the_hold(ui):
    """The hold ends two minutes after the first choice, and the next one starts afresh."""
    await ui.click(seat("B4"))
    await ui.jump(seconds=54)
    await ui.advance(1500)
    await gives(ui, "C4", "C4 C5")
    await ui.text("countdown").one_of("1:05", "1:06")
    await ui.jump(seconds=66)
    await ui.advance(1100)
    await seats_are(ui, "held", "")
    await ui.text("expired").is_true()
    await ui.click(seat("B4"))
    await ui.text("countdown").equals("2:00")
    await ui.text("expired").equals("")


@check
async def a_new_party_ends_the_hold(ui):
    """Changing the party frees the seats, and the old deadline no longer applies."""
    await ui.click(seat("B4"))
    await ui.jump(seconds=100)
    await ui.select("party", "3")
    await seats_are(ui, "held", "")
    await ui.text("countdown").equals("")
    await ui.click(seat("B4"))
    await ui.jump(seconds=100)
    await seats_are(ui, "held", "B4 B5 B6")


@check
async def booking_sells_the_seats(ui):
    """Booked seats never expire, and shape the next choice."""
    await ui.click("best")
    await ui.click("book")
    await ui.jump(minutes=3)
    await seats_are(ui, "sold", "C6 C7")
    await ui.text("expired").equals("")
    await ui.click("best")
    await seats_are(ui, "held", "C4 C5")


@check(query="?sold=B3")
async def picks_from_the_keyboard(ui):
    """Arrows stop at the edge and cross sold seats and aisles; Enter holds and keeps the focus."""
    await ui.focus(seat("A1"))
    await ui.press("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    await seats_are(ui, "held", "B4 B5")
    await ui.advance(1100)
    await ui.focused(seat("B4")).is_true()
