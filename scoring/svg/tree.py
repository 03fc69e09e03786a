"""Helpers for element trees. After sanitizing, tags are plain names and the SVG namespace is implied."""

from typing import Any, TypeAlias
from urllib.parse import unquote

from lxml import etree

Element: TypeAlias = Any  # lxml's published stubs allow bytes wherever it returns str

SVG = "http://www.w3.org/2000/svg"
XLINK = "http://www.w3.org/1999/xlink"
XHTML = "http://www.w3.org/1999/xhtml"
XML = "http://www.w3.org/XML/1998/namespace"
XML_SPACE = f"{{{XML}}}space"


def split_name(name: str) -> tuple[str, str]:
    """The namespace and the local part of a tag or attribute name."""
    namespace, _, local = name.rpartition("}")
    return namespace[1:], local


def serialize(root: Element) -> str:
    return f'<svg xmlns="{SVG}"' + etree.tostring(root, encoding="unicode").removeprefix("<svg")


def deserialize(markup: str) -> Element:
    """The reverse of `serialize`, for our own output only."""
    return etree.fromstring(markup.replace(f' xmlns="{SVG}"', "", 1), etree.XMLParser(huge_tree=True))


def index_ids(root: Element) -> dict[str, Element]:
    """Of two elements with one id, browsers take the first."""
    return {element.get("id"): element for element in reversed(root.xpath("descendant-or-self::*[@id]"))}


def resolve(reference: str | None, ids: dict[str, Element]) -> Element | None:
    """The element that `#id` names."""
    name = (reference or "").strip()[1:]
    return ids.get(name if name in ids else unquote(name))


def inherited(element: Element, name: str, default: str) -> str:
    while element is not None:
        if (value := element.get(name, "inherit")) != "inherit":
            return value
        element = element.getparent()
    return default


def append_text(parent: Element, last: Element | None, pieces: list[str]) -> int:
    """Puts text after `last`, or at the start if that is None. Returns its length."""
    text = "".join(pieces)
    if text and last is None:
        parent.text = text
    elif text and last is not None:
        last.tail = text
    return len(text)
