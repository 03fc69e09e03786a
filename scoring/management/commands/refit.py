from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from scoring.builtin.fitting.refitting import RECIPES, refit, save
from scoring.builtin.weights import NoWeights


class Command(BaseCommand):
    help = "Fit the built-in judge's heads again, and test them on drawings that were held out."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, metavar="FOLDER", help="the public drawings that the labels name")

    def handle(self, *args: Any, data: Path, **options: Any) -> None:
        try:
            fitted = {suite: refit(suite, data) for suite in RECIPES}
        except (NoWeights, OSError) as error:
            raise CommandError(error) from error
        for suite, head in fitted.items():
            save(suite, head)
            for name, figures in head.about["figures"].items():
                self.stdout.write(f"{suite}, {name}: {figures}")
