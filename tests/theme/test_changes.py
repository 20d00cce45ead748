"""A page's history, the comparison, and the "what changed" pages."""

import random

from playwright.sync_api import expect

from support import reading
from support.browser import static_host
from support.reading import MARKUP, PHONE, TITLE, arrive, row, visit


def marked(tab, selector):
    return "".join(tab.locator(f".ds-comparison {selector}").all_text_contents())


def test_from_the_line_to_a_comparison_and_back(every_site, reader):
    visit(reader, every_site.docs + "next/guide/queues/")
    expect(reader.locator(".ds-line")).not_to_contain_text("Added in")
    reader.click("text=Last changed in 2.0")
    expect(reader.locator(".ds-comparison-bar")).to_contain_text("From 1.1 to next")
    assert (marked(reader, "p del"), marked(reader, "p ins")) == ("longestdesign", "fairestref")
    assert (marked(reader, "td del"), marked(reader, "td ins")) == ("10", "50shareweight")
    assert (marked(reader, "pre del"), marked(reader, "pre ins")) == ("5", "20")
    assert reader.url.endswith("?compare=1.1")
    reader.get_by_label("Next change").press("Enter")
    expect(reader.locator(".ds-current")).to_contain_text("A job waits")
    reader.get_by_label("Close", exact=True).last.press("Enter")
    expect(reader.locator("article")).not_to_contain_text("longest")
    expect(reader.locator(".ds-line select")).to_be_focused()
    assert "?" not in reader.url


def test_a_newer_version_is_compared_forwards_and_markup_stays_text(site, reader):
    reader.set_viewport_size(PHONE)
    visit(reader, site.docs + "1.0/guide/a-start/")
    reader.select_option(".ds-line select", "2.0")
    expect(reader.locator(".ds-comparison-bar")).to_contain_text(f"same in 1.0 {MARKUP} and 2.0")
    reader.select_option(".ds-line select", "next")
    expect(reader.locator(".ds-comparison ins")).to_have_text("<img src=x onerror=alert(1)>")
    visit(reader, site.docs + "1.1/guide/cron/?compare=2.0")
    expect(reader.locator("article")).to_contain_text("This page is not in 2.0")
    expect(reader.locator("article")).to_contain_text("Old schedules")


def test_a_click_with_a_key_held_opens_the_comparison_in_a_new_tab(site, reader):
    visit(reader, site.docs + "next/guide/queues/")
    with reader.context.expect_page() as opened:
        reader.click("text=Last changed in 2.0", modifiers=["ControlOrMeta"])
    expect(opened.value.locator(".ds-comparison-bar")).to_contain_text("From 1.1 to next")
    assert "?" not in reader.url


def test_the_comparisons_bar_stays_below_sticky_tabs(project, reader):
    theme = {"name": "material", "features": ["navigation.tabs", "navigation.tabs.sticky"]}
    reading.configure(project.write(reading.sources()), config={"theme": theme}).run("build")
    with static_host(project.site, reading.BASE) as url:
        visit(reader, url + "docs/2.0/ref/states/?compare=1.1")
        reader.get_by_label("Next change").click()
        expect(reader.locator(".ds-current")).to_be_in_viewport()
        header, bar = (reader.locator(name).bounding_box() for name in (".md-header", ".ds-comparison-bar"))
        assert 0 <= bar["y"] - header["y"] - header["height"] < 10


def test_a_page_differs_where_only_its_state_machine_does(site, reader):
    visit(reader, site.docs + "2.0/ref/machine/?compare=1.1")
    expect(reader.locator("tr.ds-added")).to_contain_text("Retrying")
    expect(row(reader, "1.1")).to_contain_text("differs")


def test_what_changed(every_site, reader):
    visit(reader, every_site.docs + "latest/guide/queues/")
    reader.click(".ds-line >> text=What changed in 2.0")
    arrive(reader, every_site.docs + "latest/_changes/")
    expect(reader.locator("#moved-pages + ul")).to_have_text("States /design/states/ → /ref/states/")
    expect(reader.locator("#removed-pages + ul a")).to_have_text(["Cron", TITLE])
    expect(reader.locator("#changed-pages + ul a:first-child")).to_have_text(["Queues", "Machine", "States"])
    expect(reader.locator("#state-machines + ul")).to_contain_text("New states: Retrying")
    reader.locator("text=Show changes").last.click()
    expect(reader.locator(".ds-comparison h2 ins")).to_have_text("jobs")
    assert every_site.project.page("docs/1.1/_changes").css_first("#new-pages + ul a").text() == "Retries"


def random_article(rng, changes):
    """The same `rng` gives the same article, but for what `changes` drops."""

    def some(make, most):
        return "".join(
            part for part in [make() for _ in range(rng.randint(1, most))] if changes.random() > 0.15
        )

    def word():
        text = rng.choice(["job", "queue", "a", "队列", "😀", "&lt;b&gt;", "x.y", "1", "<img src=data:,a>"])
        return rng.choice(["{} ", "{} ", "{}", "<em>{}</em> ", "<code>{}</code>", "{}\n"]).format(text)

    def block(depth):
        cells = lambda: f"<tr>{some(lambda: f'<td>{some(word, 3)}</td>', 3)}</tr>"  # noqa: E731
        item = lambda: f"<li>{some(word, 4)}{block(depth + 1) if depth < 2 else ''}</li>"  # noqa: E731
        tag = rng.choice(["p", "p", "h2", "pre", "table", "ul"])
        return f"<{tag}>{some({'table': cells, 'ul': item}.get(tag, word), 3 if tag == 'ul' else 9)}</{tag}>"

    return some(lambda: block(0), 8)


def test_without_its_marks_a_comparison_is_either_page(site, tab):
    visit(tab, site.url)
    pairs = [
        [random_article(random.Random(n), random.Random(n * 2 + side)) for side in (0, 1)] for n in range(300)
    ]
    pairs.append([f"<p>{' '.join(f'{side}{n}' for n in range(9000))}</p>" for side in "ab"])
    pairs.append([f"<ul>{''.join(f'<li>item {side}{n}</li>' for n in range(3000))}</ul>" for side in "ab"])
    wrong = tab.evaluate(
        """async pairs => {
          const start = document.querySelector("script[src$='start.js']").src;
          const {markDifferences} = await import(new URL("diff.js", start));
          const {contentOf} = await import(new URL("diff-words.js", start));
          const divWith = innerHTML => Object.assign(document.createElement("div"), {innerHTML});
          const read = node => contentOf(node).text.replace(/\\s/g, "");
          return pairs.filter(pair => {
            const [old, now] = pair.map(divWith);
            const wanted = {ins: read(old), del: read(now)};
            markDifferences(old, now);
            return ["ins", "del"].some(tag => {
              const copy = now.cloneNode(true);
              copy.querySelectorAll(tag).forEach(mark => mark.remove());
              return read(copy) !== wanted[tag];
            });
          }).sort((a, b) => a.join().length - b.join().length).slice(0, 1);
        }""",
        pairs,
    )
    assert wrong == []
