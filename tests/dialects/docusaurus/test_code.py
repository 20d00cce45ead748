"""Code blocks and their highlighting."""

import subprocess
import sys

import pytest

from support.markup import Rendered


def test_title_marked_lines_and_numbers():
    page = Rendered(
        '```py title="<a> {1}.py" {2,4-9} showLineNumbers=9\n"""a\nb"""\nc\nd\n```', highlight=True
    )
    assert page.texts(".highlight > .filename") == ["<a> {1}.py"]
    assert page.texts("code > .hll") == ['b"""', "d"]
    assert [node.attrs["data-linenos"] for node in page.css(".linenos")] == [" 9 ", "10 ", "11 ", "12 "]


def test_magic_comments_mark_lines_and_go():
    code = "a\n// highlight-next-line\nb\nc\n  # highlight-start\nd\ne\n<!-- highlight-end -->\nf\n"
    page = Rendered(f"```\n{code}```")
    assert page.texts(".hll") == ["b", "d", "e"]
    assert page.texts("code") == ["a\nb\nc\nd\ne\nf"]


@pytest.mark.parametrize(
    "language", ["yaml", "YML", "json lines", "shell script", "console", "go", "html", "nil"]
)
def test_highlighting_changes_no_character(language):
    code = '\n$ a: "<b> & é"  # c\n\t{"d": [1, /* e\n\nf */ 2]}\n\n'
    page = Rendered(f"```{language}\n{code}```", highlight=True)
    assert page.css("code")[0].text() == code
    assert bool(page.css("code span")) == (language != "nil")


def test_a_very_long_line_stays_plain():
    assert not Rendered(f"```json\n[{'1,' * 3000}1]\n```", highlight=True).css("code span")


def test_a_plain_draft_loads_no_heavy_library():
    script = (
        "import sys; from docstrata.dialects.docusaurus.mdx.render import render;"
        "render('{/* a */}\\n```py\\nb\\n```', print, highlight=False);"
        "print({'pygments', 'jinja2', 'tree_sitter'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_code_block_component_shows_an_imported_file():
    text = "import S from '!!raw-loader!./a.js';\n\n<CodeBlock language='js' title='a.js'>{S}</CodeBlock>\n"
    page = Rendered(text, {"a.js": "if (a < b) {\n\n  *c*\n}\n"})
    assert page.texts(".language-js code") == ["if (a < b) {\n\n  *c*\n}"]
    assert list(page.document.reads) == ["a.js"]


def test_code_block_component_takes_a_template_string():
    assert Rendered("<CodeBlock>\n{`a\n\n  <b>`}\n</CodeBlock>\n").texts("code") == ["a\n\n  <b>"]
