"""The dialect's markup through `docstrata build`, and in a browser."""

from support.browser import static_host

PAGE = """
import Steps from './_steps.mdx';
import shot from '@site/docs/shot.svg';

# Start

<Card to="./other.md">Go <img src={shot} /></Card>

<Steps />

<Steps />

<ThemedImage className="themed" sources={{light: shot, dark: shot}} />
"""
STEPS = """
<Tabs groupId="os">
  <TabItem value="linux">apt</TabItem>
  <TabItem value="mac">brew <Odd /></TabItem>
</Tabs>
"""


def test_templates_images_and_linked_tabs(project, tab):
    project.configure(dialect="docusaurus", components="components").write(
        {
            "components/Card.html": '<a class="card" href="{{ to }}">{{ children }}</a>',
            "docs/start.mdx": PAGE,
            "docs/_steps.mdx": STEPS,
            "docs/other.md": "# Other\n",
            "docs/shot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        }
    )
    [finding] = project.findings("build", code=0)
    assert (finding["file"], finding["line"], finding["rule"]) == ("docs/_steps.mdx", 3, "jsx")

    with static_host(project.site) as site:
        tab.goto(f"{site}next/start/")
        assert tab.locator(".card img").evaluate("image => image.naturalWidth") == 9
        assert tab.locator(".themed:visible").count() == 1
        tab.locator(".tabbed-labels label", has_text="mac").first.click()
        tab.locator(".tabbed-set").nth(1).get_by_text("brew").wait_for()
        assert tab.locator(".tabbed-block:visible").all_inner_texts() == ["brew", "brew"]
        tab.click(".card")
        tab.wait_for_url(f"{site}next/other/")
