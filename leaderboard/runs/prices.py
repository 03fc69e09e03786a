"""What calls may cost: the worst case that the budget reserves, and the range that an estimate shows."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import mean, quantiles
from typing import NamedTuple

from leaderboard.runs.models import Call
from scoring.provider.billing import FRAMING_TOKENS, IMAGE_TOKENS
from scoring.provider.catalogue import Listing
from scoring.provider.prices import dollars
from scoring.provider.questions import OUTPUT_CAP

FEWEST_PAST_CALLS, MOST_PAST_CALLS = 4, 200
MARGIN = 0.25
CAP_FACTOR = 2


class Range(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Demand:
    """One kind of call, with the tokens to expect of a model that has no past here."""

    purpose: str
    suite: str
    model: str
    prompt_tokens: Range
    completion_tokens: Range
    effort: str = ""
    images: int = 0
    max_tokens: int = OUTPUT_CAP

    @property
    def name(self) -> str:
        return self.model + (f"@{self.effort}" if self.effort else "")


@dataclass(frozen=True)
class Line:
    demand: Demand
    calls: int
    cost: Range | None
    worst_call: float
    from_past: bool

    @property
    def basis(self) -> str:
        return "past calls" if self.from_past else "typical use"

    @property
    def cost_text(self) -> str:
        return f"{dollars(self.cost.low)} to {dollars(self.cost.high)}" if self.cost else "no price"


@dataclass(frozen=True)
class Estimate:
    lines: list[Line]

    @property
    def low(self) -> float:
        return sum(line.cost.low for line in self.lines if line.cost)

    @property
    def worst_call(self) -> float:
        return max((line.worst_call for line in self.lines), default=0)

    @property
    def high(self) -> float:
        """It allows for one call that runs to its output cap, so that the smallest run can reserve its calls."""
        return math.ceil(100 * (sum(line.cost.high for line in self.lines if line.cost) + self.worst_call)) / 100

    @property
    def unpriced(self) -> list[str]:
        return sorted({line.demand.model for line in self.lines if not line.cost})

    @property
    def default_cap(self) -> float | None:
        return None if self.unpriced and not self.high else CAP_FACTOR * self.high


def spread(tokens: tuple[int, ...]) -> Range:
    deciles = quantiles(tokens, n=10, method="inclusive")
    return Range(mean(tokens) * (1 - MARGIN), max(deciles[-1], mean(tokens) * (1 + MARGIN)))


def past_tokens(demand: Demand) -> tuple[Range, Range] | None:
    calls = Call.objects.filter(model=demand.model, suite=demand.suite, purpose=demand.purpose, effort=demand.effort)
    counted = calls.filter(prompt_tokens__isnull=False, completion_tokens__isnull=False).order_by("-sent_at")
    rows = list(counted.values_list("prompt_tokens", "completion_tokens")[:MOST_PAST_CALLS])
    if len(rows) < FEWEST_PAST_CALLS:
        return None
    prompts, completions = zip(*rows, strict=True)
    return spread(prompts), spread(completions)


def line_for(demand: Demand, calls: int, listing: Listing) -> Line:
    past = past_tokens(demand)
    prompt, completion = past or (demand.prompt_tokens, demand.completion_tokens)
    cap = min(demand.max_tokens, listing.max_output or OUTPUT_CAP)
    low, high = (
        listing.price and listing.price.of(prompt[end], min(completion[end], cap), demand.images) for end in (0, 1)
    )
    longest_prompt = 4 * max(prompt.high, demand.prompt_tokens.high) + FRAMING_TOKENS + IMAGE_TOKENS * demand.images
    worst = (listing.price and listing.price.of(longest_prompt, cap, demand.images)) or 0
    cost = None if low is None or high is None else Range(calls * low, calls * high)
    return Line(demand, calls, cost, worst, bool(past))


def estimate(demands: Counter[Demand], listings: dict[str, Listing]) -> Estimate:
    ordered = sorted(demands, key=lambda demand: demand.purpose)
    return Estimate([line_for(one, demands[one], listings.get(one.model) or Listing(one.model)) for one in ordered])
