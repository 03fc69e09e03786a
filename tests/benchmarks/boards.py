"""The leaderboard with 100,000 attempts on one board of 300 models and as many uploads, against a tenth of that.

Requests go through Django's test client, with the page cache emptied before each. Set DATABASE_URL for PostgreSQL,
and REPEATS for more or fewer requests.
"""

import os
import random
import statistics
import time
import tracemalloc
from datetime import date, timedelta

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.cache import caches  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

import config.wsgi  # noqa: E402, F401 (it sets the garbage collector up as a web process has it)
from leaderboard.boards.cache import by_board  # noqa: E402
from leaderboard.boards.standings import board_rows  # noqa: E402
from submissions.models import Board, Contestant, Entry, Origin, Result  # noqa: E402
from tests.support.boards import add_attempt, add_upload, make_board  # noqa: E402

ENTRIES, MODELS = 100_000, 300
P95_TARGET_MS, GROWTH_TARGET, AFTER_A_CHANGE_MS = 50, 1.5, 150
REPEATS = int(os.environ.get("REPEATS", 40))
client = Client(headers={"host": "localhost"})


def grow(board, sample, count, vary):
    """Copies of one real entry and its result."""
    names = [field.attname for field in Entry._meta.fields if field.attname not in {"id", "public_id"}]
    fields = {name: getattr(sample, name) for name in names}
    varied = [vary(number) for number in range(count)]
    entries = Entry.objects.bulk_create([Entry(**fields | changes) for _, changes in varied], batch_size=2000)
    results = [
        Result(board=board, entry=entry, score_id=entry.score_id, value=value, ranked=True)
        for entry, (value, _) in zip(entries, varied, strict=True)
    ]
    Result.objects.bulk_create(results, batch_size=2000)
    Board.objects.filter(pk=board.pk).touch()


def seed(cats, uploads, models, count):
    """As many uploads as attempts, so that each kind of board has the full size."""
    chance, tasks = random.Random(count), list(cats.setup["tasks"])
    contestants = [(Contestant.objects.configured(f"maker{n % 12}/model-{n}"), chance.uniform(2, 9)) for n in models]
    for contestant, skill in contestants:
        contestant.released = date(2023, 1, 1) + timedelta(100 * skill + chance.uniform(0, 400))
        contestant.save()

    def attempt(number):
        contestant, skill = contestants[number * len(contestants) // count]
        fields = {"contestant_id": contestant.pk, "task": tasks[number % len(tasks)], "cost": 10 ** (skill / 3 - 4)}
        if chance.random() < 0.03:
            return 0, {**fields, "outcome": "invalid", "score_id": None, "render_hash": "", "reason": "Not XML."}
        return round(4 * min(max(chance.gauss(skill, 1), 0), 10)) / 4, fields

    grow(cats, add_attempt(cats, "maker0/model-0", "minimal", 5), count, attempt)

    def upload(number):
        name = f"model{number % 200}"
        return round(chance.triangular(10, 100, 70)), {"claimed_model": name, "model_key": name}

    grow(uploads, add_upload(uploads, 50), count, upload)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def urls(cats, uploads):
    slugs = list(Contestant.objects.order_by("pk").values_list("slug", flat=True)[:4])
    last = uploads.results.order_by("value", "-entry")[120]
    cursor, board = f"{last.value}_{last.entry_id}", cats.get_absolute_url()
    return {
        "home": "/",
        "list of models": "/models/",
        "list of boards": "/boards/",
        "board": board,
        "board, sorted, last page": f"{board}?sort=task-style&page=99",
        "uploads": uploads.get_absolute_url(),
        "uploads, last pages": f"{uploads.get_absolute_url()}?after={cursor}",
        "uploads, searched": f"{uploads.get_absolute_url()}?q=model17",
        "uploads, no match": f"{uploads.get_absolute_url()}?q=nobody",
        "uploads, grouped": f"{uploads.get_absolute_url()}?group=model",
        "model": f"/models/{slugs[1]}/",
        "side by side": f"{board}compare/?model={'&model='.join(slugs)}",
        "attempt": Entry.objects.order_by("pk").first().get_absolute_url(),
        "gallery": "/gallery/",
        "gallery, last pages": "/gallery/?after=40",
        "gallery, attempts": "/gallery/?source=attempts",
        "gallery, uploads": "/gallery/?source=uploads",
        "gallery, empty suite": "/gallery/?suite=riders",
        "gallery, task": "/gallery/?task=style",
        "gallery, model": f"/gallery/?model={slugs[1]}",
        "gallery, model and task": f"/gallery/?model={slugs[1]}&task=style&source=attempts",
        "gallery, best of a task": "/gallery/?task=style&sort=best",
        "gallery, best of a model": f"/gallery/?model={slugs[1]}&sort=best",
        "gallery, worst": "/gallery/?suite=cats&sort=worst",
        "hall of shame": "/gallery/shame/",
        "hall of shame, no match": "/gallery/shame/?outcome=refused",
        "hall of shame, model": f"/gallery/shame/?model={slugs[1]}",
        "API, boards": "/api/v1/boards",
        "API, board": f"/api/v1/boards/{cats.slug}",
        "API, entries": "/api/v1/entries",
        "API, entries of a model": "/api/v1/entries?model=maker1/model-1",
        "API, entries, none since": "/api/v1/entries?since=2099-01-01",
        "API, uploads": f"/api/v1/boards/{uploads.slug}",
        "API, uploads, last pages": f"/api/v1/boards/{uploads.slug}?cursor={cursor}",
    }


def measure(url, before=lambda: None):
    """The median and 95th percentile in ms, the median of this process's CPU time, and the number of queries."""
    wall, cpu = [], []
    for _ in range(REPEATS + 1):
        before()
        caches["pages"].clear()
        with CaptureQueriesContext(connection) as queries:
            began, used = time.perf_counter(), time.process_time()
            assert client.get(url).status_code == 200, url
            wall.append(1000 * (time.perf_counter() - began))
            cpu.append(1000 * (time.process_time() - used))
    return statistics.median(wall[1:]), statistics.quantiles(wall[1:], n=20)[-1], statistics.median(cpu), len(queries)


def measure_all(cats, uploads):
    # The rows were copied in behind the back of `listing`, so nothing marks them as changed.
    by_board.clear()
    began = time.process_time()
    rows = board_rows(Board.objects.get(pk=cats.pk))
    print(f"Counting {len(rows)} models from nothing: {time.process_time() - began:.2f} s of CPU")
    figures = {name: measure(url) for name, url in urls(cats, uploads).items()}
    figures["board, after a new score"] = measure(
        cats.get_absolute_url(), lambda: add_attempt(cats, "maker0/model-0", "style", 7)
    )
    figures["uploads, after a new score"] = measure(uploads.get_absolute_url(), lambda: add_upload(uploads, 70))
    tracemalloc.start()
    size = sum(map(len, client.get(f"/api/v1/boards/{uploads.slug}.csv").streaming_content))
    print(f"CSV of uploads: {size / 1e6:.1f} MB, with a peak of {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
    tracemalloc.stop()
    return figures


def main():
    original = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        cats, uploads = make_board(), make_board("pelican", Origin.UPLOAD)
        seed(cats, uploads, range(MODELS // 10), ENTRIES // 10)
        small = measure_all(cats, uploads)
        seed(cats, uploads, range(MODELS // 10, MODELS), ENTRIES - ENTRIES // 10)
        large = measure_all(cats, uploads)
    finally:
        connection.creation.destroy_test_db(original, verbosity=0)
    print(f"On {connection.vendor}. Targets: 95th percentile {P95_TARGET_MS} ms, growth {GROWTH_TARGET} times.")
    print(f"The first request after a change may take {AFTER_A_CHANGE_MS} ms.")
    print(f"{'':28} median    p95    CPU  growth  CPU growth  queries")
    for name, (median, p95, cpu, queries) in large.items():
        growth, cpu_growth = median / small[name][0], cpu / small[name][2]
        met = p95 <= AFTER_A_CHANGE_MS if "after a" in name else p95 <= P95_TARGET_MS and growth <= GROWTH_TARGET
        missed = "" if met else "  missed"
        print(f"{name:28} {median:6.1f} {p95:6.1f} {cpu:6.1f} {growth:7.2f} {cpu_growth:11.2f} {queries:8}{missed}")


if __name__ == "__main__":
    main()
