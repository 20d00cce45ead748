"""Versions that are only on the published branch: they join the history, and finishing can be undone."""

import json
import re
import sys

import pytest

from docstrata.core.cache import open_cache
from docstrata.core.settings import load_settings
from docstrata.history.files import PublishedFiles
from docstrata.releases.published import known_versions, published_files
from docstrata.site.build import build_site

from support.browser import static_host
from support.project import Project
from support.publishing import MIKE, Remote, run_tool

ROOT = "https://docs.example.org/"
OLD, NEW = "https://old.example.org/chat", "https://new.example.org/chat"
HOME = f"# Hôme\n\nAsk in [the chat]({OLD}), not at `{OLD}`.\n"
SETUP = "# Setup\n\nUnpack the archive.\n\nRun the installer.\n\nRestart the machine.\n"
MINIFY = {"minify": {"minify_html": True}}


def mike_deploy(project, name, theme, *plugins):
    config = f"site_name: Example\nsite_url: {ROOT}\ntheme: {{name: {theme}, font: false}}\n"
    config += f"extra: {{version: {{provider: mike}}}}\nplugins: {json.dumps(['search', *plugins])}\n"
    project.write({"mkdocs.yml": config}).commit()
    run_tool(project, sys.executable, "-c", MIKE, "deploy", "--push", "--update-aliases", name, "latest")


@pytest.fixture(scope="module")
def from_mike(tmp_path_factory):
    """The remote of a site of which mike published three versions, each in another theme."""
    project = Project(tmp_path_factory.mktemp("mike") / "project")
    project.write({"docs/index.md": HOME, "docs/setup.md": SETUP, "docs/cron.md": "# Cron\n"})
    remote = Remote(project)
    mike_deploy(project, "0.8", "readthedocs")
    mike_deploy(project, "0.9", "mkdocs")
    project.write({"docs/setup.md": None, "docs/guide/install.md": SETUP + "\nDrink tea.\n"})
    mike_deploy(project, "1.0", "material", MINIFY, {"mike": {"canonical_version": "latest"}})
    project.git("push", "-q", "origin", "main")
    return remote


@pytest.fixture
def moved(from_mike, project):
    """That site after its move to docstrata, with the release 1.1, and a remote of its own."""
    project.git("clone", "-q", from_mike.root, ".")
    project.git("branch", "gh-pages", "origin/gh-pages")
    project.git("remote", "remove", "origin")
    pages = {"index.md": HOME, "guide/install.md": SETUP + "\nDrink coffee.\n"}
    project.write({f"versioned_docs/version-1.1/{path}": text for path, text in pages.items()})
    project.write({"docs/cron.md": None, ".gitignore": "site\n"})
    remote = Remote(project)
    project.git("push", "-q", "origin", "gh-pages")
    return project, remote


def publish(project, **options):
    project.configure({"theme": {"name": "material", "font": False}}, **options).commit()
    project.git("push", "-q", "origin", "main")
    project.run("publish", "--push")


def mikes_files(remote):
    return {path: oid for path, oid in remote.files().items() if path.startswith(("0.", "1.0/"))}


def canonical(remote, url):
    return re.search(r'<link rel="canonical" href="(.*?)"', remote.show(url + "index.html"))[1].removeprefix(
        ROOT
    )


def article(remote, url):
    return re.search("<article.*</article>", remote.show(url + "index.html"), re.DOTALL)[0]


def test_they_join_the_history_and_stay_byte_for_byte(moved):
    project, remote = moved
    before = mikes_files(remote)
    publish(project)
    assert mikes_files(remote) == before
    shards = [json.loads(remote.show(f"_history/pages-{number}.json")) for number in range(16)]
    assert shards[0]["versions"] == ["next", "1.1", "1.0", "0.9", "0.8"]
    pages = {title: (urls, runs) for shard in shards for title, urls, runs in shard["pages"]}
    assert pages["Hôme"] == ([""], [[0, 4, 0, 0]])
    assert pages["Setup"] == (
        ["guide/install/", "setup/"],
        [[0, 0, 0, 0], [1, 1, 0, 1], [2, 2, 0, 0], [3, 4, 1, 2]],
    )
    changes = article(remote, "1.1/_changes/")
    assert '<a href="../../1.0/cron/">Cron</a>' in changes and "guide/install/?compare=1.0" in changes
    assert remote.lands_on("latest/setup/") == "latest/guide/install/"
    assert f"{ROOT}1.0/cron/" in remote.show("sitemap.xml")


def test_an_upgrade_and_a_replaced_link_reach_every_version_and_can_be_undone(moved, tab, tmp_path):
    project, remote = moved
    before, text = mikes_files(remote), article(remote, "1.0/guide/install/")
    settings = {"upgrade_published": True, "links": {"replace": {OLD: NEW}}}
    publish(project, **settings)
    assert article(remote, "1.0/guide/install/") == text
    assert [canonical(remote, url) for url in ("0.8/setup/", "0.9/cron/", "1.0/cron/")] == [
        "latest/guide/install/",
        "1.0/cron/",
        "1.0/cron/",
    ]
    for name in ("0.8", "0.9", "1.0", "1.1", "latest", "next"):
        page = remote.show(f"{name}/index.html")
        assert f'href="{NEW}"' in page and f"<code>{OLD}</code>" in page
    assert remote.show("1.1/index.md").endswith(f"[the chat]({NEW}), not at `{OLD}`.")

    tip = remote.git("rev-parse", "gh-pages")
    remote.clone("fresh").run("publish", "--push")
    assert remote.git("rev-parse", "gh-pages") == tip

    with static_host(remote.clone("host", "-b", "gh-pages").root) as url:
        for old in ("0.8/setup/", "0.9/setup/", "1.0/guide/install/"):
            tab.goto(url + old)
            tab.get_by_role("link", name="Read this page in 1.1").click()
            tab.wait_for_url(url + "latest/guide/install/*")
        tab.goto(url + "1.0/guide/install/?compare=1.1")
        assert {tab.locator(f"article {tag}").inner_text().strip(" .") for tag in ("ins", "del")} == {
            "tea",
            "coffee",
        }

    publish(project)
    assert mikes_files(remote) == before
    assert remote.holding(NEW) == []


def test_a_kept_release_follows_the_versions_around_it(moved):
    project, remote = moved
    publish(project)
    project.write({"versioned_docs/version-2.0/index.md": HOME})
    publish(project, versions={"1.0": {"removed": True}})
    assert (canonical(remote, "1.1/"), canonical(remote, "1.1/guide/install/")) == (
        "latest/",
        "1.1/guide/install/",
    )
    assert "Compared with 0.9." in article(remote, "1.1/_changes/")
    assert "_history/records/1.0.jsonl" not in remote.files()


def pages_read(clone):
    """Build as a publish does, and return the pages that it reads from the branch."""
    settings, asked = load_settings(clone.root / "mkdocs.yml"), []
    branch = published_files(settings)

    def read(paths):
        paths = list(paths)
        asked.extend(paths)
        return branch.read(paths)

    with open_cache(settings.root, keep=False) as cache:
        site = build_site(
            settings, cache, published=known_versions(settings), branch=PublishedFiles(branch.paths, read)
        )
    assert list(site.history.records) == ["next", "1.1", "1.0", "0.9", "0.8"]
    return {path.partition("/")[0] for path in asked if path.endswith(".html")}


def test_a_fresh_clone_reads_only_the_versions_whose_record_does_not_hold(moved):
    project, remote = moved
    publish(project, upgrade_published=True)
    project.write({"docs/guide/install.md": None, "docs/first-steps.md": SETUP}).commit()
    assert pages_read(project) == set()
    edited = remote.show("0.9/cron/index.html").replace("Cron", "Timers")
    damaged = remote.show("_history/records/0.8.jsonl").replace("Cron", "Kron")
    remote.commit_to_branch(
        {"0.9/cron/index.html": edited.encode(), "_history/records/0.8.jsonl": damaged.encode()}
    )
    assert pages_read(remote.clone("fresh")) == {"0.8", "0.9"}
