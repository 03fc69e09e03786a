"""Selector matching with cssselect2, metered because a few combinators can take exponential time."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import cssselect2

from scoring.svg.limits import Allowance
from scoring.svg.tree import Element

ATTRIBUTE = re.compile(r"\[\s*(?:\*?\|)?([\w-]+)")


class Selectors:
    def __init__(self, document: Element, steps: Allowance) -> None:
        self._document = document
        self._matcher = cssselect2.Matcher()
        self._steps = steps
        self._price = 1.0  # of looking at one element, for the selector under test

    def add(self, text: str, payload: Any) -> None:
        """As in a browser, one invalid selector voids its list."""
        try:
            compiled = cssselect2.compile_selector_list(text)
        except Exception:  # SelectorError, but rare syntax trips the library in other ways too
            return
        longest_read = max((self._longest_values[name] for name in ATTRIBUTE.findall(text)), default=0)
        price = 1 + len(text) / len(compiled) / 40 + longest_read / 200
        reads_siblings = "-of-type" in text or " of " in text
        for selector in compiled:
            if selector.pseudo_element in (None, "before", "after"):
                selector.test = partial(self._test, selector.test, price, reads_siblings)
                self._matcher.add_selector(selector, payload)

    def matches(self, root: Element) -> Iterator[tuple[Element, list[tuple[str | None, Any]]]]:
        """Each element with the pseudo-element and payload of its selectors, weakest first."""
        meter = self._metered

        class Wrapper(cssselect2.ElementWrapper):
            @property
            def ancestors(self) -> Iterator[Any]:
                return meter(_chain(self, "parent"))

            @property
            def previous_siblings(self) -> Iterator[Any]:
                return meter(_chain(self, "previous"))

            def iter_children(self) -> Iterator[Any]:
                return meter(super().iter_children(), 3)

            def iter_siblings(self) -> Iterator[Any]:
                return meter(super().iter_siblings())

        for wrapper in Wrapper.from_xml_root(root).iter_subtree():
            if found := self._matcher.match(wrapper):
                yield wrapper.etree_element, [(pseudo, payload) for _, _, pseudo, payload in found]
            self._price = 1

    @cached_property
    def _longest_values(self) -> Counter[str]:
        longest: Counter[str] = Counter()
        for element in self._document.iter():
            for name, value in element.items():
                longest[name] = max(longest[name], len(value))
        return longest

    def _test(self, test: Callable[[Any], bool], price: float, reads_siblings: bool, wrapper: Any) -> bool:
        self._price = price + reads_siblings * len(wrapper.etree_siblings) / 10
        self._steps.spend(self._price)
        try:
            return test(wrapper)
        except (ValueError, TypeError):
            return False

    def _metered(self, wrappers: Iterable[Any], weight: int = 1) -> Iterator[Any]:
        for wrapper in wrappers:
            self._steps.spend(self._price * weight)
            yield wrapper


def _chain(wrapper: Any, link: str) -> Iterator[Any]:
    while (wrapper := getattr(wrapper, link)) is not None:
        yield wrapper
