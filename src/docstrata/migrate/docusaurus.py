"""mkdocs.yml for a Docusaurus site, from its config."""

import re
from datetime import date
from pathlib import Path
from typing import Any

from docstrata.core import data, disk, limits
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding, UsageError
from docstrata.dialects.docusaurus.javascript.modules import Reader
from docstrata.dialects.docusaurus.javascript.values import Place, Unknown
from docstrata.migrate import chrome, components, content, redirects
from docstrata.migrate.draft import Draft
from docstrata.migrate.model import Migration
from docstrata.migrate.option import Option
from docstrata.migrate.plugins import ANALYTICS, Plugins, read_plugins
from docstrata.sources.model import LATEST, Catalog

_CONFIGS = [f"docusaurus.config.{suffix}" for suffix in ("ts", "mts", "cts", "js", "mjs", "cjs")]
_HARMLESS = {"organizationName", "projectName", "trailingSlash", "customFields", "future", "titleDelimiter"}
_HARMLESS |= {"onBrokenLinks", "onBrokenAnchors", "onBrokenMarkdownLinks", "onDuplicateRoutes", "webpack"}
_HARMLESS |= {"baseUrlIssueBanner", "githubHost", "githubPort", "storage"}
_HARMLESS_IN_THEME = {"prism", "algolia", "typesense", "docs", "blog", "tableOfContents", "hideableSidebar"}
_OVERRIDE = "put it in the `extrahead` block of main.html, in `theme.custom_dir`"
_MENDS = dict.fromkeys(("headTags", "noIndex", "metadata", "image"), _OVERRIDE) | {
    "scripts": "list them in `extra_javascript`",
    "gtag": ANALYTICS,
    "googleAnalytics": ANALYTICS,
}


def find_config(folder: Path) -> Path | None:
    return next((folder / name for name in _CONFIGS if (folder / name).is_file()), None)


def migrate_docusaurus(config_file: Path, target: Path) -> Migration:
    """`target` is the mkdocs.yml to write, beside the config."""
    root = config_file.parent
    project = disk.work_tree(root) or root
    reader = Reader(root, project, date.today().year)
    config = _open(reader, config_file)
    plugins = read_plugins(config)
    docs = plugins.docs or config.holding(None, "docs")
    draft = Draft(
        target, _site_settings(root, config, docs, reader), _plugin_settings(root, config, plugins, docs)
    )
    draft.unpin_latest(is_chosen=bool(docs["lastVersion"].value))
    try:
        catalog = draft.catalog()
    except Failure as failure:
        catalog = Catalog({}, None, {}, {})
        config.findings.extend(failure.findings)
    _add_links(draft, config, plugins, catalog, reader)
    _leave_rest(config, plugins)
    findings = (*config.findings, *components.custom_components(catalog), *components.theme_overrides(root))
    new = draft.text().encode()
    if (old := target.read_bytes() if target.exists() else None) not in (None, new):
        cause = "the file exists, and is left as it is"
        raise UsageError(Finding(target.name, 1, cause, mend="move it away, or name another file with -f"))
    changes = () if old == new else (Change(target.name, target, None, new),)
    return Migration(changes, _summary(draft, catalog, config_file), findings)


def _open(reader: Reader, file: Path) -> Option:
    config = Option(reader.default_of(file), "", Place(file.name), [])
    if isinstance(config.value, dict) and (config.value or not getattr(config.value, "gaps", ())):
        config.keys("site_name`, `site_url` and the other settings")
        if config.value:
            return config
    mend = (
        "export a plain object, or write mkdocs.yml yourself: `site_name`, `site_url`, and the docstrata"
        " plugin with `dialect: docusaurus`, `prefix: docs`, `pages: src/pages` and `static: static`"
    )
    unknown = next(iter(getattr(config.value, "gaps", ())), config.value)
    if isinstance(unknown, Unknown):
        raise Failure(unknown.place.finding(f"the config: {unknown.cause}", "unreadable", mend))
    raise Failure(config.place.finding("the file exports no config", "unreadable", mend))


def _site_settings(root: Path, config: Option, docs: Option, reader: Reader) -> dict[str, Any]:
    theme = config["themeConfig"]
    theme.keys("navbar`, `footer` and `announcement")
    for part, setting in (("navbar", "navbar"), ("footer", "footer"), ("announcementBar", "announcement")):
        theme[part].keys(setting)
    url, base = config["url"].text("site_url").rstrip("/"), config["baseUrl"].text("site_url").strip("/")
    if url and not re.match(r"https?://[^/\s]", url):
        config["url"].leave(f"url {url!r} is no web address", "write `site_url` in mkdocs.yml")
        url = ""
    docs_dir = content.path_in(root, docs["path"].text("docs_dir") or "docs")
    config["i18n"].keys("languages")
    locale = config["i18n"]["defaultLocale"].text("languages") or "en"
    edit_url = chrome.edit_url(docs, docs_dir, locale, reader.call)
    values = {
        "site_name": config["title"].text("site_name")
        or theme["navbar"]["title"].text("site_name")
        or root.name,
        "site_description": config["tagline"].text("site_description"),
        "site_url": url and f"{url}/{base}".rstrip("/") + "/",
        "docs_dir": docs_dir if docs_dir != "docs" else "",
        "site_dir": "build" if _holds_sources(root / "site") else "",
        "exclude_docs": "".join(f"{line}\n" for line in content.excluded(docs, "exclude_docs")),
        "copyright": chrome.footer_html(theme["footer"]["copyright"].text("copyright"), _base_path(config)),
    }
    return (
        {key: value for key, value in values.items() if value}
        | chrome.repository_settings(theme["navbar"]["items"].items("navbar"), edit_url)
        | {"theme": chrome.theme_settings(config, bool(edit_url))}
    )


def _plugin_settings(root: Path, config: Option, plugins: Plugins, docs: Option) -> dict[str, Any]:
    pages = plugins.pages and content.path_in(root, plugins.pages["path"].text("pages") or "src/pages")
    if plugins.pages and plugins.pages["routeBasePath"].text("pages").strip("/"):
        plugins.pages["routeBasePath"].leave(mend="move the pages into a subfolder of that name")
    static = [
        item for item in config["staticDirectories"].items("static") if (root / item.text("static")).is_dir()
    ]
    for other in static[1:]:
        other.leave(
            f"a second static folder, {other.value}, was not carried over", "move its files to the first"
        )
    first = content.path_in(root, static[0].text("static") if static else "static")
    content.leave_other_versions(root, (docs, *plugins.extra_docs))
    return {
        "dialect": "docusaurus",
        **content.docs_settings(root, docs),
        "pages": pages if pages and (root / pages).is_dir() else None,
        "static": first if (root / first).is_dir() else None,
        "blog": content.blog_settings(root, plugins.blog),
        "extra_docs": content.extra_docs_settings(root, plugins.extra_docs),
        "exclude_pages": _excluded_pages(plugins),
        "branch": config["deploymentBranch"].text("branch") or _apache_branch(root),
        **content.version_settings(docs, _releases(root)),
        "languages": _languages(config["i18n"]),
    }


def _excluded_pages(plugins: Plugins) -> str:
    lines = content.excluded(plugins.pages, "exclude_pages")
    mounted = {"blog/": plugins.blog} | {f"{docs['id'].value}/": docs for docs in plugins.extra_docs}
    # The patterns of one plugin must not reach the folders of the others.
    lines += [f"!/{mount}**" for mount, options in mounted.items() if options and lines]
    for mount, options in mounted.items():
        lines += content.excluded(options, "exclude_pages", mount)
    return "".join(f"{line}\n" for line in lines)


def _add_links(draft: Draft, config: Option, plugins: Plugins, catalog: Catalog, reader: Reader) -> None:
    """These settings name pages, so they wait for the catalog."""
    theme, base = config["themeConfig"], _base_path(config)
    prefix = draft.options["prefix"] and draft.options["prefix"] + "/"
    editions = sorted(catalog.editions.values(), key=lambda edition: LATEST not in edition.version.aliases)
    targets = chrome.Targets(base, prefix, tuple(editions), catalog.unversioned)
    paths = redirects.old_paths(catalog, prefix)
    files = catalog.unversioned.files.values() if catalog.unversioned and draft.options["pages"] else ()
    in_pages = (source for source in files if source.name.startswith(draft.options["pages"] + "/"))
    moved, findings = redirects.react_pages(in_pages, paths, base, f"/{prefix}")
    config.findings.extend(findings)
    draft.options |= {
        "announcement": chrome.site_html(theme["announcementBar"]["content"].text("announcement"), base),
        "navbar": chrome.navbar_links(theme["navbar"]["items"].items("navbar"), targets),
        "footer": chrome.footer_columns(theme["footer"], targets),
        "redirects": moved
        | (redirects.client_redirects(plugins.redirects, paths, reader.call) if plugins.redirects else {}),
    }


def _leave_rest(config: Option, plugins: Plugins) -> None:
    for options in (plugins.docs, plugins.blog, plugins.pages, *plugins.extra_docs):
        content.leave_rest(options)
    sheets = config["stylesheets"].value
    if sheets and not (isinstance(sheets, list) and all("katex" in str(sheet) for sheet in sheets)):
        config["stylesheets"].leave(mend="list them in `extra_css`")
    config["markdown"].leave_rest({"mermaid", "hooks", "format", "mdx1Compat", "emoji"})
    config["themeConfig"]["footer"].leave_rest({"style"}, {"logo": "put an <img> in `copyright`"})
    config["themeConfig"].leave_rest(_HARMLESS_IN_THEME, _MENDS)
    config.leave_rest(_HARMLESS, _MENDS)


def _languages(i18n: Option) -> dict[str, Any]:
    default = i18n["defaultLocale"].text("languages") or "en"
    locales = dict.fromkeys(
        [default, *filter(None, (item.text("languages") for item in i18n["locales"].items("languages")))]
    )
    i18n["localeConfigs"].keys("languages")
    languages: dict[str, Any] = {}
    for locale in locales:
        own = i18n["localeConfigs"][locale]
        label = own["label"].text("languages") or locale
        folder = f"{i18n['path'].text('languages') or 'i18n'}/{own['path'].text('languages') or locale}"
        languages[locale] = label if folder == f"i18n/{locale}" else {"label": label, "folder": folder}
        own.leave_rest({"direction", "htmlLang", "calendar", "translate"})
    return {} if list(languages) == ["en"] else languages


def _releases(root: Path) -> list[str]:
    """A file that is wrong is reported when the catalog reads it."""
    file = root / "versions.json"
    names = data.read_json(file, file.name) if file.exists() else []
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def _apache_branch(root: Path) -> str:
    """Apache's projects name the branch that is served in a file of the foundation's."""
    file = root / ".asf.yaml"
    match file.is_file() and data.parse_yaml(disk.read_text(file, file.name, limits.DATA_BYTES), file.name):
        case {"publish": {"whoami": str(branch)}}:
            return branch
    return ""


def _base_path(config: Option) -> str:
    return f"/{config['baseUrl'].text('site_url').strip('/')}/".replace("//", "/")


def _holds_sources(folder: Path) -> bool:
    return folder.exists() and not (folder / "404.html").exists()


def _summary(draft: Draft, catalog: Catalog, config_file: Path) -> str:
    editions = catalog.all_editions
    counts = {
        "version": len(catalog.editions),
        "page": sum(len(edition.pages) for edition in editions),
        "language": len(draft.options["languages"]),
        "redirect": len(draft.options["redirects"]),
    }
    found = ", ".join(f"{number:,} {noun}{'s' * (number != 1)}" for noun, number in counts.items() if number)
    return f"{draft.file.name} has the settings of {config_file.name}" + (f": {found}" if found else "")
