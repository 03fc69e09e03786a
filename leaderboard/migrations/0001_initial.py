import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Standings",
            fields=[
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="submissions.board",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "rules",
                    models.CharField(help_text="The hash of the rules that they were counted by.", max_length=64),
                ),
                ("tallies", models.TextField(help_text="JSON, by contestant id.")),
            ],
            options={
                "verbose_name_plural": "standings",
            },
        ),
    ]
