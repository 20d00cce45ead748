"""`links replace`, and the promise that an edit touches nothing but its span."""

import difflib
import random
import subprocess
import sys

import pytest

from docstrata.core.edits import Change

from support.platforms import posix_only
from support.project import snapshot

OLD, NEW = "https://h.test/api", "https://new.test/v2"
LINKS = [
    "[inline](@)",
    '[titled](@ "https://h.test/api")',
    "[angled](<@>)",
    "![image](@)",
    "[![badge](@)](@)",
    "[label]: @",
    "<@>",
    "See @.",
    "(@)",
    '<a href="@">raw</a>',
    "<img alt='x' src='@' />",
    '<img srcset="a,b.png 1x, @ 2x" />',
    '<code><a href="@">linked</a></code>',
    "- Größe 日本語 😀 [after](@)",
    "> [quoted](@)",
    "| a |\n|---|\n| [cell](@) |",
    "{% if x %}[tag](@){% endif %}",
    "[https://h.test/api](@)",
]
OTHERS = [
    "`https://h.test/api` and `[code](https://h.test/api)`",
    "```\n[code](https://h.test/api)\n```",
    "Run <code>curl https://h.test/api now</code> or <kbd>https://h.test/api </kbd>",
    "<!-- [comment](https://h.test/api) -->",
    "[longer](https://h.test/api/v2) [other](https://h.test/apiary) https://h.test/api#part",
    "Trailing spaces  \nand\ttabs",
]


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_a_rewrite_changes_no_byte_outside_its_span(project, dialect):
    rng, templates = random.Random(4), {}
    for number in range(150):
        blocks = rng.choices(LINKS + OTHERS, k=rng.randint(1, 8))
        text = "\n\n".join(block.replace("label", f"label{index}") for index, block in enumerate(blocks))
        text = rng.choice(["", "---\nsource: https://h.test/api\n---\n\n"]) + text + rng.choice(["", "\n"])
        text = rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))
        templates[f"{rng.choice(['docs', 'versioned_docs/version-1'])}/p {number} é.md"] = text
    project.configure(dialect=dialect).write({n: t.replace("@", OLD).encode() for n, t in templates.items()})
    project.run("links", "replace", OLD, NEW, "--write")
    for name, template in templates.items():
        assert (project.root / name).read_bytes() == template.replace("@", NEW).encode()
    assert "Nothing to rewrite" in project.run("links", "replace", OLD, NEW, "--write").stderr


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_parentheses_are_read_whole_and_a_new_url_stays_a_url(project, dialect):
    page = "[a](https://h.test/a_(b)) [b](https://h.test/a_\\(b\\)) <a href='https://h.test/a_(b)'>c</a>\n"
    project.configure(dialect=dialect).write({"docs/index.md": page})
    project.run("links", "replace", "https://h.test/a_(b)", "https://h.test/c_(d)", "--write")
    assert project.read("docs/index.md") == page.replace("a_", "c_").replace("(b", "(d")
    project.run("links", "replace", "https://h.test/c_(d)", "https://h.test/) <b>'", "--write")
    assert project.read("docs/index.md") == (
        "[a](https://h.test/%29%20%3Cb%3E%27) [b](https://h.test/%29%20%3Cb%3E%27)"
        " <a href='https://h.test/)%20%3Cb%3E%27'>c</a>\n"
    )


def test_a_prefix_ends_at_a_boundary_and_the_diff_comes_first(project):
    page = "[a](@) [b](@/users#x) [c](@/{{ version }}/y) {% if z %}@{% endif %} [d](https://h.test/apiary)\n"
    config = {"repo_url": OLD, "nav": ["index.md", {"API": OLD}]}
    project.configure(config).write({"docs/index.md": page.replace("@", OLD)})
    before = snapshot(project.root)
    shown = project.run("links", "replace", OLD, f"{OLD}/v2", "--no-cache")
    assert f"\n+[a]({OLD}/v2) [b]({OLD}/users#x)" in shown.stdout
    assert "With --prefix, 2 more links" in shown.stderr
    assert snapshot(project.root) == before
    for _ in range(2):
        project.run("links", "replace", OLD, f"{OLD}/v2", "--prefix", "--write")
        assert project.read("docs/index.md") == page.replace("@", f"{OLD}/v2")
    assert f"repo_url: {OLD}\nnav:\n- index.md\n- API: {OLD}/v2\n" in project.read("mkdocs.yml")


def test_the_renderer_decides_what_is_code_by_the_extensions_of_each_version(project):
    note = "!!! note\n\n    See [this](@).\n"
    code = "Title\n-----\n    curl @\n\n* * *\n\n    curl @\n\n1. One\n\n        curl @\n"
    pages = {"docs/note.md": note, "docs/code.md": code}
    project.configure({"markdown_extensions": ["admonition"]})
    project.write({name: text.replace("@", OLD).encode() for name, text in pages.items()})
    project.run("links", "replace", OLD, NEW, "--write")
    assert project.read("docs/note.md") == note.replace("@", NEW)
    assert project.read("docs/code.md") == code.replace("@", OLD)
    # Without the extension, the same indented text is code. A release keeps the extensions that it had.
    project.run("version", "add", "1.0")
    project.configure().run("links", "replace", NEW, OLD, "--write")
    assert project.read("docs/note.md") == note.replace("@", NEW)
    assert project.read("versioned_docs/version-1.0/note.md") == note.replace("@", OLD)


@pytest.mark.parametrize("seed", range(5))
def test_the_diff_is_the_one_that_difflib_gives(seed):
    rng = random.Random(seed)
    for _ in range(100):
        old = [f"line {number}\n" for number in range(rng.randint(0, 30))]
        new = [rng.choices([line, f"new {line}"], [5, 1])[0] for line in old]
        for _ in range(rng.randint(0, 2)):
            start = rng.randint(0, len(new))
            new[start : start + rng.randint(0, 1)] = ["added\n"] * rng.randint(0, 1)
        diff = Change("f", None, "".join(old).encode(), "".join(new).encode()).diff()
        if len(old) != len(new) or "added\n" not in new:
            assert diff == "".join(difflib.unified_diff(old, new, "a/f", "b/f"))


def test_a_link_that_would_stop_being_one_is_left(project):
    project.configure().write({"docs/index.md": f"<{OLD}> [a]({OLD})\n"})
    assert "by hand" in project.run("links", "replace", OLD, "api.md", "--write", code=1).stdout
    assert project.read("docs/index.md") == f"<{OLD}> [a](api.md)\n"
    project.run("links", "replace", OLD, "https://", code=2)


STOPPED = """
import errno, os, pathlib, signal, sys
from docstrata.cli.main import main
write, written = pathlib.Path.write_bytes, []
def stop_at_the_third_page(path, data):
    written.extend([path] * (path.parent.name == "docs"))
    if len(written) == 3:
        write(path, data[:5])
        if os.environ["STOP"] == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return write(path, data)
pathlib.Path.write_bytes = stop_at_the_third_page
main()
"""
BROKEN, FIXED = b"# Home\n\n[h](#Home)\n", b"# Home\n\n[h](#home)\n"


@pytest.mark.parametrize("stop", ["kill", "full disk"])
@posix_only
def test_a_stopped_fix_leaves_each_file_old_or_new_and_the_next_run_finishes(project, stop):
    project.configure().write({f"docs/{n}.md": BROKEN for n in range(5)})
    command = [sys.executable, "-c", STOPPED, "links", "fix", "--write"]
    done = subprocess.run(command, cwd=project.root, env={"STOP": stop}, capture_output=True, text=True)
    assert done.returncode == -9 if stop == "kill" else "No space left" in done.stderr
    assert "Traceback" not in done.stderr
    assert [project.read(f"docs/{n}.md").encode() for n in range(5)] == [FIXED] * 2 + [BROKEN] * 3
    project.run("links", "fix", "--write")
    assert list(snapshot(project.root / "docs").values()) == [FIXED] * 5


def test_runs_at_once_lose_no_edit(project):
    page = BROKEN + f"\n<{OLD}>\n".encode()
    project.configure().write({f"docs/{n}.md": page for n in range(20)})
    runs = [
        subprocess.Popen([sys.executable, "-m", "docstrata", "links", *call, "--write"], cwd=project.root)
        for call in (["fix"], ["fix"], ["replace", OLD, NEW])
    ]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert list(snapshot(project.root / "docs").values()) == [FIXED + f"\n<{NEW}>\n".encode()] * 20


def test_a_link_that_a_plugin_adds_is_replaced_in_the_built_pages(project):
    project.configure({"plugins": ["include-markdown"]}).write(
        {
            "README.md": f"[Included]({OLD})",
            "docs/index.md": f'[Own]({OLD}) [Other](https://h.test/own)\n\n{{% include "../README.md" %}}',
        }
    )
    project.run("links", "replace", "https://h.test/own", "https://new.test/own", "--write")
    assert "replace" not in project.read("mkdocs.yml")
    project.run("links", "replace", OLD, NEW, "--write")
    project.run("build")
    links = [link.attributes["href"] for link in project.page("next").css("article p a[href^=http]")]
    assert links == [NEW, "https://new.test/own", NEW]
