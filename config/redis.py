import logging
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)


def forgiving(method: Callable[..., Any], fallback: Any) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except RedisError as error:
            logger.warning("Redis is out of reach: %s", error)
            return fallback(*args, **kwargs)

    return call


class ForgivingCache(RedisCache):
    """Nothing in the cache is needed, so the site carries on without Redis as if it were empty."""

    get = forgiving(RedisCache.get, lambda self, key, default=None, version=None: default)
    set = forgiving(RedisCache.set, lambda *args, **kwargs: None)
    add = forgiving(RedisCache.add, lambda *args, **kwargs: True)
    incr = forgiving(RedisCache.incr, lambda *args, **kwargs: 1)
    clear = forgiving(RedisCache.clear, lambda self: False)
    delete = forgiving(RedisCache.delete, lambda *args, **kwargs: False)
