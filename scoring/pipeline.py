"""A drawing's way from bytes to a score. Nothing here knows who made it."""

import asyncio
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from jobs.database import db
from scoring import arithmetic
from scoring.engines import CANVASES, describe_machine
from scoring.hashing import digest, sha256
from scoring.judges.mock import mock_verdict
from scoring.judges.panel import judge_panel
from scoring.judges.pelican import judge_pelican
from scoring.judges.verdicts import Hearing
from scoring.models import Engine, Measurement, Score
from scoring.suite import Suite, Task
from scoring.svg.drawing import Drawing
from scoring.svg.machine import is_blank, machine_report
from scoring.svg.render import render


@dataclass(frozen=True)
class Rendering:
    """`report` has the hashes, `elements`, `animated`, `blank` and `findings`; a pelican's has `checks` and `total`."""

    drawing: Drawing
    png: bytes
    report: dict[str, Any]


def report_on(raw: bytes, drawing: Drawing, png: bytes, suite: Suite) -> dict[str, Any]:
    report = {
        **describe_machine(suite),
        "input_hash": sha256(raw),
        "render_hash": sha256(png),
        "elements": drawing.elements,
        "animated": drawing.animated,
        "findings": [asdict(finding) for finding in drawing.findings],
    }
    if suite.method != "pelican":
        return {**report, "blank": is_blank(png)}
    machine = machine_report(drawing, png)
    return {**report, "blank": machine.blank, "checks": list(map(asdict, machine.checks)), "total": machine.total}


async def measure(raw: bytes, drawing: Drawing, suite: Suite, *, gives_way: bool = False) -> Rendering:
    """Render the drawing that was read from `raw`, and run the machine checks. Raises Refusal or RenderFault."""
    png = await render(drawing, CANVASES[suite.method], gives_way=gives_way)
    return Rendering(drawing, png, await asyncio.to_thread(report_on, raw, drawing, png, suite))


def is_current(report: dict[str, Any], suite: Suite) -> bool:
    return describe_machine(suite).items() <= report.items()


def save_report(report: dict[str, Any]) -> Measurement:
    fields = {"kind": Measurement.Kind.MACHINE, "data": report}
    return Measurement.objects.get_or_create(key=digest(report), defaults=fields)[0]


@transaction.atomic
def save_score(*, input_hash: str, task: str, engine: Engine, measurements: list[Measurement], **fields: Any) -> Score:
    """The first score written for an input, task and engine is the one that stands."""
    score, created = Score.objects.get_or_create(input_hash=input_hash, task=task, engine=engine, defaults=fields)
    if created:
        link = Score.measurements.through
        link.objects.bulk_create(link(score=score, measurement=measurement) for measurement in set(measurements))
    return score


def figures(engine: Engine, report: dict[str, Any], verdicts: list[dict[str, Any]]) -> tuple[float, dict[str, Any]]:
    """A score's value and detail."""
    flags = [flag for flag in ("unsafe", "instructions") if any(verdict[flag] for verdict in verdicts)]
    if engine.description["method"] == "panel":
        axes = engine.description["axes"]
        return arithmetic.panel_score(verdicts, axes), {"axes": arithmetic.axis_medians(verdicts, axes), "flags": flags}
    verdict = arithmetic.settle(verdicts)
    return arithmetic.pelican_score(report["total"], verdicts), {
        "machine": report["total"],
        "vision": float(arithmetic.vision_total(verdict)),
        "run_totals": [float(arithmetic.vision_total(run)) for run in verdicts],
        "verdict": verdict,
        "flags": flags,
    }


async def judge(rendering: Rendering, suite: Suite, task: Task, engine: Engine, hearing: Hearing) -> Score:
    """Raises PassingFault or CallFailed. The verdicts that did arrive are kept for the next go."""
    judges, report = engine.description["judges"], rendering.report
    if engine.mock:
        verdicts = [await db(mock_verdict, suite)]
    elif suite.method == "pelican":
        verdicts = await judge_pelican(hearing, judges[0], engine.description["runs"], rendering.png)
    else:
        verdicts = await judge_panel(hearing, judges, suite, task, rendering.drawing, rendering.png)
    value, detail = figures(engine, report, [verdict.data for verdict in verdicts])
    return await db(
        lambda: save_score(
            input_hash=report["input_hash"],
            task=f"{suite.id}/{task.id}",
            engine=engine,
            measurements=[save_report(report), *verdicts],
            render_hash=report["render_hash"],
            value=value,
            # The order of the runs breaks a tie between equal totals, so it is kept.
            detail={**detail, "verdicts": [verdict.key for verdict in verdicts]},
        )
    )
