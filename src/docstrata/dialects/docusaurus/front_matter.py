"""Front matter as Docusaurus reads it."""

import re
from typing import Any

import yaml

from docstrata.core import data

_FLAGS = ("draft", "unlisted", "hide_title", "hide_table_of_contents", "parse_number_prefixes")
_BOOLEAN = "tag:yaml.org,2002:bool"


class _Loader(yaml.CSafeLoader):
    """Only `true` and `false` are booleans, as in YAML 1.2. PyYAML would also take `on` and `no`."""


_Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag != _BOOLEAN]
    for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
}
_Loader.add_implicit_resolver(_BOOLEAN, re.compile("(?:true|True|TRUE|false|False|FALSE)$"), list("tTfF"))


def read_front_matter(text: str, name: str) -> dict[str, Any]:
    meta = data.front_matter(text, name, _Loader)
    for flag in _FLAGS:
        # Whoever writes `draft: yes` does not want the page published.
        if isinstance(word := meta.get(flag), str):
            meta[flag] = word.lower() in ("true", "yes", "on")
    if isinstance(keywords := meta.get("keywords"), list):
        meta["keywords"] = ", ".join(map(str, keywords))
    return meta
