"""Who judges a suite on this site."""

from collections.abc import Iterable

from django.conf import settings

from scoring.provider.providers import is_configured
from scoring.suite import Suite

BUILTIN, MOCK = "builtin", "mock"
LABELS = {BUILTIN: "Built-in judge", MOCK: "Development Mock Score"}


class NoJudge(Exception):
    def __str__(self) -> str:
        return "No judge is configured, so nothing can be scored. The operator needs to set OPENROUTER_API_KEY."


def judge_label(judge: str) -> str:
    return LABELS.get(judge, judge)


def is_free(judges: Iterable[str]) -> bool:
    """Whether they judge on this machine, without a provider."""
    return set(judges) <= LABELS.keys()


def free_judge(suite: Suite) -> str:
    if settings.PRODUCTION:
        raise NoJudge
    return MOCK


def judges_for(suite: Suite, *, free: bool = False) -> list[str]:
    """Raises NoJudge. With `free`, it is never a judge that costs money."""
    chosen = sorted(settings.PANEL) if suite.scorer.has_panel else [settings.JUDGE]
    if free or is_free(chosen) or not is_configured(*chosen):
        return [free_judge(suite)]
    return chosen
