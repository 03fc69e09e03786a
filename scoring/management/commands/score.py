"""It sets Django's apps up only for a paid judge, whose verdicts are stored: that takes longer than scoring a file."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import django
from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from scoring import standalone
from scoring.builtin import weights
from scoring.builtin.judge import on_every_core
from scoring.judges import choice, mock
from scoring.methods.pelican_rubric import DIMENSIONS, VISION_POINTS
from scoring.standalone import Judge, Scorecard
from scoring.suite import suites
from scoring.suite_file import FaultySuite, Suite
from scoring.svg.findings import Finding

DRAWINGS = {".svg", ".html", ".htm"}
FIELDS = ["status", "score", "machine_score", "vision_score", "checks", "findings", "verdict", "error"]


def files_in(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        files += drawings_under(path) if path.is_dir() else [path]
    return files


def drawings_under(folder: Path) -> list[Path]:
    """Hidden files are left out, such as the `._` twins that macOS writes."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in DRAWINGS
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise CommandError(f"{folder} holds no .svg or .html file. Name replies one by one, such as {folder}/*.txt.")
    return found


async def mock_judge(suite: Suite, *work: Any) -> list[dict[str, Any]]:
    return [mock.placeholder(suite)]


def judge_named(judges: list[str], suite: Suite) -> Judge:
    if judges == [choice.BUILTIN]:
        return on_every_core(weights.find())
    if judges == [choice.MOCK]:
        return mock_judge
    django.setup()
    from scoring.judges.paid import paid_judge

    return paid_judge(suite)


def headline(result: Scorecard, suite: Suite, judges: list[str]) -> str:
    machine = f"machine {result.machine_score}/20"
    if result.score is None:
        return machine if result.checks else "valid"
    parts = f" ({machine}, vision {result.vision_score:g}/{VISION_POINTS})" if result.checks else ""
    return f"{round(result.score, 2):g}/{suite.scorer.maximum}{parts}, {', '.join(map(choice.judge_label, judges))}"


def explain(path: Path, result: Scorecard, suite: Suite, judges: list[str]) -> list[str]:
    if result.error:
        return [f"{path}: {result.status}. {result.error}"]
    rows = [f"{path}: {headline(result, suite, judges)}"]
    for check in result.checks:
        if check["points"] < check["maximum"]:
            rows.append(f"  {check['label']} {check['points']}/{check['maximum']}: {check['detail']}")
    rows += [f"  {finding['kind'].capitalize()}: {Finding(**finding)}" for finding in result.findings]
    if result.verdict and judges != [choice.MOCK]:
        rows += [f"  {row}" for row in verdict_rows(result.verdict, suite)]
    return rows


def verdict_rows(verdict: dict[str, Any], suite: Suite) -> list[str]:
    if suite.scorer.has_panel:
        return [f"{axis} {points:g}/{suite.scorer.maximum}" for axis, points in verdict.items()]
    return [
        f"{part.label} {verdict[name]['points']:g}/{part.maximum}: {verdict[name]['reason']}"
        for name, part in DIMENSIONS.items()
    ]


def printable(row: str) -> str:
    """Words from a file or a judge must not drive the terminal."""
    return "".join(filter(str.isprintable, row))


class Command(BaseCommand):
    help = "Score drawings, without a server."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="an SVG, a chat reply, an HTML page, or a folder"
        )
        parser.add_argument("--suite", default="pelican", help="pelican, cats, riders or your own")
        parser.add_argument("--task", help="needed where the suite has several")
        parser.add_argument("--fail-under", type=float, metavar="N", help="exit with 1 if any score is below N")
        parser.add_argument("--json", action="store_true", help="print one line of JSON per file")
        parser.add_argument("--no-judge", action="store_true", help="run the machine checks only")
        parser.add_argument("--png", type=Path, metavar="DIR", help="write each picture to DIR/<stem>.png")

    def handle(self, *args: Any, paths: list[Path], png: Path | None, fail_under: float | None, **options: Any) -> None:
        try:
            suite = self.suite_named(options["suite"])
            task = standalone.task_of(suite, options["task"])
            files = files_in(paths)
            if png:
                self.prepare_folder(png, files)
        except (FaultySuite, OSError, ValueError) as error:
            raise CommandError(error) from error
        judges = [] if options["no_judge"] else self.judges_for(suite)
        if fail_under is not None:
            self.check_threshold(fail_under, suite, judges)

        results = standalone.score_each(files, suite, task, judge_named(judges, suite) if judges else None)
        unscored = too_low = 0
        hidden = len(files) == 1 or not sys.stderr.isatty()
        for path, result in tqdm(zip(files, results, strict=True), total=len(files), leave=False, disable=hidden):
            if png and result.png:
                (png / f"{path.stem}.png").write_bytes(result.png)
            with tqdm.external_write_mode(nolock=True):
                self.show(path, result, suite, judges, options["json"])
            unscored += result.status != "scored"
            too_low += fail_under is not None and result.score is not None and result.score < fail_under

        faults = [f"{unscored} of {len(files)} not scored."] if unscored else []
        faults += [f"{too_low} of {len(files)} scored under {fail_under:g}."] if too_low else []
        if faults:
            raise CommandError(" ".join(faults))

    def suite_named(self, name: str) -> Suite:
        if name not in suites():
            raise CommandError(f"There is no drawing suite named {name}. Choose from {', '.join(suites())}.")
        return suites()[name]

    def prepare_folder(self, folder: Path, files: list[Path]) -> None:
        if len({path.stem for path in files}) < len(set(files)):
            raise CommandError("Two files have the same name, so one picture would overwrite the other.")
        folder.mkdir(parents=True, exist_ok=True)

    def judges_for(self, suite: Suite) -> list[str]:
        failure = choice.fetch_weights([suite])
        judges = choice.site_judges(suite)
        if not judges:
            raise CommandError(failure or choice.NoJudge())
        if judges == [choice.MOCK]:
            self.stderr.write(f"The judge's part is a {mock.LABEL}. {failure or choice.why_mock(suite)}")
        return judges

    def check_threshold(self, threshold: float, suite: Suite, judges: list[str]) -> None:
        if judges in ([], [choice.MOCK]):
            raise CommandError("--fail-under needs a real judge: without one, a scribble would pass.")
        if not 0 <= threshold <= suite.scorer.maximum:
            raise CommandError(f"--fail-under is from 0 to {suite.scorer.maximum} for {suite.id}.")

    def show(self, path: Path, result: Scorecard, suite: Suite, judges: list[str], as_json: bool) -> None:
        if not as_json:
            self.stdout.write("\n".join(map(printable, explain(path, result, suite, judges))))
            return
        line = {"file": str(path), **{name: getattr(result, name) for name in FIELDS}}
        line["judge"] = ",".join(judges) or None
        line["mock"] = judges == [choice.MOCK] and result.score is not None
        self.stdout.write(json.dumps(line))
