import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from scoring.svg import inspection
from scoring.svg.drawing import read_drawing
from scoring.svg.inspection import INSPECTOR, refuse_early
from scoring.svg.lanes import Lanes
from scoring.svg.processes import RenderFault
from scoring.svg.refusal import Refusal
from tests.scoring.svg.helpers import refusal_of, svg
from tests.scoring.svg.large import DOT, GROWING

LATIN = '<?xml version="1.0" encoding="ISO-8859-1"?>' + svg('<text wings="2">Vélo</text>')
MALFORMED = svg("<g>").encode()
HEAVY = GROWING["CSS transforms"][0](9_000).encode()


@pytest.fixture
def limited(monkeypatch):
    def use(**limits):
        pool = Lanes(replace(INSPECTOR, **limits), quick=2, slow=2)
        monkeypatch.setattr(inspection, "_lanes", lambda process: pool)

    return use


def inspect_drawing(raw):
    return asyncio.run(inspection.inspect_drawing(raw))


def inspectors():
    return {child.pid for child in psutil.Process().children() if "inspection_child" in " ".join(child.cmdline())}


@pytest.mark.parametrize("raw", [LATIN, LATIN.encode("latin-1")])
def test_a_child_process_finds_what_this_one_would(raw):
    assert inspect_drawing(raw) == read_drawing(raw)


@pytest.mark.parametrize("inspect", [inspect_drawing, refuse_early])
def test_a_refusal_arrives_whole(inspect):
    with pytest.raises(Refusal) as caught:
        inspect(MALFORMED)
    assert caught.value.args == refusal_of(MALFORMED).args


def test_processes_are_reused():
    inspect_drawing(LATIN)
    before = inspectors()
    for _ in range(10):
        inspect_drawing(LATIN)
    assert len(inspectors() - before) <= 1


def test_passing_the_cpu_limit_is_the_drawings_fault(limited):
    limited(cpu_seconds=0.1)
    with pytest.raises(Refusal, match="CPU") as caught:
        inspect_drawing(HEAVY)
    assert caught.value.code == "too_complex"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no memory cap")
def test_passing_the_memory_cap_is_the_drawings_fault(limited):
    inspect_drawing(LATIN)
    at_rest = min(psutil.Process(pid).memory_info().vms for pid in inspectors())
    limited(memory_bytes=at_rest + 8 * 1024**2)
    with pytest.raises(Refusal, match="memory"):
        inspect_drawing(GROWING["broken CSS"][0](120_000))


def test_a_busy_machine_refuses_nothing(limited):
    limited(deadline_seconds=0.01)
    with pytest.raises(RenderFault, match="busy"):
        inspect_drawing(HEAVY)
    assert refuse_early(HEAVY) is None


def test_only_two_web_threads_wait_for_slow_drawings(limited):
    limited(first_try_seconds=0.02, cpu_seconds=0.5)
    with ThreadPoolExecutor(8) as threads:
        outcomes = [threads.submit(refuse_early, HEAVY, owner="one") for _ in range(8)]
    assert sum(isinstance(outcome.exception(), Refusal) for outcome in outcomes) == 2


def test_a_crowd_of_ordinary_uploads_all_get_their_refusal():
    with ThreadPoolExecutor(12) as threads:
        outcomes = [threads.submit(refuse_early, MALFORMED) for _ in range(24)]
    assert {outcome.exception().code for outcome in outcomes} == {"malformed"}
    assert refuse_early(svg(DOT).encode()) is None
