import logging
import re

from django.conf import settings

PRIVATE_LINK = re.compile(r"(?<=/manage/)[\w-]+")


class Formatter(logging.Formatter):
    """Keeps providers' keys and private links out of the log, whichever library wrote the line."""

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and record.name.startswith("django_redis"):
            # It logs a whole traceback for each call that it forgives.
            record = logging.makeLogRecord({**vars(record), "exc_info": None, "msg": f"Redis: {record.exc_info[1]}"})
        line = PRIVATE_LINK.sub("[token]", super().format(record))
        for key in settings.PROVIDER_KEY, *(provider["key"] for provider in settings.PROVIDERS.values()):
            if len(key) > 8:
                line = line.replace(key, "[key]")
        return line
