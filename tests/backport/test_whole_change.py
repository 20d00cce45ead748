"""A backport carries new pages, renames, deletions and translations, and breaks no link."""

import json
import shlex
import subprocess

from support.project import snapshot

FRENCH = "i18n/fr/docusaurus-plugin-content-docs"
NAV = """\
site_name: Example
theme: {name: material}
exclude_docs: secret.md
nav:
  - index.md
  - Guides:
      - Setup: setup.md
      - old.md
  - Attic:
      - attic.md
"""


def rows(project, *arguments, code=0):
    found = project.findings("backport", *arguments, code=code)
    return {(row["source"], row["versions"][0]): row for row in found}


def test_a_commit_with_a_new_page_reaches_three_kinds_of_sidebars(project):
    category = {"type": "category", "label": "Guides", "items": ["a", "b"]}
    sidebars = {
        "3.0": {"docs": ["index", category]},
        "2.0": {"docs": {"Start": ["index"], "How-tos": ["b"]}},
        "1.0": {"version-1.0/docs": ["version-1.0/index"]},
    }
    for name in ("docs", *(f"versioned_docs/version-{name}" for name in sidebars)):
        project.write(
            {f"{name}/{page}.md": f"# {page}\n\nAll about {page}.\n" for page in ("index", "a", "b")}
        )
    project.write({f"versioned_sidebars/version-{name}-sidebars.json": sidebars[name] for name in sidebars})
    script = "module.exports = " + json.dumps(sidebars["3.0"])
    project.write({"sidebars.js": script, f"{FRENCH}/version-3.0/b.md": "# b\n\nTout sur b.\n"})
    project.write({f"{FRENCH}/current/b.md": "# b\n\nTout sur b.\n"})
    project.configure(dialect="docusaurus").commit()

    project.write(
        {
            "docs/how/02-tls.md": "---\nid: secure\n---\n# TLS\n\n![Key](key.png) [Back](../a.md)\n",
            "docs/how/key.png": b"\0",
            "docs/b.md": "# b\n\nAll about b.\n\nSee [TLS](how/02-tls.md).\n",
            "sidebars.js": script.replace('"b"', '"how/secure", "b"'),
            f"{FRENCH}/current/how/02-tls.md": "---\nid: secure\n---\n# Sécurité\n",
            f"{FRENCH}/current/b.md": "# b\n\nTout sur b, enfin.\n",
            f"{FRENCH}/current.json": {"sidebar.docs.category.Guides": {"message": "Tutoriels"}},
        }
    )
    commit = project.commit()
    project.write({"sidebars.js": script}).commit()
    project.run("backport", "--commit", commit, "--to", "all", "--write")

    category["items"].insert(1, "how/secure")
    sidebars["2.0"]["docs"]["How-tos"].insert(0, "how/secure")
    sidebars["1.0"]["version-1.0/docs"].append({**category, "items": ["version-1.0/how/secure"]})
    for name, expected in sidebars.items():
        assert project.read(f"versioned_sidebars/version-{name}-sidebars.json") == json.dumps(
            expected, indent=2
        )
        assert {"how/02-tls.md", "how/key.png"} <= set(
            snapshot(project.root / f"versioned_docs/version-{name}")
        )
        assert "Sécurité" in project.read(f"{FRENCH}/version-{name}/how/02-tls.md")
        assert "Tutoriels" in project.read(f"{FRENCH}/version-{name}.json")
    assert "enfin" in project.read(f"{FRENCH}/version-3.0/b.md")
    assert not (project.root / FRENCH / "version-2.0/b.md").exists()
    assert "Nothing to write" in project.run("backport", "--commit", commit, "--to", "all").stderr


def test_new_renamed_and_deleted_pages_in_a_frozen_navigation(project):
    pages = {name: f"# {name}\n\nAll about {name}.\n" for name in ("index", "setup", "old", "attic")}
    pages["index"] += "\n[Old](old.md)\n"
    project.write({"mkdocs.yml": NAV} | {f"docs/{name}.md": text for name, text in pages.items()}).commit()
    project.run("version", "add", "1.0")
    assert "no edit" in project.run("backport", "--to", "all").stderr
    project.commit()
    nav = (
        NAV.replace("old.md", "guides/new.md")
        .replace("Attic", "API")
        .replace("attic.md", "'Calls: all': api.md")
    )
    project.write({"mkdocs.yml": nav, "docs/old.md": None, "docs/guides/new.md": pages["old"]})
    project.write({"docs/index.md": pages["index"].replace("old.md", "guides/new.md"), "docs/attic.md": None})
    project.write({"docs/api.md": "# Calls\n", "docs/secret.md": "# Not yet\n"})
    project.write({".gitignore": "/versioned_docs/*/api.md\n"}).run("backport", "--to", "1.0", "--write")
    assert project.git("ls-files", "versioned_docs/version-1.0/api.md")

    release = snapshot(project.root / "versioned_docs/version-1.0")
    assert {path for path in release if path.endswith(".md")} == {
        "index.md",
        "setup.md",
        "guides/new.md",
        "api.md",
    }
    project.run("build", "--strict")
    menus = [project.page(name).css(".md-nav--primary .md-nav__link") for name in ("1.0", "next")]
    old, new = ([" ".join(link.text().split()) for link in menu] for menu in menus)
    assert old == new and "Calls: all" in old and "Attic" not in old


def test_no_edit_is_written_that_breaks_a_link(project):
    pages = {
        "anchor.md": "# A\n",
        "page.md": "# P\n",
        "label.md": "# L\n\nText.\n\nMore text.\n",
        "heading.md": "# H\n\n## Instalation\n",
        "gone.md": "# Gone\n",
        "chain.md": "# C\n",
        "typo.md": "# T\n\nThe grene button.\n",
        "other.md": "# Other\n",
        "image.md": "# I\n",
        "ignored.md": "# G\n",
    }
    for folder in ("docs", "versioned_docs/version-1.0"):
        project.write({f"{folder}/{name}": text for name, text in pages.items()})
    project.write(
        {"versioned_docs/version-1.0/only.md": "[a](heading.md#instalation) [b](gone.md) [c](no.md)\n"}
    )
    pages["label.md"] += "\n[spec]: https://example.org/\n"
    project.write({"docs/other.md": "# Other\n\n## Later\n", "docs/later.md": "# Later\n"})
    project.configure({"exclude_docs": "private.png"}).write({"docs/label.md": pages["label.md"]}).commit()
    before = snapshot(project.root / "versioned_docs/version-1.0")
    project.write(
        {
            "docs/anchor.md": "# A\n\n[Later](other.md#later)\n",
            "docs/page.md": "# P\n\n[Later](later.md)\n",
            "docs/label.md": pages["label.md"].replace("Text.", "See [it][spec]."),
            "docs/heading.md": "# H\n\n## Installation\n",
            "docs/gone.md": None,
            "docs/image.md": "# I\n\n![](private.png)\n",
            "docs/private.png": b"\0",
            "docs/ignored.md": "# G\n\n[Key](key.pem)\n",
            "docs/key.pem": "private",
            ".gitignore": "/docs/key.pem\n",
            "docs/fresh.md": "# Fresh\n\nIt needs [a later page](later.md).\n",
            "docs/chain.md": "# C\n\n[Fresh](fresh.md)\n",
            "docs/typo.md": "# T\n\nThe green [button](other.md).\n",
        }
    )
    found = rows(project, "--to", "1.0", "--write", code=1)
    assert [source for (source, _), row in found.items() if row["status"] != "conflict"] == ["docs/typo.md"]
    assert "version-1.0/only.md:1" in found["docs/heading.md", "1.0"]["message"]
    after = snapshot(project.root / "versioned_docs/version-1.0")
    assert after == before | {"typo.md": (project.root / "docs/typo.md").read_bytes()}


def test_a_release_gets_its_own_copies_of_partials_from_outside_docs(project):
    project.configure(dialect="docusaurus").write(
        {"docs/a.md": "# A\n", "src/_port.mdx": "Port 80.\n"}
    ).commit()
    project.run("version", "add", "1.0")
    project.commit()
    project.write({"docs/a.md": "# A\n\nimport Port from '@site/src/_port.mdx';\n\n<Port/>\n"})
    project.run("backport", "--to", "1.0", "--write")
    project.write({"src/_port.mdx": "Port 90.\n"}).run("build", "--only", "1.0")
    assert "Port 80." in project.page("1.0/a").css_first("article").text()


def test_the_git_command_for_a_version_from_a_branch_carries_the_pages_alone(project):
    project.configure(versions={"1.0": {"ref": "stable"}})
    project.write({"docs/index.md": "# Home\n\nThe grene button.\n", "code.py": "old\n"}).commit()
    project.git("branch", "stable")
    commit = project.write({"docs/index.md": "# Home\n\nThe green button.\n"}).commit()
    (note,) = project.findings("backport", "--pending")
    assert note["mend"] == f"git switch stable && git cherry-pick -x {commit[:12]}"

    project.write({"docs/new.md": "![](a.png)\n", "docs/a.png": b"\0", "code.py": "new\n"})
    (command,) = {row["mend"] for row in rows(project, "--since", "stable", "--to", "1.0").values()}
    project.commit()
    subprocess.run(command, shell=True, cwd=project.root, check=True, capture_output=True)
    assert project.git("diff", "--name-only", "stable").split() == [
        "docs/a.png",
        "docs/index.md",
        "docs/new.md",
    ]


def test_pending_lists_the_fixes_that_supported_releases_lack(project):
    text = (
        "# Guide\n\nPress the grene button.\n\nWait ten seconds.\n\nIt listens on port 80.\n\nThat is all.\n"
    )
    for folder in ("docs", *(f"versioned_docs/version-{name}" for name in ("3.0", "2.0", "1.1", "1.0"))):
        project.write({f"{folder}/guide.md": text})
    project.configure(versions={"2.0": {"status": "supported"}, "1.0": {"until": "2001-01-01"}}).commit()

    def edit(subject, old, new, **others):
        project.write({"docs/guide.md": project.read("docs/guide.md").replace(old, new), **others}).commit(
            subject
        )

    edit("Fix a typo", "grene", "gren")
    edit("Describe the turbo mode", "That is all.\n", "That is all.\n\n## Turbo\n\nIt is faster.\n")
    edit("Fix the clash with web servers", "port 80", "port 8080", **{"server.py": "PORT = 8080\n"})
    edit("Fix the wait", "ten", "twenty")
    edit("Revert", "twenty", "ten")
    edit("Proofread", "gren ", "green ")
    shown = project.run("backport", "--pending").stdout
    commands = [line.partition("mend: ")[2] for line in shown.splitlines() if "mend: " in line]
    assert len(commands) == 2 and all("--to 3.0,2.0 " in command for command in commands)
    for command in commands:
        project.run(*shlex.split(command)[1:])
    assert project.read("versioned_docs/version-2.0/guide.md") == text.replace("grene", "green")
    assert project.findings("backport", "--pending") == []


def test_a_fix_reaches_a_file_that_a_release_reads_from_its_commit(project):
    readme = "Version 1 is ready.\n\nRead teh guide before you start.\n"
    project.configure({"plugins": ["include-markdown"]})
    project.write({"README.md": readme, "docs/index.md": '# Home\n\n{% include "../README.md" %}'}).commit()
    project.run("version", "add", "1.0")
    project.write({"README.md": readme.replace("1", "2")}).commit()

    project.write({"README.md": project.read("README.md").replace("teh", "the")})
    assert "applied" in project.run("backport", "--to", "1.0", "--write", "README.md").output
    project.run("build", "--only", "1.0")
    text = project.page("1.0").css_first("article").text()
    assert "Version 1 is" in text and "Read the guide" in text
