"""Release dates for collected models, whose names are only like the provider's ids."""

import re
from collections import defaultdict
from datetime import date

from asgiref.sync import async_to_sync

from leaderboard.imports.drawings.collection import CollectedDrawing
from scoring.provider.catalogue import catalogue
from scoring.provider.errors import ProviderError
from scoring.provider.providers import is_configured, provider_of


def bare_name(model: str) -> str:
    """The same for `claude-opus-4-5` and `anthropic/claude-opus-4.5`."""
    return re.sub(r"[\W_]+", "-", model.rpartition("/")[2].casefold())


def fill_release_dates(drawings: list[CollectedDrawing]) -> None:
    """Where a manifest gave none, and the default provider's catalogue leaves no doubt."""
    given = {drawing.model for drawing in drawings if drawing.released}
    undated = [drawing for drawing in drawings if drawing.model not in given]
    if not undated or not is_configured(""):
        return
    try:
        listings = async_to_sync(catalogue)(provider_of(""))
    except ProviderError:
        # Dates are not worth stopping for, and the judges may be elsewhere.
        return
    dates: dict[str, set[date | None]] = defaultdict(set)
    for listing in listings.values():
        dates[bare_name(listing.id)].add(listing.released)
    for drawing in undated:
        found = dates[bare_name(drawing.model)]
        if len(found) == 1:
            [drawing.released] = found
