import copy

from scoring.svg.findings import Findings
from scoring.svg.frame import WINDOW, declared_size
from scoring.svg.geometry import Size
from scoring.svg.tree import Element, serialize


def flatten(root: Element, findings: Findings) -> tuple[str, Size]:
    size = declared_size(root) or WINDOW
    flat = copy.deepcopy(root)
    flat.attrib.update({"width": str(size.width), "height": str(size.height)})
    return (
        f"""<svg xmlns="http://www.w3.org/2000/svg" width="{size.width}" height="{size.height}"><g>{serialize(flat).replace(" xmlns=", " data-x=", 1)}</g></svg>""",
        size,
    )  # noqa: E501
