"""docs/forks.md lists what the engine relies on beyond documented interfaces. These tests keep it true."""

import ast
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import jinja2
import markdown
import pytest
from mike import git_utils
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages
from mkdocs.structure.files import File, get_files
from pymdownx import highlight

from docstrata.engine.forks import SEARCH_MODULE
from docstrata.engine.layout import frames, sidebar, templates
from docstrata.engine.layout.assets import MATERIAL, OWN

ROOT = Path(__file__).parents[2]
DOCUMENTED_BY_PYTHON = {"_make", "_replace", "_asdict", "_fields", "_exit", "_getframe"}


def listed(heading, column=0):
    """What a column of the table below a heading has in backticks."""
    section = (ROOT / "docs/forks.md").read_text("utf-8").split(f"### {heading}\n")[1].split("\n#")[0]
    rows = [line.split("|")[1:] for line in section.splitlines() if line.startswith("| `")]
    return {name for row in rows for name in re.findall("`(.+?)`", row[column])}


def foreign_names(tree):
    """The names that a module imports, overrides, or uses as attributes without defining them."""
    nodes = list(ast.walk(tree))
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and not node.module.startswith("docstrata")
        for alias in node.names
    }
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    defined |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    defined |= {node.attr for node in attributes if is_on_self(node) and isinstance(node.ctx, ast.Store)}

    found = {node.attr for node in attributes if not is_on_self(node)} - defined
    for node in nodes:
        for base in node.bases if isinstance(node, ast.ClassDef) else ():
            first, dot, rest = ast.unparse(base).partition("[")[0].partition(".")
            if first in imported:
                inherited = set(dir(pkgutil.resolve_name(imported[first] + dot + rest)))
                found |= {getattr(member, "name", "") for member in node.body} & inherited
                found |= {inner.attr for inner in ast.walk(node) if is_on_self(inner)} - defined
    return found | {name.rpartition(".")[2] for name in imported.values()}


def is_on_self(node):
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self"


def test_the_list_has_each_private_name_that_the_code_uses_and_no_other():
    files = (ROOT / "src").rglob("*.py")
    found = {name for file in files for name in foreign_names(ast.parse(file.read_bytes()))}
    private = {name for name in found if re.match("_[^_]", name)}
    assert private - DOCUMENTED_BY_PYTHON == listed("Private names")


@pytest.mark.parametrize("name", sorted(listed("Undocumented names")))
def test_each_undocumented_name_exists(name):
    assert pkgutil.resolve_name(name.replace("material.plugins.search.plugin", SEARCH_MODULE))


def test_the_list_has_each_template_whose_source_is_rewritten_and_no_other():
    loader, env = templates.Loader([str(MATERIAL)], with_assets=False), jinja2.Environment()
    names = [path.relative_to(MATERIAL).as_posix() for path in MATERIAL.glob("[!.]*/**/*.html")]
    rewritten = set()
    for name in [*names, *(path.name for path in MATERIAL.glob("*.html"))]:
        sources = loader.get_source(env, f"material/{name}")[0], (MATERIAL / name).read_text("utf-8")
        if len({"".join(source.split()) for source in sources}) > 1:
            rewritten.add(name)
    assert rewritten == listed("Rewritten templates")


def test_the_list_has_each_template_that_ours_replace_and_what_they_look_for():
    ours = {path.relative_to(OWN / "templates").as_posix(): path for path in OWN.glob("templates/**/*.html")}
    assert {name for name in ours if (MATERIAL / name).exists()} == listed("Templates of our own")
    own_text = "".join(path.read_text("utf-8") for path in ours.values())
    their_text = "".join(path.read_text("utf-8") for path in MATERIAL.glob("partials/*.html"))
    sought = listed("Templates of our own", column=1)
    assert sought
    assert [text for text in sought if text not in own_text or text not in their_text] == []


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (pages._RelativePathTreeprocessor, ["file", "files", "config"]),
        (pages._RelativePathTreeprocessor.path_to_url, ["self", "url"]),
        (pages._ExtractTitleTreeprocessor._register, ["self", "md"]),
        (git_utils.Commit._start_commit, ["self", "branch", "message"]),
        (git_utils.Commit._write, ["self", "data"]),
        (git_utils.Commit._write_data, ["self", "data"]),
        (git_utils.Commit._escape_path, ["path"]),
    ],
)
def test_private_functions_take_what_we_pass(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters


def test_the_search_index_takes_what_we_pass():
    search = import_module(SEARCH_MODULE)
    parameters = list(inspect.signature(search.SearchIndex.create_entry_for_section).parameters)
    assert parameters == ["self", "section", "toc", "url", "page"]
    assert {"context", "skip", "data"} <= vars(search.Parser()).keys()


def test_private_attributes_exist():
    config = MkDocsConfig()
    assert config._current_page is None
    assert build.get_files is get_files
    assert "_title_from_render" in vars(pages.Page(None, File("a.md", None, "", True), config))
    reader = markdown.Markdown(extensions=["pymdownx.snippets"]).preprocessors["snippet"]
    assert {"base_path", "encoding"} <= vars(reader).keys()


def test_highlighting_has_what_we_remember():
    parameters = list(inspect.signature(highlight.Highlight.highlight).parameters)
    assert parameters[:2] == ["self", "src"]
    assert {"inline", "title", "code_block_count"} <= set(parameters)
    settings = vars(highlight.Highlight(markdown.Markdown()))
    assert {"auto_title", "line_spans", "line_anchors", "pygments_style", "noclasses"} <= settings.keys()


def test_the_sidebars_templates_recurse_where_we_cut_them():
    for name, calls in templates.REWRITES.items():
        assert [(MATERIAL / name).read_text().count(call) for call in calls] == [1] * len(calls)


def test_an_entry_of_the_sidebar_shows_only_what_we_look_at():
    source = (MATERIAL / "partials/nav-item.html").read_text()
    assert set(re.findall(r"nav_item\.meta\.(\w+)", source)) == set(sidebar.SHOWN_META)
    structure = {"active", "children", "meta", "pages", "title", "url"}
    assert set(re.findall(r"nav_item\.(\w+)", source)) == {*structure, *sidebar.SHOWN_ATTRIBUTES}


def test_no_template_reads_the_front_matter_that_frames_leave_out():
    sources = "".join(
        path.read_text() for path in [MATERIAL / "base.html", *MATERIAL.glob("partials/**/*.html")]
    )
    read = set(re.findall(r"page\.meta\.(\w+)", sources))
    assert {"title", "hide"} <= read
    assert not read & frames.UNREAD_META
