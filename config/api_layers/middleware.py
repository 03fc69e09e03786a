"""What every answer under /api/ has in common, whichever router gave it."""

from collections.abc import Callable
from typing import Any

from django.core.handlers.exception import response_for_exception
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import get_conditional_response, set_response_etag

from config.api_layers.exports import rationed
from config.api_layers.limits import admit
from config.middleware import READS, decline, outage
from jobs.database import OUTAGE
from submissions.errors import Declined
from submissions.schemas import LARGEST_PAGE

# No cookie counts in the API, so any page may read it. Writes get none of this.
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag, Retry-After, Content-Disposition"}
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Authorization, X-API-Key, If-None-Match, Content-Type",
    "Access-Control-Max-Age": "86400",
}
DETAILS = {
    400: "The request could not be read.",
    404: "Not found. The endpoints are listed at /api/v1/docs.",
    405: "That method is not allowed here. The Allow header names those that are.",
    500: "Something broke on our side, and was logged.",
}


def check_query(request: HttpRequest) -> None:
    if "%00" in request.META.get("QUERY_STRING", ""):
        raise Declined(422, "The query has a NUL character in it.")
    for name in "page_size", "limit":
        size = request.GET.get(name, "")[:20]
        if size.isdecimal() and int(size) > LARGEST_PAGE:
            raise Declined(422, f"{name}: A page holds {LARGEST_PAGE} at most.")


def unchanged(request: HttpRequest, response: Any) -> Any:
    """A 304 if the caller has this answer already. A stream has only the ETag that its view gave it."""
    if not response.has_header("ETag"):
        set_response_etag(response)
    return get_conditional_response(request, etag=response.get("ETag"), response=response)


def answer(request: HttpRequest, get_response: Callable[[HttpRequest], Any]) -> Any:
    if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
        return HttpResponse(status=204, headers=PREFLIGHT)
    if request.method == "HEAD":
        # Ninja knows only GET. The server leaves out the body.
        request.method = "GET"
    key = admit(request)
    check_query(request)
    response = get_response(request)
    if request.method != "GET" or response.status_code != 200:
        return response
    response = unchanged(request, response)
    return unchanged(request, rationed(request, key, response)) if response.streaming else response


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
        for name, value in CORS.items() if request.method in READS else ():
            response[name] = value
        return response

    return middleware
