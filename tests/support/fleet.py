"""Several machines in production mode that share PostgreSQL, Redis and a bucket, and no disk."""

from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from tests.support.provider import FakeProvider
from tests.support.servers import Bucket, Postgres, Redis
from tests.support.site import Site

SERVERS = Postgres, Redis, Bucket


@contextmanager
def fleet(folder, *names):
    """Yields the servers, the provider, and a `Site` for each name, with nothing of Pelicat started."""
    with ExitStack() as stack:
        postgres, redis, bucket = (stack.enter_context(server()) for server in SERVERS)
        provider = stack.enter_context(FakeProvider())
        machines = {}
        for name in names:
            site = machines[name] = stack.enter_context(Site(folder / name, provider.url, DATABASE_URL=""))
            site.env |= bucket.env | {
                "PELICAT_ENV": "production",
                "PELICAT_URL": site.url,
                "SECRET_KEY": "0123456789abcdef" * 4,
                "PELICAT_TRUSTED_PROXIES": "1",
                "PELICAT_UPLOAD_RATE": "10000/h",
                "PELICAT_DAILY_UPLOADS": "10000",
                "OPENROUTER_API_KEY": "sk-test-not-for-logs",
                "DATABASE_URL": postgres.url,
                "REDIS_URL": redis.url,
            }
        yield SimpleNamespace(postgres=postgres, redis=redis, bucket=bucket, provider=provider, **machines)
