from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

NOW_SCHEDULES = ["catch_up_standings", "forget_counters", "reconcile_pools", "refit_ratings", "refresh_report_cards"]


def drop_housekeeping(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    jobs.filter(handler__in=NOW_SCHEDULES).delete()
    jobs.filter(due_at__isnull=True).update(due_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_stable_handler_names")]

    operations = [
        migrations.RunPython(drop_housekeeping, migrations.RunPython.noop),
        migrations.AlterField("job", "due_at", models.DateTimeField(default=timezone.now)),
        migrations.AddField(
            "job", "owner", models.CharField(blank=True, help_text="Owners take turns.", max_length=64)
        ),
        migrations.AddField(
            "job",
            "crashes",
            models.PositiveIntegerField(default=0, help_text="Workers in a row that died while they had it."),
        ),
    ]
