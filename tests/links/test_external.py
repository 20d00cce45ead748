"""Verdicts and safe rewrites for links to other sites: one run of `links fix`, many cases."""

import gzip
import time
from contextlib import suppress

import pytest

from support.platforms import PATIENCE
from support.project import Project
from support.servers import Web, page, redirect

ARTICLE = page('<h1 id="part">A</h1><a name="old"></a><p id="größe">B</p><p id="user-content-intro">C</p>')


def hangs(handler):
    with suppress(OSError):
        handler.rfile.read(1)


def streams(piece, pause):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while True:
            handler.wfile.write(piece)
            time.sleep(pause)

    return answer


def moves(old, new, status=301, landing=ARTICLE):
    return {old.partition("#")[0]: redirect(new, status), new.partition("#")[0]: landing}


def alive(url, answer=ARTICLE):
    return url, {url.partition("#")[0]: answer}, None, "", None


def answered(url, answer, rule, words):
    return url, {url.partition("#")[0]: answer}, rule, words, None


def rewritten(old, new, written=None):
    return old, moves(old, new), "rewritten", "has moved", written or new


def kept(old, new, words, rule="moved-link", **options):
    return old, moves(old, new, **options), rule, words, None


def landed(old, new, words, **options):
    return kept(old, new, words, "redirected-link", **options)


def chain(rule, words, written, *steps):
    """URLs and statuses in turn."""
    urls, statuses = steps[::2], steps[1::2]
    routes = {urls[-1]: ARTICLE} | {
        u: redirect(to, s) for u, s, to in zip(urls, statuses, urls[1:], strict=False)
    }
    return urls[0], routes, rule, words, written


CASES = {
    "2xx": alive("http://a.test/ok", page("", 204)),
    "HEAD is 404, GET is 200": alive(
        "http://a.test/head", lambda h: page(status=404 if h.command == "HEAD" else 200)
    ),
    "404 once": alive("http://a.test/flaky", [page("", 404), ARTICLE]),
    "500 once": alive("http://a.test/hiccup", [page("", 500), ARTICLE]),
    "404": answered("http://a.test/404", page("", 404), "dead-link", "HTTP 404"),
    "410": answered("http://a.test/410", page("", 410), "dead-link", "HTTP 410"),
    "no such host": ("http://gone.test/", {}, "dead-link", "no such host", None),
    "404, then 500": answered("http://a.test/mixed", [page("", 404), page("", 500)], "unknown-link", "500"),
    **{
        f"{s}": answered(f"http://s{s}.test/", page("", s), "unknown-link", f"{s}")
        for s in (401, 403, 429, 503)
    },
    "TLS error": answered("https://untrusted.test/", ARTICLE, "unknown-link", "TLS error"),
    "a server that hangs up": answered(
        "http://a.test/drop", lambda _: None, "unknown-link", "no valid answer"
    ),
    "an endless body": alive("http://big.test/endless#x", streams(b"x" * 65536, 0)),
    "a body that inflates": alive(
        "http://big.test/zip#x", page(gzip.compress(b"x" * 20_000_000, 1), Content_Encoding="gzip")
    ),
    "a loop": chain(
        "unknown-link", "loop", None, "http://a.test/l1", 301, "http://a.test/l2", 301, "http://a.test/l1"
    ),
    "an endless chain": chain(
        "unknown-link",
        "more than 10",
        None,
        *[x for n in range(14) for x in (f"http://a.test/c{n}", 301)][:-1],
    ),
    "a malformed Location": answered("http://a.test/bad", redirect("http://[x"), "unknown-link", "malformed"),
    "a Location that is a file": answered(
        "http://a.test/file", redirect("file:///x"), "unknown-link", "no web"
    ),
    "moved, then dead": kept(
        "http://a.test/md", "https://a.test/md", "404", "dead-link", landing=page("", 404)
    ),
    "anchor": alive("http://a.test/anchors#part"),
    "anchor by name": alive("http://a.test/anchors#old"),
    "encoded anchor": alive("http://a.test/anchors#gr%C3%B6%C3%9Fe"),
    "GitHub's lines": alive("http://a.test/anchors#L207-L226"),
    "GitHub's prefix": alive("http://a.test/anchors#intro"),
    "a text directive": alive("http://a.test/anchors#part:~:text=words"),
    "a missing anchor": answered(
        "http://a.test/anchors#no:~:text=A", ARTICLE, "broken-anchor", "no such anchor"
    ),
    "a page that scripts draw": alive(
        "http://a.test/app#x", page('<div id="app"></div><script src="a"></script>')
    ),
    "a fragment of a PDF": alive("http://a.test/a.pdf#x", page("%PDF", Content_Type="application/pdf")),
    "escapes stay as written": alive("http://a.test/group%2Fname/%7e%41?at=a%3Ab%2Cc&d=e+f/g"),
    "only what a browser encodes": (
        "http://a.test/x/../größe//@a;b?q=ü'a",
        {"http://a.test/gr%C3%B6%C3%9Fe//@a;b?q=%C3%BC%27a": ARTICLE},
        *(None, "", None),
    ),
    "escapes in Location": rewritten("http://h.test/a%2Fb?c=%3A", "https://h.test/a%2Fb?c=%3A"),
    "parentheses": alive("http://a.test/a_(b)"),
    "to https, fragment kept": rewritten("http://h.test/#part", "https://h.test/", "https://h.test/#part"),
    "to www": rewritten("https://h.test/w", "https://www.h.test/w"),
    "a trailing slash": rewritten("https://h.test/s?a=1", "https://h.test/s/?a=1"),
    "same last segment": rewritten("https://h.test/old/page", "https://h.test/manual/page"),
    "into a folder about errors": rewritten("https://h.test/timeouts", "https://h.test/errors/timeouts"),
    "an allowed pair": rewritten("https://from.test/page", "https://to.test/page"),
    "the fragment in Location wins": rewritten("http://h.test/f#mine", "https://h.test/f#part"),
    "a relative Location": (
        "https://h.test/a/b/rel",
        {"https://h.test/a/b/rel": redirect("../rel", 308), "https://h.test/a/rel": ARTICLE},
        *("rewritten", "", "https://h.test/a/rel"),
    ),
    "a chain stops at its first temporary hop": chain(
        *("rewritten", "", "https://h.test/t"),
        *("http://h.test/t", 301, "https://h.test/t", 302, "https://h.test/x/t", 301, "https://h.test/y/t"),
    ),
    "temporary first": chain(
        None, "", None, "http://h.test/u", 307, "https://h.test/u", 301, "https://h.test/u/"
    ),
    "https to http": chain(
        "moved-link",
        "https to http",
        None,
        "https://h.test/d",
        301,
        "http://h.test/d/",
        301,
        "https://h.test/d/",
    ),
    "the fragment is gone": kept(
        "http://h.test/g#gone", "https://h.test/g", "no such anchor", "broken-anchor"
    ),
    "another domain": kept("https://h.test/o", "https://other.test/o", "another domain"),
    "another name": kept("https://h.test/one", "https://h.test/two", "another name"),
    "latest to pinned": kept("https://h.test/latest/x", "https://h.test/v1.0.0/x", "another version"),
    "pinned to pinned": kept("https://h.test/1.1/y", "https://h.test/1.10/y", "another version"),
    "a locale": kept("https://h.test/docs/z", "https://h.test/en-US/docs/z", "locale"),
    "a session": kept("https://h.test/j/k", "https://h.test/j;jsessionid=1/k", "session"),
    "tracking": kept("http://h.test/k", "https://h.test/k?utm_source=x", "query"),
    "a dropped query": kept("http://h.test/q?id=1", "https://h.test/q", "query"),
    "a DOI": kept("http://h.test/10.1000/182", "https://h.test/10.1000/182", "meant to redirect"),
    "a permalink": kept("http://h.test/permalink/a", "https://h.test/permalink/a", "meant to redirect"),
    "a badge": kept("https://h.test/a/badge.svg", "https://h.test/b/badge.svg", "meant to redirect"),
    "a download": kept("https://h.test/download/a.tgz", "https://h.test/m/a.tgz", "meant to redirect"),
    "a login": landed("https://h.test/private", "https://h.test/accounts/login/", "a login page"),
    "a consent page": landed("https://h.test/watch", "https://h.test/consent/watch", "a consent page"),
    "an error page": landed(
        "http://h.test/e", "https://h.test/e", "an error", landing=page("<title>Page not found</title>")
    ),
    "a parking page": landed(
        "http://p.test/", "https://www.p.test/", "parking", landing=page("<title>p.test is for sale</title>")
    ),
    "302 to a parked host": landed(
        "http://sold.test/a/b", "http://other.test/a/b", "another site", status=302
    ),
    "the blog's index": landed("https://h.test/blog/2020/post", "https://h.test/blog/", "an index"),
    **{
        f"many to one, {n}": landed(f"https://h.test/{n}/intro", "https://h.test/all/intro", "same page")
        for n in "abc"
    },
}
UNTOUCHED = """
[escaped](http://a.test/a_\\(b\\)) [ignored](http://ignored.test/) [example](https://www.example.com/x)
`http://code.test/` <!-- http://code.test/ -->

```
http://code.test/
```
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("site"))
    links = {"timeout": PATIENCE, "retries": 1, "retry_delay": 0, "interval": 0, "ignore": ["//ignored"]}
    project.configure(links=links | {"moves": {"from.test": "to.test"}})
    text = "".join(f"[link]({case[0]})\n" for case in CASES.values()) + UNTOUCHED
    project.write({"docs/index.md": text, "versioned_docs/version-1/index.md": text})
    routes = {url: answer for case in CASES.values() for url, answer in case[1].items()}
    routes |= dict.fromkeys(["http://code.test/", "http://ignored.test/"], ARTICLE)
    with Web(project.root, routes) as web:
        project.run("links", "fix", "--external", "--write", "--format", "json", code=1, env=web.env())
        project.write({"docs/index.md": text, "versioned_docs/version-1/index.md": text})
        first = len(web.requests)
        call = ("links", "fix", "--external", "--write", "--summary", "summary.md")
        project.found = project.findings(*call, code=1, env=web.env())
        project.web, project.repeated = web, web.requests[first:]
        yield project


@pytest.mark.parametrize("name", CASES)
def test_case(run, name):
    url, _, rule, words, written = CASES[name]
    line = list(CASES).index(name) + 1
    for file in ("docs/index.md", "versioned_docs/version-1/index.md"):
        found = [f for f in run.found if (f["file"], f["line"]) == (file, line)]
        assert [f["rule"] for f in found] == [rule] * bool(rule), found
        assert all(words in f["message"] for f in found), found
        assert run.read(file).splitlines()[line - 1] == f"[link]({written or url})"


@pytest.mark.parametrize(
    ("answer", "timeout", "rules"),
    [(hangs, 0.2, ["unknown-link"]), (streams(b"x", 0.1), 5, [])],
    ids=["a server that hangs", "a dripping body"],
)
def test_a_slow_server(project, answer, timeout, rules):
    """These wait for the time limit. The other cases have one so long that a busy machine cannot reach it."""
    text = "[link](http://slow.test/#x)\n"
    project.configure(links={"timeout": timeout, "retry_delay": 0}).write({"docs/index.md": text})
    with Web(project.root, {"http://slow.test/": answer}) as web:
        found = project.findings("links", "fix", "--external", "--write", env=web.env())
    assert [f["rule"] for f in found] == rules
    assert all("no answer within" in f["message"] for f in found)
    assert project.read("docs/index.md") == text


def test_each_url_is_fetched_once_for_all_versions_and_a_repeat_sends_nothing(run):
    for url in ("http://a.test/anchors", "http://a.test/a_(b)", "https://h.test/all/intro"):
        assert [request.method for request in run.web.asked(url)] == ["GET"]
    assert len(run.web.asked("http://a.test/404")) == 2
    assert len(run.web.asked("http://s403.test/")) == 1
    assert run.repeated == []


def test_code_comments_and_ignored_urls_are_left_alone(run):
    assert not [r for r in run.web.requests if "code.test" in r.url or "ignored" in r.url]
    assert max(f["line"] for f in run.found) <= len(CASES)
    assert run.read("docs/index.md").endswith(UNTOUCHED)


def test_the_summary_keeps_unknown_apart(run):
    done, by_hand, look, unknown = run.read("summary.md").split("### ")[1:]
    assert "`https://h.test/#part`" in done
    assert "dead link http://a.test/410" in by_hand
    assert "another domain" in look
    assert "s403.test" in unknown


def test_a_second_run_changes_nothing(run):
    before = run.read("docs/index.md")
    done = run.run("links", "fix", "--external", "--write", code=1, env=run.web.env())
    assert "Nothing to rewrite" in done.stderr
    assert run.read("docs/index.md") == before
