"""The django-q2 clusters: its default one for schedules and plain tasks, and one for each queue of jobs.

They are apart so that an upload never waits for a run, and neither waits for housekeeping.
"""

import logging
import os
import signal
import time
from typing import Any

from django.conf import settings
from django.db import connection
from django_q.brokers import get_broker
from django_q.cluster import Cluster
from django_q.scheduler import scheduler
from django_q.signals import post_spawn

from jobs.database import OUTAGE
from jobs.heartbeat import Heartbeat
from jobs.models import Job, Queue
from jobs.queue import wake
from jobs.schedules import install_schedules
from jobs.shared import shared, worker_is_stopping

logger = logging.getLogger(__name__)

DEFAULT_CLUSTER = str(settings.Q_CLUSTER["name"])
CLUSTERS = [DEFAULT_CLUSTER, *Queue.values]
TICK_SECONDS = 0.25
SCHEDULER_SECONDS = 5
STUCK_SECONDS = 45
# Visitors come before runs and housekeeping when they share a machine.
NICENESS = 5


class Sweeper:
    """Starts a drain for jobs that fall due later, or that lost their worker or their task."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.heartbeat = Heartbeat(queue)
        self.ignored_since: float | None = None

    def tick(self) -> None:
        self.heartbeat.beat()
        now = time.monotonic()
        # Cleared first, so that an outage of the database is not held against the cluster.
        ignored_since, self.ignored_since = self.ignored_since, None
        draining = now - shared.drained_at.value < 0.5
        if not draining and Job.objects.filter(queue=self.queue).due().exists():
            wake(self.queue)
            self.ignored_since = ignored_since or now

    def is_stuck(self) -> bool:
        return self.ignored_since is not None and time.monotonic() - self.ignored_since > STUCK_SECONDS

    def close(self) -> None:
        self.heartbeat.stop()


class Scheduler:
    """Runs django-q2's scheduler for the default cluster alone. Its own setting would run it in all three."""

    def __init__(self) -> None:
        self.ran_at = 0.0

    def tick(self) -> None:
        if time.monotonic() - self.ran_at < SCHEDULER_SECONDS:
            return
        if not self.ran_at:
            install_schedules()
        self.ran_at = time.monotonic()
        # Tasks that take longer than their interval must not pile up.
        if not get_broker(DEFAULT_CLUSTER).queue_size():
            scheduler(get_broker(DEFAULT_CLUSTER))

    def is_stuck(self) -> bool:
        return False

    def close(self) -> None:
        pass


def count_worker(**kwargs: Any) -> None:
    shared.workers_started.value += 1


def ask_to_stop(*args: Any) -> None:
    shared.stopping.value = True


def run_cluster(name: str) -> None:
    """Run until told to stop. It returns early if the cluster is damaged, for the supervisor to start a new one."""
    if name != Queue.UPLOADS:
        os.nice(NICENESS)
    shared.reset()
    post_spawn.connect(count_worker)
    cluster = Cluster(get_broker(name))
    signal.signal(signal.SIGTERM, ask_to_stop)
    connection.close()
    cluster.start()
    feeder = Scheduler() if name == DEFAULT_CLUSTER else Sweeper(name)
    while not worker_is_stopping():
        try:
            feeder.tick()
        except OUTAGE:
            connection.close()
        # A killed process may die holding the lock of django-q2's inner queue, so its replacement is not trusted.
        if shared.workers_started.value > 1 or feeder.is_stuck() or not cluster.sentinel.is_alive():
            logger.error("The %s cluster lost a process.", name)
            return
        time.sleep(TICK_SECONDS)
    feeder.close()
    cluster.stop()
