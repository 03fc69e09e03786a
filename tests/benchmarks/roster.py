"""`run apps,apps-hard --design` on every task, with the fake provider answering for two models.

One model replies with each task's reference. The other sends a mutant, tinted so that the two screenshots differ.
Two design judges prefer a picture by its content, and the third always picks the first. Every task must be judged and
ranked, and each suite's snapshot must verify. The time is the whole command's, with any admission that it has to do.
"""

import argparse
import json
import os
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from scoring.browser.tasks import load_task, task_folders
from scoring.hashing import digest
from tests.support.provider import JUDGES, FakeProvider, is_judging
from tests.support.site import Site, wait_for

REFERENCE, MUTANT = "acme/large", "acme/small"
TINT = "<style>:root { filter: hue-rotate(90deg) }</style>"
LANGUAGES = {"html": "html", "svg": "svg", "fullstack": "python"}


def tinted(source, kind):
    """A server's page is inside a Python string, where braces may have a meaning."""
    if kind == "fullstack":
        return source.replace("<html ", "<html style=filter:grayscale(1) ", 1)
    before, end, after = source.rpartition("</svg>" if kind == "svg" else "</html>")
    return before + TINT + end + after if end else source + TINT


class RosterProvider(FakeProvider):
    def __init__(self, tasks):
        super().__init__()
        self.tasks = {task.prompt: task for task in tasks}

    def default(self, request):
        content = request["messages"][-1]["content"]
        if is_judging(request):
            return {"reason": "Seen.", "better": self.verdict(request)}
        task = self.tasks[content]
        source = task.reference
        if request["model"] == MUTANT:
            source = tinted(task.mutants[0].apply(source), task.kind)
        return f"Here it is.\n\n```{LANGUAGES[task.kind]}\n{source}\n```\n"

    def verdict(self, request):
        first, second = (digest([request["model"], picture]) for picture in request["messages"][-1]["content"][1:])
        return "first" if first > second or request["model"] == JUDGES[0] else "second"


def copy_admissions(data, site):
    """Only the outcomes are taken, so the folder stays as it is and its other results do not count."""
    with closing(sqlite3.connect(f"{(data / 'pelicat.sqlite3').resolve().as_uri()}?mode=ro", uri=True)) as database:
        query = "SELECT description, problems FROM scoring_admission JOIN scoring_engine AS e ON e.id = engine_id"
        outcomes = [list(map(json.loads, row)) for row in database.execute(query)]
    (site.folder / "admissions.json").write_text(json.dumps(outcomes))
    site.run("migrate").check_returncode()
    site.shell("import json\nfor one in json.load(open('admissions.json')): Admission.objects.record(*one)")


def task_problems(site, task):
    answer = site.http.get(f"/api/v1/apps/tasks/{task.slug}").json()
    figures = {row["model"]: row["figures"] for row in answer["results"] if row["figures"]}
    if figures.keys() != {REFERENCE, MUTANT}:
        yield f"{task.slug} is not judged for both models."
    elif not figures[MUTANT]["S"] < figures[REFERENCE]["S"] == 1:
        yield f"{task.slug}: the reference has S {figures[REFERENCE]['S']}, and the mutant {figures[MUTANT]['S']}."
    elif "D" not in answer["comparison"]["parts"]:
        yield f"{task.slug} has no D."


def ranking_problems(site, suite, tasks):
    answer = site.http.get("/api/v1/apps/results", params={"suite": suite}).json()
    part = "full" if len(tasks) == answer["roster"] else "shared"
    ranked = [row for row in answer["results"] if row[part]]
    print(f"{suite}: ranked on {len(answer[part]['tasks'])} of {answer['roster']} tasks")
    for row in ranked:
        figures = " ".join(f"{name} {row[part][name] or 0:.3f}" for name in "QSID")
        print(f"  {row[part]['rank']}. {row['model']:11} {figures}; strict passes: {row['strict']}")
    if len(ranked) != 2 or set(answer[part]["tasks"]) != {task.slug for task in tasks}:
        yield f"{suite} does not rank both models on every task."


def snapshot_problems(site, suite, tasks):
    find = f"print(Snapshot.objects.filter(board__suite={suite!r}).order_by('pk').last() or '')"
    if not (public_id := site.shell(find)):
        yield f"{suite} has no snapshot."
        return
    url = f"/api/v1/snapshots/{public_id}"
    fingerprint = wait_for(lambda: site.http.get(url).json()["fingerprint"])
    bundle = site.folder / f"{suite}.zip"
    bundle.write_bytes(site.http.get(f"{url}/evidence.zip").content)
    done = site.run("verify", bundle, "--fingerprint", fingerprint)
    if done.returncode or f"Scores recomputed: {2 * len(tasks)}." not in done.stdout:
        yield f"The snapshot of {suite} does not verify {2 * len(tasks)} scores. {done.stdout}{done.stderr}"
    else:
        print(f"  Its snapshot verifies: {2 * len(tasks)} scores, {bundle.stat().st_size / 1e6:.1f} MB")


def problems_of_run(site, provider, tasks):
    suites = sorted({task.suite for task in tasks})
    options = ["--models", f"{REFERENCE},{MUTANT}", "--tasks", ",".join(task.slug for task in tasks)]
    began = time.monotonic()
    done = site.run("run", ",".join(suites), *options, "--design", "--yes", timeout=None)
    admission = "with" if "Not yet admitted" in done.stdout else "without"
    print(f"{len(tasks)} tasks, 2 models: {time.monotonic() - began:.0f} s, {admission} admission")
    if done.returncode:
        yield f"The run failed.\n{done.stdout[-2000:]}{done.stderr}"
    verdicts = Counter(provider.verdict(request) for request in provider.requests if is_judging(request))
    print(f"Design verdicts: {verdicts['first']} for the first picture, {verdicts['second']} for the second")
    if len(verdicts) < 2:
        yield "The design verdicts do not differ."
    site.serve("--processes", 1)
    for suite in suites:
        own = [task for task in tasks if task.suite == suite]
        yield from ranking_problems(site, suite, own)
        yield from snapshot_problems(site, suite, own)
    for task in tasks:
        yield from task_problems(site, task)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", metavar="TASK", help="only these")
    parser.add_argument("--admitted", type=Path, metavar="DIR", help="a PELICAT_DATA in which `pelicat admit` has run")
    options = parser.parse_args()
    tasks = list(map(load_task, options.tasks or task_folders()))
    with (
        tempfile.TemporaryDirectory() as folder,
        RosterProvider(tasks) as provider,
        Site(folder, provider.url, PELICAT_SUITES=os.environ.get("PELICAT_SUITES", "")) as site,
    ):
        if options.admitted:
            copy_admissions(options.admitted, site)
        problems = list(problems_of_run(site, provider, tasks))
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
