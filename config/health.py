from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from jobs.models import Queue, Worker
from scoring.judges.choice import is_free, site_judges
from scoring.suite import suites


def judge_state() -> str:
    judges = site_judges(suites()["pelican"])
    if not judges:
        return "missing"
    return judges[0] if is_free(judges) else "configured"


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        alive, database = list(Worker.objects.alive().values_list("queue", flat=True)), "ok"
    except Error:
        alive, database = [], "unreachable"
    workers = {queue: alive.count(queue) for queue in Queue.values}
    well = all(workers.values())
    body = {"status": "ok" if well else "failing", "database": database, "workers": workers, "judge": judge_state()}
    return JsonResponse(body, status=200 if well else 503)
