"""Which of a set of files describes a page. `shardOf` in the theme's `pages.js` must agree."""

import re

SHARDS = 16
_SUFFIX = re.compile(r"(^|/)index\.html$|\.html$")


def shard_of(url: str) -> int:
    """Choose a file by the last part of the URL, which most moves keep."""
    return sum(_SUFFIX.sub("", url).rstrip("/").rpartition("/")[2].encode(errors="replace")) % SHARDS
