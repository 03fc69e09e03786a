from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0006_stored_suites"),
    ]

    operations = [
        migrations.CreateModel(
            name="FlaggedPicture",
            fields=[
                ("render_hash", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("reason", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("address_hash", models.CharField(max_length=32)),
                (
                    "held_for",
                    models.CharField(
                        db_index=True, help_text="The hash of a file, then of its picture.", max_length=64
                    ),
                ),
                ("used", models.BooleanField(default=False, help_text="Whether the judge has been called.")),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="complaint",
            name="one_complaint_each",
        ),
        migrations.RenameIndex(
            model_name="entry",
            new_name="entry_gallery",
            old_name="entry_shelf",
        ),
        migrations.RenameIndex(
            model_name="entry",
            new_name="entry_gallery_task",
            old_name="entry_shelf_task",
        ),
        migrations.AddField(
            model_name="complaint",
            name="dismissed",
            field=models.BooleanField(default=False, help_text="Staff have approved the entry since."),
        ),
        migrations.AddField(
            model_name="entry",
            name="example",
            field=models.BooleanField(default=False, help_text="The site's own drawing, shown to new visitors."),
        ),
        migrations.AddField(
            model_name="entry",
            name="expires_at",
            field=models.DateTimeField(blank=True, db_index=True, help_text="When it will be deleted.", null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="hidden",
            field=models.BooleanField(default=False, help_text="Staff hid this entry itself."),
        ),
        migrations.AddField(
            model_name="entry",
            name="quotes",
            field=models.JSONField(blank=True, default=list, help_text="The file's own text, for each finding."),
        ),
        migrations.AddField(
            model_name="entry",
            name="sealed_token",
            field=models.CharField(blank=True, help_text="Only its uploader's secret opens this.", max_length=200),
        ),
        migrations.AddField(
            model_name="entry",
            name="uploader_hash",
            field=models.CharField(blank=True, db_index=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="entry",
            name="token_hash",
            field=models.CharField(blank=True, db_index=True, max_length=64),
        ),
        migrations.AddConstraint(
            model_name="complaint",
            constraint=models.UniqueConstraint(
                condition=models.Q(("dismissed", False)),
                fields=("entry", "address_hash"),
                name="one_open_complaint_each",
            ),
        ),
        migrations.AddIndex(
            model_name="place",
            index=models.Index(fields=["day", "address_hash"], name="place_of_address"),
        ),
    ]
