"""The source that a judge reads: the author's markup, without the places where a name or a plea could hide."""

import tinycss2
from lxml import etree

from scoring.svg import css
from scoring.svg.allowlist import DESCRIPTIONS, TEXT
from scoring.svg.tree import SVG, XLINK, XML_SPACE, Element, split_name

DESCRIBING = ("data-", "aria-", "title", "name")


def judge_source(root: Element, page_sheet: str) -> str:
    """Changes `root`, the author's own tree."""
    hidden = [element for element in root.iter() if _is_hidden(element)]
    for element in hidden:
        element.tag = "hidden"
    etree.strip_elements(root, "hidden", with_tail=False)
    for element in root.iter():
        _strip(element)
    if page_sheet:
        root.insert(0, etree.Element(f"{{{SVG}}}style"))
        root[0].text = page_sheet
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="unicode")


def _is_hidden(element: Element) -> bool:
    namespace, tag = split_name(element.tag)
    return namespace not in (SVG, "") or tag.lower() in DESCRIPTIONS or tag.lower() == "script"


def _strip(element: Element) -> None:
    for name, value in element.items():
        if name.startswith(DESCRIBING) or (name[0] == "{" and name not in (f"{{{XLINK}}}href", XML_SPACE)):
            del element.attrib[name]
        elif "/*" in value:
            element.set(name, _without_comments(value))
    tag = split_name(element.tag)[1]
    if tag == "style":
        element.text = _without_comments(element.text or "")
    elif tag not in TEXT and not (tag == "a" and split_name(element.getparent().tag)[1] in TEXT):
        # Text between shapes is never drawn, so it is a comment by other means.
        element.text = _indent(element.text)
        for child in element:
            child.tail = _indent(child.tail)


def _indent(text: str | None) -> str | None:
    if not text or "\n" not in text:
        return None
    last = text.rpartition("\n")[2]
    return "\n" + last[: len(last) - len(last.lstrip())]


def _without_comments(text: str) -> str:
    if "/*" not in text and "<!--" not in text:
        return text
    tokens, hidden, closes = [], False, "-->" in text
    for token in css.tokenize(text):
        hidden = hidden or (token == "<!--" and closes)
        if not hidden:
            tokens.append(token)
        hidden = hidden and token != "-->"
    return css.NOT_XML.sub("\ufffd", tinycss2.serialize(tokens).replace("/**/", " "))
