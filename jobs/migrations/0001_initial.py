import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("queue", models.CharField(choices=[("uploads", "Uploads"), ("runs", "Runs")], max_length=10)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("queue", models.CharField(choices=[("uploads", "Uploads"), ("runs", "Runs")], max_length=10)),
                ("handler", models.CharField(max_length=120)),
                ("subject", models.BigIntegerField(help_text="The id of the row to work on.")),
                ("batch", models.CharField(blank=True, db_index=True, max_length=40)),
                ("due_at", models.DateTimeField(help_text="Empty while the job is parked.", null=True)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("faults", models.PositiveIntegerField(default=0)),
                ("failing_since", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["queue", "due_at"], name="jobs_job_queue_f9d084_idx"),
                    models.Index(fields=["queue", "handler", "due_at"], name="jobs_job_queue_5d9eea_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("handler", "subject"), name="one_job_per_subject")],
            },
        ),
    ]
