"""The model-written sample drawings. Each file is drawn in the first palette, and varied from there."""

from pathlib import Path

from lxml import etree

HERE = Path(__file__).parent
SVG = "{http://www.w3.org/2000/svg}"
# Coat, stripes, sky, ground, paint and sun.
PALETTES = [
    ["#e9974a", "#c46f2b", "#bfe1e8", "#ecd5a4", "#1f6f78", "#fbd78a"],
    ["#a3adbd", "#737f94", "#fbdccb", "#e8c0a8", "#b83a4b", "#fff4e0"],
    ["#7a6f6c", "#544b4b", "#fbe7ae", "#e0c283", "#3b6fb6", "#fff8e3"],
    ["#efd5ae", "#b58a63", "#cfcdf0", "#b4b2dc", "#8a3f7a", "#fff1c2"],
]


def varied(root: etree._Element, number: int) -> str:
    """Each number has its own palette, and every other one faces the other way."""
    if number % 2:
        mirror = etree.Element(f"{SVG}g", transform="matrix(-1 0 0 1 400 0)")
        mirror.extend(list(root))
        root.append(mirror)
    text = etree.tostring(root, encoding="unicode")
    for old, new in zip(PALETTES[0], PALETTES[number % len(PALETTES)], strict=True):
        text = text.replace(old, new)
    return text


def read(folder: str, task: str) -> etree._Element:
    return etree.fromstring((HERE / folder / f"{task}.svg").read_bytes())


def fine(task: str, number: int) -> str:
    return varied(read("fine", task), number)


def plain(task: str, number: int) -> str:
    """The fine drawing without its flourishes, and with its loose parts a little out of place."""
    root = read("fine", task)
    for element in root.findall(".//*[@class='flourish']"):
        element.getparent().remove(element)  # type: ignore[union-attr]
    for element in root.findall(".//*[@class='loose']"):
        element.set("transform", f"translate({-6 - 3 * (number % 4)} -14) rotate(-3 200 200)")
    return varied(root, number)


def rough(task: str, number: int) -> str:
    return varied(read("rough", task), number)
