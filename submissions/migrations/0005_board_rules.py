import re
from collections import Counter
from typing import Any

from django.db import migrations, models

from scoring.suite import suites


def copy_rules(apps: Any, schema_editor: Any) -> None:
    """Until now boards read these from their suites. Their revisions rise, since their intervals have changed."""
    editions: Counter[Any] = Counter()
    for board in apps.get_model("submissions", "Board").objects.order_by("pk"):
        board.suite_title = board.suite
        if suite := suites().get(board.suite):
            board.suite_title, board.attempts = suite.title, suite.attempts
            board.tasks = [task.model_dump(exclude={"prompt"}) for task in suite.tasks]
        judges = [re.sub(r"[^/:]+/", "", judge) for judge in board.setup.get("judges", [])]
        name = (board.suite_title, board.origin, board.credit, *judges)
        editions[name] += 1
        board.edition = editions[name]
        board.revision += 1
        board.save()


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0004_model_key"),
    ]

    operations = [
        migrations.AddField(
            model_name="board",
            name="attempts",
            field=models.PositiveIntegerField(default=4, help_text="How many a run makes at each task."),
        ),
        migrations.AddField(
            model_name="board",
            name="edition",
            field=models.PositiveIntegerField(default=1, help_text="Tells apart boards that would have the same name."),
        ),
        migrations.AddField(
            model_name="board",
            name="ready",
            field=models.BooleanField(
                default=False, help_text="It may be current although it ranks fewer than the last."
            ),
        ),
        migrations.AddField(
            model_name="board",
            name="suite_title",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="board",
            name="tasks",
            field=models.JSONField(default=list, help_text="Each one's `id`, `title` and limits, in order."),
        ),
        migrations.RunPython(copy_rules, migrations.RunPython.noop),
    ]
