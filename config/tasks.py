import time
from contextlib import suppress

from django.conf import settings

from jobs.schedules import scheduled


@scheduled(minutes=24 * 60)
def remove_partial_files() -> None:
    """A process that is killed as it writes a file cannot clear up after itself."""
    for path in settings.DATA_DIR.glob("files/*/*.part"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - 3600:
                path.unlink()
