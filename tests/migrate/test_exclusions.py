"""What Docusaurus does not publish is not published after `migrate` either."""

import pytest

from docstrata.core.cache import open_cache
from docstrata.core.edits import write_changes
from docstrata.core.settings import load_settings
from docstrata.dialects.catalog import read_catalog
from docstrata.migrate.docusaurus import migrate_docusaurus

DOCS = ["a.md", "a.test.md", "wip.md", "v2/b.mdx", "guide/internal.md", "guide/[id].md"]
OTHERS = ["blog/post.md", "src/pages/about.md", "src/pages/blog/plan.md"]


def published(project, options, rest=""):
    """The pages that a build would have, and whether `migrate` reported an error."""
    config = f"module.exports = {{title: 'A', {rest} presets: [['classic', {{{options}}}]]}};"
    pages = dict.fromkeys([*(f"docs/{name}" for name in DOCS), *OTHERS], "# Page\n")
    project.write({"docusaurus.config.js": config, **pages})
    migration = migrate_docusaurus(project.root / "docusaurus.config.js", project.root / "mkdocs.yml")
    write_changes(migration.changes)
    with open_cache(project.root, keep=False) as cache:
        catalog = read_catalog(load_settings(project.root / "mkdocs.yml"), cache)
    names = {page.source.name for edition in catalog.all_editions for page in edition.pages.values()}
    return {name.removeprefix("docs/") for name in names}, any(
        f.severity == "error" for f in migration.findings
    )


@pytest.mark.parametrize(
    ("options", "hidden"),
    [
        ("exclude: ['**/@(internal|wip).md']", ["wip.md", "guide/internal.md"]),
        ("exclude: ['**/*.test.{md,js}', '{x,{wip,y}}.md']", ["a.test.md", "wip.md"]),
        ("exclude: ['v{1..3}', 'guide/[id].md']", ["v2/b.mdx", "guide/[id].md"]),
        ("exclude: ['**.mdx', '!./a?(.test).md']", ["v2/b.mdx", "a.md", "a.test.md"]),
        ("include: ['**/*.md', '!guide']", ["v2/b.mdx", "guide/internal.md", "guide/[id].md"]),
        ("include: ['guide', 'a.md']", ["a.test.md", "wip.md", "v2/b.mdx"]),
        ("include: []", DOCS),
    ],
)
def test_exact_translations(project, options, hidden):
    pages, failed = published(project, f"docs: {{{options}}}")
    assert (set(DOCS) - pages, failed) == (set(hidden), False)


@pytest.mark.parametrize(
    ("options", "rest", "secret"),
    [
        ("docs: {exclude: ['!(a).md']}", "", "wip.md"),
        ("docs: {exclude: ['+(w|i|p).md']}", "", "wip.md"),
        ("docs: {include: ['!(wip).md']}", "", "wip.md"),
        ("docs: {exclude: process.env.CI ? ['wip.md'] : []}", "", "wip.md"),
        ("docs: {exclude: ['a.md', ...secrets()]}", "", "wip.md"),
        ("docs: {...require('shared')}", "", "wip.md"),
        ("docs: {onlyIncludeVersions: released()}", "", "wip.md"),
        ("docs: {}", "markdown: {parseFrontMatter: (file) => ({draft: isInternal(file)})},", "wip.md"),
        ("blog: process.env.BLOG ? {} : false", "", "blog/post.md"),
        ("blog: {processBlogPosts: ({blogPosts}) => blogPosts.slice(1)}", "", "blog/post.md"),
    ],
)
def test_a_page_in_doubt_is_held_back_with_an_error(project, options, rest, secret):
    pages, failed = published(project, options, rest)
    assert failed
    assert secret not in pages


def test_a_plugin_that_is_off_and_patterns_that_belong_to_another(project):
    pages, _ = published(project, "docs: false, pages: {exclude: ['**/plan.md']}")
    assert pages & {*DOCS, *OTHERS} == {"blog/post.md", "src/pages/about.md"}


def test_the_error_ends_once_the_exclusion_is_written_by_hand(project):
    options = "docs: {exclude: secrets()}"
    assert published(project, options)[1]
    project.write({"mkdocs.yml": project.read("mkdocs.yml").replace("/**", "/wip.md")})
    pages, failed = published(project, options)
    assert (set(DOCS) - pages, failed) == ({"wip.md"}, False)
