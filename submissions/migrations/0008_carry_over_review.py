from typing import Any

from django.db import migrations
from django.utils import timezone

FLAGS = {"unsafe": "The judge found it unsafe to show.", "instructions": "The judge found instructions in it."}


def separate_decisions(apps: Any, schema_editor: Any) -> None:
    """Hiding used to block the picture too. Both now hold, so lifting one shows nothing by surprise."""
    Complaint, Entry = (apps.get_model("submissions", name) for name in ("Complaint", "Entry"))
    Entry.objects.filter(visibility="hidden").update(hidden=True)
    Entry.objects.filter(visibility="visible").exclude(held_for="").update(held_for="")
    Complaint.objects.filter(entry__visibility="visible", entry__needs_review=False).update(dismissed=True)


def flag_pictures(apps: Any, schema_editor: Any) -> None:
    Entry, FlaggedPicture = (apps.get_model("submissions", name) for name in ("Entry", "FlaggedPicture"))
    flagged = apps.get_model("scoring", "Score").objects.filter(task="pelican/pelican", detail__flags__0__isnull=False)
    for render_hash, detail in list(flagged.values_list("render_hash", "detail")):
        uploads = Entry.objects.filter(origin="upload", render_hash=render_hash)
        if uploads.filter(approved=True).exists():
            continue
        reason = " ".join(FLAGS[flag] for flag in detail["flags"])
        FlaggedPicture.objects.get_or_create(pk=render_hash, defaults={"reason": reason})
        unjudged = uploads.filter(visibility="visible", score=None)
        unjudged.update(visibility="held", held_for=reason, needs_review=True)


def book_places(apps: Any, schema_editor: Any) -> None:
    Entry, Place = (apps.get_model("submissions", name) for name in ("Entry", "Place"))
    for entry in Entry.objects.filter(judge_on__gte=timezone.now().date()):
        waiting = entry.status in {"queued", "judging"} and entry.visibility != "deleted"
        held_for = entry.raw_hash if waiting else ""
        Place.objects.create(day=entry.judge_on, address_hash=entry.address_hash, held_for=held_for, used=not waiting)


class Migration(migrations.Migration):
    dependencies = [("submissions", "0007_uploaders_places_and_review")]

    operations = [
        migrations.RunPython(separate_decisions, migrations.RunPython.noop),
        migrations.RunPython(flag_pictures, migrations.RunPython.noop),
        migrations.RunPython(book_places, migrations.RunPython.noop),
    ]
