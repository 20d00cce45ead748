"""A branch that docstrata 0.1 published opens whole, and the pages that stay as published keep working.

The archive is such a branch, of the site that `old_branch` writes, without Material's own files. Its version
0.9 had been removed.
"""

import json
import tarfile
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from docstrata.engine.forks import IS_MATERIALX

from support import reading
from support.browser import static_host
from support.project import Project
from support.publishing import GUIDE, HOME, Remote

ARCHIVE = Path(__file__).with_name("branch-of-0.1.tar.xz")


def old_branch(project):
    folders = ["docs", *(f"versioned_docs/version-{name}" for name in ("1.0", "1.1", "1.2", "2.0"))]
    project.write({f"{folder}/index.md": HOME for folder in folders})
    project.write({f"{folder}/guide.md": GUIDE for folder in folders})
    # As if a newer package now wrote 1.0's guide, which was published with "Alpha first", in other words.
    project.write({"versioned_docs/version-1.1/cron.md": "# Cron\n\n## Zodiac syntax\n\nStars.\n"})
    remote = Remote(project.configure())

    branch = Project(project.root.parent / "branch")
    with tarfile.open(ARCHIVE) as archive:
        branch.write({entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()})
    material = Path(str(files("material") / "templates"))
    for path in json.loads(branch.read(".docstrata.json"))["files"]:
        if not (branch.root / path).exists():
            wanted = Path(path.split("/", 2)[2])
            pattern = f"{wanted.name.partition('.')[0]}.*{wanted.suffix[1:]}"
            # MaterialX keeps lunr's files for other languages elsewhere, and these pages load none.
            is_needed = "lunr" not in wanted.parts
            content = min((material / wanted.parent).glob(pattern)).read_bytes() if is_needed else b""
            branch.write({path: content})
    branch.commit(
        f"Auto refresh\n\nSource-Commit: {project.git('rev-parse', 'HEAD')}\nDocstrata-Manifest: .docstrata.json"
    )
    branch.git("push", "-q", remote.root, "main:gh-pages")
    return remote


def test_a_branch_of_the_first_format_opens_whole(project, tab):
    remote = old_branch(project)
    before = remote.files()
    project.git("rm", "-rq", "versioned_docs/version-1.1")
    project.write({"versioned_docs/version-1.2/guide.md": GUIDE.replace("beta", "fixed")}).commit()
    project.git("push", "-q", "origin", "main")
    clone = remote.clone("ci", "--depth=1")

    said = clone.run("publish", "--push").output
    assert "version 1.0 stays as published, because its build changes the page /guide/" in said
    assert json.loads(remote.show(".docstrata.json"))["format"] == 2
    assert list(remote.versions()) == ["next", "2.0", "1.2", "1.1", "1.0"]
    assert "Alpha first" in remote.show("1.0/guide/index.html")
    assert "Alpha fixed" in remote.show("1.2/guide/index.html")
    assert "assets/docstrata.js" not in remote.show("2.0/guide/index.html")
    assert {path for path in before if path.endswith(".html") or "_shared" in path} <= set(remote.files())
    assert remote.lands_on("0.9/guide/") == "1.0/guide/"
    assert "up to date" in clone.run("publish", "--push").stderr

    if IS_MATERIALX:
        pytest.skip("The rest opens the old pages in a browser, and the fork lacks the script that they load")
    with static_host(remote.clone("host", "--branch=gh-pages").root) as url:
        reading.visit(tab, url + "1.0/guide/")
        assert tab.locator("script[src$='assets/docstrata.js']").count() == 1
        expect(tab.locator(".ds-notice")).to_contain_text("2.0")
        expect(reading.row(tab, "1.1")).to_contain_text("differs")
        tab.keyboard.press("Escape")
        tab.click(".md-search__input")
        tab.keyboard.type("zodiac")
        tab.click(".ds-elsewhere a")
        reading.arrive(tab, url + "1.1/cron/#zodiac-syntax")

        reading.visit(tab, url + "1.0/guide/?compare=2.0")
        expect(tab.locator(".ds-comparison del")).to_have_text("first")
        reading.row(tab, "2.0").click()
        reading.arrive(tab, lambda address: address.startswith((url + "latest/guide/", url + "2.0/guide/")))
    assert tab.errors == []
