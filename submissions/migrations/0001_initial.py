import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import submissions.models.entries


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("scoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="Who it is for.", max_length=120)),
                ("hash", models.CharField(max_length=64, unique=True)),
                ("ending", models.CharField(help_text="Its last characters, to tell it by.", max_length=4)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "API key",
            },
        ),
        migrations.CreateModel(
            name="BlockedPicture",
            fields=[
                ("render_hash", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Board",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=160, unique=True)),
                ("suite", models.CharField(max_length=40)),
                (
                    "origin",
                    models.CharField(
                        choices=[("upload", "Uploaded"), ("run", "Run here"), ("import", "Imported")], max_length=6
                    ),
                ),
                ("demo", models.BooleanField(default=False)),
                (
                    "setup",
                    models.JSONField(
                        help_text="What its engines' descriptions share: `scoring`, `judges`, `tasks` and more."
                    ),
                ),
                ("credit", models.CharField(blank=True, help_text="The source of an imported board.", max_length=200)),
                ("credit_url", models.URLField(blank=True)),
                (
                    "revision",
                    models.PositiveBigIntegerField(default=0, help_text="Rises with every change, to key caches."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Contestant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=90, unique=True)),
                ("name", models.CharField(max_length=400)),
                ("model", models.CharField(db_index=True, max_length=200, verbose_name="API id")),
                ("effort", models.CharField(blank=True, max_length=10)),
                ("harness", models.CharField(blank=True, max_length=80)),
                ("harness_version", models.CharField(blank=True, max_length=40)),
                ("seed", models.BigIntegerField(blank=True, null=True)),
                ("title", models.CharField(blank=True, help_text="The maker's name for the model.", max_length=200)),
                ("demo", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Counter",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Salt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(default=submissions.models.entries.new_public_id, max_length=14, unique=True),
                ),
                ("suite", models.CharField(max_length=40)),
                ("task", models.CharField(max_length=80)),
                (
                    "origin",
                    models.CharField(
                        choices=[("upload", "Uploaded"), ("run", "Run here"), ("import", "Imported")], max_length=6
                    ),
                ),
                ("demo", models.BooleanField(default=False)),
                ("attempt", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "call",
                    models.JSONField(blank=True, default=dict, help_text="The record of the call that produced it."),
                ),
                (
                    "cost",
                    models.FloatField(blank=True, help_text="USD billed for producing it, where known.", null=True),
                ),
                ("claimed_model", models.CharField(blank=True, max_length=80, verbose_name="model (self-reported)")),
                ("author", models.CharField(blank=True, max_length=80, verbose_name="author (self-reported)")),
                ("wants_listing", models.BooleanField(default=True)),
                (
                    "judge_on",
                    models.DateField(blank=True, db_index=True, help_text="Its day under the daily cap.", null=True),
                ),
                ("check_only", models.BooleanField(default=False)),
                ("token_hash", models.CharField(blank=True, max_length=64)),
                ("address_hash", models.CharField(blank=True, max_length=32)),
                ("raw_hash", models.CharField(blank=True, max_length=64)),
                ("render_hash", models.CharField(blank=True, db_index=True, max_length=64)),
                ("animation_hash", models.CharField(blank=True, max_length=64)),
                ("blank", models.BooleanField(default=False)),
                ("elements", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "moves",
                    models.BooleanField(blank=True, help_text="Whether it moves in Chromium, once checked.", null=True),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("judging", "Judging"),
                            ("scored", "Scored"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=7,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("valid", "Valid"),
                            ("refused", "Refused"),
                            ("cut_off", "Cut off"),
                            ("invalid", "Invalid"),
                        ],
                        default="valid",
                        max_length=7,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it failed, or why it is not valid.")),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("visible", "Visible"),
                            ("held", "Held"),
                            ("hidden", "Hidden"),
                            ("deleted", "Deleted"),
                        ],
                        default="visible",
                        max_length=7,
                    ),
                ),
                ("held_for", models.CharField(blank=True, max_length=200)),
                ("needs_review", models.BooleanField(default=False)),
                ("approved", models.BooleanField(default=False)),
                ("shown", models.BooleanField(default=False, help_text="Kept by `listing`; read through `listed()`.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("rendered_at", models.DateTimeField(blank=True, null=True)),
                ("scored_at", models.DateTimeField(blank=True, null=True)),
                (
                    "contestant",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="submissions.contestant",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.measurement",
                    ),
                ),
                (
                    "score",
                    models.ForeignKey(
                        blank=True,
                        help_text="The newest.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.score",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="Complaint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("address_hash", models.CharField(max_length=32)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="complaints", to="submissions.entry"
                    ),
                ),
            ],
            options={
                "verbose_name": "visitor report",
            },
        ),
        migrations.CreateModel(
            name="ReviewEntry",
            fields=[],
            options={
                "verbose_name": "entry to review",
                "verbose_name_plural": "review queue",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("submissions.entry",),
        ),
        migrations.CreateModel(
            name="EntryFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hash", models.CharField(db_index=True, max_length=64)),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="files",
                        to="submissions.entry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.FloatField()),
                ("ranked", models.BooleanField(default=False, help_text="Whether it counts. Kept by `listing`.")),
                (
                    "revision",
                    models.PositiveBigIntegerField(default=0, help_text="The board's, when this attempt last changed."),
                ),
                (
                    "board",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="submissions.board",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="results", to="submissions.entry"
                    ),
                ),
                (
                    "score",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="scoring.score",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(("shown", True)), fields=["suite", "-id"], name="entry_listed"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("shown", True)), fields=["suite", "origin", "outcome", "-id"], name="entry_shelf"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("shown", True)),
                fields=["suite", "origin", "outcome", "task", "-id"],
                name="entry_shelf_task",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(("needs_review", True)), fields=["id"], name="entry_needs_review"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["status"], name="submissions_status_da38e3_idx"),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.UniqueConstraint(fields=("entry", "address_hash"), name="one_complaint_each"),
        ),
        migrations.AddConstraint(
            model_name="entryfile",
            constraint=models.UniqueConstraint(fields=("entry", "hash"), name="one_claim_per_file"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("ranked", True)), fields=["board", "-value", "entry"], name="result_ranking"
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["board", "revision"], name="result_changes"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("board", "entry"), name="one_result_per_board"),
        ),
    ]
