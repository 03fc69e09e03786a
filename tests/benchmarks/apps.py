"""The apps track's pages and endpoints with 300 models on the whole roster, against a tenth of that.

It measures as `tests.benchmarks.boards` does, with the page cache emptied before each request.
"""

import time

from tests.benchmarks.boards import GROWTH_TARGET, MODELS, P95_TARGET_MS, client, measure  # isort: skip (sets Django up)

from django.core.cache import caches
from django.db import connection

from leaderboard.boards import cache
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.roster import roster
from submissions.models import Contestant, Entry
from tests.support.apps import add_result


def copy_of(row, **changes):
    kept = [field.attname for field in row._meta.fields if not field.primary_key and field.name != "public_id"]
    return type(row)(**{name: getattr(row, name) for name in kept} | changes)


def seed(samples, numbers):
    for number in numbers:
        contestant = Contestant.objects.configured(f"maker{number % 12}/model-{number}")
        entries = Entry.objects.bulk_create(copy_of(sample.entry, contestant_id=contestant.pk) for sample in samples)
        pairs = zip(samples, entries, strict=True)
        Artifact.objects.bulk_create(copy_of(sample, entry=entry) for sample, entry in pairs)


def measure_all(sample):
    cache.by_board.clear()
    caches["pages"].clear()
    began = time.process_time()
    client.get("/apps/")
    print(f"Reading {Artifact.objects.count():,} artifacts from nothing: {time.process_time() - began:.2f} s of CPU")
    urls = {
        "results": "/apps/",
        "results, last page": "/apps/?page=99",
        "tasks": "/apps/tasks/?task=kanban",
        "model": f"/apps/models/{sample.entry.contestant.slug}/",
        "attempt": sample.get_absolute_url(),
        "API, results": "/api/v1/apps/results?page_size=30",
        "API, task": "/api/v1/apps/tasks/kanban?page_size=30",
    }
    figures = {name: measure(url) for name, url in urls.items()}
    return figures | {"results, after a new score": measure("/apps/", lambda: add_result("maker/first", "kanban"))}


def main():
    original = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        samples = [add_result("maker/first", task, checks=5 + index % 6) for index, task in enumerate(roster("apps"))]
        seed(samples, range(1, MODELS // 10))
        small = measure_all(samples[0])
        seed(samples, range(MODELS // 10, MODELS))
        large = measure_all(samples[0])
    finally:
        connection.creation.destroy_test_db(original, verbosity=0)
    print(f"On {connection.vendor}. Targets: 95th percentile {P95_TARGET_MS} ms, growth {GROWTH_TARGET} times.")
    print(f"{'':28} median    p95    CPU  CPU growth  queries")
    for name, (median, p95, cpu, queries) in large.items():
        growth = cpu / small[name][2]
        missed = "  missed" if p95 > P95_TARGET_MS or growth > GROWTH_TARGET else ""
        print(f"{name:28} {median:6.1f} {p95:6.1f} {cpu:6.1f} {growth:11.2f} {queries:8}{missed}")


if __name__ == "__main__":
    main()
