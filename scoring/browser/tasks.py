"""Task folders: finding them, reading them, and building their prompts."""

import hashlib
import os
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from scoring.browser.checks import Check, Scene
from scoring.browser.errors import TaskError

Kind = Literal["html", "svg", "fullstack"]
EXTENSIONS: dict[str, str] = {"html": "html", "svg": "svg", "fullstack": "py"}
BUILT_IN = Path(__file__).parent.parent / "suites"
# Each is a folder of task folders, and has a ranking of its own.
SUITES = ("apps", "apps-hard")
RULES = Path(__file__).parent / "rules"


class Mutant(BaseModel):
    """One plausible bug, as edits to the reference, and the check that must catch it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    check: str
    old: str
    new: str
    also: list[tuple[str, str]] = []

    def apply(self, reference: str) -> str:
        for old, new in [(self.old, self.new), *self.also]:
            if (count := reference.count(old)) != 1:
                raise TaskError(f"Mutant {self.name!r}: {old!r} occurs {count} times in the reference, not once.")
            reference = reference.replace(old, new)
        return reference


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    kind: Kind
    settle_ms: int = Field(0, ge=0)
    controls: list[str] = []
    hooks: dict[str, str] = Field(min_length=1)
    later_hooks: dict[str, str] = {}
    mutants: list[Mutant] = []


@dataclass(frozen=True)
class BrowserTask:
    slug: str
    title: str
    kind: Kind
    settle_ms: int
    controls: list[str]
    hooks: dict[str, str]
    later_hooks: dict[str, str]
    mutants: list[Mutant]
    brief: str
    reference: str
    checks: list[Check]
    scene: Check
    hash: str
    suite: str = SUITES[0]

    @property
    def extension(self) -> str:
        return EXTENSIONS[self.kind]

    @property
    def prompt(self) -> str:
        """Exactly what a model is asked."""
        delay = f"within {self.settle_ms} ms" if self.settle_ms else "at once"
        parts = [
            _rules(self.kind).replace("{delay}", delay),
            f"# {self.title}",
            self.brief,
            _hook_list("Hooks that are in the document from the start", self.hooks),
            _hook_list("Hooks that need to exist only while they apply", self.later_hooks),
        ]
        return "\n\n".join(part.strip() for part in parts if part) + "\n"

    def check_named(self, name: str) -> Check:
        for check in self.checks:
            if check.name == name:
                return check
        raise TaskError(f"{self.slug} has no check named {name!r}.")


def task_folders() -> dict[str, Path]:
    """Every task's folder by slug, whatever its suite: the built-in ones, then those under PELICAT_SUITES."""
    extra = [Path(name) for name in os.environ.get("PELICAT_SUITES", "").split(os.pathsep) if name]
    folders: dict[str, Path] = {}
    for root in dict.fromkeys(root.expanduser().resolve() for root in [BUILT_IN, *extra]):
        if not root.is_dir():
            raise TaskError(f"PELICAT_SUITES names {root}, which is not a folder.")
        for manifest in sorted(path for suite in SUITES for path in root.glob(f"{suite}/*/task.toml")):
            folder = manifest.parent
            if folders.setdefault(folder.name, folder) != folder:
                raise TaskError(f"Two tasks are named {folder.name}: {folders[folder.name]} and {folder}.")
    return folders


def load_task(slug: str) -> BrowserTask:
    folder = task_folders().get(slug)
    if folder is None:
        raise TaskError(f"There is no task named {slug!r}.")
    return read_task(folder)


def read_task(folder: Path) -> BrowserTask:
    try:
        settings = _text(folder / "task.toml")
        manifest = Manifest(**tomllib.loads(settings))
        brief, code = _text(folder / "brief.md"), _text(folder / "checks.py")
        reference = _text(folder / f"reference.{EXTENSIONS[manifest.kind]}")
        declared = _declared_checks(folder, code)
    except Exception as error:  # checks.py is code, and may raise anything.
        raise TaskError(f"The task {folder.name} cannot be read. {type(error).__name__}: {error}") from error
    checks = [check for check in declared if not isinstance(check, Scene)]
    if not checks:
        raise TaskError(f"The task {folder.name} has no checks.")
    return BrowserTask(
        slug=folder.name,
        suite=folder.parent.name,
        **dict(manifest),
        brief=brief,
        reference=reference,
        checks=checks,
        scene=next((check for check in declared if isinstance(check, Scene)), Scene("scene", "", _as_it_opens)),
        hash=hashlib.sha256("\0".join([settings, brief, code, reference, _rules(manifest.kind)]).encode()).hexdigest(),
    )


def _declared_checks(folder: Path, code: str) -> list[Check]:
    module = ModuleType(f"pelicat_task_{folder.name}")
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    exec(compile(code, folder / "checks.py", "exec"), vars(module))
    return [value for value in vars(module).values() if isinstance(value, Check)]


async def _as_it_opens(ui: object) -> None:
    """The scene of a task that declares none."""


def _rules(kind: str) -> str:
    names = [kind, "common"] if kind == "fullstack" else [kind, "paused", "common"]
    return "".join(_text(RULES / f"{name}.md") for name in names)


def _hook_list(heading: str, hooks: dict[str, str]) -> str:
    lines = [f"- `{name}`: {' '.join(meaning.split())}" for name, meaning in hooks.items()]
    return "\n".join([f"## {heading}\n", *lines]) if lines else ""


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")
