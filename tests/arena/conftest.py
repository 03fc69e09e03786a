from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.arena import make_drawing


@pytest.fixture
def pair(db):
    return make_drawing("acme/tabby", marks={"acme/judge": 8}), make_drawing("heron/calico", marks={"acme/judge": 3})


@pytest.fixture
def clock(monkeypatch):
    """Stops the clock that votes are stamped by. Call it to move on by some seconds."""
    moments = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: moments[-1])
    return lambda seconds: moments.append(moments[-1] + timedelta(seconds=seconds))
