"""What spans versions agrees with the pages as they were finally written."""

import json
import random
import re
from html import unescape
from urllib.parse import unquote, urljoin

import pytest

from docstrata.site.sitemap import MOST_URLS, sitemap_files

from support.project import snapshot

ROOT = "https://docs.example.org/base/"
HOOK = """
    def on_files(files, config):
        for file in list(files):
            if file.is_documentation_page() and "DROP" in file.content_string:
                files.remove(file)
        return files

    def on_post_page(output, **_):
        return output.replace("Quillon", "")
"""


def announced(files, prefix):
    """Each URL that a canonical link, a sitemap, an llms.txt, a list of changes or the history names."""
    folder = ROOT + prefix
    for path, content in files.items():
        text = content.decode(errors="replace")
        found = []
        if path.endswith(".html"):
            found = re.findall(r'(?:rel="canonical" href|"og:url" content)="(.*?)"', text)
            for changes in re.findall(r'class="ds-changes">.*?</div>', text, re.DOTALL):
                found += re.findall(r'href="([^"?#]+)', changes)
        elif path.endswith("sitemap.xml"):
            found = re.findall("<loc>(.*?)</loc>", text)
        elif path.endswith("llms.txt"):
            found = re.findall(r"\]\((\S+?)\)", text)
        elif re.search(r"_history/pages-\d+\.json", path):
            shard = json.loads(text)
            for _, urls, runs in shard["pages"]:
                for newest, oldest, place, *_ in runs:
                    found += [
                        f"{folder}{name}/{urls[place]}" for name in shard["versions"][newest : oldest + 1]
                    ]
        yield from (unquote(urljoin(ROOT + path, unescape(url))) for url in found)


def missing(files, prefix=""):
    paths = {url.removeprefix(ROOT) for url in announced(files, prefix)}
    assert len(paths) > 5
    return sorted(path for path in paths if path not in files and path + "index.html" not in files)


def random_versions(rng):
    """Four versions, each of which moves, drops, hides, edits and adds pages of the one before."""
    names = ["a", "b c", "é", "d&e", "f/index", "f/g", "h/i/j", "k", "l/m", "n"]
    pages = {name: f"# {name}\n\nAbout {name}.\n\nMore on {name}.\n" for name in ("index", *names[:5])}
    for folder in [*(f"versioned_docs/version-1.{n}" for n in range(3)), "docs"]:
        free = [name for name in names if name not in pages]
        moved, dropped, edited = rng.sample(sorted(pages), 3)
        new, target = rng.sample(free, 2)
        pages[target] = pages.pop(moved)
        pages[new] = rng.choice(["", "---\nunlisted: true\n---\n"]) + f"# New {new}\n"
        pages[edited] += rng.choice(["\nMore.\n", "\nDROP\n"])
        del pages[dropped]
        yield from ((f"{folder}/{name}.md", text) for name, text in pages.items())


@pytest.mark.parametrize("seed", range(4))
def test_every_announced_url_exists(project, seed):
    rng = random.Random(seed)
    config = {"site_url": ROOT, "use_directory_urls": seed != 2}
    if seed % 2:
        config |= {"hooks": ["hook.py"], "plugins": ["search", {"mike": {"canonical_version": "stable"}}]}
    prefix = rng.choice(["", "docs/"])
    versions = {rng.choice(["1.0", "1.1"]): {"hidden": True}, "1.2": {"aliases": ["stable"]}}
    project.write({"hook.py": HOOK, **dict(random_versions(rng))})
    project.configure(
        config, dialect="docusaurus" if seed == 0 else "mkdocs", prefix=prefix, versions=versions
    )
    project.run("build")
    files = snapshot(project.site)
    assert missing(files, prefix) == []
    assert f"{prefix}{'stable' if seed % 2 else 'latest'}/".encode() in files["sitemap.xml"]


def test_drafts_and_removed_text_stay_out_and_generated_pages_get_in(project):
    post = "---\ndate: 2026-01-05\ndraft: {}\n---\n# {}\n"
    pages = {
        "index.md": "---\nsearch: {exclude: true}\n---\n# Home\n\nThe Quillon cluster is internal.\n",
        "blog/index.md": "# Blog\n",
    }
    for folder in ("docs", "versioned_docs/version-1.0"):
        project.write({f"{folder}/{path}": text for path, text in pages.items()})
    project.write(
        {
            "hook.py": HOOK,
            "docs/blog/posts/a.md": post.format("false", "Public post"),
            "docs/blog/posts/b.md": post.format("true", "Secret merger"),
        }
    )
    project.configure({"site_url": ROOT, "hooks": ["hook.py"], "plugins": ["search", "blog"]}).run("build")
    files = snapshot(project.site)
    assert [path for path, content in files.items() if re.search(b"Quillon|Secret merger", content)] == []
    assert missing(files) == []
    assert b'href="../blog/2026/01/05/public-post/">Public post' in files["next/_changes/index.html"]


def test_a_site_that_a_plugin_translates(project):
    languages = [{"locale": "en", "name": "English", "default": True}, {"locale": "de", "name": "Deutsch"}]
    pages = {"index.md": "# Home\n", "a.md": "# Apple\n", "a.de.md": "# Apfel\n"}
    for folder in ("docs", "versioned_docs/version-1.0"):
        project.write({f"{folder}/{path}": text for path, text in pages.items()})
    project.configure({"site_url": ROOT, "plugins": ["search", {"i18n": {"languages": languages}}]}).run(
        "build"
    )
    files = snapshot(project.site)
    assert missing(files) == []
    for url in ("a/", "de/a/"):
        assert project.page(f"next/{url}").css_first("[rel=canonical]").attrs["href"] == f"{ROOT}latest/{url}"
        assert f"<loc>{ROOT}latest/{url}</loc>".encode() in files["sitemap.xml"]
    assert files["next/de/a/index.md"] == b"# Apfel\n"
    assert re.search(rb'<html lang="(\w+)"', files["404.html"])[1] == b"en"


def test_files_that_work_only_at_the_root_get_there(project):
    today = {"CNAME": "docs.example.org\n", "robots.txt": "User-agent: *\n", "notes.txt": "Mine\n"}
    project.write({f"docs/{name}": text for name, text in today.items()})
    project.write({"docs/index.md": "# Home\n", "static/robots.txt": "Static\n"})
    project.write(
        {"versioned_docs/version-1/index.md": "# Home\n", "versioned_docs/version-1/CNAME": "old\n"}
    )
    project.write({"docs/.well-known/security.txt": "Contact\n"})
    project.configure({"exclude_docs": "!.well-known"}, prefix="docs", static="static").run("build")
    assert project.read("site/.well-known/security.txt") == "Contact\n"
    at_root = {path: content for path, content in snapshot(project.site).items() if "/" not in path}
    assert (at_root["CNAME"], at_root["robots.txt"], at_root[".nojekyll"]) == (
        b"docs.example.org\n",
        b"Static\n",
        b"",
    )
    assert "notes.txt" not in at_root


def test_a_sitemap_of_very_many_urls_is_an_index_of_parts():
    urls = [f"page-{number}/" for number in range(MOST_URLS + 1)]
    assert list(sitemap_files(ROOT, urls[1:])) == ["sitemap.xml"]
    listed = {
        name: re.findall("<loc>(.*?)</loc>", blob.read().decode())
        for name, blob in sitemap_files(ROOT, urls).items()
    }
    parts = [listed[url.removeprefix(ROOT)] for url in listed["sitemap.xml"]]
    assert [len(part) for part in parts] == [50_000, 1]
    assert {url for part in parts for url in part} == {ROOT + url for url in urls}


def test_a_damaged_cache_gives_the_same_site_and_a_plugins_own_copy_stays(project):
    hook = """
        from pathlib import Path

        def on_post_build(config):
            Path(config.site_dir, "index.md").write_text("Mine")
    """
    project.write({"hook.py": hook, "docs/index.md": "# Home\n", "docs/a.md": "# A\n\n## B\n"})
    project.write({"versioned_docs/version-1/a.md": "# A\n"}).configure({"hooks": ["hook.py"]}).run("build")
    before = snapshot(project.site)
    assert (before["next/index.md"], before["next/a/index.md"]) == (b"Mine", b"# A\n\n## B\n")
    damaged = [file for file in (project.root / ".cache/docstrata/articles").rglob("*") if file.is_file()]
    assert damaged
    for file in damaged:
        file.write_bytes(b"damaged")
    project.run("build", "-d", "again")
    assert snapshot(project.root / "again") == before
