"""Sections in the browser: switching, marks, comparisons and the upgrade page."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support import sections
from support.browser import static_host
from support.project import Project
from support.reading import MARKUP, arrive, row, serious_violations, visit

STATUS = {"1.0": {"status": "ended"}, "1.2": {"status": "supported", "until": "2031-06-30"}}


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    """The site without instant navigation, and with it. That needs the URL at which it is served."""
    projects = [Project(tmp_path_factory.mktemp("sections")) for _ in range(2)]
    with static_host(projects[0].site) as plain, static_host(projects[1].site) as instant:
        for project, url, features in zip(
            projects, (plain, instant), ([], ["navigation.instant"]), strict=True
        ):
            config = {"site_url": url, "theme": {"name": "material", "features": features}}
            sections.write(project, config, versions=STATUS).run("build")
        yield SimpleNamespace(plain=plain, instant=instant, project=projects[0])


@pytest.fixture(params=["plain", "instant"])
def url(hosts, request):
    return getattr(hosts, request.param)


def top(locator):
    return locator.bounding_box()["y"]


def test_a_switch_keeps_the_section_or_says_that_it_is_missing(hosts, reader):
    url = hosts.instant

    def switch(start, version, end):
        visit(reader, url + start)
        row(reader, version).click()
        arrive(reader, url + end)

    switch("1.1/api/#success-response_1", "1.0", "1.0/api/#success-response")
    switch("1.1/api/#usertracker", "2.0", "latest/api/#one-of-them")
    switch("1.1/api/#success-response_4", "2.0", "latest/cluster/#success-response")
    switch("2.0/cluster/#metrics", "1.0", "1.0/api/#metrics")
    expect(reader.locator(".ds-notice--moved")).to_have_count(0)
    switch("1.1/api/#success-response", "1.0", "1.0/api/")
    expect(reader.locator(".ds-notice--moved")).to_contain_text(
        "no section “Batch events › Success response”"
    )
    switch("2.0/settings/#serviceplaceholderuser", "1.2", "1.2/settings/#service")
    expect(reader.locator("#service + .ds-notice")).to_be_in_viewport()
    reader.click("text=Back to 2.0")
    arrive(reader, url + "latest/settings/#serviceplaceholderuser")


def marks(tab):
    script = "marks => marks.map(mark => mark.parentElement.textContent.replace('¶', ''))"
    return tab.locator(".ds-mark").evaluate_all(script)


def test_marks_also_for_a_reader_who_enters_by_an_unversioned_page(url, reader):
    visit(reader, url)
    reader.click("text=The settings")
    expect(reader.locator(".ds-mark").first).to_be_visible()
    assert marks(reader) == [
        *("pool.sizeSince 1.1", "GangSince 1.2", "service.placeholderUserNew in 2.0"),
        *("QuotasSince 1.1", "Soft quotasNew in 2.0"),
    ]
    expect(row(reader, "1.2")).to_contain_text("differs")
    reader.keyboard.press("Escape")
    reader.click("#soft-quotas .ds-mark")
    arrive(reader, url + "latest/settings/?compare=1.2#soft-quotas")
    expect(reader.locator("#soft-quotas.ds-added")).to_be_in_viewport()

    visit(reader, url + "1.0/settings/")
    assert marks(reader) == ["legacy.modeRemoved in 2.0", "service.placeholderNameRemoved in 2.0"]
    reader.click("h3 .ds-mark")
    arrive(reader, url + "1.2/settings/?compare=2.0#serviceplaceholdername")
    expect(reader.locator("#serviceplaceholdername.ds-removed")).to_be_in_viewport()
    visit(reader, url + "next/api/")
    assert marks(reader) == ["Batch eventsSince 1.1", "Event streamSince 2.0"]


def test_a_comparison_keeps_the_readers_place(url, reader):
    visit(reader, url + "2.0/settings/?compare=1.0#limits")
    bar, limits = reader.locator(".ds-comparison-bar"), reader.locator("#limits")
    assert 0 <= top(limits) - top(bar) - bar.bounding_box()["height"] < 80
    for key, text in (("Next", "At most"), ("Next", "Quotas"), ("Previous", "At most")):
        reader.get_by_label(f"{key} change").click()
        expect(reader.locator(".ds-current")).to_contain_text(text)
        expect(reader.locator(".ds-current ins").first).to_be_in_viewport()
    before = top(limits)
    bar.get_by_label("Close").click()
    expect(bar).to_have_count(0)
    assert abs(top(limits) - before) < 2

    contents = reader.locator(".md-sidebar--secondary")
    contents.get_by_text("Terms").click()
    expect(reader).to_have_url(url + "2.0/settings/#terms")
    reader.select_option(".ds-line select", "1.1")
    expect(bar).to_contain_text("From 1.1 to 2.0")
    contents.get_by_text("Limits").click()
    expect(reader).to_have_url(url + "2.0/settings/?compare=1.1#limits")
    expect(limits).to_be_in_viewport()
    assert top(limits) >= top(bar) + bar.bounding_box()["height"]


def test_a_section_is_compared_only_with_itself(hosts, reader):
    visit(reader, hosts.plain + "2.0/api/?compare=1.2")
    expect(reader.locator("p.ds-added", has_text="URL")).to_have_text("URL: /v1/stream")
    expect(reader.locator("p.ds-removed", has_text="URL")).to_have_text("URL: /v1/dump")
    visit(reader, hosts.plain + "2.0/api/?compare=0.3")
    expect(reader.locator(".ds-comparison-bar")).to_contain_text("This site has no version 0.3.")
    expect(reader.locator("#health")).to_be_visible()


def test_the_upgrade_page(url, reader):
    visit(reader, url + "1.1/api/")
    reader.click("text=See what an upgrade changes")
    arrive(reader, url + "latest/_changes/?from=1.1&to=2.0")
    expect(reader.locator(".ds-upgrade h2")).to_have_text(["Removed", "Changed", "New", "State machines"])
    expect(reader.locator(".ds-upgrade")).to_contain_text("new Transition Running → Failed (fail)")
    reader.click("summary:has-text('Limits')")
    expect(reader.locator("details[open] :is(del, ins)")).to_have_text(["10", "50"])
    reader.click("summary:has-text('Periodic dump')")
    expect(reader.locator("details[open] h3.ds-removed")).to_have_text(["Success response", "Error response"])

    reader.get_by_label("Filter by page or section").click()
    reader.keyboard.type("sett legacy")
    expect(reader.locator(".ds-upgrade summary:visible")).to_have_text(["legacy.mode"])
    reader.reload()
    expect(reader.locator(".ds-upgrade summary:visible")).to_have_text(["legacy.mode"])
    reader.get_by_label("Filter by page or section").press_sequentially("zzz")
    expect(reader.get_by_text("Nothing matches.")).to_be_visible()

    visit(reader, url + "2.0/_changes/")
    reader.get_by_label("Upgrade from").select_option("next")
    expect(reader.locator("h1:visible")).to_have_text("From 2.0 to next")
    expect(reader.locator(".ds-upgrade summary")).to_have_text([f"{MARKUP} flag"])
    visit(reader, url + "2.0/_changes/?from=0.3")
    expect(reader.locator(".ds-upgrade")).to_have_text("This site has no version 0.3.")


def test_the_upgrade_page_lists_what_the_command_does(hosts, reader):
    notes = hosts.project.run("diff", "1.0", "2.0", "--format", "markdown").stdout
    visit(reader, hosts.plain + "2.0/_changes/?from=1.0")
    script = """nodes => nodes.map(node => {
      node.querySelector("small")?.remove();
      return node.textContent.trim();
    })"""
    assert serious_violations(reader) == []
    shown = reader.locator(".ds-upgrade :is(h3 > a, summary)").evaluate_all(script)
    assert [text for text in shown if text != "The whole page"] == re.findall(r"- \[(.*?)\]", notes)


def test_support_status(hosts, reader):
    reader.clock.set_fixed_time("2031-06-30T12:00")
    visit(reader, hosts.plain + "1.2/settings/")
    expect(reader.locator(".ds-notice--supported")).to_contain_text("1.2 is supported until June 30, 2031.")
    reader.click(".ds-versions summary")
    expect(reader.locator(".ds-group__label, .ds-row__title")).to_have_text(
        ["Unreleased", "next", "Supported", "2.0", "1.2", "Other releases", "1.1", "End of life", "1.0"]
    )
    assert serious_violations(reader) == []
    reader.clock.set_fixed_time("2031-07-01T12:00")
    reader.reload()
    expect(reader.locator(".ds-notice--ended")).to_contain_text("Support for 1.2 ended on June 30, 2031.")
    expect(reader.locator("[aria-label='End of life'] .ds-row__title")).to_have_text(["1.2", "1.0"])
    visit(reader, hosts.plain + "1.0/")
    expect(reader.locator(".ds-notice--ended")).to_contain_text("1.0 is no longer supported.")


def test_without_its_history_a_page_claims_nothing(hosts, tab):
    tab.route("**/_history/*", lambda route: route.fulfill(status=503))
    visit(tab, hosts.plain + "1.1/settings/")
    expect(row(tab, "1.0")).to_have_text("1.0")
    expect(tab.locator(".ds-notice")).not_to_contain_text("does not have")
    row(tab, "1.0").click()
    arrive(tab, hosts.plain + "1.0/settings/")


def test_the_404_page_knows_unversioned_pages_folders_and_versions(hosts, reader):
    help = reader.locator(".ds-missing__help")
    visit(reader, hosts.plain + "community/download.html")
    expect(help.locator("li a").first).to_have_attribute("href", hosts.plain + "community/downloads/")
    visit(reader, hosts.plain + "1.1/guide/")
    expect(help.locator("li a")).to_have_text(["Cron", "Start"])
    visit(reader, hosts.plain + "1.1.4/guide/cron/")
    expect(help).to_contain_text("This site has no version 1.1.4.In 1.1, it is here: Cron")
