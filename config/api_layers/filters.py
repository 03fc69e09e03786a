"""A filter that an endpoint does not know is refused, since ignoring it would pass everything off as a match."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from pydantic import BaseModel

from submissions.errors import Declined


def parameter_names(arguments: dict[str, Any]) -> set[str]:
    """Ninja passes each parameter as an argument, or several as the fields of one."""
    names = set()
    for name, value in arguments.items():
        names |= set(type(value).model_fields) if isinstance(value, BaseModel) else {name}
    return names


def refusing_unknown_filters(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(endpoint)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        if request.method == "GET" and request.resolver_match:
            known = parameter_names(arguments) - request.resolver_match.kwargs.keys()
        else:
            # A write's other arguments come from its body.
            known = parameter_names({"where": arguments["where"]}) if "where" in arguments else set()
        if unknown := sorted(request.GET.keys() - known):
            offered = f"Those here are {', '.join(sorted(known))}." if known else "This endpoint takes none."
            raise Declined(422, f"{unknown[0]:.60}: There is no such query parameter. {offered}")
        return endpoint(request, **arguments)

    return checked
