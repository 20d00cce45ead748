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


def test_every_kind_of_link_is_followed_from_its_own_page(project):
    kinds = (
        '<meta http-equiv="refresh" content="9; url=gone-refresh"><img srcset="gone-1x.png 1x, gone-2x.png 2x">'
        '<p style="background: url(gone-style.png)"><a href>Empty</a><noscript><a href="gone-noscript">x</a></noscript>'
    )
    same = '<a href="gone">x</a><a href="../gone">x</a>'
    static = {
        "kinds.html": kinds,
        "a/index.html": same,
        "b/c/index.html": same,
        "base/index.html": '<base href="../a/other/"><a href="gone">x</a>',
        "latin.html": '<p>Caf\xe9</p><a href="gone-latin">x</a>'.encode("latin-1"),
        "nofollow.html": '<meta name="robots" content="nofollow"><a href="gone-unfollowed">x</a>',
    }
    home = " ".join(f'<a href="../{path.removesuffix("index.html")}">x</a>' for path in static)
    project.configure({"site_url": "https://docs.example.org/"}, static="static")
    project.write({"docs/index.md": home} | {f"static/{path}": text for path, text in static.items()})
    found = {finding["message"].split()[2].rstrip(":") for finding in project.findings("links", "crawl")}
    assert found == {
        *("/gone-refresh", "/gone-1x.png", "/gone-2x.png", "/gone-style.png", "/gone-noscript"),
        *("/a/gone", "/gone", "/b/c/gone", "/b/gone", "/a/other/gone", "/gone-latin"),
    }
