import logging
import re

from django.conf import settings

PRIVATE_LINK = re.compile(r"(?<=/manage/)[\w-]+")


class Formatter(logging.Formatter):
    """Keeps the provider key and private links out of the log, whichever library wrote the line."""

    def format(self, record: logging.LogRecord) -> str:
        line = PRIVATE_LINK.sub("[token]", super().format(record))
        return line.replace(settings.PROVIDER_KEY, "[key]") if len(settings.PROVIDER_KEY) > 8 else line
