import os
from argparse import ArgumentParser
from typing import Any

from jobs.cluster import CLUSTERS
from jobs.management.commands import worker
from jobs.supervisor import Supervisor, clusters


class Command(worker.Command):
    """Stands in for django-q2's command, which starts one cluster and leaves the others' work undone."""

    help = "Run every django-q2 cluster until stopped, as `worker` does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        named = os.environ.get("Q_CLUSTER_NAME")
        parser.add_argument("-n", "--name", choices=CLUSTERS, default=named, help="only this cluster")
        parser.add_argument("--run-once", action="store_true", help="start, and then stop")

    def handle(self, *args: Any, **options: Any) -> None:
        names = [options["name"]] if options["name"] else []
        if options["run_once"]:
            with Supervisor(clusters(*names)) as supervisor:
                supervisor.tend()
        else:
            self.supervise(names)
