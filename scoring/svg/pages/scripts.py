"""Reads a page's scripts, without running them, to see which elements they change before anyone clicks.

The reading is rough. A name stands for everything that is ever put into it, and a string for the elements that it
would find as an id or a selector.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from scoring.svg.allowlist import words
from scoring.svg.pages.document import HtmlPage
from scoring.svg.selectors import Selectors
from scoring.svg.tree import Element

FUNCTIONS = words("function_declaration function_expression arrow_function method_definition generator_function")
DECLARED_NAMES = ("identifier", "shorthand_property_identifier_pattern")
UNPROMPTED = re.compile(r"load|DOMContentLoaded|readystatechange|pageshow|animation|transition")
LISTENERS = words("addEventListener addListener on")
LOOKUPS = words("querySelector querySelectorAll getElementsByTagName getElementsByClassName")
MAKERS = words("createElement createElementNS createTextNode createDocumentFragment cloneNode serializeToString")
SELECTOR = re.compile(r"""[\w\s.#>+~,*:()\[\]="'^$-]{1,200}""")
MOST_LEVELS = 60

Elements = frozenset[Element]
NOTHING: Elements = frozenset()


@dataclass(eq=False)
class Variable:
    values: list[Node] = field(default_factory=list)


@dataclass(eq=False)
class Function:
    """Or the top level."""

    parent: "Function | None"
    variables: dict[str, Variable] = field(default_factory=dict)
    parameters: list[list[Variable]] = field(default_factory=list)  # several for one that is destructured
    returns: list[Node] = field(default_factory=list)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def literal(node: Node | None) -> str:
    """The text of a plain string, and otherwise nothing."""
    is_plain = node and node.type in ("string", "template_string") and "${" not in text(node)
    return text(node)[1:-1] if is_plain else ""


def split_member(node: Node | None) -> tuple[Node | None, str]:
    """`a.b` as the node `a` and "b". A bare name has no object, and `a[b]` no name."""
    if node and node.type == "member_expression":
        return node.child_by_field_name("object"), text(node.child_by_field_name("property"))
    if node and node.type == "subscript_expression":
        return node.child_by_field_name("object"), literal(node.child_by_field_name("index"))
    return None, text(node) if node and node.type == "identifier" else ""


def split_call(call: Node) -> tuple[Node | None, str, list[Node]]:
    """The receiver, the name and the arguments."""
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    arguments = call.child_by_field_name("arguments")
    given = [node for node in arguments.named_children if node.type != "comment"] if arguments else []
    return *split_member(callee), given


class Scripts:
    def __init__(self, page: HtmlPage, source: str) -> None:
        self._page = page
        self._tree = Parser(Language(tree_sitter_javascript.language())).parse(source.encode(errors="replace"))
        self._top = Function(None)
        self._functions: dict[int, Function] = {}  # by the id of their node
        self._owners: dict[int, Function] = {}  # the function around each name
        self._properties: dict[str, Variable] = defaultdict(Variable)  # of any object at all
        self._known: dict[Variable | Function | str, Elements] = {}
        self._read_names()
        self.at_load = list(self._walk_unprompted())
        for node in self.at_load:
            if node.type in ("call_expression", "new_expression"):
                self._pass_arguments(node)

    def elements(self, node: Node | None, levels: int = MOST_LEVELS) -> Elements:
        """The elements that an expression may stand for, or hold, or be a property of."""
        if node is None or node.type in FUNCTIONS or not levels:
            return NOTHING
        self._page.steps.spend()
        levels -= 1
        if name := literal(node):
            return self._named(name)
        if node.type in ("identifier", "shorthand_property_identifier"):
            variable = self._variable(node)
            if not variable.values and text(node) in self._page.ids:  # an id is a global name too
                return self._named(text(node))
            return self._held(variable, variable.values, levels)
        if node.type in ("member_expression", "subscript_expression"):
            return self._member(node, levels)
        if node.type == "call_expression":
            return self._result(node, levels)
        if node.type in ("template_string", "binary_expression") and (found := self._partly_named(node)):
            return found
        if node.type == "ternary_expression":
            return self._union(node.named_children[1:], levels)
        return self._union(node.named_children, levels)

    def _union(self, nodes: list[Node], levels: int) -> Elements:
        parts = {self.elements(node, levels) for node in nodes}
        if len(parts) == 1:
            return parts.pop()
        self._page.steps.spend(sum(map(len, parts)) / 100)
        return NOTHING.union(*parts)

    def _held(self, holder: Variable | Function, values: list[Node], levels: int) -> Elements:
        if holder not in self._known:
            self._known[holder] = NOTHING  # what a name that depends on itself will find
            self._known[holder] = self._union(values, levels)
        return self._known[holder]

    def _member(self, node: Node, levels: int) -> Elements:
        owner, name = split_member(node)
        if name in ("body", "documentElement") and split_member(owner)[1] == "document":
            return frozenset(self._page.root.xpath("body" if name == "body" else "."))
        stored = self._properties.get(name)
        if stored and (held := self._held(stored, stored.values, levels)):
            return held
        outer = self.elements(owner, levels)
        self._page.steps.spend(len(outer) / 10)
        if name in ("parentNode", "parentElement"):
            return frozenset(element.getparent() for element in outer) - {None}
        if name.startswith("child") or name.endswith("Child"):
            return frozenset(child for element in outer for child in element)
        return outer

    def _result(self, call: Node, levels: int) -> Elements:
        receiver, name, arguments = split_call(call)
        if name in MAKERS:
            return NOTHING
        if name == "getElementById":
            return self._union(arguments, levels)
        if name in LOOKUPS:
            found, scopes = self._union(arguments, levels), self.elements(receiver, levels)
            self._page.steps.spend(len(found))
            inside = (element for element in found if not scopes.isdisjoint(element.iterancestors()))
            return frozenset(inside) if scopes else found
        # A helper such as `$(id)` gives what it is asked for here, not all that it is ever asked for.
        if asked_for := self._union(arguments[:1], levels):
            return asked_for
        called = [*self._functions_in(call.child_by_field_name("function"))]
        called += [function for argument in arguments for function in self._functions_in(argument)]
        returned = NOTHING.union(*(self._held(function, function.returns, levels) for function in called))
        return returned or self.elements(receiver, levels)

    def _named(self, name: str) -> Elements:
        if name not in self._known:
            bare = name.removeprefix("#")
            if bare in self._page.ids:
                self._known[name] = frozenset([self._page.ids[bare]])
            elif SELECTOR.fullmatch(name) and not re.fullmatch(r"#[\w-]+", name):
                self._known[name] = self._select(f"{name}, .{name}" if re.fullmatch(r"[\w-]+", name) else name)
            else:
                self._known[name] = NOTHING
        return self._known[name]

    def _select(self, selector: str) -> Elements:
        selectors = Selectors(self._page.root, self._page.steps)
        selectors.add(selector, None)
        return frozenset(element for element, _ in selectors.matches(self._page.root))

    def _partly_named(self, node: Node) -> Elements:
        """The ids that a computed name may be, as in `leg-${side}` or side + "Leg"."""
        pieces = [text(part) if part.type == "string_fragment" else literal(part) for part in node.named_children]
        pieces = [piece.lstrip("#") for piece in pieces if len(piece.lstrip("#")) > 1]
        if not pieces:
            return NOTHING
        self._page.steps.spend(len(pieces) * len(self._page.ids) / 20)
        names = [name for name in self._page.ids if name.startswith(tuple(pieces)) or name.endswith(tuple(pieces))]
        return frozenset(self._page.ids[name] for name in names)

    def _variable(self, name: Node) -> Variable:
        function, word = self._owners.get(name.id, self._top), text(name)
        while word not in function.variables and function.parent:
            self._page.steps.spend(0.1)
            function = function.parent
        return function.variables.setdefault(word, Variable())

    def _functions_in(self, node: Node | None) -> list[Function]:
        """The functions that a name or an expression stands for."""
        if node is None:
            return []
        values = [node]
        if node.type == "identifier":
            values = self._variable(node).values
        elif node.type == "member_expression" and split_member(node)[1] in self._properties:
            values = self._properties[split_member(node)[1]].values
        return self._functions_among(values)

    def _functions_among(self, values: list[Node]) -> list[Function]:
        self._page.steps.spend(len(values) / 10)
        return [self._functions[value.id] for value in values if value.id in self._functions]

    def _read_names(self) -> None:
        assignments: list[tuple[Node, Node]] = []
        stack = [(self._tree.root_node, self._top)]
        while stack:
            node, function = stack.pop()
            self._page.steps.spend()
            part, kind = node.child_by_field_name, node.type
            if kind in (*DECLARED_NAMES, "shorthand_property_identifier"):
                self._owners[node.id] = function
            if kind in ("variable_declarator", "for_in_statement"):
                for variable in _declare(function, part("name") or part("left")):
                    variable.values += filter(None, [part("value") or part("right")])
            elif kind in ("assignment_pattern", "object_assignment_pattern"):  # a default value
                for variable in _declare(function, part("left")):
                    variable.values += filter(None, [part("right")])
            elif kind in ("function_declaration", "class_declaration"):
                for variable in _declare(function, part("name")):
                    variable.values.append(node)
            elif kind in ("pair", "field_definition") and (value := part("value")):
                self._properties[text(part("key") or part("property")).strip("'\"")].values.append(value)
            elif kind in ("method_definition", "shorthand_property_identifier"):
                self._properties[text(part("name") or node)].values.append(node)
            elif kind == "assignment_expression" and (left := part("left")) and (right := part("right")):
                assignments.append((left, right))
            elif kind == "call_expression":
                receiver, name, arguments = split_call(node)
                if receiver and name in ("push", "set"):
                    assignments += [(receiver, argument) for argument in arguments]
            elif kind == "return_statement":
                function.returns += node.named_children
            if kind in FUNCTIONS:
                function = self._enter(node, function)
            stack += [(child, function) for child in node.named_children]
        for left, right in assignments:
            self._assign(left, right)

    def _enter(self, node: Node, outer: Function) -> Function:
        function = self._functions[node.id] = Function(outer)
        listed, single = node.child_by_field_name("parameters"), node.child_by_field_name("parameter")
        function.parameters = [_declare(function, given) for given in (listed.named_children if listed else [single])]
        if (body := node.child_by_field_name("body")) and body.type != "statement_block":
            function.returns.append(body)
        return function

    def _assign(self, left: Node, right: Node) -> None:
        owner, name = split_member(left)
        if left.type == "identifier":
            self._variable(left).values.append(right)
        elif name:
            self._properties[name].values.append(right)
        elif owner and owner.type == "identifier":  # parts[id] = ...
            self._variable(owner).values.append(right)

    def _pass_arguments(self, call: Node) -> None:
        receiver, _, arguments = split_call(call)
        called = self._functions_in(call.child_by_field_name("function") or call.child_by_field_name("constructor"))
        if call.type == "new_expression":
            called += self._functions_among(self._properties["constructor"].values)
        for function in called:
            for variables, argument in zip(function.parameters, arguments, strict=False):
                for variable in variables:
                    variable.values.append(argument)
        if receiver and arguments:  # as in `legs.forEach(leg => ...)`
            for function in self._functions_in(arguments[0]):
                for variable in next(iter(function.parameters), []):
                    variable.values.append(receiver)

    def _walk_unprompted(self) -> Iterator[Node]:
        """The code that runs by itself: not handlers of clicks and keys, nor functions that only those call."""
        stack, reached = [self._tree.root_node], set()
        while stack:
            node = stack.pop()
            yield node
            if node.type in ("identifier", "shorthand_property_identifier"):
                variable = self._variable(node)
                if variable not in reached:
                    reached.add(variable)
                    functions = [value for value in variable.values if value.type in FUNCTIONS]
                    stack += filter(None, (function.child_by_field_name("body") for function in functions))
            stack += _run_with(node)


def _declare(function: Function, pattern: Node | None) -> list[Variable]:
    names, stack = [], [pattern] if pattern else []
    while stack:
        node = stack.pop()
        if node.type in DECLARED_NAMES:
            names.append(text(node))
        stack += node.named_children[:1] if node.type.endswith("assignment_pattern") else node.named_children
    return [function.variables.setdefault(name, Variable()) for name in names]


def _run_with(node: Node) -> list[Node]:
    """The children that run when `node` does."""
    if node.type == "function_declaration":
        return []
    if node.type == "variable_declarator":
        value = node.child_by_field_name("value")
        return [value] if value and value.type not in FUNCTIONS else []
    if node.type == "assignment_expression":
        owner, name = split_member(node.child_by_field_name("left"))
        if owner and re.fullmatch("on[a-z]+", name) and not UNPROMPTED.search(name):
            return []
    if node.type == "call_expression":
        _, name, arguments = split_call(node)
        if name in LISTENERS and arguments and not UNPROMPTED.search(literal(arguments[0])):
            return []
    return node.named_children
