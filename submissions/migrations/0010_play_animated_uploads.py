from typing import Any

from django.db import migrations


def queue_motion(apps: Any, schema_editor: Any) -> None:
    Entry, Job = apps.get_model("submissions", "Entry"), apps.get_model("jobs", "Job")
    animated = Entry.objects.filter(origin="upload", score__isnull=False, moves=None, report__data__animated=True)
    jobs = [Job(queue="runs", handler="check_motion", subject=pk) for pk in animated.values_list("pk", flat=True)]
    Job.objects.bulk_create(jobs, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("submissions", "0009_charges"), ("jobs", "0003_owners_and_crashes")]

    operations = [migrations.RunPython(queue_motion, migrations.RunPython.noop)]
