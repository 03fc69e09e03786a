from functools import cache

from asgiref.sync import async_to_sync
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from scoring.audit.drawings import DRAWINGS
from scoring.svg.drawing import read_drawing
from scoring.svg.render import Canvas, render

THUMBNAIL = Canvas(360, 304)


@cache
def thumbnail(name: str) -> bytes:
    return async_to_sync(render)(read_drawing(DRAWINGS[name].svg), THUMBNAIL)


@require_safe
@cache_control(public=True, max_age=86_400)
def picture(request: HttpRequest, name: str) -> HttpResponse:
    if name not in DRAWINGS:
        raise Http404
    return HttpResponse(thumbnail(name), content_type="image/png")
