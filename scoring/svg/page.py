"""Carries the styles of an HTML page into the drawing that stands on it. The rest of the page is left behind."""

import re

import tinycss2
from lxml import etree

from scoring.svg import css
from scoring.svg.findings import Findings
from scoring.svg.limits import style_steps
from scoring.svg.reply import FENCE, Found
from scoring.svg.sheet import Declaration, Rule, Sheet, declarations
from scoring.svg.tree import Element

INHERITED = re.compile(r"--|color$|fill|stroke|font|letter-spacing|text-anchor|paint-order")
PLACE = "pelicat-drawing"


def adopt_page_styles(root: Element, text: str, found: Found) -> str:
    """Gives the sanitized `root` a style element with the page's rules. Returns them with their own selectors."""
    fence = FENCE.search(text, found.end)
    around = f"{text[found.block : found.start]}<{PLACE}></{PLACE}>{text[found.end : fence.start() if fence else None]}"
    page = etree.fromstring(
        around.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    )
    if page is None or (place := page.find(f".//{PLACE}")) is None:
        return ""
    cleaner, sheet = css.Cleaner(Findings(), None), Sheet()  # the page's faults are not the drawing's
    for style in page.iter("style"):
        sheet.add(style, cleaner.sheet(style.text or ""))
    ancestors = list(place.iterancestors())[::-1]
    place.append(root)
    etree.strip_tags(page, PLACE)
    matches = dict(sheet.matches(page, style_steps()))
    root.getparent().remove(root)
    root.tail = None

    passed_down: list[Declaration] = []
    for element in ancestors:
        passed_down += [declaration for rule in matches.get(element, []) for declaration in rule.declarations]
        passed_down += declarations(css.contents(css.tokenize(cleaner.declarations(element.get("style", "")))))
    inherited = {name: value for name, value, _ in passed_down if INHERITED.match(name) and name not in root.attrib}
    shared = [_written(":where(:root)", [Declaration(*pair) for pair in inherited.items()])] if inherited else []
    rules = _rules_for(root, sheet.rules, matches)
    shared += [definition.serialize() for definition in sheet.definitions if rules]
    if not (shared or rules):
        return ""
    # Last, where it moves no other element's :nth-child. Pages seldom also have a rival sheet inside the drawing.
    style = etree.SubElement(root, "style")
    style.text = cleaner.sheet("\n".join(shared + [_written(pinned, rule.declarations) for pinned, rule in rules]))
    return "\n".join(shared + [_written(rule.selector, rule.declarations) for _, rule in rules])


def _rules_for(root: Element, rules: list[Rule], matches: dict[Element, list[Rule]]) -> list[tuple[str, Rule]]:
    """Pins each rule to the elements that it matched on the page, with a selector as specific as the original."""
    numbers = {id(rule): number for number, rule in enumerate(rules)}
    used: set[int] = set()
    for element in root.iterdescendants():
        if own := sorted({numbers[id(rule)] for rule in matches.get(element, [])}):
            element.set("class", " ".join([*element.get("class", "").split(), *(f"page-{number}" for number in own)]))
            used.update(own)
    pinned = [(f":where(.page-{number}):is(*, {rules[number].selector})", rules[number]) for number in sorted(used)]
    for rule in matches.get(root, []):  # its size, position and shadow belong to the page's layout
        if kept := [own for own in rule.declarations if INHERITED.match(own.name) or own.name.startswith("background")]:
            pinned.append((":where(:root)", rule._replace(declarations=kept)))
    return pinned


def _written(selector: str, block: list[Declaration]) -> str:
    body = " ".join(
        f"{tinycss2.serialize_identifier(name)}: {value}{' !important' * important};"
        for name, value, important in block
    )
    return f"{selector} {{ {body} }}"
