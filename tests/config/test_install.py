import subprocess
import sys

import pytest

from tests.support.drawings import PELICAN, ROOT
from tests.support.site import Site


def run(*command):
    subprocess.run([sys.executable, "-m", *map(str, command)], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_site_runs_outside_the_checkout(tmp_path, provider, source):
    package = f"git+file://{ROOT}"
    if source == "wheel":
        run("build", "--outdir", tmp_path / "dist", ROOT)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run("venv", "--without-pip", tmp_path / "venv")
    run("pip", "--python", tmp_path / "venv/bin/python", "install", "-q", "-c", ROOT / "requirements.lock", package)
    with Site(tmp_path / "site", provider.url, command=[tmp_path / "venv/bin/pelicat"]) as site:
        entry = site.finished(site.serve(demo=True).upload(PELICAN).json()["id"])
        assert entry["score"] == 70
        assets = ["/static/css/site.css", "/static/fonts/fraunces-600.woff2", "/static/admin/css/base.css"]
        for path in ["/", "/apps/", entry["url"], f"{entry['url']}share.png", *assets]:
            assert site.http.get(path).status_code == 200, path
