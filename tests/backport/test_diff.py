"""`docstrata diff`."""


def changes(site, old, new):
    return [
        (row["change"], row.get("page") or row["machine"]) for row in site.findings("diff", old, new, code=0)
    ]


def test_added_removed_moved_and_changed_pages(site):
    site.write(
        {"versioned_docs/version-1.9/gone.md": "# Gone\n", "versioned_docs/version-1.10/new.md": "# New\n"}
    )
    assert site.run("diff", "1.9", "1.10").stdout.splitlines() == [
        "added    new.md",
        "removed  gone.md",
        "moved    queues.md -> guide/queues.md",
        "changed  guide/queues.md",
    ]
    assert "there is no version 3" in site.run("diff", "3", "next", code=2).stderr


def test_a_partial_changes_its_page_and_line_ends_do_not(site, page):
    site.write({"docs/guide/queues.md": b"\xef\xbb\xbf" + page.replace("\n", "\r\n").encode()})
    assert changes(site, "latest", "next") == []
    for folder, word in (("docs", "two"), ("versioned_docs/version-2.0", "one")):
        site.write({f"{folder}/index.md": "import A from './_a.mdx';\n\n<A/>\n"})
        site.write(
            {f"{folder}/_a.mdx": "import B from './_b.mdx';\n\n<B/>\n", f"{folder}/_b.mdx": f"Only {word}\n"}
        )
    assert changes(site, "latest", "next") == [("changed", "index.md")]
    assert "Only [-one-]{+two+}" in site.run("diff", "2.0", "next", "index").stdout


def test_a_snippet_changes_its_page(project):
    project.configure({"markdown_extensions": ["pymdownx.snippets"]})
    project.write({"docs/index.md": '--8<-- "a.txt"\n', "docs/other.md": "# Other\n", "a.txt": "one\n"})
    project.run("version", "add", "1.0")
    assert changes(project, "1.0", "next") == []
    assert changes(project.write({"a.txt": "two\n"}), "1.0", "next") == [("changed", "index.md")]


def test_one_page_by_word(site):
    shown = site.run("diff", "1.9", "1.10", "https://docs.example.org/1.10/guide/queues/").stdout
    assert shown.startswith("--- versioned_docs/version-1.9/queues.md\n")
    assert "@@ Queues @@" in shown and " [-Open-]{+Visit+} the dashboard at" in shown
    assert "A limit applies" not in shown
    assert "perhaps guide/queues.md" in site.run("diff", "2.0", "next", "guide/queue.md", code=2).stderr


def test_state_machines(site):
    table = "initial: New\ntransitions:\n  - [New, run, Running]\n"
    site.write({"diagrams/job.yml": "source: .\nfile: job.yml\n", "job.yml": table})
    site.write(
        {"diagrams/job/2.0.yml": table, "diagrams/job/next.yml": table + "  - [Running, fail, Failed]\n"}
    )
    assert changes(site, "1.10", "2.0")[-1] == ("added", "job")
    shown = site.run("diff", "2.0", "next").stdout
    assert "changed  state machine job" in shown and "Running → Failed (fail)" in shown
