"""The models of a run: reading their names, and checking them against their providers' catalogues."""

import re
from collections import Counter
from difflib import get_close_matches
from typing import NamedTuple

from asgiref.sync import async_to_sync

from leaderboard.runs.errors import RunError
from leaderboard.runs.estimates import CostEstimate, Demand, line_for
from leaderboard.runs.models import Call
from scoring.provider.catalogue import Listing, catalogue, find_listing, listing_of
from scoring.provider.errors import ProviderError
from scoring.provider.providers import provider_of, split_model

EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class Model(NamedTuple):
    id: str
    effort: str

    def __str__(self) -> str:
        return self.id + (f"@{self.effort}" if self.effort else "")


def parse_model(name: str) -> Model:
    model, _, effort = name.rpartition("@")
    if not model or effort.lower() not in EFFORTS:
        model, effort = name, ""
    if len(name) > 200 or not name.isprintable() or name.startswith("::") or not split_model(model)[1]:
        raise RunError(f"{name[:40]!r} is not a model id.")
    return Model(model, effort.lower())


def split_names(text: str) -> list[str]:
    """Names separated by commas or white space, each once."""
    return list(dict.fromkeys(name for name in re.split(r"[\s,\ufeff]+", text) if name))


def parse_models(text: str) -> list[Model]:
    """Each is an API id, with an optional `provider::` before it and `@effort` after it."""
    if not (names := split_names(text)):
        raise RunError("Name at least one model, such as openai/gpt-5, openai/gpt-5@high or lab::my-model.")
    return list(dict.fromkeys(map(parse_model, names)))


def not_listed(demand: Demand, listings: dict[str, Listing]) -> str:
    api_id = split_model(demand.model)[1]
    if find_listing(listings, api_id.rpartition("@")[0]):
        return f"{demand.model} has an unknown effort. Choose from {', '.join(EFFORTS)}."
    role = "model" if demand.purpose == Call.Purpose.DRAW else "judge"
    missing = f"{provider_of(demand.model)} has no {role} named {api_id}."
    if close := get_close_matches(api_id, listings, n=1):
        return f"{missing} Did you mean {close[0]}?"
    return f"{missing} It has {', '.join(listings)}." if len(listings) <= 5 else missing


def efforts_of(listing: Listing) -> list[str]:
    """OpenRouter would run any other as the nearest of these, and we would publish an effort that never ran."""
    efforts = {"none", *(listing.efforts or EFFORTS)}
    if listing.must_reason:
        efforts.remove("none")
    return [effort for effort in EFFORTS if effort in efforts]


def objection(demand: Demand, listings: dict[str, Listing]) -> str | None:
    """Why the model could not do its part. A server without a catalogue is taken on trust."""
    if not listings:
        return None
    if not (listing := find_listing(listings, split_model(demand.model)[1])):
        return not_listed(demand, listings)
    if demand.effort and demand.effort not in efforts_of(listing):
        return f"{demand.model} does not take the effort {demand.effort}. Choose from {', '.join(efforts_of(listing))}."
    if demand.images and listing.vision is False:
        return f"The judge {demand.model} has no vision: it cannot read images. Change PELICAT_JUDGE or PELICAT_PANEL."
    return None


async def checked_listings(demands: Counter[Demand], prices: dict[str, list[float]]) -> dict[str, Listing]:
    objections = [objection(demand, await catalogue(provider_of(demand.model))) for demand in demands]
    if any(objections):
        raise RunError("\n".join(dict.fromkeys(filter(None, objections))))
    return {demand.model: await listing_of(demand.model, prices) for demand in demands}


def priced(demands: Counter[Demand], prices: dict[str, list[float]]) -> CostEstimate:
    """Raises RunError for every model that could not do its part."""
    try:
        listings = async_to_sync(checked_listings)(demands, prices)
    except ProviderError as error:
        raise RunError(str(error)) from error
    ordered = sorted(demands, key=lambda demand: demand.purpose)
    return CostEstimate([line_for(demand, demands[demand], listings[demand.model]) for demand in ordered])
