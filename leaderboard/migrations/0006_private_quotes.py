"""Machine reports used to quote the uploader's private file. The quotes move to the entry, which can forget them.

A snapshot's fingerprint covers the old report. So its result keeps the seal that it had, and is exported as a gap.
"""

import re
from typing import Any

from django.db import migrations

from scoring.hashing import digest

# How each finding that quoted the file began, and what it says without the quote.
QUOTING = {
    "an external reference to ": "an external reference",
    "a broken reference to ": "a broken reference",
    "the repeated id ": "a repeated id",
    "the element ": "an element",
    "the attribute ": "an unknown attribute",
    "the CSS property ": "a CSS property",
    "an animation of ": "an animation of an unknown attribute",
    "an event handler ": "an event handler",
    "an unreadable value for ": "an unreadable CSS value",
    "@": "a CSS rule",
    "characters that the font lacks: ": "characters that the font lacks",
    "a background with this ": "a background image",
}
# These name only parts of SVG and CSS.
HARMLESS = re.compile(r"the element <(script|image|foreignObject)>|a broken reference to nothing")


def split(finding: dict[str, Any]) -> tuple[str, str]:
    """Its public words, and its quote."""
    what = finding["what"]
    known_css = finding["kind"] == "undrawable" and what.startswith(("@", "the CSS property "))
    if not known_css and not HARMLESS.fullmatch(what):
        for start, public in QUOTING.items():
            if what.startswith(start):
                return public, what.removeprefix(start)
    return what, ""


def without_quotes(report: dict[str, Any]) -> dict[str, Any]:
    findings = [{**finding, "what": split(finding)[0]} for finding in report["findings"]]
    # Longest first, since one finding's words can begin another's.
    olds = sorted(report["findings"], key=lambda finding: -len(finding["what"]))
    checks = [dict(check) for check in report["checks"]]
    for check in checks:
        for old in olds:
            check["detail"] = check["detail"].replace(old["what"], split(old)[0])
    return {**report, "findings": findings, "checks": checks}


def seal_of(frozen: Any, report: Any) -> str:
    """As `pelicat-evidence-1` defines it."""
    score, entry = frozen.score, frozen.entry
    verdicts = {verdict.key: verdict for verdict in score.measurements.filter(kind="verdict")}
    detail = dict(score.detail)
    asked = [verdicts[key] for key in detail.pop("verdicts", None) or sorted(verdicts) if key in verdicts]
    scored = {
        "engine": score.engine.hash,
        "input_hash": score.input_hash,
        "render_hash": score.render_hash,
        "value": score.value,
        "detail": detail,
        "machine": report.data,
        "machine_hash": report.key,
        "verdicts": [
            {
                "judge": verdict.judge,
                "data": verdict.data,
                "reply": verdict.reply,
                "call": verdict.call,
                "hash": digest([verdict.judge, verdict.data, verdict.reply]),
            }
            for verdict in asked
        ],
    }
    source_hash = entry.call.get("source_hash", "")
    evidence = {"entry": entry.public_id, "attempt": entry.attempt, "raw_hash": frozen.raw_hash}
    return digest({**evidence, "source_hash": source_hash, "score": scored})


def move_quotes(apps: Any, schema_editor: Any) -> None:
    Entry, FrozenResult = apps.get_model("submissions", "Entry"), apps.get_model("leaderboard", "FrozenResult")
    # Only the pelican's reports have checks. A benchmark attempt's reply is public, and so its report stays.
    reports = apps.get_model("scoring", "Measurement").objects.filter(kind="machine", data__has_key="checks")
    public = set(Entry.objects.exclude(origin="upload").values_list("raw_hash", flat=True))
    quoting = [
        pk
        for pk, data in reports.values_list("pk", "data").iterator()
        if data["input_hash"] not in public and any(split(finding)[1] for finding in data["findings"])
    ]
    # The column has no index, so it is read once.
    frozen_ids: dict[int, list[int]] = {}
    for pk, score in (
        FrozenResult.objects.filter(snapshot__board__suite="pelican").values_list("pk", "score").iterator()
    ):
        frozen_ids.setdefault(score, []).append(pk)
    for pk in quoting:
        report = reports.get(pk=pk)
        for score in report.scores.values_list("pk", flat=True):
            for frozen in FrozenResult.objects.filter(pk__in=frozen_ids.get(score, [])):
                frozen.kept_seal = seal_of(frozen, report)
                frozen.save(update_fields=["kept_seal"])
        Entry.objects.filter(report=report).update(quotes=[split(finding)[1] for finding in report.data["findings"]])
        cleaned = without_quotes(report.data)
        reports.filter(pk=pk).update(data=cleaned, key=digest(cleaned))


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0005_kept_seals"), ("submissions", "0008_carry_over_review")]

    operations = [migrations.RunPython(move_quotes, migrations.RunPython.noop)]
