"""Makes mkdocs.yml for a Docusaurus site, with its landing pages and style sheet, from its config."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from docstrata.core import disk
from docstrata.core.cache import open_cache
from docstrata.core.config_file import plugins_of
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.dialects.docusaurus.javascript.modules import Reader
from docstrata.dialects.docusaurus.javascript.values import Place, Unknown
from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.migrate import brand, chrome, content, exclusions, redirects, site_settings
from docstrata.migrate.built_site import built_site
from docstrata.migrate.leftovers import leftovers
from docstrata.migrate.model import Migration
from docstrata.migrate.new_config import NewConfig, readable_catalog
from docstrata.migrate.option import Option, Reading
from docstrata.migrate.plugins import Plugins, read_plugins
from docstrata.migrate.previous_run import previous_run
from docstrata.migrate.react_pages import Home, ReactPages, landing_folder
from docstrata.migrate.survey import Survey, theme_overrides
from docstrata.site.languages import settings_for
from docstrata.sources.model import LATEST, Catalog, Listed, first_page

_CONFIGS = [f"docusaurus.config.{suffix}" for suffix in ("ts", "mts", "cts", "js", "mjs", "cjs")]
_EXCLUSIONS = ("exclude_docs", "exclude_pages")


def find_config(folder: Path) -> Path | None:
    return next((folder / name for name in _CONFIGS if (folder / name).is_file()), None)


def migrate_docusaurus(config_file: Path, target: Path) -> Migration:
    """Work out the files that a Docusaurus site needs.

    `target` is the mkdocs.yml to write or to bring up to date, beside the config.
    """
    root = config_file.parent
    reader = Reader(root, disk.work_tree(root) or root, date.today().year)
    config = _open(reader, config_file)
    plugins = read_plugins(config)
    docs = plugins.docs or config.holding(None, "docs")
    new_config = NewConfig(
        target,
        previous_run(target),
        site_settings.mkdocs_settings(config, plugins, docs, reader),
        site_settings.plugin_settings(config, plugins, docs, reader),
    )
    steps = _Steps(reader, config, plugins, docs, new_config)
    for_docs, for_pages = steps.exclusions()
    # Pages that are only held back as a precaution are read too, for the problems that they have.
    new_config.config["exclude_docs"] = for_docs.text(with_precautions=False)
    new_config.options["exclude_pages"] = for_pages.text(with_precautions=False)
    catalog, survey = steps.read_pages()
    react = steps.add_links_and_landing_pages(catalog)
    files = react.files | steps.add_brand(survey)
    if for_pages.reaches(f"{react.folder}/") and react.folder in new_config.options["extra_docs"]:
        for_pages.exact.append(f"!/{react.folder}/**")
    new_config.config["exclude_docs"] = for_docs.text(with_precautions=True)
    new_config.options["exclude_pages"] = for_pages.text(with_precautions=True)

    changes, kept = new_config.previous.file_changes(files, react.placeholders)
    record = list(new_config.previous.record_change(*new_config.values(), changes))
    text, conflicts = new_config.merged()
    old = target.read_bytes() if target.exists() else None
    if old != text.encode():
        changes.append(Change(target.name, target, old, text.encode()))
    findings = [*config.reading.findings, *react.findings, *survey.findings(), *kept]
    findings += [*leftovers(config), *theme_overrides(root), *(_conflict(target, *c) for c in conflicts)]
    return Migration(
        (*changes, *record), _summary(new_config, catalog, config_file), _still_open(findings, new_config)
    )


def _open(reader: Reader, file: Path) -> Option:
    config = Option(reader.default_of(file), "", Place(file.name), Reading())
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


@dataclass(frozen=True)
class _Steps:
    """This runs the steps that need the site's files as well as its config. Each adds to the new settings."""

    reader: Reader
    config: Option
    plugins: Plugins
    docs: Option
    new_config: NewConfig

    def exclusions(self) -> tuple[exclusions.Exclusions, exclusions.Exclusions]:
        root, options = self.reader.root, self.new_config.options
        mounted = {"": (self.plugins.pages, root / options["pages"])} if options["pages"] else {}
        if blog := options["blog"]:
            mounted["blog/"] = self.plugins.blog, root / (blog if isinstance(blog, str) else blog["folder"])
        for extra in self.plugins.extra_docs:
            if own := options["extra_docs"].get(extra["id"].text("extra_docs")):
                mounted[f"{extra['id'].value}/"] = extra, root / own["folder"]
        docs_dir = root / (self.new_config.config["docs_dir"] or "docs")
        return (
            exclusions.docs_exclusions(root, docs_dir, self.config, self.plugins.docs),
            exclusions.pages_exclusions(root, self.config, mounted),
        )

    def read_pages(self) -> tuple[Catalog, Survey]:
        """Return the default language's catalog, and a survey of the pages in all languages."""
        missing = self._missing_releases()
        self.new_config.unpin_latest(missing, is_chosen=bool(self.docs["lastVersion"].value))
        settings = self.new_config.settings()
        survey = Survey(settings)
        # A translation's settings cannot be made while a release has no folder.
        translations = () if missing else languages_of(settings)[1:]
        catalogs = []
        with open_cache(settings.root, keep=False) as cache:
            for own in (settings, *(settings_for(settings, language) for language in translations)):
                catalog, faults = readable_catalog(own, cache, missing)
                self.config.reading.findings += faults
                catalogs.append(catalog)
        for edition in (edition for catalog in catalogs for edition in catalog.all_editions):
            self.config.reading.findings += edition.findings
            survey.read(edition)
        return catalogs[0], survey

    def _missing_releases(self) -> list[Listed]:
        root, facts = self.reader.root, self.new_config.options["versions"]
        missing = []
        for name in site_settings.release_names(root):
            folder = f"versioned_docs/version-{name}"
            if not (root / folder).is_dir() and not facts.get(name, {}).get("removed"):
                line = line_of(disk.read_text(root / "versions.json", "versions.json"), f'"{name}"')
                mend = "if a script of the site makes it, run that before migrate and before each build"
                place = Place("versions.json", line)
                finding = place.finding(f"version {name} has no folder {folder}", "versions", mend, "error")
                self.config.reading.findings.append(finding)
                missing.append(Listed(name, name))
        return missing

    def add_links_and_landing_pages(self, catalog: Catalog) -> ReactPages:
        options, theme = self.new_config.options, self.config["themeConfig"]
        prefix = options["prefix"] and options["prefix"] + "/"
        editions = sorted(
            catalog.editions.values(), key=lambda edition: LATEST not in edition.version.aliases
        )
        base = site_settings.base_path(self.config)
        targets = chrome.Targets(base, prefix, tuple(editions), catalog.unversioned)
        options["navbar"] = chrome.navbar_links(theme["navbar"]["items"].items("navbar"), targets)
        options["footer"] = chrome.footer_columns(theme["footer"], targets)
        paths = redirects.old_paths(catalog, prefix, content.old_folders(self.docs, catalog))
        react = self._react_pages(catalog, targets)
        unversioned = catalog.unversioned
        files = unversioned.files.values() if unversioned and options["pages"] else ()
        pages = unversioned.pages.items() if unversioned else ()
        landed = {
            f"/{page.url.removesuffix('/')}" for path, page in pages if path.startswith(f"{react.folder}/")
        }
        sources = [source for source in files if source.name.startswith(options["pages"] + "/")]
        react.convert(sources, [path for path in paths if path not in landed], f"/{prefix}")
        # A folder that was written once and then deleted by hand is not written again.
        is_new = react.files and react.folder not in self.new_config.previous.folders
        if is_new or (self.reader.root / react.folder).is_dir():
            options["extra_docs"][react.folder] = {"folder": react.folder, "url": "/", "sidebars": False}
        options["redirects"] = react.redirects
        if self.plugins.redirects:
            options["redirects"] |= redirects.client_redirects(
                self.plugins.redirects, paths, self.reader.call
            )
        return react

    def _react_pages(self, catalog: Catalog, targets: chrome.Targets) -> ReactPages:
        root, config, settings = self.reader.root, self.new_config.config, self.new_config.settings()
        docs_link = f"/{targets.prefix}"
        for edition in targets.editions[:1]:
            if path := first_page([item for sidebar in edition.sidebars.values() for item in sidebar]):
                docs_link = f"/{targets.prefix}{LATEST}/{edition.pages[path].url}"
        home = Home(
            config["site_name"], config["site_description"], config["theme"].get("logo", ""), docs_link
        )
        read_built = built_site(root, self.reader.project, self.new_config.options["branch"] or "gh-pages")
        folders = {language: settings.name_of(language.folder) for language in languages_of(settings)[1:]}
        folder = landing_folder(root, self.new_config.previous.folders)
        return ReactPages(folder, read_built, home, targets.base_path, folders, catalog.static)

    def add_brand(self, survey: Survey) -> dict[str, bytes]:
        """Return the style sheet and its fonts, by their names from the folder of mkdocs.yml."""
        new_config = self.new_config
        around_pages = new_config.config["copyright"] + new_config.options["announcement"]
        classes = survey.classes.union(*map(str.split, re.findall(r"""\bclass=["']([^"']*)""", around_pages)))
        files = brand.brand_files(
            self.reader.root, self.reader.project, self.config, self.plugins.theme, classes
        )
        if files:
            # A `static` folder that Docusaurus was told not to use is not to be published.
            new_config.options["static"] = new_config.options["static"] or (
                "static-files" if (self.reader.root / "static").exists() else "static"
            )
            new_config.config["extra_css"] = [brand.SHEET]
        return {f"{new_config.options['static']}/{path}": content for path, content in files.items()}


def _conflict(target: Path, name: str, line: int) -> Finding:
    cause = f"`{name}` stays as it was edited here, though the Docusaurus config now gives another value"
    # The newer value may exclude a page that the edited one does not.
    is_risky = name in _EXCLUSIONS or name.endswith(".removed")
    return Finding(target.name, line, cause, severity="error" if is_risky else "warning", rule="edited")


def _still_open(findings: list[Finding], new_config: NewConfig) -> tuple[Finding, ...]:
    """Return the findings, less those that ask for an exclusion which has since been written by hand."""
    if not new_config.file.exists() or not any(finding.rule == exclusions.RULE for finding in findings):
        return tuple(findings)
    values, _ = new_config.parsed()
    present, made = {**values, **plugins_of(values)["docstrata"]}, {**new_config.config, **new_config.options}
    edited = [name for name in _EXCLUSIONS if (present.get(name) or "") != made[name]]
    return tuple(
        f for f in findings if f.rule != exclusions.RULE or not any(name in f.mend for name in edited)
    )


def _summary(new_config: NewConfig, catalog: Catalog, config_file: Path) -> str:
    editions = catalog.all_editions
    counts = {
        "version": len(catalog.editions),
        "page": sum(len(edition.pages) for edition in editions),
        "language": len(new_config.options["languages"]),
        "redirect": len(new_config.options["redirects"]),
    }
    found = ", ".join(f"{number:,} {noun}{'s' * (number != 1)}" for noun, number in counts.items() if number)
    return f"{new_config.file.name} has the settings of {config_file.name}" + (f": {found}" if found else "")
