"""Settings for the docs, their versions, the blog and the other pages."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docstrata.core import disk
from docstrata.core.settings import is_safe_name
from docstrata.migrate.option import Option
from docstrata.sources.model import LATEST
from docstrata.sources.versions import SIDEBARS_FILES

_MARKDOWN_PLUGINS = (
    "remarkPlugins",
    "rehypePlugins",
    "beforeDefaultRemarkPlugins",
    "beforeDefaultRehypePlugins",
)
_BUILT_IN = {"remark-math", "rehype-katex", "remark-gfm", "remark-emoji", "mdx-mermaid"}
_DEFAULT_EXCLUDES = ("**/_*.", "**/_*/**", "**/*.test.", "**/__tests__/**")
_DEFAULT_INCLUDES = ({"**/*.md", "**/*.mdx"}, {f"**/*.{s}" for s in ("js", "jsx", "ts", "tsx", "md", "mdx")})
_HARMLESS = {"showLastUpdateAuthor", "showLastUpdateTime", "breadcrumbs", "editUrl", "editLocalizedFiles"}
_HARMLESS |= {"editCurrentVersion", "sidebarCollapsed", "sidebarCollapsible", "onInlineTags", "tags"}


def path_in(root: Path, path: str) -> str:
    return disk.relative(root / path, root)


def docs_settings(root: Path, docs: Option) -> dict[str, Any]:
    route = docs["routeBasePath"].read(str, "prefix")
    settings = {"prefix": "docs" if route is None else route.strip("/")}
    sidebars = docs["sidebarPath"]
    defaults = [name for name in SIDEBARS_FILES if (root / name).is_file()]
    if sidebars.value is False:
        sidebars.leave(
            "docs.sidebarPath is false, but the docs will have a sidebar", "write {} in sidebars.json"
        )
    elif sidebars.value is None and defaults:
        sidebars.leave(f"docs.sidebarPath is not set, but {defaults[0]} will be read", "delete that file")
    elif (name := sidebars.text("sidebars")) and [path_in(root, name)] != defaults[:1]:
        if (root / name).is_file():
            settings["sidebars"] = path_in(root, name)
        else:
            sidebars.leave(f"there is no file {path_in(root, name)}", "write `sidebars` in mkdocs.yml")
    if docs["numberPrefixParser"].value is False:
        return settings | {"number_prefixes": False}
    if docs["numberPrefixParser"].value not in (None, True):
        docs["numberPrefixParser"].leave(mend="give pages whose URL depends on it a `slug`")
    return settings


def version_settings(docs: Option, releases: list[str]) -> dict[str, Any]:
    """Docusaurus calls the unreleased version `current`, and serves one version without a name in its URL."""
    own = {name: docs["versions"][name] for name in docs["versions"].keys("versions")}
    paths = {}
    for name, facts in own.items():
        facts.keys("versions")
        if (path := facts["path"].read(str, "versions")) is not None:
            paths[name] = path.strip("/")
    shown = _shown_versions(docs, ["current", *releases])
    chosen = docs["lastVersion"].text("latest")
    first = next((name for name in shown if name != "current"), "current")
    latest = next((name for name in shown if paths.get(name) == ""), chosen if chosen in shown else first)
    unreleased = path if is_safe_name(path := paths.get("current", "")) and path != LATEST else "next"
    versions: dict[str, dict[str, Any]] = {}
    for name in ("current", *releases):
        ours, facts = unreleased if name == "current" else name, docs["versions"][name]
        label, path = facts["label"].text("versions"), paths.get(name, "")
        entry: dict[str, Any] = {"title": label} if label and label != ours else {}
        if path and path != ours and not (path == LATEST and name == latest):
            if is_safe_name(path) and path not in (*releases, LATEST, unreleased):
                entry["aliases"] = [path]
            else:
                facts["path"].leave(f"the path {path!r} cannot be an alias of version {ours}")
        facts.leave_rest({"banner", "badge", "className"})
        if entry := entry if name in shown else {"removed": True}:
            versions[ours] = entry
    return {
        "unreleased": unreleased if unreleased != "next" else None,
        "latest": unreleased if latest == "current" else latest,
        "versions": versions,
    }


def _shown_versions(docs: Option, names: list[str]) -> list[str]:
    only = [item.text("versions") for item in docs["onlyIncludeVersions"].items("versions")]
    shown = [name for name in names if name in only] if only and all(only) else names
    if docs["includeCurrentVersion"].read(bool, "versions") is False:
        shown = [name for name in shown if name != "current"]
    return ["current"] if docs["disableVersioning"].read(bool, "versions") or not shown else shown


def extra_docs_settings(root: Path, instances: Iterable[Option]) -> dict[str, dict[str, str]]:
    """Further docs plugins become unversioned pages with sidebars."""
    settings = {}
    for docs in instances:
        name, route = docs["id"].text("extra_docs"), docs["routeBasePath"].read(str, "extra_docs")
        folder, sidebars = (
            docs["path"].text("extra_docs") or "docs",
            docs["sidebarPath"].value and docs["sidebarPath"].text("extra_docs"),
        )
        if not is_safe_name(name) or not (root / folder).is_dir():
            docs.leave("a further docs plugin was not carried over", "write `extra_docs` in mkdocs.yml")
            continue
        settings[name] = {
            "folder": path_in(root, folder),
            "url": "docs" if route is None else route.strip("/") or "/",
        }
        settings[name] |= {"sidebars": path_in(root, sidebars)} if sidebars else {}
    return settings


def leave_other_versions(root: Path, instances: Iterable[Option]) -> None:
    """A docs plugin with an id keeps its releases in files named after that."""
    for docs in instances:
        if (root / f"{docs['id'].value}_versions.json").is_file():
            cause = f"the releases of the docs plugin {docs['id'].value} were not carried over"
            docs["id"].leave(cause, "a site has one set of versions, in versions.json and versioned_docs/")


def blog_settings(root: Path, blog: Option | None) -> str | dict[str, str] | None:
    if not blog or not (root / (folder := path_in(root, blog["path"].text("blog") or "blog"))).is_dir():
        return None
    match blog["feedOptions"].value:
        case {"type": None}:
            pass
        case _:
            blog["feedOptions"].leave("the blog's RSS and Atom feeds were not carried over")
    route = blog["routeBasePath"].read(str, "blog")
    values = {
        "url": "" if route is None or route.strip("/") == "blog" else route.strip("/") or "/",
        "title": blog["blogTitle"].text("blog"),
        "description": blog["blogDescription"].text("blog"),
    }
    values = {key: value for key, value in values.items() if value}
    return {"folder": folder, **values} if values else folder


def excluded(options: Option | None, setting: str, below: str = "") -> list[str]:
    """`include` and `exclude` as lines of a .gitignore file."""
    if not options:
        return []
    include, exclude = (
        [
            posixpath.normpath(glob)
            for item in options[key].items(setting)
            for glob in _expanded(item.text(setting))
        ]
        for key in ("include", "exclude")
    )
    lines = [f"/{below}{glob}" for glob in exclude if not glob.startswith(_DEFAULT_EXCLUDES)]
    if include and set(include) not in _DEFAULT_INCLUDES:
        return [f"/{below}**/*.md", f"/{below}**/*.mdx", *(f"!/{below}{glob}" for glob in include), *lines]
    return lines


def _expanded(glob: str) -> list[str]:
    globs = [glob] if glob else []
    for _ in range(3):
        matches = ((glob, re.fullmatch(r"([^{}]*)\{([^{}]{0,200})\}(.*)", glob)) for glob in globs)
        globs = [
            g for glob, m in matches for g in ([m[1] + p + m[3] for p in m[2].split(",")] if m else [glob])
        ]
    return globs


def leave_rest(options: Option | None) -> None:
    """Report what is left of a content plugin's options."""
    if not options:
        return
    for key in _MARKDOWN_PLUGINS:
        for item in options[key].value if isinstance(options[key].value, list) else ():
            plugin = item[0] if isinstance(item, list) and item else item
            plugin = getattr(plugin, "unknown", plugin)
            if (name := getattr(plugin, "module", "")) not in _BUILT_IN:
                name = name or getattr(plugin, "expression", plugin)
                options[key].leave(f"the Markdown plugin {name} was not carried over")
    harmless = {"blogSidebarTitle", "blogSidebarCount", "postsPerPage", "showReadingTime"}
    harmless |= {"onInlineAuthors", "onUntruncatedBlogPosts", "truncateMarker"}
    stock = {key for key, value in (options.read(dict, "") or {}).items() if str(value).startswith("@theme/")}
    options.leave_rest(
        _HARMLESS | harmless | stock, {"sidebarItemsGenerator": "list the entries in the sidebars file"}
    )
