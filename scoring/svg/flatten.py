"""The step between sanitizing and rendering: works out what a browser would, and hands resvg plain attributes."""

import re
from dataclasses import replace
from statistics import fmean

from lxml import etree

from scoring.svg import transforms
from scoring.svg.allowlist import ANIMATIONS, GEOMETRY, TRANSFORMS
from scoring.svg.background import paint_background
from scoring.svg.cascade import Cascade, Computed
from scoring.svg.clips import clip_shape
from scoring.svg.expansion import check_expansion
from scoring.svg.filters import mend_filters
from scoring.svg.findings import Findings
from scoring.svg.frame import WINDOW, absolute, declared_size, measured_size
from scoring.svg.geometry import IDENTITY, Bounds, Geometry, Size, fit, pixels, shapes_of, translation, union, view_box
from scoring.svg.lettering import mend_text
from scoring.svg.limits import MAX_STYLE_STEPS, MAX_STYLED_BYTES, Allowance, style_steps
from scoring.svg.paths import NUMBER
from scoring.svg.strokes import mend_strokes
from scoring.svg.tree import Element, append_text, index_ids, resolve, serialize
from scoring.svg.values import Values
from scoring.svg.variables import Scope

NOT_DRAWN = ANIMATIONS | {"style", "view", "mpath"}
ONLY_IN_STYLE = ("mix-blend-mode", "isolation", "font-kerning")  # resvg ignores them as attributes
VIEWPORT = ("x", "y", "width", "height", "viewBox", "preserveAspectRatio", "overflow")
POINTS = re.compile(rf"\s*+(?:(?>{NUMBER})\s*+,?\s*+)*+", re.A)
TRANSFORM_ATTRIBUTES = {
    "linearGradient": "gradientTransform",
    "radialGradient": "gradientTransform",
    "pattern": "patternTransform",
}
PLACING = GEOMETRY | {"x1", "y1", "x2", "y2", "stroke"}  # an invalid one hides or misplaces a shape
UNFILLED = re.compile(r"[{}$]|NaN|undefined")  # what a template or a program leaves behind
WORTHWHILE = 0.05  # a gain in the share of the drawing that is in view
CLONE_STEPS = 15


def flatten(root: Element, findings: Findings) -> tuple[str, Size]:
    """The markup for resvg, and its size."""
    flattener = _Flattener(root, findings)
    picture, size = flattener.picture(phase=0)
    # A rider that loops across the picture starts outside it, and a tail may start swung out of view.
    if flattener.cascade.travels and flattener.steps.left > MAX_STYLE_STEPS * 0.75:
        seen = _share_in_view(picture, size)
        for phase in (0.5, 0.25):
            if seen < 1 - WORTHWHILE:
                later = flattener.picture(phase)
                if (share := _share_in_view(*later)) > seen + WORTHWHILE:
                    (picture, size), seen = later, share
    return serialize(picture), size


def _share_in_view(picture: Element, size: Size) -> float:
    # A shape that is scaled to nothing is not in view.
    shares = [box.share_inside(size) if any(box.size) else 0 for box in shapes_of(Geometry(picture), size)]
    return fmean(shares) if shares else 0


class _Flattener:
    def __init__(self, root: Element, findings: Findings) -> None:
        self.root = root
        self.findings = findings
        self.steps = style_steps()
        self.ids = index_ids(root)
        self.circular = check_expansion(root, self.ids)
        # New ids sidestep repeats, and the characters that resvg misreads in a url().
        self.names = {element: f"n{number}" for number, element in enumerate(self.ids.values())}
        viewport = fit(root, declared_size(root) or WINDOW)[1]
        self.values = Values(self.ids, self.names, viewport, findings, self.steps)
        self.cascade = Cascade(root, self.values, self.steps)
        if "viewBox" in root.attrib and not view_box(root):
            findings.add("undrawable", "an unreadable viewBox, which browsers ignore too", root.sourceline)

    def picture(self, phase: float) -> tuple[Element, Size]:
        """svg > g (the root's transform) > svg (its viewport) > g (its style) > the content."""
        self.phase = phase
        self.room = Allowance(
            MAX_STYLED_BYTES,
            f"With its styles applied the drawing passes {MAX_STYLED_BYTES >> 20} MB. Use shorter values in CSS rules.",
        )
        self.moved: list[tuple[Element, Computed]] = []
        self.clipped: list[Element] = []
        self.viewports: dict[Element, Size] = {}
        self.clones: dict[tuple[Element, Scope], str] = {}
        self.top = self.cascade.compute(self.root, self.cascade.outside, phase)
        attributes = _attributes(self.top)
        window = etree.Element("svg", {name: attributes.pop(name) for name in VIEWPORT if name in attributes})
        window.sourceline = self.root.sourceline
        if view_box(window):  # then CSS only lays the picture out
            window.attrib.update({side: self.root.get(side, "") for side in Size._fields})
        attributes.pop("transform", None)
        content = etree.Element("g", attributes)
        self.spare = etree.Element("defs")
        self._copy_children(self.root, content, self.top, cloning=False)
        content.append(self.spare)

        size, geometry = declared_size(window), Geometry(content, self.steps)
        viewport = fit(window, size or WINDOW)[1]
        for element, own in self.moved:  # innermost first, because a group's box depends on its children
            self._place(element, own, geometry, viewport)
        for number, element in enumerate(self.clipped):
            self._clip(element, f"clip{number}", geometry, viewport)
        size = size or measured_size(window, content)
        mend_strokes(content, geometry, viewport, _zoom(window, size))
        mend_text(content, self.findings)
        _size_symbols(content, geometry.ids)
        picture = self._framed(window, content, size)
        mend_filters(picture, geometry, viewport, self.findings)
        return picture, size

    def _framed(self, window: Element, content: Element, size: Size) -> Element:
        sized = {"width": str(size.width), "height": str(size.height), "overflow": "visible"}
        picture = etree.Element("svg", sized)
        picture.sourceline = self.root.sourceline
        paint_background(picture, self.top.style, size, self.findings)
        style = {"transform-origin": "center"} | {name: value for name, value in self.top.style.items() if value}
        matrix = transforms.placed(style, Geometry(picture).transform(self.root), Bounds(0, 0, *size))
        view = {name: window.get(name) for name in ("viewBox", "preserveAspectRatio") if window.get(name)}
        turned = etree.SubElement(picture, "g", transform=str(matrix))
        viewport = etree.SubElement(turned, "svg", sized | view if view_box(window) else sized)
        viewport.append(content)
        return picture

    def _copy(self, source: Element, parent: Element, outer: Computed, cloning: bool) -> Element:
        own = self.cascade.compute(source, outer, self.phase)
        attributes = _attributes(own)
        if (reference := attributes.pop("href", None)) and (link := self._link(source, reference, own)):
            attributes["href"] = link
        self.room.spend(sum(map(len, attributes.values())))
        if not POINTS.fullmatch(attributes.get("points", "")):  # Chromium then draws none of them
            self.findings.add("repaired", "an unreadable list of points", source.sourceline, attributes.pop("points"))
        if source.tag.endswith("Gradient") and attributes.get("color-interpolation") == "linearrgb":
            self.findings.add("undrawable", "a gradient blended in linear RGB", source.sourceline)
        if cloning:
            self.steps.spend(CLONE_STEPS + len(attributes) + len(source) / 4)
        else:
            self._report_unreadable(source, own)
            if source in self.names:
                attributes["id"] = self.names[source]
            elif source.get("id"):
                self.findings.add("repaired", "a repeated id", source.sourceline, source.get("id"))
        copy = etree.SubElement(parent, source.tag, attributes)
        copy.sourceline = source.sourceline
        self._copy_children(source, copy, own, cloning)
        if own.motion is not IDENTITY or not TRANSFORMS.isdisjoint(own.style):
            self.moved.append((copy, own))
        if not attributes.get("clip-path", "none").startswith(("none", "url(#")):
            self.clipped.append(copy)
        return copy

    def _copy_children(self, source: Element, copy: Element, own: Computed, cloning: bool) -> None:
        # Text on both sides of a child that is not drawn is joined once, since appending would be quadratic.
        last, pieces = None, [source.text or ""]
        for child in source:
            if child.tag not in NOT_DRAWN:
                self.room.spend(append_text(copy, last, pieces))
                last, pieces = self._copy(child, copy, own, cloning), []
            pieces.append(child.tail or "")
        self.room.spend(append_text(copy, last, pieces))

    def _report_unreadable(self, source: Element, own: Computed) -> None:
        """Browsers say nothing of a value such as r="{radius}", and the shape is simply missing or misplaced."""
        ignored = self.cascade.ignored_attributes(source, own)
        unreadable = [(name, value) for name, value, _ in ignored if name in PLACING or UNFILLED.search(value)]
        for name in ("d", "transform"):
            if UNFILLED.search(value := own.attributes.get(name, "")):
                unreadable.append((name, value))
        for name, value in unreadable:
            if value.strip() and source.tag not in ("svg", "filter", "mask"):
                self.findings.add("repaired", f"an unreadable value of {name}", source.sourceline, value)

    def _link(self, source: Element, reference: str, own: Computed) -> str | None:
        if source.tag == "a":
            return None
        if source in self.circular:
            self.findings.add("repaired", "a <use> that contains itself", source.sourceline)
            return None
        self.steps.spend(len(reference) / 50)
        link = self.values.link(reference)
        if not link or source.tag != "use":
            return link
        target = resolve(reference, self.ids)
        if target is None or target.tag in NOT_DRAWN:
            return None
        if own.scope is self.top.scope and not self.cascade.depends_on_place(target):
            return link
        # The copy takes its variables from the use, and selectors do not reach into it from outside.
        key = (target, own.scope)
        if key not in self.clones:
            self.clones[key] = name = f"c{len(self.clones)}"
            inside = replace(own, rules=self.cascade.rules_in_copy(target))
            self._copy(target, self.spare, inside, cloning=True).set("id", name)
        return f"#{self.clones[key]}"

    def _place(self, element: Element, own: Computed, geometry: Geometry, viewport: Size) -> None:
        style = {name: value for name, value in own.style.items() if name in TRANSFORMS and value}
        attribute = TRANSFORM_ATTRIBUTES.get(element.tag, "transform")
        matrix = geometry.transform(element, attribute)
        if matrix is not IDENTITY or style.keys() - {"transform-origin", "transform-box"}:
            self.steps.spend(20 + sum(map(len, style.values())) / 4)
            viewport = self._viewport_around(element, viewport)
            box = Bounds(0, 0, *viewport)
            if style.get("transform-box", "view-box") != "view-box":
                box = union(geometry.boxes(element, viewport)) or box
                if element.tag == "use":  # its x and y come after the transform
                    x, y = pixels(element.get("x"), viewport.width), pixels(element.get("y"), viewport.height)
                    box = translation(-x, -y).move(box)
            matrix = transforms.placed(style, matrix, box)
        elif attribute != "transform":  # without one of its own, it may take the transform of its href
            return
        element.set(attribute, str(own.motion @ matrix))

    def _viewport_around(self, element: Element, outermost: Size) -> Size:
        outer = next(element.iterancestors("svg", "symbol"), None)
        if outer is None:
            return outermost
        if outer not in self.viewports:
            self.viewports[outer] = fit(outer, self._viewport_around(outer, outermost))[1]
        return self.viewports[outer]

    def _clip(self, element: Element, name: str, geometry: Geometry, viewport: Size) -> None:
        text = element.get("clip-path")
        self.steps.spend(20 + len(text))
        box = None if "view-box" in text else union(geometry.boxes(element, viewport))
        etree.SubElement(self.spare, "clipPath", id=name).append(clip_shape(text, box or Bounds(0, 0, *viewport)))
        element.set("clip-path", f"url(#{name})")


def _attributes(own: Computed) -> dict[str, str]:
    attributes = own.attributes | {
        name: value
        for name, value in own.style.items()
        if name not in TRANSFORMS and not name.startswith(("animation", "background"))
    }
    styled = {name: attributes.pop(name) for name in ONLY_IN_STYLE if name in attributes}
    # Only a keyword, so that no value can add declarations of its own.
    keywords = [f"{name}:{value}" for name, value in styled.items() if value.replace("-", "").isalpha()]
    if keywords:
        attributes["style"] = ";".join(keywords)
    return {name: value for name, value in attributes.items() if value and (value != "none" or name not in GEOMETRY)}


def _size_symbols(content: Element, ids: dict[str, Element]) -> None:
    """resvg reads a symbol's place and size only from its use."""
    for use in content.iter("use"):
        symbol = resolve(use.get("href"), ids)
        if symbol is None or symbol.tag != "symbol":
            continue
        for name in Size._fields:
            if name in symbol.attrib and name not in use.attrib:
                unit = "%" if symbol.get(name).endswith("%") else ""
                use.set(name, f"{pixels(symbol.get(name), 100):g}{unit}")
        for name in "xy":
            if name in symbol.attrib:
                use.set(name, str(pixels(use.get(name)) + pixels(symbol.get(name))))


def _zoom(window: Element, size: Size) -> float:
    """A drawing with one fixed side is shown at that size, and one with none fills the window."""
    if not view_box(window):
        return 1
    scales = [side / whole for name, whole in size._asdict().items() if (side := absolute(window.get(name)))]
    placement, _ = fit(window, size)
    return placement.a * min(scales, default=1)
