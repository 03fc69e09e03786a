import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("arena", "0003_one_pool_per_suite")]

    operations = [
        migrations.RenameModel("Exhibit", "PoolEntry"),
        migrations.RenameIndex("poolentry", new_name="pool_entry_of_standing", old_name="exhibit_of_standing"),
        migrations.RenameIndex("poolentry", new_name="pool_entry_of_task", old_name="exhibit_of_task"),
        migrations.AlterField(
            model_name="poolentry",
            name="entry",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="pool_entry",
                serialize=False,
                to="submissions.entry",
            ),
        ),
        migrations.AlterField(
            model_name="poolentry",
            name="pool",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pool_entries",
                to="arena.pool",
            ),
        ),
        migrations.AlterField(
            model_name="poolentry",
            name="standing",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pool_entries",
                to="arena.standing",
            ),
        ),
    ]
