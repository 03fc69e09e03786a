"""Reading a board's or a snapshot's results with their evidence, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db.models import F

from leaderboard.boards.rules import rules_of
from leaderboard.boards.tally import ARITHMETIC
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.records import FORMAT, Evidence, Header, Json, Record, Scored, Who, rules_hash, verdict_hash
from leaderboard.evidence.spooling import Spool
from leaderboard.evidence.track_evidence import BoardState, evidence_of_track
from leaderboard.tracks import track_of
from scoring.hashing import digest
from scoring.models import Measurement, Score
from submissions.models import Board, Entry, Origin

BATCH = 200
WHO = ["contestant__slug", "contestant__name", "contestant__model", "contestant__source"]
ENTRY = [*WHO, "id", "public_id", "task", "attempt", "origin", "call", "cost", "outcome", "reason"]
ENTRY += ["claimed_model", "author", "visibility", "wants_listing"]
MEASUREMENT = ["score", *(f"measurement__{name}" for name in ("kind", "key", "judge", "data", "reply", "call"))]


def is_gone(visibility: str, wants_listing: bool) -> bool:
    """Whether an entry that once counted has since been hidden, held, deleted or unlisted."""
    return visibility != Entry.Visibility.VISIBLE or not wants_listing


def attempts_of(board: Board) -> int:
    """How many at each task make a contestant complete."""
    return 1 if track_of(board.suite) else rules_of(board).attempts


def header_of(board: Board, snapshot: Snapshot | None = None, state: BoardState | None = None) -> Header:
    """A track's board needs a snapshot or its `state`."""
    track = evidence_of_track(board.suite)
    header: Header = {
        "format": FORMAT,
        "slug": board.slug,
        "suite": board.suite,
        "origin": board.origin,  # type: ignore[typeddict-item]
        "demo": board.mock,
        "credit": board.credit,
        "credit_url": board.credit_url,
        "setup": (snapshot or state or board).setup,
        "attempts": snapshot.attempts if snapshot else attempts_of(board),
        "snapshot": snapshot.public_id if snapshot else None,
        "as_of": (snapshot.created_at if snapshot else board.updated_at).isoformat(timespec="seconds"),
        "results": 0,
        "fingerprint": snapshot.fingerprint if snapshot else "",
    }
    if track:
        header["arithmetic"] = snapshot.arithmetic if snapshot else track.arithmetic
    elif board.origin != Origin.UPLOAD and (not snapshot or snapshot.arithmetic):
        header["arithmetic"] = ARITHMETIC
    return header


def withheld(header: Header) -> Header:
    """With no more of the setup than ranking needs. The fingerprint stays the same."""
    setup = {name: part for name, part in header["setup"].items() if name in {"scoring", "method", "judges"}}
    setup["tasks"] = dict.fromkeys(header["setup"]["tasks"], "")
    return {**header, "setup": setup, "withheld": rules_hash(header)}


def scores_with_evidence(score_ids: Iterable[int | None]) -> dict[int, Scored]:
    """By id, in two queries. Verdicts come in the order that they were asked for."""
    wanted = set(filter(None, score_ids))
    scores: dict[int, Scored] = {}
    measured: dict[int, dict[str, Any]] = defaultdict(dict)
    links = Score.measurements.through.objects.filter(score__in=wanted)
    for score, kind, key, *rest in links.values_list(*MEASUREMENT):
        if kind == Measurement.Kind.VERDICT:
            measured[score][key] = rest
        elif kind == Measurement.Kind.MACHINE:
            measured[score][kind] = key, rest[1]
    columns = ["pk", "engine__hash", "input_hash", "render_hash", "value", "detail"]
    for pk, engine, input_hash, render_hash, value, detail in Score.objects.filter(pk__in=wanted).values_list(*columns):
        machine_hash, machine = measured[pk].pop(Measurement.Kind.MACHINE, (None, None))
        asked = detail.pop("verdicts", None) or sorted(measured[pk])
        verdicts = [measured[pk][key] for key in asked if key in measured[pk]]
        scores[pk] = {
            "engine": engine,
            "input_hash": input_hash,
            "render_hash": render_hash,
            "value": value,
            "detail": detail,
            "machine": machine,
            "machine_hash": machine_hash,
            "verdicts": [
                {"judge": judge, "data": data, "reply": reply, "call": call, "hash": verdict_hash(judge, data, reply)}
                for judge, data, reply, call in verdicts
            ],
        }
    return scores


def notes_on(entry: Json) -> Json:
    if entry["origin"] == Origin.UPLOAD:
        return {"self_reported_model": entry["claimed_model"], "self_reported_author": entry["author"]}
    return {name: entry[name] for name in ("outcome", "reason", "cost", "call")}


def as_gap(record: Record) -> Record:
    return {**record, "gap": True, "evidence": None, "notes": {}}


def contestant_of(entry: Json) -> Who | None:
    slug, name, model, source = (entry[column] for column in WHO)
    if not slug:
        return None
    who: Who = {"slug": slug, "name": name, "model": model}
    # Left out when empty, so that fingerprints from before there were sources stand.
    return {**who, "source": source} if source else who


def evidence_of(entry: Json, score: Scored | None, raw_hash: str) -> Evidence:
    return {
        "entry": entry["public_id"],
        "attempt": entry["attempt"],
        "raw_hash": raw_hash,
        "source_hash": entry["call"].get("source_hash", ""),
        "score": score,
    }


def record_of(entry: Json, result: Json, evidence: Evidence) -> Record:
    record: Record = {
        "contestant": contestant_of(entry),
        "task": entry["task"],
        "value": result["value"],
        "seal": result.get("kept_seal") or digest(evidence),
        "gap": False,
        "evidence": evidence,
        "notes": notes_on(entry),
    }
    if result.get("parts") is not None:
        record["parts"] = result["parts"]
    gone = result.get("kept_seal") or is_gone(entry["visibility"], entry["wants_listing"])
    return as_gap(record) if gone else record


def live_results(board: Board, state: BoardState | None) -> Iterator[Json]:
    """Those that count now, the best first, as the fields of a FrozenResult."""
    if not state:
        ranked = board.results.filter(ranked=True).order_by("-value", "entry")
        yield from map(dict, ranked.values("entry_id", "score_id", "value", raw_hash=F("entry__raw_hash")).iterator())
        return
    entries = Entry.objects.only("score", "raw_hash").in_bulk(state.results)
    for key, result in sorted(state.results.items(), key=lambda pair: (-pair[1].value, pair[0])):
        stored = {"score_id": entries[key].score_id, "raw_hash": entries[key].raw_hash}
        yield {"entry_id": key, "value": result.value, "parts": result.parts, **stored}


def records_of(board: Board, snapshot: Snapshot | None = None, state: BoardState | None = None) -> Iterator[Record]:
    """The best first. One query fixes which results there are, so a board that moves on meanwhile stays whole."""
    results = (
        snapshot.results.order_by("-value", "entry").values().iterator() if snapshot else live_results(board, state)
    )
    track = evidence_of_track(board.suite)
    with Spool() as batches:
        while batch := list(islice(results, BATCH)):
            batches.append({result["entry_id"]: result for result in batch})
        for by_entry in batches:
            entries = {entry["id"]: entry for entry in Entry.objects.filter(pk__in=by_entry).values(*ENTRY)}
            scores = scores_with_evidence(result["score_id"] for result in by_entry.values())
            evidence = {
                key: evidence_of(entries[key], scores.get(result["score_id"]), result["raw_hash"])
                for key, result in by_entry.items()
            }
            if track:
                track.complete(evidence, (snapshot or state or board).setup)
            for key, result in by_entry.items():
                yield record_of(entries[key], result, evidence[key])
