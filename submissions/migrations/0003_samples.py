from typing import Any

from django.conf import settings
from django.db import migrations, models

from scoring.hashing import digest


def merge_apps_boards(apps: Any, schema_editor: Any) -> None:
    Board = apps.get_model("submissions", "Board")
    for old in Board.objects.filter(suite="apps", mock=True):
        slug = f"{old.setup['scoring']}-runs-{digest(['apps', old.setup])[:6]}"
        fields = {"suite": "apps", "origin": old.origin, "setup": old.setup, "revision": old.revision}
        board, _ = Board.objects.get_or_create(slug=slug, defaults=fields)
        old.results.update(board=board)
        old.delete()


def unlist_samples(apps: Any, schema_editor: Any) -> None:
    Board, Entry, Result = (apps.get_model("submissions", name) for name in ("Board", "Entry", "Result"))
    real = Entry.objects.filter(sample=False, shown=True).exclude(origin="upload")
    if settings.PRODUCTION or real.exists():
        Entry.objects.filter(sample=True).update(wants_listing=False, shown=False)
        Result.objects.filter(entry__sample=True).update(ranked=False)
        Board.objects.update(revision=models.F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("submissions", "0002_contestant_released")]

    operations = [
        migrations.RenameField("contestant", "demo", "sample"),
        migrations.RenameField("entry", "demo", "sample"),
        migrations.RenameField("board", "demo", "mock"),
        migrations.AlterField(
            "entry",
            "sample",
            models.BooleanField(default=False, help_text="Model-written, to fill an empty local site."),
        ),
        migrations.AlterField(
            "board",
            "mock",
            models.BooleanField(
                default=False, help_text="It holds the mock's scores, which only samples may have here."
            ),
        ),
        migrations.AddIndex(
            "entry",
            models.Index(fields=["id"], condition=models.Q(sample=True, wants_listing=True), name="entry_sample"),
        ),
        migrations.RunPython(merge_apps_boards, migrations.RunPython.noop),
        migrations.RunPython(unlist_samples, migrations.RunPython.noop),
    ]
