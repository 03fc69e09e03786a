"""Boards whose scores follow from real verdicts, and ways to tamper with their bundles."""

import hashlib
import json
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

from django.test import override_settings
from PIL import Image

from scoring import pipeline
from scoring.engines import current_engine
from scoring.hashing import digest, sha256
from scoring.judges.verdicts import parse
from scoring.methods.pelican import PelicanVerdict
from scoring.models import Measurement
from scoring.suite import suites
from submissions import progress
from submissions.models import Board, Contestant, Entry, Origin
from submissions.storage import create_entry
from tests.support.drawings import drawing
from tests.support.provider import pelican_verdict

numbers = count(1)


def engine_for(suite, upload=False):
    with override_settings(PROVIDER_URL="unset://provider", JUDGE_RUNS=2):
        return current_engine(suites()[suite], upload=upload)


def stored_verdict(judge, verdict, form):
    reply = f"```json\n{json.dumps(verdict)}\n```"
    key = digest(next(numbers))
    return Measurement.objects.create(kind="verdict", key=key, judge=judge, reply=reply, data=parse(reply, form))


def verdicts_for(engine, suite, marks, mark):
    judges = engine.description["judges"]
    if suite.method == "pelican":
        runs = [pelican_verdict((10, 10, riding, 10, 5), comment=mark) for riding in marks]
        return [stored_verdict(judges[0], run, PelicanVerdict) for run in runs]
    fixed = {"comment": mark, "unsafe": False, "instructions": False}
    return [
        stored_verdict(
            judge, fixed | dict.fromkeys(engine.description["axes"], points), suite.scorer.form(engine.description)
        )
        for judge, points in zip(judges, marks, strict=True)
    ]


def judged(model=None, marks=(15, 15), *, suite="pelican", task="pelican", mark="Seen.", **fields):
    """An attempt, or with no model an upload, scored without a renderer or a provider.

    `marks` has each run's points for riding, or each panel judge's for every axis. `mark` goes into its verdicts.
    """
    number, picture, engine = next(numbers), BytesIO(), engine_for(suite, upload=not model)
    Image.new("RGB", (8, 8), f"#{number:06x}").save(picture, "PNG")
    raw = drawing(number, f"<!-- {'reply' if model else 'private-source'}-{number} -->").encode()
    if model:
        fields |= {"contestant": Contestant.objects.configured(model), "attempt": 1}
    entry = create_entry(raw, suite=suite, task=task, origin=Origin.RUN if model else Origin.UPLOAD, **fields)
    hashes = {"input_hash": sha256(raw), "render_hash": sha256(picture.getvalue())}
    check = {"key": "parses", "label": "Parses", "points": 20, "maximum": 20, "detail": "Fine."}
    report = {**hashes, "blank": False, "elements": 2, "findings": [], "total": 20, "checks": [check]}
    entry = progress.record_rendering(entry, pipeline.Rendering(None, picture.getvalue(), report))
    verdicts = verdicts_for(engine, suites()[suite], marks, mark)
    value, detail = pipeline.figures(engine, report, [verdict.data for verdict in verdicts])
    detail["verdicts"] = [verdict.key for verdict in verdicts]
    measurements = [entry.report, *verdicts]
    score = pipeline.save_score(
        **hashes, task=f"{suite}/{task}", engine=engine, measurements=measurements, value=value, detail=detail
    )
    progress.record_score(entry, score)
    return Entry.objects.get(pk=entry.pk)


def board_of(entry):
    return Board.objects.get(results__entry=entry)


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, path):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def lines_of(files, name="results.jsonl"):
    return [json.loads(line) for line in files[name].splitlines()]


def with_lines(files, lines, name="results.jsonl"):
    return files | {name: b"".join(json.dumps(line).encode() + b"\n" for line in lines)}


def with_fresh_hashes(files):
    """As a forger would leave it."""
    sums = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in files if name != "SHA256SUMS")
    return files | {"SHA256SUMS": "".join(sums).encode()}
