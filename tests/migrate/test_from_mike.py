"""`docstrata migrate` in an MkDocs site that mike has published."""

import yaml

from docstrata.core.settings import load_settings

from support.project import Project

CONFIG = "# Our site\nsite_name: Example\ntheme: material\nremote_branch: pages\n"


def published(project, versions, prefix="", messages=()):
    """The branch as mike leaves it. `versions` has the aliases of each."""
    entries = [{"version": name, "title": name, "aliases": aliases} for name, aliases in versions.items()]
    branch = Project(project.root.parent / "branch").write({f"{prefix}versions.json": entries})
    branch.write({f"{prefix}{name}/index.html": f"<p>Published {name}" for name in versions})
    for message in ("Deploy", *messages):
        branch.commit(message)
    project.git("fetch", "-q", branch.root, "main:pages")


def release(project, text, *tags, config=CONFIG):
    commit = project.write({"mkdocs.yml": config, "docs/index.md": f"# {text}\n"}).commit(text)
    for tag in tags:
        project.git("tag", "-a", "-m", tag, tag)
    return commit


def test_versions_get_the_one_ref_that_fits(project):
    release(project, "Generated", "v0.8.0", config=CONFIG + "plugins: [mkdocstrings]\n")
    release(project, "Nine", "v0.9")
    mended = release(project, "Nine, mended")
    release(project, "One", "v1.0.0", "1.0.0")
    release(project, "One one", "v1.1.0")
    release(project, "One one one", "v1.1.1")
    release(project, "One ten")
    project.git("branch", "release-1.10")
    release(project, "Two", "v2.0.0", "v2.0.0-rc1")
    release(project, "Today")
    versions = {
        "dev": [],
        "2.0": [],
        "1.10": ["latest", "stable"],
        "1.1": [],
        "1.0": [],
        "0.9": [],
        "0.8": [],
    }
    published(
        project, versions | {"0.1": []}, "manual/", [f"Deployed {mended[:8]} to 0.9 in manual with MkDocs"]
    )

    notes = [finding["message"] for finding in project.findings("migrate", code=0)]

    assert project.read("mkdocs.yml").startswith(CONFIG)
    assert yaml.safe_load(project.read("mkdocs.yml"))["plugins"][1]["docstrata"] == {
        "branch": "pages",
        "prefix": "manual",
        "unreleased": "dev",
        "latest": "1.10",
        "versions": {
            "2.0": {"ref": "v2.0.0"},
            "1.10": {"ref": "release-1.10", "aliases": ["stable"]},
            "1.0": {"ref": "1.0.0"},
        },
    }
    assert notes == [
        "version 0.1 stays as published: no tag or branch fits it",
        "version 0.8 stays as published: in v0.8.0, mkdocstrings reads or runs code",
        f"version 0.9 stays as published: it was published from {mended[:8]}, which has edits that v0.9 lacks",
        "version 1.1 stays as published: v1.1.0, v1.1.1 all fit it",
    ]
    once = project.read("mkdocs.yml")
    project.run("migrate")
    assert project.read("mkdocs.yml") == once
    project.run("publish")
    for name, text in (("1.0", "One"), ("latest", "One ten"), ("dev", "Today"), ("1.1", "Published 1.1")):
        assert f">{text}" in project.git("show", f"pages:manual/{name}/index.html")


def test_a_plugin_that_reads_code_keeps_every_release(project):
    release(project, "One", "v1.0", config=CONFIG + "plugins:\n  - search\n  - macros\n")
    published(project, {"1.0": ["latest"]})
    (note,) = project.findings("migrate", code=0)
    assert (note["line"], note["message"]) == (
        7,
        "every release stays as published: macros reads or runs code",
    )
    assert "versions" not in load_settings(project.root / "mkdocs.yml").options.values


def test_a_site_that_was_never_published_needs_nothing(project):
    release(project, "One")
    assert "works as it is" in project.run("migrate").output
    assert project.read("mkdocs.yml") == CONFIG
