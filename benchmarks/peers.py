"""The same pages in the form that each peer takes. Markup is not converted, so the peers have less to do."""

import json
import os
import shutil
from pathlib import Path

import yaml

from docstrata.core.settings import load_settings
from docstrata.sources.versions import list_versions, source_versions

CONFIG = {
    "site_name": "Benchmark",
    "site_url": "https://docs.example.org/",
    "theme": {"name": "material", "font": False},
    "plugins": ["search"],
    "markdown_extensions": [
        *("admonition", "attr_list", "footnotes", "tables", "pymdownx.highlight", "pymdownx.superfences"),
        {"pymdownx.tabbed": {"alternate_style": True}},
        {"toc": {"permalink": True}},
    ],
}
_HUGO_PAGE = """<!doctype html><title>{{ .Title }}</title>
{{ define "_partials/tree.html" }}<ul>{{ range .Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>
{{ if .IsSection }}{{ partial "tree.html" . }}{{ end }}</li>{{ end }}</ul>{{ end }}
<nav>{{ partialCached "tree.html" .FirstSection .Section }}</nav>
<aside>{{ .TableOfContents }}</aside><article>{{ .Content }}</article>
"""


def plain_projects(config: Path, folder: Path) -> dict[str, Path]:
    settings = load_settings(config)
    projects = {}
    for version in source_versions(settings, list_versions(settings)):
        project = projects[version.name] = folder / version.name
        shutil.copytree(version.folder, project / "docs")
        for page in list(project.rglob("*.mdx")):
            page.rename(page.with_suffix(".md"))
        (project / "mkdocs.yml").write_text(yaml.safe_dump(CONFIG))
    return projects


def mkdocs_dialect(plain: dict[str, Path], folder: Path) -> Path:
    """The plain projects as one docstrata site, the first being the unreleased version."""
    shutil.rmtree(folder, ignore_errors=True)
    for index, (name, project) in enumerate(plain.items()):
        shutil.copytree(project / "docs", folder / (f"versioned_docs/version-{name}" if index else "docs"))
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(CONFIG))
    return folder


def hugo_site(plain: dict[str, Path], folder: Path) -> Path:
    """A section for each version, with a sidebar, contents and highlighting, but no search."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, project in plain.items():
        shutil.copytree(project / "docs", folder / "content" / name)
    for parent, _, files in os.walk(folder / "content"):
        # In a folder with an index.md, Hugo would not render the other pages.
        index = Path(parent, "_index.md")
        Path(parent, "index.md").rename(index) if "index.md" in files else index.write_text("")
    (folder / "layouts").mkdir()
    (folder / "layouts" / "all.html").write_text(_HUGO_PAGE)
    config = {
        "baseURL": CONFIG["site_url"],
        "disableKinds": ["taxonomy", "term", "rss"],
        "markup": {"goldmark": {"renderer": {"unsafe": True}}, "highlight": {"noClasses": False}},
    }
    (folder / "hugo.json").write_text(json.dumps(config))
    return folder
