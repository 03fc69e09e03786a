"""Reading a board's or a snapshot's results with their evidence, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from leaderboard.boards.rules import rules_of
from leaderboard.boards.tally import ARITHMETIC
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.records import FORMAT, Evidence, Header, Json, Record, Scored, Who, rules_hash, verdict_hash
from leaderboard.evidence.spooling import Spool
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


def header_of(board: Board, snapshot: Snapshot | None = None) -> Header:
    header: Header = {
        "format": FORMAT,
        "slug": board.slug,
        "suite": board.suite,
        "origin": board.origin,  # type: ignore[typeddict-item]
        "demo": board.mock,
        "credit": board.credit,
        "credit_url": board.credit_url,
        "setup": (snapshot or board).setup,
        "attempts": snapshot.attempts if snapshot else rules_of(board).attempts,
        "snapshot": snapshot.public_id if snapshot else None,
        "as_of": (snapshot.created_at if snapshot else board.updated_at).isoformat(timespec="seconds"),
        "results": 0,
        "fingerprint": snapshot.fingerprint if snapshot else "",
    }
    if board.origin != Origin.UPLOAD and (not snapshot or snapshot.arithmetic):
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


def record_of(entry: Json, score: Scored | None, value: float, raw_hash: str) -> Record:
    evidence: Evidence = {
        "entry": entry["public_id"],
        "attempt": entry["attempt"],
        "raw_hash": raw_hash,
        "source_hash": entry["call"].get("source_hash", ""),
        "score": score,
    }
    record: Record = {
        "contestant": contestant_of(entry),
        "task": entry["task"],
        "value": value,
        "seal": digest(evidence),
        "gap": False,
        "evidence": evidence,
        "notes": notes_on(entry),
    }
    return as_gap(record) if is_gone(entry["visibility"], entry["wants_listing"]) else record


def records_of(board: Board, snapshot: Snapshot | None = None) -> Iterator[Record]:
    """The best first. One query fixes which results there are, so a board that moves on meanwhile stays whole."""
    results: Any = snapshot.results if snapshot else board.results.filter(ranked=True)
    columns = ["entry", "score", "value", "raw_hash" if snapshot else "entry__raw_hash"]
    kept_seals = dict(snapshot.results.exclude(kept_seal="").values_list("entry", "kept_seal")) if snapshot else {}
    with Spool() as batches:
        rows = results.order_by("-value", "entry").values_list(*columns).iterator()
        while batch := list(islice(rows, BATCH)):
            batches.append(batch)
        for batch in batches:
            found = Entry.objects.filter(pk__in=[row[0] for row in batch]).values(*ENTRY)
            entries = {entry["id"]: entry for entry in found}
            scores = scores_with_evidence(row[1] for row in batch)
            for entry, score, value, raw_hash in batch:
                record = record_of(entries[entry], scores.get(score), value, raw_hash)
                yield as_gap({**record, "seal": kept_seals[entry]}) if entry in kept_seals else record
