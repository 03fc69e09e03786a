import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse

from jobs.models import Queue
from jobs.supervisor import Supervisor, clusters
from leaderboard.evidence.snapshots import freeze
from leaderboard.imports.files import BrokenInput
from leaderboard.runs.errors import RunError
from leaderboard.runs.models import Run
from leaderboard.runs.plans import Plan
from leaderboard.runs.progress import worker_is_alive
from leaderboard.runs.terminal import PaidCommand
from leaderboard.site_url import site_url
from leaderboard.webapps.importing import import_items
from leaderboard.webapps.manifest import MANIFEST, read_folder
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.plans import plan_design
from leaderboard.webapps.records import apps_board
from leaderboard.webapps.runner import AppsRunner
from leaderboard.webapps.tasks import judging_jobs, queue_judging
from scoring.browser.judge import missing_tools
from scoring.provider.providers import is_configured
from submissions.models import Entry

POLL_SECONDS, LOG_SECONDS = 0.25, 5


def tasks_by_suite(entries: list[Entry]) -> dict[str, list[str]]:
    tasks: dict[str, list[str]] = {}
    for suite, task in sorted({(entry.suite, entry.task) for entry in entries}):
        tasks.setdefault(suite, []).append(task)
    return tasks


class Command(PaidCommand):
    help = "Import and judge artifacts that an outside harness made. Safe to repeat, and free without --design."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path, help=f"holds {MANIFEST} and the files that it names")
        after = parser.add_mutually_exclusive_group()
        after.add_argument("--no-wait", action="store_true", help="leave the judging to the site's workers")
        after.add_argument("--design", action="store_true", help="then have the vision panel measure D, which is paid")
        super().add_arguments(parser)

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan | None:
        if existing:
            raise RunError(f"There is a run named {existing.name}. Choose a new name, or resume it with `pelicat run`.")
        if options["design"] and not is_configured(*settings.PANEL):
            raise RunError("The design panel has no provider. Set OPENROUTER_API_KEY, or PELICAT_PROVIDER_URL.")
        if options["estimate"] and not options["design"]:
            raise RunError("Importing and checking cost nothing. --estimate goes with --design.")
        entries = self.store(options["folder"])
        tasks = tasks_by_suite(entries)
        if not options["no_wait"]:
            self.wait()
            for suite in tasks:
                freeze(apps_board(suite))
            self.report(entries)
        if not options["design"]:
            return None
        runners = [AppsRunner(suite, chosen=chosen, with_design=True) for suite, chosen in tasks.items()]
        return plan_design(runners, name=options["name"], **limits)

    def store(self, folder: Path) -> list[Entry]:
        try:
            items = read_folder(folder)
        except BrokenInput as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        stored = import_items(folder, items)
        new = sum(is_new for _, is_new in stored)
        self.console.print(f"{new:,} new, {len(stored) - new:,} already here.")
        for problem in filter(None, {missing_tools(kind) for kind in {item.task.kind for item in items}}):
            self.console.print(f"Some artifacts cannot be judged here, and stay pending. {problem}", style="yellow")
        entries = [entry for entry, _ in stored if entry.visibility != Entry.Visibility.DELETED]
        # A result that staff withheld is theirs to send back.
        withheld = set(Artifact.objects.exclude(fault="").exclude(entry__score=None).values_list("pk", flat=True))
        queue_judging(entry for entry in entries if entry.pk not in withheld)
        return entries

    def wait(self) -> None:
        """Lend the queue a worker whenever none is alive."""
        logged_at = time.monotonic()
        try:
            with Supervisor(clusters(Queue.RUNS)) as supervisor:
                while left := judging_jobs().count():
                    if supervisor.pids or not worker_is_alive():
                        supervisor.tend()
                    if time.monotonic() - logged_at > LOG_SECONDS:
                        logged_at = time.monotonic()
                        self.console.print(f"{left:,} to judge")
                    time.sleep(POLL_SECONDS)
        except KeyboardInterrupt:
            raise CommandError("Interrupted. The site's workers, or this command again, will carry on.") from None

    def report(self, entries: list[Entry]) -> None:
        now = Entry.objects.select_related("artifact").in_bulk([entry.pk for entry in entries]).values()
        failed = [entry for entry in now if entry.artifact.fault or entry.status == Entry.Status.FAILED]
        pending = sum(entry.pending for entry in now)
        self.console.print(f"{len(now) - len(failed) - pending:,} scored, {pending:,} pending.")
        for suite in tasks_by_suite(entries):
            self.console.print(f"Results: {site_url()}{reverse('apps', args=[suite])}")
        if failed:
            causes = dict.fromkeys(f"  {entry.task}: {entry.artifact.fault or entry.reason}" for entry in failed)
            again = "Their results are withheld. Send them back to be judged again from App artifacts in the admin."
            raise CommandError("\n".join([f"The judge failed on {len(failed):,}:", *list(causes)[:5], again]))
