"""At a limit a page builds. Past it, it is refused at its own file and line."""

import pytest

from docstrata.core import limits
from docstrata.core.findings import Failure
from docstrata.diagrams.go import syntax as go

from support.platforms import posix_only

EXTENSIONS = {"markdown_extensions": ["admonition", "pymdownx.snippets"]}


def nested_list(depth):
    return "".join("    " * level + "- item\n" for level in range(depth))


def chain(name, depth):
    files = {f"{name}{n}.md": f'--8<-- "{name}{n + 1}.md"' for n in range(1, depth)}
    return files | {f"{name}{depth}.md": "Bottom", f"docs/{name}.md": f'Top\n\n--8<-- "{name}1.md"'}


def deep_pages(depth):
    return {"docs/list.md": nested_list(depth), "docs/quote.md": ">" * depth + " Bottom"}


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_pages_at_the_limits_build(project, dialect):
    project.configure(EXTENSIONS, dialect=dialect).write(deep_pages(limits.NESTING))
    # End tags that HTML lets a writer leave out, and a rule, only look deep.
    flat = "<table>" + "<tr><td>a<td>b<br>" * 2000 + "</table>\n\n" + "- " * 200
    project.write({"docs/" + "a/" * limits.NESTING + "index.md": "", **chain("part", limits.INCLUDE_DEPTH)})
    project.write({"docs/flat.md": flat} if dialect == "mkdocs" else {}).run("build")
    assert len(project.page("next/list").css("article li")) == limits.NESTING
    assert len(project.page("next/quote").css("article blockquote")) == limits.NESTING
    assert dialect != "mkdocs" or "Bottom" in project.page("next/part").css_first("article").text()


DOUBLING = {f"{n}.md": f'--8<-- "{n + 1}.md"\n' * 2 for n in range(14)} | {"docs/a.md": '--8<-- "0.md"'}
PAST = {
    "list": ({"docs/a.md": nested_list(limits.NESTING + 1)}, 65, "64 levels"),
    "quote": ({"docs/a.md": "Top\n\n" + ">" * 500_000}, 3, "64 levels"),
    "admonitions": ({"docs/a.md": "".join("    " * n + "!!! note\n\n" for n in range(65))}, 129, "64 levels"),
    "HTML": ({"docs/a.md": "Top\n\n" + "<div>" * 50_000}, 3, "512 levels"),
    "snippets' depth": (chain("a", limits.INCLUDE_DEPTH + 1), 3, "16 levels"),
    "snippets' number": (DOUBLING, 1, "10,000 snippets"),
    "snippets' size": (DOUBLING | {"14.md": "word " * 20_000}, 1, "10 MB"),
}


@pytest.mark.parametrize(("case", "hooks"), [*((case, []) for case in PAST), ("list", ["hook.py"])])
def test_the_mkdocs_dialect_refuses_a_page_past_a_limit(project, case, hooks):
    files, line, limit = PAST[case]
    project.configure(EXTENSIONS | {"hooks": hooks}).write(files | {"hook.py": ""})
    (finding,) = project.findings("build", code=1)
    assert (finding["file"], finding["line"]) == ("docs/a.md", line)
    assert f"limit of {limit}" in finding["message"]


def test_folders_past_the_limit_are_refused(project):
    project.configure().write({"docs/" + "a/" * (limits.NESTING + 1) + "index.md": ""})
    (finding,) = project.findings("build", code=1)
    assert "limit of 64 levels" in finding["message"]


IMPATIENT = "from docstrata.core import limits\nlimits.MARKDOWN_SECONDS = 0.1\n"
SLOW_EXTENSION = """
import time

from markdown import Extension
from markdown.preprocessors import Preprocessor

class Slow(Extension, Preprocessor):
    def extendMarkdown(self, md):
        md.preprocessors.register(self, "slow", 1)

    def run(self, lines):
        end = time.process_time() + 0.4
        while time.process_time() < end:
            sum(range(10_000))
        return lines

def on_config(config):
    config.markdown_extensions.append(Slow())
"""


@posix_only
def test_python_markdown_has_a_limit_of_time_and_other_extensions_have_none(project):
    project.configure({"hooks": ["hook.py"]}).write({"hook.py": IMPATIENT, "docs/a.md": "a" + "<b>" * 60_000})
    (finding,) = project.findings("build", code=1)
    assert finding["file"] == "docs/a.md"
    assert "takes longer than the limit" in finding["message"]
    project.write({"hook.py": IMPATIENT + SLOW_EXTENSION, "docs/a.md": "Text"}).run("build")


def test_code_with_errors_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PARSE_SECONDS", 0.2)
    with pytest.raises(Failure, match=r"a\.go:1: parsing takes longer"):
        go.parse(b"package a\nfunc N() { b := append(c[:1], " + b"[:1], " * 50_000 + b"d) }", "a.go")
