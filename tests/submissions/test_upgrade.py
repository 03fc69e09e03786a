"""Uploads and decisions that the last release stored."""

import pytest

from tests.config.test_upgrade import JOBS, TODAY, api, get, release, succeed  # noqa: F401
from tests.support.drawings import drawing
from tests.support.evidence import lines_of, unzipped
from tests.support.provider import pelican_verdict
from tests.support.site import Site, wait_for

pytestmark = pytest.mark.slow

QUOTING = '<use href="file:///C:/Users/Marlow/x.png"/><g id="Marlow"/><g id="Marlow" Marlow="1" fill="url(#Marlow2)"/>'
MOVING = '<circle r="9"><animate attributeName="cx" values="0;100" dur="1s"/></circle>'
IMPORTS = "from submissions.models import *; from submissions import moderation; from scoring.models import *\n"
DECIDE = """
from leaderboard.evidence.snapshots import freeze
freeze(Board.objects.get())
moderation.delete(Entry.objects.get(claimed_model="deleted"))
moderation.hide(Entry.objects.get(claimed_model="hidden"))
"""


def test_quotes_become_private_while_fingerprints_and_decisions_stand(release, provider, tmp_path):  # noqa: F811
    with Site(tmp_path, provider.url, command=release) as site:

        def upload(name, svg, **fields):
            receipt = site.upload(svg, model=name, **fields).json()
            site.finished(receipt["id"])
            return receipt

        site.serve("--processes", 1)
        quoting = upload("quoting", drawing(1, QUOTING))
        upload("deleted", drawing(2, QUOTING))
        upload("GPT-5", drawing(3, MOVING))
        hidden, twin = upload("hidden", drawing(4)), upload("twin", drawing(5), judge="false")
        provider.script.append(pelican_verdict(unsafe=True))
        upload("flagged", drawing(5))
        site.shell(IMPORTS + DECIDE)
        fingerprint = wait_for(lambda: api(site, "snapshots")["results"][0]["fingerprint"])
        assert "Marlow" in get(site, quoting["url"]).text
        site.stop()

        site.command = TODAY
        site.serve_without_workers("--no-demo")
        (snapshot,) = api(site, "snapshots")["results"]
        for source, pinned, gaps in [
            (f"snapshots/{snapshot['id']}", ["--fingerprint", fingerprint], 3),
            ("boards/pelican-v1-uploads", [], 0),
        ]:
            bundle = get(site, f"/api/v1/{source}/evidence.zip").content
            assert b"Marlow" not in b"".join(unzipped(bundle).values())
            assert sum(line["gap"] for line in lines_of(unzipped(bundle))) == gaps
            (tmp_path / "bundle.zip").write_bytes(bundle)
            assert "Verified" in succeed(site, "verify", tmp_path / "bundle.zip", *pinned)

        owner = {"Cookie": f"pelicat_owner={quoting['token']}"}
        assert "Marlow" not in get(site, quoting["url"]).text
        assert "C:/Users/Marlow" in site.http.get(quoting["url"], headers=owner).text
        site.http.delete(f"/api/v1/submissions/{quoting['id']}", headers={"X-Entry-Token": quoting["token"]})
        stored = site.shell(IMPORTS + "print(*Entry.objects.values(), *Measurement.objects.values())")
        assert "Marlow" not in stored and "'model_key': 'gpt5'" in stored
        assert site.http.get(hidden["url"]).status_code == 404 and site.submission(twin["id"])["held"]
        assert "check_motion" in site.shell(JOBS)
