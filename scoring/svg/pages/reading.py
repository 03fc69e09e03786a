"""From an HTML page to the drawing that its author saw, or a refusal that says why there is none."""

import re
from typing import NamedTuple

from lxml import etree

from scoring.svg import css
from scoring.svg.findings import Findings
from scoring.svg.geometry import Size
from scoring.svg.pages import refusals
from scoring.svg.pages.backdrop import Backdrop
from scoring.svg.pages.changes import Changes
from scoring.svg.pages.choice import SCENERY, PictureFinder, names_of
from scoring.svg.pages.document import START, HtmlPage, as_xml
from scoring.svg.pages.styles import PageStyles, write_rule
from scoring.svg.parse import check_encoding, check_prolog, check_size
from scoring.svg.refusal import Refusal
from scoring.svg.reply import ESCAPED, NO_SVG, Found, drawing_end, line_at, no_drawing, page_end
from scoring.svg.sanitize import sanitize
from scoring.svg.sheet import Declaration
from scoring.svg.tree import Element

SCRIPT_TYPES = re.compile(r"|module|.*(?:javascript|babel)", re.I)
CANVAS_LIBRARY = re.compile(r"WebG\w+Renderer|createCanvas\(|new (?:PIXI|Phaser|BABYLON)\.")
MAKES_MARKUP = re.compile(r"createElement|innerHTML|insertAdjacentHTML|document\.write|\.append\(")
BINDING = re.compile(r":|v-|x-(?:bind|for)")  # attributes that a framework fills in
CODE_BLOCK = re.compile(r"^```(css|js|javascript)[ \t]*\n(.*?)(?:^```|\Z)", re.M | re.S)
REFERENCE = re.compile(r"""(?:^|url\(\s*["']?)#([^\s"')]+)""")


class PageDrawing(NamedTuple):
    source: str
    written: Element  # the author's markup
    written_sheet: str  # and what the page's sheets add to it
    sanitized: Element  # with those styles, and the page's background


def read_page(text: str, found: Found, findings: Findings) -> PageDrawing:
    check_prolog(text, found, findings)
    page = _open(text, found)
    choice = PictureFinder(page)
    svgs, repainted = _picture(page, choice)
    start = int(svgs[0].get(START))
    end = drawing_end(text, int(svgs[-1].get(START)))
    check_encoding(text, start, end)
    svgs.sort(key=lambda svg: page.length(page.style(svg).get("z-index"), 0) or 0)
    backdrop = Backdrop(page, svgs, repainted)
    _report(backdrop, choice, findings)

    svg = svgs[0]
    layout = _root_style(page, svg, backdrop)
    _merge_layers(svgs)
    _borrow_definitions(page, svg)
    styles = PageStyles(page, svg)
    written = as_xml(svg)
    check_size(written)
    styles.pin()
    root = sanitize(as_xml(svg), findings)
    cleaner = css.Cleaner(Findings(), None)  # the page's faults are not the drawing's
    if sheet := cleaner.sheet(styles.sheet(pinned=True) + layout):
        # Last, where it moves no other element's :nth-child. Pages seldom also have a rival sheet inside the drawing.
        etree.SubElement(root, "style").text = sheet
    return PageDrawing(text[start:end], written, cleaner.sheet(styles.sheet(pinned=False)), root)


def _open(text: str, found: Found) -> HtmlPage:
    """A reply may give the page's style sheet and script as files of their own, in later code blocks."""
    assert found.page is not None
    end = page_end(text, found)
    extensions = set(re.findall(r"""\.(css|js)["']""", text[found.page : end]))
    linked = ""
    for block in CODE_BLOCK.finditer(text, end):
        extension, tag = ("css", "style") if block[1] == "css" else ("js", "script")
        if extension in extensions:
            extensions.remove(extension)
            lines_between = text.count("\n", end, block.start(2)) - linked.count("\n")
            linked += "\n" * lines_between + f"<{tag}>{block[2]}</{tag}>"
    return HtmlPage(text, found.page, end, linked)


def _picture(page: HtmlPage, choice: PictureFinder) -> tuple[list[Element], set[Element]]:
    """The svg elements that make the picture, and the boxes whose background a script sets."""
    source = _script_source(page)
    has_libraries = bool(page.root.xpath("//script[@src]") or re.search(r"^[ \t;]*+import\b", source, re.M))
    if source.strip() or has_libraries:
        library = CANVAS_LIBRARY.search(source)
        choice.check_canvas(source, line_at(source, library.start()) if library else None)
    choice.check_boxes()
    if choice.best is None or (not choice.best.shapes and MAKES_MARKUP.search(source)):
        raise _no_picture(page, source, has_libraries)
    svgs = [layer.element for layer in choice.layers()]
    if has_libraries:
        _check_finished(svgs)
    changes = Changes(page, source, svgs, has_libraries=has_libraries) if source.strip() else None
    if changes and changes.canvas_line:
        choice.check_canvas(source, changes.canvas_line)
    if changes and changes.svg_line and MAKES_MARKUP.search(source) and not choice.best.names_subject:
        raise refusals.by_script("builds", changes.svg_line)
    choice.check_decoration(source)
    return svgs, changes.repainted if changes else set()


def _script_source(page: HtmlPage) -> str:
    """All the page's scripts as one, each on its own lines."""
    pieces: list[str] = []
    line = 1
    for element in page.root.xpath("//script | //*[@onload]"):
        is_code = element.tag == "script" and SCRIPT_TYPES.fullmatch(element.get("type", ""))
        code = element.text or "" if is_code else element.get("onload", "")
        if code.strip():
            # The line end closes a comment, and is not counted if the next script starts on the same line.
            pieces.append("\n" * max(bool(pieces), element.sourceline - line) + f";{code}")
            line += pieces[-1].count("\n")
    return "".join(pieces)


def _check_finished(svgs: list[Element]) -> None:
    """A script from another file cannot be read, but gaps that wait for one can be seen."""
    for part in (part for svg in svgs for part in svg.iter()):
        is_empty = (part.tag in ("svg", "g") and not len(part)) or (part.tag == "path" and not part.get("d"))
        if (is_empty and (part.get("id") or part.tag == "svg")) or any(map(BINDING.match, part.attrib)):
            raise refusals.by_script("builds", part.sourceline)


def _no_picture(page: HtmlPage, source: str, has_libraries: bool) -> Refusal:
    if canvas := re.search(r"getContext\(", source):
        return refusals.on_canvas(line_at(source, canvas.start()))
    if maker := MAKES_MARKUP.search(source) or re.search("<svg", source):
        return refusals.by_script("builds", line_at(source, maker.start()))
    if (svg := page.root.find(".//svg")) is not None:
        return refusals.only_decoration(svg.sourceline)
    if has_libraries:
        return refusals.by_script("builds", page.root.find(".//script").sourceline)
    return no_drawing(ESCAPED if page.root.xpath("(//text() | //@srcdoc)[contains(., '<svg')]") else NO_SVG)


def _report(backdrop: Backdrop, choice: PictureFinder, findings: Findings) -> None:
    if backdrop.is_unclear:
        findings.add("undrawable", "the page's background, so a neutral grey stands in for it", None)
    scenery = [box for box in choice.painted_boxes if box not in backdrop.boxes and SCENERY.search(names_of(box))]
    if scenery:
        findings.add("undrawable", "scenery that the page makes of HTML boxes", scenery[0].sourceline)


def _root_style(page: HtmlPage, svg: Element, backdrop: Backdrop) -> str:
    """The rule that stands in for the page around the drawing."""
    style, block = page.style(svg), []
    if background := backdrop.css():
        block.append(Declaration("background", background, important=True))
    if "translate" in svg.get("style", ""):  # which centres it on the page
        block += [Declaration(name, "none", important=True) for name in ("transform", "translate")]
    if "viewBox" not in svg.attrib:  # then the box decides how much is seen
        for side in Size._fields:
            if style.get(side, "").endswith("px") and (pixels := page.length(style[side], 0)):
                block.append(Declaration(side, f"{pixels}px"))
    return "\n" + write_rule(":root", block) if block else ""


def _merge_layers(svgs: list[Element]) -> None:
    """Makes the later drawings groups in the first."""
    for layer in svgs[1:]:
        group = etree.SubElement(svgs[0], "g")
        group.sourceline = layer.sourceline
        group.attrib.update({name: value for name, value in layer.items() if name.startswith(("fill", "stroke"))})
        group.extend(list(layer))


def _borrow_definitions(page: HtmlPage, svg: Element) -> None:
    """Ids belong to the whole page, so a drawing may use a symbol or a gradient from another svg element."""
    inside, unread, borrowed = set(svg.iter()), [svg], None
    while unread:
        for element in list(unread.pop().iter()):
            values = [*element.attrib.values(), *(found.value for found in page.declared(element))]
            page.steps.spend(sum(map(len, values)) / 200)
            for name in [name for value in values if "#" in value for name in REFERENCE.findall(value)]:
                target = page.ids.get(name)
                if target is not None and target not in inside and next(target.iterancestors("svg"), None) is not None:
                    borrowed = etree.SubElement(svg, "defs") if borrowed is None else borrowed
                    borrowed.append(target)
                    inside.update(target.iter())
                    unread.append(target)
