"""Works out the `redirects` setting, from the client-redirects plugin.

What follows a rule is written as one.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.migrate.chrome import site_link
from docstrata.migrate.option import Option
from docstrata.sources.model import Catalog

_FEWEST_FOR_A_RULE = 2


def old_paths(catalog: Catalog, prefix: str, folders: Mapping[str, str]) -> list[str]:
    """Return the path of every page as Docusaurus served it, with no slash at the end."""
    paths = [page.url for page in catalog.unversioned.pages.values()] if catalog.unversioned else []
    for name, edition in catalog.editions.items():
        paths += [prefix + folders[name] + page.url for page in edition.pages.values()]
    return ["/" + path.removesuffix("/") for path in paths]


def client_redirects(plugin: Option, paths: Sequence[str], call: Callable[..., object]) -> dict[str, str]:
    found = {f"/*.{suffix}": "/*" for suffix in plugin["fromExtensions"].texts("redirects")}
    for suffix in plugin["toExtensions"].texts("redirects"):
        found |= {path.removesuffix(f".{suffix}"): path for path in paths if path.endswith(f".{suffix}")}
    found |= _as_rules(_created(plugin["createRedirects"], paths, call), paths)
    for entry in plugin["redirects"].items("redirects"):
        sources = entry["from"].texts("redirects") if entry.keys("redirects") else []
        if target := entry["to"].text("redirects"):
            found |= {site_link(source, "/"): site_link(target, "/") for source in sources}
    return found


def _created(create: Option, paths: Sequence[str], call: Callable[..., object]) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in paths if create.value else ():
        sources = create.holding(
            call(create.value, path) if isinstance(create.value, Function) else create.value
        )
        is_unknown = isinstance(sources.value, Unknown)
        for source in sources.texts("redirects"):
            found[posixpath.normpath(site_link(source, "/"))] = path
        if is_unknown:
            break
    return {source: target for source, target in found.items() if source != target}


def _as_rules(redirects: Mapping[str, str], paths: Sequence[str]) -> dict[str, str]:
    """Shorten a list of redirects.

    Where every page of a folder has a redirect from one other folder, a rule with `*` replaces them.
    """
    pages_below = Counter(folder for path in set(paths) for _, folder in _folder_pairs(path, path))
    redirects_below = Counter(pair for item in redirects.items() for pair in _folder_pairs(*item))
    written: dict[str, str] = {}
    for source, target in redirects.items():
        for old, new in _folder_pairs(source, target):
            is_rule = redirects_below[old, new] == pages_below[new] >= _FEWEST_FOR_A_RULE
            if is_rule and written.setdefault(f"{old}/*", f"{new}/*") == f"{new}/*":
                break
        else:
            written[source] = target
    return written


def _folder_pairs(source: str, target: str) -> Iterator[tuple[str, str]]:
    """Yield each pair of folders below which the two paths go on alike, from the outermost to the paths."""
    old, new = source.rstrip("/").split("/"), target.rstrip("/").split("/")
    alike = 0
    while alike < min(len(old), len(new)) - 1 and old[-1 - alike] == new[-1 - alike]:
        alike += 1
    for length in range(alike, -1, -1):
        yield "/".join(old[: len(old) - length]), "/".join(new[: len(new) - length])
