"""`docstrata migrate` in an MkDocs site that mike has published."""

import sys

import yaml

from support.publishing import MIKE, run_tool

CONFIG = "# Our site\nsite_name: Example\ntheme: material\nremote_branch: pages\n"


def release(project, text, *tags, config=CONFIG):
    project.write({"mkdocs.yml": config, "docs/index.md": f"# {text}\n", ".gitignore": "site\nmade*\n"})
    project.commit(text)
    for tag in tags:
        project.git("tag", "-a", "-m", tag, tag)


def deploy(project, *arguments):
    run_tool(project, "mike", "deploy", "--deploy-prefix", "manual", *arguments)
    project.git("clean", "-qfdx")


def test_a_version_gets_a_ref_only_if_that_gives_what_is_published(project):
    release(project, "Seven")
    deploy(project, "0.7")
    release(project, "Eight", "v0.8.0")
    deploy(project.write({"docs/made.pdf": "Generated"}), "0.8")
    release(project, "Nine", "v0.9")
    release(project, "Nine, fixed")
    deploy(project, "0.9")
    release(project, "One", "v1.0.0")
    project.commit("Nothing in the docs")
    deploy(project, "1.0", "latest", "stable")
    release(project, "One, patched", "v1.0.1")
    release(project, "Two", "v2.0.0", "2.0.0", "v2.0.0-rc1")
    deploy(project, "--title", "Two", "2.0")
    release(project, "Today", config=CONFIG + "hooks: [hook.py]\n")
    run_tool(project.write({"hook.py": ""}), "mike", "deploy", "--deploy-prefix", "manual", "dev")

    notes = {finding["message"]: finding["mend"] for finding in project.findings("migrate", code=0)}

    assert project.read("mkdocs.yml").startswith(CONFIG)
    assert yaml.safe_load(project.read("mkdocs.yml"))["plugins"][1]["docstrata"] == {
        "branch": "pages",
        "prefix": "manual",
        "unreleased": "dev",
        "latest": "1.0",
        "upgrade_published": True,
        "plugins_for_all": [],
        "versions": {
            "2.0": {"ref": "2.0.0", "title": "Two"},
            "1.0": {"ref": "v1.0.0", "aliases": ["stable"]},
        },
    }
    assert [message for message in notes if "stays" in message] == [
        "version 0.7 stays as published: no tag or branch fits it",
        "version 0.8 stays as published: v0.8.0 fits it, but its build lacks the file /made.pdf",
        "version 0.9 stays as published: v0.9 fits it, but its build changes the page /",
    ]
    mends = "\n".join(notes.values())
    assert 'tags: {match: "v*", per: minor, from: "0.8"}' in mends and "plugins_for_all: [hook.py]" in mends

    once = project.read("mkdocs.yml")
    project.run("migrate")
    assert project.read("mkdocs.yml") == once
    project.run("publish")
    for name, text in (("stable", "One"), ("2.0", "Two"), ("dev", "Today"), ("0.9", "Nine, fixed")):
        assert f">{text}<" in project.git("show", f"pages:manual/{name}/index.html")
    assert project.git("show", "pages:manual/0.8/made.pdf") == "Generated"


def test_a_site_url_that_ends_in_mikes_prefix_does_not_get_it_twice(project):
    release(project, "One", config=CONFIG + "site_url: https://example.org/manual  # Ours\n")
    deploy(project, "dev")
    project.run("migrate")
    assert "site_url: https://example.org/  # Ours\n" in project.read("mkdocs.yml")
    in_settings = "site_url: https://example.org/manual/\nplugins: [mike: {deploy_prefix: manual}]\n"
    for files in ({}, {"mkdocs.yml": CONFIG + in_settings}):
        project.write(files).run("build")
        canonical = project.page("manual/latest").css_first("link[rel=canonical]")
        assert canonical.attributes["href"] == "https://example.org/manual/latest/"


def test_a_new_theme_loses_no_page_and_the_home_page_keeps_its_version(project):
    release(project, "One", "v1.0", config=CONFIG.replace("material", "readthedocs"))
    run_tool(project, sys.executable, "-c", MIKE, "deploy", "--deploy-prefix", "manual", "1.0", "stable")
    release(project, "Today")
    deploy(project, "dev", "latest")
    run_tool(project, "mike", "set-default", "--deploy-prefix", "manual", "stable")
    project.run("migrate")
    assert 'ref: "v1.0"' in project.read("mkdocs.yml")
    project.run("publish")
    assert 'url=stable/"' in project.git("show", "pages:manual/index.html")


def test_a_site_that_was_never_published_needs_nothing(project):
    release(project, "One")
    assert "works as it is" in project.run("migrate").output
    assert project.read("mkdocs.yml") == CONFIG
