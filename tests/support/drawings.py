from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
PELICAN = (ROOT / "submissions/example.svg").read_text()


def drawing(number=0, extra=""):
    """A valid drawing whose picture differs with `number`."""
    colour = f"#{(number * 104_729 + 0x1D6FB8) % 0xC00000:06x}"
    shapes = (
        f'<rect x="10" y="10" width="40" height="40" fill="{colour}"/><circle cx="70" cy="70" r="22" fill="#f28c28"/>'
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{shapes}{extra}</svg>'
