"""Whose failure a call was, and whether trying again can mend it."""

from contextlib import suppress
from typing import Any

from django.conf import settings

from jobs.queue import Retry

LONGEST_WAIT_SECONDS = 3600


class CallFailed(Exception):
    """Trying again cannot mend it."""


class AccountBlocked(CallFailed):
    """A bad key or spent credit: every call will fail until the operator acts."""


class ParameterRejected(CallFailed):
    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


class PassingFault(Retry):
    """A rate limit, outage or dropped connection. `lost` means that the provider may have billed for it."""

    def __init__(self, message: str, after: float = 0, *, lost: bool = False) -> None:
        super().__init__(message, after)
        self.lost = lost


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def error_type(error: dict[str, Any]) -> str:
    return str(mapping(error.get("metadata")).get("error_type") or error.get("error_type") or error.get("code") or "")


def is_refusal(error: dict[str, Any]) -> bool:
    return error_type(error) in {"refusal", "content_policy_violation"}


def seconds_to_wait(value: Any) -> float:
    with suppress(TypeError, ValueError):
        if float(value) > 0:
            return min(float(value), LONGEST_WAIT_SECONDS)
    return 0


def failure(status: int, error: dict[str, Any], retry_after: str | None) -> CallFailed | PassingFault:
    if status == 200:
        status = next((code for code in (error.get("code"), error.get("http_status")) if isinstance(code, int)), 502)
    said = str(error.get("message") or "no message").replace("\0", "")
    if settings.PROVIDER_KEY:
        said = said.replace(settings.PROVIDER_KEY, "[key]")
    # The provider's words can describe the operator's account, so they go on a second line, which only staff see.
    message = f"The provider answered {status}.\n{said[:300]}"
    availability = mapping(error.get("availability"))
    limit = mapping(error.get("metadata")).get("limit_source")
    wait = seconds_to_wait(retry_after or availability.get("retry_after"))
    if availability.get("retryable") or (status == 402 and (wait or limit == "openrouter_in_flight_budget")):
        return PassingFault(message, wait)
    if status == 401:
        return AccountBlocked(f"The key was refused; check OPENROUTER_API_KEY. {message}")
    if status == 402 or (status == 403 and limit) or error_type(error) == "insufficient_quota":
        return AccountBlocked(f"The credit or the key's limit is spent. {message}")
    if status in {408, 429} or status >= 500:
        return PassingFault(message, wait, lost=status in {408, 504, 524})
    if status == 400 and isinstance(error.get("param"), str):
        return ParameterRejected(message, error["param"])
    return CallFailed(message)
