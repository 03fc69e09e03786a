"""Decides whether a page's scripts build or pose its drawing. Pausing it, or setting its speed, is neither."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from scoring.svg.allowlist import TEXT, words
from scoring.svg.css import NOT_XML
from scoring.svg.pages import refusals
from scoring.svg.pages.document import HtmlPage
from scoring.svg.pages.scripts import Elements, Scripts, literal, split_call, split_member, text
from scoring.svg.sheet import Declaration
from scoring.svg.tree import Element

BUILDERS = words("""append appendChild prepend insertBefore replaceChild replaceChildren replaceWith before after remove
    removeChild insertAdjacentHTML insertAdjacentElement html""")
SETTERS = words("setAttribute removeAttribute attr css")
MOVERS = words("animate setRotate setTranslate setScale setMatrix appendItem")
TWEENS = words("to from fromTo set anime animate staggerTo staggerFrom Snap SVG Vivus")
PLACING = words("transform d points cx cy x1 y1 x2 y2")  # only a shape has these
# Attributes and properties that do not change a still picture.
HARMLESS = re.compile(
    r"""(?:-?webkit-?)?(?:animation|transition|will|cursor|pointer|aria|data-|role|tabindex|title|class|focusable
    |dur$|begin|end$|repeat|transform-(?:origin|box))""",
    re.I | re.X,
)
SHAPE_TAG = re.compile(r"<(?:path|circle|ellipse|rect|line|polygon)\b")
DETAILED = 8  # shape tags in a script's strings, which is more than its icons have


class ClassChange(NamedTuple):
    targets: Elements
    names: set[str]
    line: int


class Changes:
    """What the scripts do at load. Raises Refusal if the drawings in `svgs` depend on them."""

    def __init__(self, page: HtmlPage, source: str, svgs: list[Element], *, has_libraries: bool) -> None:
        self.canvas_line: int | None = None  # where they make a canvas
        self.svg_line: int | None = None  # or another drawing
        self.repainted: set[Element] = set()  # boxes whose background they set
        self._page = page
        self._svgs = set(svgs)
        self._parts = {part for svg in svgs for part in svg.iterdescendants()}
        self._around = {box for svg in svgs for box in (svg, *svg.iterancestors())}
        self._has_libraries = has_libraries
        self._class_changes: dict[str, list[ClassChange]] = {"add": [], "remove": []}
        self._scripts = Scripts(page, source)
        at_load = self._scripts.at_load
        self._methods = {text(node) for node in at_load if node.type == "property_identifier"}
        markup = [node for node in at_load if node.type == "string_fragment" for _ in SHAPE_TAG.findall(text(node))]
        self._makes_shapes = bool(markup) or "createElementNS" in self._methods
        if len(markup) >= DETAILED:
            self.svg_line = _line(markup[0])
        for node in at_load:
            if node.type in ("call_expression", "new_expression"):
                self._call(node)
            elif node.type in ("assignment_expression", "augmented_assignment_expression"):
                self._assignment(node)
        for action, changes in self._class_changes.items():
            if changes:
                self._check_classes(changes, adding=action == "add")

    def _call(self, call: Node) -> None:
        receiver, name, arguments = split_call(call)
        strings = [literal(argument) for argument in arguments] or [""]
        owner, kind = split_member(receiver)
        if name in ("createElement", "createElementNS"):
            if "canvas" in strings:
                self.canvas_line = _line(call)
            if "svg" in strings:
                self.svg_line = _line(call)
        elif kind == "classList":
            # `toggle` is left out: at load, it mostly repeats the state that the markup has.
            if name in self._class_changes:
                self._class_changes[name].append(ClassChange(self._scripts.elements(owner), set(strings), _line(call)))
        elif name == "setProperty":
            self._set_style(call, receiver, strings[0])
        elif name == "setAttributeNS":
            self._set_attribute(call, receiver, "".join(strings[1:2]))
        elif name in SETTERS and not (name in ("attr", "css") and len(arguments) == 1 and strings[0]):  # which reads
            self._set_attribute(call, receiver, strings[0])
        elif name in BUILDERS:
            if self._reaches(receiver, self._svgs) or ("createElementNS" in self._methods and self._is_lost(receiver)):
                raise refusals.by_script("builds", _line(call))
        elif name in MOVERS and self._reaches(receiver):
            raise refusals.by_script("poses", _line(call))
        elif name == "assign" and arguments and split_member(arguments[0])[1] == "style":
            keys = re.findall(r"(\w+)['\"]?\s*:", text(arguments[-1]))
            for key in keys or [""]:
                self._set_style(call, arguments[0], key)
        elif name in TWEENS and self._is_tween(receiver, name, arguments):
            raise refusals.by_script("poses", _line(call))

    def _is_tween(self, receiver: Node | None, name: str, arguments: list[Node]) -> bool:
        """As in `gsap.to("#wheel", ...)`. A library with a capital, such as `Snap`, takes over a whole svg."""
        if not (self._has_libraries and arguments) or split_member(receiver)[1] == "Array":
            return False
        return self._reaches(arguments[0], self._svgs if name[0].isupper() else ())

    def _assignment(self, node: Node) -> None:
        owner, name = split_member(node.child_by_field_name("left"))
        kind = split_member(owner)[1]
        if kind == "style" or name == "style":
            self._set_style(node, owner, name)
        elif name in ("innerHTML", "outerHTML"):
            targets = self._scripts.elements(owner)
            self._page.steps.spend(len(targets) / 10)
            fills = any(box.tag not in TEXT and (box in self._parts or box in self._around) for box in targets)
            if fills or (self._makes_shapes and self._is_lost(owner)):
                raise refusals.by_script("builds", _line(node))
        elif "baseVal" in (name, kind) and self._reaches(owner):
            raise refusals.by_script("poses", _line(node))

    def _set_attribute(self, node: Node, receiver: Node | None, name: str) -> None:
        if HARMLESS.match(name):
            return
        targets = self._scripts.elements(receiver)
        frames_it = name == "viewBox" and any("viewBox" not in svg.attrib for svg in targets & self._svgs)
        untraced = not targets and name in PLACING
        if frames_it or untraced or not targets.isdisjoint(self._parts):
            raise refusals.by_script("builds" if untraced and self._makes_shapes else "poses", _line(node))

    def _set_style(self, node: Node, style: Node | None, name: str) -> None:
        if name.startswith("--"):
            if name in self._variables_in_use and self._reaches(style, self._around):
                raise refusals.by_script("poses", _line(node))
        elif not HARMLESS.match(name):
            if self._reaches(style) or (name == "transform" and self._is_lost(style)):
                raise refusals.by_script("poses", _line(node))
            if name.startswith("background"):
                self.repainted |= self._scripts.elements(style)

    def _is_lost(self, node: Node | None) -> bool:
        """What cannot be traced is most likely part of the drawing, unless the script makes boxes of its own."""
        return not self._scripts.elements(node) and "createElement" not in self._methods

    def _reaches(self, node: Node | None, also: Iterable[Element] = ()) -> bool:
        targets = self._scripts.elements(node)
        self._page.steps.spend(len(targets) / 100)
        return not (targets.isdisjoint(self._parts) and targets.isdisjoint(also))

    @cached_property
    def _variables_in_use(self) -> set[str]:
        """Those that reach something other than the timing of an animation."""
        declared = {found for part in self._parts for found in self._page.declared(part)}
        values = [value for name, value, _ in declared if not HARMLESS.match(name) and not name.startswith("--")]
        values += [value for part in self._parts for name, value in part.items() if name != "style"]
        return {name for value in values for name in re.findall(r"var\(\s*(--[\w-]+)", value)}

    def _check_classes(self, changes: list[ClassChange], *, adding: bool) -> None:
        """Tries the classes out, to see whether any rule for the drawing then comes or goes."""
        names_for: dict[Element, set[str]] = defaultdict(set)
        for targets, names, _ in changes:
            self._page.steps.spend(len(targets) * len(names))
            for target in targets:
                names_for[target] |= names
        written = {target: target.get("class", "") for target in names_for}
        for target, names in names_for.items():
            classes = set(written[target].split())
            target.set("class", NOT_XML.sub("", " ".join(classes | names if adding else classes - names)))
        matches = self._page.match()
        for target, classes in written.items():
            target.set("class", classes)

        changed: set[int] = set()
        for part in self._parts:
            before, after = self._page.matches.get((part, None), []), matches.get((part, None), [])
            changed |= set(map(id, before)) ^ set(map(id, after))
        for rule in self._page.sheet.rules:
            if id(rule) in changed and any(map(_is_visible, rule.declarations)):
                raise refusals.by_script("poses", changes[0].line)


def _is_visible(declaration: Declaration) -> bool:
    """An animation that holds its last value leaves the picture changed."""
    return not HARMLESS.match(declaration.name) or bool(re.search(r"\b(?:forwards|both)\b", declaration.value))


def _line(node: Node) -> int:
    return node.start_point.row + 1
