"""D: a vision panel compares two screenshots of one task, in both orders."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, Literal, NamedTuple

from django.conf import settings
from pydantic import BaseModel

from scoring.concurrency import together
from scoring.hashing import digest
from scoring.judges.verdicts import JudgeClient
from scoring.methods.base import WORDS_EARN_NOTHING
from scoring.models import Measurement
from scoring.provider.providers import published_name

PROMPT_ID = "design-judge-v1"
OPPONENTS = 3
SEED = 1
TIE = 0.5
POINTS_OF_FIRST = {"first": 1.0, "tie": TIE, "second": 0.0}
SYSTEM = f"""You judge visual design. You get a product brief and screenshots of two solutions to it, in the same state.

Say in one sentence how they differ, then choose the better designed: the one with the clearer hierarchy, more legible \
text, more even spacing and more fitting colour. Behaviour is tested elsewhere, and the order means nothing. Choose \
tie only if neither is better.

{WORDS_EARN_NOTHING}"""


class DesignVerdict(BaseModel):
    reason: str
    better: Literal["first", "second", "tie"]


class PairVerdicts(NamedTuple):
    """One judge's two verdicts on a pair: with our picture `ahead` of the other, and `behind` it."""

    ahead: Measurement
    behind: Measurement

    @property
    def consistent(self) -> bool:
        return POINTS_OF_FIRST[self.ahead.data["better"]] + POINTS_OF_FIRST[self.behind.data["better"]] == 1

    @property
    def points(self) -> float:
        """A verdict that changes with the order is a tie."""
        return POINTS_OF_FIRST[self.ahead.data["better"]] if self.consistent else TIE


def describe_panel(judges: Sequence[str] = ()) -> dict[str, Any]:
    judges = sorted(judges or settings.PANEL)
    prompt = {"prompt_id": PROMPT_ID, "prompt": SYSTEM}
    return {
        "provider": published_name(*judges),
        "judges": judges,
        "opponents": OPPONENTS,
        "seed": SEED,
    } | prompt


def choose_opponents(own: str, others: Iterable[str]) -> list[str]:
    """A seeded draw among pictures' hashes. A pair has one lot from both sides, so its verdicts are often shared."""
    return sorted(set(others), key=lambda other: digest([SEED, *sorted([own, other])]))[:OPPONENTS]


def share_of_wins(comparisons: Sequence[PairVerdicts], twins: int) -> float:
    """`twins` counts the comparisons against an identical picture, which tie without a verdict."""
    return fmean([*(pair.points for pair in comparisons), *[TIE] * twins])


async def compare(judge_client: JudgeClient, judge: str, brief: str, own: bytes, other: bytes) -> PairVerdicts:
    orders = (own, other), (other, own)
    prompt = f"The brief:\n\n{brief}"
    return PairVerdicts(
        *await together(*(judge_client.verdict(judge, SYSTEM, prompt, pair, DesignVerdict) for pair in orders))
    )
