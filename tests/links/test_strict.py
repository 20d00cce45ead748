"""`strict: true` stops a build at the links at which MkDocs' own build stops, and at no others."""

import re
import subprocess
import sys

import pytest

from support.stock import MKDOCS

LINKS = [
    "[page](gone1.md)",
    "![image](gone2.png)",
    "[anchor](a.md#gone3)",
    "[own anchor](#gone4)",
    "[absolute](/gone5/)",
    "[absolute file](/gone6.md)",
    "[no suffix](gone7)",
    "[anchor by URL](a/#gone8)",
    '<a href="gone9.md">raw</a> <img src="gone10.png"> <a href="#gone11">raw</a>',
    "[full URL](https://docs.example.org/next/gone12/)",
    "[excluded](gone13.md) ![excluded](gone14.png)",
    "[outside](../gone15.md)",
]
NAV = ["index.md", "a.md", {"Gone": "gone16.md"}, {"Elsewhere": "/gone17/"}]


@pytest.mark.parametrize(
    "levels",
    [
        {},
        {"anchors": "warn", "absolute_links": "warn", "links": {"not_found": "info"}},
        {"unrecognized_links": "warn", "absolute_links": "relative_to_docs"},
    ],
)
def test_the_warnings_are_those_of_mkdocs(project, levels):
    config = {"strict": True, "validation": levels, "nav": NAV, "exclude_docs": "gone13.md\ngone14.png"}
    project.configure(config).write({"stock.yml": {"site_name": "Stock", **config}})
    project.write({"docs/index.md": "\n\n".join(LINKS), "docs/a.md": "# A\n"})
    project.write({"docs/gone13.md": "# Hidden\n", "docs/gone14.png": b"png"})
    command = [sys.executable, "-m", MKDOCS, "build", "-f", "stock.yml", "-d", "stock"]
    stock = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    expected = set(re.findall(r"^WARNING.*?(gone\d+)", stock.stderr, re.MULTILINE))
    found = project.findings("build", code=1)
    warnings = " ".join(finding["message"] for finding in found if finding["severity"] != "note")
    assert expected
    assert set(re.findall(r"gone\d+", warnings)) == expected


def test_the_option_and_the_checks_stay_strict(project):
    project.configure({"strict": True, "markdown_extensions": ["pymdownx.snippets"]})
    project.write({"docs/index.md": '[a](#gone) [b](/elsewhere/)\n\n--8<-- "missing.md"\n'})
    assert "1 warning." in project.run("build").stderr
    for command in (["build", "--strict"], ["check"], ["links", "check"]):
        assert "#gone" in project.run(*command, code=1).stdout


def test_a_release_that_was_not_strict_stops_nothing(project):
    project.configure().write({"docs/index.md": "[a](gone.md)\n"}).run("version", "add", "1.0")
    project.configure({"strict": True}).write({"docs/index.md": "# Home\n"})
    assert "broken link gone.md" in project.run("build").stdout


def test_a_clone_without_the_branch_cannot_judge_links_into_its_versions(project):
    project.configure().write({"docs/index.md": "[old](/0.9/guide/) [typo](/guidee/) [own](/next/gone/)\n"})
    project.commit()

    def severities():
        return [finding["severity"] for finding in project.findings("links", "check", code=1)]

    assert severities() == ["error", "error", "error"]
    project.git("remote", "add", "origin", "../elsewhere.git")
    assert severities() == ["note", "error", "error"]
