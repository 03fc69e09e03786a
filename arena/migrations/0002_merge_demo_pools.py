from typing import Any

from django.db import migrations


def merge_demo_pools(apps: Any, schema_editor: Any) -> None:
    Pool, Vote = apps.get_model("arena", "Pool"), apps.get_model("arena", "Vote")
    for old in Pool.objects.filter(demo=True):
        pool, _ = Pool.objects.get_or_create(suite=old.suite, demo=False)
        if old.exhibits.filter(entry__shown=True).exists():
            old.exhibits.update(pool=pool)
            pool.tasks = sorted({*pool.tasks, *old.tasks})
            pool.attempts += old.attempts
            pool.uploads += old.uploads
        else:
            old.exhibits.all().delete()
            old.standings.update(active=False)
        old.standings.update(pool=pool)
        Vote.objects.filter(pool=old).update(pool=pool)
        pool.votes += old.votes
        pool.excluded += old.excluded
        pool.revision += 1
        pool.save()
        old.delete()


class Migration(migrations.Migration):
    dependencies = [("arena", "0001_initial"), ("submissions", "0003_samples")]

    operations = [migrations.RunPython(merge_demo_pools, migrations.RunPython.noop)]
