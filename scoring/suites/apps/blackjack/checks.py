from dataclasses import dataclass
from random import Random

from scoring.browser.boards import expect_different_looks
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
# Rich in aces and 8s, for soft hands and splits.
SHOE = Random(1).choices([*RANKS, "A", "A", "8", "8"], k=200)
KEYS = {"h": "hit", "s": "stand", "d": "double", "p": "split"}
PAYS = {"blackjack": 2.5, "win": 2, "push": 1, "lose": 0}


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


def hard_total(ranks):
    return sum(min(RANKS.index(rank) + 1, 10) for rank in ranks)


def total_of(ranks):
    return hard_total(ranks) + 10 * ("A" in ranks and hard_total(ranks) <= 11)


@dataclass
class Hand:
    ranks: list
    stake: int
    ended: bool = False
    result: str = ""


class Game(Rules):
    """Steps are keys, the buttons' hooks, and "deal BET", which sets the bet first."""

    def __init__(self):
        self.shoe, self.balance, self.bet, self.hands, self.dealer = iter(SHOE), 100, 10, [], []

    @property
    def hand(self):
        return next((hand for hand in self.hands if not hand.ended and total_of(hand.ranks) < 21), None)

    def allowed(self):
        if not self.hand:
            return ["deal"]
        first, *rest = self.hand.ranks
        doubles = len(rest) == 1 and self.balance >= self.hand.stake
        splits = doubles and len(self.hands) == 1 and hard_total([first]) == hard_total(rest)
        return ["hit", "stand", *["double"] * doubles, *["split"] * splits]

    def act(self, action):
        hand = self.hand
        if action in ("deal", "double", "split"):
            self.balance -= self.bet
        if action == "deal":
            dealt = [next(self.shoe) for _ in range(4)]
            self.dealer = dealt[1::2]
            self.hands = [Hand(dealt[::2], self.bet, ended=total_of(self.dealer) == 21)]
        elif action == "split":
            self.hands = [Hand([rank, next(self.shoe)], self.bet, ended=rank == "A") for rank in hand.ranks]
        else:
            if action != "stand":
                hand.ranks.append(next(self.shoe))
            hand.stake += self.bet * (action == "double")
            hand.ended = action != "hit"
        if not self.hand:
            self.pay(blackjack=action == "deal" and total_of(self.hands[0].ranks) == 21)

    def pay(self, blackjack):
        if not blackjack and any(total_of(hand.ranks) <= 21 for hand in self.hands):
            while total_of(self.dealer) < 17 or ("A" in self.dealer and hard_total(self.dealer) == 7):
                self.dealer.append(next(self.shoe))
        house = total_of(self.dealer)
        for hand in self.hands:
            own = total_of(hand.ranks)
            if own > 21 or own < house <= 21:
                hand.result = "lose"
            else:
                hand.result = "push" if own == house else "blackjack" if blackjack else "win"
            self.balance += hand.stake * PAYS[hand.result]

    def steps(self, random):
        while True:
            if "split" in self.allowed():
                yield "p"
            elif self.hand:
                yield random.choice([*KEYS, *self.allowed()])
            else:
                yield random.choice(["deal", "deal", "deal 3", "deal 7", random.choice(list(KEYS))])

    async def open(self, ui):
        await ui.goto("?shoe=" + ",".join(SHOE))

    async def take(self, ui, step):
        name, _, bet = step.partition(" ")
        action = KEYS.get(name, name)
        # Rounds are dealt only while there are chips to double, since a page may lower a bet that is too high.
        applies = action in self.allowed() and (action != "deal" or self.balance >= 20)
        if bet and applies:
            self.bet = int(bet)
            await ui.fill("bet", bet)
        if name in KEYS:
            await ui.press(name)
        elif applies:
            await ui.click(name)
        if applies:
            self.act(action)

    async def expect_shown(self, ui):
        face_up = self.dealer[:1] if self.hand else self.dealer
        await ui.number("balance").equals(self.balance)
        enabled = [button for button in ["deal", *KEYS.values()] if await ui.enabled(button)]
        expect(enabled, "the enabled buttons").equals(self.allowed())
        if not self.hands:
            return
        await dealer(ui).equals(" ".join([*face_up, "hidden"] if self.hand else face_up))
        await ui.number("dealer-total").equals(total_of(face_up))
        await ui.numbers("total").equals([total_of(hand.ranks) for hand in self.hands])
        for index, hand in enumerate(self.hands):
            await cards(ui, index).equals(" ".join(hand.ranks))
        if not self.hand:
            await ui.attrs("hand", "data-result").equals([hand.result for hand in self.hands])


@scene(query="?shoe=8,K,8,7,3,Q")
async def after_a_split(ui):
    await play(ui, "deal", "split")


@check(critical=True, query="?shoe=K,9,Q,8,10,10,8,8,9,10,9,9")
async def wins_pushes_and_loses(ui):
    """The second dealer card stays hidden until Stand; a higher hand wins, an equal one pushes, a lower one loses."""
    await play(ui, "deal")
    await dealer(ui).equals("9 hidden")
    await ui.text(hook("dealer-card")[1]).lacks("8")
    faces = {"king": hook("card")[0], "queen": hook("card")[1], "face-down card": hook("dealer-card")[1]}
    await expect_different_looks(ui, faces)
    await ui.number("dealer-total").equals(9)
    await ui.number("balance").equals(90)
    await play(ui, "stand")
    await dealer(ui).equals("9 8")
    await settled(ui, ["win"], 110)
    await play(ui, "deal", "stand")
    await settled(ui, ["push"], 110)
    await play(ui, "deal", "stand")
    await ui.advance(10_000)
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


@check(query="?shoe=8,10,8,7,5,5,5,5")
async def stakes_need_chips(ui):
    """Bad bets deal nothing, the whole balance may be bet, and without the chips neither button nor key doubles or splits."""
    for bet in ["101", "0", "-5", "2.5", ""]:
        await ui.fill("bet", bet)
        await ui.click_if_visible("deal")
        await ui.number("balance").equals(100)
        await ui.count("card").equals(0)
    await ui.fill("bet", 60)
    await play(ui, "deal")
    await ui.enabled("double").is_false()
    await ui.press("d", "p")
    await cards(ui).equals("8 8")
    await ui.number("balance").equals(40)
    await ui.enabled("split").is_false()
    await play(ui, "stand")
    await ui.fill("bet", 40)
    await play(ui, "deal")
    await ui.number("balance").equals(0)


@check(query="?shoe=2,10,3,7,4,10")
async def plays_by_keyboard(ui):
    """H hits and S stands; P needs a pair, D needs two cards, and no key acts after the round."""
    await play(ui, "deal")
    await ui.press("p", "h", "d", "h", "s", "s", "h")
    await cards(ui).equals("2 3 4 10")
    await settled(ui, ["win"], 110)


@check
async def the_shoe_is_shuffled_and_endless(ui):
    """Fourteen rounds take more than a pack, and another visit brings other cards."""
    visits = []
    for rounds in 14, 2:
        await ui.fill("bet", 1)
        dealt = []
        for _ in range(rounds):
            await play(ui, "deal")
            await ui.press("s")
            dealt += [*await ui.attrs("card", "data-rank"), *await ui.attrs("dealer-card", "data-rank")]
        expect(len(dealt), f"the cards dealt in {rounds} rounds").at_least(4 * rounds)
        expect(set(dealt) - set(RANKS), "cards without a rank").is_false()
        visits.append(dealt)
        await ui.reload(clear_storage=True)
    expect(visits[1][:8], "the first cards of another visit").differs_from(visits[0][:8])


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 60 clicks and keys, the cards, totals, results, balance and enabled buttons follow the rules."""
    await play_against(ui, Game, steps=60)
