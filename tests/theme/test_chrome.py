"""What stands around the docs, and that everybody can use it."""

import gzip
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import docstrata

from support import reading
from support.browser import static_host
from support.reading import PHONE, arrive, row, serious_violations, visit


def test_landing_page_menus_and_footer(every_site, reader):
    visit(reader, every_site.url)
    expect(reader.locator(".ds-hero h1")).to_contain_text("Welcome")
    expect(reader.locator(".ds-hero .ds-buttons a")).to_have_text("About")
    fast, small = (card.bounding_box() for card in reader.locator(".ds-card").all())
    assert fast["y"] == small["y"]
    reader.get_by_text("More", exact=True).press("Enter")
    reader.keyboard.press("Tab")
    expect(reader.get_by_text("About <b>")).to_be_focused()
    reader.keyboard.press("Enter")
    arrive(reader, every_site.url + "about/")
    reader.set_viewport_size(PHONE)
    reader.get_by_label("Menu").click()
    reader.click(".ds-menus >> text=Docs")
    arrive(reader, every_site.docs + "latest/")
    reader.click(".ds-footer >> text=About us")
    arrive(reader, every_site.url + "about/")


def test_from_right_to_left_the_menus_open_below_their_button(project, reader):
    config = {"theme": {"name": "material", "direction": "rtl"}}
    reading.configure(project.write(reading.sources()), config=config).run("build")
    reader.set_viewport_size({"width": 800, "height": 500})
    with static_host(project.site, reading.BASE) as url:
        visit(reader, url + "about/")
        reader.get_by_label("Menu").click()
        button, menus = (reader.locator(name).bounding_box() for name in (".ds-menus-button", ".ds-menus"))
    assert menus["x"] < button["x"] < menus["x"] + menus["width"]


def test_a_dismissed_announcement_and_dark_mode_last_across_versions(site, reader):
    visit(reader, site.docs + "1.1/guide/queues/")
    assert reader.eval_on_selector(".ds-announcement a", "link => link.href") == site.url + "about/"
    reader.locator(".md-banner__button").press("Enter")
    reader.click("label[title='Switch to dark mode']")
    visit(reader, site.docs + "next/")
    expect(reader.locator(".ds-announcement")).to_be_hidden()
    expect(reader.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_without_javascript(site, browser):
    with browser.new_context(java_script_enabled=False, viewport={"width": 1400, "height": 900}) as context:
        tab = context.new_page()
        tab.goto(site.docs + "latest/guide/queues/")
        tab.click(".md-nav--primary a:has-text('Retries')")
        expect(tab.locator("article")).to_contain_text("A job runs again")
        tab.click(".ds-versions summary")
        tab.click("text=All versions")
        tab.locator("li", has_text="1.1").get_by_text("What changed").click()
        expect(tab.locator("#new-pages + ul")).to_contain_text("Retries")
        tab.get_by_text("More", exact=True).click()
        tab.get_by_text("About <b>").click()
        tab.wait_for_url(site.url + "about/")


@pytest.mark.parametrize(("scheme", "size"), [("light", {"width": 1400, "height": 900}), ("dark", PHONE)])
def test_axe_finds_nothing_serious(site, reader, scheme, size):
    reader.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    reader.set_viewport_size(size)
    for path in (
        "",
        "docs/2.0/_changes/",
        "docs/2.0/guide/cron/",
        "docs/next/",
        "docs/1.1/guide/queues/?compare=2.0",
    ):
        visit(reader, site.url + path)
        if "compare" in path:
            expect(reader.locator(".ds-comparison")).to_be_visible()
        assert serious_violations(reader) == []
    expect(row(reader, "2.0")).to_contain_text("differs")
    assert serious_violations(reader) == []


def test_mermaid_and_maths_load_only_where_they_are_used(project, reader):
    project.write(
        {
            "docs/index.md": "# Plain\n",
            "docs/rich.md": "# Rich\n\n```mermaid\ngraph TD; A-->B\n```\n\n$x^2$\n",
            "static/m.js": "mermaid = {initialize() {}, render: async (id, text) => ({svg: (window.drawn = text)})}",
            "static/t.js": "window.typeset = MathJax.options.processHtmlClass",
        }
    )
    project.configure(dialect="docusaurus", static="static", mermaid_url="/m.js", math_url="t.js").run(
        "build"
    )
    with static_host(project.site, reading.BASE) as url:
        visit(reader, url + "next/")
        expect(reader.locator("script[src$='/m.js'], script[src$='/t.js']")).to_have_count(0)
        visit(reader, url + "next/rich/")
        reader.wait_for_function("window.drawn === 'graph TD; A-->B' && window.typeset === 'arithmatex'")


def test_our_style_sheet_is_small(site):
    [sheet] = site.project.site.glob("docs/_shared/theme-*/assets/docstrata.css")
    assert len(gzip.compress(sheet.read_bytes())) < 10_000


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"navbar": ["Docs"]}, "navbar must be a list of mappings"),
        ({"navbar": [{"href": "/"}]}, "navbar.label is missing"),
        ({"navbar": [{"label": "Run", "href": "javascript:alert(1)"}]}, "navbar.href must be a path"),
        ({"footer": [{"title": "A", "links": []}]}, "footer.links is not a setting"),
    ],
)
def test_wrong_menus_are_named_with_their_line(project, options, cause):
    output = project.write({"docs/index.md": "# Home\n"}).configure(**options).run("build", code=2).output
    assert cause in output
    assert "mkdocs.yml:1:" not in output


def test_links_of_the_menus_are_checked(project):
    navbar = [{"label": "Home", "href": "/latest/#top"}, {"label": "Gone", "href": "/gone/"}]
    project.write({"docs/index.md": "# Home\n\n## Top\n"}).configure(navbar=navbar)
    (finding,) = project.findings("links", "check")
    assert "/gone/" in project.read(finding["file"]).splitlines()[finding["line"] - 1]


def test_each_translation_holds_the_words_in_use():
    package = Path(docstrata.__file__).parent
    sources = [*package.glob("theme/**/*.js"), *package.glob("theme/**/*.html"), *package.glob("site/*.py")]
    text = "".join(file.read_text("utf-8") for file in sources)
    used = {match[2] for match in re.finditer(r"""\b(?:say|phrase|words)\(\s*(["'])(.+?)\1""", text)}
    for file in package.glob("theme/locales/*.json"):
        table = json.loads(file.read_bytes())
        assert used - table.keys() == set()
        assert [english for english in table if english not in text] == []


def test_a_site_gives_its_own_words(project):
    config = {
        "theme": {"name": "material", "language": "de"},
        "extra": {"words": {"de": {"What changed in {0}": "Neu in <{0}>"}}},
    }
    project.write({"docs/index.md": "# Start\n"}).configure(config).run("build")
    assert project.page("next/_changes").css_first("article h1").text() == "Neu in <next>"
