import asyncio
from collections.abc import Awaitable
from typing import Any


async def together(*actions: Awaitable[Any]) -> list[Any]:
    """Do several things at once, and return their results in order. Unlike gather, a failure waits for the others."""
    results = await asyncio.gather(*actions, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results
