import asyncio
import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from jobs.commands import migrate
from scoring import models
from scoring.browser.admission import JUDGEMENTS, AdmissionReport, admit, hollow_problems
from scoring.browser.chromium import BrowserMissing
from scoring.browser.engine import describe_engine
from scoring.browser.errors import JudgeFault, TaskError
from scoring.browser.judge import Judge, open_judge
from scoring.browser.tasks import load_task, task_folders

TASKS_AT_ONCE = 3


class Command(BaseCommand):
    help = (
        "Test tasks of the apps track: the reference must pass three times alike, every mutant must be caught, "
        "invisible copies of the reference must fail, and a restyled copy must pass."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("tasks", nargs="*", metavar="TASK", help="all of them if none is named")
        parser.add_argument("--json", action="store_true", help="print a line of JSON for each task")
        parser.add_argument("--quick", action="store_true", help="judge the reference once, and record nothing")
        parser.add_argument("--hollow", action="store_true", help="also require pages without behaviour to fail")

    def handle(self, *args: Any, **options: Any) -> None:
        self.tested: list[tuple[dict[str, str], list[str]]] = []
        if not options["quick"]:
            migrate()
        try:
            known = task_folders()
            if unknown := [slug for slug in options["tasks"] if slug not in known]:
                raise CommandError(f"There is no task named {', '.join(unknown)}.")
            admissions = asyncio.run(self.admit_all(options["tasks"] or list(known), options))
        except (BrowserMissing, JudgeFault, TaskError) as error:
            raise CommandError(error) from error
        finally:
            for engine, problems in self.tested:
                models.Admission.objects.record(engine, problems)
        if refused := [admission.task for admission in admissions if not admission.admitted]:
            raise CommandError(f"Not admitted: {', '.join(refused)}.")
        if not options["json"]:
            checks, mutants = sum(one.checks for one in admissions), sum(one.mutants for one in admissions)
            self.stdout.write(f"Tasks: {len(admissions)}. Checks: {checks}. Mutants: {mutants}.")

    async def admit_all(self, slugs: list[str], options: dict[str, Any]) -> list[AdmissionReport]:
        turns = asyncio.Semaphore(TASKS_AT_ONCE)

        async def take_turn(slug: str) -> AdmissionReport:
            async with turns:
                return await self.admit_one(judge, slug, options)

        admissions = []
        async with open_judge() as judge:
            for pending in [asyncio.create_task(take_turn(slug)) for slug in slugs]:
                admissions.append(await pending)
                self.report(admissions[-1], options)
        return admissions

    async def admit_one(self, judge: Judge, slug: str, options: dict[str, Any]) -> AdmissionReport:
        task = None
        try:
            task = load_task(slug)
            admission = await admit(judge, task, judgements=1 if options["quick"] else JUDGEMENTS)
            hollow = await hollow_problems(judge, task) if options["hollow"] else []
            if not options["quick"]:
                self.tested.append((await asyncio.to_thread(describe_engine, task), admission.problems + hollow))
            return admission.model_copy(update={"problems": admission.problems + hollow})
        except (JudgeFault, TaskError) as error:
            problem = f"The judge could not finish. {error}" if task else str(error)
            return AdmissionReport(
                task=slug, kind=task.kind if task else "", task_hash="", checks=0, mutants=0, problems=[problem]
            )

    def report(self, admission: AdmissionReport, options: dict[str, Any]) -> None:
        if options["json"]:
            self.stdout.write(json.dumps({"admitted": admission.admitted} | admission.model_dump()))
        else:
            verdict = "NOT ADMITTED" if admission.problems else "passes once" if options["quick"] else "admitted"
            counts = f"{admission.checks:>2} checks {admission.mutants:>2} mutants"
            self.stdout.write(f"{admission.task:<20} {admission.kind:<9} {counts}  {verdict}")
            for problem in admission.problems:
                self.stdout.write(f"  - {problem}")
        self.stdout.flush()
