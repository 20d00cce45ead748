"""A large machine in the browser, with a mouse, a keyboard and a phone."""

import base64
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from support.browser import static_host
from support.project import Project

CORNER = """async (png) => {
    const image = new Image();
    image.src = "data:image/png;base64," + png;
    await image.decode();
    const context = new OffscreenCanvas(4, 4).getContext("2d");
    context.drawImage(image, 0, 8 - image.height);
    return context.getImageData(3, 3, 1, 1).data[0];
}"""
LABEL_PIXELS = "text => text.getAttribute('font-size') * text.getScreenCTM().a"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    states = [f"State{n}" for n in range(10)]
    rows = [[a, f"MoveOnFrom{a}", b] for a, b in pairwise(states)]
    rows += [[state, *end] for state in states for end in (("Complete", "Done"), ("Fail", "Failed"))]
    rows += [["State0", f"Branch{n}", f"ARatherLongName{n}"] for n in range(8)]
    project = Project(tmp_path_factory.mktemp("viewer")).configure()
    project.write(
        {f"{docs}/index.md": "![Jobs](diagram:job)" for docs in ("docs", "versioned_docs/version-1.0")}
    )
    project.write({"diagrams/job.yml": "file: job.json"})
    for version, table in (("next", rows), ("1.0", rows[1:])):
        project.write({f"diagrams/job/{version}.yml": {"initial": "State0", "transitions": table}})
    project.run("build")
    with static_host(project.site) as url:
        yield url + "next/"


def visible_events(page):
    labels = page.locator(".diagram-viewer").first.locator(".arrow text:visible").all_text_contents()
    return sorted(label.strip() for label in labels)


def is_light(tab, picture):
    return tab.evaluate(CORNER, base64.b64encode(picture.screenshot()).decode()) > 128


def test_a_state_shows_only_its_own_transitions(tab, url):
    tab.goto(url)
    tab.get_by_role("button", name="Fit").click()
    tab.get_by_text("Transitions (37)").click()
    rows, state = tab.locator(".diagram-facts tbody tr:visible"), tab.get_by_role("button", name="State3")
    state.hover()
    assert visible_events(tab) == ["Complete", "Fail", "MoveOnFromState2", "MoveOnFromState3"]
    expect(rows).to_have_count(4)
    expect(tab.get_by_role("status").filter(has_text="State3: 4/37 transitions")).to_be_visible()
    tab.mouse.move(0, 0)
    expect(rows).to_have_count(37)

    state.click()
    tab.mouse.move(0, 0)
    expect(rows).to_have_count(4)
    tab.get_by_role("button", name="Show all").click()
    expect(rows).to_have_count(37)

    while not tab.locator(".state:focus").count():
        tab.keyboard.press("Tab")
    expect(rows).to_have_count(11)
    tab.keyboard.press("Escape")
    expect(rows).to_have_count(37)
    assert tab.errors == []


def test_the_picture_zooms_pans_and_follows_the_scheme(tab, url):
    tab.emulate_media(color_scheme="dark")
    tab.goto(url)
    viewport, picture = tab.locator(".diagram-viewport"), tab.locator(".diagram-viewport svg")
    width = picture.bounding_box()["width"]
    tab.get_by_role("button", name="Zoom in").click()
    assert picture.bounding_box()["width"] == pytest.approx(width * 1.4, abs=2)

    left = viewport.evaluate("box => box.scrollLeft")
    viewport.hover()
    tab.mouse.down()
    tab.mouse.move(viewport.bounding_box()["x"] + 20, 500, steps=3)
    tab.mouse.up()
    assert viewport.evaluate("box => box.scrollLeft") > left
    expect(tab.locator("[aria-pressed=true]")).to_have_count(0)

    tab.get_by_role("button", name="Fit").click()
    assert viewport.evaluate(
        "box => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight"
    )
    tab.evaluate("document.body.setAttribute('data-md-color-scheme', 'default')")
    assert is_light(tab, picture)
    tab.evaluate("document.body.setAttribute('data-md-color-scheme', 'slate')")
    assert not is_light(tab, picture)


def test_an_image_that_cannot_be_inlined_stays_and_follows_the_scheme(tab, url):
    tab.route(
        "**/*.svg",
        lambda route: route.abort() if route.request.resource_type == "fetch" else route.fallback(),
    )
    tab.emulate_media(color_scheme="dark")
    tab.goto(url, wait_until="networkidle")
    image = tab.locator(".diagram img").first
    tab.evaluate("document.body.setAttribute('data-md-color-scheme', 'default')")
    assert is_light(tab, image)
    tab.evaluate("document.body.setAttribute('data-md-color-scheme', 'slate')")
    assert not is_light(tab, image)


def test_on_a_phone_labels_can_be_read_and_fingers_pick_and_zoom(browser, url):
    with browser.new_context(
        viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True
    ) as context:
        phone = context.new_page()
        phone.goto(url)
        label = phone.locator(".arrow text").first
        assert label.evaluate(LABEL_PIXELS) > 11.5
        phone.get_by_role("button", name="State0").tap()
        expect(phone.locator(".diagram-facts tbody tr:visible")).to_have_count(11)

        touches = context.new_cdp_session(phone)
        y = phone.locator(".diagram-viewport").bounding_box()["y"] + 100
        for kind, spread in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
            points = [{"x": 180 - spread, "y": y}, {"x": 180 + spread, "y": y}]
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert label.evaluate(LABEL_PIXELS) == pytest.approx(24, abs=1)

        phone.get_by_text("Changes since 1.0").tap()
        changes = phone.locator("details .diagram-viewport svg").bounding_box()
        assert 0 <= changes["x"] < changes["x"] + changes["width"] <= 360
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360
