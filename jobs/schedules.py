"""Housekeeping: plain django-q2 tasks on its schedules, which the admin shows with their last results."""

from collections.abc import Callable
from typing import TypeVar

from django_q.models import Schedule

from jobs.database import locked

Task = TypeVar("Task", bound=Callable[[], object])

PREFIX = "Pelicat: "
TIMEOUT_SECONDS = 3600
SCHEDULED: dict[Callable[[], object], int] = {}


def scheduled(*, minutes: int) -> Callable[[Task], Task]:
    """Declare a function in an app's `tasks.py` as housekeeping. It first runs as soon as it is installed."""

    def register(task: Task) -> Task:
        SCHEDULED[task] = minutes
        return task

    return register


def install_schedules() -> None:
    """Make django-q2's schedules match the code. It stores module paths, so this is done at every start."""
    names = []
    with locked("schedules"):
        for task, minutes in SCHEDULED.items():
            names.append(PREFIX + task.__name__.replace("_", " "))
            fields = {
                "func": f"{task.__module__}.{task.__name__}",
                "kwargs": f"timeout={TIMEOUT_SECONDS}",
                "schedule_type": Schedule.MINUTES,
                "minutes": minutes,
            }
            Schedule.objects.update_or_create(name=names[-1], defaults=fields)
        Schedule.objects.filter(name__startswith=PREFIX).exclude(name__in=names).delete()
