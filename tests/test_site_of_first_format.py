"""A site that docstrata 0.1 stored opens whole: its settings, frozen navigation and diagram tables.

The archive is examples/scheduler as commit e6b26c5 has it.
"""

import tarfile
from pathlib import Path

import pytest

from support.project import snapshot
from support.publishing import Remote

ARCHIVE = Path(__file__).with_name("site-of-0.1.tar.xz")


@pytest.fixture
def old_site(project):
    with tarfile.open(ARCHIVE) as archive:
        project.write({entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()})
    return project


def test_it_builds_with_its_navigation_and_diagrams(old_site):
    assert old_site.findings("build", "--strict", code=0) == []
    assert "Design" in old_site.page("docs/lts").css_first(".md-nav--primary").text()
    assert "Design" not in old_site.page("docs/next").css_first(".md-nav--primary").text()
    first = old_site.page("docs/1.0/design/states").css_first("article").text()
    second = old_site.page("docs/2.0/reference/job-states").css_first("article").text()
    assert "Queued" in first and "retry" not in first
    assert "retry" in second and "Changes since 1.0" in second


def test_a_release_and_a_publish_leave_what_it_stored_unchanged(old_site):
    remote = Remote(old_site)
    folders = [old_site.root / name for name in ("diagrams", "versioned_docs")]
    before = [snapshot(folder) for folder in folders]
    old_site.run("diagrams", "sync")
    old_site.run("version", "add", "3.0")
    old_site.commit()
    old_site.run("publish", "--push")
    for folder, stored in zip(folders, before, strict=True):
        assert stored.items() <= snapshot(folder).items()
    assert "Queued" in remote.show("docs/1.0/design/states/index.html")
    assert "retry" in remote.show("docs/3.0/reference/job-states/index.html")
