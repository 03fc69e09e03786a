from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("arena", "0002_merge_demo_pools")]

    operations = [
        migrations.RemoveConstraint("pool", "one_pool_per_suite"),
        migrations.RemoveField("pool", "demo"),
        migrations.AddConstraint("pool", models.UniqueConstraint(fields=["suite"], name="one_pool_per_suite")),
    ]
