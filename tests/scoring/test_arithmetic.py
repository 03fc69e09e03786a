from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.arithmetic import round_half_up
from scoring.methods.panel import panel_score
from scoring.methods.pelican import DIMENSIONS, Pelican, settle, vision_total
from tests.support.provider import pelican_verdict

verdicts = st.tuples(*[st.integers(0, part.maximum) for part in DIMENSIONS.values()]).map(pelican_verdict)


def pelican_score(machine, runs):
    return Pelican().figures({}, {"total": machine}, runs).value


def test_halves_round_up():
    assert [round_half_up(value) for value in (0.5, 62.5, 63.5)] == [1, 63, 64]
    assert round_half_up(8.25, 1) == 8.3 and round_half_up(1.15, 1) == 1.2
    assert pelican_score(0, [pelican_verdict((0.1, 0.2, 0.7, 0.4, 0.1))]) == 2


def test_a_panel_takes_the_median_of_each_axis_then_the_mean():
    assert panel_score([{"a": 1, "b": 9}, {"a": 5, "b": 2}, {"a": 10, "b": 8}], ["a", "b"]) == 6.5


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 20), st.lists(verdicts, min_size=1, max_size=3))
def test_a_score_lies_among_its_runs_whatever_their_order(machine, runs):
    totals = [vision_total(run) for run in runs]
    assert min(totals) <= vision_total(settle(runs)) <= max(totals)
    assert 0 <= pelican_score(machine, runs) == pelican_score(machine, runs[::-1]) <= 100
