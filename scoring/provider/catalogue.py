"""What a provider says of its models. Most say little, so None stands for "not stated"."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings

from scoring.provider.diagnosis import diagnose, error_in
from scoring.provider.errors import PassingFault, ProviderBlocked
from scoring.provider.prices import MILLION, Price
from scoring.provider.providers import Provider, provider_of, split_model
from scoring.provider.transport import send
from scoring.provider.values import amount, items, mapping, storable

KEEP_SECONDS = 600
DEADLINE_SECONDS = 30
# OpenRouter takes these after any id, and lists none of them.
ROUTING_SUFFIXES = {"nitro", "floor", "exacto"}
# A surcharge for prompts longer than this is left out of the price, since ours are shorter.
LONG_PROMPT_TOKENS = 100_000


@dataclass(frozen=True)
class Listing:
    id: str
    name: str = ""
    released: date | None = None
    vision: bool | None = None
    parameters: frozenset[str] | None = None
    efforts: tuple[str, ...] | None = None
    default_effort: str = ""
    must_reason: bool = False
    max_output: int | None = None
    context: int | None = None
    price: Price | None = None
    # Whether the provider lists prices at all. It may do, and still not know this one.
    sold: bool = False

    def takes(self, parameter: str) -> bool:
        return self.parameters is None or parameter in self.parameters

    @property
    def routed(self) -> bool:
        """Whether the provider is OpenRouter or its like, which passes each call on to one of several others."""
        return self.sold and self.parameters is not None


def dearest(rates: list[dict[str, Any]], *names: str, per: int = 1) -> float | None:
    """Routers are priced at -1, meaning unknown."""
    found = []
    for value in (rate.get(name) for rate in rates for name in names):
        with suppress(ArithmeticError):
            if 0 <= (number := Decimal(str(value))) < MILLION:
                found.append(float(number * per))
    return max(found, default=None)


def read_price(pricing: dict[str, Any]) -> Price | None:
    """The highest that a call can meet, whatever the hour."""
    overrides = map(mapping, items(pricing.get("overrides")))
    rates = [
        pricing,
        *(rate for rate in overrides if (amount(rate.get("min_prompt_tokens")) or 0) < LONG_PROMPT_TOKENS),
    ]
    prompt, completion = dearest(rates, "prompt", per=MILLION), dearest(rates, "completion", per=MILLION)
    if prompt is None or completion is None:
        return None
    completion = max(completion, dearest(rates, "internal_reasoning", per=MILLION) or 0)
    return Price(prompt, completion, dearest(rates, "image") or 0, dearest(rates, "request") or 0)


def read_release(created: Any) -> date | None:
    with suppress(TypeError, ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(created, UTC).date() if created else None
    return None


def read_listing(model: dict[str, Any]) -> Listing:
    pricing, reasoning = mapping(model.get("pricing")), mapping(model.get("reasoning"))
    parameters = model.get("supported_parameters")
    modalities = items(mapping(model.get("architecture")).get("input_modalities"))
    return Listing(
        id=storable(model.get("id")),
        name=storable(model.get("name")),
        # On a server of one's own, `created` is when the model was loaded.
        released=read_release(model.get("created")) if pricing else None,
        vision="image" in modalities if modalities else None,
        parameters=frozenset(map(str, parameters)) if isinstance(parameters, list) else None,
        efforts=tuple(map(str, items(reasoning.get("supported_efforts")))) or None,
        default_effort=storable(reasoning.get("default_effort")),
        must_reason=bool(reasoning.get("mandatory")),
        max_output=amount(mapping(model.get("top_provider")).get("max_completion_tokens")),
        context=amount(model.get("context_length") or model.get("max_model_len")),
        price=read_price(pricing),
        sold=bool(pricing),
    )


async def fetch_catalogue(provider: Provider) -> dict[str, Listing]:
    """An unreadable list is no list: Anthropic, for one, refuses a key here that it takes for chat."""
    status, body, retry_after, _ = await send(provider, "/models", seconds=DEADLINE_SECONDS)
    body = body or {}
    if status != 200 or body.get("error"):
        fault = diagnose(provider, "the list of models", status, error_in(body), retry_after)
        passing = isinstance(fault, PassingFault) and status != 501
        wrong_path = isinstance(fault, ProviderBlocked) and status == 200
        if passing or wrong_path:
            raise fault
    listings = [read_listing(mapping(model)) for model in items(body.get("data"))]
    return {listing.id: listing for listing in listings}


fetched: dict[str, tuple[float, dict[str, Listing]]] = {}
fetching: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], asyncio.Lock] = WeakValueDictionary()


async def catalogue(provider: Provider) -> dict[str, Listing]:
    """The provider's models by id; empty when it has no such list."""
    lock = fetching.setdefault((asyncio.get_running_loop(), provider.url), asyncio.Lock())
    async with lock:
        expires, listings = fetched.get(provider.url, (0, {}))
        if time.monotonic() > expires:
            # Old prices hold a budget better than none.
            listings = await fetch_catalogue(provider) or listings
            fetched[provider.url] = time.monotonic() + (KEEP_SECONDS if listings else DEADLINE_SECONDS), listings
    return listings


def find_listing(listings: dict[str, Listing], api_id: str) -> Listing | None:
    """Gemini lists `models/x`, and Ollama `x:latest`, for what each takes as `x`."""
    stem, _, suffix = api_id.rpartition(":")
    spellings = [api_id, f"models/{api_id}", f"{api_id}:latest"]
    if suffix in ROUTING_SUFFIXES:
        spellings.append(stem)
    return next((listings[spelling] for spelling in spellings if spelling in listings), None)


async def listing_of(model: str, prices: Mapping[str, Sequence[float]] | None = None) -> Listing:
    """`prices` are the operator's, by model. They and PELICAT_PRICES come before the provider's."""
    api_id = split_model(model)[1]
    listing = find_listing(await catalogue(provider_of(model)), api_id) or Listing(api_id)
    if given := (prices or {}).get(model) or settings.PRICES.get(model):
        price = (listing.price or Price(0, 0))._replace(prompt=given[0], completion=given[1])
        return replace(listing, price=price)
    return listing
