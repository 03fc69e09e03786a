"""Copies what is on the allow-list into a new tree, and reports the rest."""

import re

from lxml import etree

from scoring.svg import css
from scoring.svg.allowlist import (
    ANIMATIONS,
    ATTRIBUTES,
    DESCRIPTIONS,
    ELEMENTS,
    PROHIBITED_ELEMENTS,
    PROPERTIES,
    TEXT,
    UNDRAWABLE_ELEMENTS,
    is_inert_attribute,
)
from scoring.svg.findings import Fault, Findings
from scoring.svg.tree import SVG, XHTML, XLINK, XML, XML_SPACE, Element, append_text, split_name

MAY_REFER = re.compile(r"(?:url|src|image|set|fade|expression)\(|\\", re.I)


def sanitize(root: Element, findings: Findings) -> Element:
    return _Sanitizer(findings).copy(root, "svg", None)


class _Sanitizer:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.styles: dict[str, str] = {}

    def copy(self, source: Element, tag: str, parent: Element | None, in_text: bool = False) -> Element:
        attributes = self._attributes(source)
        copy: Element = etree.Element(tag, attributes) if parent is None else etree.SubElement(parent, tag, attributes)
        copy.sourceline = min(source.sourceline, 65_535)  # all that libxml2 stores
        in_text = tag in TEXT or (in_text and tag == "a")
        pieces, last = [source.text or ""], None
        for child in source:
            if tag != "style" and (name := self._allowed_tag(child)):
                if in_text:
                    append_text(copy, last, pieces)
                pieces, last = [], self.copy(child, name, copy, in_text)
            else:
                self._search_dropped(child)
            pieces.append(child.tail or "")
        if in_text:
            append_text(copy, last, pieces)
        elif tag == "style":
            copy.text = css.Cleaner(self.findings, source.sourceline).sheet("".join(pieces)) or None
        return copy

    def _allowed_tag(self, element: Element) -> str | None:
        namespace, tag = split_name(element.tag)
        if namespace not in (SVG, "") or tag in DESCRIPTIONS or tag.lower() in PROHIBITED_ELEMENTS:
            return None
        if tag in UNDRAWABLE_ELEMENTS:
            self.findings.add("undrawable", f"the element <{tag}>", element.sourceline)
            return None
        if tag not in ELEMENTS:
            self.findings.add("unsupported", "an unknown element", element.sourceline, f"<{tag}>")
            return None
        return tag if tag not in ANIMATIONS or self._is_safe_animation(element) else None

    def _is_safe_animation(self, element: Element) -> bool:
        """An animation may set only what the author could have written directly."""
        written = element.attrib
        target = written.get("attributeName", "transform").strip().rpartition(":")[2]
        values = [value for name in ("from", "to", "by", "values") for value in written.get(name, "").split(";")]
        if fault := next(filter(None, (_prohibited(target, value) for value in values)), None):
            self.findings.add("prohibited", fault.what, element.sourceline, fault.quote)
        elif target == "style" or not (target in ATTRIBUTES or target in PROPERTIES):
            self.findings.add("unsupported", "an animation of an unknown attribute", element.sourceline, target)
        else:
            return True
        return False

    def _search_dropped(self, dropped: Element) -> None:
        """A browser runs a script even inside metadata or an unknown element."""
        for element in dropped.iter():
            namespace, tag = split_name(element.tag)
            if namespace not in (SVG, XHTML, "") or _is_editor_data(element):
                continue
            if what := PROHIBITED_ELEMENTS.get(tag.lower()):
                self.findings.add("prohibited", f"{what} (<{tag}>)", element.sourceline)
            elif namespace == XHTML:
                self.findings.add("prohibited", "embedded HTML", element.sourceline, f"<{tag}>")
            for name, value in element.items():
                is_read = name == f"{{{XLINK}}}href" or "}" not in name
                if is_read and (fault := _prohibited(split_name(name)[1], value)):
                    self.findings.add("prohibited", fault.what, element.sourceline, fault.quote)

    def _attributes(self, element: Element) -> dict[str, str]:
        kept: dict[str, str] = {}
        for name, value in element.items():
            if name == XML_SPACE:
                if value in ("default", "preserve"):
                    kept[name] = value
                continue
            if name == f"{{{XML}}}base":
                self.findings.add("prohibited", "an external base address (xml:base)", element.sourceline)
            if name == f"{{{XLINK}}}href":
                name = "href"
            elif name[0] == "{" or is_inert_attribute(name):
                continue
            if name == "style":
                if style := self._style(value, element.sourceline):
                    kept[name] = style
            elif fault := _prohibited(name, value):
                self.findings.add("prohibited", fault.what, element.sourceline, fault.quote)
            elif name not in ATTRIBUTES:
                self.findings.add("unsupported", "an unknown attribute", element.sourceline, name)
            else:
                kept[name] = value
        if "href" in kept:  # it beats xlink:href, in whichever order they stand
            plain = element.get("href")
            kept["href"] = (kept["href"] if plain is None or _prohibited("href", plain) else plain).strip()
        return kept

    def _style(self, text: str, line: int) -> str:
        if text not in self.styles:
            self.styles[text] = css.Cleaner(self.findings, line).declarations(text)
        return self.styles[text]


def _prohibited(name: str, value: str) -> Fault | None:
    if name[:2].lower() == "on":
        return Fault("an event handler", name)
    if name in ("href", "src"):
        return css.prohibited_url(value.strip())
    if "(" in value and MAY_REFER.search(value):
        return css.prohibited_in(css.tokenize(value))
    return None


def _is_editor_data(element: Element) -> bool:
    """Illustrator keeps its own copy of the artwork in a foreignObject that no browser shows."""
    extension = element.get("requiredExtensions", "")
    return element.tag == f"{{{SVG}}}foreignObject" and ("ns.adobe.com" in extension or "ns_ai" in extension)
