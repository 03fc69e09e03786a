"""The still frame of SMIL animations."""

import math
import re
from collections import defaultdict

from scoring.svg.allowlist import ANIMATIONS
from scoring.svg.geometry import IDENTITY, Matrix, rotation, translation
from scoring.svg.limits import Allowance
from scoring.svg.paths import NUMBER, number, numbers, read_path
from scoring.svg.tracks import Timing, Track
from scoring.svg.tree import Element, resolve

CLOCK = re.compile(rf"(?:(?:(\d{{1,4}}):)?(\d\d):)?({NUMBER})(h|min|s|ms|)", re.A)
SECONDS = {"h": 3600, "min": 60, "s": 1, "": 1, "ms": 0.001}
AFTER_ANOTHER = re.compile(r"\.(?:begin|end|repeat)")
LATER = 1e6  # the start of an animation that waits for another
RESTING = {"translate": "0 0", "scale": "1"}


def animations_by_target(root: Element, ids: dict[str, Element]) -> dict[Element, list[Element]]:
    """The animations that start by themselves, weakest first."""
    found = defaultdict(list)
    for animation in sorted(root.iter(*ANIMATIONS), key=_begin):
        if _begin(animation) < math.inf:
            target = resolve(animation.get("href"), ids) if animation.get("href") else animation.getparent()
            found[target].append(animation)
    return dict(found)


def still_value(animation: Element, base: str | None, phase: float) -> str | None:
    """The value that an animate, set or animateTransform gives its attribute, or None if it leaves it alone."""
    name, timing = animation.get("attributeName", "").strip(), timing_of(animation)
    transforms = animation.tag == "animateTransform"
    if timing is None or (not transforms and name.lower().endswith("transform")):
        return None
    kind = animation.get("type", "translate")
    values = _values(animation, RESTING.get(kind, "0") if transforms else base)
    if not values:
        return None
    if transforms:
        values = [f"{kind}({value})" for value in values]
    discrete = animation.get("calcMode") == "discrete" or name in ("visibility", "display")
    times = numbers(animation.get("keyTimes", ""))
    if len(times) != len(values):
        times = [index / (len(values) if discrete else max(1, len(values) - 1)) for index in range(len(values))]
    value = Track(name, times, values, timing, discrete).still(phase, base is not None)
    if value is None or not base or not (animation.get("additive") == "sum" or _is_by_alone(animation)):
        return value
    if transforms:
        return f"{base} {value}"
    return _add(base, value) if animation.get("additive") == "sum" else value


def still_motion(animation: Element, ids: dict[str, Element], phase: float, steps: Allowance) -> Matrix:
    timing = timing_of(animation)
    if timing is None or not (timing.loops or timing.holds):
        return IDENTITY
    guides = [resolve(mpath.get("href"), ids) for mpath in animation.iterchildren("mpath")]
    data = guides[0].get("d") if guides and guides[0] is not None else animation.get("path")
    data = data or "M" + " L".join(_values(animation, "0 0"))
    steps.spend(len(data) / 2)
    progress = timing.progress(phase)
    if points := numbers(animation.get("keyPoints", "")):
        progress = points[0] + (points[-1] - points[0]) * progress
    point, heading = read_path(data).at(progress)
    turn = animation.get("rotate", "0")
    angle = {"auto": heading, "auto-reverse": heading + 180}.get(turn, sum(numbers(turn)))
    return translation(point.real, point.imag) @ rotation(math.radians(angle))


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


def _is_by_alone(animation: Element) -> bool:
    return "by" in animation.attrib and not {"from", "to", "values"} & set(animation.attrib)


def _values(animation: Element, base: str | None) -> list[str]:
    if animation.tag == "set":
        values = [animation.get("to")]
    elif "values" in animation.attrib:
        values = animation.get("values").split(";")
    else:
        first, step = animation.get("from", base), animation.get("by")
        last = animation.get("to", step and _add(first or "0", step))
        values = [first, last] if last else []
    return [value.strip() for value in values if value and value.strip()]


def _add(first: str, second: str) -> str:
    one, other = numbers(first), numbers(second)
    if len(one) != len(other) or "#" in first or len(one) > 3:
        return second
    return " ".join(f"{a + b:g}" for a, b in zip(one, other, strict=True))
