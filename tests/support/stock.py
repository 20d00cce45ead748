"""Hold a version that docstrata built against what `mkdocs build` gives."""

import json
import subprocess
import sys
from contextlib import contextmanager

from selectolax.lexbor import LexborHTMLParser

from docstrata.core.config_file import dump_config, named_entries, read_config
from docstrata.engine.forks import IS_MATERIALX

MKDOCS = "properdocs" if IS_MATERIALX else "mkdocs"


def mkdocs_build(root, output, *options, code=0):
    command = [sys.executable, "-c", f"from {MKDOCS}.__main__ import cli; cli()", "build", "-d", str(output)]
    with as_the_forks_ask(root):
        done = subprocess.run([*command, *options], cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stderr
    return done.stderr


@contextmanager
def as_the_forks_ask(root):
    """Name MaterialX and its lunr search in mkdocs.yml while a stock tool runs. docstrata needs neither."""
    file = root / "mkdocs.yml"
    if not IS_MATERIALX or not file.exists():
        yield
        return
    original, values = file.read_bytes(), dict(read_config(file)[0])
    theme = values.get("theme")
    theme = theme if isinstance(theme, dict) else {"name": theme}
    if theme["name"] == "material":
        plugins = named_entries(values.get("plugins", ["search"]))
        if "search" in plugins:
            plugins["search"] = {"provider": "lunr", "lunr": plugins["search"] or {}}
        entries = [{name: options} for name, options in plugins.items()]
        file.write_text(
            dump_config(values | {"theme": theme | {"name": "materialx"}, "plugins": entries}), "utf-8"
        )
    try:
        yield
    finally:
        file.write_bytes(original)


def facts_of(folder):
    """Each page's article, contents and navigation, and the search index."""
    facts = {"search": json.loads((folder / "search/search_index.json").read_bytes())}
    for file in sorted(folder.rglob("*.html")):
        page = LexborHTMLParser(file.read_bytes())
        if file.name != "404.html" and (article := page.css_first("article")):
            while node := article.css_first("[data-chrome]"):
                node.decompose()
            facts[file.relative_to(folder).as_posix()] = {
                "title": page.css_first("title").text(),
                "article": "\n".join(filter(None, map(str.strip, article.html.splitlines()))),
                "code": [node.text() for node in article.css("pre")],
                "contents": _entries(page, ".md-nav--secondary"),
                "navigation": _entries(page, ".md-nav--primary > ul"),
                "tabs": _entries(page, ".md-tabs"),
                "path": _entries(page, ".md-path"),
                "footer": _entries(page, ".md-footer__inner"),
            }
    return facts


def _entries(page, selector):
    nodes = page.css(f"{selector} :is(a, label, li, input)")
    return [(node.tag, node.attributes, "".join(node.text().split())) for node in nodes]
