"""The models of a run: reading their names, and checking them against the provider's catalogue."""

import re
from collections import Counter
from difflib import get_close_matches
from typing import NamedTuple

from asgiref.sync import async_to_sync
from django.conf import settings

from leaderboard.runs.errors import RunError
from leaderboard.runs.models import Call
from leaderboard.runs.prices import Demand, Estimate, estimate
from scoring.provider.catalogue import Listing, catalogue
from scoring.provider.errors import CallFailed, PassingFault
from scoring.provider.providers import provider_of

EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class Model(NamedTuple):
    id: str
    effort: str

    def __str__(self) -> str:
        return self.id + (f"@{self.effort}" if self.effort else "")


def parse_models(text: str) -> list[Model]:
    """Names separated by commas or white space, each an API id with an optional `@effort`."""
    models = []
    for name in dict.fromkeys(filter(None, re.split(r"[\s,\ufeff]+", text))):
        model, _, effort = name.rpartition("@")
        models.append(Model(model, effort.lower()) if model and effort.lower() in EFFORTS else Model(name, ""))
        if len(name) > 200 or not name.isprintable():
            raise RunError(f"{name[:40]!r} is not a model id.")
    if not models:
        raise RunError("Name at least one model, such as openai/gpt-5 or openai/gpt-5@high.")
    return list(dict.fromkeys(models))


def require_provider() -> None:
    if not settings.PROVIDER_URL:
        raise RunError("No provider is configured. Set OPENROUTER_API_KEY, or PELICAT_PROVIDER_URL for a local server.")


def objection(demand: Demand, listings: dict[str, Listing]) -> str | None:
    role = "judge" if demand.purpose == Call.Purpose.JUDGE else "model"
    if not (listing := listings.get(demand.model)):
        if demand.model.rpartition("@")[0] in listings:
            return f"{demand.model} has an unknown effort. Choose from {', '.join(EFFORTS)}."
        close = get_close_matches(demand.model, listings, n=1)
        return f"The provider has no {role} named {demand.model}." + (f" Did you mean {close[0]}?" if close else "")
    if demand.images and listing.vision is False:
        return f"The judge {demand.model} has no vision: it cannot read images. Change PELICAT_JUDGE or PELICAT_PANEL."
    return None


def fetch_listings() -> dict[str, Listing]:
    try:
        return async_to_sync(catalogue)(provider_of(""))
    except (CallFailed, PassingFault) as error:
        raise RunError(f"The provider's list of models cannot be read. {error}") from error


def priced(demands: Counter[Demand]) -> Estimate:
    """Raises RunError for every model that could not do its part. A server without a catalogue is taken on trust."""
    listings = fetch_listings()
    if listings and (objections := dict.fromkeys(filter(None, (objection(one, listings) for one in demands)))):
        raise RunError("\n".join(objections))
    return estimate(demands, listings)


def effort_notes(models: list[Model], listings: dict[str, Listing]) -> list[str]:
    return [
        f"The provider lists no reasoning setting for {model.id}, and may ignore @{model.effort}."
        for model in models
        if model.effort and model.id in listings and not listings[model.id].takes("reasoning")
    ]
