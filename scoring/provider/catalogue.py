"""What the provider says of its models. A local server says little, so None stands for "not stated"."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings

from scoring.provider.errors import failure, mapping
from scoring.provider.replies import amount, read_body
from scoring.provider.transport import send

KEEP_SECONDS = 600


@dataclass(frozen=True)
class Listing:
    """Prices are USD per token, image or request."""

    id: str
    name: str = ""
    vision: bool | None = None
    parameters: frozenset[str] | None = None
    max_output: int | None = None
    context: int | None = None
    prompt_price: Decimal | None = None
    completion_price: Decimal | None = None
    reasoning_price: Decimal | None = None
    image_price: Decimal | None = None
    request_price: Decimal | None = None

    def takes(self, parameter: str) -> bool:
        return self.parameters is None or parameter in self.parameters


def price(value: Any) -> Decimal | None:
    """Routers are priced at -1, meaning unknown."""
    with suppress(InvalidOperation):
        if (number := Decimal(str(value))) >= 0:
            return number
    return None


def read_listing(model: dict[str, Any]) -> Listing:
    pricing, parameters = mapping(model.get("pricing")), model.get("supported_parameters")
    modalities = mapping(model.get("architecture")).get("input_modalities")
    return Listing(
        id=str(model.get("id")),
        name=str(model.get("name") or ""),
        vision="image" in modalities if modalities else None,
        parameters=None if parameters is None else frozenset(parameters),
        max_output=amount(mapping(model.get("top_provider")).get("max_completion_tokens")),
        context=amount(model.get("context_length")),
        prompt_price=price(pricing.get("prompt")),
        completion_price=price(pricing.get("completion")),
        reasoning_price=price(pricing.get("internal_reasoning")),
        image_price=price(pricing.get("image")),
        request_price=price(pricing.get("request")),
    )


async def fetch_catalogue() -> dict[str, Listing]:
    response = await send("GET", "/models", seconds=30)
    if response.status in {404, 405, 501}:
        return {}
    data = read_body(*response)
    if response.status != 200:
        raise failure(response.status, mapping(data.get("error")), response.retry_after)
    return {listing.id: listing for listing in map(read_listing, map(mapping, data.get("data") or []))}


fetched: dict[str, tuple[float, dict[str, Listing]]] = {}
fetching: WeakValueDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakValueDictionary()


async def catalogue() -> dict[str, Listing]:
    """The provider's models by id; empty when it has no such list."""
    url = settings.PROVIDER_URL
    lock = fetching.setdefault(asyncio.get_running_loop(), asyncio.Lock())
    async with lock:
        if url not in fetched or time.monotonic() - fetched[url][0] > KEEP_SECONDS:
            fetched[url] = time.monotonic(), await fetch_catalogue()
    return fetched[url][1]


async def listing_of(model: str) -> Listing:
    return (await catalogue()).get(model) or Listing(model)
