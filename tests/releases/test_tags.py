"""Versions that follow git tags."""

import pytest

from docstrata.core.findings import UsageError
from docstrata.core.settings import load_settings
from docstrata.sources.model import Listed
from docstrata.sources.tags import tag_notes
from docstrata.sources.versions import list_versions, source_versions

from support.project import Project

TAGS = ["v0.9.0", "v1.8.0", "v1.9.0", "v1.9.10", "v1.9.2", "v1.9.11rc1", "v1.10", "v2.0.0-rc.1", "vscode-3.0"]
TAGS += ["v2.1.0-test", "v2.2.0-0"]


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tagged"))
    project.write({"README.md": "No docs yet.\n"}).commit()
    project.git("tag", "v0.1.0")
    project.write(
        {"site/mkdocs.yml": "site_name: Old\ndocs_dir: text\n", "site/text/a/b.md": "# Old\n"}
    ).commit()
    project.git("tag", "v0.2.0")
    project.configure().write({"site/mkdocs.yml": None, "site/text/a/b.md": None})
    for tag in TAGS:
        project.write({"docs/index.md": f"# Made at {tag}\n"}).commit()
        project.git("tag", "-a", "-m", tag, tag)
    return project


def versions(project, published=(), **options):
    settings = load_settings(project.configure(**options).root / "mkdocs.yml")
    listed = list_versions(settings, published)
    refs = {version.name: version.ref for version in source_versions(settings, listed)}
    return " ".join(f"{'/'.join(entry.names)}={refs.get(entry.name, 'kept')}" for entry in listed[1:])


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, "1.10/latest=v1.10 1.9=v1.9.10 1.8=v1.8.0 0.9=v0.9.0 0.2=v0.2.0"),
        ({"per": "major", "name": "{version}.x"}, "1.x/latest=v1.10 0.x=v0.9.0"),
        ({"per": "patch", "from": "1.9.2"}, "1.10.0/latest=v1.10 1.9.10=v1.9.10 1.9.2=v1.9.2"),
        ({"from": "1.9", "prereleases": True}, "2.0=v2.0.0-rc.1 1.10/latest=v1.10 1.9=v1.9.10"),
        ({"match": ["vscode-*", "v*-test"]}, "3.0/latest=vscode-3.0 2.1=v2.1.0-test"),
    ],
)
def test_each_series_is_built_from_its_newest_tag(tagged, tags, expected):
    assert versions(tagged, tags=tags) == expected


def test_the_settings_win_over_a_tag_and_published_names_stay(tagged):
    entries = {"1.9": {"ref": "v1.9.0"}, "1.8": {"removed": True}, "0.9": {"aliases": ["old"]}}
    assert (
        versions(tagged, tags={"from": "0.9"}, versions=entries)
        == "1.10/latest=v1.10 1.9=v1.9.0 0.9/old=v0.9.0"
    )
    published = [Listed("v1.9.10", ""), Listed("v1.9", ""), Listed("v1.8", "", kept=True)]
    assert versions(tagged, published, tags={"from": "1.8"}) == (
        "v1.10/latest=v1.10 v1.9=v1.9.10 v1.9.10=kept v1.8=kept"
    )


def test_a_tag_without_docs_is_a_note(tagged):
    (note,) = tag_notes(load_settings(tagged.configure(tags={}).root / "mkdocs.yml"))
    assert note.severity == "note" and "from v0.1.0, where there are no docs" in note.message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tags": {"per": "week"}}, "tags.per must be major, minor or patch"),
        ({"tags": {"from": 1.1}}, "tags.from must be in quotes"),
        ({"tags": {"name": "../{version}"}}, "tags.name must hold"),
        ({"versions": {"next": {"status": "old"}}}, "status must be supported or ended"),
        ({"versions": {"next": {"until": "June"}}}, "until must be a date"),
    ],
)
def test_wrong_settings(tagged, options, cause):
    with pytest.raises(UsageError, match=cause):
        versions(tagged, **options)


def test_a_shallow_clone_fetches_the_tags_that_it_needs(tagged, tmp_path):
    clone = Project(tmp_path / "clone")
    clone.git("clone", "-q", "--depth=1", "--no-tags", tagged.root.as_uri(), ".")
    clone.configure(tags={"match": "v*", "per": "minor", "from": "1.9"}).run("build")
    assert "Made at v1.9.10" in clone.read("site/1.9/index.html")
    assert "Made at v1.10" in clone.read("site/latest/index.html")
    assert clone.git("tag").split() == ["v1.10", "v1.9.10"]


def test_the_alias_that_material_calls_the_default_is_the_latest(tagged):
    config, entries = {"extra": {"version": {"default": "stable"}}}, {"1.9": {"aliases": ["stable"]}}
    listed = versions(tagged, config=config, tags={"from": "1.9"}, versions=entries)
    assert listed == "1.10=v1.10 1.9/latest/stable=v1.9.10"
