"""Implements stand-ins for the few of Node's functions by which configs find and read their own files."""

import json
import posixpath
from collections.abc import Callable
from urllib.parse import unquote, urljoin

from docstrata.core import data
from docstrata.dialects.docusaurus.javascript.library import functions, whole
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Record


def node_modules(folder: str, require: Function, read_file: Callable[[str], str]) -> dict[str, Record]:
    """Return Node's built-in modules by name.

    `folder` stands for the working directory, and `read_file` raises ValueError to refuse a file.
    """

    def resolve(*names: str) -> str:
        return posixpath.normpath(posixpath.join(folder, *names))

    return {
        "path": functions(
            join=whole(lambda *names: posixpath.normpath("/".join(filter(None, names)))),
            resolve=whole(resolve),
            dirname=whole(posixpath.dirname),
        ),
        "url": functions(fileURLToPath=whole(_path_of)),
        "module": functions(createRequire=lambda _: require),
        "fs": functions(readFileSync=whole(lambda name, *_: read_file(resolve(_path_of(name))))),
    }


def node_globals() -> dict[str, object]:
    # `docusaurus build` sets this one variable. The others differ from machine to machine.
    process = functions()
    process["env"] = environment = functions()
    environment["NODE_ENV"] = "production"
    parse = whole(lambda text: with_records(data.bounded(json.loads(text), "JSON.parse"), ""))
    return {"process": process, "JSON": functions(parse=parse), **functions(**{"new URL": whole(_file_url)})}


def with_records(value: object, name: str) -> object:
    """Turn the objects in JSON data into records, so that they can be spread and merged like any other."""
    if isinstance(value, dict):
        return Record(Place(name), {key: with_records(item, name) for key, item in value.items()})
    return [with_records(item, name) for item in value] if isinstance(value, list) else value


def _file_url(link: str, base: str) -> str:
    if not base.startswith("file://"):
        raise ValueError
    return urljoin(base, link)


def _path_of(name: str) -> str:
    return unquote(name.removeprefix("file://")) if name.startswith("file://") else name
