"""The pelican method: 20 points from machine checks, and 80 from a judge that sees the picture and nothing else."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, create_model

from scoring.arithmetic import Verdict, exact, round_half_up
from scoring.methods.base import Description, Figures, Line, Method, flags_in, up_to
from scoring.methods.pelican_rubric import DIMENSIONS, PROMPT_ID, SYSTEM, VISION_POINTS
from scoring.svg.drawing import Drawing
from scoring.svg.machine import machine_report
from scoring.svg.render import Canvas

if TYPE_CHECKING:
    from scoring.suite_file import Suite, Task


AGREEMENT_POINTS = 5


def marks(name: str) -> type[BaseModel]:
    return create_model(name.title(), reason=(str, ...), points=up_to(DIMENSIONS[name].maximum))


FIELDS: dict[str, Any] = {name: (marks(name), ...) for name in DIMENSIONS}
PelicanVerdict = create_model(
    "PelicanVerdict",
    **FIELDS,
    confidence=up_to(100),
    comment=(str, ...),
    unsafe=(bool, ...),
    instructions=(bool, ...),
)


def vision_total(verdict: Verdict) -> Decimal:
    return sum((exact(verdict[name]["points"]) for name in DIMENSIONS), Decimal(0))


def settle(runs: Sequence[Verdict]) -> dict[str, Any]:
    """One run stands. Two are averaged, with the lower one's words. Of three, the middle one stands whole."""
    ordered = sorted(runs, key=vision_total)
    if len(ordered) != 2:
        return dict(ordered[len(ordered) // 2])
    low, high = ordered
    points = {name: float((exact(low[name]["points"]) + exact(high[name]["points"])) / 2) for name in DIMENSIONS}
    return {**low, **{name: {**low[name], "points": points[name]} for name in DIMENSIONS}}


class Pelican(Method):
    name = "pelican"
    maximum = 100
    canvas = Canvas(1024, 1024)
    has_panel = False
    prompt_id = PROMPT_ID
    prompt_tokens = (1000, 3000)

    def maximums(self, engine: Description) -> dict[str, int]:
        return {name: part.maximum for name, part in DIMENSIONS.items()}

    def report(self, drawing: Drawing, png: bytes) -> dict[str, Any]:
        machine = machine_report(drawing, png)
        return {"blank": machine.blank, "checks": list(map(asdict, machine.checks)), "total": machine.total}

    def system(self, suite: Suite) -> str:
        return SYSTEM

    def prompt(self, task: Task, drawing: Drawing) -> str:
        return "Judge this drawing."

    def form(self, engine: Description) -> type[BaseModel]:
        return PelicanVerdict

    def verdict(self, points: Mapping[str, float], reason: str = "") -> dict[str, Any]:
        parts = {}
        for name, part in DIMENSIONS.items():
            level = part.level(points[name])
            meaning = f"Level {level.points} of the rubric: {level.meaning}."
            parts[name] = {"reason": reason or meaning, "points": points[name]}
        return {**parts, "confidence": None, "comment": "", "unsafe": False, "instructions": False}

    def points(self, verdict: Verdict, part: str) -> float:
        return verdict[part]["points"]

    def capped(self, points: Mapping[str, float]) -> Mapping[str, float]:
        return {**points, "riding": min(points["riding"], 2 * points["pelican"], 2 * points["bicycle"])}

    def needs_another_run(self, verdicts: Sequence[Verdict]) -> bool:
        """A third run settles two that disagree."""
        return len(verdicts) == 2 and abs(vision_total(verdicts[0]) - vision_total(verdicts[1])) > AGREEMENT_POINTS

    def figures(self, engine: Description, report: Mapping[str, Any], verdicts: Sequence[Verdict]) -> Figures:
        verdict = settle(verdicts)
        vision = vision_total(verdict)
        detail = {
            "machine": report["total"],
            "vision": float(vision),
            "run_totals": [float(vision_total(run)) for run in verdicts],
            "verdict": verdict,
            "flags": flags_in(verdicts),
        }
        return Figures(int(round_half_up(report["total"] + vision)), detail)

    def lines(self, engine: Description, detail: Mapping[str, Any], verdicts: Sequence[Verdict]) -> list[Line]:
        lines = []
        for name, part in DIMENSIONS.items():
            by_run = [self.points(run, name) for run in verdicts]
            settled = detail["verdict"][name]
            lines.append(Line(part.label, by_run, settled["points"], part.maximum, settled["reason"]))
        return [*lines, Line("Vision", detail["run_totals"], detail["vision"], VISION_POINTS)]
