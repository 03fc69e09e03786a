"""Carries the styles of an HTML page into the drawing that stands on it. The page's layout is left behind."""

import re

import tinycss2

from scoring.svg.pages.document import HtmlPage
from scoring.svg.sheet import Declaration, StyleRule
from scoring.svg.tree import Element

INHERITED = re.compile(r"--|color$|fill|stroke|font|letter-spacing|text-anchor|paint-order")
ROOT = ":where(:root)"


class PageStyles:
    """What the page's own sheets say about the drawing `svg`."""

    def __init__(self, page: HtmlPage, svg: Element) -> None:
        self._page = page
        self._svg = svg
        self._own_sheets = set(svg.iter("style"))  # these travel with the drawing
        self._numbers = {id(rule): number for number, rule in enumerate(page.sheet.rules)}
        self._rules_of = {element: self._rules(element) for element in svg.iterdescendants()}
        self._used = sorted({self._numbers[id(rule)] for rules in self._rules_of.values() for rule in rules})

    def pin(self) -> None:
        """Gives each element a class for each rule that it matched on the page, since the page will be gone."""
        for element, rules in self._rules_of.items():
            if classes := sorted({f"page-{self._numbers[id(rule)]}" for rule in rules}):
                element.set("class", " ".join([*element.get("class", "").split(), *classes]))

    def sheet(self, *, pinned: bool) -> str:
        """Not yet sanitized. A pinned selector is as specific as the author's own."""
        blocks = [write_rule(ROOT, inherited)] if (inherited := self._inherited()) else []
        if self._used:
            blocks += [definition.serialize() for definition in self._page.sheet.definitions]
        for number in self._used:
            selector, declared, _ = self._page.sheet.rules[number]
            # A page that starts paused has a script or a button to start it.
            declared = [found for found in declared if found[:2] != ("animation-play-state", "paused")]
            blocks.append(write_rule(f":where(.page-{number}):is(*, {selector})" if pinned else selector, declared))
        return "\n".join(blocks)

    def _rules(self, element: Element) -> list[StyleRule]:
        matched = self._page.matches.get((element, None), [])
        return [rule for rule in matched if self._page.sheet_of[id(rule)] not in self._own_sheets]

    def _inherited(self) -> list[Declaration]:
        outside = reversed(list(self._svg.iterancestors()))
        passed_down = [found for box in outside for found in self._page.declared(box)]
        declared = [found for found in passed_down if found.name not in self._svg.attrib]
        declared += [found for rule in self._rules(self._svg) for found in rule.declarations]
        strongest = {name: value for name, value, _ in declared if INHERITED.match(name)}
        return [Declaration(name, value) for name, value in strongest.items()]


def write_rule(selector: str, block: list[Declaration]) -> str:
    body = " ".join(
        f"{tinycss2.serialize_identifier(name)}: {value}{' !important' * important};"
        for name, value, important in block
    )
    return f"{selector} {{ {body} }}"
