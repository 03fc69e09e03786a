"""The API's reads, found from its schema, so that a new endpoint is covered without being named."""

import re
from itertools import product
from urllib.parse import urlencode


def reads(client):
    """Each GET operation's path, with its parameters."""
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    return {path: operations["get"]["parameters"] for path, operations in paths.items() if "get" in operations}


def urls_for(path, parameters, examples):
    """The path with every choice of its required parameters. One that has no examples of its own is given all."""
    everything = sorted({value for values in examples.values() for value in values})
    names = [parameter["name"] for parameter in parameters if parameter["required"]]
    for values in product(*(examples.get(name, everything) for name in names)):
        chosen = dict(zip(names, values, strict=True))
        url = re.sub(r"\{(\w+)\}", lambda found, chosen=chosen: chosen.pop(found[1]), path)
        yield f"{url}?{urlencode(chosen)}".rstrip("?")
