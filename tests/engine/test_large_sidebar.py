"""A large version's pages hold part of the sidebar, and every page can still be reached from it."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from support.browser import static_host
from support.reading import PHONE, visit


def large(project, count, config=None, **options):
    pages = {f"docs/flat/p{n:04}.md": f"# Flat {n}" for n in range(count)}
    pages |= {f"docs/tree/s{n // 4}/t{n}.md": f"# Tree {n}" for n in range(20)}
    return project.configure(config, **options).write(pages | {"docs/index.md": "# Home"})


def test_a_page_does_not_grow_with_its_version(project):
    sizes = []
    for count, options in [(150, {}), (450, {}), (450, {"full_sidebar": True})]:
        large(project, count, dialect="docusaurus", **options).run("build")
        sizes.append(len(project.read("site/next/flat/p0050/index.html")))
    assert sizes[1] < sizes[0] + 20
    assert sizes[2] > 2 * sizes[1]


@pytest.mark.parametrize("features", [[], ["navigation.sections", "navigation.indexes"], ["navigation.tabs"]])
def test_every_page_is_reached_through_the_sidebar_without_scripts(project, features):
    large(project, 140, {"theme": {"name": "material", "features": features}}).run("build")
    seen, waiting = set(), {"/next/"}
    while waiting:
        seen.add(url := waiting.pop())
        links = project.page(url.strip("/")).css(".md-nav--primary > ul a[href]")
        waiting |= {urljoin(url, link.attrs["href"]).partition("#")[0] for link in links} - seen
    assert len(seen) == 161


def test_sections_and_long_lists_open_in_place(project, tab):
    large(project, 140).run("build")
    with static_host(project.site) as url:
        visit(tab, url + "next/flat/p0070/")
        sidebar = tab.locator(".md-nav--primary")

        def link(name):
            return sidebar.get_by_role("link", name=name, exact=True)

        link("… +50").press("Enter")
        expect(link("Flat 49")).to_be_focused()
        link("Tree").press("Enter")
        for is_open in (True, False, True):
            sidebar.locator("label.md-nav__link", has_text="S2").press("Enter")
            section = sidebar.locator("[data-entry]:has(> label:has-text('S2'))")
            expect(section.locator("> input")).to_be_checked(checked=is_open)
            expect(section.locator("> nav")).to_have_attribute("aria-expanded", str(is_open).lower())
        assert tab.url == url + "next/flat/p0070/"
        link("Tree 9").click()
        tab.wait_for_url(url + "next/tree/s2/t9/")

        tab.set_viewport_size(PHONE)
        visit(tab, url + "next/flat/p0070/")
        tab.click(".md-header__button[for=__drawer]")
        expect(link("Flat 70")).to_be_in_viewport()
        for more, nearest in (("… +50", "Flat 49"), ("… +49", "Flat 91")):
            link(more).click()
            expect(link(nearest)).to_be_in_viewport()
            expect(sidebar.locator("a.md-nav__link--active, a:focus")).to_have_text(["Flat 70"])
    assert tab.errors == []
