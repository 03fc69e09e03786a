"""The site benchmark's sites, at each size and on each database. They are made once, and kept in a folder."""

import shutil
from contextlib import ExitStack, contextmanager

from tests.benchmarks.seed import seed_site
from tests.support.servers import Postgres
from tests.support.site import Site, free_port

SCALES = 0.1, 1


class KeptPostgres(Postgres):
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()

    def __enter__(self):
        if not self.folder.exists():
            self.folder.mkdir()
            self.prepare()
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()


def succeed(site, *arguments):
    done = site.run(*arguments, timeout=None)
    assert done.returncode == 0, done.stdout + done.stderr


def new_site(folder, provider_url, database_url=""):
    site = Site(folder, provider_url, DATABASE_URL="", PELICAT_API_RATE="100000/m", PELICAT_EXPORT_RATE="1000/m")
    # Given this from the start, it would make a database of its own, and drop it at the end.
    site.env["DATABASE_URL"] = database_url
    return site


def bring_up_to_date(site):
    succeed(site, "migrate")
    succeed(site, "shell", "--command", "from tests.benchmarks.site_extras import add_extras; add_extras()")
    (site.folder / "ready").touch()
    return site


def on_sqlite(folder, scale, provider_url):
    site = new_site(folder / f"sqlite-{scale}", provider_url)
    if not (site.folder / "ready").exists():
        print(f"Seeding {site.folder}", flush=True)
        shutil.rmtree(site.folder / "data", ignore_errors=True)
        seed_site(site, scale)
    return bring_up_to_date(site)


def on_postgresql(folder, scale, provider_url, postgres):
    """A copy of the site on SQLite."""
    site = new_site(folder / f"postgresql-{scale}", provider_url, postgres.url)
    if not (site.folder / "ready").exists():
        with on_sqlite(folder, scale, provider_url) as source:
            print(f"Copying it to {site.folder}", flush=True)
            succeed(source, "backup", "copy.zip")
            succeed(site, "restore", "--replace", source.folder / "copy.zip")
            (source.folder / "copy.zip").unlink()
            shutil.copytree(source.folder / "data/files", site.folder / "data/files", dirs_exist_ok=True)
    return bring_up_to_date(site)


@contextmanager
def stocked_sites(folder, database, provider_url):
    """The smaller site and the larger, not yet serving."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        sites = []
        for scale in SCALES:
            if database == "sqlite":
                site = on_sqlite(folder, scale, provider_url)
            else:
                postgres = stack.enter_context(KeptPostgres(folder / f"server-{scale}"))
                site = on_postgresql(folder, scale, provider_url, postgres)
            sites.append(stack.enter_context(site))
        yield sites
