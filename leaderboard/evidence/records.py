"""The contents of a bundle as plain values, and what its writer and `verify` both work out from them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from leaderboard.boards import tally
from leaderboard.boards.lookup import MEOWBENCH_SCORING
from leaderboard.boards.tally import BoardRules
from leaderboard.evidence import bootstrap
from leaderboard.evidence.track_evidence import evidence_of_track
from scoring.hashing import digest

FORMAT: Literal["pelicat-evidence-1"] = "pelicat-evidence-1"
HEADER, ENGINES, RECORDS, ROWS = "board.json", "engines.json", "results.jsonl", "rows.jsonl"
README, CHECKSUMS = "README.txt", "SHA256SUMS"

Json = dict[str, Any]
exactly = with_config(ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))


@exactly
class Header(TypedDict):
    format: Literal["pelicat-evidence-1"]
    slug: str
    suite: str
    origin: Literal["upload", "run", "import"]
    demo: bool
    credit: str
    credit_url: str
    setup: Json
    attempts: int
    arithmetic: NotRequired[str]  # of its intervals and ranks; without it, `bootstrap`
    withheld: NotRequired[str]  # the hash of a private suite's rules, whose prompts `setup` then lacks
    snapshot: str | None
    as_of: str
    results: int
    fingerprint: str


@exactly
class Verdict(TypedDict):
    judge: str
    data: Json
    reply: str
    call: Json
    hash: str


@exactly
class Scored(TypedDict):
    engine: str
    input_hash: str
    render_hash: str
    value: float
    detail: Json
    machine: Json | None
    machine_hash: str | None
    verdicts: list[Verdict]


@exactly
class Evidence(TypedDict):
    """What never changes about a result. An attempt that is not valid has no score."""

    entry: Annotated[str, Field(pattern=r"^[a-z0-9]{1,40}$")]
    attempt: int | None
    raw_hash: str
    source_hash: str
    score: Scored | None


@exactly
class Who(TypedDict):
    slug: str
    name: str
    model: str
    source: NotRequired[str]


@exactly
class Record(TypedDict):
    """One result. A gap keeps only what the rows and the fingerprint need: `seal` is the hash of its evidence."""

    contestant: Who | None
    task: str
    value: float
    parts: NotRequired[Json]  # what a track's rows need beside the value
    seal: str
    gap: bool
    evidence: Evidence | None
    notes: Json


def verdict_hash(judge: str, data: Json, reply: str) -> str:
    return digest([judge, data, reply])


def files_of(evidence: Evidence, header: Header) -> dict[str, str]:
    """The names of a result's files, each with its hash. An upload's own file is never one."""
    entry, score = evidence["entry"], evidence["score"]
    track = evidence_of_track(header["suite"])
    suffix = track.picture_suffix if track else "png"
    files = {f"renders/{entry}.{suffix}": score["render_hash"] if score else ""}
    if header["origin"] != "upload":
        # Named as text, so that opening one cannot run a script inside it.
        files |= {f"replies/{entry}.txt": evidence["raw_hash"], f"sources/{entry}.txt": evidence["source_hash"]}
    return {name: content_hash for name, content_hash in files.items() if content_hash}


def has_sources_verdicts(setup: Json) -> bool:
    """Of a board or an engine. Who drew says nothing of this, since imported drawings can be judged here."""
    return bool(setup["scoring"] == MEOWBENCH_SCORING)


def rules_hash(header: Header) -> str:
    if "withheld" in header:
        return header["withheld"]
    rules: list[Any] = [header[name] for name in ("slug", "suite", "origin", "demo", "setup", "attempts")]
    if "arithmetic" in header:
        rules.append(header["arithmetic"])
    return digest(rules)


class Fingerprint:
    """One hash over the rules and every result. A gap does not change it."""

    def __init__(self, header: Header) -> None:
        self.hash = hashlib.sha256(rules_hash(header).encode())

    def add(self, record: Record) -> None:
        fields: list[Any] = [record["contestant"], record["task"], record["value"], record["seal"]]
        if "parts" in record:
            fields.append(record["parts"])
        self.hash.update(digest(fields).encode())

    def __str__(self) -> str:
        return self.hash.hexdigest()


class ResultValue(NamedTuple):
    """As much of a record as the rows need."""

    contestant: tuple[str, str, str, str] | None  # its slug, name, model and source
    task: str
    value: float
    entry: str | None = None
    parts: Json | None = None

    @classmethod
    def of(cls, record: Record) -> "ResultValue":
        who, evidence = record["contestant"], record["evidence"]
        contestant = (who["slug"], who["name"], who["model"], who.get("source", "")) if who else None
        return cls(
            contestant, record["task"], record["value"], evidence["entry"] if evidence else None, record.get("parts")
        )


def contestant_rows(results: Iterable[ResultValue], rules: BoardRules, arithmetic: str | None) -> list[Json]:
    values: dict[Any, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        values[result.contestant][result.task].append(result.value)
    if arithmetic:
        tallies = tally.tallies({who: tally.count(by_task, rules) for who, by_task in values.items()}, rules)
        places = tally.places(tallies)
    else:
        tallies = {who: bootstrap.tally(by_task, rules) for who, by_task in values.items()}
        places = tally.places({who: counted for who, counted in tallies.items() if counted.complete})
    rows = []
    for who, counted in tallies.items():
        slug, name, model, source = who
        row = tally.contestant_row((slug, name, model), counted, places.get(who))
        rows.append({**row, "source": source} if source else row)
    return sorted(rows, key=lambda r: (not r["rank"], 1 if r["score"] is None else -r["score"], r["contestant"]))


def rows_of(header: Header, results: Iterable[ResultValue]) -> Iterator[Json]:
    """The board's rows. For uploads, `results` is read twice."""
    if track := evidence_of_track(header["suite"]):
        yield from track.rows(results, header["setup"])
        return
    if header["origin"] != "upload":
        rules = BoardRules.of(header["setup"], header["attempts"])
        yield from contestant_rows(results, rules, header.get("arithmetic"))
        return
    rank_of = tally.ranks(Counter(result.value for result in results))
    for result in results:
        yield {"rank": rank_of[result.value], "score": result.value, "entry": result.entry}
