import pytest

from scoring.engines import describe
from scoring.suite_file import FaultySuite, read_suite
from tests.support.site import Site

TOWERS = """title = "Towers"
version = "towers-v1"
method = "panel"
system = "Draw."

[[axes]]
id = "stands_up"
looks_for = "whether it could stand."

[[axes]]
id = "height"
looks_for = "how tall it looks"

[[tasks]]
id = "tower"
title = "Tower"
prompt = "Draw a tower."
"""


def saved(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "suites/towers/suite.toml").parent.mkdir(parents=True)
    path.write_text(text, encoding)
    return path


def test_a_suite_brings_its_own_rubric(tmp_path, provider):
    suite = read_suite(saved(tmp_path, TOWERS, "utf-8-sig"))
    engine = describe(suite)
    assert "- stands_up: whether it could stand.\n- height: how tall it looks.\n" in engine["prompt"]
    assert "animal" not in engine["prompt"]
    assert list(suite.scorer.form(engine).model_fields) == ["comment", "stands_up", "height", "unsafe", "instructions"]
    verdicts = [suite.scorer.verdict({"stands_up": points, "height": 4}) for points in (1, 7, 9)]
    assert suite.scorer.figures(engine, {}, verdicts).value == 5.5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"panel"', '"Panel"', "method: Use 'pelican' or 'panel'."),
        ('"panel"', '"pelican"', "axes: The pelican method has a fixed rubric"),
        ('"height"', '"unsafe"', "axes.2.id: A verdict already uses the name"),
        ('"height"', '"stands_up"', "axes: Give each an id of its own."),
        ("prompt =", "promt =", "tasks.1.promt: There is no such key."),
        ('"towers-v1"', '"Towers 1"', "version: Use up to 40 lower-case"),
        ('"Draw."', "“Draw.”", "line 4"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, old, new, message):
    path = saved(tmp_path, TOWERS.replace(old, new))
    with pytest.raises(FaultySuite) as raised:
        read_suite(path)
    assert str(raised.value).startswith(f"{path}: ") and message in str(raised.value)


def test_a_faulty_suite_stops_start_up(tmp_path):
    path = saved(tmp_path, TOWERS.replace('"panel"', '"Panel"'))
    with Site(tmp_path, PELICAT_SUITES=str(tmp_path / "suites")) as site:
        done = site.run("check", "--deploy")
    assert (done.returncode, done.stderr) == (1, f"Pelicat cannot start:\n{path}: method: Use 'pelican' or 'panel'.\n")
