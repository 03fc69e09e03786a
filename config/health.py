from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from jobs.models import Queue, Worker
from scoring.provider.providers import is_configured


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        alive, database = list(Worker.objects.alive().values_list("queue", flat=True)), "ok"
    except Error:
        alive, database = [], "unreachable"
    workers = {queue: alive.count(queue) for queue in Queue.values}
    judge = "configured" if is_configured(settings.JUDGE) else "missing" if settings.PRODUCTION else "mock"
    well = all(workers.values())
    body = {"status": "ok" if well else "failing", "database": database, "workers": workers, "judge": judge}
    return JsonResponse(body, status=200 if well else 503)
