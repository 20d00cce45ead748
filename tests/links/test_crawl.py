"""`links crawl`, with the real LinkChecker."""

from support.servers import Web, page, redirect


def test_the_built_site_is_audited_with_its_theme_and_reported_at_the_sources(project):
    project.configure({"site_url": "https://docs.example.org/proj/", "extra_css": ["missing.css"]})
    text = "# Home\n\n[gone](https://docs.example.org/proj/gone/)\n\n[a](#nope) [out](http://out.test/)\n"
    project.write({"docs/index.md": text})
    found = project.findings("links", "crawl", "--anchors", code=1)
    assert {(f["line"], f["message"]) for f in found if "missing.css" not in f["message"]} == {
        (3, "broken link https://docs.example.org/proj/gone/: HTTP 404"),
        (5, "broken link #nope: no such anchor"),
    }
    assert [f for f in found if "missing.css: HTTP 404" in f["message"]]


def test_a_deployed_site_is_audited_and_cannot_lead_to_a_private_address(project):
    project.configure().write(
        {"docs/index.md": "# Home\n\n[guide](guide.md)\n", "docs/guide.md": "# Guide\n"}
    )
    with Web(project.root, {}) as web, Web(project.root, {}) as private:
        site = f"http://127.0.0.1:{web.port}/"
        web.routes |= {
            site: page('<a href="next/">docs</a> <a href="stray">stray</a> <a href="hop">hop</a>'),
            f"{site}next/": page('<a href="guide/">guide</a>'),
            f"{site}hop": redirect(f"http://127.0.0.1:{private.port}/"),
        }
        found = project.findings("links", "crawl", site, code=1)
        failed = project.run("links", "crawl", f"{site}nothing/", code=1)
    assert private.requests == []
    assert [(f["file"], f["line"], f["message"]) for f in found] == [
        ("/", 1, "broken link /stray: HTTP 404"),
        ("/", 1, "could not check /hop: it redirects to a private address"),
        ("docs/index.md", 3, "broken link guide.md: HTTP 404"),
    ]
    assert f"cannot crawl {site}nothing/: HTTP 404" in failed.stderr
    project.run("links", "crawl", "file:///", code=2)
