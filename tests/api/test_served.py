"""The API on a real server: its schema, its manual and its reference page."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.conftest import require
from tests.support.drawings import PELICAN, ROOT
from tests.support.pages import problems_on
from tests.support.site import Site

WORLD = """
import json
from tests.support.world import make_world
world = make_world()
print(json.dumps(world.examples))
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    rates = {"PELICAT_UPLOAD_RATE": "100000/h", "PELICAT_API_RATE": "100000/m", "PELICAT_EXPORT_RATE": "100000/h"}
    with Site(tmp_path_factory.mktemp("api"), **rates) as site:
        site.serve("--processes", "1")
        site.examples = json.loads(site.shell(WORLD))
        yield site


def examples_in(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def run_example(site, *command):
    (site.folder / "pelican.svg").write_text(PELICAN)
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    env = site.env | {"SITE": site.url, "PATH": path, "no_proxy": "*"}
    done = subprocess.run(command, env=env, cwd=site.folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"
    return done.stdout


def test_the_manuals_examples_run(served):
    require(shutil.which("curl"), "curl")
    shell = "\n".join(examples_in("api.md", "sh") + examples_in("evidence.md", "sh"))
    said = run_example(served, "bash", "-e", "-o", "pipefail", "-c", shell)
    assert '"rows"' in said and '"token"' in said and "304" in said and "Verified pelican-v1" in said
    tables = run_example(served, sys.executable, "-c", "\n".join(examples_in("api.md", "python")))
    assert "acme/large" in tables and "x-ai/grok-4.3" in tables


def test_the_reference_works_offline_and_snapshots_are_accessible(served, page):
    page.goto(f"{served.url}/api/v1/")
    board = page.locator(".opblock", has=page.locator('[data-path="/api/v1/boards/{slug}"]'))
    board.locator(".opblock-summary-control").click()
    board.get_by_role("button", name="Try it out").click()
    board.get_by_placeholder("slug").fill("cats-v1")
    board.get_by_role("button", name="Execute").click()
    assert '"contestant": "acme/large"' in board.locator(".live-responses-table").inner_text()
    for snapshot in served.http.get("/api/v1/snapshots").json()["results"][1:]:
        page.goto(snapshot["url"])
        assert problems_on(page) == []
    page.get_by_role("link", name="Snapshots").click()
    page.get_by_role("link", name="Download the zip").wait_for()
    assert problems_on(page) == []


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_or_mismatch(served):
    """Most generated ids name nothing, so the site's real ones are mixed in."""
    config = [f"[dictionaries.{name}]\nvalues = {values!r}" for name, values in served.examples.items()]
    config += ["[parameters]"]
    for name in served.examples:
        place = "query" if name == "board" else "path"
        config.append(f'"{place}.{name}" = {{ dictionary = "{name}", probability = 0.7 }}')
    (served.folder / "schemathesis.toml").write_text("\n".join(config))
    options = ["--checks", CHECKS, "--seed", "6", "--max-examples", "25", "--request-timeout", "120", "--no-color"]
    options += ["--suppress-health-check", "all", "--phases", "examples,coverage,fuzzing"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/api/v1/openapi.json", *options]
    env = os.environ | {"no_proxy": "*"}
    done = subprocess.run(command, cwd=served.folder, env=env, capture_output=True, text=True, timeout=3000)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 500
