from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def drop_module_paths(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    for path in set(jobs.values_list("handler", flat=True)):
        jobs.filter(handler=path).update(handler=path.rpartition(".")[2])


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [migrations.RunPython(drop_module_paths, migrations.RunPython.noop)]
