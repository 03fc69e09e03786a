import os
from argparse import ArgumentParser
from typing import Any

from jobs.cluster import CLUSTERS
from jobs.commands import DatabaseCommand
from jobs.supervisor import Supervisor, clusters


class Command(DatabaseCommand):
    """Stands in for django-q2's command, which starts one cluster and leaves the others' work undone."""

    help = "Run every django-q2 cluster until stopped, as `worker` does."
    requires_system_checks = "__all__"
    does_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "-n", "--name", choices=CLUSTERS, default=os.environ.get("Q_CLUSTER_NAME"), help="only this cluster"
        )
        parser.add_argument("--run-once", action="store_true", help="start, and then stop")

    def handle(self, *args: Any, name: str | None, run_once: bool, **options: Any) -> None:
        supervisor = Supervisor(clusters(name) if name else clusters())
        if run_once:
            with supervisor:
                supervisor.tend()
        else:
            self.stdout.write("Workers are running. Stop them with Ctrl-C.")
            supervisor.run()
