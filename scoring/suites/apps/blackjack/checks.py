from scoring.browser.checks import check, hook, scene


def dealer(ui):
    return ui.attrs("dealer-card", "data-rank").map(" ".join)


def cards(ui, index=0):
    return ui.attrs(hook("hand")[index] / "card", "data-rank").map(" ".join)


async def play(ui, *buttons):
    for button in buttons:
        await ui.click(button)


async def settled(ui, results, balance):
    await ui.attrs("hand", "data-result").equals(results)
    await ui.number("balance").equals(balance)


@scene(query="?shoe=8,K,8,7,3,Q")
async def after_a_split(ui):
    await play(ui, "deal", "split")


@check(critical=True, query="?shoe=K,9,Q,8,10,10,8,8,9,10,9,9")
async def wins_pushes_and_loses(ui):
    """The second dealer card stays hidden until Stand; a higher hand wins, an equal one pushes, a lower one loses."""
    await play(ui, "deal")
    await dealer(ui).equals("9 hidden")
    await ui.number("dealer-total").equals(9)
    await ui.number("balance").equals(90)
    await play(ui, "stand")
    await dealer(ui).equals("9 8")
    await settled(ui, ["win"], 110)
    await play(ui, "deal", "stand")
    await settled(ui, ["push"], 110)
    await play(ui, "deal", "stand")
    await settled(ui, ["lose"], 100)


@check(critical=True, query="?shoe=A,10,A,8,5,K,4")
async def aces_shrink_as_needed(ui):
    """A, A, 5, K, 4 counts 12, 17, 17 and 21, where the hand ends as a plain win."""
    await play(ui, "deal")
    for total in (12, 17, 17):
        await ui.number("total").equals(total)
        await play(ui, "hit")
    await settled(ui, ["win"], 110)


@check(critical=True, query="?shoe=10,A,8,6,5,4,A,9")
async def the_dealer_draws_on_soft_17(ui):
    """The dealer draws on A, 6 and stops on a hard 17 that holds aces."""
    await play(ui, "deal", "stand")
    await dealer(ui).equals("A 6 5 4 A")
    await ui.number("dealer-total").equals(17)
    await settled(ui, ["win"], 110)


@check(query="?shoe=A,5,K,6,10")
async def blackjack_pays_three_to_two(ui):
    """Blackjack on a bet of 5 wins 7.5 at once, and the dealer does not draw."""
    await ui.fill("bet", 5)
    await play(ui, "deal")
    await settled(ui, ["blackjack"], 107.5)
    await dealer(ui).equals("5 6")


@check(query="?shoe=5,K,6,A,A,A,Q,J")
async def dealer_blackjack_ends_the_round(ui):
    """The dealer's blackjack wins before the player acts, and pushes against another."""
    await play(ui, "deal")
    await settled(ui, ["lose"], 90)
    await play(ui, "deal")
    await settled(ui, ["push"], 90)


@check(query="?shoe=10,6,6,10,K,K")
async def a_bust_loses_without_a_draw(ui):
    """A hand over 21 loses, and the dealer only turns the card over."""
    await play(ui, "deal", "hit")
    await settled(ui, ["lose"], 90)
    await dealer(ui).equals("6 10")


@check(query="?shoe=4,6,5,10,2,K,10,10,9,8")
async def double_takes_one_card(ui):
    """Double stakes twice the bet for one card, and the next round is back at the single bet."""
    await play(ui, "deal", "double")
    await cards(ui).equals("4 5 2")
    await settled(ui, ["win"], 120)
    await play(ui, "deal")
    await ui.number("balance").equals(110)


@check(query="?shoe=K,10,10,7,Q,2,5,8")
async def split_hands_are_played_in_turn(ui):
    """K and 10 split, but only once; one hand busts and the other doubles and wins."""
    await play(ui, "deal", "split")
    await ui.enabled("split").is_false()
    await play(ui, "hit", "double")
    await cards(ui, 0).equals("K Q 5")
    await cards(ui, 1).equals("10 2 8")
    await settled(ui, ["lose", "win"], 110)


@check(query="?shoe=A,10,A,9,K,5")
async def split_aces_get_one_card(ui):
    """Split aces end by themselves, and their 21 pays 1 to 1."""
    await play(ui, "deal", "split")
    await ui.numbers("total").equals([21, 16])
    await settled(ui, ["win", "lose"], 100)


@check(query="?shoe=8,10,8,7")
async def stakes_need_chips(ui):
    """Bad bets deal nothing, and without the chips neither button nor key doubles or splits."""
    for bet in ["101", "0", "2.5"]:
        await ui.fill("bet", bet)
        await ui.click_if_visible("deal")
        await ui.number("balance").equals(100)
    await ui.fill("bet", 60)
    await play(ui, "deal")
    await ui.enabled("double").is_false()
    await ui.press("d", "p")
    await cards(ui).equals("8 8")
    await ui.number("balance").equals(40)


@check(query="?shoe=2,10,3,7,4,10")
async def plays_by_keyboard(ui):
    """H hits and S stands; P needs a pair, D needs two cards, and no key acts after the round."""
    await play(ui, "deal")
    await ui.press("p", "h", "d", "h", "s", "s", "h")
    await cards(ui).equals("2 3 4 10")
    await settled(ui, ["win"], 110)
