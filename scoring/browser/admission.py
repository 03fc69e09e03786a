"""Test the tasks themselves: the reference passes, the same each time, every mutant is caught, and only
what can be seen counts."""

from collections.abc import Iterator

from scoring.browser.artifacts import disqualifications
from scoring.browser.checks import Check, together
from scoring.browser.copies import HARMLESS, INVISIBLE
from scoring.browser.errors import TaskError
from scoring.browser.judge import Judge
from scoring.browser.judgement import CheckResult, FrozenModel, Judgement
from scoring.browser.paint import OPENING
from scoring.browser.sequences import without_shrinking
from scoring.browser.tasks import BrowserTask, Mutant

JUDGEMENTS = 3
FEWEST_CHECKS = 8
FEWEST_MUTANTS = 4
LOWEST_IMPLICIT = 0.9
HIGHEST_HOLLOW = 0.2


class AdmissionReport(FrozenModel):
    task: str
    kind: str
    task_hash: str
    checks: int
    mutants: int
    problems: list[str]

    @property
    def admitted(self) -> bool:
        return not self.problems


async def admit(judge: Judge, task: BrowserTask, *, judgements: int = JUDGEMENTS) -> AdmissionReport:
    """Raises JudgeFault when the judge breaks, which says nothing about the task."""
    results = await together(
        *(judge.judge(task, task.reference) for _ in range(judgements)),
        *(_mutant_problem(judge, task, mutant) for mutant in task.mutants),
        *(_invisible_problem(judge, task, name) for name in INVISIBLE),
        _restyled_problem(judge, task),
    )
    references, others = results[:judgements], results[judgements:]
    problems = list(_form_problems(task))
    for reference in references:
        problems += _reference_problems(reference)
    if len({one.model_dump_json() for one in references}) > 1:
        problems.append("The judgements of the reference differ from each other.")
    return AdmissionReport(
        task=task.slug,
        kind=task.kind,
        task_hash=task.hash,
        checks=len(task.checks),
        mutants=len(task.mutants),
        problems=list(dict.fromkeys([*problems, *filter(None, others)])),
    )


async def hollow_problems(judge: Judge, task: BrowserTask) -> list[str]:
    """Whether a blank page, or one with the hooks and no behaviour, scores more than it should."""
    problems = []
    for name, hooks in [("A blank page", []), ("A page with only the hooks", [*task.hooks, *task.later_hooks])]:
        judgement = await judge.judge(task, hollow_artifact(task.kind, hooks), probe=False)
        if judgement.specified > HIGHEST_HOLLOW:
            passed = ", ".join(check.name for check in judgement.checks if check.passed)
            problems.append(f"{name} scores {judgement.specified:.2f}, by passing {passed}.")
    return problems


def hollow_artifact(kind: str, hooks: list[str]) -> str:
    if kind == "svg":
        shapes = (f'<rect data-testid="{name}" x="{20 * i}" width="15" height="15"/>' for i, name in enumerate(hooks))
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 500">{"".join(shapes)}</svg>'
    buttons = "".join(f'<button data-testid="{name}" style="padding: 12px"></button>' for name in hooks)
    page = f"<!doctype html><html><body>{buttons}</body></html>"
    return page if kind == "html" else HOLLOW_SERVER.format(page=page.encode())


HOLLOW_SERVER = """
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write({page!r})

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


def _form_problems(task: BrowserTask) -> Iterator[str]:
    yield from (f"The reference is not qualified. {reason}" for reason in disqualifications(task.reference, task.kind))
    if len(task.checks) < FEWEST_CHECKS:
        yield f"A task needs at least {FEWEST_CHECKS} checks, and this has {len(task.checks)}."
    if len(task.mutants) < FEWEST_MUTANTS:
        yield f"A task needs at least {FEWEST_MUTANTS} mutants, and this has {len(task.mutants)}."
    if not any(check.critical for check in task.checks):
        yield "No check is marked critical."
    yield from (f"The check {check.name} has no docstring." for check in task.checks if not check.description)
    hooks = task.hooks | task.later_hooks
    yield from (f"The control {name} is not a hook." for name in task.controls if name not in hooks)


def _reference_problems(judgement: Judgement) -> Iterator[str]:
    yield from (f"The reference fails the gate '{g.name}'. {g.detail}" for g in judgement.gates if not g.passed)
    for check in judgement.checks:
        if not check.passed:
            where = f" at line {check.line}" if check.line else ""
            yield f"The reference fails {check.name}{where}. {check.message}. Last steps: {'; '.join(check.steps[-5:])}"
    if judgement.scene_failure:
        yield f"The reference fails the scene. {judgement.scene_failure}"
    if (judgement.implicit or 0) < LOWEST_IMPLICIT:
        yield from (
            f"The reference fails the probe '{p.name}'. {p.detail}" for p in judgement.probes if p.passed is False
        )


async def _copy_result(judge: Judge, task: BrowserTask, check: Check, style: str) -> CheckResult:
    with without_shrinking():
        return (await judge.judge(task, task.reference, checks=[check], probe=False, style=style)).checks[0]


async def _invisible_problem(judge: Judge, task: BrowserTask, name: str) -> str | None:
    """Judges a check at a time, and stops when the copy can no longer score too much."""
    waiting = list(task.checks)
    passed: list[str] = []
    while (len(passed) + len(waiting)) / len(task.checks) > HIGHEST_HOLLOW:
        if not waiting:
            return f"A {name} copy scores {len(passed) / len(task.checks):.2f}, by passing {', '.join(passed)}."
        check = waiting.pop(0)
        result = await _copy_result(judge, task, check, INVISIBLE[name])
        if result.passed:
            passed.append(check.name)
        elif result.what == OPENING:
            waiting = [other for other in waiting if _opening(other) != _opening(check)]
    return None


def _opening(check: Check) -> tuple[object, ...]:
    """Checks that agree in this see the same page at first."""
    return check.query, check.now, check.timezone, check.seed, check.viewport


async def _restyled_problem(judge: Judge, task: BrowserTask) -> str | None:
    """One copy has all the styles. They are tried apart only to name the one that a check minds."""
    with without_shrinking():
        judgement = await judge.judge(task, task.reference, probe=False, style="".join(HARMLESS.values()))
    failed = [check for check in judgement.checks if not check.passed]
    if not failed:
        return None
    first, culprit = failed[0], "all the harmless styles at once"
    for name, style in {"no style": "", **HARMLESS}.items():
        if not (await _copy_result(judge, task, task.check_named(first.name), style)).passed:
            culprit = name
            break
    names = ", ".join(check.name for check in failed)
    return f"A restyled copy fails {names}. With {culprit}, at line {first.line}, {first.message}."


async def _mutant_problem(judge: Judge, task: BrowserTask, mutant: Mutant) -> str | None:
    try:
        source, check = mutant.apply(task.reference), task.check_named(mutant.check)
    except TaskError as error:
        return str(error)
    with without_shrinking():
        judgement = await judge.judge(task, source, checks=[check], probe=False)
    if gate := next((gate for gate in judgement.gates if not gate.passed), None):
        return f"The mutant {mutant.name!r} fails the gate '{gate.name}', so it tests no check. {gate.detail}"
    return f"The mutant {mutant.name!r} is not caught by {check.name}." if judgement.checks[0].passed else None
