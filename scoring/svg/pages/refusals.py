"""Why a page has no picture that can be scored, and what to send instead."""

from scoring.svg.refusal import Refusal


def on_canvas(line: int | None) -> Refusal:
    return Refusal(
        "canvas",
        f"The page draws its picture on a canvas (line {line}), and scripts are never run. "
        "Ask the model for one SVG drawing, animated with CSS or SMIL if at all.",
    )


def by_script(verb: str, line: int | None) -> Refusal:
    return Refusal(
        "scripted",
        f"A script {verb} the picture (line {line}), and scripts are never run, so the markup alone would be wrong. "
        "Ask the model for a complete SVG, animated with CSS or SMIL. Or open the page, copy the finished <svg> "
        "element from the browser's inspector, and send that.",
    )


def of_boxes(line: int | None) -> Refusal:
    return Refusal(
        "html_picture",
        f"The picture is made of HTML boxes and CSS (line {line}), and only SVG can be scored. "
        "Ask the model to draw all of it in one <svg> element.",
    )


def in_pieces(line: int | None) -> Refusal:
    return Refusal(
        "html_picture",
        f"The picture is put together from several <svg> elements (one is on line {line}), which the HTML page lays "
        "out. Ask the model to draw all of it in one <svg> element.",
    )


def only_decoration(line: int | None) -> Refusal:
    return Refusal(
        "no_drawing",
        f"No drawing was found: the page's <svg> on line {line} is only an icon, scenery, or hidden. "
        "Send an SVG file, or a page with the whole picture in one <svg> element.",
    )
