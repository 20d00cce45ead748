"""Works out the settings that follow from a Docusaurus config alone, before any page has been read."""

import re
from pathlib import Path

from docstrata.core import data, disk, limits
from docstrata.dialects.docusaurus.javascript.modules import Reader
from docstrata.migrate import chrome, content
from docstrata.migrate.head import analytics_settings, head_html
from docstrata.migrate.markdown import markdown_settings
from docstrata.migrate.option import Option
from docstrata.migrate.plugins import Plugins
from docstrata.migrate.theme import theme_settings


def mkdocs_settings(config: Option, plugins: Plugins, docs: Option, reader: Reader) -> dict[str, object]:
    root, theme = reader.root, config["themeConfig"]
    theme.keys("navbar`, `footer` and `announcement")
    for part, setting in (("navbar", "navbar"), ("footer", "footer"), ("announcementBar", "announcement")):
        theme[part].keys(setting)
    url = config["url"].text("site_url").rstrip("/")
    if url and not re.match(r"https?://[^/\s]", url):
        config["url"].leave(f"url {url!r} is no web address", "write `site_url` in mkdocs.yml")
        url = ""
    docs_dir = content.path_in(root, docs["path"].text("docs_dir") or "docs")
    config["i18n"].keys("languages")
    locale = config["i18n"]["defaultLocale"].text("languages") or "en"
    edit_url = chrome.edit_url(docs, docs_dir, locale, reader.call)
    title, in_bar = config["title"].text("site_name"), theme["navbar"]["title"].text("site_name")
    if title and in_bar and title.lower() != in_bar.lower():
        theme["navbar"]["title"].leave(f"the top bar shows the site's title, not {in_bar!r}")
    return {
        "site_name": (title if title.lower() != in_bar.lower() else in_bar) or in_bar or root.name,
        "site_description": config["tagline"].text("site_description"),
        "site_url": url and url + base_path(config),
        "docs_dir": docs_dir if docs_dir != "docs" else "",
        "site_dir": "build" if _holds_sources(root / "site") else "",
        "exclude_docs": "",
        "copyright": chrome.footer_html(theme["footer"], base_path(config)),
        **chrome.repository_settings(theme["navbar"]["items"].items("navbar"), edit_url),
        "theme": theme_settings(config, docs, bool(edit_url)),
        "extra": analytics_settings(plugins.gtag),
    }


def plugin_settings(config: Option, plugins: Plugins, docs: Option, reader: Reader) -> dict[str, object]:
    root = reader.root
    pages = plugins.pages and content.path_in(root, plugins.pages["path"].text("pages") or "src/pages")
    if plugins.pages and plugins.pages["routeBasePath"].text("pages").strip("/"):
        plugins.pages["routeBasePath"].leave(mend="move the pages into a subfolder of that name")
    content.leave_other_versions(root, (docs, *plugins.extra_docs))
    announcement = config["themeConfig"]["announcementBar"]["content"].text("announcement")
    return {
        "dialect": "docusaurus",
        **content.docs_settings(root, docs),
        "trailing_slash": config["trailingSlash"].read(bool, "trailing_slash"),
        "pages": pages if pages and (root / pages).is_dir() else None,
        "static": _static_folder(root, config),
        "blog": content.blog_settings(root, plugins.blog),
        "extra_docs": content.extra_docs_settings(root, plugins.extra_docs),
        "exclude_pages": "",
        "branch": config["deploymentBranch"].text("branch") or _apache_branch(root),
        **content.version_settings(docs, release_names(root)),
        "languages": _languages(config["i18n"], base_path(config)),
        "markdown": markdown_settings(config, plugins.content, reader.call),
        "head": head_html(config, plugins.tag_manager, base_path(config)),
        "announcement": chrome.site_html(announcement, base_path(config)),
    }


def base_path(config: Option) -> str:
    return f"/{config['baseUrl'].text('site_url').strip('/')}/".replace("//", "/")


def release_names(root: Path) -> list[str]:
    """Return the names in versions.json. A file that is wrong is reported when the catalog reads it."""
    file = root / "versions.json"
    names = data.read_json(file, file.name) if file.exists() else []
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def _static_folder(root: Path, config: Option) -> str | None:
    listed = config["staticDirectories"]
    folders = [item for item in listed.items("static") if (root / item.text("static")).is_dir()]
    for other in folders[1:]:
        other.leave(
            f"a second static folder, {other.value}, was not carried over", "move its files to the first"
        )
    if folders:
        return content.path_in(root, folders[0].text("static"))
    return "static" if listed.value is None and (root / "static").is_dir() else None


def _languages(i18n: Option, base: str) -> dict[str, object]:
    default = i18n["defaultLocale"].text("languages") or "en"
    i18n["localeConfigs"].keys("languages")
    languages: dict[str, object] = {}
    for locale in dict.fromkeys([default, *i18n["locales"].texts("languages")]):
        own = i18n["localeConfigs"][locale]
        label, tag = own["label"].text("languages") or locale, own["htmlLang"].text("languages")
        folder = f"{i18n['path'].text('languages') or 'i18n'}/{own['path'].text('languages') or locale}"
        more = {"folder": folder} if folder != f"i18n/{locale}" else {}
        more |= {"tag": tag} if tag and tag != locale else {}
        languages[locale] = {"label": label, **more} if more else label
        if own["baseUrl"].value not in (None, base if locale == default else f"{base}{locale}/"):
            own["baseUrl"].leave()
    for unlisted in set(i18n["localeConfigs"].value or ()) - languages.keys():
        i18n["localeConfigs"][unlisted].settle()
    return {} if list(languages) == ["en"] and isinstance(languages["en"], str) else languages


def _apache_branch(root: Path) -> str:
    """Return the published branch that an Apache project names in its `.asf.yaml`."""
    file = root / ".asf.yaml"
    match file.is_file() and data.parse_yaml(disk.read_text(file, file.name, limits.DATA_BYTES), file.name):
        case {"publish": {"whoami": str(branch)}}:
            return branch
    return ""


def _holds_sources(folder: Path) -> bool:
    return folder.exists() and not (folder / "404.html").exists()
