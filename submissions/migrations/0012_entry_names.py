from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0011_entry_indexes")]

    operations = [
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["model_key", "author", "id"], name="entry_names"),
        ),
    ]
