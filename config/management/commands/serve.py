import os
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import WorkerProcess

from jobs.commands import DatabaseCommand
from jobs.supervisor import Supervisor, clusters
from leaderboard.imports.tasks import queue_samples
from leaderboard.site_url import remember_site_url
from scoring.provider.providers import is_configured
from submissions.listing import unlist_samples

# Each thread holds a database connection.
THREADS = 6


def run_site(host: str, port: int, processes: int) -> None:
    # Granian would spawn its workers, and each would import the site again: a second and 60 MB apiece.
    WorkerProcess._spawn_method = "fork"
    Granian(
        "config.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        backpressure=1024,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=4,
        log_level=LogLevels.error,
    ).serve()


def check_port(host: str, port: int) -> None:
    # Granian shares ports, so a second site would otherwise start and silently take half the requests.
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {port} ({error}). Choose another with --port.") from error


class Command(DatabaseCommand):
    help = "Migrate, then run the site and its workers until stopped."
    requires_system_checks = "__all__"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="0.0.0.0" if settings.PRODUCTION else "127.0.0.1")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 4), help="web processes")
        parser.add_argument("--no-demo", action="store_true", help="do not load samples into an empty local site")
        parser.add_argument("--no-workers", action="store_true", help="leave the work to `pelicat worker`")

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        check_port(host, port)
        self.greet(port)
        if settings.PRODUCTION:
            # The database may have begun as a local one.
            unlist_samples()
        if not options["no_demo"] and queue_samples():
            self.stdout.write("The site is empty, so labelled samples are loading. Use --no-demo to start without.")
        site: dict[str, Callable[[], None]] = {"site": partial(run_site, host, port, processes)}
        Supervisor(site if options["no_workers"] else {**site, **clusters()}).run()

    def greet(self, port: int) -> None:
        url = settings.SITE_URL or f"http://127.0.0.1:{port}"
        remember_site_url(url)
        self.stdout.write(f"Pelicat is at {url}/ with its data in {settings.DATA_DIR}. Stop it with Ctrl-C.")
        if not is_configured(settings.JUDGE):
            result = "nothing will be scored" if settings.PRODUCTION else "scores are a labelled mock"
            self.stdout.write(f"There is no judge, so {result}. Set OPENROUTER_API_KEY for real scores.")
        if not User.objects.filter(is_staff=True).exists():
            self.stdout.write(f"To make the first login for {url}/admin/, run: {sys.argv[0]} createsuperuser")
