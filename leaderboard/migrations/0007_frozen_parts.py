from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0006_private_quotes"),
    ]

    operations = [
        migrations.AddField(
            model_name="frozenresult",
            name="parts",
            field=models.JSONField(help_text="What a track's rows need beside the value.", null=True),
        ),
    ]
