from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0005_board_rules"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredSuite",
            fields=[
                ("id", models.CharField(max_length=40, primary_key=True, serialize=False)),
                (
                    "private",
                    models.BooleanField(default=False, help_text="Kept here, so that it outlives the suite's file."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="contestant",
            name="source",
            field=models.CharField(
                blank=True, help_text="Who collected its drawings. Empty if run here.", max_length=80
            ),
        ),
    ]
