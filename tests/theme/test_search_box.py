"""The search box under a keyboard and a finger, and the links that lead to a place in a page."""

import contextlib
import functools

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import static_host
from support.project import Project
from support.reading import FILLER, PHONE, arrive, visit
from support.searching import RESULT, STATUS, search

LONG_NAME = "admissionController.accessControl.trustedSystemUsersAndGroups"
GUIDE = f"""# Guide

[To the inner tab](#on-arm)

{FILLER}## Eviction

Pods leave.

{FILLER}=== "Linux"

    Nothing here.

=== "Windows"

    === "Intel"

        Nor here.

    === "Arm"

        ## On Arm

{FILLER}## {LONG_NAME}
"""
NAVBAR = {
    "Docs": "/docs/",
    "Moved": "/docs/new/#steps",
    "Fresh": "/docs/latest/fresh/",
    "Next": "/docs/next/guide/",
}


@pytest.fixture(scope="module")
def docs_of(tmp_path_factory):
    """The site with Material's features for search, with or without instant navigation."""
    with contextlib.ExitStack() as servers:

        @functools.cache
        def host(is_instant):
            project = Project(tmp_path_factory.mktemp("box"))
            many = "# Many\n" + "".join(f"\n## Worker {number}\n" for number in range(25))
            moved = f"# Moved\n\n## Steps\n\n{FILLER}"
            for folder in ("docs", "versioned_docs/version-2.0", "versioned_docs/version-1.0"):
                pages = {"index.md": "# Home\n", "guide.md": GUIDE, "deep/many.md": many}
                pages |= (
                    {"old.md": moved + "## Pods gone"}
                    if "1.0" in folder
                    else {"new.md": moved, "fresh.md": "# Fresh"}
                )
                project.write({f"{folder}/{path}": text for path, text in pages.items()})
            url = servers.enter_context(static_host(project.site))
            features = ["search.suggest", "search.share", "content.tabs.link"]
            config = {
                "site_url": url,
                "theme": {"name": "material", "features": features + ["navigation.instant"] * is_instant},
                "markdown_extensions": [
                    "pymdownx.superfences",
                    {"pymdownx.tabbed": {"alternate_style": True}},
                ],
            }
            navbar = [{"label": label, "href": href} for label, href in NAVBAR.items()]
            project.configure(config, prefix="docs", navbar=navbar).run("build")
            return url + "docs/"

        yield host


@pytest.fixture(params=[False, True], ids=["plain", "instant"])
def docs(docs_of, request):
    return docs_of(request.param)


def test_the_button_for_more_keeps_the_focus_when_the_text_arrives(docs_of, reader):
    held = []
    reader.context.route("**/search_index.json", lambda route: held.append(route))
    visit(reader, docs_of(False) + "next/")
    reader.keyboard.type("/worker")
    expect(reader.locator(RESULT)).to_have_count(20)
    reader.keyboard.press("ArrowUp")
    more = reader.get_by_role("button", name="More results")
    expect(more).to_be_focused()
    while not held:
        reader.wait_for_timeout(10)
    held[0].continue_()
    expect(reader.locator(STATUS)).to_have_text("20+ matching documents")
    expect(more).to_be_focused(timeout=1000)


def test_the_box_works_by_keyboard_alone(docs, reader):
    visit(reader, docs + "next/")
    field, results = reader.locator(".md-search__input"), reader.locator(RESULT)
    reader.keyboard.type("/work")
    expect(reader.locator(STATUS)).to_have_text("20+ matching documents")
    expect(reader.locator(".md-search__suggest")).to_have_text("worker")
    reader.keyboard.press("ArrowRight")
    expect(field).to_have_value("worker")
    expect(reader.locator("[data-md-component=search-share]")).to_have_attribute(
        "href", docs + "next/?q=worker"
    )
    for key in ("ArrowUp", "Enter"):
        reader.keyboard.press(key)
    expect(results).to_have_count(25)
    expect(results.nth(20)).to_be_focused()
    reader.keyboard.press("Tab")
    expect(results.nth(21)).to_be_focused()
    reader.keyboard.type("s 17")
    expect(field).to_have_value("workers 17")
    reader.keyboard.press("Enter")
    arrive(reader, docs + "next/deep/many/#worker-17")
    expect(results.first).to_be_hidden()

    link = reader.locator(".md-nav--primary").get_by_role("link", name="Guide")
    link.focus()
    # Material closes the box a moment after each navigation.
    reader.evaluate("new Promise((done) => setTimeout(done, 200))")
    assert search(reader, "eviction") == [docs + "next/guide/#eviction"]
    reader.keyboard.press("Escape")
    expect(link).to_be_focused()
    expect(results.first).to_be_hidden()


def test_a_tap_on_a_result_of_the_same_page_goes_to_it(docs, reader):
    reader.set_viewport_size(PHONE)
    visit(reader, docs + "next/guide/")
    reader.click(".md-header__button[for=__search]")
    reader.keyboard.type("eviction")
    reader.wait_for_selector("body[data-md-scrolllock]", state="attached")
    reader.click(RESULT)
    # Material would scroll back within this time.
    reader.evaluate("new Promise((done) => setTimeout(done, 400))")
    expect(reader.locator("#eviction")).to_be_in_viewport()


def test_a_link_into_a_hidden_tab_shows_that_tab(docs, reader):
    visit(reader, docs + "next/guide/#on-arm")
    heading = reader.locator("#on-arm")
    expect(heading).to_be_in_viewport()
    for _ in range(2):
        reader.locator(".tabbed-labels label", has_text="Linux").click(position={"x": 2, "y": 2})
        expect(heading).to_be_hidden()
        reader.get_by_role("link", name="To the inner tab").click()
        expect(heading).to_be_in_viewport()


def test_the_top_bar_stays_in_the_version(docs, reader):
    visit(reader, docs + "1.0/guide/")
    bar = reader.locator(".ds-menus")
    for label, url in {"Docs": "1.0/", "Moved": "1.0/old/#steps", "Next": "next/guide/"}.items():
        expect(bar.get_by_role("link", name=label)).to_have_attribute("href", docs + url)
    bar.get_by_role("link", name="Fresh").click()
    expect(reader.locator("article .ds-notice", has_text="Fresh is not in 1.0")).to_be_visible()


def test_the_contents_show_long_names_whole(docs_of, reader):
    visit(reader, docs_of(False) + "next/guide/")
    entry = reader.locator(".md-sidebar--secondary .md-ellipsis", has_text=LONG_NAME)
    assert entry.evaluate("node => node.clientWidth > 0 && node.scrollWidth <= node.clientWidth")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_the_open_box(docs_of, reader, scheme):
    reader.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    visit(reader, docs_of(False) + "next/")
    for query, part in (("pods gone", ".ds-elsewhere"), ("worker", ".ds-result__more")):
        search(reader, query)
        reader.locator(RESULT).first.focus()
        expect(reader.locator(part)).to_be_visible()
        found = Axe().run(reader, {"include": [[".md-search"]]}).response["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
        reader.locator(".md-search__input").focus()


def test_a_shared_query_opens_the_box_and_found_words_are_marked(project, reader):
    project.configure({"theme": {"name": "material", "features": ["search.highlight"]}})
    project.write({"docs/index.md": "# Home", "docs/a.md": "# A\n\nSet `leaseSeconds` & wait."}).run("build")
    with static_host(project.site) as url:
        visit(reader, url + "next/?q=seconds")
        reader.click(RESULT)
        expect(reader.locator("article mark[data-md-highlight]")).to_have_text(["Seconds"])
        expect(reader.locator(".md-main article")).to_contain_text("Set leaseSeconds & wait.")


def test_a_sites_own_search_partial_keeps_materials_search(project, reader):
    own = '<div class="mine">{% include "material/partials/search.html" %}</div>'
    project.configure({"theme": {"name": "material", "custom_dir": "overrides"}})
    project.write({"docs/index.md": "# Home\n\nA wombat.", "overrides/partials/search.html": own}).run(
        "build"
    )
    with static_host(project.site) as url:
        visit(reader, url + "next/")
        reader.keyboard.type("/wombat")
        expect(reader.locator(".mine article[data-md-score]").last).to_contain_text("A wombat.")


def test_a_site_without_the_search_plugin_has_no_box_and_no_error(project, reader):
    project.configure({"plugins": []}, pages="pages")
    project.write({"docs/index.md": "# Home", "pages/about.md": "# About"}).run("build")
    with static_host(project.site) as url:
        visit(reader, url + "next/")
        reader.keyboard.press("/")
        expect(reader.locator(".md-search")).to_have_count(0)


def test_a_site_to_be_read_from_disk_keeps_materials_search(project):
    project.configure({"plugins": ["search", "offline"]}).write({"docs/index.md": "# Home"}).run("build")
    assert project.page("next").css_first("[data-md-component=search] form[name=search]")
    assert "Home" in project.read("site/next/search/search_index.js")
