"""Diagrams in the built site, and exported."""

import os
import textwrap
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest

from docstrata.diagrams import layout, layout_process

from support.project import snapshot
from support.stock import mkdocs_build

OLD = {"initial": "New", "transitions": [["New", "wait", "Waiting"], ["Waiting", "finish", "Done"]]}
NEW = {
    "initial": "New",
    "transitions": [
        ["New", "run", "Running"],
        ["New", "hurry", "Running"],
        ["Running", "tick", "Running"],
        ["Running", "finish", "Done"],
        ["Running", "kill", "Done"],
    ],
}


def make(project, page, definition="", config=None, new=NEW, **options):
    files = {"diagrams/job.yml": "file: job.json\nreplaces: img/job state.png\n" + definition}
    files |= {"diagrams/job/next.yml": new, "diagrams/job/1.0.yml": OLD}
    for folder in ("docs", "versioned_docs/version-1.0"):
        files |= {
            f"{folder}/index.md": page,
            f"{folder}/img/job state.png": b"png",
            f"{folder}/img/other.png": b"other",
        }
    return project.configure(config, **options).write(files)


def words_in(project, url, image):
    svg = ElementTree.parse(project.site / url / image.attributes["src"])
    return [node.text.strip() for node in svg.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_each_version_shows_its_own_machine(project, dialect):
    page = """
        # Jobs

        See: ![Drawn by hand](./img/job%20state.png) and *so* on.

        ![A job's life](diagram:job)

        ![Other](img/other.png)

        ```dot
        digraph { "a & b" -> "*c*" }
        ```

        ````text
        ```dot
        digraph { shown -> as_code }
        ```
        ````
    """
    make(project, page, dialect=dialect, config={"markdown_extensions": ["pymdownx.superfences"]}).run(
        "build", "--strict"
    )
    for url, state, absent in (
        ("next", "Running", "Waiting"),
        ("1.0", "Waiting", "Running"),
        ("latest", "Waiting", "Running"),
    ):
        article = project.page(url).css_first("article")
        assert not article.css("p div, p table")
        assert state in article.css_first(".diagram-facts table").text()
        for node in article.css("[data-chrome]"):
            node.decompose()
        replaced, embedded, other, graph = article.css("img")
        assert replaced.attributes["src"] == embedded.attributes["src"]
        assert embedded.attributes["alt"] == "A job's life"
        assert state in words_in(project, url, embedded) and absent not in words_in(project, url, embedded)
        assert (project.site / url / other.attributes["src"]).read_bytes() == b"other"
        assert words_in(project, url, graph) == ["a & b", "*c*"]
        assert "shown -> as_code" in article.text()
    assert "hurry" in (project.site / "next/search/search_index.json").read_text()
    changes = words_in(project, "next", project.page("next").css_first(".diagram-facts img"))
    assert {"+ Running", "− Waiting", "+ run", "− wait", "Done"} <= set(changes)
    assert not project.page("1.0").css(".diagram-facts img")


def test_a_rebuild_follows_the_previous_releases_table(project):
    make(project, "![](diagram:job)").run("build")
    project.write({"diagrams/job/1.0.yml": NEW}).run("build")
    assert not project.page("next").css(".diagram-facts img")
    project.run("build", "--no-cache", "-d", "clean")
    assert snapshot(project.site) == snapshot(project.root / "clean")


def test_fences_are_drawn_within_lists_and_admonitions(project):
    fence = '```dot\ndigraph {\n\n  a_b_c -> "`d`"\n}\n```\n'
    inner = textwrap.indent(fence, "    ")
    page = f"Text\n{fence}More\n\n- item\n\n{inner}\n!!! note\n{inner}\n{textwrap.indent(fence, '> ', lambda _: True)}"
    project.configure({"markdown_extensions": ["admonition"]}).write({"docs/index.md": page}).run(
        "build", "--strict"
    )
    for place in ("article >", "li", ".admonition", "blockquote"):
        assert words_in(project, "next", project.page("next").css_first(f"{place} * img")) == ["a_b_c", "`d`"]
    assert len(project.page("next").css("article img")) == 4


def test_faults_name_their_line_and_leave_the_page_whole(project):
    page = "# Jobs\n\n![Life](diagram:jbo)\n\n```dot\ndigraph {\n  a -> b\n  a -> -> c\n}\n```\n\n![Old](img/job%20state.png)\n"
    make(project, page).write({"diagrams/job/next.yml": None})
    found = [f for f in project.findings("build", code=0) if f["file"] == "docs/index.md"]
    assert [(f["line"], f["message"]) for f in found] == [
        (3, "there is no diagram 'jbo'; the diagrams are job"),
        (8, "Graphviz cannot draw the graph: syntax error near '->'"),
        (12, "the diagram job has no stored table"),
    ]
    article = project.page("next").css_first("article")
    assert "a -> -> c" in article.text()
    assert [
        (project.site / "next" / i.attributes["src"].replace("%20", " ")).read_bytes()
        for i in article.css("img")
    ] == [b"png"]


def test_names_stay_text(project):
    names = [
        "<script>alert(1)</script>",
        'q"]; x -> y [',
        "back\\N\\",
        "&amp; &",
        "<b>",
        "a:port",
        "node",
        "]]>",
        "état 状",
    ]
    rows = [[name, name, after] for name, after in zip(names, names[1:] + names[:1], strict=True)]
    make(
        project, "![](diagram:job)", "title: </title><script>", new={"initial": "node", "transitions": rows}
    ).run("build")
    article = project.page("next").css_first("article")
    assert sorted(words_in(project, "next", article.css_first("img"))) == sorted(names * 2)
    assert {cell.text() for cell in article.css("td")} == set(names)
    assert not article.css("script, b")


def test_export_merges_parallel_edges_and_hides_what_the_definition_says(project):
    make(project, "# Jobs", "hide: {self_loops: true, events: kill}")
    dot = project.run("diagrams", "export", "job", "--format", "dot").stdout
    [merged] = [line for line in dot.splitlines() if "hurry" in line]
    assert " run " in merged and "tick" not in dot and "kill" not in dot
    assert (dot.count("->"), dot.count('peripheries="2"')) == (3, 1)
    project.run("diagrams", "export", "job", "--version", "latest", "-o", "out/job.png")
    assert (project.root / "out/job.png").read_bytes().startswith(b"\x89PNG")
    assert "− Waiting" in project.run("diagrams", "export", "job", "--since", "1.0").stdout
    project.run("diagrams", "export", "job", "--version", "7", code=2)


def test_the_picture_does_not_depend_on_installed_fonts(project):
    make(project, "# Jobs").write({"fonts.conf": "<fontconfig/>"})
    bare = project.run(
        "diagrams", "export", "job", env={"FONTCONFIG_FILE": str(project.root / "fonts.conf"), "PATH": ""}
    )
    assert bare.stdout == project.run("diagrams", "export", "job").stdout


def test_a_layout_past_the_limit_is_stopped_and_the_next_one_works(monkeypatch):
    edges = "".join(f"{a} -> {a * b % 397} [label=x];" for a in range(400) for b in range(2, 12))
    with pytest.raises(layout.LayoutError, match="syntax error"):
        layout.lay_out("digraph {")
    monkeypatch.setattr(layout.limits, "LAYOUT_SECONDS", 0.2)
    with pytest.raises(layout.LayoutError, match="longer than the limit"):
        layout.lay_out(f"digraph {{{edges}}}")
    monkeypatch.undo()
    assert b"<svg" in layout.lay_out("digraph { a }")


def test_nested_states_are_clusters_and_share_their_groups_transitions(project):
    nested = {
        "initial": "New",
        "nested": {"Busy": {"states": ["Running", "Paused"], "initial": "Running"}},
        "transitions": [["New", "run", "Busy"], ["Running", "pause", "Paused"], ["Busy", "kill", "Done"]],
    }
    make(project, "![](diagram:job)", new=nested).run("build", "--strict")
    page = project.page("next")
    svg = (project.site / "next" / page.css_first(".diagram img").attributes["src"]).read_text("utf-8")
    assert svg.count('class="cluster"') == 1
    assert (
        "Final (double border): Done. Within Busy: Paused, Running."
        in page.css_first(".diagram-facts").text()
    )
    [kill] = [row for row in page.css("tr") if "kill" in row.text()]
    assert len(kill.attributes["data-states"].split()) == 4
    assert [item.text() for item in page.css(".diagram-facts li") if "New transition" in item.text()] == [
        "New transition: Busy → Done (kill)",
        "New transition: New → Busy (run)",
        "New transition: Running → Paused (pause)",
    ]
    assert "unreachable-state" not in {f["rule"] for f in project.findings("diagrams", "check")}


def test_without_graphviz_everything_but_drawing_works(project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['pygraphviz'] = None\n")
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    make(project, "![Life](diagram:job)").write(
        {"diagrams/job.yml": "file: m.dot", "m.dot": "digraph { a -> b }"}
    )
    project.run("diagrams", "sync", env=env)
    [cause] = {
        (f["severity"], f["message"], f["mend"][:18]) for f in project.findings("build", code=0, env=env)
    }
    assert cause == (
        "warning",
        "Graphviz cannot draw the diagram job: pygraphviz is not installed",
        "install pygraphviz",
    )
    article = project.page("next").css_first("article")
    assert [node.text() for node in article.css("em, td")] == ["Life", "a", "", "b"]
    assert "New transition: a → b" in article.text()
    assert "install pygraphviz" in project.run("diagrams", "export", "job", code=1, env=env).stderr


def test_on_windows_only_pygraphviz_loads_its_libraries(monkeypatch):
    """Python finds an extension's DLLs only in folders that its package registers on import."""
    package = os.path.dirname(find_spec("pygraphviz").origin)
    monkeypatch.setattr(layout_process.sys, "platform", "win32")
    assert layout_process._load_library(package) is None
    monkeypatch.undo()
    assert b"<svg" in layout_process._with_system_fonts(b"digraph { a }", "svg")


def test_a_site_with_hooks_and_stock_mkdocs_draw_them_too(project):
    make(project, "![](diagram:job)\n\n```dot\ndigraph { a }\n```\n", config={"hooks": ["hook.py"]})
    project.write({"hook.py": ""}).run("build", "--strict", env={"DOCSTRATA_START_METHOD": "spawn"})
    assert "hurry" in (project.site / "next/search/search_index.json").read_text()
    mkdocs_build(project.root, "site/stock", "--strict")
    for url in ("next", "stock"):
        machine, *_, graph = project.page(url).css("article img")
        assert "Running" in words_in(project, url, machine)
        assert words_in(project, url, graph) == ["a"]


def test_a_sites_own_fence_for_dot_is_left_to_it(project):
    fences = {"pymdownx.superfences": {"custom_fences": [{"name": "dot", "class": "viz"}]}}
    project.configure({"markdown_extensions": [fences]}).write(
        {"docs/index.md": "```dot\ndigraph { a }\n```"}
    )
    project.run("build")
    assert project.page("next").css_first("pre.viz").text() == "digraph { a }"
