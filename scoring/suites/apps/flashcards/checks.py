from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against

KEYS = {"again": "1", "hard": "2", "good": "3", "easy": "4"}
DECK = {"gato": "cat", "perro": "dog", "pájaro": "bird", "pez": "fish", "caballo": "horse"}
EASE_CHANGES = {"again": -20, "hard": -15, "good": 0, "easy": 15}


async def study(ui, *grades):
    for grade in grades:
        await ui.press("Space", KEYS[grade])


async def offers(ui, **intervals):
    await ui.press("Space")
    for grade, days in intervals.items():
        await ui.number(hook("grade", grade=grade) / "interval").equals(days)


async def come_back(ui, **span):
    await ui.jump(**span)
    await ui.reload()


async def shows(ui, word, left):
    await ui.text("word").equals(word)
    await ui.number("left").equals(left)


@dataclass
class Card:
    word: str
    interval: int = 0
    ease: int = 250  # In hundredths, which keeps rounding up exact.
    due: int | None = None
    started: int | None = None
    turn: int = 0

    def intervals(self):
        good = Fraction(self.interval * self.ease, 100)
        grown = [0, ceil(self.interval * Fraction("1.2")), ceil(good), ceil(good * Fraction("1.3"))]
        return dict(zip(KEYS, grown if self.interval else [0, 1, 1, 4], strict=True))


class Course(Rules):
    """The brief's rules. Steps are grades, "undo" straight after one, and numbers of days to stay away."""

    def __init__(self):
        self.cards, self.today, self.before_last_grade = [Card(word) for word in DECK], 0, None

    def queue(self):
        due = [card for card in self.cards if card.due is not None and card.due <= self.today]
        failed = [card for card in due if card.due == self.today and not card.interval]
        reviews = sorted((card for card in due if card not in failed), key=lambda card: card.due)
        allowance = 3 - sum(card.started == self.today for card in self.cards)
        new = [card for card in self.cards if card.due is None][:allowance]
        return reviews + new + sorted(failed, key=lambda card: card.turn)

    def steps(self, random):
        while True:
            for _ in range(random.randint(3, 6)):
                if self.queue():
                    yield random.choice(["again", *KEYS])
                    yield from random.choice([[], [], [], ["undo"]])
            yield random.choice("1124")

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        if step.isdigit():
            await come_back(ui, days=int(step))
            self.today, self.before_last_grade = self.today + int(step), None
        elif step == "undo" and self.before_last_grade:
            await ui.click("undo")
            self.cards, self.before_last_grade = self.before_last_grade, None
        elif step in KEYS and self.queue():
            await self.grade(ui, self.queue()[0], step)

    async def grade(self, ui, card, grade):
        await offers(ui, **card.intervals())
        await ui.text("answer").equals(DECK[card.word])
        await ui.click(hook("grade", grade=grade))
        self.before_last_grade = deepcopy(self.cards)
        card.interval = card.intervals()[grade]
        card.ease = max(card.ease + EASE_CHANGES[grade], 130)
        card.started = self.today if card.due is None else card.started
        card.due, card.turn = self.today + card.interval, max(other.turn for other in self.cards) + 1

    async def expect_shown(self, ui):
        if queue := self.queue():
            await shows(ui, queue[0].word, len(queue))
        else:
            await ui.number("left").equals(0)
            days = min(1 if card.due is None else card.due - self.today for card in self.cards)
            await ui.number("next-study").equals(days)


@scene
async def revealed(ui):
    await study(ui, "good")
    await ui.press("Space")


@check(critical=True)
async def reveal_comes_before_grading(ui):
    """A card cannot be graded unseen, and the keys still work after the buttons were clicked."""
    await ui.press("3")
    await ui.click_if_visible(hook("grade", grade="good"))
    await shows(ui, "gato", 3)
    await ui.text("answer").equals("")
    await ui.click("reveal")
    await ui.text("answer").equals("cat")
    await ui.click(hook("grade", grade="good"))
    await ui.text("answer").equals("")
    await ui.press("Space")
    await ui.text("answer").equals("dog")
    await ui.press("3")
    await shows(ui, "pájaro", 1)


@check(critical=True, query="?cards=1")
async def intervals_grow(ui):
    """Good answers give 1, 3 and 8 days, and the card is not due a day sooner."""
    for days in [1, 3]:
        await study(ui, "good")
        await ui.number("next-study").equals(days)
        await come_back(ui, days=days)
    await study(ui, "good")
    await come_back(ui, days=7)
    await ui.number("left").equals(0)
    await ui.number("next-study").equals(1)


@check(query="?cards=1")
async def grades_change_the_ease(ui):
    """Easy raises the ease and Hard lowers it, each after the interval is set."""
    await study(ui, "easy")
    await come_back(ui, days=4)
    await offers(ui, again=0, hard=5, good=11, easy=14)
    await ui.press(KEYS["hard"])
    await come_back(ui, days=5)
    await offers(ui, hard=6, good=13, easy=17)


@check(query="?cards=1")
async def ease_has_a_floor(ui):
    """After seven failures the ease is 1.3, not 1.1."""
    await study(ui, *["again"] * 7, "easy")
    await come_back(ui, days=4)
    await offers(ui, good=6, easy=8)


@check(critical=True)
async def failed_cards_go_to_the_back(ui):
    """Failed cards return in the order of their last failure, even after a reload."""
    await study(ui, "again", "again")
    await shows(ui, "pájaro", 3)
    await study(ui, "good", "again")
    await ui.reload()
    await shows(ui, "perro", 2)


@check
async def three_new_cards_a_day(ui):
    """A reload gives no more new cards; the next day does, after the reviews."""
    await study(ui, "easy", "easy", "good")
    await ui.reload()
    await ui.number("left").equals(0)
    await come_back(ui, days=1)
    await shows(ui, "pájaro", 3)


@check
async def new_cards_are_something_to_study(ui):
    """With reviews four days away, the waiting new cards make tomorrow the next study day."""
    await study(ui, "easy", "easy", "easy")
    await ui.number("next-study").equals(1)


@check(query="?cards=1", now="2025-06-10T23:00:00", timezone="America/Denver")
async def the_day_turns_at_four(ui):
    """An open page keeps the old day past midnight, and starts the new one at 04:00 local time."""
    await study(ui, "good")
    await come_back(ui, hours=4, minutes=58)
    await ui.number("left").equals(0)
    await ui.jump(minutes=3)
    await ui.advance(seconds=61)
    await shows(ui, "gato", 1)


@check(query="?cards=3")
async def most_overdue_first(ui):
    """After a long break the card that fell due first leads."""
    await study(ui, "easy", "good", "hard")
    await come_back(ui, days=10)
    await shows(ui, "perro", 3)
    await study(ui, "good")
    await shows(ui, "pájaro", 2)


@check(query="?cards=1")
async def late_cards_count_from_today(ui):
    """A late review is scheduled from the day on which it is done."""
    await study(ui, "good")
    await come_back(ui, days=20)
    await study(ui, "good")
    await ui.number("next-study").equals(3)


@check(query="?cards=2")
async def undo_restores_everything(ui):
    """Undo brings the card back unrevealed, with its old ease, and goes back one grade only."""
    await study(ui, "easy", "easy")
    await come_back(ui, days=4)
    await study(ui, "again")
    await ui.click("undo")
    await shows(ui, "gato", 2)
    await ui.text("answer").equals("")
    await offers(ui, good=11)
    await ui.press(KEYS["good"])
    await study(ui, "good")
    for _ in range(2):
        await ui.click_if_visible("undo")
        await shows(ui, "perro", 1)


@check(critical=True)
async def a_long_course_follows_the_rules(ui):
    """Through 20 grades, undos and breaks with the whole deck, the queue and every interval follow the rules."""
    await play_against(ui, Course, steps=20)
