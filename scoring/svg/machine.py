"""The nine deterministic checks. docs/svg.md shows how the thresholds were calibrated."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from scoring.svg.drawing import Drawing
from scoring.svg.findings import MISSING_XLINK, MISSING_XMLNS, Finding
from scoring.svg.geometry import Bounds, Geometry, Size, shapes_of
from scoring.svg.pixels import Content, measure
from scoring.svg.tree import deserialize

MACHINE_VERSION = "machine-v1"

# Each threshold that is reached earns a point.
DETAIL = (0.002, 0.006, 0.012)
INSIDE = (0.6, 0.85)
SPAN = (0.25, 0.5)
SHAPES = (3, 8)
MOST_SHAPES = 3_000
SCENERY = 0.95  # a shape that crosses this share of the picture's width or height may run off it

Points = tuple[int, str]  # and why


class CheckRule(NamedTuple):
    key: str
    label: str
    maximum: int
    rule: str


CHECKS = (
    CheckRule("parses", "Parses", 2, "The drawing is well-formed XML within the limits."),
    CheckRule("sanitizes", "Sanitizes", 2, "Removing prohibited and unsupported content still leaves a shape to draw."),
    CheckRule("renders", "Renders", 3, "The drawing renders within the CPU and memory limits."),
    CheckRule(
        "pixels",
        "Meaningful, non-blank pixels",
        3,
        f"A point each when {DETAIL[0]:.1%}, {DETAIL[1]:.1%} and {DETAIL[2]:.1%} of the pixels lie on an edge; "
        "backdrops, horizons and borders do not count.",
    ),
    CheckRule(
        "viewport",
        "Content inside the viewport",
        2,
        f"A point each when on average {INSIDE[0]:.0%} and {INSIDE[1]:.0%} of a shape's bounding box is in view; "
        "scenery that crosses the whole picture does not count.",
    ),
    CheckRule(
        "canvas",
        "Use of the canvas",
        2,
        f"A point each when the visible content spans {SPAN[0]:.0%} and {SPAN[1]:.0%} of the canvas's width or height.",
    ),
    CheckRule(
        "complexity",
        "Reasonable complexity",
        2,
        f"A point each for {SHAPES[0]} and {SHAPES[1]} shapes in view, less one above {MOST_SHAPES:,}.",
    ),
    CheckRule(
        "clean",
        "Nothing prohibited or unsupported",
        2,
        "Unsupported content costs one point and prohibited content both.",
    ),
    CheckRule(
        "technical",
        "Technical quality",
        2,
        "A missing namespace declaration costs one point; broken references, repeated ids or unreadable values "
        "cost the other.",
    ),
)


@dataclass(frozen=True)
class MachineCheck:
    key: str
    label: str
    points: int
    maximum: int
    detail: str


@dataclass(frozen=True)
class MachineReport:
    checks: list[MachineCheck]
    blank: bool

    @property
    def total(self) -> int:
        return sum(check.points for check in self.checks)


def machine_report(drawing: Drawing, png: bytes) -> MachineReport:
    content = measure(png)
    geometry = Geometry(deserialize(drawing.markup))
    boxes = shapes_of(geometry, drawing.size)
    results = {
        "parses": (2, "Well-formed and within the limits."),
        "sanitizes": _sanitizes(drawing, boxes),
        "renders": (3, "Rendered within the limits."),
        "pixels": _pixels(content),
        "viewport": _viewport(content, boxes, drawing.size),
        "canvas": _canvas(content),
        "complexity": _complexity(content, boxes, drawing.size),
        "clean": _clean(drawing),
        "technical": _technical(drawing, all(outline.readable for outline in geometry.paths.values())),
    }
    checks = [MachineCheck(key, label, results[key][0], maximum, results[key][1]) for key, label, maximum, _ in CHECKS]
    return MachineReport(checks, content.blank)


def _graded(value: float, thresholds: tuple[float, ...], found: str, style: str) -> Points:
    points = sum(value >= threshold for threshold in thresholds)
    return points, f"{found}." if points == len(thresholds) else f"{found}; full points need {thresholds[-1]:{style}}."


def _of_kind(drawing: Drawing, *kinds: str) -> list[Finding]:
    return [finding for finding in drawing.findings if finding.kind in kinds]


def _listed(findings: list[Finding]) -> str:
    """Without their quotes, because a check's detail is public."""
    places = (f"{finding.what} on line {finding.line}" if finding.line else finding.what for finding in findings)
    named = list(dict.fromkeys(places))
    return "; ".join(named[:3]) + ("; and more" if len(named) > 3 else "")


def _sanitizes(drawing: Drawing, boxes: list[Bounds]) -> Points:
    if not _of_kind(drawing, "prohibited", "unsupported"):
        return 2, "Nothing had to be removed."
    return (2, "The drawing survived sanitizing.") if boxes else (0, "No shape was left after sanitizing.")


def _pixels(content: Content) -> Points:
    if not content.detail:
        return 0, "The picture is blank, or only a backdrop."
    return _graded(content.detail, DETAIL, f"{content.detail:.2%} of the pixels lie on an edge", ".1%")


def _viewport(content: Content, boxes: list[Bounds], size: Size) -> Points:
    subject = [box for box in boxes if not _is_scenery(box, size)] or (boxes if content.detail >= DETAIL[0] else [])
    if not content.detail or not subject:
        return 0, "Nothing but a backdrop is in view."
    inside = fmean(box.share_inside(size) for box in subject)
    return _graded(inside, INSIDE, f"On average {inside:.0%} of a shape is in view", ".0%")


def _is_scenery(box: Bounds, size: Size) -> bool:
    across = min(box.right, size.width) - max(box.left, 0)
    down = min(box.bottom, size.height) - max(box.top, 0)
    return min(across, down) >= 0 and max(across / size.width, down / size.height) >= SCENERY


def _canvas(content: Content) -> Points:
    if content.detail < DETAIL[0]:
        return 0, "Too little is visible to make use of the canvas."
    return _graded(content.span, SPAN, f"The content spans {content.span:.0%} of the canvas", ".0%")


def _complexity(content: Content, boxes: list[Bounds], size: Size) -> Points:
    if not content.detail:
        return 0, "No shape stands out from the backdrop."
    count = sum(box.share_inside(size) > 0 for box in boxes)
    if count > MOST_SHAPES:
        return 1, f"{count:,} shapes are in view; full points need at most {MOST_SHAPES:,}."
    return _graded(count, SHAPES, f"{count:,} {'shape is' if count == 1 else 'shapes are'} in view", "d")


def _clean(drawing: Drawing) -> Points:
    if removed := _of_kind(drawing, "prohibited", "unsupported"):
        points = 0 if _of_kind(drawing, "prohibited") else 1
        return points, f"Removed: {_listed(removed)}."
    return 2, "Nothing prohibited or unsupported."


def _technical(drawing: Drawing, paths_readable: bool) -> Points:
    repairs = _of_kind(drawing, "repaired")
    if not paths_readable:
        repairs.append(Finding("repaired", "path data that is drawn only up to an error", None))
    if not repairs:
        return 2, "Nothing needed repair."
    lacks_namespace = any(repair.what in (MISSING_XMLNS, MISSING_XLINK) for repair in repairs)
    has_other_faults = any(repair.what not in (MISSING_XMLNS, MISSING_XLINK) for repair in repairs)
    return 2 - lacks_namespace - has_other_faults, f"Worked around: {_listed(repairs)}."
