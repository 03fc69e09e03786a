"""The root of /api/v1, and its one error shape."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from submissions.errors import Declined

api = NinjaAPI(title="Pelicat API", version="1", urls_namespace="api")
api.add_router("", "submissions.api.router")
api.add_router("", "leaderboard.api.boards.router")
api.add_router("", "arena.api.router")


@api.exception_handler(Declined)
def declined(request: HttpRequest, error: Declined) -> HttpResponse:
    return JsonResponse({"detail": str(error)}, status=error.status, headers=error.headers)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return JsonResponse({"detail": "Not found."}, status=404)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors)
    return JsonResponse({"detail": " ".join(problems)}, status=422)
