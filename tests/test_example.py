"""examples/scheduler builds with no finding, and shows what its README says."""

import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[1] / "examples" / "scheduler"


@pytest.fixture
def example(project):
    shutil.copytree(
        EXAMPLE, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("site", ".cache")
    )
    return project


def test_it_builds_strictly_with_each_feature(example):
    assert example.findings("check", code=0) == []
    example.run("build", "--strict")
    headings = [heading.text() for heading in example.page("docs/2.0/_changes").css("article h2")]
    assert headings == ["New pages", "Moved pages", "Removed pages", "Changed pages", "State machines"]
    home = example.page("")
    assert all(
        home.css_first(part) for part in (".ds-hero img", ".ds-card", ".ds-footer", ".ds-announcement")
    )
    assert "Changes since 1.0" in example.page("docs/2.0/reference/job-states").css_first("article").text()
    deadlines = example.page("docs/next/guide/deadlines")
    assert "deadline: 6h" in deadlines.css_first("pre").text() and deadlines.css_first(".diagram-graph img")
    assert "Design" in example.page("docs/lts").css_first(".md-nav--primary").text()
    assert example.page("install").css_first("a").attrs["href"] == "../docs/latest/guide/install/"


def test_the_commands_that_its_readme_suggests(example):
    example.commit()
    assert "design/states.md -> reference/job-states.md" in example.run("diff", "1.0", "2.0").stdout
    rows = [" ".join(row.split()) for row in example.run("history", "guide/queues").stdout.splitlines()]
    assert {"2.0 - - Borrowing", "2.0 - - Settings › share", "- - 2.0 Settings › nice"} <= set(rows)

    page = "docs/guide/install.md"
    example.write({page: example.read(page).replace("one program", "a single program")})
    assert [finding["rule"] for finding in example.findings("check", "--since", "HEAD", code=0)] == [
        "backport"
    ]
    example.run("backport", "--to", "all", "--write")
    assert "a single program" in example.read("versioned_docs/version-1.0/guide/install.md")

    home = example.read("docs/index.md")
    example.write({"docs/index.md": home.replace("guide/queues.md", "guide/Queues.md")})
    example.run("links", "fix", "--write")
    assert example.read("docs/index.md") == home
