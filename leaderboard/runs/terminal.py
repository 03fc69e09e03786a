"""What the paid commands share: the estimate, the question, and following the run."""

import signal
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.core.management import CommandError
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from jobs.commands import DatabaseCommand
from jobs.models import Queue
from jobs.supervisor import Supervisor, clusters
from leaderboard.runs import control
from leaderboard.runs.errors import RunError
from leaderboard.runs.models import DEFAULT_CONCURRENCY, Call, Run
from leaderboard.runs.plans import Plan
from leaderboard.runs.progress import Progress, failures_of, is_unattended, progress_of, worker_is_alive
from leaderboard.site_url import site_url

POLL_SECONDS = 0.1
REPORT_SECONDS = 1
LOG_SECONDS = 5


class PaidCommand(DatabaseCommand):
    does_work = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--estimate", action="store_true", help="show the price, and spend nothing")
        parser.add_argument("--budget", type=float, metavar="USD", help="a hard cap (twice the top of the estimate)")
        parser.add_argument(
            "--concurrency",
            type=int,
            metavar="N",
            help=f"calls in flight ({DEFAULT_CONCURRENCY}, and 1 to a local server)",
        )
        parser.add_argument(
            "--price", action="append", default=[], metavar="MODEL=IN,OUT", help="USD per million tokens; repeatable"
        )
        parser.add_argument("--name", default="", help="the same name again resumes the run")
        parser.add_argument("--yes", "-y", action="store_true", help="do not ask for confirmation")

    def plan(self, existing: Run | None, limits: dict[str, Any], **options: Any) -> Plan | None:
        """`limits` holds the budget, the concurrency and the prices."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        self.console = Console(file=self.stdout._out, markup=False, highlight=False, emoji=False, soft_wrap=True)
        limits = {
            "budget": options["budget"],
            "concurrency": options["concurrency"],
            "prices": " ".join(options["price"]),
        }
        try:
            existing = Run.objects.filter(name=options["name"]).first()
            if not (plan := self.plan(existing, limits, **options)):
                return
            if plan.run.status == Run.Status.DONE and not failures_of(plan.run):
                self.conclude(plan.run)
                return
            self.show(plan)
            if options["estimate"]:
                if plan.obstacle:
                    self.console.print(plan.obstacle, style="yellow")
                return
            if plan.obstacle:
                raise RunError(plan.obstacle)
            if not options["yes"]:
                confirm()
            run = plan.start()
        except RunError as error:
            raise CommandError(str(error)) from error
        self.console.print(f"Started {run.name}. Ctrl-C pauses it.")
        Follower(run, self.console).follow()
        self.conclude(run)

    def show(self, plan: Plan) -> None:
        table = Table(*plan.estimate.headings, box=None, pad_edge=False)
        table.columns[0].overflow = "fold"
        table.columns[2].justify = table.columns[3].justify = "right"
        for row in plan.estimate.rows():
            table.add_row(*row)
        self.console.print(plan.summary)
        if table.rows:
            self.console.print(table, soft_wrap=False)
        self.console.print(f"Estimate: {plan.total}\nBudget cap: {plan.cap}", style="bold")
        for warning in plan.warnings:
            self.console.print(warning, style="yellow")

    def conclude(self, run: Run) -> None:
        progress, failures = progress_of(run), failures_of(run)
        self.console.print(progress.headline)
        for board in run.boards().filter(results__isnull=False).distinct():
            self.console.print(f"Board: {site_url()}{board.get_absolute_url()}")
        if run.status not in {Run.Status.DONE, Run.Status.FAILED}:
            raise CommandError(f"The run is {run.status}. {run.pause_notice}\nTo resume it: {run.resume_command}")
        if failures:
            which = "Every attempt" if run.status == Run.Status.FAILED else "Some calls"
            reasons = "".join(f"\n  {count:,} × {' '.join(reason.splitlines())}" for reason, count in failures)
            raise CommandError(f"{which} failed, so scores are missing:{reasons}\nTo retry: {run.resume_command}")


def agrees(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in {"y", "yes"}
    except (EOFError, KeyboardInterrupt):
        return False


def confirm() -> None:
    if not sys.stdin.isatty():
        raise RunError("A run may spend money, and there is no terminal to confirm it on. Add --yes to go ahead.")
    if not agrees("Start?"):
        raise RunError("Not started. Nothing was spent.")


class Follower:
    """Shows a run until it stops, and lends it a worker whenever no other takes it."""

    def __init__(self, run: Run, console: Console) -> None:
        self.run, self.console = run, console
        self.supervisor = Supervisor(clusters(Queue.RUNS))
        self.interrupts = 0
        self.logged_at = time.monotonic()
        self.was_unattended = False

    def interrupt(self, number: int, frame: Any) -> None:
        # Only a first Ctrl-C waits for the calls in flight.
        self.interrupts += 1 if number == signal.SIGINT else 2

    def follow(self) -> None:
        endings = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
        before = {ending: signal.signal(ending, self.interrupt) for ending in endings}
        running = Run.objects.filter(status=Run.Status.RUNNING)
        flying = self.run.calls.filter(state=Call.State.FLYING)
        try:
            with self.supervisor:
                self.watch(running.filter(pk=self.run.pk).exists, patience=0)
                if self.interrupts:
                    control.pause(self.run, "It was interrupted.")
                if self.supervisor.pids and flying.exists():
                    self.console.print("Waiting for the calls in flight, which are paid for. Ctrl-C abandons them.")
                    self.watch(flying.exists, patience=min(self.interrupts, 1))
                if self.supervisor.pids and not self.interrupts and running.exists():
                    self.console.print("Another run is using this command's worker, so it stays. Ctrl-C stops it.")
                    self.watch(running.exists, patience=0)
        finally:
            for ending, previous in before.items():
                signal.signal(ending, previous)

    def watch(self, going: Callable[[], bool], patience: int) -> None:
        reported_at = 0.0
        options = {"auto_refresh": False, "transient": True, "redirect_stdout": False, "redirect_stderr": False}
        with Live(console=self.console, **options) as live:  # type: ignore[arg-type]
            while self.interrupts <= patience and going():
                if time.monotonic() - reported_at > REPORT_SECONDS:
                    reported_at = time.monotonic()
                    if self.supervisor.pids or self.needs_worker():
                        self.supervisor.tend()
                    self.report(live, progress_of(self.run))
                time.sleep(POLL_SECONDS)

    def needs_worker(self) -> bool:
        """A live worker leaves the run alone if its providers are not this command's."""
        unattended_before, self.was_unattended = self.was_unattended, is_unattended(self.run)
        return not worker_is_alive() or (unattended_before and self.was_unattended)

    def report(self, live: Live, progress: Progress) -> None:
        words = f"{progress}\n{progress.trouble}".strip()
        if self.console.is_terminal:
            live.update(Group(ProgressBar(100, progress.percent), Text(f"\n{words}")), refresh=True)
        elif time.monotonic() - self.logged_at > LOG_SECONDS:
            self.logged_at = time.monotonic()
            self.console.print(words)
