"""Search across versions that only the published branch has."""

from playwright.sync_api import expect

from support.browser import static_host
from support.publishing import Remote, run_tool
from support.reading import visit
from support.searching import search


def test_a_version_that_mike_published_is_offered_and_an_edit_leaves_the_headings(project, reader):
    config = "site_name: Example\ntheme: {name: material}\n"
    project.write({"mkdocs.yml": config, "docs/index.md": "# Home\n\n## The `zodiac` & its signs\n"})
    remote = Remote(project)
    run_tool(project, "mike", "deploy", "--push", "1.0")
    project.configure(pages="pages").write({"docs/index.md": "# Home\n", "pages/about.md": "# About\n"})
    project.write({"versioned_docs/version-2.0/index.md": "# Home\n"}).commit()
    project.run("publish", "--push")
    project.write({"versioned_docs/version-2.0/index.md": "# Home\n\nA wombat.\n"}).commit()
    project.run("publish", "--push")
    for_search = {path for path in remote.changed() if "search" in path or "headings" in path}
    assert for_search == {f"{folder}search/search_index.json" for folder in ("", "2.0/", "latest/")}

    with static_host(remote.clone("published", "--branch", remote.branch).root) as url:
        visit(reader, url + "2.0/")
        assert search(reader, "zodiac & its") == []
        line = reader.locator(".ds-elsewhere")
        expect(line).to_have_text("“zodiac & its” is in 1.0")
        expect(line).to_have_attribute("href", url + "1.0/#the-zodiac-its-signs")
