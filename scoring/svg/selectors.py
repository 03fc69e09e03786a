"""Selector matching with cssselect2, metered because a few combinators can take exponential time."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import cssselect2

from scoring.svg.limits import Allowance
from scoring.svg.tree import Element


class Selectors:
    def __init__(self, steps: Allowance) -> None:
        self._matcher = cssselect2.Matcher()
        self._steps = steps
        self._price = 1.0  # of looking at one element, for the selector under test

    def add(self, text: str, payload: Any) -> None:
        """As in a browser, one invalid selector voids its list."""
        try:
            compiled = cssselect2.compile_selector_list(text)
        except Exception:  # SelectorError, but rare syntax trips the library in other ways too
            return
        for selector in compiled:
            if selector.pseudo_element is None:
                price = 1 + len(text) / len(compiled) / 40
                selector.test = partial(self._test, selector.test, price, "-of-type" in text or " of " in text)
                self._matcher.add_selector(selector, payload)

    def matches(self, root: Element) -> Iterator[tuple[Element, list[tuple[tuple[int, ...], Any]]]]:
        """Each element with the specificity and payload of its selectors, weakest first."""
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
                yield wrapper.etree_element, [(specificity, payload) for specificity, _, _, payload in found]
            self._price = 1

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
