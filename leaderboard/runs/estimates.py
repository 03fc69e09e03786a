"""What a run is likely to cost."""

import math
from dataclasses import dataclass
from statistics import mean, quantiles
from typing import NamedTuple

from leaderboard.runs.models import Call
from scoring.provider.billing import FRAMING_TOKENS, IMAGE_TOKENS, lacks_price
from scoring.provider.catalogue import Listing
from scoring.provider.prices import dollars
from scoring.provider.questions import Question, output_cap

FEWEST_PAST_CALLS = 4
MOST_PAST_CALLS = 200
MARGIN = 0.25
CAP_FACTOR = 2
BYTES_PER_TOKEN = 4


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
    max_tokens: int | None = None

    @property
    def name(self) -> str:
        return self.model + (f"@{self.effort}" if self.effort else "")


@dataclass(frozen=True)
class EstimateLine:
    demand: Demand
    listing: Listing
    calls: int
    output_cap: int
    from_past: bool
    cost: Range | None = None
    worst_call: float = 0

    @property
    def basis(self) -> str:
        return "past calls" if self.from_past else "typical use"

    @property
    def unpriced(self) -> bool:
        return lacks_price(self.demand.model, self.listing)

    @property
    def cost_text(self) -> str:
        if self.cost:
            return f"{dollars(self.cost.low)} to {dollars(self.cost.high)}"
        return "no price" if self.unpriced else "free"


@dataclass(frozen=True)
class CostEstimate:
    lines: list[EstimateLine]
    headings = ("Model", "To", "Calls", "Output cap", "Cost", "Tokens from")

    def rows(self) -> list[list[str]]:
        """Under `headings`. The suite is named only where there are several."""
        several = len({line.demand.suite for line in self.lines}) > 1
        rows = []
        for line in self.lines:
            demand = line.demand
            work = f"{demand.purpose} {demand.suite}" if several else str(demand.purpose)
            rows.append([demand.name, work, f"{line.calls:,}", f"{line.output_cap:,}", line.cost_text, line.basis])
        return rows

    @property
    def low(self) -> float:
        return sum(line.cost.low for line in self.lines if line.cost)

    @property
    def worst_call(self) -> float:
        return max((line.worst_call for line in self.lines), default=0)

    @property
    def high(self) -> float:
        """It allows for one call that runs to its output cap, so that the smallest run can reserve its calls."""
        total = sum(line.cost.high for line in self.lines if line.cost) + self.worst_call
        return math.ceil(100 * total) / 100

    @property
    def unpriced(self) -> list[str]:
        return sorted({line.demand.model for line in self.lines if line.unpriced})

    @property
    def default_cap(self) -> float | None:
        """None when nothing has a price."""
        return CAP_FACTOR * self.high if any(line.cost for line in self.lines) else None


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


def line_for(demand: Demand, calls: int, listing: Listing) -> EstimateLine:
    past = past_tokens(demand)
    prompt, completion = past or (demand.prompt_tokens, demand.completion_tokens)
    cap = output_cap(Question(demand.model, "", "", effort=demand.effort, max_tokens=demand.max_tokens), listing)
    if not (price := listing.price):
        return EstimateLine(demand, listing, calls, cap, bool(past))
    low = price.of(prompt.low, min(completion.low, cap), demand.images)
    high = price.of(prompt.high, min(completion.high, cap), demand.images)
    # A reservation counts each byte of the prompt as a token.
    prompt_bytes = BYTES_PER_TOKEN * max(prompt.high, demand.prompt_tokens.high)
    worst = price.of(prompt_bytes + FRAMING_TOKENS + IMAGE_TOKENS * demand.images, cap, demand.images)
    return EstimateLine(demand, listing, calls, cap, bool(past), Range(calls * low, calls * high), worst)
