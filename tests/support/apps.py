"""Small tasks for the apps track, and results that are recorded without a browser."""

import json
from io import BytesIO

from django.core.cache import caches
from PIL import Image

from leaderboard.boards import cache
from leaderboard.webapps import records, roster
from leaderboard.webapps.importing import store
from leaderboard.webapps.roster import find_task
from scoring.browser.judgement import PRESENTATION, CheckResult, Judgement, ProbeResult
from submissions.models import Contestant
from submissions.models.entries import new_public_id

COUNTER = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Counter</title>
<main><h1>{title}</h1><button data-testid="add" style="padding: 1em">Add</button> <p data-testid="count">0</p></main>
<script>
document.querySelector("button").onclick = () => {{
  const count = document.querySelector("p");
  count.textContent = Number(count.textContent) + {step};
}};
</script></html>"""
CHECKS = '''
from scoring.browser.checks import check

@check
async def starts_at_zero(ui):
    """It starts at zero."""
    await ui.number("count").equals(0)

@check(critical=True)
async def adds_one(ui):
    """A click adds one."""
    await ui.click("add")
    await ui.number("count").equals(1)
'''


def restart():
    """Forget what a process reads only once."""
    for cached in roster.headings, roster.roster, roster.task_in, roster.hashes_in:
        cached.cache_clear()
    cache.by_board.clear()
    caches["pages"].clear()


def counter(step=1, title="Counter"):
    return COUNTER.format(step=step, title=title)


def write_task(folder, kind="html"):
    folder.mkdir(parents=True)
    hooks = '[hooks]\nadd = "The button."\ncount = "The count."'
    (folder / "task.toml").write_text(f'title = "The {folder.name}"\nkind = "{kind}"\n{hooks}')
    (folder / "brief.md").write_text("Count clicks.\n\n- Start at `0`.\n- Add <one>.")
    (folder / "checks.py").write_text(CHECKS)
    (folder / f"reference.{'html' if kind == 'html' else 'py'}").write_text(counter())
    return folder


def write_folder(folder, *runs, **fields):
    """A harness's output. A run's `source` becomes its file."""
    folder.mkdir(exist_ok=True)
    listed = []
    for number, run in enumerate(runs):
        run = {"task": "counter", "ended": "completed", **run}
        if (source := run.pop("source", None)) is not None:
            (folder / f"{number}.html").write_bytes(source if isinstance(source, bytes) else source.encode())
            run["file"] = f"{number}.html"
        listed.append(run)
    manifest = {"model": "acme/large", "harness": "forge", "harness_version": "2.1", **fields, "runs": listed}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def jpeg(colour="white"):
    output = BytesIO()
    Image.new("RGB", (64, 40), colour).save(output, "JPEG")
    return output.getvalue()


def add_artifact(model, task="counter", source="", ending="completed", sample=False):
    """A stored artifact that is still to be judged. With `source=None`, nothing was generated."""
    key, contestant = new_public_id(), Contestant.objects.configured(model)
    Contestant.objects.filter(pk=contestant.pk).update(sample=sample)
    source = counter(title=key) if source == "" else source
    return store(key, contestant, find_task(task), source, ending, sample=sample)[0].artifact


def add_result(model, task="counter", checks=10, probes=10, colour="white", **fields):
    """An artifact that passed so many of ten checks, the last of them critical, and of ten probes."""
    artifact = add_artifact(model, task, **fields)
    if artifact.disqualification:
        records.record_zero(artifact)
    else:
        record_result(artifact, checks, probes, colour)
    artifact.entry.refresh_from_db()
    return artifact


def record_result(artifact, checks=10, probes=10, colour="white", seen="<b>2</b>"):
    task, failure = find_task(artifact.entry.task), {"what": "the count", "expected": "1", "seen": seen}
    judgement = Judgement(
        task=task.slug,
        task_hash=task.hash,
        gates=[ProbeResult(name="loads", passed=True)],
        checks=[
            CheckResult(name=f"check_{n}", description=f"Rule {n}.", critical=n == 9, passed=n < checks, **failure)
            for n in range(10)
        ],
        probes=[ProbeResult(name=f"probe {n}", passed=n < probes) for n in range(10)],
        screenshots={PRESENTATION: jpeg(colour)} | {f"check_{n}": jpeg("red") for n in range(checks, 10)},
    )
    records.record_judgement(artifact, {"scoring": "apps-v1", "task": task.slug, "task_hash": task.hash}, judgement)
