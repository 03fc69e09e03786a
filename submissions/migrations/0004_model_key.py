from typing import Any

from django.db import migrations, models

from submissions.names import model_key


def key_names(apps: Any, schema_editor: Any) -> None:
    Entry = apps.get_model("submissions", "Entry")
    named = Entry.objects.exclude(claimed_model="").values_list("pk", "claimed_model")
    keyed = [Entry(pk=pk, model_key=model_key(name)) for pk, name in named]
    Entry.objects.bulk_update(keyed, ["model_key"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0003_samples"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="model_key",
            field=models.CharField(blank=True, db_index=True, help_text="See `names.model_key`.", max_length=120),
        ),
        migrations.RunPython(key_names, migrations.RunPython.noop),
    ]
