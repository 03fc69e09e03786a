"""Reusing a rendered page for as long as no board and no rating has changed.

The home page and the boards could not serve 500 requests a second without it. Pages are kept in each process's memory,
so none outlasts the code that made it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.db.models import Count, Max, Sum
from django.http import HttpRequest, HttpResponse

from arena.models import Pool
from scoring.hashing import digest
from submissions.models import Board

View = Callable[..., HttpResponse]


def state() -> str:
    boards = Board.objects.aggregate(Count("pk"), Sum("revision"), Max("updated_at"))
    pools = Pool.objects.aggregate(Count("pk"), Sum("revision"), Max("fitted_at"))
    return f"{boards}{pools}"


def reused(view: View) -> View:
    """For a page that is the same for every visitor, and shows only what boards and the arena hold."""

    @wraps(view)
    def reusing(request: HttpRequest, **arguments: Any) -> HttpResponse:
        # Only staff have sessions, and they are shown private suites.
        if settings.SESSION_COOKIE_NAME in request.COOKIES:
            return view(request, **arguments)
        key = digest([request.build_absolute_uri(), state()])
        if (content := caches["pages"].get(key)) is not None:
            return HttpResponse(content)
        response = view(request, **arguments)
        if response.status_code == 200:
            caches["pages"].set(key, response.content)
        return response

    return reusing
