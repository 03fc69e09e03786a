"""The first steps of a supervised process. A spawned one imports this before Django is set up."""

import logging
import os
import signal
from typing import Any, NoReturn

import django
from django.apps import apps
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.2


def run_child(parent: int, function: str, *arguments: Any) -> NoReturn:
    def end_if_orphaned(*args: Any) -> None:
        if os.getppid() != parent:
            os.killpg(0, signal.SIGKILL)

    try:
        # django-q2 hangs when its whole group is signalled, so each child leads a group that only we signal.
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # A timer and not a thread, since a cluster goes on to fork.
        signal.signal(signal.SIGALRM, end_if_orphaned)
        signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
        if not apps.ready:
            django.setup()
        import_string(function)(*arguments)
    except Exception:
        logger.exception("A child process failed.")
    finally:
        # An ordinary exit would wait for a damaged cluster's processes. The supervisor ends those.
        os._exit(0)
