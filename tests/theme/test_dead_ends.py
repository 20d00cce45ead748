"""URLs that lead nowhere."""

from urllib.parse import quote

from playwright.sync_api import expect

from support.reading import MARKUP, TITLE, arrive, visit


def test_the_404_page_names_the_versions_that_have_the_page(every_site, reader):
    visit(reader, every_site.docs + "latest/guide/tags/")
    expect(reader.locator(".ds-missing h2").first).to_have_text(f"Versions that have “{TITLE}”")
    expect(reader.locator(".ds-chips a")).to_have_text(["1.1", f"1.0 {MARKUP}"])
    reader.locator(".ds-chips a").first.click()
    arrive(reader, every_site.docs + "1.1/guide/tags/")


def test_the_404_page_suggests_near_matches_and_keeps_the_url_as_text(site, reader):
    visit(reader, site.docs + "1.1/guide/qeues")
    expect(reader.locator(".ds-missing li a").first).to_have_attribute(
        "href", site.docs + "1.1/guide/queues/"
    )
    visit(reader, site.docs + "1.1/ref/states/")
    expect(reader.locator("p:has-text('it is here') a")).to_have_attribute(
        "href", site.docs + "1.1/design/states/"
    )
    visit(reader, site.docs + "0.1/guide/cron.html")
    expect(reader.locator(".ds-chips a")).to_have_count(2)
    visit(reader, site.url + quote(MARKUP))
    expect(reader.locator(".ds-missing code").first).to_have_text("/" + MARKUP)


def test_a_moved_pages_old_url_redirects(site, reader):
    for old in ("latest/design/states/", "design/states/"):
        reader.goto(site.docs + old + "?a=1#limits")
        arrive(reader, site.docs + "latest/ref/states/?a=1#limits")
