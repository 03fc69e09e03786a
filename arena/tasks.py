import time
from collections.abc import Callable

from arena import pools
from arena.refit import refit
from jobs.models import Job
from jobs.queue import Wait, handler

REFIT_SECONDS = 20
RECONCILE_SECONDS = 300
# Work that reads the whole log rests this many times as long as it took.
REST = 20


def run_and_rest(work: Callable[[], object]) -> None:
    began = time.monotonic()
    work()
    raise Wait(max(REFIT_SECONDS, REST * (time.monotonic() - began)))


@handler("refit_ratings", every=REFIT_SECONDS)
def refit_ratings(job: Job) -> None:
    run_and_rest(refit)


@handler("reconcile_pools", every=RECONCILE_SECONDS)
def reconcile_pools(job: Job) -> None:
    pools.reconcile()
