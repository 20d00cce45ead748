"""What search finds, in the reader's version and in the others, and what it loads for that."""

import json
import random
import string
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support.browser import static_host
from support.project import Project
from support.reading import arrive, visit
from support.searching import RESULT, STATUS, search, type_query

SETTINGS = """
# Settings

## Using service.clusterId

Set service.clusterId first. The clusterId is short, and each clusterId differs.

## service.clusterId

Names the installation.

## max_retry_count

Attempts.

## --dry-run

Changes nothing.

## open_stream(path)

Opens it.

## HTTPServer

Listens.

## RetryPolicy

A class.

## retry_policy

A field.

## fetch { #store.Client.fetch }

A method.

## Options

| Option | Meaning |
|---|---|
| `leaseSeconds` | How long a lock lasts, unless it is renewed by the process that took it |

## Advice

Raise `leaseSeconds` slowly.

## Scattered

Lamps burn. Yellow fades. Old lamps are yellow.

## Together

Long after dusk, somebody finally lights the yellow lamps along the harbour wall.

## Odd text

A café in C++ has `<img src=x onerror=alert(1)>` and ipv6route, configured once.

## Secret { data-search-exclude }

Ocelot.
"""
HOOK = """
import json, pathlib
from mkdocs.plugins import event_priority

@event_priority(-100)
def on_post_build(config):
    file = pathlib.Path(config.site_dir, "search/search_index.json")
    index = json.loads(file.read_text())
    index["docs"] = [entry for entry in index["docs"] if "Withdrawn" not in entry["title"]]
    index["docs"].append({"location": "settings/#options", "title": "Added by a hook", "text": "Narwhal"})
    file.write_text(json.dumps(index, indent=1))
"""
NAMES = ("0.9", "1.0", "1.1", "1.2", "2.0", "next")
ONLY_IN = {
    "Enable the periodic state dump": ("0.9", "1.0", "1.1"),
    "Quota borrowing": ("2.0", "next"),
    "Sticky leases": ("1.0", "1.1", "next"),
    "Advice on leaseSeconds": ("1.0",),
    "Unlisted beta": ("0.8",),
    "Withdrawn plan": ("1.0",),
}


def random_names():
    chance = random.Random(4)
    parts = ["".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(24)]
    return [parts[at : at + 3] for at in range(0, len(parts), 3)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("search")).write({"pages/about.md": "# About\n\nWombat.\n"})
    for name in ("0.8", *NAMES):
        pages = {
            "index.md": "# Home\n",
            "settings.md": SETTINGS,
            "topics.md": "# Topics\n"
            + "".join(f"\n## {title}\n" for title, at in ONLY_IN.items() if name in at),
        }
        if name == "1.2":
            pages |= {
                "names.md": "# Names\n" + "".join(f"\n## {a}.{b}{c.title()}\n" for a, b, c in random_names()),
                "a.md": "# A\n\n## Backups\n\nIbex.\n",
                "b.md": "---\nsearch: {boost: 3}\ntags: [Archival]\n---\n# B\n\n## Backups\n\nIbex.\n",
                "c.md": "---\nsearch: {exclude: true}\n---\n# C\n\n## Backups\n\nIbex.\n",
                "zh.md": "# 指南\n\n## 队列\n\n集群的调度器会分配资源。\n\n## 其他\n\n温度和空调。\n",
                "über uns.md": "# Über uns\n\n## Straße\n",
            }
        folder = "docs" if name == "next" else f"versioned_docs/version-{name}"
        project.write({f"{folder}/{path}": text for path, text in pages.items()})
    config = {
        "plugins": [{"search": {"separator": r"[\s\-]+|(?<=\d)(?=[a-z])"}}],
        "markdown_extensions": ["attr_list", "tables"],
        "hooks": ["hook.py"],
    }
    project.write({"hook.py": HOOK})
    project.configure(config, prefix="docs", pages="pages", versions={"0.8": {"hidden": True}}).run("build")
    with static_host(project.site, "/base/") as url:
        yield SimpleNamespace(project=project, url=url, docs=url + "docs/", own=url + "docs/1.2/")


def test_a_name_is_found_by_any_part_and_its_definition_comes_first(site, reader):
    visit(reader, site.own)
    wanted = {
        "serviceclusterid": [
            "service.clusterId",
            "clusterId",
            "clusterid",
            "cluster id",
            "clustrId",
            "culsterId",
        ],
        "max_retry_count": ["max_retry_count", "retry_count", "maxRetryCount", "count", "max_retyr_count"],
        "-dry-run": ["--dry-run", "dry-run", "dry run", "dryrun", "--dry-ran"],
        "open_streampath": ["open_stream()", "open_stream", "stream", "open_str"],
        "httpserver": ["server", "http"],
        "retrypolicy": ["RetryPolicy"],
        "retry_policy": ["retry_policy"],
        "store.Client.fetch": ["Client.fetch", "store.Client.fetch()", "fetch"],
        "options": ["leaseSeconds"],
    }
    for anchor, queries in wanted.items():
        for query in queries:
            assert search(reader, query, site.own)[:1] == [f"settings/#{anchor}"], query


def test_any_one_wrong_letter_is_forgiven(site, reader):
    visit(reader, site.own)
    chance = random.Random(5)
    for parts in random_names():
        name = parts[1] + parts[2].title()
        at = chance.randrange(len(name) - 1)
        start, (one, two), end = name[:at], name[at : at + 2], name[at + 2 :]
        for middle in (two, "q" + two, one + "q" + two, two + one):
            assert search(reader, start + middle + end, site.own)[0] == f"names/#{''.join(parts)}"


def test_words_of_the_text_are_found_and_stay_text(site, reader):
    visit(reader, site.own)
    assert search(reader, "yellow lamps", site.own) == ["settings/#together", "settings/#scattered"]
    assert search(reader, "how do I see the harbour", site.own)[0] == "settings/#together"
    expect(reader.locator(RESULT).first.locator("del")).to_have_text(["see"])
    for query in ("cafe", "C++", "configuring", "<img src=x onerror"):
        assert search(reader, query, site.own)[0] == "settings/#odd-text", query
    expect(reader.locator(RESULT).first).to_contain_text("<img src=x onerror=alert(1)>")
    assert search(reader, "调度器", site.own)[0] == search(reader, "分配", site.own)[0] == "zh/#_2"
    assert sorted(search(reader, "度", site.own)) == ["zh/#_2", "zh/#_3"]
    expect(reader.locator(f"{RESULT} mark")).to_have_text(["度", "度"])
    for query in ("((", "\\", "_", "x" * 5000, "qz " * 2000):
        assert search(reader, query) == []


def test_the_sites_settings_and_its_plugins_edits_hold(site, reader):
    visit(reader, site.own)
    for query in ("backups", "ibex"):
        assert search(reader, query, site.own) == ["b/#backups", "a/#backups"]
    assert search(reader, "archival", site.own) == ["b/"]
    assert search(reader, "route", site.own) == ["settings/#odd-text"]
    assert search(reader, "narwhal", site.own) == ["settings/#options"]
    assert search(reader, "ocelot") == []
    headings = site.project.read("site/docs/_history/headings.json")
    assert "Added by a hook" in headings
    assert "Withdrawn" not in headings and "Secret" not in headings


def test_one_line_names_the_versions_that_alone_have_the_best_match(site, reader):
    visit(reader, site.own)
    lines = {
        "quota borrowing": "“Quota borrowing” is in 2.0 and later",
        "quota borowing": "“Quota borrowing” is in 2.0 and later",
        "sticky lea": "“Sticky leases” is in next, 1.0 to 1.1",
        "leaseSeconds": "“leaseSeconds” has a section of its own in 1.0",
        "advice": None,
        "clusterId": None,
        "unlisted beta": None,
        "withdrawn plan": None,
        "periodic state dump": "“periodic state dump” is in 1.1 and earlier",
    }
    for query, line in lines.items():
        assert all(url.startswith(site.own) for url in search(reader, query))
        expect(reader.locator(".ds-elsewhere")).to_have_text([line] if line else [])
    reader.keyboard.press("ArrowDown")
    reader.keyboard.press("Enter")
    arrive(reader, site.docs + "1.1/topics/#enable-the-periodic-state-dump")


def test_an_unversioned_page_finds_the_latest_release_too(site, reader):
    visit(reader, site.url + "about/")
    assert search(reader, "wombat") == [site.url + "about/"]
    assert search(reader, "borrowing") == [site.docs + "latest/topics/#quota-borrowing"]
    expect(reader.locator(".ds-elsewhere")).to_have_count(0)


def test_nothing_loads_before_the_box_is_used_and_headings_answer_before_the_text(site, tab):
    asked, held = [], []
    tab.context.on("request", lambda request: asked.append(request.url))
    tab.context.route("**/search_index.json", lambda route: held.append(route))
    visit(tab, site.own)
    assert [url for url in asked if "/search/" in url or "/workers/" in url or "headings" in url] == []

    type_query(tab, "straße")
    expect(tab.locator(RESULT)).to_have_attribute("href", site.own + "%C3%BCber%20uns/#strae")
    type_query(tab, "backups")
    expect(tab.locator(RESULT).first).to_have_attribute("href", site.own + "b/#backups")
    # Whether this version lacks a thing is not known yet, so nothing says so.
    for query in ("periodic state dump", "harbour"):
        type_query(tab, query)
        expect(tab.locator(STATUS)).to_have_text("Searching the text…")
        expect(tab.locator(".ds-elsewhere")).to_have_count(0)
    tab.keyboard.press("Enter")
    (request,) = held
    request.continue_()
    arrive(tab, site.own + "settings/#together")


def test_search_goes_on_without_either_of_its_files(site, tab):
    tab.context.route("**/headings.json", lambda route: route.abort(), times=1)
    visit(tab, site.own)
    assert search(tab, "clusterId", site.own)[0] == "settings/#serviceclusterid"
    tab.context.route("**/search_index.json", lambda route: route.fulfill(status=503))
    visit(tab, site.own)
    type_query(tab, "HTTPServer")
    expect(tab.locator(STATUS)).to_contain_text("only headings were searched")
    expect(tab.locator(RESULT)).to_have_count(1)


def test_the_list_of_headings_keeps_the_format_that_kept_releases_read(site):
    content = json.loads(site.project.read("site/docs/_history/headings.json"))
    assert content["format"] == 1
    (topics,) = (page for page in content["pages"] if page[:2] == ["topics/", "Topics"])
    (runs,) = (
        runs for anchor, title, runs in topics[2] if (anchor, title) == ("sticky-leases", "Sticky leases")
    )
    assert [content["versions"][first : last + 1] for first, last in runs] == [["next"], ["1.1", "1.0"]]
