import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import submissions.models.entries


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("scoring", "0001_initial"),
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Artifact",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="artifact",
                        serialize=False,
                        to="submissions.entry",
                    ),
                ),
                ("kind", models.CharField(max_length=9)),
                (
                    "ending",
                    models.CharField(
                        choices=[
                            ("completed", "Ended by itself"),
                            ("refused", "Refused"),
                            ("time_limit", "Stopped by a time limit"),
                            ("step_limit", "Stopped by a step limit"),
                            ("token_limit", "Stopped by a token limit"),
                            ("error", "Stopped by an error"),
                        ],
                        max_length=11,
                    ),
                ),
                ("prompt_hash", models.CharField(max_length=64)),
                (
                    "source_hash",
                    models.CharField(blank=True, help_text="Empty when nothing was generated.", max_length=64),
                ),
                ("disqualification", models.TextField(blank=True, help_text="Empty when it is qualified.")),
                ("import_key", models.CharField(blank=True, db_index=True, max_length=64)),
                ("picture_hash", models.CharField(blank=True, max_length=64)),
                (
                    "screenshots",
                    models.JSONField(default=dict, help_text="The hash of each failed check's screenshot."),
                ),
                (
                    "fault",
                    models.TextField(
                        blank=True,
                        help_text="While there is one, no result is published.",
                        verbose_name="judge failure",
                    ),
                ),
                ("audited_by", models.CharField(blank=True, max_length=150)),
                ("audited_at", models.DateTimeField(blank=True, null=True)),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        db_index=True, default=0, help_text="The board's, at its last change."
                    ),
                ),
            ],
            options={
                "verbose_name": "app artifact",
            },
        ),
        migrations.CreateModel(
            name="ReportCard",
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
                ("version", models.CharField(help_text="Names the board and the pool as they were.", max_length=250)),
                ("votes", models.PositiveBigIntegerField()),
                ("figures", models.JSONField()),
                ("made_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, unique=True)),
                ("suite", models.CharField(blank=True, help_text="Empty for a rescore.", max_length=40)),
                ("contestants", models.JSONField(default=list)),
                ("attempts", models.PositiveSmallIntegerField(null=True)),
                ("concurrency", models.PositiveSmallIntegerField()),
                ("budget", models.FloatField(help_text="USD. Empty when nothing in the run has a price.", null=True)),
                (
                    "committed",
                    models.FloatField(default=0, help_text="USD spent, plus the worst case of every call in flight."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("cancelled", "Cancelled"),
                            ("done", "Done"),
                        ],
                        default="running",
                        max_length=9,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it is paused.")),
                (
                    "head_start",
                    models.PositiveIntegerField(default=0, help_text="Steps already done when it last started."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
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
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(default=submissions.models.entries.new_public_id, max_length=14, unique=True),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("setup", models.JSONField(help_text="The board's, as it was.")),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(help_text="How many at each task made a contestant complete."),
                ),
                ("size", models.PositiveIntegerField(default=0, help_text="How many results it holds.")),
                (
                    "rows",
                    models.JSONField(
                        default=list, help_text="The contestants' rows; for uploads, each score with its count."
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="The hash of all its evidence, once sealed.", max_length=64),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "board",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="submissions.board",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="leaderboard.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.FloatField()),
                (
                    "raw_hash",
                    models.CharField(
                        help_text="A deleted entry forgets it, but the fingerprint must stand.", max_length=64
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.entry",
                    ),
                ),
                (
                    "score",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.score",
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="leaderboard.snapshot",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DesignScore",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("share", models.FloatField()),
                ("pairs", models.PositiveSmallIntegerField(help_text="Opponents × judges, each asked in both orders.")),
                ("consistent", models.PositiveSmallIntegerField(help_text="Pairs whose two verdicts agree.")),
                (
                    "bouts",
                    models.JSONField(help_text="For each pair: the opponent's entry id and both verdicts' keys."),
                ),
                (
                    "artifact",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="design_scores",
                        to="leaderboard.artifact",
                    ),
                ),
                (
                    "engine",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.engine",
                    ),
                ),
                ("verdicts", models.ManyToManyField(related_name="+", to="scoring.measurement")),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="leaderboard.run"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("artifact", "run"), name="one_design_score_per_pool")],
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("job", models.BigIntegerField()),
                ("lease", models.CharField(max_length=32)),
                ("suite", models.CharField(max_length=40)),
                ("purpose", models.CharField(choices=[("draw", "Draw"), ("judge", "Judge")], max_length=5)),
                ("model", models.CharField(max_length=200)),
                ("effort", models.CharField(blank=True, max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("flying", "In flight"),
                            ("billed", "Billed"),
                            ("unbilled", "Unbilled"),
                            ("lost", "Lost"),
                        ],
                        default="flying",
                        max_length=8,
                    ),
                ),
                ("charge", models.FloatField(help_text="USD: the worst case, until the bill is known.")),
                ("prompt_tokens", models.PositiveIntegerField(null=True)),
                ("completion_tokens", models.PositiveIntegerField(null=True)),
                ("sent_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="leaderboard.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["run", "state"], name="leaderboard_run_id_ececd7_idx"),
                    models.Index(fields=["model", "suite", "-sent_at"], name="leaderboard_model_fcbfdd_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("suite", models.CharField(max_length=40)),
                ("task", models.CharField(max_length=80)),
                ("attempt", models.PositiveSmallIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draw", "To draw"),
                            ("score", "To score"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="draw",
                        max_length=9,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it failed.")),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="slots", to="submissions.board"
                    ),
                ),
                (
                    "contestant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="submissions.contestant",
                    ),
                ),
                (
                    "engine",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.engine",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="submissions.entry",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="leaderboard.run",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["run", "state"], name="leaderboard_run_id_29e7b5_idx")],
            },
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("board", "revision"), name="one_snapshot_per_revision"),
        ),
        migrations.AddIndex(
            model_name="frozenresult",
            index=models.Index(fields=["snapshot", "-value", "entry"], name="frozen_ranking"),
        ),
    ]
