"""The built-in judge against its targets.

    python -m tests.benchmarks.builtin accuracy   refits both heads on ../shared/data, holding out whole models
    python -m tests.benchmarks.builtin speed      CPU and memory of its process; the command and the Python API
    python -m tests.benchmarks.builtin memory     score_many over 10,000 drawings

With PEER_PYTHON naming a Python that has torch, transformers and resvg-py, `speed` also times a plain script.
"""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import pelicat
from scoring.builtin import vision, weights
from scoring.builtin.fitting.refitting import refit
from tests.support.drawings import PELICAN, SHARED, drawing

ACCURACY = {
    "pelican": {"drawings": 0.95, "from_2026": 0.88},
    "cats": {"drawings": 0.90, "models": 0.97},
}
MOST_FOR_NOTHING, MOST_FOR_NEITHER = 4, 20
CPU_SECONDS, MEGABYTES, ONE_FILE_SECONDS, TIMES_THE_PEER = 0.12, 400, 1, 2
COMMAND = [str(Path(sys.executable).with_name("pelicat")), "score", "--json"]

BARE_RESVG = """
import sys, pathlib, resvg_py
def pictures():
    for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
        try:
            yield bytes(resvg_py.svg_to_bytes(svg_string=path.read_text(), width=1024, background="#fff"))
        except ValueError:
            pass
"""
PEER = """
import io, torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel
processor = AutoImageProcessor.from_pretrained("facebook/dinov2-small")
model = AutoModel.from_pretrained("facebook/dinov2-small")
for png in pictures():
    with torch.no_grad():
        model(**processor(Image.open(io.BytesIO(png)).convert("RGB"), return_tensors="pt"))
"""


def report(name, figure, target, met):
    print(f"{name}: {figure} (target {target}){'' if met else ' MISSED'}", flush=True)


def pages_without_a_drawing(count=100):
    """Seeded, and unlike those that the heads were fitted on."""
    choose = random.Random(8).choice
    lines = ["A magnificent pelican rides a bicycle", "Imagine it here", "TODO", "Error 404", "bird + bike", "10 / 10"]
    for _ in range(count):
        paper, ink = choose([("#fff", "#000"), ("#123", "#fff"), ("#fde", "#a03"), ("#9cf", "#036"), ("#222", "#fc0")])
        font = f'font-size="{choose([16, 24, 40, 64])}" font-family="{choose(["serif", "sans-serif", "monospace"])}"'
        words = "".join(
            f'<text x="30" y="{y}">{choose(lines)}</text>' for y in range(120, choose([0, 121, 260, 560]), 90)
        )
        page = f'<rect width="800" height="800" fill="{paper}"/><g fill="{ink}" {font}>{words}</g>'
        yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {choose([600, 800])}">{page}</svg>'


def empty_pages():
    highest = max(result.vision_score for result in pelicat.score_many(pages_without_a_drawing()))
    report("highest of 100 new pages, blank or words", highest, MOST_FOR_NOTHING, highest <= MOST_FOR_NOTHING)


def accuracy():
    for suite, targets in ACCURACY.items():
        figures = refit(suite, SHARED / "data").about["figures"]
        for name, target in targets.items():
            report(f"{suite}, {name}", figures[name], target, figures[name]["spearman"] >= target)
        for name, most in ("blank_or_words", MOST_FOR_NOTHING), ("neither_subject", MOST_FOR_NEITHER):
            if name in figures:
                report(f"{suite}, {name}", figures[name], most, figures[name]["highest"] <= most)
    empty_pages()


def seconds_of(command):
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return time.perf_counter() - began, done.stdout


def vision_process():
    png, path = pelicat.score(PELICAN).png, weights.find()
    before = set(psutil.Process().children())
    asyncio.run(vision.look(png, path))
    [child] = set(psutil.Process().children()) - before
    began = sum(child.cpu_times()[:2])
    for _ in range(40):
        asyncio.run(vision.look(png, path))
    cpu, megabytes = (sum(child.cpu_times()[:2]) - began) / 40, child.memory_info().rss >> 20
    report("CPU a picture", f"{cpu:.3f} s", CPU_SECONDS, cpu <= CPU_SECONDS)
    report("its process", f"{megabytes} MB", MEGABYTES, megabytes < MEGABYTES)


def batch(folder):
    real = sorted(SHARED.glob("data/**/*.svg"))
    for number, path in enumerate(random.Random(1).sample(real, 500)):
        (folder / f"{number:03}.svg").write_bytes(path.read_bytes())
    ours, lines = seconds_of([*COMMAND, folder])
    began = time.perf_counter()
    scores = [result.score for result in pelicat.score_many(sorted(folder.iterdir()))]
    assert scores == [json.loads(line)["score"] for line in lines.splitlines()]
    print(f"500 drawings: the command {ours:.1f} s, score_many {time.perf_counter() - began:.1f} s")
    bare, _ = seconds_of([sys.executable, "-c", BARE_RESVG + "for _ in pictures(): pass", folder])
    report("times the speed of bare resvg on one core", f"{bare / ours:.2f}", 1, bare >= ours)
    if python := os.environ.get("PEER_PYTHON"):
        peer, _ = seconds_of([python, "-c", BARE_RESVG + PEER, folder])
        report(
            "times the speed of the plain script", f"{peer / ours:.2f}", TIMES_THE_PEER, peer >= TIMES_THE_PEER * ours
        )


def speed():
    vision_process()
    with tempfile.TemporaryDirectory() as name:
        (one := Path(name, "000.svg")).write_text(PELICAN)
        seconds = median(seconds_of([*COMMAND, one])[0] for _ in range(7))
        report("one file", f"{seconds:.2f} s", ONE_FILE_SECONDS, seconds < ONE_FILE_SECONDS)
        batch(Path(name))


def memory(count=10_000):
    process = psutil.Process()
    for number, _ in enumerate(pelicat.score_many(map(drawing, range(int(count)))), 1):
        if number % (int(count) // 10) == 0:
            print(number, sum(one.memory_info().rss for one in [process, *process.children()]) >> 20, "MB", flush=True)


if __name__ == "__main__":
    {"accuracy": accuracy, "empty": empty_pages, "speed": speed, "memory": memory}[sys.argv[1]](*sys.argv[2:])
