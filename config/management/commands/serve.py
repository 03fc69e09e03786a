import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError

from jobs.commands import DatabaseCommand
from jobs.heartbeat import Heartbeat
from jobs.supervisor import Supervisor, clusters
from leaderboard.imports.tasks import queue_samples
from leaderboard.site_url import remember_site_url
from scoring.judges.choice import BUILTIN, MOCK, site_judges
from scoring.suite import suites
from submissions.listing import unlist_samples

# Only Linux shares a port's requests among processes.
SHARES_PORTS = sys.platform == "linux"
JUDGE_NOTICES = {
    (BUILTIN,): "Scores come from the built-in judge, which needs no key.",
    (MOCK,): "There is no real judge, so scores are a labelled mock.",
    (): "There is no judge, so nothing will be scored. Set OPENROUTER_API_KEY, or PELICAT_JUDGE=builtin.",
}


def free_address(host: str, port: int) -> str:
    """The host's address, which is all that Granian takes: an IPv4 one if it has both kinds."""
    try:
        family, *_, (address, *_) = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError) as error:
        raise CommandError(f"The host {host!r} is not known ({error}). Choose another with --host.") from error
    # Granian shares ports, so a second site would otherwise start and silently take half the requests.
    try:
        socket.create_server((address, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from error
    return str(address)


def local_url(address: str, port: int) -> str:
    if ":" in address:
        return f"http://[::1]:{port}"
    return f"http://127.0.0.1:{port}"


class Command(DatabaseCommand):
    help = "Migrate, then run the site and its workers until stopped."
    requires_system_checks = "__all__"
    does_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (127.0.0.1)")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 4), help="web processes")
        parser.add_argument("--no-demo", action="store_true", help="do not load samples into an empty local site")
        parser.add_argument("--no-workers", action="store_true", help="leave the work to `pelicat worker`")

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        if processes < 1:
            raise CommandError("--processes must be 1 or more.")
        address = free_address(host, port)
        self.greet(settings.SITE_URL or local_url(address, port))
        if settings.PRODUCTION:
            # The database may have begun as a local one.
            unlist_samples()
        if not options["no_demo"] and queue_samples():
            self.stdout.write("The site is empty, so labelled samples are loading. Use --no-demo to start without.")
        children = {} if options["no_workers"] else clusters()
        for number in range(processes if SHARES_PORTS else 1):
            children[f"web process {number + 1}"] = ("config.server.run_site", address, port)
        heartbeat = Heartbeat()
        Supervisor(children).run(heartbeat.beat)
        heartbeat.stop()

    def greet(self, url: str) -> None:
        remember_site_url(url)
        self.stdout.write(f"Pelicat is at {url}/ with its data in {settings.DATA_DIR}. Stop it with Ctrl-C.")
        if notice := JUDGE_NOTICES.get(tuple(site_judges(suites()["pelican"]))):
            self.stdout.write(notice)
        if not User.objects.filter(is_staff=True).exists():
            self.stdout.write(f"To make the first login for {url}/admin/, run: {sys.argv[0]} createsuperuser")
