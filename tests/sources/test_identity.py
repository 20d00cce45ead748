"""Which pages are the same page in different versions."""

from docstrata.core.cache import open_cache
from docstrata.core.settings import load_settings
from docstrata.dialects.catalog import read_catalog

LICENCE = "<!--\n" + "".join(f"Licence line {n}\n" for n in range(20)) + "-->\n"


def text(topic, lines=range(10), front=""):
    return front + LICENCE + "".join(f"About {topic}, part {n}.\n" for n in lines)


def paths_of(project, versions, version, path):
    others = {f"other-{n}.md": text(n) for n in range(4)}
    for name, pages in versions.items():
        folder = "docs" if name == "next" else f"versioned_docs/version-{name}"
        project.write({f"{folder}/{file}": content for file, content in (others | pages).items()})
    settings = load_settings(project.configure(dialect="docusaurus").root / "mkdocs.yml")
    with open_cache(settings.root, keep=False) as cache:
        copies = read_catalog(settings, cache).copies(version, path)
    return {name: [page.source.path for page in pages] for name, pages in copies.items()}


def test_a_path_is_one_page_even_across_a_gap(project):
    versions = {"1": {"a.md": text("x")}, "2": {}, "next": {"a.md": text("y")}}
    assert paths_of(project, versions, "1", "a.md") == {"next": ["a.md"], "1": ["a.md"]}


def test_a_renamed_file_is_known_by_its_folder_and_id(project):
    front = "---\nid: setup\n---\n"
    versions = {"1": {"g/a.md": text("x", front=front)}, "next": {"g/b.mdx": text("y", front=front)}}
    assert paths_of(project, versions, "1", "g/a.md") == {"next": ["g/b.mdx"], "1": ["g/a.md"]}


def test_a_moved_and_edited_page_is_known_by_its_content(project):
    versions = {"1": {"a/x.md": text("x")}, "next": {"b/y.md": text("x", range(3, 12)), "b/z.md": text("z")}}
    assert paths_of(project, versions, "1", "a/x.md") == {"next": ["b/y.md"], "1": ["a/x.md"]}


def test_a_shared_licence_header_does_not_make_two_pages_one(project):
    versions = {"1": {"a/x.md": text("x", [1])}, "next": {"b/x.md": text("y", [1])}}
    assert paths_of(project, versions, "1", "a/x.md") == {"1": ["a/x.md"]}


def test_a_version_may_hold_two_copies(project):
    old, new = {"design/x.md": text("x")}, {"archive/x.md": text("x", range(11))}
    found = paths_of(project, {"1": old, "2": old | new, "next": new}, "1", "design/x.md")
    assert found == {"next": ["archive/x.md"], "2": ["archive/x.md", "design/x.md"], "1": ["design/x.md"]}


def test_a_dropped_page_is_not_taken_for_a_sibling_that_was_always_there(project):
    linux = {"linux/install.md": text("x", range(11))}
    versions = {"1": {"mac/install.md": text("x")} | linux, "next": linux}
    assert paths_of(project, versions, "1", "mac/install.md") == {"1": ["mac/install.md"]}
