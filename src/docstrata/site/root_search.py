"""Search on the unversioned pages, which finds the latest docs too."""

import json
from urllib.parse import quote

from docstrata.core.blobs import Blob


def joined_index(own: Blob, latest: Blob, folder: str) -> Blob:
    index = json.loads(own.read())
    index["docs"] += [
        e | {"location": quote(folder) + e["location"]} for e in json.loads(latest.read())["docs"]
    ]
    return Blob.of(json.dumps(index, separators=(",", ":")))
