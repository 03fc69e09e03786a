"""The still frame of SMIL animations."""

import math
import re
from collections import defaultdict

from scoring.svg.allowlist import ANIMATIONS
from scoring.svg.geometry import IDENTITY, Matrix, rotation, translation
from scoring.svg.limits import LONGEST_PLAIN_VALUE, Allowance
from scoring.svg.paths import NUMBER, number, numbers, read_path
from scoring.svg.timelines import Timeline, Timing
from scoring.svg.tree import Element, resolve

CLOCK = re.compile(rf"(?:(?:(\d{{1,4}}):)?(\d\d):)?({NUMBER})(h|min|s|ms|)", re.A)
SECONDS = {"h": 3600, "min": 60, "s": 1, "": 1, "ms": 0.001}
AFTER_ANOTHER = re.compile(r"\.(?:begin|end|repeat)")
LATER = 1e6  # the start of an animation that waits for another
RESTING = {"translate": "0 0", "scale": "1"}


class Animation:
    """An animation element, read once however many copies of its target `use` makes."""

    def __init__(self, element: Element, ids: dict[str, Element], steps: Allowance) -> None:
        self.tag: str = element.tag
        self.name = element.get("attributeName", "").strip()[:LONGEST_PLAIN_VALUE]
        self._attributes: dict[str, str] = dict(element.attrib)
        self._guides = [resolve(mpath.get("href"), ids) for mpath in element.iterchildren("mpath")]
        self._steps = steps
        self._timing = timing_of(element)
        self._times = numbers(element.get("keyTimes", ""))
        self._is_by_alone = "by" in self._attributes and self._attributes.keys().isdisjoint(["from", "to", "values"])
        self._starts_from_base = self.tag == "animate" and self._attributes.keys().isdisjoint(["from", "values"])
        self._stills: dict[tuple[str | None, float], str | None] = {}
        self._motions: dict[float, Matrix] = {}

    def still_value(self, base: str | None, phase: float) -> str | None:
        """The value that an animate, set or animateTransform gives its attribute, or None if it leaves it alone."""
        # Most animations depend only on whether there is a base, so that copies can share the answer.
        key = (base if base is None or self._starts_from_base else "", phase)
        if key not in self._stills:
            self._stills[key] = self._still(*key)
        value, adds = self._stills[key], self._attributes.get("additive") == "sum"
        if value is None or not base or not (adds or self._is_by_alone):
            return value
        self._steps.spend((len(base) + len(value)) / 10)
        if self.tag == "animateTransform":
            return f"{base} {value}"
        return _add(base, value) if adds else value

    def still_motion(self, phase: float) -> Matrix:
        if phase not in self._motions:
            self._motions[phase] = self._motion(phase)
        return self._motions[phase]

    def _still(self, base: str | None, phase: float) -> str | None:
        transforms = self.tag == "animateTransform"
        if self._timing is None or (not transforms and self.name.lower().endswith("transform")):
            return None
        kind = self._attributes.get("type", "translate")[:20]
        values = self._values(RESTING.get(kind, "0") if transforms else base)
        if not values:
            return None
        if transforms:
            values = [f"{kind}({value})" for value in values]
        discrete = self._attributes.get("calcMode") == "discrete" or self.name in ("visibility", "display")
        times = self._times
        if len(times) != len(values):
            intervals = len(values) if discrete else max(1, len(values) - 1)
            times = [index / intervals for index in range(len(values))]
        return Timeline(self.name, times, values, self._timing, discrete).still(phase, base is not None)

    def _motion(self, phase: float) -> Matrix:
        timing, attributes = self._timing, self._attributes
        if timing is None or not (timing.loops or timing.holds):
            return IDENTITY
        guide = self._guides[0] if self._guides else None
        data = attributes.get("path") if guide is None else guide.get("d")
        data = data or "M" + " L".join(self._values("0 0"))
        self._steps.spend(len(data) / 2)
        progress = timing.progress(phase)
        if points := numbers(attributes.get("keyPoints", "")):
            progress = points[0] + (points[-1] - points[0]) * progress
        point, heading = read_path(data).at(progress)
        turn = attributes.get("rotate", "0")
        angle = {"auto": heading, "auto-reverse": heading + 180}.get(turn, sum(numbers(turn)))
        return translation(point.real, point.imag) @ rotation(math.radians(angle))

    def _values(self, base: str | None) -> list[str]:
        attributes = self._attributes
        written = sum(len(attributes.get(name, "")) for name in ("from", "to", "by", "values"))
        self._steps.spend((written + len(base or "")) / 10)
        if self.tag == "set":
            values = [attributes.get("to")]
        elif "values" in attributes:
            values = [*attributes["values"].split(";")]
        else:
            first, step = attributes.get("from", base), attributes.get("by")
            last = attributes.get("to", step and _add(first or "0", step))
            values = [first, last] if last else []
        return [value.strip() for value in values if value and value.strip()]


def animations_by_target(root: Element, ids: dict[str, Element], steps: Allowance) -> dict[Element, list[Animation]]:
    """The animations that start by themselves, weakest first."""
    found = defaultdict(list)
    for element in sorted(root.iter(*ANIMATIONS), key=_begin):
        if _begin(element) < math.inf:
            target = resolve(element.get("href"), ids) if element.get("href") else element.getparent()
            found[target].append(Animation(element, ids, steps))
    return dict(found)


def timing_of(animation: Element) -> Timing | None:
    duration = _seconds(animation.get("dur", ""))
    if duration is None or duration <= 0:  # it never ends, and never gets past its first value
        return Timing(loops=False, holds=True, end=0) if "end" not in animation.attrib else None
    restarts = _begin(animation) < LATER and AFTER_ANOTHER.search(animation.get("begin", ""))
    loops = "indefinite" in (animation.get("repeatCount", "").strip(), animation.get("repeatDur")) or bool(restarts)
    repeats = (numbers(animation.get("repeatCount", "")) or [1])[0]
    start = max(0, -_begin(animation)) % duration / duration
    return Timing(loops, animation.get("fill") == "freeze", start, repeats % 1 or 1)


def _seconds(text: str) -> float | None:
    if not (clock := CLOCK.fullmatch(text.strip())):
        return None
    return int(clock[1] or 0) * 3600 + int(clock[2] or 0) * 60 + number(clock[3]) * SECONDS[clock[4]]


def _begin(animation: Element) -> float:
    text = animation.get("begin") or "0"
    times = [time for part in text.split(";") if (time := _seconds(part)) is not None]
    return min(times, default=LATER if AFTER_ANOTHER.search(text) else math.inf)


def _add(first: str, second: str) -> str:
    one, other = numbers(first), numbers(second)
    if len(one) != len(other) or "#" in first or len(one) > 3:
        return second
    return " ".join(f"{a + b:g}" for a, b in zip(one, other, strict=True))
