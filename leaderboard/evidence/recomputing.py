"""One score, worked out again from its judges' raw replies."""

from typing import Any

from pydantic import BaseModel

from leaderboard.evidence.reading import Altered
from leaderboard.evidence.records import Evidence, Header, Json, Scored, Verdict, has_sources_verdicts, verdict_hash
from leaderboard.tracks import track_of
from scoring import arithmetic
from scoring.engines import PATCHABLE
from scoring.hashing import digest
from scoring.judges.choice import is_free
from scoring.judges.verdicts import parse
from scoring.methods import method_of
from scoring.methods.panel import axis_medians, panel_score

# An imported folder may gain judges, tasks and attempts, and keeps its board.
FIXED_BY_AN_IMPORT = ["scoring", "method", "axes", "places"]


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Altered(otherwise)


def first_difference(stated: Any, worked: Any, name: str = "") -> str:
    if isinstance(stated, dict) and isinstance(worked, dict):
        for key in [*worked, *stated]:
            if key not in stated or key not in worked or stated[key] != worked[key]:
                return first_difference(stated.get(key), worked.get(key), f"{name}.{key}".lstrip("."))
    return f"{name or 'it'} is {stated!r:.80}, and should be {worked!r:.80}"


def same(stated: Any, worked: Any, what: str) -> None:
    if stated != worked:
        raise Altered(f"{what}: {first_difference(stated, worked)}.")


def check_engine(engine_hash: str, description: Json, header: Header) -> None:
    require(digest(description) == engine_hash, f"The description of engine {engine_hash[:8]} does not fit its hash.")
    setup = header["setup"]
    if track_of(header["suite"]):
        # It has an engine for each task, which the track checks with each result.
        names = {"scoring"}
    elif has_sources_verdicts(setup):
        names = set(FIXED_BY_AN_IMPORT)
    else:
        names = (setup.keys() | description.keys()) - PATCHABLE
        if header["origin"] == "import":
            # Its drawings were judged here, and it keeps the prompts that its source asked.
            names -= {"system", "tasks"}
    stated = {name: setup.get(name) for name in sorted(names)}
    shared = {name: description.get(name) for name in sorted(names)}
    same(stated, shared, f"The board's setup is not that of engine {engine_hash[:8]}")
    require(header["demo"] == bool(description.get("mock")), "A mock engine and a demo board go together.")


def has_raw_replies(setup: Json) -> bool:
    """The built-in judge and the mock give points, and write nothing."""
    return not has_sources_verdicts(setup) and not is_free(setup["judges"])


def check_reply(verdict: Verdict, form: type[BaseModel]) -> None:
    try:
        parsed = parse(verdict["reply"], form)
    except ValueError as error:
        raise Altered(f"the raw reply of {verdict['judge']} holds no valid verdict ({error}).") from None
    same(verdict["data"], parsed, f"the verdict of {verdict['judge']} is not what its raw reply says")


def check_hash(verdict: Verdict) -> None:
    hashed = verdict_hash(verdict["judge"], verdict["data"], verdict["reply"])
    require(hashed == verdict["hash"], f"the verdict of {verdict['judge']} does not fit its hash.")


def check_panel(verdicts: list[Verdict], engine: Json) -> None:
    """No verdict was dropped or added."""
    judges = engine["judges"] * engine["runs"]
    if method_of(engine).needs_another_run([verdict["data"] for verdict in verdicts[: len(judges)]]):
        judges += engine["judges"]
    same([verdict["judge"] for verdict in verdicts], judges, "its list of judges")


def check_machine(evidence: Evidence, score: Scored) -> Json:
    report = score["machine"] or {}
    require(digest(report) == score["machine_hash"], "its machine report does not fit its hash.")
    inputs = {evidence["raw_hash"], score["input_hash"], report["input_hash"]}
    require(len(inputs) == 1, "its score and its machine report are for another file.")
    require(score["render_hash"] == report["render_hash"], "its picture is not the one that was measured.")
    if "checks" in report:
        same(report["total"], sum(check["points"] for check in report["checks"]), "its machine total")
    return report


def imported_figures(evidence: Evidence, score: Scored, engine: Json) -> tuple[float, Json]:
    """The source kept its judges' points, but not their raw replies."""
    panel = {verdict["judge"]: verdict["data"] for verdict in score["verdicts"]}
    points, axes = [verdict["data"] for verdict in score["verdicts"]], engine["axes"]
    intact = len(panel) == len(points) and digest([evidence["raw_hash"], panel]) == score["input_hash"]
    require(intact, "its verdicts are not those that were imported with its reply.")
    value = arithmetic.round_half_up(panel_score(points, axes), engine["places"])
    return value, {"axes": axis_medians(points, axes), "flags": []}


def recompute(evidence: Evidence, score: Scored, engine: Json) -> float:
    """The value that the evidence earns. Raises Altered."""
    imported = has_sources_verdicts(engine)
    for verdict in score["verdicts"]:
        if has_raw_replies(engine):
            check_reply(verdict, method_of(engine).form(engine))
        check_hash(verdict)
    if imported:
        value, detail = imported_figures(evidence, score, engine)
    else:
        check_panel(score["verdicts"], engine)
        verdicts = [verdict["data"] for verdict in score["verdicts"]]
        value, detail = method_of(engine).figures(engine, check_machine(evidence, score), verdicts)
    same({"value": score["value"], **score["detail"]}, {"value": value, **detail}, "its score is not its verdicts'")
    return value
