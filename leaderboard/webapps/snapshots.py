"""The apps track's part in snapshots and bundles. `verify` repeats the arithmetic, but not what the browser saw."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from leaderboard.evidence.recomputing import check_hash, check_reply, require, same
from leaderboard.evidence.records import Evidence, Json, ResultValue, Scored, Verdict, verdict_hash
from leaderboard.evidence.track_evidence import BoardState, TrackEvidence
from leaderboard.webapps.attempts import Design, State, TaskAttempt, design_scores
from leaderboard.webapps.figures import ContestantAttempts, compare, compare_comparable
from leaderboard.webapps.models import Artifact, DesignScore
from leaderboard.webapps.records import apps_board
from leaderboard.webapps.results import current_results
from leaderboard.webapps.roster import find_task
from scoring.browser.judgement import Judgement
from scoring.hashing import digest
from scoring.judges.design import TIE, DesignVerdict, PairVerdicts, share_of_wins
from scoring.models import Measurement
from submissions.models import Contestant

# The order of additions must not decide a figure's last digit.
PLACES = 9


def parts_of(implicit: float | None, strict: bool | None, design: Iterable[float] | None) -> Json:
    return {"implicit": implicit, "strict": bool(strict), "design": design and list(design)}


def design_verdicts(design: DesignScore) -> list[Verdict]:
    """Two for each pair: with this artifact shown first, and then second."""
    by_key = {verdict.key: verdict for verdict in design.verdicts.all()}
    verdicts = [by_key[key] for _, *keys in design.comparisons for key in keys]
    return [
        {
            "judge": one.judge,
            "data": one.data,
            "reply": one.reply,
            "call": one.call,
            "hash": verdict_hash(one.judge, one.data, one.reply),
        }
        for one in verdicts
    ]


def check_design(score: Scored, judges: list[str]) -> None:
    for verdict in score["verdicts"]:
        check_reply(verdict, DesignVerdict)
        check_hash(verdict)
    verdicts = [Measurement(data=verdict["data"]) for verdict in score["verdicts"]]
    pairs = [PairVerdicts(*pair) for pair in zip(verdicts[::2], verdicts[1::2], strict=True)]
    if not score["detail"]["design"]:
        require(not pairs, "it has design verdicts, and no D.")
        return
    design = Design(*score["detail"]["design"])
    same([design.pairs, design.consistent], [len(pairs), sum(pair.consistent for pair in pairs)], "its design pairs")
    # One opponent may have had the same picture, which ties before every judge. With no pairs, it was unopposed.
    earned = [share_of_wins(pairs, twins) for twins in (0, len(judges))] if pairs else [0, TIE, 1]
    require(design.share in earned, "its D is not what its design verdicts say.")


def attempt_of(result: ResultValue) -> TaskAttempt:
    """With only what the figures use."""
    parts = result.parts or {}
    unused: dict[str, Any] = dict.fromkeys(["id", "public_id", "contestant", "number", "ending"])
    unused |= dict.fromkeys(["pictured", "generated", "audited"])
    return TaskAttempt(
        task=result.task,
        state=State.JUDGED,
        qualified=bool(parts),
        specified=result.value,
        implicit=parts.get("implicit"),
        strict=parts.get("strict"),
        design=Design(*parts["design"]) if parts.get("design") else None,
        **unused,
    )


class AppsEvidence(TrackEvidence):
    arithmetic = "mean-quality-1"
    picture_suffix = "jpg"
    snapshot_template = "webapps/snapshot.html"
    columns = ["tasks", "parts", "Q", "low", "high", "R", "S", "I", "D", "perfect", "strict", "attempts"]

    def state(self) -> BoardState:
        now = current_results(self.suite)
        results = {}
        for row in now.rows.values():
            who = row.contestant.slug, row.contestant.name, row.contestant.model, row.contestant.source
            for task, attempts in row.counted.items():
                for one in attempts:
                    parts = parts_of(one.implicit, one.strict, one.design) if one.qualified else {}
                    results[one.id] = ResultValue(who, task, one.specified or 0.0, one.public_id, parts)
        tasks = list(filter(None, map(find_task, sorted({result.task for result in results.values()}))))
        setup = {
            "scoring": apps_board(self.suite).setup["scoring"],
            "roster": sorted(now.roster),
            "tasks": {task.slug: task.prompt for task in tasks},
            "task_hashes": {task.slug: task.hash for task in tasks},
            "judges": now.pools.judges,
            "design_runs": {task: run for task, (_, run) in now.pools.newest.items()},
            # A run that is still going may add a D later, which this must not gain.
            "last_design_score": design_scores(self.suite).order_by("pk").values_list("pk", flat=True).last() or 0,
        }
        return BoardState(setup, results)

    def complete(self, evidence: dict[int, Evidence], setup: Json) -> None:
        # Copied, since identical artifacts share a score but not a D.
        scores = {entry: deepcopy(one["score"]) for entry, one in evidence.items() if one["score"]}
        keys = {entry: digest([score["input_hash"], score["engine"]]) for entry, score in scores.items()}
        judgements = dict(Measurement.objects.filter(key__in=keys.values()).values_list("key", "data"))
        pooled = DesignScore.objects.filter(artifact__in=scores, pk__lte=setup["last_design_score"])
        designs = {(one.artifact_id, one.run_id): one for one in pooled.prefetch_related("verdicts")}
        artifacts = Artifact.objects.filter(pk__in=evidence).values_list("pk", "source_hash", "entry__task")
        for entry, source_hash, task in artifacts:
            evidence[entry]["source_hash"] = source_hash
            if score := scores.get(entry):
                evidence[entry]["score"] = score
                design = designs.get((entry, setup["design_runs"].get(task)))
                score["machine"] = judgements.get(keys[entry])
                score["machine_hash"] = digest(score["machine"])
                score["verdicts"] = design_verdicts(design) if design else []
                score["detail"]["design"] = [design.share, design.pairs, design.consistent] if design else None

    def recompute(self, evidence: Evidence, engine: Json, setup: Json) -> tuple[float, Json]:
        if not (score := evidence["score"]):
            return 0, {}
        require(digest(score["machine"]) == score["machine_hash"], "its checks do not fit their hash.")
        require(score["input_hash"] == evidence["source_hash"], "its score is for another file.")
        judgement = Judgement.model_validate(score["machine"])
        hashes = {judgement.task_hash, engine["task_hash"], setup["task_hashes"][judgement.task]}
        require(len(hashes) == 1, "it was judged by other checks than the board's.")
        check_design(score, setup["judges"])
        stated = {"S": score["value"], "I": score["detail"]["implicit"], "strict": score["detail"]["strict"]}
        worked = {"S": judgement.specified, "I": judgement.implicit, "strict": judgement.strict}
        same(stated, worked, "its score is not its checks'")
        return judgement.specified, parts_of(judgement.implicit, judgement.strict, score["detail"]["design"])

    def rows(self, results: Iterable[ResultValue], setup: Json) -> list[Json]:
        """Ranked on the whole roster if anyone has it all judged, and otherwise on the shared subset."""
        attempts: dict[Any, list[TaskAttempt]] = {}
        for result in results:
            attempts.setdefault(result.contestant, []).append(attempt_of(result))
        everyone = sorted(attempts)
        entrants = [ContestantAttempts(Contestant(pk=key), attempts[who]) for key, who in enumerate(everyone)]
        complete = [one for one in entrants if one.counted.keys() >= set(setup["roster"])]
        comparison = compare(complete, setup["roster"]) if complete else compare_comparable(entrants, setup["roster"])
        rows = []
        for key in dict.fromkeys([*comparison.figures, *range(len(everyone))]):
            slug, name, model, _ = everyone[key]
            figures = {}
            if metrics := comparison.figures.get(key):
                figures = {"tasks": len(comparison.tasks), "parts": str(comparison.parts)}
                for column, value in vars(metrics).items():
                    if column in self.columns:
                        figures[column] = value and round(value, PLACES)
            row = {"rank": comparison.ranks.get(key), "contestant": name, "model": model, "contestant_slug": slug}
            row |= {"score": figures.get("Q"), "low": figures.get("low"), "high": figures.get("high")}
            rows.append({**row, "coverage": len(entrants[key].counted), "figures": figures})
        return sorted(rows, key=lambda row: (not row["rank"], row["rank"], row["contestant_slug"]))
