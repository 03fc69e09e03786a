"""Boards with chosen scores, written through the steps that runs and uploads use, and made-up meowbench folders."""

import json
from io import BytesIO
from itertools import count

from PIL import Image

from scoring import pipeline
from scoring.engines import describe
from scoring.hashing import sha256
from scoring.models import Engine
from scoring.pipeline import mock_verdict
from scoring.suite import suites
from submissions import progress
from submissions.models import Board, Contestant, Entry, Origin
from submissions.names import model_key
from submissions.storage import create_entry
from tests.support.drawings import drawing

AXES = ["cat_likeness", "aesthetic", "technique", "prompt_fidelity"]
numbers = count()


def make_board(suite="cats", origin=Origin.RUN, judges=("acme/judge",), mock=False):
    description = describe(suites()[suite], free=True)
    if not mock:
        description = {**description, "mock": False, "judges": list(judges)}
    engine = Engine.objects.described(description)
    board = Board.objects.for_engine(engine, suite=suite, origin=origin)
    board.engine = engine
    return board


def rendered_entry(elements=2, **fields):
    number, picture = next(numbers), BytesIO()
    Image.new("RGB", (4, 4), f"#{number:06x}").save(picture, "PNG")
    entry = create_entry(drawing(number).encode(), **fields)
    report = {"blank": False, "elements": elements, "render_hash": sha256(picture.getvalue())}
    return progress.record_rendering(entry, pipeline.Rendering(None, picture.getvalue(), report))


def give_score(board, entry, value):
    verdict = mock_verdict(suites()[board.suite])
    _, detail = pipeline.figures(board.engine, {"total": 20}, [verdict.data])
    if "vision" in detail:
        detail["vision"] = value - 20
    fields = {"input_hash": entry.raw_hash, "task": f"{entry.suite}/{entry.task}", "value": value, "detail": detail}
    fields["render_hash"] = entry.render_hash
    progress.record_score(entry, pipeline.save_score(engine=board.engine, measurements=[verdict], **fields), board)
    return Entry.objects.get(pk=entry.pk)


def add_attempt(board, model, task, value, **fields):
    """`value` is a score, or the outcome of an attempt that scores 0."""
    contestant = Contestant.objects.configured(model)
    Contestant.objects.filter(pk=contestant.pk).update(sample=board.mock)
    fields |= {"suite": board.suite, "task": task, "origin": Origin.RUN, "contestant": contestant, "sample": board.mock}
    if not isinstance(value, str):
        return give_score(board, rendered_entry(attempt=1, **fields), value)
    entry = create_entry(b"I would rather not.", attempt=1, **fields)
    progress.record_zero(entry, board, value, f"It was {value}, <b>sadly</b>.")
    return Entry.objects.get(pk=entry.pk)


def add_upload(board, value, **fields):
    fields |= {"suite": "pelican", "task": "pelican", "origin": Origin.UPLOAD, "sample": board.mock}
    fields["model_key"] = model_key(fields.get("claimed_model", ""))
    return give_score(board, rendered_entry(**fields), value)


def add_attempts(board, model, values, **fields):
    """The same values at every task."""
    return [add_attempt(board, model, task, value, **fields) for task in board.setup["tasks"] for value in values]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))


def write_sample(folder, model, task, number, panel=None, *, svg=None, status="ok", reasons=("not-xml",), **record):
    """`panel` has four points for each judge. Without one, the attempt is not valid."""
    place = f"{model.replace('/', '__')}/{task}/sample-{number}"
    svg = svg or drawing(number, f"<desc>{model}\n{task}</desc>")
    record |= {"modelSlug": model, "promptId": task, "sample": number, "status": status, "temperature": 1}
    write(folder / f"generations/{place}.json", record)
    write(folder / f"generations/{place}.raw.txt", f"Here you are:\n```svg\n{svg}\n```" if status == "ok" else "No.")
    if status == "ok":
        write(folder / f"generations/{place}.svg", svg)
        write(folder / f"validation/{place}.json", {"valid": bool(panel), "reasons": [] if panel else reasons})
    if panel:
        scores = (dict(zip(AXES, points, strict=True)) for points in panel)
        verdicts = [{"judgeSlug": f"judge/{index}", "scores": each} for index, each in enumerate(scores)]
        write(folder / f"judgments/{place}.json", verdicts)
