import sys
from typing import Any

from django.apps import AppConfig

from scoring.judges.choice import fetch_weights
from scoring.suite import suites
from scoring.suite_file import FaultySuite


def prepare_judge(sender: Any, **kwargs: Any) -> None:
    """Commands download the weights before they begin, so that no page or job ever waits for that."""
    if sender.does_work and (failure := fetch_weights(suites().values())):
        print(failure, file=sys.stderr)


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        # It imports models, which are not loaded when this module is.
        from jobs.commands import database_ready

        database_ready.connect(prepare_judge)
        try:
            suites()
        except FaultySuite as error:
            # Here, and not on whichever page first needs the suite.
            raise SystemExit(f"Pelicat cannot start:\n{error}") from error
