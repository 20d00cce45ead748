"""The URLs of a built site."""

import json

from support.browser import static_host
from support.project import snapshot


def releases(project, *names, **options):
    for folder in ("docs", *(f"versioned_docs/version-{name}" for name in names)):
        word = folder.rpartition("-")[2].replace(".", "x")
        project.write(
            {f"{folder}/index.md": "# Home", f"{folder}/guide.md": f"# Guide\n\n## Steps\n\nzebra{word}"}
        )
    return project.configure({"site_url": "https://docs.example.org/base"}, prefix="docs", **options)


def test_versions_sort_as_releases_and_the_newest_stable_one_is_latest(project):
    releases(project, "1.9", "1.10", "2.0rc1", "v1.2").run("build")
    listed = json.loads(project.read("site/docs/versions.json"))
    assert [entry["version"] for entry in listed] == ["next", "2.0rc1", "1.10", "1.9", "v1.2"]
    assert [entry["version"] for entry in listed if "latest" in entry["aliases"]] == ["1.10"]
    assert project.read("site/docs/latest/guide/index.html") == project.read(
        "site/docs/1.10/guide/index.html"
    )
    canonical = project.page("docs/1.9/guide").css_first("link[rel=canonical]").attrs["href"]
    assert canonical == "https://docs.example.org/base/docs/latest/guide/"


def test_theme_assets_are_stored_once_and_nothing_is_a_link(project):
    releases(project, "1.0", "1.1").run("build")
    project.write({"docs/guide.md": "# Edited"}).run("build")
    names = list(snapshot(project.site))
    assert len([name for name in names if "/bundle." in name]) == 1
    assert [name for name in names if name.endswith(("404.html", ".map"))] == ["404.html"]
    assert all(not p.is_symlink() and p.stat().st_nlink == 1 for p in project.site.rglob("*") if p.is_file())


def test_a_release_without_its_own_navigation_shows_the_pages_that_it_has(project):
    releases(project, "1.0").write({"docs/new.md": "# New", "versioned_docs/version-1.0/old.md": "# Old"})
    project.configure({"nav": ["index.md", {"More": ["new.md"]}, {"How": "guide.md"}]})
    assert project.findings("build", code=0) == []
    entries = project.page("1.0").css(".md-nav--primary > ul a.md-nav__link")
    assert [entry.text(strip=True) for entry in entries] == ["Home", "How", "Old"]


def test_a_release_borrows_todays_logo_and_styles(project):
    releases(project, "1.0").write({"docs/logo.svg": "<svg/>", "docs/extra.css": "p{}"})
    project.configure({"theme": {"name": "material", "logo": "logo.svg"}, "extra_css": ["extra.css"]}).run(
        "build"
    )
    assert project.read("site/1.0/logo.svg") + project.read("site/1.0/extra.css") == "<svg/>p{}"


def test_only_builds_the_versions_named(project):
    releases(project, "1.0", "1.1").run("build", "--only", "1.0")
    assert [(project.site / "docs" / name).exists() for name in ("1.0", "1.1", "next")] == [
        True,
        False,
        False,
    ]
    assert "no version 3" in project.run("build", "--only", "3", code=2).stderr


def test_redirects_and_search_work_in_a_browser_under_a_base_path(project, tab):
    releases(project, "1.0", "1.1", pages="pages").write({"pages/about.md": "# About"}).run("build")
    with static_host(project.site, "/base/") as url:
        tab.goto(url + "docs/guide/?q=1#steps")
        tab.wait_for_url(url + "docs/latest/guide/*#steps")
        tab.goto(url)
        tab.wait_for_url(url + "docs/latest/")
        for start, word, folder in [("docs/1.0/", "zebra1x0", "1.0"), ("about/", "zebra1x1", "latest")]:
            tab.goto(url + start)
            tab.locator(".md-search__input").press_sequentially(word, delay=30)
            found = tab.locator(".md-search-result__link").last.get_attribute("href")
            assert found.startswith(f"{url}docs/{folder}/guide/")
    assert (tab.errors, tab.outside) == ([], [])
