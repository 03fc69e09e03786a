import re

from scoring.browser.boards import walk_the_edges
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

DECK = "?deck=sun,moon,star,leaf,sun,moon,star,leaf"
WORDS = ["sun", "moon", "star", "leaf", "fish", "bell", "key", "boat"]
LONG_DECK = ["sun", "moon", "star", "leaf", "fish", "star", "bell", "sun", "moon", "bell", "leaf", "fish"]


def card(index):
    return hook("card", index=index)


def having(ui, state):
    return ui.attrs(hook("card", state=state), "data-index").map(lambda indexes: sorted(map(int, indexes)))


async def flip(ui, *indexes):
    for index in indexes:
        await ui.advance(200)
        await ui.click(card(index))


async def miss(ui, first, second):
    await flip(ui, first, second)
    await ui.advance(1100)


async def scores(ui, first, second):
    await ui.number("score-1").equals(first)
    await ui.number("score-2").equals(second)


class Game(Rules):
    """Steps are the cards' indexes and "new-game". Each takes 300 ms, so three fall within a miss's wait."""

    def __init__(self):
        self.up, self.matched, self.seen = [], set(), set()
        self.scores, self.player, self.streak, self.attempts, self.wait = [0, 0], 0, 0, 0, 0

    def partner(self, index):
        return next(other for other, word in enumerate(LONG_DECK) if word == LONG_DECK[index] and other != index)

    def turn_up(self, index):
        self.up.append(index)
        self.seen.add(index)
        if len(self.up) < 2:
            return
        self.attempts += 1
        partner = self.partner(self.up[0])
        if index == partner:
            self.matched, self.up, self.streak = self.matched.union(self.up), [], self.streak + 1
            self.scores[self.player] += self.streak
        else:
            self.scores[self.player] = max(0, self.scores[self.player] - (partner in self.seen))
            self.wait = 1000

    def steps(self, random):
        while True:
            if len(self.matched) == len(LONG_DECK):
                yield from ["0", "new-game"]
            elif len(self.up) == 1 and random.random() < 0.55:
                yield str(self.partner(self.up[0]))
            else:
                unmatched = [index for index in range(len(LONG_DECK)) if index not in self.matched]
                yield str(random.choice([*unmatched, random.randrange(len(LONG_DECK))]))

    async def open(self, ui):
        await ui.goto("?deck=" + ",".join(LONG_DECK))

    async def take(self, ui, step):
        if step == "new-game":
            await ui.click(step)
            self.__init__()
        else:
            await ui.click(card(step))
            if not self.wait and int(step) not in {*self.up, *self.matched}:
                self.turn_up(int(step))
        await ui.advance(300)
        if 0 < self.wait <= 300:
            self.up, self.player, self.streak = [], 1 - self.player, 0
        self.wait = max(0, self.wait - 300)

    async def expect_shown(self, ui):
        await having(ui, "up").equals(sorted(self.up))
        await having(ui, "matched").equals(sorted(self.matched))
        await scores(ui, *self.scores)
        await ui.number("attempts").equals(self.attempts)
        first, second = self.scores
        ending = "Draw" if first == second else f"Player {1 + (second > first)} wins"
        await ui.text("status").equals(
            ending if len(self.matched) == len(LONG_DECK) else f"Player {self.player + 1} to play"
        )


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
    """Different cards stay up for 1000 ms, and only then are they hidden again and does the turn pass."""
    await flip(ui, 0, 1)
    await ui.advance(900)
    await having(ui, "up").equals([0, 1])
    await ui.text("status").equals("Player 1 to play")
    await ui.advance(200)
    await having(ui, "up").equals([])
    await ui.text("status").equals("Player 2 to play")
    await ui.advance(1000)
    await ui.text(card(0)).map(str.lower).lacks("sun")
    await ui.name(card(0)).map(str.lower).lacks("sun")


@check(critical=True, query=DECK)
async def input_is_locked_during_the_wait(ui):
    """Clicks and Enter during the wait turn nothing, now or later, and leave the wait as it was."""
    await flip(ui, 0, 1)
    await ui.advance(400)
    await flip(ui, 4)
    await ui.press("Enter")
    await having(ui, "up").equals([0, 1])
    await ui.advance(500)
    await ui.count(hook("card", state="down")).equals(8)
    await ui.number("attempts").equals(1)


@check(query=DECK)
async def a_match_keeps_the_turn(ui):
    """Pairs in a row score 1, 2 and 3 without a wait, and matched cards keep their words and ignore clicks."""
    await flip(ui, 0, 4, 0, 1, 5, 2, 6)
    await having(ui, "matched").equals([0, 1, 2, 4, 5, 6])
    await scores(ui, 6, 0)
    await ui.number("attempts").equals(3)
    await ui.text(card(0)).matches("sun")
    await flip(ui, 3, 7)
    await ui.text("status").equals("Player 1 wins")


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
    """A new game during the wait is playable at once, and neither the old wait nor the cards seen then touch it."""
    await flip(ui, 2, 6, 0, 1)
    await ui.click("new-game")
    await flip(ui, 0)
    await ui.advance(1500)
    await having(ui, "up").equals([0])
    await ui.text("status").equals("Player 1 to play")
    await flip(ui, 4)
    await scores(ui, 1, 0)
    await ui.number("attempts").equals(1)
    await flip(ui, 5, 3)
    await scores(ui, 1, 0)


@check(query=DECK)
async def plays_by_keyboard(ui):
    """Arrows move through the grid, over matched cards too, and stop at its edges; Enter turns cards."""
    await ui.tab_to("card")
    await walk_the_edges(ui, lambda row, col: card(4 * row + col), 2, 4)
    ui.settle_ms = 200
    await ui.press("Enter", "ArrowDown", "Enter", "ArrowUp", "ArrowRight", "Enter")
    await having(ui, "matched").equals([0, 4])
    await having(ui, "up").equals([1])
    await ui.focused(card(1)).is_true()


@check
async def deals_eight_shuffled_pairs(ui):
    """Sixteen cards lie in four columns, with each word twice, and the next game has another order."""
    await ui.count(hook("card", state="down")).equals(16)
    boxes = [await ui.box(card(index)) for index in range(16)]
    for index, box in enumerate(boxes):
        place = (boxes[index % 4].center.x, boxes[index - index % 4].center.y)
        expect(box.center, f"the centre of card {index}").near(place, box.width / 4)
    expect(boxes[4].center.y, "the middle of the second row").above(boxes[0].bottom)

    async def words(count):
        found = []
        for index in range(count):
            await flip(ui, index)
            found += re.findall("|".join(WORDS), (await ui.text(card(index))).lower())[:1]
            await ui.advance(1100 * (index % 2))
        return found

    first = await words(16)
    expect(first, "the words on the cards").same_items(WORDS * 2)
    await ui.click("new-game")
    expect(await words(6), "the first six words of the next game").differs_from(first[:6])


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 70 clicks, some during a wait, the cards, scores, attempts and turns follow the rules."""
    await play_against(ui, Game, steps=70)
