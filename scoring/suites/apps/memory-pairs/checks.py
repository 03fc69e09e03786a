from scoring.browser.checks import check, hook, scene

DECK = "?deck=sun,moon,star,leaf,sun,moon,star,leaf"


def card(index):
    return hook("card", index=index)


def having(ui, state):
    return ui.attrs(hook("card", state=state), "data-index").map(lambda indexes: sorted(map(int, indexes)))


async def flip(ui, *indexes):
    for index in indexes:
        await ui.click(card(index))


async def miss(ui, first, second):
    await flip(ui, first, second)
    await ui.advance(1100)


async def scores(ui, first, second):
    await ui.number("score-1").equals(first)
    await ui.number("score-2").equals(second)


@scene(query="?deck=sun,moon,star,leaf,fish,bell,sun,key,boat,leaf,key,moon,bell,star,boat,fish")
async def mid_game(ui):
    await flip(ui, 0, 6, 3, 9, 12)


@check(critical=True, query=DECK)
async def cards_turn_up_and_keep_secrets(ui):
    """A card shows its word only once turned, and cannot pair with itself."""
    await ui.text(card(1)).map(str.lower).lacks("moon")
    await ui.name(card(1)).map(str.lower).lacks("moon")
    await flip(ui, 1, 1)
    await ui.text(card(1)).matches("moon")
    await having(ui, "up").equals([1])
    await ui.number("attempts").equals(0)


@check(critical=True, query=DECK)
async def a_miss_turns_back_after_a_second(ui):
    """Different cards stay up for 1000 ms, and only then does the turn pass."""
    await flip(ui, 0, 1)
    await ui.advance(900)
    await having(ui, "up").equals([0, 1])
    await ui.text("status").equals("Player 1 to play")
    await ui.advance(200)
    await having(ui, "up").equals([])
    await ui.text("status").equals("Player 2 to play")


@check(critical=True, query=DECK)
async def input_is_locked_during_the_wait(ui):
    """Clicks and Enter during the wait turn nothing, now or later, and leave the wait as it was."""
    await flip(ui, 0, 1)
    await ui.advance(600)
    await flip(ui, 4)
    await ui.press("Enter")
    await having(ui, "up").equals([0, 1])
    await ui.advance(500)
    await ui.count(hook("card", state="down")).equals(8)
    await ui.number("attempts").equals(1)


@check(query=DECK)
async def a_match_keeps_the_turn(ui):
    """Pairs in a row score 1, 2 and 3 without a wait, and matched cards ignore clicks."""
    await flip(ui, 0, 4, 0, 1, 5, 2, 6)
    await having(ui, "matched").equals([0, 1, 2, 4, 5, 6])
    await scores(ui, 6, 0)
    await ui.number("attempts").equals(3)


@check(query=DECK)
async def streaks_end_with_the_turn(ui):
    """The second player's run starts again at 1, and the higher score wins."""
    await flip(ui, 0, 4)
    await miss(ui, 1, 2)
    await flip(ui, 1, 5, 2, 6, 3, 7)
    await scores(ui, 1, 6)
    await ui.text("status").equals("Player 2 wins")


@check(query=DECK)
async def carelessness_costs_a_point(ui):
    """A miss costs a point only when the first card's partner has been seen, and never below zero."""
    await flip(ui, 0, 4)
    await miss(ui, 1, 2)
    await miss(ui, 5, 2)
    await scores(ui, 1, 0)
    await miss(ui, 3, 6)
    await scores(ui, 1, 0)
    await miss(ui, 3, 6)
    await flip(ui, 6, 3)
    await scores(ui, 0, 0)


@check(query=DECK)
async def equal_scores_draw(ui):
    """Two pairs in a row for each player is a draw."""
    await flip(ui, 0, 4, 1, 5)
    await miss(ui, 2, 3)
    await flip(ui, 2, 6, 3, 7)
    await ui.text("status").equals("Draw")


@check(query=DECK)
async def new_game_cancels_the_wait(ui):
    """A new game during the wait is playable at once, and the old wait does not touch it."""
    await flip(ui, 2, 6, 0, 1)
    await ui.click("new-game")
    await flip(ui, 0)
    await ui.advance(1500)
    await having(ui, "up").equals([0])
    await ui.text("status").equals("Player 1 to play")
    await flip(ui, 4)
    await scores(ui, 1, 0)
    await ui.number("attempts").equals(1)


@check(query=DECK)
async def plays_by_keyboard(ui):
    """Arrows move through the grid, over matched cards too, and Enter turns cards."""
    await ui.tab_to("card")
    await ui.press("ArrowLeft", "Enter", "ArrowDown", "ArrowDown", "Enter", "ArrowUp", "ArrowRight", "Enter")
    await having(ui, "matched").equals([0, 4])
    await having(ui, "up").equals([1])
    await ui.focused(card(1)).is_true()
