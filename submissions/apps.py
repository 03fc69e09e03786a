from django.apps import AppConfig
from django.db.models.signals import post_save


class SubmissionsConfig(AppConfig):
    name = "submissions"

    def ready(self) -> None:
        from jobs.commands import database_ready
        from submissions.privacy import record_privacy

        database_ready.connect(record_privacy)
        # A board is stored before its first entry, wherever the work was started.
        post_save.connect(record_privacy, "submissions.Board")
