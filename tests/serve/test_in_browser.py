"""A contributor's session under `docstrata serve`, in Chromium."""

from playwright.sync_api import expect

LONG = "# Long\n\n" + "".join(f"Paragraph {number}.\n\n" for number in range(200))
BROKEN = "---\nid: long\ntitle: <img src=x>: [\n---\n"


def test_edit_break_mend_add_and_delete_a_page(project, serve, tab):
    project.configure({"site_url": "https://example.org/base/"}, dialect="docusaurus")
    project.write(
        {"docs/index.md": "# Home\n", "docs/long.md": LONG, "versioned_docs/version-1.0/long.md": LONG}
    )
    project.write({"versioned_docs/version-0.9/index.md": "# Home\n"})
    served = serve(project)
    article, errors, sidebar = (
        tab.locator(s) for s in ("article", "#docstrata-errors", ".md-sidebar--primary")
    )
    tab.goto(served.url + "next/long/")
    expect(article).to_contain_text("not released yet")
    expect(article).to_contain_text("Added in")
    tab.evaluate("scrollTo(0, 3000)")

    project.write({"docs/long.md": LONG + "An edit.\n"})
    expect(article).to_contain_text("An edit.")
    expect(article).to_contain_text("Added in")
    tab.wait_for_function("scrollY === 3000")

    tab.mouse.wheel(0, -1000)
    tab.wait_for_function("scrollY === 2000")

    project.write({"docs/long.md": BROKEN + LONG})
    expect(errors).to_contain_text("docs/long.md:3")
    expect(errors.locator("mark")).to_contain_text("title: <img src=x>: [")
    served.prints("docs/long.md:3")

    project.write({"docs/long.md": LONG + "Mended.\n"})
    expect(article).to_contain_text("Mended.")
    expect(errors).to_have_count(0)
    tab.wait_for_function("scrollY === 2000")

    project.write({"docs/added.md": "# Added page\n\nimport A from './_none.mdx';\n\n<A/>\n"})
    expect(errors).to_contain_text("docs/added.md:3")
    expect(article).to_contain_text("Mended.")
    project.write({"docs/added.md": "# Added page\n\nA rare zebra.\n"})
    expect(errors).to_have_count(0)
    sidebar.get_by_role("link", name="Added page").click()
    expect(article).to_contain_text("A rare zebra.")

    project.write({"docs/added.md": None})
    expect(tab.locator("body")).not_to_contain_text("A rare zebra.")
    assert tab.request.get(tab.url).status == 404
    assert tab.outside == []


def test_search_and_the_selector_work(project, serve, tab):
    project.configure({"site_url": "https://example.org/base/"}, prefix="docs")
    for folder, word in (("docs", "zebra"), ("versioned_docs/version-1.0", "giraffe")):
        project.write({f"{folder}/index.md": "# Home\n", f"{folder}/animals.md": f"# Animals\n\nA {word}.\n"})
    tab.goto(serve(project).url + "docs/animals/")
    expect(tab.locator("article")).to_contain_text("giraffe")
    tab.goto(tab.url.replace("latest", "next") + "?q=zebra")
    expect(tab.locator(".md-search-result__list")).to_contain_text("Animals")
    tab.goto(tab.url.partition("?")[0])
    tab.locator("header summary").first.click()
    tab.locator("header").get_by_role("link", name="1.0").click()
    expect(tab.locator("article")).to_contain_text("giraffe")
    assert tab.errors == []
