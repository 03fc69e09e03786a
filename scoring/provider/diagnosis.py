"""Reading a provider's error: whose failure it was, and whether trying again can mend it."""

import re
from contextlib import suppress
from typing import Any

from scoring.provider.errors import (
    CallFailed,
    ContentFiltered,
    ModelUnavailable,
    PassingFault,
    ProviderBlocked,
    ProviderError,
    RequestRejected,
)
from scoring.provider.providers import Provider
from scoring.provider.values import mapping, storable

LONGEST_WAIT_SECONDS = 3600
LONGEST_QUOTE = 500

# Servers disagree on statuses: Gemini answers 400 to a bad key, and Anthropic to spent credit. Their words are surer.
BAD_KEY = re.compile(r"api.key (not valid|expired)|(invalid|incorrect|valid) (x-)?api.key", re.I)
SPENT = re.compile(r"(key|budget) limit exceeded|credit balance|(spending|usage|billing hard) limit", re.I)
NO_SUCH_PATH = re.compile(r"unexpected endpoint|invalid url|unknown (request )?url|^(file )?not found\.?$", re.I)
NO_SUCH_MODEL = re.compile(r"not a valid model|model_not_found|invalid model", re.I)
FILTERED = re.compile(r"flagged|moderation|content.filter", re.I)


def error_in(body: dict[str, Any]) -> dict[str, Any]:
    """Most servers send an `error` object, some a string, and older vLLM the fields alone."""
    error = body.get("error")
    if isinstance(error, dict):
        return error
    return {**body, "message": error or body.get("message") or body.get("detail")}


def error_type(error: dict[str, Any]) -> str:
    return str(mapping(error.get("metadata")).get("error_type") or error.get("error_type") or error.get("code") or "")


def is_refusal(error: dict[str, Any]) -> bool:
    return error_type(error) in {"refusal", "content_policy_violation", "content_filter"}


def words_of(error: dict[str, Any], provider: Provider) -> str:
    # OpenRouter's own message is "Provider returned error", with the cause in `raw`.
    parts = error.get("message"), mapping(error.get("metadata")).get("raw")
    said = " ".join(storable(part) for part in parts if part)
    if provider.key:
        said = said.replace(provider.key, "[key]")
    return " ".join(said.split())[:LONGEST_QUOTE]


def seconds_to_wait(value: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if float(value) > 0:
            return min(float(value), LONGEST_WAIT_SECONDS)
    return 0


def wrong_address(provider: Provider, evidence: str) -> ProviderBlocked:
    return ProviderBlocked(
        f"{provider} is down for maintenance, or its address is wrong.\n"
        f"Check {provider.url_setting}: a base URL usually ends in /v1. {evidence}"
    )


def diagnose(
    provider: Provider, subject: str, status: int, error: dict[str, Any], retry_after: str | None = None
) -> ProviderError:
    """The exception for an error about `subject`, which is usually a model."""
    said, metadata = words_of(error, provider), mapping(error.get("metadata"))
    # The provider's words can describe the operator's account, so they stay off the first line.
    quote = f"{subject}: {said or 'no reason was given'}"
    # LM Studio answers 200 to a path that it does not know.
    no_such_path = NO_SUCH_PATH.search(said) if said else status != 200
    if 300 <= status < 400 or (status in {200, 404, 405} and no_such_path):
        return wrong_address(provider, f"It answered {status} for {quote}")
    if status == 200:
        codes = error.get("code"), error.get("http_status")
        status = next((code for code in codes if isinstance(code, int)), 502)
    message = f"{provider} answered {status}.\n{quote}"

    availability, limit = mapping(error.get("availability")), metadata.get("limit_source")
    wait = seconds_to_wait(retry_after or availability.get("retry_after"))
    too_much_in_flight = status == 402 and (wait or limit == "openrouter_in_flight_budget")
    if availability.get("retryable") or too_much_in_flight:
        return PassingFault(message, wait)
    bad_key = BAD_KEY.search(said) if said else status == 403 and not limit
    if status in {401, 407} or (status in {400, 403} and bad_key):
        return ProviderBlocked(f"{provider} refused the key.\nCheck {provider.key_setting}. {quote}")
    spent = status in {400, 403} and (limit or SPENT.search(said))
    if status == 402 or spent or error_type(error) == "insufficient_quota":
        return ProviderBlocked(f"{provider} says that the credit or the key's limit is spent.\n{quote}")
    if status in {408, 429} or status >= 500:
        return PassingFault(message, wait, lost=status in {408, 504, 524})
    if status in {400, 403} and (metadata.get("reasons") or FILTERED.search(said)):
        return ContentFiltered(f"A content filter refused the request.\n{quote}")
    if status in {403, 404} or NO_SUCH_MODEL.search(f"{said} {error_type(error)}"):
        return ModelUnavailable(message)
    if status in {400, 422}:
        return RequestRejected(message, said, str(error.get("param") or ""))
    return CallFailed(message)
