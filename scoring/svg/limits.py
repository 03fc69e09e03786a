"""Every limit on a drawing. All but those on child processes are counted, not timed, so all machines agree."""

from scoring.svg.refusal import Refusal

MAX_BYTES = 500 * 1024
MAX_ELEMENTS = 10_000
MAX_ATTRIBUTES = 200  # on one element
MAX_DEPTH = 100  # of elements, also through `use`
MAX_PAGE_DEPTH = 200  # of an HTML page, with its drawing
MAX_EXPANDED = 50_000  # elements once `use` is expanded
MAX_CSS_BLOCKS = 4_000  # in one style sheet
MAX_SELECTORS = 2_000
MAX_SELECTOR_LENGTH = 1_000
MAX_CSS_DEPTH = 32  # of brackets, and of variables that name variables
MAX_STYLE_STEPS = 400_000  # selector tests, applied declarations and measured shapes
MAX_PAGE_STEPS = 600_000  # the same for an HTML page, with the nodes of its scripts
MAX_STYLED_BYTES = 4 * 1024 * 1024  # once styles are applied
MAX_VARIABLE_BYTES = 200 * 1024  # of distinct values that variables produce
LONGEST_PLAIN_VALUE = 200  # longer ones are shortened, unless they are data such as a path
MAX_FINDINGS = 20  # listed for each kind

# A safety net: the counted limits keep inspection far below these two.
INSPECTION_CPU_SECONDS = 20
INSPECTION_MEMORY_BYTES = 400 * 1024**2
RENDER_CPU_SECONDS = 90
RENDER_MEMORY_BYTES = 1024**3
DEADLINE_SECONDS = 900  # on the clock, so missing it is the machine's fault
MAX_ASPECT = 3  # a canvas without a height is at most this many widths tall


class Allowance:
    """An amount of work that one drawing may use up."""

    def __init__(self, amount: float, message: str) -> None:
        self.left = amount
        self.message = message

    def spend(self, amount: float = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise Refusal("too_complex", self.message)


def style_steps() -> Allowance:
    return Allowance(
        MAX_STYLE_STEPS,
        f"Applying the drawing's styles takes more than {MAX_STYLE_STEPS:,} steps. Use fewer or simpler CSS rules.",
    )


def page_steps() -> Allowance:
    return Allowance(
        MAX_PAGE_STEPS,
        f"Reading the page's styles and scripts takes more than {MAX_PAGE_STEPS:,} steps. Send the <svg> by itself.",
    )
