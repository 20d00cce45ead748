"""Paths within the site. They have no leading slash; a folder's ends in a slash, and the root's is empty."""

import posixpath
from collections.abc import Iterable
from urllib.parse import urlsplit


def relative(target: str, start: str) -> str:
    """Return the shortest link to `target` from the page at `start`."""
    folders, parts = start.split("/")[:-1], target.split("/")
    shared = 0
    while shared < min(len(folders), len(parts) - 1) and folders[shared] == parts[shared]:
        shared += 1
    return "../" * (len(folders) - shared) + "/".join(parts[shared:]) or "./"


def join(start: str, link: str) -> str:
    """Resolve a relative link on the page at `start`. Past the root, the result starts with `../`."""
    if not link:
        return start
    # `posixpath.join`, `dirname` and `basename` are too slow for every link of a site.
    path = posixpath.normpath(link if link[0] == "/" else start[: start.rfind("/") + 1] + link)
    is_folder = link.rpartition("/")[2] in ("", ".", "..")
    return "" if path == "." else path + "/" * is_folder


def file_of(url: str) -> str:
    """Return the file that a static host serves for a path."""
    return url + "index.html" if not url or url.endswith("/") else url


def url_of(file: str) -> str:
    """Return the shortest path at which a static host serves a file."""
    return file.removesuffix("index.html") if file.rpartition("/")[2] == "index.html" else file


def is_local(link: str) -> bool:
    """Tell whether a link names neither a scheme nor a host."""
    if ":" not in link and "//" not in link:
        return True
    if link.startswith(("https://", "http://")):
        return False
    try:
        parts = urlsplit(link)
    except ValueError:
        return False
    return not parts.scheme and not link.startswith("//")


def cut(link: str) -> tuple[str, str]:
    """Split a link into its path and the rest, which is its query and fragment."""
    path = link.partition("#")[0].partition("?")[0]
    return path, link[len(path) :]


def folders_of(paths: Iterable[str]) -> set[str]:
    """Return every folder above these files, without a slash at the end."""
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders
