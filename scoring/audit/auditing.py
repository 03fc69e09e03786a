"""Putting a judge through the audit, and finding what it last did there."""

from collections.abc import Mapping
from typing import Any

from asgiref.sync import async_to_sync
from tqdm import tqdm

from scoring import engines, pipeline
from scoring.audit.criteria import CRITERIA, Criterion
from scoring.audit.drawings import DRAWINGS, AuditDrawing
from scoring.judges.choice import is_free
from scoring.judges.verdicts import JudgeClient
from scoring.methods.pelican import vision_total
from scoring.models import Audit, Engine
from scoring.suite_file import BUNDLED, Suite, read_suite
from scoring.svg.drawing import read_drawing
from scoring.svg.render import render


def audit_suite() -> Suite:
    """Always the bundled pelican, so that every site's audit is the same test."""
    return read_suite(BUNDLED / "pelican/suite.toml")


def versions_in(setup: Mapping[str, Any]) -> list[str]:
    """What an audit's `version` must be for it to speak of the judges of this engine or board."""
    if "builtin" in setup:
        return [setup["builtin"]["heads"]]
    return str(setup.get("provider", "")).split(", ")


def latest_audits(setup: Mapping[str, Any]) -> dict[str, Audit | None]:
    audits = Audit.objects.filter(judge__in=setup["judges"], version__in=versions_in(setup)).order_by("pk")
    return dict.fromkeys(setup["judges"]) | {audit.judge: audit for audit in audits}


async def points_for(picture: AuditDrawing, suite: Suite, engine: Engine, client: JudgeClient) -> float:
    method, task, description = suite.scorer, suite.tasks[0], engine.description
    drawing = read_drawing(picture.svg)
    png = await render(drawing, method.canvas)
    if is_free(description["judges"]):
        [verdict] = await pipeline.verdicts_on(suite, task, drawing, png, engine, client)
    else:
        question = description["prompt"], method.prompt(task, drawing), (png,), method.form(description)
        verdict = await client.verdict(description["judges"][0], *question, picture.run)
    return float(vision_total(verdict.data))


def outcome_of(criterion: Criterion, points: Mapping[str, float]) -> dict[str, Any]:
    given = [points[name] for name in criterion.drawings]
    return {
        "test": criterion.test,
        "title": criterion.title,
        "drawings": criterion.drawings,
        "passed": criterion.rule.holds(given),
        "detail": f"It gave {', then '.join(f'{value:g}' for value in given)} of 80. {criterion.rule.words}",
    }


def audit(judge: str, client: JudgeClient) -> Audit:
    """Stored verdicts are reused, so asking again is free and cannot roll the dice. Raises what the client does."""
    suite = audit_suite()
    engine = Engine(description=engines.describe(suite, judges=[judge]))
    # One at a time, so that a spending cap can be passed by one call at most.
    drawings = tqdm(DRAWINGS.items(), leave=False, disable=None)
    points = {name: async_to_sync(points_for)(picture, suite, engine, client) for name, picture in drawings}
    tests = [outcome_of(criterion, points) for criterion in CRITERIA]
    return Audit.objects.create(
        judge=judge,
        version=versions_in(engine.description)[0],
        passed=all(test["passed"] for test in tests),
        points=points,
        tests=tests,
    )
