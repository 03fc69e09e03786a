from django.apps import AppConfig
from django.conf import settings

from scoring.suite_file import FaultySuite, read_suite


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        """Stop here, and not on whichever page first needs a faulty suite."""
        for folder in settings.SUITE_FOLDERS:
            for path in sorted(folder.glob("*/suite.toml")):
                try:
                    read_suite(path)
                except FaultySuite as error:
                    raise SystemExit(f"Pelicat cannot start:\n{error}") from error
