"""The pictures that the pelican head is fitted on. The project's own drawings are model-written."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from scoring.builtin.corpus.damage import damage
from scoring.svg.drawing import read_drawing
from scoring.svg.refusal import Refusal

HERE = Path(__file__).parent
CAT_RUN = "meowbench/runs/2026-07-04_run-001/generations"
CATS_ON_BICYCLES = 30
OTHER_CATS = 20

# Each source spells a model its own way, and adds a date, an effort or a harness. The first match names the model.
SPELLINGS = {
    "gpt-oss-20b-parasail": "gpt-oss-20b",
    "horizon": "horizon",
    "claude-3-5-sonnet": "claude-3-5-sonnet",
    "claude-3-7-sonnet": "claude-3-7-sonnet",
    "claude-3-haiku": "claude-3-haiku",
    "chatgpt-4o": "gpt-4o",
    "deepseek-chat-v3": "deepseek-v3",
    "deepseek-v3": "deepseek-v3",
    "deepseek-v4-flash": "deepseek-v4-flash",
    "gemini-1-5-flash-00": "gemini-1-5-flash",
    "gemini-1-5-pro": "gemini-1-5-pro",
    "gemini-2-5-pro": "gemini-2-5-pro",
    "gemini-3-1-pro": "gemini-3-1-pro",
    "grok-3-thinking": "grok-3",
    "llama-3-1-70b": "llama-3-1-70b",
    "llama3-1-70b": "llama-3-1-70b",
    "mimo-v2-5-pro": "mimo-v2-5-pro",
}


@dataclass(frozen=True)
class CorpusPicture:
    name: str  # stable and unique: a file's path, then "#" and the damage for a copy
    group: str  # what must be held out together
    svg: bytes


def pictures(data: Path) -> Iterator[CorpusPicture]:
    """`data` holds other people's drawings, in `pelicans/*/`, `more-pelicans/` and `meowbench/`."""
    originals = [*own_drawings(), *real_pelicans(data)]
    yield from originals
    yield from copies(originals)
    yield from cats(data)


def own_drawings() -> Iterator[CorpusPicture]:
    for path in sorted(HERE.glob("drawings/*.svg")):
        name = f"drawings/{path.name}"
        yield CorpusPicture(name, name, path.read_bytes())


def copies(originals: Iterable[CorpusPicture]) -> Iterator[CorpusPicture]:
    recipes = tomllib.loads((HERE / "copies.toml").read_text(encoding="utf-8"))
    for original in originals:
        recipe = recipes.get(original.name, {})
        for names in recipe.get("damages", []):
            name = f"{original.name}#{names}"
            yield CorpusPicture(name, original.group, damage(original.svg, names, recipe.get("parts", {}), seed=name))


def real_pelicans(data: Path) -> Iterator[CorpusPicture]:
    for path in sorted([*data.glob("pelicans/*/*.svg"), *data.glob("more-pelicans/*.svg")]):
        # One source names its files maker_model_remark. The others start with the model.
        spelling = path.stem.split("_")[1] if path.parent.name.startswith("JoJohanse") else path.stem.split("__")[0]
        yield from _accepted(data, path, spelling)


def cats(data: Path) -> Iterator[CorpusPicture]:
    replies = sorted((data / CAT_RUN).glob("*/*/*.raw.txt"))
    on_bicycles = [path for path in replies if path.parent.name == "action"]
    others = [path for path in replies if path.parent.name != "action"]
    random = Random(0)
    for path in sorted(random.sample(on_bicycles, CATS_ON_BICYCLES) + random.sample(others, OTHER_CATS)):
        yield from _accepted(data, path, path.parents[1].name.split("__")[1])


def _accepted(data: Path, path: Path, spelling: str) -> Iterator[CorpusPicture]:
    try:
        source = read_drawing(path.read_bytes()).source
    except Refusal:
        return
    yield CorpusPicture(path.relative_to(data).as_posix(), _model(spelling), source.encode())


def _model(spelling: str) -> str:
    plain = re.sub(r"\W", "-", spelling.lower())
    return next((model for fragment, model in SPELLINGS.items() if fragment in plain), plain)
