"""An HTML page: its tree, the styles of its boxes, and its svg elements as XML."""

import html
import re
from collections.abc import Iterator

from lxml import etree

from scoring.svg import css
from scoring.svg.allowlist import ATTRIBUTES, ELEMENTS, INERT_ATTRIBUTES, UNDRAWABLE_ELEMENTS, words
from scoring.svg.frame import WINDOW
from scoring.svg.limits import MAX_ATTRIBUTES, MAX_PAGE_DEPTH, page_steps
from scoring.svg.quantities import lengths, quantity
from scoring.svg.refusal import Refusal
from scoring.svg.sheet import Declaration, StyleRule, StyleSheet, declarations
from scoring.svg.tree import SVG, XLINK, XML_SPACE, Element, append_text
from scoring.svg.variables import Scope

Style = dict[str, str]
Matches = dict[tuple[Element, str | None], list[StyleRule]]  # by element and pseudo-element

START = "pelicat-start"  # marks where in the text an svg element begins, which the parser does not say
SVG_TAG = re.compile(r"<svg(?=[\s/>])", re.I)
SPELLINGS = {name.lower(): name for name in ELEMENTS | UNDRAWABLE_ELEMENTS | ATTRIBUTES | INERT_ATTRIBUTES}
PREFIXED = {"xlink:href": f"{{{XLINK}}}href", "xml:space": XML_SPACE}
XML_NAME = re.compile(r"(?!xmlns)[a-zA-Z_][\w.-]*", re.A)
# Inside an svg element, one of these ends it, as if its closing tag had been forgotten.
ENDS_SVG = words("""b big blockquote br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 hr i img li menu meta ol p
    pre s small span strike strong sub sup table tt u ul""")
HOLDS_HTML = ("foreignobject", "title", "desc")
HEAD_TAGS = words("title meta link base style script")
NEVER_SHOWN = words("head script style template noscript textarea dialog iframe")


class HtmlPage:
    def __init__(self, text: str, start: int, end: int, linked_files: str = "") -> None:
        self.root = _parse(text, start, end, linked_files)
        self.comments = _take_comments(self.root)
        self.steps = page_steps()
        for svg in self.root.xpath("//svg[not(ancestor::svg)]"):
            _mend(svg)
        self.ids = {element.get("id"): element for element in reversed(self.root.xpath("//*[@id]"))}
        self.sheet = StyleSheet()
        self.sheet_of: dict[int, Element] = {}  # the style element behind each rule, by the rule's id()
        for style in self.root.iter("style"):
            known = len(self.sheet.rules)
            css.check_blocks(style.text or "")
            self.sheet.add(style, style.text or "")
            self.sheet_of |= {id(rule): style for rule in self.sheet.rules[known:]}
        self.matches = self.match()
        self._styles: dict[tuple[Element, str | None], tuple[Style, Scope]] = {}
        self._lengths: dict[tuple[str, float], float | None] = {}

    def match(self) -> Matches:
        return {(element, pseudo): rules for element, pseudo, rules in self.sheet.all_matches(self.root, self.steps)}

    def declared(self, element: Element, pseudo: str | None = None) -> list[Declaration]:
        """Weakest first."""
        found = [own for rule in self.matches.get((element, pseudo), []) for own in rule.declarations]
        if not pseudo and element.get("style"):
            found += declarations(css.contents(css.tokenize(element.get("style"))))
        self.steps.spend(2 + len(found))
        return sorted(found, key=lambda declaration: declaration.important)

    def style(self, element: Element, pseudo: str | None = None) -> Style:
        """The properties that are set on the element itself, with variables filled in."""
        return self._styled(element, pseudo)[0]

    def length(self, text: str | None, whole: float) -> float | None:
        """In pixels, where 100% is `whole`."""
        if not text:
            return None
        if (text, whole) not in self._lengths:
            self.steps.spend(len(text) / 4)
            try:
                (token,) = css.terms(text)
                self._lengths[text, whole] = quantity(token, {**lengths(whole), "": 1})
            except ValueError:
                self._lengths[text, whole] = None
        return self._lengths[text, whole]

    def size(self, element: Element, side: str) -> float:
        """A rough width or height in pixels: a box that does not say is taken to fill its parent."""
        size = getattr(WINDOW, side)
        for box in [*reversed(list(element.iterancestors())), element]:
            style = self.style(box)
            written = style.get(side) or (box.get(side) if box.tag in ("svg", "canvas", "img") else None)
            own, most = self.length(written, size), self.length(style.get(f"max-{side}"), size)
            if own is not None and (own or box is element):  # a wrapper of no height gets its size from padding
                size = own
            size = min(size, most or size)
            self.steps.spend()
        return size

    def shown(self, element: Element | None = None) -> Iterator[Element]:
        """The boxes on screen, in order, without what is inside an svg element."""
        element = self.root if element is None else element
        if self.is_hidden(element):
            return
        yield element
        if element.tag not in ("svg", "canvas"):
            for child in element:
                yield from self.shown(child)

    def is_hidden(self, element: Element) -> bool:
        if element.tag in NEVER_SHOWN:
            return True
        display = self.style(element).get("display")
        return display == "none" or (display is None and "hidden" in element.attrib)

    def _styled(self, element: Element, pseudo: str | None) -> tuple[Style, Scope]:
        if (element, pseudo) not in self._styles:
            parent = element if pseudo else element.getparent()
            scope = Scope(self.sheet.initial, None, self.steps) if parent is None else self._styled(parent, None)[1]
            declared = self.declared(element, pseudo)
            if variables := {name: value for name, value, _ in declared if name.startswith("--")}:
                scope = Scope(variables, scope, self.steps)
            style = {"background-color": element.get("bgcolor")} if element.get("bgcolor") and not pseudo else {}
            for name, value, _ in declared:
                if name == "background":
                    style = {other: kept for other, kept in style.items() if not other.startswith("background-")}
                if not name.startswith("--"):
                    style[name] = value
            self.steps.spend(sum(map(len, style.values())) / 200)
            # A variable without a value leaves its text, which then reads as nothing that we know.
            style = {name: scope.substitute(text) or text for name, text in style.items()}
            self._styles[element, pseudo] = style, scope
        return self._styles[element, pseudo]


def as_xml(element: Element, parent: Element | None = None) -> Element:
    """An svg element of a page, as if it had been parsed from a file of its own."""
    names = {name: PREFIXED.get(name, name) for name in element.attrib if name != START}
    attributes = {
        spelled: _xml_text(element.get(name))
        for name, spelled in names.items()
        if name in PREFIXED or XML_NAME.fullmatch(name)
    }
    tag = f"{{{SVG}}}{element.tag}"
    if parent is None:
        copy: Element = etree.Element(tag, attributes, nsmap={None: SVG, "xlink": XLINK})  # type: ignore[dict-item]
    else:
        copy = etree.SubElement(parent, tag, attributes)
    copy.sourceline = min(element.sourceline or 1, 65_535)  # all that libxml2 stores
    last, pieces = None, [_xml_text(element.text)]
    for child in element:
        if XML_NAME.fullmatch(child.tag):  # the rest are editors' notes, with a prefix
            append_text(copy, last, pieces)
            last, pieces = as_xml(child, copy), []
        pieces.append(_xml_text(child.tail))
    append_text(copy, last, pieces)
    return copy


def _xml_text(text: str | None) -> str:
    return css.NOT_XML.sub("", text or "")


def _parse(text: str, start: int, end: int, linked_files: str) -> Element:
    """libxml2 splits the text into tags by HTML5's rules, but knows nothing of SVG: see `_mend`."""
    lines_before = "\n" * text.count("\n", 0, start)
    marked = SVG_TAG.sub(lambda tag: f"<svg {START}={start + tag.start()} ", text[start:end])
    # Without its closing tags, a script that follows them lands in the body, as it does in a browser.
    marked = lines_before + re.sub(r"(?i)</(?:body|html)\s*>", "", marked) + linked_files
    data = css.NOT_XML.sub("\ufffd", marked).encode()
    etree.fromstring(data, etree.HTMLParser(encoding="utf-8", target=_SizeCheck()))  # type: ignore[arg-type]
    root = etree.fromstring(data, etree.HTMLParser(encoding="utf-8", remove_pis=True, collect_ids=False))
    if root is None:
        return etree.Element("html")
    _fill_body(root)
    return root


class _SizeCheck:
    """Reads a page without building it, which would take time quadratic in an element's attributes."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_PAGE_DEPTH:
            raise Refusal("too_complex", f"The page's elements are nested more than {MAX_PAGE_DEPTH} deep. Close them.")
        if len(attributes) > MAX_ATTRIBUTES:
            raise Refusal("too_complex", f"An element has more than {MAX_ATTRIBUTES} attributes. Remove some.")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        pass


def _fill_body(root: Element) -> None:
    """libxml2 leaves a tag that it does not know, such as `svg` or `main`, in a head that was not closed."""
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    body[:0] = [child for child in root.iterfind("head/*") if child.tag not in HEAD_TAGS]


def _take_comments(root: Element) -> dict[Element, str]:
    """Removes them all, and returns those of each outermost svg element, which often name its parts."""
    found = {}
    for svg in root.xpath("//svg[not(ancestor::svg)]"):
        comments = list(svg.iter(etree.Comment))
        found[svg] = " ".join(comment.text or "" for comment in comments)
        for comment in comments:
            if (comment.text or "").startswith("[CDATA["):  # in SVG, this is text
                comment.tail = _xml_text(comment.text[7:].removesuffix("]]") + (comment.tail or ""))
    etree.strip_elements(root, etree.Comment, with_tail=False)
    return found


def _mend(svg: Element) -> None:
    """HTML's rules for SVG: names get their capitals back, styles hold XML text, and an HTML tag ends the drawing."""
    if (stray := _first_html_tag(svg)) is not None:
        rest = [stray]
        for open_element in [stray, *stray.iterancestors()]:
            if open_element is svg:
                break
            rest += open_element.itersiblings()
        for element in reversed(rest):
            svg.addnext(element)
    for element in svg.iter():
        if element.tag in SPELLINGS:
            element.tag = SPELLINGS[element.tag]
        for name, value in element.items():
            if SPELLINGS.get(name, name) != name:
                del element.attrib[name]
                element.set(SPELLINGS[name], _xml_text(value))
        if element.tag in ("style", "script") and element.text:
            code = element.text
            unwrapped = code.replace("<![CDATA[", "").replace("]]>", "")
            element.text = _xml_text(html.unescape(code) if unwrapped == code else unwrapped)


def _first_html_tag(element: Element) -> Element | None:
    for child in element:
        if child.tag in ENDS_SVG:
            return child
        if child.tag not in HOLDS_HTML and (stray := _first_html_tag(child)) is not None:
            return stray
    return None
