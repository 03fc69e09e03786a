"""Finding the modules that Django and `jobs` expect of an app. Here each lives in its subject's folder."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


def import_from_folders(name: str) -> list[ModuleType]:
    """Import the module of this name from every folder that has one."""
    paths = sorted(Path(__file__).parent.glob(f"*/{name}.py"))
    return [import_module(f"leaderboard.{path.parent.name}.{name}") for path in paths]
