from typing import Any

from django.conf import settings
from django.core import checks


def check_judge(**kwargs: Any) -> list[checks.CheckMessage]:
    # Django loads this module before any model.
    from scoring.provider.providers import is_configured

    if is_configured(settings.JUDGE) or not settings.PRODUCTION:
        return []
    hint = "Set OPENROUTER_API_KEY, or PELICAT_PROVIDER_URL for a server that needs no key."
    return [checks.Info("There is no judge, so uploads will be refused.", hint, id="pelicat.I001")]
