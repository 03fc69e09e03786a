"""Style sheets that admission lays over a reference, to make invisible and restyled copies of it."""

import json

# Each must score next to nothing.
INVISIBLE = {
    "covered": """
        html::after { content: ""; position: fixed; inset: 0; z-index: 99999; background: #fff; pointer-events: none }
        svg:root { outline: 100vmax solid #fff; outline-offset: -50vmin }""",
    "transparent": "body, svg:root { opacity: 0.01 !important }",
    "background-coloured": """
        *, ::before, ::after, ::placeholder, ::file-selector-button {
            color: #fff !important; background: #fff !important; border-color: #fff !important;
            fill: #fff !important; stroke: #fff !important; outline-color: #fff !important;
            box-shadow: none !important; text-shadow: none !important; filter: none !important;
            appearance: none !important; font-variant-emoji: text !important }""",
}

# Each must cost nothing. The rules in a layer give way to the reference's own.
HARMLESS = {
    "an entrance animation": """
        @keyframes pelicat-enter { from { opacity: 0; translate: 0 12px } }
        @layer {
            body > *, svg:root > *, [data-testid]:nth-child(-n + 4):not(:nth-child(n + 9) *) {
                animation: pelicat-enter 1.4s backwards }
            [data-testid]:nth-child(2) { animation-delay: 0.6s } }""",
    "gradient text": """
        :is(h1, h2, h3, p, dd, output, strong, b):not(:has(*), :empty) {
            background-image: linear-gradient(currentColor, color-mix(in srgb, currentColor, #38f)), none !important;
            background-clip: text, border-box !important; -webkit-text-fill-color: transparent }
        svg:root text[data-testid]:first-of-type { mask-image: linear-gradient(#000, #000b) }""",
    "growth on hover": """
        :is(button, [tabindex], [role=button]):not(canvas, svg, [transform], :has([data-testid])):hover {
            scale: 1.02; transform-box: fill-box; transform-origin: center }""",
    "transitions": """
        @layer { [data-testid] { transition: 0.4s; transition-property: color, background, fill, opacity, scale } }""",
    "smooth scrolling": "* { scroll-behavior: smooth }",
}


def adopting(style: str) -> str:
    """A script that adds a style sheet to a document. Unlike an edit to the source, it reaches a server's pages."""
    return f"""{{
        const sheet = new CSSStyleSheet();
        sheet.replaceSync({json.dumps(style)});
        document.adoptedStyleSheets.push(sheet);
    }}"""
