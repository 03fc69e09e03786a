"""Reusing a rendered page for as long as no board and no rating has changed."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.cache import caches
from django.db import connection
from django.http import HttpRequest, HttpResponse

from scoring.hashing import digest

View = Callable[..., HttpResponse]

# Plain SQL: on a hit this query is most of the request, and building it through the ORM would triple it.
STATE = """
    SELECT COUNT(*), SUM(revision), MAX(updated_at) FROM submissions_board
    UNION ALL SELECT COUNT(*), SUM(revision), MAX(fitted_at) FROM arena_pool
"""


def reused(view: View) -> View:
    """For a page that is the same for every visitor, and shows only what boards and the arena hold."""

    @wraps(view)
    def reusing(request: HttpRequest, **arguments: Any) -> HttpResponse:
        with connection.cursor() as cursor:
            cursor.execute(STATE)
            key = digest([request.get_full_path(), str(cursor.fetchall())])
        if (content := caches["pages"].get(key)) is not None:
            return HttpResponse(content)
        response = view(request, **arguments)
        if response.status_code == 200:
            caches["pages"].set(key, response.content)
        return response

    return reusing
