"""One queue's django-q2 cluster, with its heartbeat and sweeper."""

import logging
import os
import signal
import time
from typing import Any

from django.db import connection
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.cluster import Cluster
from django_q.signals import post_spawn

from jobs.database import OUTAGE
from jobs.drain import after, signals
from jobs.models import Job, Queue, Worker
from jobs.queue import schedule, wake

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.25
HEARTBEAT_SECONDS = 2
STUCK_SECONDS = 45
# Visitors come before a run when they share a machine.
RUNS_NICENESS = 5


def count_spawn(**kwargs: Any) -> None:
    signals.spawns.value += 1


def ask_to_stop(*args: Any) -> None:
    signals.stopping.value = True


class Sweeper:
    """Starts a drain for jobs that fall due later, lose their lease, or whose task was dropped."""

    def __init__(self, name: str, queue: str) -> None:
        self.name, self.queue = name, queue
        self.beat_at = 0.0
        self.well_at = time.monotonic()

    def sweep(self) -> None:
        now = time.monotonic()
        if now - self.beat_at > HEARTBEAT_SECONDS:
            self.beat_at = now
            Worker(name=self.name, queue=self.queue, seen_at=timezone.now()).save()
        draining = now - signals.pulse.value < 0.5
        if draining or not Job.objects.filter(queue=self.queue).due().exists():
            self.well_at = now
        else:
            wake(self.queue)

    @property
    def stuck(self) -> bool:
        return time.monotonic() - self.well_at > STUCK_SECONDS


def run_cluster(queue: str) -> None:
    """Run until told to stop. It returns early if the cluster is damaged, for the supervisor to start a new one."""
    if queue == Queue.RUNS:
        os.nice(RUNS_NICENESS)
    signals.reset()
    post_spawn.connect(count_spawn)
    Worker.objects.filter(seen_at__lt=after(-3600)).delete()
    schedule()
    connection.close()
    cluster = Cluster(get_broker(queue))
    signal.signal(signal.SIGTERM, ask_to_stop)
    cluster.start()
    sweeper = Sweeper(cluster.cluster_id.hex, queue)
    while not signals.stopping.value:
        try:
            sweeper.sweep()
        except OUTAGE:
            connection.close()
            sweeper.well_at = time.monotonic()
        # A killed process may die holding the lock of django-q2's inner queue, so its replacement is not trusted.
        if signals.spawns.value > 1 or sweeper.stuck or not cluster.sentinel.is_alive():
            logger.error("The %s cluster lost a process.", queue)
            return
        time.sleep(SWEEP_SECONDS)
    Worker.objects.filter(name=sweeper.name).delete()
    cluster.stop()
