"""The readers that we wrote, each with a way to make input for it."""

import importlib
import inspect
import pkgutil
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dialects.docusaurus.javascript.test_evaluation import KNOWN, UNKNOWN
from dialects.docusaurus.test_locate import FRAGMENTS

from diagrams import test_go, test_python
from docstrata import engine
from docstrata.core import data, disk
from docstrata.diagrams.extract import extract
from docstrata.diagrams.fences import mark_fences
from docstrata.diagrams.sources import Folder
from docstrata.dialects.docusaurus.javascript.modules import read_data
from docstrata.dialects.docusaurus.mdx import locate
from docstrata.dialects.docusaurus.search import sections_of
from docstrata.dialects.mkdocs import links as mkdocs_links
from docstrata.history.article import read_article

from support.markup import Rendered
from support.project import Project

MARKDOWN = [
    *FRAGMENTS,
    *"[]()<>`*_~$|\\\"'{}#:!&\t\r",
    "    ",
    "a",
    "```dot\n",
    "--8<-- ",
    "<!--",
    "-->",
    "{{",
]
_TAGS = (
    *("p", "div", "span", "a", "img", "pre", "code", "ul", "ol", "li", "table", "tr", "td", "th", "h1", "h2"),
    *("blockquote", "details", "summary", "em", "dl", "dd", "svg", "script", "input", "br", "sup", "label"),
    *("frameset", "template", "select", "video", "iframe"),
)
_ATTRIBUTES = (
    *(
        'href="/u"',
        "href",
        'src="',
        'id="a"',
        "start=x",
        "start=²",
        "colspan=9999999",
        "class",
        "alt",
        "title",
    ),
    *(
        f'class="{name}"'
        for name in ("highlight", "admonition note", "tabbed-set", "footnote", "k", "headerlink")
    ),
    'data-search-exclude="a"',
)
HTML = [
    *(form.format(tag) for tag in _TAGS for form in ("<{}>", "</{}>", "<{} ")),
    *(f"<{tag} {attribute}>" for tag in ("div", "a", "ol", "img", "td", "code") for attribute in _ATTRIBUTES),
    *[*"<>&\"' \n`*_|/.a1", "&amp;", "&#0;", "<!--", "<pre><span></span><code>"] * 5,
]
_READ_NO_PAGE = ".edit_links", ".logs", ".templates", ".assets"
YAML = [*"[]{}:,-?&*!|>#'\"\n a1", ": ", "- ", "\n  ", "&a ", "*a ", "<<: ", "---\n", "2020-13-01", "0x", "="]
YAML += [f"!!{tag} " for tag in ("int", "float", "bool", "set", "binary", "timestamp", "omap", "str", "map")]


@dataclass(frozen=True)
class Reader:
    read: Callable[[str, Path], object]
    """Takes the text and an empty folder. It may raise a `Failure`, and nothing else."""
    pieces: Sequence[str] = ()
    programs: Sequence[str] = ()
    """Where pieces in random order would be no more than a syntax error, these are damaged instead."""

    def scrambled(self, chance):
        if self.programs:
            return test_go.mutated(chance.choice(self.programs), chance)
        return "".join(chance.choices(self.pieces, k=chance.randint(1, 30)))

    def repetitive(self, chance, size):
        """A short stretch many times over, which shows time that grows faster than the input."""
        if self.programs:
            tokens = re.findall(r"\w+|\s+|.", chance.choice(self.programs))
            end = (start := chance.randrange(len(tokens))) + chance.randint(1, 6)
            head, unit, tail = map("".join, (tokens[:start], tokens[start:end], tokens[end:]))
        else:
            head, unit, tail = (
                "".join(chance.choices(self.pieces, k=chance.randint(n, 3))) for n in (0, 1, 0)
            )
        return head + unit * (size // len(unit)) + tail


def _docusaurus(text, _folder):
    Rendered(disk.clean(text), highlight=True)
    locate.find_links(text)
    locate.find_fences(text)


def _mkdocs_links(text, _folder):
    mkdocs_links.find_links(text)
    mark_fences(disk.clean(text))


def _javascript(text, folder):
    (folder / "main.ts").write_text(text, encoding="utf-8")
    read_data(folder / "main.ts", folder, folder, "write it out")


def _machines(name, others=None):
    def read(text, folder):
        Project(folder).write({**(others or {}), name: text.encode()})
        tree = Folder(folder, folder)
        extract(tree, tree.locate(name))

    return read


@cache
def _engine_searches():
    """Each pattern, tried at every place of a text unless its module tries it only at one."""
    names = [module.name for module in pkgutil.walk_packages(engine.__path__, f"{engine.__name__}.")]
    names += [
        f"docstrata.dialects.{name}" for name in ("docusaurus.search", "docusaurus.targets", "mkdocs.bounds")
    ]
    modules = [importlib.import_module(name) for name in names if not name.endswith(_READ_NO_PAGE)]
    return [
        value.match if re.search(rf"\b{name}\.(full)?match\(", inspect.getsource(module)) else value.findall
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, re.Pattern) and isinstance(value.pattern, str)
    ]


def _engine_regexes(text, _folder):
    for search in _engine_searches():
        search(text)


READERS = {
    "docusaurus dialect": Reader(_docusaurus, MARKDOWN),
    "links in the mkdocs dialect": Reader(_mkdocs_links, MARKDOWN),
    "front matter": Reader(lambda text, _: data.front_matter(f"---\n{text}\n---\n", "a.md"), YAML),
    "HTML to Markdown": Reader(lambda text, _: read_article(f"<article>{text}").markdown(), HTML),
    "HTML to search entries": Reader(lambda text, _: sections_of(text), HTML),
    "the engine's regexes": Reader(_engine_regexes, HTML),
    "JavaScript": Reader(_javascript, programs=[*(f"export default ({code})" for code in KNOWN), *UNKNOWN]),
    "Go": Reader(
        _machines("app.go", test_go.MODULE),
        programs=[test_go.HEAD + textwrap.dedent(sample[0]) for sample in test_go.SAMPLES.values()],
    ),
    "Python": Reader(
        _machines("app.py"),
        programs=[textwrap.dedent(code) for code in (test_python.TRANSITIONS | test_python.CHARTS).values()],
    ),
    "tables in YAML": Reader(
        _machines("t.yml"), [*YAML, "initial: ", "transitions:", "[a, go, b]", "name: "]
    ),
    "tables in CSV": Reader(_machines("t.csv"), [*',;\t"\n\r a*\0', "source", "event", "target", "a,go,b\n"]),
}
