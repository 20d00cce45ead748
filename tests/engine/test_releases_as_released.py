"""A release keeps its own settings, includes and commit, inside today's theme."""

from support.publishing import Remote

STAMP = "def on_page_markdown(markdown, **_):\n    return markdown + '\\n\\n' + open('stamp.txt').read()\n"
HIDE = "def on_page_markdown(markdown, **_):\n    return markdown.replace('Quillon', '')\n"


def text_of(project, url):
    return project.page(url).css_first("article").text()


def test_settings_come_from_the_release_and_the_frame_from_today(project):
    then = {
        "markdown_extensions": ["admonition"],
        "extra_css": ["own.css", "both.css"],
        "copyright": "Footer of then",
        "theme": {"name": "material", "logo": "logo.svg"},
    }
    project.configure(then).write(
        {"docs/index.md": "# Home\n\n!!! note\n    Boxed\n", "docs/logo.svg": "old logo"}
    )
    project.write({"docs/own.css": "own", "docs/both.css": "then"}).run("version", "add", "1.0")
    project.configure(
        then | {"markdown_extensions": [], "extra_css": ["both.css"], "copyright": "Footer of today"}
    )
    project.write(
        {"docs/own.css": None, "docs/both.css": "a {background: url(dot.png)}", "docs/dot.png": b"dot"}
    )
    project.write({"docs/logo.svg": "new logo"}).run("build")

    page, folder = project.page("1.0"), project.site / "1.0"
    assert page.css_first(".admonition") and not project.page("next").css_first(".admonition")
    assert "Footer of today" in page.text() and (folder / "logo.svg").read_text() == "new logo"
    styles = [
        node.attrs["href"] for node in page.css("link[rel=stylesheet]") if "_shared" not in node.attrs["href"]
    ]
    assert [(folder / href).read_text() for href in styles] == ["own", "then", "a {background: url(dot.png)}"]
    assert (folder / "dot.png").read_bytes() == b"dot"


def test_a_tag_that_lacks_a_hook_or_names_a_missing_plugin_gets_the_line_to_add(project):
    project.write(
        {"mkdocs.yml": "site_name: S\nplugins: [search, long-gone]\n", "docs/index.md": "# Home\n\nQuillon"}
    )
    project.commit()
    project.git("tag", "v1")
    today, versions = {"hooks": ["hide.py"]}, {"1": {"ref": "v1"}}
    project.write({"hide.py": HIDE}).configure(today, versions=versions)
    assert "plugins_for_all: [hide.py]" in project.run("build", code=2).output

    project.configure(today, versions=versions, plugins_for_all=["hide.py"])
    output = project.run("build", code=1).output
    assert "v1:mkdocs.yml:2" in output and 'versions: {"1": {config: {plugins: [search]}}}' in output

    versions["1"]["config"] = {"plugins": ["search"]}
    project.configure(today, versions=versions, plugins_for_all=["hide.py"]).run("build")
    assert "Quillon" not in text_of(project, "1")


def test_a_shallow_clone_builds_a_release_whose_commit_a_squash_merge_lost(project):
    project.configure({"hooks": ["stamp.py"]}).write(
        {"stamp.py": STAMP, "stamp.txt": "Zero", "docs/index.md": "# Home"}
    )
    project.commit()
    project.git("checkout", "-qb", "release")
    project.write({"stamp.txt": "One"})
    assert "commit stamp.txt first" in project.run("version", "add", "1.0", code=1).output
    project.commit()
    project.run("version", "add", "1.0")
    project.commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--squash", "release")
    project.commit()
    project.git("branch", "-qD", "release")
    project.write({"stamp.txt": "Two"})
    clone = Remote(project).clone("shallow", "--depth=1")
    clone.run("build")
    assert "One" in text_of(clone, "1.0") and "Two" in text_of(clone, "next")


def test_releases_in_the_first_frozen_format_still_build(project):
    """They hold their navigation, their snippets and perhaps a commit, but no settings."""
    config = {"hooks": ["stamp.py"], "markdown_extensions": ["pymdownx.snippets"]}
    project.configure(config).write(
        {"stamp.py": STAMP, "stamp.txt": "Stamped then", "docs/index.md": "# Home"}
    )
    commit = project.commit()
    for name, facts in (("1.0", ""), ("1.1", f"commit: '{commit}'\n")):
        folder = f"versioned_docs/version-{name}"
        project.write(
            {f"{folder}/index.md": '# Home\n\n--8<-- "part.md"', f"{folder}/.frozen/part.md": "Frozen part"}
        )
        project.write({f"{folder}/.frozen/nav.yml": f"format: 1\n{facts}nav:\n- Old title: index.md\n"})
    project.write({"stamp.txt": "Stamped today", "part.md": "Today's part"}).run("build")
    for name, stamp in (("1.0", "Stamped today"), ("1.1", "Stamped then")):
        assert stamp in text_of(project, name) and "Frozen part" in text_of(project, name)
        assert "Old title" in project.page(name).css_first(".md-nav--primary").text()


def test_the_whole_project_as_docs_dir_and_pages_as_files(project):
    config = {"docs_dir": ".", "plugins": ["search", "same-dir"], "use_directory_urls": False}
    project.configure(config).write(
        {"README.md": "# Home\n\n![](art/a.png)", "art/a.png": b"then", ".gitignore": "site"}
    )
    project.write({"docs/guide.md": "# Guide\n\n[Home](../README.md)"}).commit()
    project.run("build")
    project.run("version", "add", "1.0")
    assert not (project.root / "versioned_docs/version-1.0/art").exists()
    project.write({"art/a.png": b"today", "docs/later.md": "# Later"}).run("build", "--strict")
    assert (project.site / "1.0/art/a.png").read_bytes() == b"then"
    assert (project.site / "1.0/docs/guide.html").is_file() and not (
        project.site / "1.0/docs/later.html"
    ).exists()
    assert not [*project.site.glob("*/versioned_docs"), *project.site.glob("*/site")]


def test_a_docusaurus_release_keeps_what_it_imports_from_outside_docs(project):
    page = "import Port from '@site/parts/_port.mdx';\nimport Near from '../parts/_near.mdx';\n\n# A\n\n<Port/>\n\n<Near/>\n"
    parts = {"parts/_port.mdx": "import Deep from './_deep.mdx';\n\nPort then.\n\n<Deep/>\n"}
    parts |= {"parts/_deep.mdx": "Deep then.\n", "parts/_near.mdx": "Near then.\n"}
    project.configure(dialect="docusaurus").write({"docs/a.mdx": page} | parts).run("version", "add", "1.0")
    project.write({path: text.replace("then", "today") for path, text in parts.items()}).run("build")
    assert text_of(project, "1.0/a").count("then") == 3 and text_of(project, "next/a").count("today") == 3


def test_a_work_tree_follows_a_frozen_snippet_leaves_out_clutter_and_serves_check(project):
    config = {"hooks": ["stamp.py"], "markdown_extensions": ["pymdownx.snippets"]}
    project.configure(config).write({"stamp.py": STAMP, "stamp.txt": "Stamped", ".gitignore": "site\n*.bak"})
    project.write({"docs/index.md": '# Home\n\n--8<-- "part.md"', "part.md": "A tpyo"}).commit()
    project.run("version", "add", "1.0")
    project.write({"docs/old.md": "# Old\n\n[Broken](gone.md)"}).commit()
    project.run("build")
    folder = "versioned_docs/version-1.0"
    project.write({f"{folder}/.frozen/files/part.md": "A typo", f"{folder}/notes.bak": "Private"}).run(
        "build"
    )
    assert "A typo" in text_of(project, "1.0") and not (project.site / "1.0/notes.bak").exists()
    assert "gone.md" not in project.run("check", "--since", "HEAD").output
