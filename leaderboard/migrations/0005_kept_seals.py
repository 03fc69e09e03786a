from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0004_run_providers_and_limits"),
    ]

    operations = [
        migrations.AddField(
            model_name="frozenresult",
            name="kept_seal",
            field=models.CharField(blank=True, help_text="If private text has since left its evidence.", max_length=64),
        ),
    ]
