"""How a check names elements: by hook, narrowed by data attributes, text, position and nesting."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Target:
    steps: tuple[dict[str, Any], ...]
    label: str

    def __truediv__(self, inner: "Target | str") -> "Target":
        inner = as_target(inner)
        return Target(self.steps + inner.steps, f"{self} / {inner}")

    def __rtruediv__(self, outer: str) -> "Target":
        return as_target(outer) / self

    def __getitem__(self, index: int) -> "Target":
        return Target((*self.steps[:-1], self.steps[-1] | {"index": index}), f"{self}[{index}]")

    def __str__(self) -> str:
        return self.label

    __iter__ = None  # Indexing never runs out, so a loop over a target would never end.


def hook(name: str, /, *, text: str | None = None, containing: str | None = None, **data: object) -> Target:
    """Elements with this `data-testid`. `row=2` asks for `data-row="2"`; `text` is the whole visible text."""
    attributes = {"testid": name} | data
    selector = "".join(f"[data-{key.replace('_', '-')}={_quoted(value)}]" for key, value in attributes.items())
    filters = data | {"text": text, "containing": containing}
    shown = ", ".join(f"{key}={value!r}" for key, value in filters.items() if value is not None)
    return Target(css(selector, text=text, containing=containing).steps, f"{name}({shown})" if shown else name)


def css(selector: str, *, text: str | None = None, containing: str | None = None) -> Target:
    """Elements by CSS selector, for markup that the brief itself asks for."""
    return Target(({"css": selector, "text": text, "containing": containing},), selector)


def region(target: Target | str) -> Target:
    """Elements that only mark out a place, such as a plot's frame, and so need not be drawn."""
    target = as_target(target)
    return Target((*target.steps[:-1], target.steps[-1] | {"region": True}), target.label)


def as_target(target: Target | str) -> Target:
    return hook(target) if isinstance(target, str) else target


def _quoted(value: object) -> str:
    return json.dumps(str(value).lower() if isinstance(value, bool) else str(value), ensure_ascii=False)
