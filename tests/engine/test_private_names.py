"""What the engine relies on in MkDocs, Material, mike and pymdownx beyond their documented interfaces."""

import inspect
import re

import markdown
import pytest
from material.plugins.search import plugin as search
from mike import git_utils
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import PluginCollection
from mkdocs.structure import nav, pages
from mkdocs.structure.files import File, get_files
from pygments.lexers import get_lexer_by_name
from pymdownx import highlight

from docstrata.engine.layout import frames, sidebar, templates
from docstrata.engine.layout.assets import MATERIAL


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (pages._RelativePathTreeprocessor, ["file", "files", "config"]),
        (pages._RelativePathTreeprocessor.path_to_url, ["self", "url"]),
        (pages._ExtractTitleTreeprocessor._register, ["self", "md"]),
        (nav._get_by_type, ["nav", "t"]),
        (nav._add_parent_links, ["nav"]),
        (nav._add_previous_and_next_links, ["pages"]),
        (pages.Page._set_edit_url, ["self", "repo_url", "edit_uri", "edit_uri_template"]),
        (git_utils.Commit._start_commit, ["self", "branch", "message"]),
        (git_utils.Commit._write, ["self", "data"]),
        (git_utils.Commit._write_data, ["self", "data"]),
        (git_utils.Commit._escape_path, ["path"]),
        (highlight.BlockHtmlFormatter._create_stylesheet, ["self"]),
    ],
)
def test_private_functions_take_what_we_pass(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters


def test_the_search_index_takes_what_we_pass():
    takes = search.SearchIndex.create_entry_for_section, search.SearchIndex.generate_search_index
    parameters = [list(inspect.signature(function).parameters) for function in takes]
    assert parameters == [["self", "section", "toc", "url", "page"], ["self", "prev"]]
    assert {"context", "skip", "data"} <= vars(search.Parser()).keys()


def test_private_attributes_exist():
    config = MkDocsConfig()
    assert config._current_page is None
    assert "nav" in dict(config._schema)
    assert PluginCollection()._event_origins == {}
    assert build.get_files is get_files
    with LiveReloadServer(print, "127.0.0.1", 0, ".") as server:
        assert server._watched_paths == {}
    assert "_title_from_render" in vars(pages.Page(None, File("a.md", None, "", True), config))
    reader = markdown.Markdown(extensions=["pymdownx.snippets"]).preprocessors["snippet"]
    assert {"base_path", "encoding", "get_snippet_path", "parse_snippets"} <= set(dir(reader))


def test_highlighting_has_what_we_remember_and_replace():
    parameters = list(inspect.signature(highlight.Highlight.highlight).parameters)
    assert parameters[:2] == ["self", "src"]
    assert {"inline", "title", "code_block_count"} <= set(parameters)
    assert highlight.get_lexer_by_name is get_lexer_by_name
    settings = vars(highlight.Highlight(markdown.Markdown()))
    assert {"auto_title", "line_spans", "line_anchors"} <= settings.keys()
    # It is inherited, so deleting our own restores it.
    assert "_create_stylesheet" not in vars(highlight.BlockHtmlFormatter)
    blank = highlight.BlockHtmlFormatter.__new__(highlight.BlockHtmlFormatter)
    blank.style, blank.classprefix = highlight.BlockHtmlFormatter().style, ""
    blank._create_stylesheet()
    assert vars(blank).keys() == {"style", "classprefix", "ttype2class", "class2style"}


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
