"""A drawing's way from bytes to a score. Nothing here knows who made it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from jobs.database import db
from scoring.concurrency import together
from scoring.engines import describe_machine
from scoring.hashing import digest, sha256
from scoring.judges import mock
from scoring.judges.builtin import builtin_verdict
from scoring.judges.verdicts import JudgeClient
from scoring.methods import method_of
from scoring.methods.base import Figures
from scoring.models import Engine, Measurement, Score
from scoring.suite import Suite, Task
from scoring.svg.drawing import Drawing
from scoring.svg.render import render


@dataclass(frozen=True)
class Rendering:
    """`report` has the hashes, `elements`, `animated`, `blank` and `findings`; a pelican's has `checks` and `total`."""

    drawing: Drawing
    png: bytes
    report: dict[str, Any]
    quotes: tuple[str, ...] = ()  # the file's own text, for each of the report's findings


def report_on(raw: bytes, drawing: Drawing, png: bytes, suite: Suite) -> dict[str, Any]:
    return {
        **describe_machine(suite),
        "input_hash": sha256(raw),
        "render_hash": sha256(png),
        "elements": drawing.elements,
        "animated": drawing.animated,
        # Reports are published and never deleted, so they leave out what a finding quotes from the file.
        "findings": [{"kind": found.kind, "what": found.what, "line": found.line} for found in drawing.findings],
        **suite.scorer.report(drawing, png),
    }


async def measure(raw: bytes, drawing: Drawing, suite: Suite, *, gives_way: bool = False, owner: str = "") -> Rendering:
    """Render the drawing that was read from `raw`, and run the machine checks. Raises Refusal or RenderFault."""
    png = await render(drawing, suite.scorer.canvas, gives_way=gives_way, owner=owner)
    report = await asyncio.to_thread(report_on, raw, drawing, png, suite)
    return Rendering(drawing, png, report, tuple(finding.quote for finding in drawing.findings))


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


def figures(engine: Engine, report: dict[str, Any], verdicts: list[dict[str, Any]]) -> Figures:
    return method_of(engine.description).figures(engine.description, report, verdicts)


def mock_verdict(suite: Suite) -> Measurement:
    fields = {"kind": Measurement.Kind.VERDICT, "judge": mock.MOCK, "data": mock.placeholder(suite)}
    return Measurement.objects.get_or_create(key=digest([mock.MOCK, fields["data"]]), defaults=fields)[0]


async def ask_models(
    task: Task, drawing: Drawing, png: bytes, engine: Engine, judge_client: JudgeClient
) -> list[Measurement]:
    """The prompt is the engine's own, so that a run ends under the words that it began with."""
    description, method = engine.description, method_of(engine.description)
    prompt, form = method.prompt(task, drawing), method.form(description)

    async def ask(judge: str, run: int) -> Measurement:
        return await judge_client.verdict(judge, description["prompt"], prompt, (png,), form, run)

    judges, runs = description["judges"], description["runs"]
    verdicts = await together(*(ask(judge, run + 1) for judge in judges for run in range(runs)))
    if method.needs_another_run([verdict.data for verdict in verdicts]):
        verdicts.append(await ask(judges[0], runs + 1))
    return verdicts


async def verdicts_on(
    suite: Suite, task: Task, drawing: Drawing, png: bytes, engine: Engine, judge_client: JudgeClient
) -> list[Measurement]:
    """Raises Retry or CallFailed. The verdicts that did arrive are kept for the next go."""
    if engine.mock:
        return [await db(mock_verdict, suite)]
    if engine.builtin:
        return [await builtin_verdict(suite, task, drawing, png)]
    return await ask_models(task, drawing, png, engine, judge_client)


async def judge(rendering: Rendering, suite: Suite, task: Task, engine: Engine, judge_client: JudgeClient) -> Score:
    report = rendering.report
    verdicts = await verdicts_on(suite, task, rendering.drawing, rendering.png, engine, judge_client)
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
