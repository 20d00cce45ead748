"""`docstrata serve`, over HTTP."""

import itertools
import os
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from docstrata.core.cache import open_cache
from docstrata.core.findings import Failure
from docstrata.core.settings import load_settings
from docstrata.dialects.catalog import read_catalog
from docstrata.site import build

from support.platforms import posix_only
from support.project import snapshot

TABLE = "initial: New\ntransitions:\n  - [New, run, Running]\n"


def write_site(project, dialect="docusaurus", config=None, **options):
    config = {"site_url": "https://example.org/my base/".replace(" ", "%20")} | (config or {})
    project.configure(config, dialect=dialect, prefix="docs", pages="pages", static="static", **options)
    project.write({"pages/about.md": "# About\n", "static/robots.txt": "User-agent: *\n"})
    for folder, path in (("docs", "guide/über.md"), ("versioned_docs/version-1.0", "über.md")):
        project.write(
            {f"{folder}/a.md": f"# First\n\n![](a.png) [on]({path})\n", f"{folder}/a.png": b"\0one"}
        )
        project.write({f"{folder}/{path}": "# Über\n\n## Part\n\nText.\n"})
    return project


def article_of(page):
    """A page from its sidebars to its footer."""
    return page.partition(b"<main")[2].partition(b"</footer>")[0]


def assert_same_as_built(project, served):
    project.run("build")
    files = snapshot(project.site)
    # A page comes from the loop alone at first, and is finished once the whole site has been asked for.
    for path in (
        path for path in files if "/next/" in path and path.endswith(".html") and "_changes" not in path
    ):
        assert article_of(served.get(f"/my base/{path}").body) == article_of(files[path]), path
    served.get("/my base/sitemap.xml")
    for path in (path for path in files if path[0] != "."):
        answer = served.get(f"/my base/{path.removesuffix('index.html')}")
        body = answer.body.rpartition(b"<script data-state")[0] if path.endswith(".html") else answer.body
        assert (answer.status, body) == (200, files[path]), path


@pytest.mark.parametrize(
    ("dialect", "options"),
    [("mkdocs", {}), ("docusaurus", {"languages": {"en": "English", "fr": "Français"}})],
)
def test_after_edits_every_file_is_the_one_that_a_build_gives(project, serve, dialect, options):
    served = serve(write_site(project, dialect, redirects={"old": "about"}, **options))
    served.shows("/my base/docs/next/a/", "First")
    project.write(
        {
            "docs/marked.md": "# A *marked* `title` & more\n",
            "i18n/fr/docusaurus-plugin-content-docs/current/a.md": "# Premier\n",
            "docs/new.md": "# New\n",
        }
    )
    served.shows("/my base/docs/next/a/", "New")
    project.write({"docs/guide/über.md": "# Retitled\n\n## Part\n\nText.\n"})
    served.shows("/my base/docs/next/guide/über/", "Retitled")
    assert_same_as_built(project, served)


HOOK = """
from pathlib import Path

def on_startup(command, **_):
    global told
    told = command

def on_page_markdown(markdown, **_):
    return f"{markdown}\\n\\nHooked once under {told}, with {Path('data/word.txt').read_text()}"

def on_serve(server, **_):
    server.watch("elsewhere")
"""


def test_hooks_are_told_serve_and_what_they_read_is_watched(project, serve):
    write_site(project, "mkdocs", {"hooks": ["hook.py"], "draft_docs": "draft.md"})
    project.write(
        {"hook.py": HOOK, "data/word.txt": "pears", "elsewhere/x": "", "docs/draft.md": "# Not yet"}
    )
    served, page = serve(project), "/my base/docs/next/a/"
    served.shows(page, "Hooked once under serve, with pears")
    served.shows("/my base/docs/next/draft/", "docs-draft-marker")
    project.write({"hook.py": HOOK.replace("once", "a second time")})
    served.shows(page, "Hooked a second time")
    project.write({"data/word.txt": "plums"})
    state = re.search(r'data-state="(\w+)"', served.shows(page, "plums").text)[1]
    saves = itertools.count()
    served.until(
        lambda: project.write({"elsewhere/x": str(next(saves))}) and state not in served.get(page).text
    )


def test_a_draft_a_missing_snippet_and_a_site_url_that_changes_back(project, serve):
    write_site(project, "mkdocs", {"draft_docs": "draft.md", "markdown_extensions": ["pymdownx.snippets"]})
    served, page = serve(project.write({"docs/draft.md": "# Not yet"})), "/my base/docs/next/a/"
    served.shows("/my base/docs/next/draft/", "Not yet")
    project.write({"docs/a.md": '# Again\n\n--8<-- "gone.md"\n'})
    served.shows(page, "Again")
    served.get(f"/.docstrata/errors?path={page}")
    served.prints("docs/a.md:3:1: warning: there is no snippet gone.md")
    settings = project.read("mkdocs.yml")
    project.write({"mkdocs.yml": settings.replace("my%20base", "other")})
    assert "data-state" in served.shows(page, 'href="/other/"', status=404).text
    project.write({"mkdocs.yml": settings})
    served.shows(page, "Again")
    project.run("build")
    assert not (project.site / "docs/next/draft").exists()


def test_it_answers_as_a_static_host_and_with_nothing_else(project, serve):
    served = serve(write_site(project).write({"secret.txt": "top secret", "docs/.env": "top secret"}))
    assert served.get("/").headers["Location"] == "/my%20base/"
    assert served.get("/my base/docs/1.0/a?q=1").headers["Location"] == "/my%20base/docs/1.0/a/?q=1"
    for path in (
        "../secret.txt",
        "%2e%2e/secret.txt",
        "docs/next/../../mkdocs.yml",
        "secret.txt",
        "docs/next/.env",
    ):
        answer = served.get(f"/my base/{path}")
        assert answer.status == 404 and "top secret" not in answer.text and "md-header" in answer.text
    assert served.get("/elsewhere/").status == 404
    assert served.get("/my base/about/", Host="example.org").status == 403
    whole = served.get("/my base/robots.txt")
    assert served.get("/my base/robots.txt", **{"If-None-Match": whole.headers["ETag"]}).status == 304
    assert served.get("/my base/robots.txt", Range="bytes=5-9").body == b"agent"
    assert not project.site.exists()


def test_every_kind_of_source_is_watched(project, serve):
    page, theme = "/my base/docs/next/a/", {"name": "material", "custom_dir": "overrides"}
    text = (
        "import P from './_p.mdx';\nimport Q from '@site/parts/q.mdx';\n\n# A\n\n<P/>\n\n<Q/>\n\n![](a.png)\n"
    )
    write_site(project, config={"theme": theme}).write({"overrides/unused.txt": ""})
    served = serve(project.write({"docs/a.md": text, "docs/_p.mdx": "p1\n", "parts/q.mdx": "q1\n"}))
    first = served.shows(page, "q1").text
    override = '{% extends "base.html" %}{% block footer %}Our footer{% endblock %}'
    sidebar = {"main": ["a", {"type": "link", "label": "Elsewhere", "href": "https://example.org/"}]}
    for files, word in [
        ({"docs/_p.mdx": "second partial\n"}, "second partial"),
        ({"parts/q.mdx": "outer partial\n"}, "outer partial"),
        ({"sidebars.json": sidebar}, "Elsewhere"),
        ({"overrides/main.html": override}, "Our footer"),
        ({"mkdocs.yml": project.read("mkdocs.yml").replace("Example", "Renamed site")}, "Renamed site"),
        ({"diagrams/job.yml": "source: .\nfile: job.yml\n", "diagrams/job/next.yml": TABLE}, ""),
        ({"docs/a.md": text + "\n![](diagram:job)\n"}, "Running"),
        ({"diagrams/job/next.yml": TABLE.replace("Running", "Working")}, "Working"),
    ]:
        project.write(files)
        served.shows(page, word)
    image = first.partition('<img src="../../')[2].partition('"')[0]
    assert served.get(f"/my base/docs/{image}").body == b"\0one"
    project.write({"docs/a.png": b"\0two", "static/robots.txt": "Changed"})
    served.shows("/my base/robots.txt", "Changed")
    assert image not in served.get(page).text
    shutil.copytree(project.root / "docs", project.root / "versioned_docs/version-2.0")
    served.shows("/my base/docs/versions.json", '"2.0"')


def test_however_the_editor_saves(project, serve):
    served, page, file = serve(write_site(project)), "/my base/docs/next/a/", project.root / "docs/a.md"
    served.shows(page, "First")
    project.write({"docs/.a.md.tmp": "# Moved into place\n"})
    os.replace(project.root / "docs/.a.md.tmp", file)
    served.shows(page, "Moved into place")
    file.rename(project.root / "docs/a.md~")
    project.write({"docs/a.md": "# After a backup\n", "docs/a.md~": None})
    served.shows(page, "After a backup")
    file.rename(project.root / "docs/b.md")
    served.shows("/my base/docs/next/b/", "After a backup")
    assert served.shows(page, status=302).headers["Location"] == "/my%20base/docs/next/b/"
    for word in ("Switched", "Switched again"):
        shutil.rmtree(project.root / "docs")
        project.write({"docs/deep/er/c.md": f"# {word}.\n"})
        served.shows("/my base/docs/next/deep/er/c/", f"{word}.")
        project.write({"docs/deep/er/c.md": f"# {word} and saved\n"})
        served.shows("/my base/docs/next/deep/er/c/", f"{word} and saved")
    shutil.rmtree(project.root / ".cache")
    served.shows("/my base/docs/next/search/search_index.json", "again and saved")


def test_broken_settings_and_new_warnings(project, serve):
    served, settings = serve(write_site(project)), project.read("mkdocs.yml")
    project.write({"mkdocs.yml": settings + "nav: [<b>\n"})
    served.shows("/my base/about/", "mkdocs.yml:", status=500)
    project.write({"mkdocs.yml": settings, "docs/a.md": "# A\n\n[b](none.md)\n"})
    served.shows("/my base/docs/next/a/", "none.md")
    served.get("/.docstrata/errors?path=/my base/docs/next/a/")
    served.prints("docs/a.md:3:5: warning: broken link none.md")


def test_a_release_that_only_the_published_branch_has(project, serve):
    write_site(project).commit()
    project.run("publish")
    shutil.rmtree(project.root / "versioned_docs")
    served = serve(project)
    assert '"1.0"' in served.get("/my base/docs/versions.json").text
    served.shows("/my base/docs/latest/über/", "Text.")
    served.shows("/my base/docs/1.0/none/", status=404)


def test_the_first_page_does_not_wait_for_other_versions(project, serve):
    broken = "import A from './_none.mdx';\n\n<A/>\n"
    served = serve(write_site(project).write({"versioned_docs/version-1.0/a.md": broken}))
    served.shows("/my base/docs/next/a/", "First")
    served.shows("/my base/docs/next/search/search_index.json", "First")
    served.shows("/my base/docs/1.0/a/", "versioned_docs/version-1.0/a.md:1", status=500)


def test_many_saves_leave_one_copy_of_the_version_on_disk(project, serve):
    served, packs = serve(write_site(project)), project.root / ".cache/docstrata/packs"
    counts = []
    for number in range(6):
        project.write({"docs/a.md": f"# Save {number}.\n"})
        served.shows("/my base/docs/next/search/search_index.json", f"Save {number}.")
        counts.append(len(list(packs.iterdir())))
    assert len(set(counts)) == 1


@posix_only
def test_it_stops_while_builds_are_waiting(project, serve):
    hook = "import time\ndef on_config(config):\n    open('started', 'w').close()\n    time.sleep(3)\n"
    served = serve(write_site(project, "mkdocs", {"hooks": ["hook.py"]}).write({"hook.py": hook}))
    with ThreadPoolExecutor() as pool:
        for version in ("next", "1.0"):
            pool.submit(served.get, f"/my base/docs/{version}/a/")
        served.until((project.root / "started").exists)
        served.stop()


def test_a_save_during_a_build_is_not_cached_as_the_old_text(project, monkeypatch):
    def read_and_save(*arguments):
        catalog = read_catalog(*arguments)
        project.write({"docs/guide/über.md": "# Saved meanwhile\n"})
        return catalog

    monkeypatch.setattr(build, "read_catalog", read_and_save)
    monkeypatch.setenv("DOCSTRATA_WORKERS", "1")
    settings = load_settings(write_site(project).root / "mkdocs.yml")
    with open_cache(project.root) as cache, pytest.raises(Failure, match="changed meanwhile"):
        build.build_site(settings, cache, only=["next"])
    project.run("build")
    assert "Text." in project.page("docs/1.0/über").text()


def test_a_port_that_is_taken(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = write_site(project).run("serve", "-a", f"127.0.0.1:{port}", code=1)
    assert f"port {port} is already in use" in done.stderr
    assert "give HOST:PORT" in project.run("serve", "-a", "localhost", code=2).stderr
