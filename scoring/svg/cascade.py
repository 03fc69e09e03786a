"""Works out each element's own style: attributes, sheets, the style attribute, variables and the still frame."""

from dataclasses import dataclass, field

from scoring.svg import css, keyframes, smil
from scoring.svg.allowlist import GEOMETRY, PRESENTATION, SHAPES
from scoring.svg.attributes import Attributes, read_attributes, shortened
from scoring.svg.geometry import IDENTITY, Matrix
from scoring.svg.limits import Allowance
from scoring.svg.sheet import Declaration, StyleRule, StyleSheet, declarations
from scoring.svg.timelines import Timeline, Timing
from scoring.svg.tree import Element
from scoring.svg.values import NOT_INHERITED, SIZES, UNSET, Values
from scoring.svg.variables import Scope

# The geometry that CSS can set, by element.
SIZED = {
    **dict.fromkeys(("svg", "use", "symbol"), frozenset(("x", "y", "width", "height"))),
    **dict.fromkeys(SHAPES - {"text"}, GEOMETRY),
}
RESTING = {"transform": "none", "opacity": "1", "fill-opacity": "1", "stroke-opacity": "1", "stroke-dashoffset": "0"}

Matches = dict[Element, list[StyleRule]]


@dataclass
class Computed:
    """`style` holds properties, with `transform` only if CSS sets it. `attributes` holds the rest."""

    scope: Scope
    colour: str
    rules: Matches  # for this element and those inside it
    attributes: dict[str, str] = field(default_factory=dict)
    style: dict[str, str] = field(default_factory=dict)
    motion: Matrix = IDENTITY


class Cascade:
    def __init__(self, root: Element, values: Values, steps: Allowance) -> None:
        self.values = values
        self.steps = steps
        self.sheet = StyleSheet()
        for style in root.iter("style"):
            self.sheet.add(style, style.text or "")
        self.animations = smil.animations_by_target(root, values.ids, steps)
        self.outside = Computed(
            Scope(self.sheet.initial, None, steps), "#000000", dict(self.sheet.matches(root, steps))
        )
        self.travels = False  # whether a loop moves something
        self._copies: dict[Element, Matches] = {}
        self._placed: dict[Element, bool] = {}
        self._attributes: dict[Element, Attributes] = {}
        self._inline: dict[Element, list[Declaration]] = {}
        self._parsed_styles: dict[str, list[Declaration]] = {}
        self._only_for_root = {
            rule.selector for rule in self.sheet.rules if ":root" in rule.selector and "," not in rule.selector
        }
        self._running: dict[tuple[str, ...], list[tuple[str, Timing]]] = {}

    def compute(self, element: Element, parent: Computed, phase: float) -> Computed:
        self.values.line = element.sourceline
        if element not in self._attributes:
            self._attributes[element] = read_attributes(element)
        attributes = self._attributes[element]
        own = Computed(parent.scope, parent.colour, parent.rules, dict(attributes.plain))
        sized = SIZED.get(element.tag, ())
        from_css = [
            found for found in self._from_css(element, own.rules) if found.name in sized or found.name not in GEOMETRY
        ]
        declared = attributes.properties + from_css
        if variables := {name: value for name, value, _ in declared if name.startswith("--")}:
            own.scope = Scope(variables, parent.scope, self.steps)
        # `color` comes first, because other colours may be mixed from it.
        for name, value, _ in sorted(declared, key=lambda found: found.name != "color"):
            if not name.startswith("--"):
                self._set(own, name, value)
        for animation in self.animations.get(element, ()):
            self._apply_smil(own, animation, phase)
        if "animation-name" in own.style:
            self._apply_keyframes(own, sized, phase)
        for name in NOT_INHERITED & own.style.keys():
            if own.style[name] == "inherit":
                own.style[name] = parent.style.get(name, UNSET)
        return own

    def ignored_attributes(self, element: Element, own: Computed) -> list[Declaration]:
        """Those whose value is invalid, and that nothing else has replaced."""
        return [
            found
            for found in self._attributes[element].properties
            if found.name not in own.style and found.name not in own.attributes
        ]

    def rules_in_copy(self, target: Element) -> Matches:
        """The rules of the copy that a `use` makes, which has no ancestors beyond `target`."""
        if target not in self._copies:
            self._copies[target] = {
                element: kept
                for element, rules in self.sheet.matches(target, self.steps)
                if (kept := [rule for rule in rules if rule.selector not in self._only_for_root])
            }
        return self._copies[target]

    def depends_on_place(self, target: Element) -> bool:
        """Whether a copy would lose a rule, or the variables of an ancestor other than the root."""
        if target not in self._placed:
            groups, rules = list(target.iterancestors())[:-1], self.outside.rules
            self.steps.spend(len(groups))
            self._placed[target] = any(
                found.name.startswith("--") for group in groups for found in self._from_css(group, rules)
            ) or bool(rules and any(rules.get(part) != self.rules_in_copy(target).get(part) for part in target.iter()))
        return self._placed[target]

    def _from_css(self, element: Element, rules: Matches) -> list[Declaration]:
        """Weakest first."""
        found = []
        for rule in rules.get(element, ()):
            self.steps.spend(len(rule.declarations))
            found += rule.declarations
        inline = self._inline_style(element)
        self.steps.spend(len(inline))
        return sorted(found + inline, key=lambda declaration: declaration.important)

    def _inline_style(self, element: Element) -> list[Declaration]:
        if element not in self._inline:
            text = element.get("style", "")
            if text not in self._parsed_styles:
                self._parsed_styles[text] = declarations(css.contents(css.tokenize(text)))
            self._inline[element] = self._parsed_styles[text]
        return self._inline[element]

    def _set(self, own: Computed, name: str, written: str) -> None:
        self.steps.spend(len(written) / 200)
        text = own.scope.substitute(written)
        longhands = {} if text is None else self.values.read(name, text, own.colour)
        if not longhands and text is not written:  # a variable's fault is found too late to fall back on a weaker rule
            longhands = {name: UNSET}
        own.style |= longhands
        if name == "color" and longhands.get(name, UNSET).startswith("#"):
            own.colour = longhands[name]

    def _apply_smil(self, own: Computed, animation: smil.Animation, phase: float) -> None:
        name = animation.name
        self.travels |= animation.tag != "set" and name not in PRESENTATION
        self.steps.spend(20)
        if animation.tag == "animateMotion":
            own.motion = animation.still_motion(phase)
            return
        base = own.attributes.get(name) if name == "transform" else own.style.get(name, own.attributes.get(name))
        value = animation.still_value(base, phase)
        if value is None or not name.replace("-", "").isalnum() or name in ("href", "id", "class"):
            return
        if name in PRESENTATION or name in SIZES:
            self._set(own, name, value)
        else:
            self.steps.spend(len(value) / 10)
            own.attributes[name] = shortened(name, value)

    def _apply_keyframes(self, own: Computed, sized: frozenset[str] | tuple[()], phase: float) -> None:
        key = tuple(own.style.get(f"animation-{part}", "") for part in keyframes.DEFAULTS)
        if key not in self._running:
            self.steps.spend(50 + sum(map(len, key)) / 4)
            self._running[key] = list(keyframes.running(own.style))
        for animation, timing in self._running[key]:
            for name, frames in self.sheet.keyframes.get(animation, {}).items():
                if name.startswith("animation") or (name in GEOMETRY and name not in sized):
                    continue
                self.steps.spend(20 + sum(2 + len(value) / 10 for value in frames.values()))
                self.travels |= timing.loops and name not in PRESENTATION
                base = own.style.get(name) if name == "transform" else own.style.get(name, own.attributes.get(name))
                # A missing first or last keyframe stands for the element's own value, which is left as it is.
                ends = dict.fromkeys((0.0, 1.0), base or RESTING.get(name, ""))
                times, values = zip(*sorted((ends | frames).items()), strict=True)
                resolved = [own.scope.substitute(value) or "" for value in values]
                value = Timeline(name, list(times), resolved, timing).still(phase, base is not None)
                if value and (value != ends[0] or value in frames.values()):
                    self._set(own, name, value)
