"""The root of /api/v1. What all its answers share is in api_layers."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from ninja import Swagger
from ninja.errors import ValidationError

from config.api_layers.filters import refusing_unknown_filters
from config.api_layers.schema import Api, overview
from config.middleware import decline
from leaderboard.tracks import tracks
from submissions.errors import Declined

api = Api(
    title="Pelicat API",
    version="1",
    urls_namespace="api",
    description=overview(),
    docs=Swagger(settings={"validatorUrl": None}),
)
api.add_decorator(refusing_unknown_filters)
api.add_router("", "submissions.api.router")
api.add_router("", "leaderboard.boards.api.boards.router")
for track in tracks():
    for router in track.routers:
        api.add_router("", router)
api.add_router("", "leaderboard.boards.api.entries.router")
api.add_router("", "leaderboard.evidence.scores_api.router")
api.add_router("", "leaderboard.evidence.api.router")
api.add_router("", "leaderboard.boards.api.catalogue.router")
api.add_router("", "leaderboard.runs.api.router")
api.add_router("", "arena.api.router")


@api.get("/", include_in_schema=False)
def root(request: HttpRequest) -> HttpResponse:
    return redirect("api:openapi-view")


api.exception_handler(Declined)(decline)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return JsonResponse({"detail": "Not found."}, status=404)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors)
    return JsonResponse({"detail": " ".join(problems)}, status=422)
