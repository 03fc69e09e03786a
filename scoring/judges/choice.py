"""Who judges a suite on this site."""

from collections.abc import Iterable

from django.conf import settings

from scoring.builtin import weights
from scoring.builtin.heads import head_for
from scoring.provider.providers import is_configured
from scoring.suite import Suite

BUILTIN, MOCK = "builtin", "mock"
LABELS = {BUILTIN: "Built-in judge", MOCK: "Development Mock Score"}


class NoJudge(Exception):
    def __str__(self) -> str:
        return "No judge is configured, so nothing can be scored. The operator needs to choose one."


def judge_label(judge: str) -> str:
    return LABELS.get(judge, judge)


def is_free(judges: Iterable[str]) -> bool:
    """Whether they judge on this machine, without a provider."""
    return set(judges) <= LABELS.keys()


def wanted_for(suite: Suite, *, free: bool = False) -> list[str]:
    """Whom the settings ask for. Production never falls back on a judge that was not chosen."""
    chosen = sorted(settings.PANEL) if suite.scorer.has_panel else [settings.JUDGE]
    if is_free(chosen) or (is_configured(*chosen) and not free):
        return chosen
    return [] if settings.PRODUCTION else [BUILTIN]


def builtin_obstacle(suite: Suite) -> str:
    """Why the built-in judge cannot score the suite here, in words fit for visitors."""
    if not head_for(suite):
        return "The built-in judge has not been fitted for this suite."
    try:
        weights.find()
    except weights.NoWeights:
        return "The built-in judge's weights could not be had on this machine."
    return ""


def site_judges(suite: Suite, *, free: bool = False) -> list[str]:
    """Nobody, where production has no judge that can work. With `free`, never a judge that costs money."""
    judges = wanted_for(suite, free=free)
    if judges == [MOCK] or (judges == [BUILTIN] and builtin_obstacle(suite)):
        return [] if settings.PRODUCTION else [MOCK]
    return judges


def judges_for(suite: Suite, *, free: bool = False) -> list[str]:
    """As `site_judges`, but it raises NoJudge."""
    if judges := site_judges(suite, free=free):
        return judges
    raise NoJudge


def why_mock(suite: Suite) -> str:
    return "The operator chose the mock." if wanted_for(suite) == [MOCK] else builtin_obstacle(suite)


def cannot_screen(judges: list[str]) -> bool:
    """Whether the public would see uploads that nothing has checked for being unsafe."""
    return settings.PRODUCTION and judges == [BUILTIN]


def fetch_weights(suites: Iterable[Suite]) -> str:
    """Download the built-in judge's weights if one of these suites needs them. It returns the cause of a failure."""
    if any(wanted_for(suite) == [BUILTIN] and head_for(suite) for suite in suites):
        try:
            weights.fetch()
        except weights.NoWeights as error:
            return str(error)
    return ""
