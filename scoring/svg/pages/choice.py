"""Decides which part of a page is its picture. Names, sizes and counts are the evidence, since nothing is laid out."""

import re
from collections import Counter
from functools import cached_property
from itertools import takewhile

from scoring.svg.allowlist import SHAPES, words
from scoring.svg.limits import MAX_EXPANDED, MAX_PAGE_DEPTH
from scoring.svg.pages import refusals
from scoring.svg.pages.document import HtmlPage
from scoring.svg.tree import Element


def _any_of(latin: str, others: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(latin.split())})s?\b|{'|'.join(others.split())}")


SUBJECT = _any_of(
    """pelican bike bicycle rider cyclist wheel pedal crank spoke saddle handlebar beak pouch leg neck cat kitten
    whisker paw""",
    "鹈鹕 鵜鶘 自行车 单车 车轮 ペリカン 自転車",
)
SCENERY = _any_of(
    """sky cloud sun moon star tree palm hill mountain wave sea ocean water road ground grass flower bush city building
    landscape scenery background backdrop bg parallax particle confetti gull seagull speed wind dust""",
    "背景 天空 云",
)
INTERFACE = _any_of("icon logo spinner loader loading preloader splash badge favicon", "图标 加载")
SCREENS = _any_of("intro start overlay hud menu fallback minimap brand", "封面")
# A box that is named after the subject, but is no part of it.
ACCESSORY = _any_of("shadow lane path trail track control button dot progress", "影")
PEN_CALL = re.compile(r"\.(?:arc|ellipse|lineTo|bezierCurveTo|quadraticCurveTo|fillRect)\(|Geometry\(")
CONTROLS = words("button label summary nav select input h1 h2 h3 h4 h5 h6")
UNDRAWN = words("defs symbol clipPath mask pattern marker")
NO_PAINT = ("", "none", "transparent", "0")
ICON_PIXELS = 64
ICON_GRIDS = [[side, side] for side in ("16", "20", "24")]
SMALL_PIXELS = 240
DETAILED = 20  # shapes, more than an icon or a spinner has


def spaced(names: str) -> str:
    """`frontWheel_2` as `front wheel`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", names).lower()


def names_of(element: Element) -> str:
    return spaced(" ".join(element.get(name, "") for name in ("id", "class", "aria-label")))


def is_positioned(style: dict[str, str]) -> bool:
    return style.get("position") in ("absolute", "fixed")


def draws_subject(script: str) -> bool:
    """Whether it is full of both drawing on a canvas and the names of a pelican's or a bicycle's parts."""
    return len(PEN_CALL.findall(script)) >= 10 and len(SUBJECT.findall(spaced(script))) >= 5


class InlineSvg:
    """An outermost svg element. `wrappers` are the boxes around it that hold no other, innermost first."""

    def __init__(self, page: HtmlPage, element: Element, wrappers: list[Element], shapes: int) -> None:
        self.element = element
        self.shapes = shapes
        # A wrapper with other content, such as the whole scene, says nothing about this part of it.
        self.boxes = [element, *takewhile(lambda wrapper: len(wrapper) == 1, wrappers)]
        self.frame = element.get("viewBox", "").replace(",", " ").split()[:4]
        self.pixels = page.size(element, "width")  # roughly, its shorter side
        if page.style(element).get("height", element.get("height", "auto")) != "auto":
            self.pixels = min(self.pixels, page.size(element, "height"))
        self.floats = any(_overlaps(page.style(box)) for box in [element, *wrappers])

        names = " ".join(map(names_of, self.boxes))
        titles = (title.text or "" for title in element.iter("title", "desc"))
        inside = [*map(names_of, element.iter()), *map(spaced, titles), spaced(page.comments.get(element, ""))]
        self.names_subject = bool(SUBJECT.search(" ".join([names, *inside])))
        self.is_scenery = bool(SCENERY.search(names)) and not self.names_subject
        in_control = any(box.tag in CONTROLS for box in element.iterancestors())
        self.is_interface = in_control or bool(INTERFACE.search(names))

    @property
    def is_icon(self) -> bool:
        """Then it could not be the picture, even if the page had nothing else."""
        if self.shapes >= DETAILED:
            return False
        is_small_part = self.floats and self.names_subject  # such as a wheel
        icon_grid = self.frame[2:] in ICON_GRIDS and self.shapes < 5 and self.element.get("width") is None
        return self.is_interface or ((self.pixels <= ICON_PIXELS or icon_grid) and not is_small_part)

    @property
    def weight(self) -> float:
        """How likely it is to be the picture."""
        weight = (1 + self.shapes) * min(1, self.pixels / SMALL_PIXELS) ** 2
        if self.is_interface or self.is_scenery:
            return weight / 50
        return weight * 3 if self.names_subject else weight


def _overlaps(style: dict[str, str]) -> bool:
    pulled = any(style.get(name, "").startswith("-") for name in ("margin", "margin-top", "margin-bottom", "top"))
    return is_positioned(style) or "grid-area" in style or pulled


class PictureFinder:
    def __init__(self, page: HtmlPage) -> None:
        self.page = page
        self.shown = list(page.shown())
        self._shapes: dict[Element, int] = {}
        svgs = [element for element in self.shown if element.tag == "svg"]
        self._svgs_in = Counter(box for svg in svgs for box in svg.iterancestors())
        everything = map(self._candidate, svgs)
        self.candidates = [found for found in everything if found.pixels > 0 and not found.is_icon]
        self.best = max(self.candidates, key=lambda candidate: candidate.weight, default=None)

    @cached_property
    def painted_boxes(self) -> list[Element]:
        """Those that show nothing but their own colour or border, as the parts of a picture in CSS do."""
        return [box for box in self.shown if box not in self._svgs_in and self._is_painted(box)]

    def check_canvas(self, script: str, made_on_line: int | None) -> None:
        """A canvas is the picture unless the drawing clearly is. A script may make one that the markup lacks."""
        canvases, best = [box for box in self.shown if box.tag == "canvas"], self.best
        if not (canvases or made_on_line):
            return
        if best and not (best.is_interface or best.is_scenery or draws_subject(script)):
            is_prominent = best.pixels >= SMALL_PIXELS and not self._is_on_other_screen(best, canvases)
            if is_prominent and best.shapes >= DETAILED:
                return
            canvases = [canvas for canvas in canvases if self._rivals(canvas, best)]
        if line := canvases[0].sourceline if canvases else made_on_line:
            raise refusals.on_canvas(line)

    def check_boxes(self) -> None:
        """Refuses a picture whose subject is wholly or partly HTML."""
        boxes, best = self.painted_boxes, self.best
        if best is None:
            if len(boxes) >= 3:
                raise refusals.of_boxes(boxes[0].sourceline)
            return
        parts = [box for box in boxes if self._is_named(box, SUBJECT)]
        unexplained = [box for box in boxes if not self._is_named(box, SCENERY)]
        if len(parts) >= 2:
            raise refusals.of_boxes(parts[0].sourceline)
        if not best.names_subject and len(unexplained) > max(5, 0 if best.is_scenery else best.shapes):
            raise refusals.of_boxes(unexplained[0].sourceline)

    def check_decoration(self, script: str) -> None:
        """Refuses a page whose subject is an image, an emoji or a script's work, in front of drawn scenery."""
        best = self.best
        if best is None or best.names_subject or not SCENERY.search(names_of(best.element)):
            return
        if "createElement" in script and (subject := SUBJECT.search(spaced(script))):
            raise refusals.by_script("builds", spaced(script).count("\n", 0, subject.start()) + 1)
        for box in self.shown:
            is_other = box not in self._svgs_in and box.tag != "svg"
            if is_other and (box.tag in ("img", "object", "embed") or SUBJECT.search(names_of(box))):
                raise refusals.only_decoration(best.element.sourceline)

    def layers(self) -> list[InlineSvg]:
        """The drawing and those that lie exactly over or under it. Refuses a subject that is laid out in pieces."""
        best = self.best
        assert best
        layers = []
        for other in self.candidates:
            if other is best or self._coincide(other, best):
                layers.append(other)
            elif (other.floats or best.floats) and not other.is_scenery and self._is_piece(other, best):
                raise refusals.in_pieces(other.element.sourceline)
        return layers

    def _candidate(self, svg: Element) -> InlineSvg:
        wrappers = [box for box in svg.iterancestors() if self._svgs_in[box] == 1 and box.tag not in ("html", "body")]
        return InlineSvg(self.page, svg, wrappers, self._count_shapes(svg))

    def _count_shapes(self, element: Element, depth: int = 0) -> int:
        if element not in self._shapes and depth < MAX_PAGE_DEPTH:
            self._shapes[element] = 0  # what a use that contains itself will find
            parts = [child for child in element if child.tag not in UNDRAWN]
            reference = element.get("href") or element.get("xlink:href", "")
            if element.tag == "use" and reference[1:] in self.page.ids:
                parts.append(self.page.ids[reference[1:]])
            count = (element.tag in SHAPES) + sum(self._count_shapes(part, depth + 1) for part in parts)
            self._shapes[element] = min(count, MAX_EXPANDED)
        return self._shapes.get(element, 0)

    def _is_painted(self, box: Element) -> bool:
        if box.tag in ("svg", "canvas", "html", "body", "hr", "img") or box.tag in CONTROLS:
            return False
        style = self.page.style(box)
        painted = any(
            value not in NO_PAINT
            for name, value in style.items()
            if name.startswith(("background", "border")) and name != "border-radius"
        )
        if not painted:
            return False
        outer_tags = [outer.tag for outer in box.iterancestors()]
        self.page.steps.spend(len(outer_tags) / 2)
        if not CONTROLS.isdisjoint(outer_tags):
            return False
        return not any(text.strip() for text in box.itertext()) and box.find(".//input") is None

    def _is_named(self, box: Element, names: re.Pattern[str]) -> bool:
        """By its own name, or that of a group that holds no drawing."""
        for outer in (box, *box.iterancestors()):
            if outer in self._svgs_in or outer.tag == "body":
                break
            own = names_of(outer)
            self.page.steps.spend(1 + len(own) / 20)
            if SCENERY.search(own):  # as in `bike-road` or `wheel-dust`
                return names is SCENERY
            if names.search(own) and not ACCESSORY.search(own):
                return True
        return False

    def _is_on_other_screen(self, drawing: InlineSvg, canvases: list[Element]) -> bool:
        """Such as a loading screen, in front of the canvas."""
        shared = {box for canvas in canvases for box in canvas.iterancestors()}
        own = (box for box in drawing.element.iterancestors() if box not in shared and box.tag not in ("html", "body"))
        names = " ".join(map(names_of, own))
        return bool(INTERFACE.search(names) or SCREENS.search(names))

    def _rivals(self, canvas: Element, drawing: InlineSvg) -> bool:
        longer_side = max(self.page.size(canvas, "width"), self.page.size(canvas, "height"))
        return longer_side > drawing.pixels / 2 and not SCENERY.search(names_of(canvas))

    def _coincide(self, one: InlineSvg, other: InlineSvg) -> bool:
        same_parent = one.boxes[-1].getparent() is other.boxes[-1].getparent()
        if not (one.frame and one.frame == other.frame and same_parent):
            return False
        styles = [self.page.style(box) for found in (one, other) for box in found.boxes]
        offsets = [style.get(side) for style in styles for side in ("inset", "top", "right", "bottom", "left")]
        in_place = not any(self.page.length(offset, 100) for offset in offsets)
        same_width = self.page.size(one.element, "width") == self.page.size(other.element, "width")
        return (one.floats or other.floats) and in_place and same_width

    def _is_piece(self, other: InlineSvg, best: InlineSvg) -> bool:
        is_rival = not best.names_subject and other.shapes >= min(8, best.shapes / 2)
        return not other.is_interface and (other.names_subject or is_rival)
