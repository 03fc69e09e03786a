"""What every answer under /api/ has in common, whichever router gave it."""

from collections.abc import Callable
from typing import Any

from corsheaders.signals import check_request_enabled
from django.core.handlers.exception import response_for_exception
from django.dispatch import receiver
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import conditional_page

from config.api_layers.exports import limit_export
from config.api_layers.limits import admit
from config.middleware import READS, decline, outage
from jobs.database import OUTAGE
from submissions.errors import Declined
from submissions.schemas import LARGEST_PAGE

DETAILS = {
    400: "The request could not be read.",
    404: "Not found. The endpoints are listed at /api/v1/docs.",
    405: "That method is not allowed here. The Allow header names those that are.",
    500: "Something broke on our side, and was logged.",
}


@receiver(check_request_enabled)
def other_sites_may_read(request: HttpRequest, **kwargs: Any) -> bool:
    return request.path.startswith("/api/") and request.method in READS


def check_query(request: HttpRequest) -> None:
    if "%00" in request.META.get("QUERY_STRING", ""):
        raise Declined(422, "The query has a NUL character in it.")
    for name in "page_size", "limit":
        size = request.GET.get(name, "")[:20]
        if size.isdecimal() and int(size) > LARGEST_PAGE:
            raise Declined(422, f"{name}: A page holds {LARGEST_PAGE} at most.")


@conditional_page
def answer(request: HttpRequest, get_response: Callable[[HttpRequest], Any]) -> Any:
    key = admit(request)
    check_query(request)
    # Asked here as well, so that a stream which the caller has already is not counted as an export.
    response = conditional_page(get_response)(request)
    if request.method == "GET" and response.status_code == 200 and response.streaming:
        return limit_export(request, key, response)
    return response


def in_one_shape(response: Any) -> Any:
    """Django's and ninja's own errors are pages or plain text."""
    if response.status_code < 400 or response.get("Content-Type", "").startswith("application/json"):
        return response
    detail = DETAILS.get(response.status_code, f"{response.reason_phrase}.")
    kept = {name: response[name] for name in ("Allow", "Retry-After") if response.has_header(name)}
    return JsonResponse({"detail": detail}, status=response.status_code, headers=kept)


def api_layers(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    def middleware(request: HttpRequest) -> Any:
        if not request.path.startswith("/api/"):
            return get_response(request)
        if request.method == "HEAD":
            # Ninja knows only GET. The server leaves out the body.
            request.method = "GET"
        try:
            response = in_one_shape(answer(request, get_response))
        except Declined as declined:
            response = decline(request, declined)
        except OUTAGE as error:
            response = decline(request, outage(request, error))
        except Exception as error:
            response = in_one_shape(response_for_exception(request, error))
        request.method = request.META["REQUEST_METHOD"]
        # Caches must ask again each time, or a hidden entry would live on in them.
        response.setdefault("Cache-Control", "private, no-cache")
        if response.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        return response

    return middleware
