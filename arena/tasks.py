from arena import pools
from arena.refit import refit
from jobs.schedules import scheduled


@scheduled(minutes=1)
def refit_ratings() -> None:
    refit()


@scheduled(minutes=5)
def reconcile_pools() -> None:
    pools.reconcile()
