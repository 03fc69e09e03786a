from typing import Any

from django.core import checks


def check_judge(**kwargs: Any) -> list[checks.CheckMessage]:
    # Django loads this module before any model.
    from scoring.judges.choice import wanted_for
    from scoring.suite import suites

    if wanted_for(suites()["pelican"]):
        return []
    hint = "Set OPENROUTER_API_KEY, PELICAT_PROVIDER_URL for a server that needs no key, or PELICAT_JUDGE=builtin."
    return [checks.Info("There is no judge, so uploads will be refused.", hint, id="pelicat.I001")]
