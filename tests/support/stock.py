"""Hold a version that docstrata built against what `mkdocs build` gives."""

import json
import subprocess
import sys

from selectolax.lexbor import LexborHTMLParser


def mkdocs_build(root, output, code=0):
    command = [sys.executable, "-c", "from mkdocs.__main__ import cli; cli()", "build", "-d", str(output)]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stderr
    return done.stderr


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
