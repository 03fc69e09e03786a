import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()
# Import every view now, so that the first visitor does not wait for it.
get_resolver().reverse_dict  # noqa: B018
# What is loaded by now lasts, so no request should pause for the collector to walk it.
gc.freeze()
# Cached standings are not frozen, and take it 0.1 s. By default it would walk them at every fifteenth new score.
gc.set_threshold(10_000)
