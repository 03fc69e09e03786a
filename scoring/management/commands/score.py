import asyncio
import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from asgiref.sync import async_to_sync
from django.core.management import BaseCommand, CommandError

from jobs.commands import migrate
from scoring import pipeline
from scoring.engines import current_engine
from scoring.judges.choice import NoJudge
from scoring.judges.mock import LABEL
from scoring.judges.verdicts import JudgeClient
from scoring.methods.pelican import DIMENSIONS
from scoring.models import Engine
from scoring.provider.errors import ProviderError
from scoring.suite import suites
from scoring.svg.drawing import read_drawing
from scoring.svg.limits import MAX_BYTES
from scoring.svg.refusal import Refusal
from scoring.svg.render import RenderFault

AT_ONCE = 32
Line = dict[str, Any]


async def score_file(path: Path, engine: Engine | None, png_folder: Path | None) -> Line:
    line: Line = {"file": str(path), "status": "scored", "mock": False, "checks": [], "findings": []}
    line |= dict.fromkeys(["score", "machine_score", "vision_score", "verdict", "error"])
    suite = suites()["pelican"]
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        rendering = await pipeline.measure(raw, read_drawing(raw), suite)
        report = rendering.report
        findings = [asdict(finding) for finding in rendering.drawing.findings]
        line |= {"machine_score": report["total"], "checks": report["checks"], "findings": findings}
        if png_folder:
            (png_folder / f"{path.stem}.png").write_bytes(rendering.png)
        if engine:
            score = await pipeline.judge(rendering, suite, suite.tasks[0], engine, JudgeClient())
            line |= {"score": int(score.value), "mock": engine.mock}
            line |= {"vision_score": score.detail["vision"], "verdict": score.detail["verdict"]}
    except (OSError, Refusal) as error:
        line |= {"status": "refused", "error": str(error)}
    except (ProviderError, RenderFault) as error:
        line |= {"status": "failed", "error": str(error)}
    return line


def explain(line: Line) -> str:
    if line["error"]:
        return f"{line['file']}: {line['status']}. {line['error']}"
    figures = f"machine {line['machine_score']}/20"
    if line["verdict"]:
        figures = f"{line['score']}/100 ({figures}, vision {line['vision_score']:g}/80)"
    rows = [f"{line['file']}: {figures}" + (f", {LABEL}" if line["mock"] else "")]
    rows += [f"  {c['label']} {c['points']}/{c['maximum']}: {c['detail']}" for c in line["checks"] if lost(c)]
    rows += [f"  {finding['kind'].capitalize()}: {finding['what']}" for finding in line["findings"]]
    if (verdict := line["verdict"]) and not line["mock"]:
        for name, part in DIMENSIONS.items():
            rows.append(f"  {part.label} {verdict[name]['points']:g}/{part.maximum}: {verdict[name]['reason']}")
    # Words from a file or a judge must not drive the terminal.
    return "\n".join("".join(filter(str.isprintable, row)) for row in rows)


def lost(check: Line) -> bool:
    return bool(check["points"] < check["maximum"])


class Command(BaseCommand):
    help = "Score drawings of a pelican on a bicycle, without a server."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="an SVG, a chat reply or an HTML page")
        parser.add_argument("--json", action="store_true", help="print one line of JSON per file")
        parser.add_argument("--no-judge", action="store_true", help="run the machine checks only")
        parser.add_argument("--png", type=Path, metavar="DIR", help="write each picture to DIR/<stem>.png")

    def handle(self, *args: Any, files: list[Path], png: Path | None, no_judge: bool, **options: Any) -> None:
        if png and len({path.stem for path in files}) < len(set(files)):
            raise CommandError("Two files have the same name, so one picture would overwrite the other.")
        try:
            if png:
                png.mkdir(parents=True, exist_ok=True)
            if not no_judge:
                migrate()
            engine = None if no_judge else current_engine(suites()["pelican"], upload=True)
        except (NoJudge, OSError) as error:
            raise CommandError(error) from error
        if unscored := async_to_sync(self.score_all)(files, engine, png, options["json"]):
            raise CommandError(f"{unscored} of {len(files)} not scored.")

    async def score_all(self, files: list[Path], engine: Engine | None, png: Path | None, as_json: bool) -> int:
        room, unscored = asyncio.Semaphore(AT_ONCE), 0

        async def score(path: Path) -> Line:
            async with room:
                return await score_file(path, engine, png)

        for task in [asyncio.create_task(score(path)) for path in files]:
            line = await task
            self.stdout.write(json.dumps(line) if as_json else explain(line))
            unscored += line["status"] != "scored"
        return unscored
