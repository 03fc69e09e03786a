import asyncio
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from scoring.browser.artifacts import LARGEST_BYTES, disqualifications
from scoring.browser.chromium import BrowserMissing
from scoring.browser.errors import JudgeFault, TaskError
from scoring.browser.judge import open_judge
from scoring.browser.judgement import Judgement
from scoring.browser.scores import quality
from scoring.browser.tasks import BrowserTask, load_task

MARKS = {True: "pass", False: "FAIL", None: "n/a "}


class Command(BaseCommand):
    help = "Judge one artifact against a task of the apps track."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", metavar="TASK")
        parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help="the task's reference if left out")
        parser.add_argument("--json", action="store_true", help="print the judgement as JSON")
        parser.add_argument("--check", action="append", metavar="NAME", help="run only this check, and no probes")
        parser.add_argument("--screenshots", type=Path, metavar="DIR", help="save the screenshots in this folder")
        parser.add_argument("--prompt", action="store_true", help="print the task's exact prompt and judge nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            task = load_task(options["task"])
            if options["prompt"]:
                self.stdout.write(task.prompt)
                return
            source = self.read(options["file"]) if options["file"] else task.reference
            judgement = asyncio.run(self.judge(task, source, options["check"]))
            if folder := options["screenshots"]:
                folder.mkdir(parents=True, exist_ok=True)
                for name, picture in judgement.screenshots.items():
                    (folder / f"{name}.jpg").write_bytes(picture)
        except UnicodeDecodeError as error:
            raise CommandError(f"{options['file']} is not UTF-8 text. Save it as UTF-8.") from error
        except JudgeFault as error:
            raise CommandError(f"The judge failed, which says nothing about the artifact. {error}") from error
        except (BrowserMissing, OSError, TaskError) as error:
            raise CommandError(error) from error
        self.report(judgement, disqualifications(source, task.kind), options["json"])

    def read(self, file: Path) -> str:
        if file.stat().st_size > LARGEST_BYTES:
            raise CommandError(f"{file} is larger than {LARGEST_BYTES // 1024} KB, the limit for an artifact.")
        return file.read_text("utf-8-sig")

    async def judge(self, task: BrowserTask, source: str, names: list[str] | None) -> Judgement:
        checks = [task.check_named(name) for name in names] if names else None
        async with open_judge() as judge:
            return await judge.judge(task, source, checks=checks, probe=not names)

    def report(self, judgement: Judgement, unqualified: list[str], as_json: bool) -> None:
        scores = {"S": judgement.specified, "I": judgement.implicit}
        scores["Q"] = quality(judgement.specified, judgement.implicit)
        if as_json:
            verdicts = {"strict": judgement.strict, "qualified": not unqualified, "disqualifications": unqualified}
            self.stdout.write(json.dumps(scores | verdicts | judgement.model_dump()))
            return
        for gate in judgement.gates:
            self.stdout.write(f"{MARKS[gate.passed]}  gate   {gate.name}  {gate.detail}".rstrip())
        for check in judgement.checks:
            self.stdout.write(f"{MARKS[check.passed]}  check  {check.name}{' (critical)' * check.critical}")
            if not check.passed:
                self.stdout.write(f"        {check.message}" + (f" (line {check.line})" if check.line else ""))
                self.stdout.write(f"        after: {'; '.join(check.steps)}")
        for probe in judgement.probes:
            self.stdout.write(f"{MARKS[probe.passed]}  probe  {probe.name}  {probe.detail}".rstrip())
        for reason in unqualified:
            self.stdout.write(f"Not qualified, so a run would score it 0. {reason}")
        figures = "  ".join(f"{name} {value:.2f}" for name, value in scores.items() if value is not None)
        self.stdout.write(f"{figures}  strict pass: {'yes' if judgement.strict else 'no'}")
