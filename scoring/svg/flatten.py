"""The step between sanitizing and rendering: works out what a browser would, and hands resvg plain attributes."""

from statistics import fmean

from lxml import etree

from scoring.svg import transforms
from scoring.svg.allowlist import ANIMATIONS, GEOMETRY, TRANSFORMS
from scoring.svg.background import paint_background
from scoring.svg.cascade import Cascade, Computed
from scoring.svg.expansion import check_expansion
from scoring.svg.findings import Findings, brief
from scoring.svg.frame import WINDOW, absolute, declared_size, measured_size
from scoring.svg.geometry import IDENTITY, Box, Geometry, Size, fit, shapes_of, union, view_box
from scoring.svg.lettering import mend_text
from scoring.svg.limits import MAX_STYLED_BYTES, Allowance, style_steps
from scoring.svg.quirks import mend_filters, mend_strokes
from scoring.svg.tree import Element, index_ids, resolve, serialize
from scoring.svg.values import Values
from scoring.svg.variables import Scope

NOT_DRAWN = ANIMATIONS | {"style", "view", "mpath"}
ONLY_IN_STYLE = ("mix-blend-mode", "isolation", "font-kerning")  # resvg ignores them as attributes
VIEWPORT = ("x", "y", "width", "height", "viewBox", "preserveAspectRatio", "overflow")
MOSTLY = 0.7
CLONE_STEPS = 15


def flatten(root: Element, findings: Findings) -> tuple[str, Size]:
    """The markup for resvg, and its size."""
    flattener = _Flattener(root, findings)
    picture, size = flattener.picture(phase=0)
    # A rider that loops across the picture starts outside it.
    if flattener.cascade.travels and (seen := flattener.share_in_view(picture, size)) < MOSTLY:
        halfway = flattener.picture(phase=0.5)
        if flattener.share_in_view(*halfway) > seen + 0.1:
            picture, size = halfway
    return serialize(picture), size


class _Flattener:
    def __init__(self, root: Element, findings: Findings) -> None:
        self.root = root
        self.findings = findings
        self.steps = style_steps()
        self.ids = index_ids(root)
        self.circular = check_expansion(root, self.ids)
        # New ids sidestep repeats, and the characters that resvg misreads in a url().
        self.names = {element: f"n{number}" for number, element in enumerate(self.ids.values())}
        self.values = Values(self.ids, self.names, fit(root, declared_size(root) or WINDOW)[1], findings)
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
        for child in self.root:
            self._copy(child, content, self.top, cloning=False)
        content.append(self.spare)

        size, geometry = declared_size(window), Geometry(content, self.steps)
        viewport = fit(window, size or WINDOW)[1]
        for element, own in self.moved:  # innermost first, because a group's box depends on its children
            self._place(element, own, geometry, viewport)
        size = size or measured_size(window, content, self.steps)
        mend_strokes(content, geometry, viewport, _zoom(window, size))
        mend_filters(content, self.findings)
        mend_text(content, self.findings)
        return self._framed(window, content, size), size

    def share_in_view(self, picture: Element, size: Size) -> float:
        shares = [box.share_inside(size) * any(box.size) for box in shapes_of(Geometry(picture, self.steps), size)]
        return fmean(shares) if shares else 0

    def _framed(self, window: Element, content: Element, size: Size) -> Element:
        sized = {"width": str(size.width), "height": str(size.height), "overflow": "visible"}
        picture = etree.Element("svg", sized)
        picture.sourceline = self.root.sourceline
        paint_background(picture, self.top.style, size, self.findings)
        style = {"transform-origin": "center"} | {name: value for name, value in self.top.style.items() if value}
        matrix = transforms.placed(style, Geometry(picture).transform(self.root), Box(0, 0, *size))
        view = {name: window.get(name) for name in ("viewBox", "preserveAspectRatio") if window.get(name)}
        turned = etree.SubElement(picture, "g", transform=str(matrix))
        etree.SubElement(turned, "svg", sized | (view if view_box(window) else {})).append(content)
        return picture

    def _copy(self, source: Element, parent: Element, outer: Computed, cloning: bool) -> Element | None:
        if source.tag in NOT_DRAWN:
            _keep_text(parent, source.tail)
            return None
        own = self.cascade.compute(source, outer, self.phase)
        attributes = _attributes(own)
        if "href" in attributes and not (link := self._link(source, own)):
            del attributes["href"]
        elif "href" in attributes:
            attributes["href"] = link
        if cloning:
            self.steps.spend(CLONE_STEPS + len(attributes))
        elif source in self.names:
            attributes["id"] = self.names[source]
        elif source.get("id"):
            self.findings.add("repaired", f"the repeated id {brief(source.get('id'))}", source.sourceline)
        self.room.spend(sum(map(len, attributes.values())) + len(source.text or "") + len(source.tail or ""))
        copy = etree.SubElement(parent, source.tag, attributes)
        copy.text, copy.tail, copy.sourceline = source.text, source.tail, source.sourceline
        for child in source:
            self._copy(child, copy, own, cloning)
        if own.motion is not IDENTITY or not TRANSFORMS.isdisjoint(own.style):
            self.moved.append((copy, own))
        return copy

    def _link(self, source: Element, own: Computed) -> str | None:
        if source.tag == "a":
            return None
        if source in self.circular:
            self.findings.add("repaired", "a <use> that contains itself", source.sourceline)
            return None
        link = self.values.link(source.get("href"))
        if not link or source.tag != "use" or own.scope is self.top.scope:
            return link
        # Variables pass from a use into its copy, so that copy needs values of its own.
        key = (resolve(source.get("href"), self.ids), own.scope)
        if key not in self.clones:
            self.clones[key] = name = f"c{len(self.clones)}"
            if (clone := self._copy(key[0], self.spare, own, cloning=True)) is not None:
                clone.set("id", name)
        return f"#{self.clones[key]}"

    def _place(self, element: Element, own: Computed, geometry: Geometry, viewport: Size) -> None:
        style = {name: value for name, value in own.style.items() if name in TRANSFORMS and value}
        matrix = geometry.transform(element)
        if matrix is not IDENTITY or style.keys() - {"transform-origin", "transform-box"}:
            self.steps.spend(20 + sum(map(len, style.values())) / 4)
            for outer in reversed(list(element.iterancestors("svg", "symbol"))):
                viewport = fit(outer, viewport)[1]
            box = Box(0, 0, *viewport)
            if style.get("transform-box", "view-box") != "view-box":
                box = union(geometry.boxes(element, viewport)) or box
            matrix = transforms.placed(style, matrix, box)
        element.set("transform", str(own.motion @ matrix))


def _attributes(own: Computed) -> dict[str, str]:
    attributes = own.attributes | {
        name: value
        for name, value in own.style.items()
        if name not in TRANSFORMS and not name.startswith(("animation", "background"))
    }
    if styled := [
        f"{name}:{value}" for name in ONLY_IN_STYLE if (value := attributes.pop(name, "")).replace("-", "").isalpha()
    ]:
        attributes["style"] = ";".join(styled)
    return {name: value for name, value in attributes.items() if value and (value != "none" or name not in GEOMETRY)}


def _keep_text(parent: Element, text: str | None) -> None:
    if text and (last := next(parent.iterchildren(reversed=True), None)) is not None:
        last.tail = (last.tail or "") + text
    elif text:
        parent.text = (parent.text or "") + text


def _zoom(window: Element, size: Size) -> float:
    """A drawing with one fixed side is shown at that size, and one with none fills the window."""
    box = view_box(window)
    fixed = [side / whole for name, whole in size._asdict().items() if (side := absolute(window.get(name)))]
    return fit(window, size)[0].a * min(fixed, default=1) if box else 1
