import django.db.models.deletion
from django.db import migrations, models

import arena.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("suite", models.CharField(max_length=40)),
                ("demo", models.BooleanField(default=False)),
                ("tasks", models.JSONField(default=list, help_text="The tasks that have a pair to deal.")),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("uploads", models.PositiveIntegerField(default=0)),
                ("votes", models.PositiveBigIntegerField(default=0, help_text="Those that count.")),
                ("excluded", models.PositiveBigIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField(default=0, help_text="Rises with every change.")),
                ("fitted_revision", models.PositiveBigIntegerField(default=0)),
                ("fitted_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("suite", "demo"), name="one_pool_per_suite")],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("contestant", "Contestant"), ("upload", "Upload")], max_length=10)),
                ("active", models.BooleanField(default=True, help_text="Whether it has a drawing in the pool.")),
                (
                    "lot",
                    models.FloatField(
                        default=arena.models.draw_lot, help_text="A random number, for sampling through an index."
                    ),
                ),
                ("elo", models.FloatField(default=1500.0)),
                ("games", models.PositiveIntegerField(default=0)),
                ("both_bad", models.PositiveIntegerField(default=0)),
                ("rating", models.FloatField(null=True, verbose_name="Bradley-Terry rating")),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                ("rank_low", models.PositiveIntegerField(help_text="The best rank in its range.", null=True)),
                ("rank_high", models.PositiveIntegerField(help_text="The worst rank in its range.", null=True)),
                ("provisional", models.BooleanField(null=True)),
                (
                    "contestant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="submissions.contestant",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standing",
                        to="submissions.entry",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standings",
                        to="arena.pool",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exhibit",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="exhibit",
                        serialize=False,
                        to="submissions.entry",
                    ),
                ),
                ("task", models.CharField(max_length=80)),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="exhibits",
                        to="arena.pool",
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exhibits",
                        to="arena.standing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Voter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("hash", models.CharField(max_length=32, unique=True)),
                ("votes", models.PositiveIntegerField(default=0)),
                ("last_vote_at", models.DateTimeField()),
                ("excluded", models.BooleanField(db_default=False)),
                ("signs", models.PositiveSmallIntegerField(db_default=0, verbose_name="signs of rigging")),
                (
                    "habits",
                    models.JSONField(help_text="The figures behind the signs, as of the last refit.", null=True),
                ),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("excluded", True)), fields=["id"], name="voter_excluded")],
            },
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ballot", models.CharField(max_length=32)),
                (
                    "choice",
                    models.PositiveSmallIntegerField(choices=[(0, "Left"), (1, "Right"), (2, "Tie"), (3, "Both Bad")]),
                ),
                (
                    "change",
                    models.FloatField(
                        help_text="What the left side's Elo gained then; empty if it did not count.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "left",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.entry",
                    ),
                ),
                (
                    "left_standing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="arena.standing",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="arena.pool"
                    ),
                ),
                (
                    "right",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.entry",
                    ),
                ),
                (
                    "right_standing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="arena.standing",
                    ),
                ),
                (
                    "voter",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="log",
                        to="arena.voter",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("active", True)), fields=["pool", "kind", "elo", "id"], name="standing_elo"
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("active", True)), fields=["pool", "kind", "games", "lot"], name="standing_games"
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("active", True)), fields=["pool", "kind", "lot"], name="standing_lot"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("pool", "contestant"), name="one_standing_per_pool"),
        ),
        migrations.AddIndex(
            model_name="exhibit",
            index=models.Index(fields=["standing", "task", "entry"], name="exhibit_of_standing"),
        ),
        migrations.AddIndex(
            model_name="exhibit",
            index=models.Index(fields=["pool", "task", "standing"], name="exhibit_of_task"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["voter", "created_at"], name="vote_of_voter"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["pool", "id"], name="vote_of_pool"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("ballot",), name="one_vote_per_ballot"),
        ),
    ]
