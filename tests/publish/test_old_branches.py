"""Branches that mike or Docusaurus published, and mike's commands on ours."""

import http.server
import threading
import urllib.request

from mike.server import GitBranchHTTPHandler

from support.publishing import GUIDE, HOME, Remote, run_tool, small_site

BY_MKDOCS = '<meta name="generator" content="mkdocs-1.6.1">'
BY_DOCUSAURUS = '<meta name="generator" content="Docusaurus v3.9.2">'


def test_mikes_commands_work_on_our_branch(project, monkeypatch):
    remote = Remote(
        small_site(project, versions={"1.0": {"title": "One", "aliases": ["lts"], "hidden": True}})
    )
    project.run("publish", "--push")
    assert run_tool(project, "mike", "list").splitlines() == ["next", "2.0 [latest]", '"One" (1.0) [lts]']

    monkeypatch.chdir(project.root)
    with http.server.HTTPServer(
        ("127.0.0.1", 0), type("Handler", (GitBranchHTTPHandler,), {"branch": "gh-pages"})
    ) as server:
        threading.Thread(target=server.handle_request).start()
        with urllib.request.urlopen(f"http://127.0.0.1:{server.server_port}/lts/guide/") as reply:
            assert b"Alpha beta" in reply.read()

    run_tool(project, "mike", "delete", "--push", "1.0")
    assert not [path for path in remote.files() if path.startswith(("1.0/", "lts/"))]
    project.run("publish", "--push")
    assert "lts/guide/index.html" in remote.files()


def test_a_mike_branch_is_adopted(project):
    project.configure(unreleased="dev").write({"docs/index.md": HOME, "docs/guide.md": GUIDE})
    remote = Remote(project)
    pages = ["index.html", "guide/index.html", "guide/gone/index.html", "assets/bundle.js"]
    old = {
        f"{name}/{page}": f"{BY_MKDOCS}<div role=main>{name} {page}"
        for name in ("dev", "v1.10", "v1.9")
        for page in pages
    }
    listed = [
        {"version": "dev", "title": "dev", "aliases": ["nightly"]},
        {"version": "v1.10", "title": "Ten", "aliases": ["latest"], "properties": {"eol": 2030}},
        {"version": "v1.9", "title": "Nine", "aliases": ["lts"], "properties": {"hidden": True}},
    ]
    root = {"versions.json": listed, "index.html": '<meta http-equiv="refresh" content="1; url=latest/" />'}
    remote.commit_to_branch(old | root, links={"latest": "v1.10", "lts": "v1.9", "nightly": "dev"})
    released = {path: oid for path, oid in remote.files().items() if path.startswith("v1.")}

    project.run("publish", "--push")
    assert {path: oid for path, oid in remote.files().items() if path.startswith("v1.")} == released
    assert [{"version": name, **entry} for name, entry in remote.versions().items()][1:] == listed[1:]
    assert remote.show("latest/guide/index.html").endswith("v1.10 guide/index.html")
    assert remote.show("lts/index.html").endswith("v1.9 index.html")
    assert remote.lands_on("") == "latest/" and remote.lands_on("guide/gone/") == "latest/guide/gone/"
    assert remote.lands_on("dev/guide/gone/") == remote.lands_on("nightly/guide/") == "dev/guide/"
    assert "dev/assets/bundle.js" not in remote.files()
    assert "up to date" in project.run("publish", "--push").stderr
    assert "only on gh-pages" in project.run("version", "list").stdout

    project.run("version", "add", "v1.11")
    project.run("version", "remove", "v1.9")
    project.run("publish", "--push")
    assert "Alpha beta" in remote.show("latest/guide/index.html")
    assert remote.lands_on("latest/guide/gone/") == "latest/guide/"
    assert remote.lands_on("v1.9/guide/gone/") == remote.lands_on("lts/guide/gone/") == "v1.10/guide/gone/"
    assert "v1.9/assets/bundle.js" not in remote.files()


def test_a_docusaurus_build_is_replaced_and_its_urls_live_on(project):
    small_site(project, dialect="docusaurus", prefix="docs", branch="asf-site", pages="pages")
    project.write({"pages/index.md": "# Welcome", "pages/community/people.md": "# People"})
    remote = Remote(project, "asf-site")
    leads_to = {
        "": "",
        "docs/guide/": "docs/latest/guide/",
        "docs/guide.html": "docs/latest/guide/",
        "docs/moved/Gui_de/": "docs/latest/guide/",
        "docs/1.0/guide/tags/": "docs/1.0/guide/",
        "docs/0.8/guide/": "docs/1.0/guide/",
        "community/": "community/people/",
        "announce/1.0/": "",
    }
    old = {url if url.endswith(".html") else url + "index.html": BY_DOCUSAURUS + url for url in leads_to}
    bundles = ["assets/js/main.12345678.js", "assets/css/styles.12345678.css", "search-index-docs.json"]
    theirs = [
        ".asf.yaml",
        "assets/files/talk-12345678.pdf",
        "demo/assets/js/main.12345678.js",
        "demo/index.html",
    ]
    remote.commit_to_branch(old | dict.fromkeys(["404.html", *bundles, *theirs], BY_DOCUSAURUS))

    project.run("publish", "--push")
    assert "up to date" in project.run("publish", "--push").stderr
    assert {url: remote.lands_on(url) for url in leads_to} == leads_to
    assert not set(bundles) & set(remote.files()) and "Docusaurus" not in remote.show("404.html")
    assert {remote.show(path) for path in theirs} == {BY_DOCUSAURUS}

    project.write({"pages/announce/index.md": "# News", "pages/community/index.md": "# Community"})
    project.run("publish", "--push")
    assert remote.lands_on("announce/1.0/") == "announce/" and remote.lands_on("community/") == "community/"


def test_the_pages_of_mkdocs_gh_deploy_become_redirects(project):
    old = {"docs/index.md": "# Home\n\nStale", "docs/guide.md": "# Guide\n\nStale", "docs/gone.md": "# Stale"}
    remote = Remote(project.configure().write(old | {"docs/logo.png": b"PNG"}))
    run_tool(project, "mkdocs", "gh-deploy", "-q")
    theirs = {"blog/index.html": BY_MKDOCS, "blog/sitemap.xml.gz": "Another site", "talk.html": "By hand"}
    remote.commit_to_branch(theirs)
    project.write({"docs/index.md": HOME, "docs/guide.md": GUIDE, "docs/gone.md": None})
    project.run("publish", "--push")
    assert remote.holding("Stale") == []
    assert [remote.lands_on(url) for url in ("", "guide/", "gone/")] == [
        "latest/",
        "latest/guide/",
        "latest/",
    ]
    assert {*theirs, "logo.png"} <= set(remote.files()) - remote.changed()
    assert "up to date" in project.run("publish", "--push").stderr


def test_somebody_elses_docusaurus_site_around_our_prefix_stays(project):
    remote = Remote(small_site(project, prefix="api"))
    theirs = ["index.html", "404.html", "sitemap.xml", "docs/index.html", "assets/js/main.12345678.js"]
    remote.commit_to_branch(dict.fromkeys(theirs, BY_DOCUSAURUS))
    project.run("publish", "--push")
    assert not set(theirs) & remote.changed()
