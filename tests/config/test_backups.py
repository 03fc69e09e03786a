import threading

import pytest

from tests.conftest import require
from tests.support.drawings import PELICAN, drawing
from tests.support.servers import Postgres
from tests.support.site import Site, wait_for

pytestmark = pytest.mark.slow


def boards(site):
    slugs = [board["slug"] for board in site.http.get("/api/v1/boards").json()["results"]]
    return {slug: site.http.get(f"/api/v1/boards/{slug}.csv").text.replace(site.url, "") for slug in slugs}


def test_a_live_sqlite_site_restores_to_postgresql_with_identical_boards(tmp_path, provider):
    require(Postgres.find(), "PostgreSQL")
    backup, done = tmp_path / "backup.zip", threading.Event()
    with Site(tmp_path / "old", provider.url, DATABASE_URL="", PELICAT_UPLOAD_RATE="9999/h") as old:
        old.serve()
        receipts = [old.upload(drawing(number), model=f"mödel {number}").json() for number in range(3)]
        assert old.run("run", "cats", "--models", "acme/small,acme/large", "--yes").returncode == 0
        ballot = old.http.post("/api/v1/arena/ballots").json()["ballot"]
        assert old.http.post("/api/v1/arena/votes", json={"ballot": ballot, "choice": "left"}).status_code == 200
        entry = old.finished(receipts[0]["id"])
        picture = old.http.get(entry["image_url"]).content

        def keep_writing():
            while not done.wait(0.1):
                receipt = old.upload(PELICAN, judge="false").json()
                old.http.delete(f"/api/v1/submissions/{receipt['id']}", headers={"X-Entry-Token": receipt["token"]})

        writer = threading.Thread(target=keep_writing)
        writer.start()
        saved = old.run("backup", backup)
        done.set()
        writer.join()
        assert saved.returncode == 0, saved.stderr
        assert backup.stat().st_mode & 0o077 == 0
        assert "site is running" in old.run("restore", backup).stderr
        before, votes = boards(old), old.http.get("/api/v1/arena/votes").json()["results"]

    with Postgres() as postgres, Site(tmp_path / "new", provider.url, DATABASE_URL=postgres.url) as new:
        damaged = bytearray(backup.read_bytes())
        damaged[len(damaged) // 2 : len(damaged) // 2 + 200] = bytes(200)
        (tmp_path / "damaged.zip").write_bytes(damaged)
        assert "not a whole Pelicat backup" in new.run("restore", tmp_path / "damaged.zip").stderr
        restored = new.run("restore", backup)
        assert restored.returncode == 0, restored.stderr
        assert "--replace" in new.run("restore", backup).stderr
        assert new.run("restore", backup, "--replace").returncode == 0
        new.serve()
        assert len(before) == 2 and len(votes) == 1
        wait_for(lambda: boards(new) == before, seconds=30)
        assert new.http.get("/api/v1/arena/votes").json()["results"] == votes
        assert new.http.get(new.submission(entry["id"])["image_url"]).content == picture
        assert new.finished(new.upload(PELICAN).json()["id"])["score"] == 70
        owner = {"X-Entry-Token": receipts[1]["token"]}
        assert new.http.delete(f"/api/v1/submissions/{receipts[1]['id']}", headers=owner).status_code == 204
