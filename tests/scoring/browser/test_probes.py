import pytest

from tests.scoring.browser.support import drawing, page

GO = '<button data-testid="go" style="padding: 12px">Go</button>'


def failed_probes(bench, source, **fields):
    judgement = bench.run(source, probe=True, controls=["go"], **fields)
    assert judgement.screenshots["presentation"].startswith(b"\xff\xd8")
    return [probe.name for probe in judgement.probes if probe.passed is False]


@pytest.mark.parametrize(
    ("body", "failed"),
    [
        (GO + "<style>button:focus { outline: none; box-shadow: 0 0 0 3px blue }</style>", []),
        (GO + "<style>button:focus { outline: none }</style>", ["visible focus"]),
        ('<div data-testid="go" onclick="">Go</div>', ["keyboard reach"]),
        (GO + '<input style="height: 30px"><p style="color: #ccc">Faint</p>', ["accessible names", "contrast"]),
        (GO + '<button style="width: 12px; height: 12px; padding: 0">a</button>' * 2, ["target size"]),
        (
            GO + '<p style="width: 600px">Wide</p><script>setTimeout(() => missing())</script>',
            ["phone reflow", "no errors"],
        ),
        (f'<div style="overflow: hidden"><p style="margin-left: 500px">{GO}</p></div>', ["phone reflow"]),
    ],
)
def test_each_probe_finds_its_own_fault(bench, body, failed):
    assert failed_probes(bench, page(body)) == failed


def test_a_drawing_needs_a_title_and_a_view_box(bench):
    source = drawing("<circle r='9'/>").replace('viewBox="0 0 640 400"', 'width="640"')
    assert failed_probes(bench, source, kind="svg") == ["accessible names", "phone reflow"]


def test_probes_with_nothing_to_measure_are_left_out(bench):
    judgement = bench.run(page('<p style="color: #ccc">Faint</p>'), probe=True)
    assert [probe.name for probe in judgement.probes if probe.passed is not None] == [
        "contrast",
        "phone reflow",
        "no errors",
    ]
    assert judgement.implicit == pytest.approx(2 / 3)
