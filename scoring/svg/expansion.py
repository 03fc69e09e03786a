"""Counts what `use` multiplies, without building it."""

from scoring.svg.limits import MAX_DEPTH, MAX_EXPANDED, Allowance
from scoring.svg.parse import too_deep
from scoring.svg.refusal import Refusal
from scoring.svg.tree import Element, resolve


class _Circular(Exception):
    pass


def check_expansion(root: Element, ids: dict[str, Element]) -> set[Element]:
    """Refuses a drawing that expands too far. Returns each `use` that would contain itself, which draws nothing."""
    targets = {use: resolve(use.get("href"), ids) for use in root.iter("use")}
    circular: set[Element] = set()
    known: dict[Element, tuple[int, int]] = {}
    open_elements: set[Element] = set()
    visits = Allowance(2 * MAX_EXPANDED, "The drawing's <use> elements go round in too many circles. Remove them.")

    def measure(element: Element) -> tuple[int, int]:
        """The number of elements, and their depth."""
        visits.spend()
        if element in open_elements:
            raise _Circular
        if element not in known:
            if len(open_elements) >= MAX_DEPTH:
                raise too_deep(element.sourceline)
            open_elements.add(element)
            try:
                parts = [measure(child) for child in element] + used_by(element)
            finally:
                open_elements.remove(element)
            known[element] = 1 + sum(count for count, _ in parts), 1 + max((depth for _, depth in parts), default=0)
            _check(element, *known[element])
        return known[element]

    def used_by(element: Element) -> list[tuple[int, int]]:
        if (target := targets.get(element)) is None:
            return []
        try:
            return [measure(target)]
        except _Circular:
            circular.add(element)
            return []

    if targets:
        measure(root)
    return circular


def _check(element: Element, count: int, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep(element.sourceline)
    if count > MAX_EXPANDED:
        raise Refusal(
            "too_complex",
            f"With its <use> elements expanded, the <{element.tag}> on line {element.sourceline} passes the limit of "
            f"{MAX_EXPANDED:,} elements. Use fewer copies.",
        )
