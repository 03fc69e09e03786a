"""Works out what a page paints behind its drawing, as one CSS background for the drawing's root.

Nothing is laid out, so a box that lies behind the drawing is taken to have the drawing's size.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from scoring.svg.background import MOST_LAYERS, Layer, layers_of
from scoring.svg.pages.choice import is_positioned
from scoring.svg.pages.document import HtmlPage, Style
from scoring.svg.tree import Element

NEUTRAL = "#808080"  # white and black both show on it
DARK_CANVAS = "#121212"
WIDE = 0.9  # a box with this share of the width is a backdrop or a band of one, not a cloud
UTILITY_CLASS = re.compile(r"(?:^|\s)bg-")
FONT_SERVICE = re.compile(r"font|icon", re.I)

PageBox = tuple[Element, str | None]  # an element, or its pseudo-element


class Span(NamedTuple):
    """As shares of the picture's height."""

    top: float = 0
    height: float = 1


class Backdrop:
    def __init__(self, page: HtmlPage, svgs: list[Element], repainted: set[Element]) -> None:
        self._page = page
        self._svgs = svgs
        self._repainted = repainted
        self.boxes: set[Element] = set()  # those that it stands in for
        self.is_unclear = False
        self._layers: list[Layer] = []  # topmost first
        for layer in reversed(list(self._from_the_back())):
            if layer is None:
                self.is_unclear = True
                self._layers = [Layer.of_colour(NEUTRAL)]
                break
            self._layers.append(layer)
            if layer.is_opaque:
                break

    def css(self) -> str:
        # The last is kept whatever the limit, since the others may be see-through.
        return ", ".join(map(str, self._layers[:-1][: MOST_LAYERS - 1] + self._layers[-1:]))

    def _from_the_back(self) -> Iterator[Layer | None]:
        """None stands for one that cannot be worked out."""
        page, svg = self._page, self._svgs[0]
        path = [*reversed(list(svg.iterancestors())), svg]
        if page.style(page.root).get("color-scheme") in ("dark", "only dark"):
            yield Layer.of_colour(DARK_CANVAS)
        links = page.root.xpath("//link[contains(@rel, 'stylesheet')]/@href")
        if any(not FONT_SERVICE.search(link) for link in links):
            yield None
        for depth, box in enumerate(path):
            yield from self._paint(box, None, Span())
            if box is not svg:
                yield from self._behind(box, path[depth + 1 :])

    def _behind(self, box: Element, path: list[Element]) -> Iterator[Layer | None]:
        """The layers among the children of `box` that lie under the one that `path` goes through."""
        styles = [self._page.style(inner) for inner in path]
        level = next((level for style in styles if (level := _z_index(style))), 0)
        floats = any(map(is_positioned, styles))
        children = self._children(box)
        place = children.index((path[0], None))
        # Boxes are painted by z-index, and then in the order in which they are written.
        ranks = sorted((_z_index(self._page.style(*child)), index) for index, child in enumerate(children))
        under = [children[index] for z_index, index in ranks if (z_index, index) < (level, place) and index != place]
        yield from self._bands(box, under, in_flow_too=floats)

    def _children(self, box: Element) -> list[PageBox]:
        children: list[PageBox] = [(child, None) for child in box if not self._page.is_hidden(child)]
        if "content" in self._page.style(box, "before"):
            children.insert(0, (box, "before"))
        if "content" in self._page.style(box, "after"):
            children.append((box, "after"))
        return children

    def _bands(self, box: Element, children: list[PageBox], *, in_flow_too: bool) -> Iterator[Layer | None]:
        width, height = self._page.size(box, "width"), self._page.size(box, "height")
        flowed = 0.0
        for child, pseudo in children:
            style = self._page.style(child, pseudo)
            if child in self._svgs or self._is_faint(style) or not (width > 0 and height > 0):
                continue
            if is_positioned(style):
                across = self._span(style, "left", "right", "width", width).height
                band = self._span(style, "top", "bottom", "height", height)
            else:
                across = (self._page.length(style.get("width"), width) or width) / width
                down = (self._page.length(style.get("height"), height) or 0) / height
                band = Span(flowed, down if in_flow_too else 0)
                flowed += down
            if across >= WIDE and band.height > 0:
                yield from self._paint(child, pseudo, band)
            # A wrapper that covers the scene, or that has no size of its own, may hold the layers.
            covers = min(across, band.height) >= WIDE
            is_only_a_group = style.get("position", "static") == "static" and not band.height
            if (covers or is_only_a_group) and not pseudo and child.tag not in ("svg", "canvas"):
                yield from self._bands(box, self._children(child), in_flow_too=covers)

    def _span(self, style: Style, near: str, far: str, side: str, whole: float) -> Span:
        """Where a positioned box lies along one axis, cut to its parent."""
        insets = style.get("inset", "auto").split()[:4]
        insets = [*insets, insets[1]] if len(insets) == 3 else (insets * 4)[:4]
        written = dict(zip(("top", "right", "bottom", "left"), insets, strict=False)) | style
        start, end, size = (self._page.length(written.get(name), whole) for name in (near, far, side))
        if size is None:
            size = 0 if start is None or end is None else whole - start - end
        if start is None:
            start = 0 if end is None else whole - end - size
        first, last = max(0, start), min(whole, start + size)
        return Span(first / whole, (last - first) / whole)

    def _is_faint(self, style: Style) -> bool:
        """A texture, a glow, or a night sky that is yet to fade in."""
        opacity = self._page.length(style.get("opacity"), 1)
        return (
            (opacity is not None and opacity < 0.5) or "mix-blend-mode" in style or style.get("visibility") == "hidden"
        )

    def _paint(self, box: Element, pseudo: str | None, band: Span) -> Iterator[Layer | None]:
        style = self._page.style(box, pseudo)
        self._page.steps.spend(sum(len(value) for name, value in style.items() if name.startswith("background")) / 4)
        self.boxes.add(box)
        try:
            layers = layers_of(style)
        except ValueError:
            layers, unclear = [], True
        else:
            unclear = not pseudo and self._has_unknown_paint(box, is_painted=bool(layers))
        for layer in reversed(layers):
            if band.height >= 0.999:
                yield layer
            elif not layer.size:  # and a tile, such as a road's dashes, is left out
                down = band.top / (1 - band.height)
                yield replace(layer, position=f"0 {down:.3%}", size=f"100% {band.height:.3%}", repeat="no-repeat")
        if unclear and band.height >= 0.5:
            yield None

    def _has_unknown_paint(self, box: Element, *, is_painted: bool) -> bool:
        if box.tag == "svg":  # scenery with a sky of its own
            return box not in self._svgs and box.find("rect") is not None
        styled_elsewhere = not is_painted and bool(UTILITY_CLASS.search(box.get("class", "")))
        return box.tag in ("canvas", "img", "video") or box in self._repainted or styled_elsewhere


def _z_index(style: Style) -> int:
    written = style.get("z-index", "")
    return int(written) if re.fullmatch(r"-?\d{1,10}", written, re.A) else 0
