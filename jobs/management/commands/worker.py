from argparse import ArgumentParser
from typing import Any

from jobs.cluster import DEFAULT_CLUSTER
from jobs.commands import DatabaseCommand
from jobs.models import Queue
from jobs.supervisor import Supervisor, clusters


class Command(DatabaseCommand):
    help = "Run the workers, without the site, until stopped."
    requires_system_checks = "__all__"
    does_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue", action="append", choices=Queue.values, default=[], help="only this queue; runs has housekeeping"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        queues = options["queue"]
        self.supervise([*queues, DEFAULT_CLUSTER] if Queue.RUNS in queues else queues)

    def supervise(self, names: list[str]) -> None:
        self.stdout.write("Workers are running. Stop them with Ctrl-C.")
        Supervisor(clusters(*names)).run()
