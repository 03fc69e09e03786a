import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Engine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("hash", models.CharField(max_length=64, unique=True)),
                ("description", models.JSONField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Admission",
            fields=[
                (
                    "engine",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="scoring.engine",
                    ),
                ),
                ("problems", models.JSONField()),
                ("tested_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("machine", "Machine report"),
                            ("verdict", "Verdict"),
                            ("unused", "Unused reply"),
                            ("motion", "Motion"),
                            ("checks", "Checks"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "key",
                    models.CharField(db_index=True, help_text="The hash of everything that was asked.", max_length=64),
                ),
                ("judge", models.CharField(blank=True, max_length=200)),
                ("data", models.JSONField()),
                ("reply", models.TextField(blank=True, help_text="The judge's raw reply.")),
                (
                    "call",
                    models.JSONField(
                        default=dict, help_text="Tokens, cost, latency, provider and the parameters sent."
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "unused"), _negated=True),
                        fields=("key",),
                        name="one_answer_per_question",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("input_hash", models.CharField(max_length=64)),
                ("task", models.CharField(help_text="suite/task", max_length=140)),
                ("render_hash", models.CharField(blank=True, max_length=64)),
                ("value", models.FloatField(help_text="0 to 100 for a pelican, 0 to 10 from a panel, S for an app.")),
                ("detail", models.JSONField(default=dict)),
                ("engine", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="scoring.engine")),
                ("measurements", models.ManyToManyField(related_name="scores", to="scoring.measurement")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("input_hash", "task", "engine"), name="one_score_per_engine")
                ],
            },
        ),
    ]
