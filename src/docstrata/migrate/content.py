"""Works out the settings for the docs, their versions, the blog and the other pages."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from docstrata.core import disk
from docstrata.core.settings import is_safe_name
from docstrata.dialects.docusaurus.layout.blog import FEED_FILES
from docstrata.migrate.option import Option
from docstrata.sources.model import LATEST, Catalog
from docstrata.sources.versions import SIDEBARS_FILES


def path_in(root: Path, path: str) -> str:
    return disk.relative(root / path, root)


def docs_settings(root: Path, docs: Option) -> Mapping[str, object]:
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


def version_settings(docs: Option, releases: list[str]) -> dict[str, object]:
    """Return the settings for the versions.

    Docusaurus calls the unreleased version `current`, and serves one version without a name in its URL.
    """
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
    versions: dict[str, dict[str, object]] = {}
    for name in ("current", *releases):
        ours, facts = unreleased if name == "current" else name, docs["versions"][name]
        label, path = facts["label"].text("versions"), paths.get(name, "")
        entry: dict[str, object] = {"title": label} if label and label != ours else {}
        if path and path != ours and not (path == LATEST and name == latest):
            if is_safe_name(path) and path not in (*releases, LATEST, unreleased):
                entry["aliases"] = [path]
            else:
                facts["path"].leave(f"the path {path!r} cannot be an alias of version {ours}")
        usual_banner = "none" if name == latest else "unreleased" if name == "current" else "unmaintained"
        if (banner := facts["banner"].text("versions")) == "none" and usual_banner == "unmaintained":
            entry["status"] = "supported"
        elif banner not in ("", usual_banner):
            facts["banner"].leave()
        if entry := entry if name in shown else {"removed": True}:
            versions[ours] = entry
    return {
        "unreleased": unreleased if unreleased != "next" else None,
        "latest": unreleased if latest == "current" else latest,
        "versions": versions,
    }


def old_folders(docs: Option, catalog: Catalog) -> dict[str, str]:
    """Return the folder in which Docusaurus served each version, by the version's name here.

    It may be empty.
    """
    folders = {}
    for name, edition in catalog.editions.items():
        version = edition.version
        path = docs["versions"]["current" if version.unreleased else name]["path"].value
        usual = "" if LATEST in version.aliases else name
        folder = path.strip("/") if isinstance(path, str) else usual
        folders[name] = folder and f"{folder}/"
    return folders


def _shown_versions(docs: Option, names: list[str]) -> list[str]:
    only = [item.text("versions") for item in docs["onlyIncludeVersions"].items("versions")]
    shown = [name for name in names if name in only] if only and all(only) else names
    current = docs["includeCurrentVersion"]
    if current.read(bool, "versions") is False or current.is_doubtful:
        shown = [name for name in shown if name != "current"]
    return ["current"] if docs["disableVersioning"].read(bool, "versions") or not shown else shown


def extra_docs_settings(root: Path, instances: Iterable[Option]) -> dict[str, dict[str, object]]:
    """Return the `extra_docs` setting. Further docs plugins become unversioned pages with sidebars."""
    settings: dict[str, dict[str, object]] = {}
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
        if sidebars or sidebars is False:
            settings[name]["sidebars"] = sidebars and path_in(root, sidebars)
    return settings


def leave_other_versions(root: Path, instances: Iterable[Option]) -> None:
    """Report the releases of further docs plugins, which are not carried over.

    A docs plugin with an id keeps its releases in files named after that.
    """
    for docs in instances:
        if (root / f"{docs['id'].value}_versions.json").is_file():
            cause = f"the releases of the docs plugin {docs['id'].value} were not carried over"
            docs["id"].leave(cause, "a site has one set of versions, in versions.json and versioned_docs/")


def blog_settings(root: Path, blog: Option | None) -> str | dict[str, object] | None:
    if not blog or not (root / (folder := path_in(root, blog["path"].text("blog") or "blog"))).is_dir():
        if blog:
            blog.settle()
        return None
    route, per_page = blog["routeBasePath"].read(str, "blog"), blog["postsPerPage"]
    values: dict[str, object] = {
        "url": None if route is None or route.strip("/") == "blog" else route.strip("/") or "/",
        "title": blog["blogTitle"].text("blog") or None,
        "description": blog["blogDescription"].text("blog") or None,
        "posts_per_page": 0 if per_page.value == "ALL" else per_page.count("blog"),
        "feeds": _feed_settings(blog["feedOptions"]) or None,
    }
    values = {key: value for key, value in values.items() if value is not None}
    return {"folder": folder, **values} if values else folder


def _feed_settings(feeds: Option) -> dict[str, object]:
    keys = feeds.keys("blog.feeds")
    texts = {key: feeds[key].text("blog.feeds") for key in ("title", "description", "copyright")}
    settings: dict[str, object] = {key: text for key, text in texts.items() if text}
    if "type" in keys:
        chosen = feeds["type"].texts("blog.feeds")
        settings["formats"] = [name for name in FEED_FILES if name in chosen or "all" in chosen]
    if "limit" in keys:
        settings["limit"] = feeds["limit"].count("blog.feeds") or 0 if feeds["limit"].value else 0
    return settings
