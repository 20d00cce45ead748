"""`docstrata backport`, on real repositories."""

import pytest

from support.project import snapshot

SOURCE = "docs/guide/queues.md"
SAME = "versioned_docs/version-2.0/guide/queues.md"
REWORDED = "versioned_docs/version-1.10/guide/queues.md"
MOVED = "versioned_docs/version-1.9/queues.md"


def fix(site, name=SOURCE, old="/old/", new="/new/"):
    site.write({name: (site.root / name).read_bytes().replace(old.encode(), new.encode())})


def statuses(site, *arguments, code=0):
    return {row["versions"][0]: row["status"] for row in site.findings("backport", *arguments, code=code)}


def test_it_shows_a_diff_and_writes_only_when_told(site, page):
    fix(site)
    before = snapshot(site.root / "versioned_docs")
    shown = site.run("backport", "--to", "all").stdout
    assert f"+++ b/{MOVED}" in shown and "would be applied" in shown and "no such page" in shown
    assert snapshot(site.root / "versioned_docs") == before

    done = statuses(site, "--to", "all", "--write")
    assert done == {"2.0": "applied", "1.10": "applied", "1.9": "applied", "1.0": "no such page"}
    assert site.read(SAME) == site.read(MOVED) == page.replace("/old/", "/new/")
    assert site.read(REWORDED) == site.read(SAME).replace("Open the", "Visit the")
    assert set(statuses(site, "--to", ">=1.9", "--write").values()) == {"already there"}


@pytest.mark.parametrize(
    ("choice", "versions"),
    [
        (">=1.10", ["2.0", "1.10"]),
        (">1.0, <2", ["1.10", "1.9"]),
        ("<=1", ["1.10", "1.9", "1.0"]),
        ("1.9,latest", ["2.0", "1.9"]),
        ("all,!=1.9", ["2.0", "1.10", "1.0"]),
    ],
)
def test_choices_of_versions(site, choice, versions):
    fix(site)
    assert list(statuses(site, "--to", choice)) == versions


def test_wrong_calls(site):
    assert "there is no version 7" in site.run("backport", "--to", "7", code=2).stderr
    assert "no commit nothing" in site.run("backport", "--to", "all", "--commit", "nothing", code=2).stderr
    assert "no file or folder docs/no.md" in site.run("backport", "docs/no.md", "--to", "all", code=2).stderr
    assert "no edit" in site.run("backport", "--to", "all").stderr


def test_a_conflict_leaves_its_file_alone_and_says_why(site):
    fix(site, REWORDED, "/old/", "/older/")
    site.commit()
    fix(site)
    fix(site, old="one user", new="one group")
    before = site.read(REWORDED)
    shown = site.run("backport", "--to", "all", "--write", code=1).stdout
    assert site.read(REWORDED) == before and "/new/" in site.read(SAME)
    assert f"{REWORDED}:4: conflict" in shown and "/older/login" in shown


def test_other_uncommitted_edits_stay_and_do_not_spread(site):
    fix(site)
    fix(site, SAME, "one user", "one team")
    fix(site, MOVED, "/old/", "/mine/")
    assert statuses(site, "--to", ">=1.9", "--write", code=1)["1.9"] == "conflict"
    assert "one team" in site.read(SAME) and "/new/" in site.read(SAME)
    assert "/mine/" in site.read(MOVED)
    assert "one team" not in site.read(SOURCE) + site.read(REWORDED)


def test_a_commit_in_a_release_goes_to_docs_and_to_every_copy(site, page):
    second = "versioned_docs/version-1.10/queues.md"
    site.write({second: page, "versioned_docs/version-1.10/guide/queues.md": page}).commit()
    fix(site, MOVED)
    commit = site.commit()
    fix(site, MOVED, "one user", "later words")
    site.commit()
    site.run("backport", "--commit", commit, "--to", "all", "--write")
    assert {site.read(name) for name in (SOURCE, SAME, REWORDED, second)} == {page.replace("/old/", "/new/")}


def test_an_edit_with_a_rename_that_git_has_not_seen(site, page):
    site.write({SOURCE: None, "docs/admin/all-queues.md": page.replace("/old/", "/new/")})
    site.run("backport", "--to", "2.0,1.9", "--write")
    assert "/new/" in site.read("versioned_docs/version-2.0/admin/all-queues.md")
    assert not (site.root / SAME).exists() and "/new/" in site.read(MOVED)


def test_windows_files_keep_their_form(site, page):
    windows = b"\xef\xbb\xbf" + page.replace("\n", "\r\n").encode()
    site.write({SAME: windows}).commit()
    site.write({SOURCE: (page + "\nÜber more.\n").replace("\n", "\r\n").encode()})
    site.run("backport", "--to", "2.0,1.9", "--write")
    assert (site.root / SAME).read_bytes() == windows + "\r\nÜber more.\r\n".encode()
    assert (site.root / MOVED).read_bytes() == (page + "\nÜber more.\n").encode()


def test_new_images_and_partials_come_along_and_links_lead_to_them(site, page):
    added = "\n![Tree](../img/a%20tree.png) and [home](../index.md)\n\nimport Note from './_note.mdx';\n\n<Note/>\n"
    files = {
        "docs/img/a tree.png": b"\x89PNG\0",
        "docs/guide/_note.mdx": "A note.\n",
        "docs/img/unused.png": b"\0",
    }
    site.write({SOURCE: page + added, **files})
    site.run("backport", "--to", "all", "--write")
    assert site.read(SAME) == page + added
    assert "![Tree](./img/a%20tree.png) and [home](./index.md)" in site.read(MOVED)
    assert set(snapshot(site.root / "versioned_docs/version-1.9")) == {
        *("index.md", "queues.md", "_note.mdx", "img/a tree.png")
    }
    assert set(snapshot(site.root / "versioned_docs/version-1.0")) == {"index.md"}
    assert set(statuses(site, "--to", ">=1.9").values()) == {"already there"}
    site.run("check")


def test_an_image_replaces_only_the_one_that_it_was(site, page):
    folders = {
        "docs": b"\0one",
        "versioned_docs/version-2.0": b"\0one",
        "versioned_docs/version-1.9": b"\0old",
    }
    site.write({f"{folder}/a.png": content for folder, content in folders.items()})
    site.write({"versioned_docs/version-1.10/b.png": b"\0theirs"}).commit()
    site.write({"docs/a.png": b"\0two", "docs/b.png": b"\0ours", SOURCE: page + "\n![](../b.png)\n"})
    assert statuses(site, "docs/a.png", "--to", "2.0,1.9", "--write", code=1) == {
        "2.0": "applied",
        "1.9": "conflict",
    }
    assert (site.root / "versioned_docs/version-2.0/a.png").read_bytes() == b"\0two"
    assert statuses(site, SOURCE, "--to", "1.10", "--write", code=1) == {"1.10": "conflict"}
    assert "b.png" not in site.read(REWORDED)


def test_snippets_reach_the_copies_that_a_release_froze(project):
    project.configure({"markdown_extensions": ["pymdownx.snippets"]})
    project.write({"docs/index.md": '# Home\n\n--8<-- "parts/a.md"\n', "parts/a.md": "Port 80\n"}).commit()
    project.run("version", "add", "1.0")
    project.commit()
    project.write({"parts/a.md": "Port 81\n", "parts/b.md": "Second\n"})
    project.write({"docs/index.md": project.read("docs/index.md") + '\n--8<-- "parts/b.md"\n'})
    project.run("backport", "docs", "parts/a.md", "--to", "1.0", "--write")
    project.write({"parts/a.md": "Later\n", "parts/b.md": "Later\n"}).run("build")
    assert [p.text() for p in project.page("1.0").css("article > p:not([data-chrome])")] == [
        "Port 81",
        "Second",
    ]


def test_a_version_from_git_is_not_written(site):
    site.git("tag", "v3")
    site.configure(dialect="docusaurus", versions={"3.0": {"ref": "v3"}})
    fix(site)
    assert statuses(site, "--to", ">=2", "--write") == {"3.0": "built from git", "2.0": "applied"}
