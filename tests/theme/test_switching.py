"""The selector and the banners."""

import re

from playwright.sync_api import expect

from support import reading
from support.browser import static_host
from support.project import snapshot
from support.publishing import Remote
from support.reading import MARKUP, PHONE, TITLE, arrive, row, visit
from support.stock import mkdocs_build


def test_the_selector_keeps_page_and_heading_through_a_move(every_site, reader):
    visit(reader, every_site.docs + "1.1/design/states/#limits")
    expect(row(reader, "1.0")).to_contain_text("same")
    expect(row(reader, "2.0")).to_contain_text("differs")
    row(reader, "2.0").click()
    arrive(reader, every_site.docs + "latest/ref/states/#limits")
    expect(reader.locator("#limits")).to_be_in_viewport()
    expect(reader.locator(".ds-notice")).to_have_count(0)


def test_the_heading_in_view_is_kept_although_it_was_reworded(site, reader):
    visit(reader, site.docs + "1.1/design/states/")
    reader.evaluate("document.getElementById('watching-a-job').scrollIntoView()")
    row(reader, "next").click()
    arrive(reader, site.docs + "next/ref/states/#watching-jobs")


def test_a_missing_page_leads_to_its_section_and_says_why(every_site, reader):
    visit(reader, every_site.docs + "1.1/guide/tags/")
    expect(row(reader, "2.0")).to_contain_text("not in this version")
    row(reader, "2.0").click()
    arrive(reader, every_site.docs + "latest/guide/a-start/")
    expect(reader.locator(".ds-notice")).to_contain_text(f"{TITLE} is not in 2.0")
    reader.click("text=Back to 1.1")
    arrive(reader, every_site.docs + "1.1/guide/tags/")


def test_by_keyboard_on_a_phone(site, reader):
    reader.set_viewport_size(PHONE)
    visit(reader, site.docs + "latest/guide/queues/")
    reader.focus(".ds-versions summary")
    reader.keyboard.press("Enter")
    expect(row(reader, "1.0")).to_be_in_viewport(ratio=1)
    expect(row(reader, "1.0")).to_contain_text(f"1.0 {MARKUP}")
    assert reader.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    reader.keyboard.press("ArrowDown")
    reader.keyboard.press("Escape")
    expect(reader.locator(".ds-versions summary")).to_be_focused()
    expect(reader.locator(".ds-versions .ds-panel")).to_be_hidden()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        reader.keyboard.press(key)
    arrive(reader, site.docs + "1.1/guide/queues/")


def test_from_an_unversioned_page(site, reader):
    visit(reader, site.url + "about/")
    row(reader, "1.1").click()
    arrive(reader, site.docs + "1.1/")


def test_banners(site, reader):
    visit(reader, site.docs + "1.0/design/states/")
    expect(reader.locator(".ds-notice")).to_contain_text(f"1.0 {MARKUP}, an older release")
    reader.click(".ds-notice a")
    arrive(reader, site.docs + "latest/ref/states/")
    visit(reader, site.docs + "next/guide/queues/")
    expect(reader.locator(".ds-notice")).to_contain_text("not released yet")
    expect(reader.locator(".ds-notice a")).to_have_attribute("href", site.docs + "latest/guide/queues/")
    visit(reader, site.docs + "next/guide/deadlines/")
    expect(reader.locator(".ds-notice")).to_contain_text("2.0, does not have this page")


def test_pages_that_mike_published_in_any_theme(project, reader):
    themes = {"0.7": "readthedocs", "0.8": "mkdocs", "0.9": "material"}
    published = {"versions.json": [{"version": name, "title": name, "aliases": []} for name in themes][::-1]}
    for name, theme in themes.items():
        config = {
            "site_name": "Example",
            "theme": {"name": theme, "font": False, "highlightjs": False},
            "plugins": ["search", "mike"],
            "extra": {"version": {"provider": "mike"}},
        }
        text = f"# Guide\n\nWritten for {name}.\n\n    run\n\n" + "## Limits\n\nTen.\n" * (name != "0.7")
        project.write({"mkdocs.yml": config, "docs/index.md": "# Home\n", "docs/guide.md": text})
        mkdocs_build(project.root, "../built")
        built = snapshot(project.root.parent / "built")
        published |= {f"{name}/{path}": content for path, content in built.items()}
    page = text.replace("0.9", "today")
    project.write({"docs/guide.md": page, "versioned_docs/version-1.0/guide.md": page})
    remote = Remote(project.configure(upgrade_published=True))
    remote.commit_to_branch(published)
    project.run("publish", "--push")
    with static_host(remote.clone("served", "-b", "gh-pages").root) as url:
        for name in themes:
            visit(reader, f"{url}{name}/guide/")
            expect(reader.locator(".ds-notice")).to_contain_text(f"{name}, an older release")
            expect(reader.locator(".md-version:visible, #version-selector:visible")).to_have_count(0)
            expect(reader.locator(".ds-mark")).to_have_count(0 if name == "0.7" else 1)
            reader.select_option(".ds-line select", "1.0")
            expect(reader.locator(".ds-comparison del")).to_have_text(name)
            row(reader, "1.0").click()
            arrive(reader, re.compile("/latest/guide/"))


def test_seventy_versions(project, reader):
    files = {f"versioned_docs/version-1.{n}/café menu.md": f"# Menu\n\nDish {n // 10}\n" for n in range(69)}
    project.write(files | {"docs/café menu.md": "# Menu\n"})
    project.configure({"use_directory_urls": False}, versions={"1.31": {"hidden": True}}).run("build")
    with static_host(project.site) as url:
        asked = []
        reader.on("request", lambda request: asked.append(request.url))
        visit(reader, url + "1.34/café menu.html")
        expect(reader.locator(".ds-line")).to_contain_text("Last changed in 1.30")
        expect(row(reader, "1.34")).to_be_in_viewport()
        expect(reader.locator(".ds-versions a")).to_have_count(69)
        assert len([each for each in asked if "_history" in each]) == 2
        expect(reader.locator(".ds-versions input")).to_be_focused()
        reader.keyboard.press("Enter")
        reader.keyboard.type("1.5x")
        expect(reader.get_by_text("No version matches.")).to_be_visible()
        reader.keyboard.press("Enter")
        reader.keyboard.press("Backspace")
        expect(reader.locator(".ds-versions a:visible")).to_have_count(11)
        reader.keyboard.press("Tab")
        expect(row(reader, "1.59")).to_be_focused()
        reader.keyboard.press("Shift+Tab")
        reader.keyboard.press("Enter")
        arrive(reader, re.compile(r"/1\.5/caf%C3%A9%20menu\.html$"))


def test_instant_navigation_and_the_users_own_templates(project, reader):
    main = (
        '{% extends "base.html" %}{% block outdated %}Our own warning{% endblock %}'
        '{% block extrahead %}<meta property="og:title" content="Ours">{% endblock %}'
    )
    project.write(reading.sources() | {"theme/main.html": main, "theme/404.html": "Our own 404"})
    theme = {"name": "material", "custom_dir": "theme", "features": ["navigation.instant"]}
    with static_host(project.site, reading.BASE) as url:
        config = {"site_url": url, "theme": theme, "extra": {"version": {"provider": "mike"}}}
        reading.configure(project, config=config).run("build")
        assert project.read("site/404.html") == "Our own 404"
        assert len(project.page("docs/1.1").css("meta[property='og:title']")) == 1
        visit(reader, url + "docs/1.1/guide/queues/")
        reader.evaluate("window.stayed = true")
        reader.click(".md-nav--primary a:has-text('Retries')")
        expect(reader.locator(".ds-line")).to_contain_text("Added in 1.1")
        assert reader.evaluate("window.stayed")
        expect(reader.get_by_text("Our own warning")).to_be_visible()
        expect(reader.locator(".ds-notice, .md-version")).to_have_count(0)
        row(reader, "2.0").click()
        arrive(reader, url + "docs/latest/guide/retries/")


def test_a_translation_keeps_page_and_version_and_has_its_own_words(project, reader):
    project.write(reading.sources())
    reading.configure(project, "docusaurus", languages={"en": "English", "zh": "中文"}).run("build")
    with static_host(project.site, reading.BASE) as url:
        visit(reader, url + "docs/latest/ref/states/#limits")
        reader.click(".ds-languages summary")
        reader.click(".ds-languages a[hreflang=zh]")
        arrive(reader, url + "zh/docs/latest/ref/states/#limits")
        expect(row(reader, "1.1")).to_contain_text("有差异")
        assert project.page("zh/docs/1.1").css_first("a[hreflang=en]").attrs["href"] == "../../../docs/1.1/"
        visit(reader, url + "zh/docs/latest/guide/cron/")
        expect(reader.locator(".ds-chips a").first).to_have_attribute("href", url + "zh/docs/1.1/guide/cron/")
