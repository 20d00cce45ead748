"""The scheduled workflows' pull request is opened, updated and closed."""

from support.platforms import posix_only
from support.publishing import FakeGitHub, Remote, small_site


@posix_only
def test_one_pull_request_follows_the_changes(project, tmp_path):
    project.write(
        {"README.md": "Read me", "setup.cfg": "", "docs/about.md": '--8<-- "README.md"\n\nSee setup.cfg.'}
    )
    remote, github = Remote(small_site(project), "docstrata/links"), FakeGitHub(tmp_path)
    (body := tmp_path / "body.md").write_text("Two $(links)")

    def propose(files):
        clone = remote.clone(f"run-{len(github.calls())}", "--depth=1").write(files)
        options = "--branch", remote.branch, "--title", "--Fix `links`", "--body-file", body
        said = clone.run("propose", *options, env=github.env).stderr
        assert clone.git("log", "--format=%s") == "Start" and not clone.git("diff", "--cached")
        return said

    assert "Nothing to propose" in propose({})
    own = {"docs/guide.md": "# One", "docs/new.md": "# New", "README.md": "Included and fixed"}
    said = propose(own | {"token.txt": "Secret", "docs/.env": "Secret", "setup.cfg": "Secret"})
    assert "Opened" in said and "Left out 3 files" in said
    assert remote.changed() == set(own)
    assert github.calls()[-1] == [
        "create",
        "--base=main",
        "--head=docstrata/links",
        "--title=--Fix `links`",
        "--body-file=-",
        "Two $(links)",
    ]
    body.write_text("A row of the table\n" * 5000)
    assert "Updated pull request 7" in propose({"docs/guide.md": "# Two"})
    assert 65_000 < len(github.calls()[-1][-1]) <= 65_536
    assert remote.subjects() == ["--Fix `links`", "Start"] and remote.changed() == {"docs/guide.md"}
    assert "Closed pull request 7" in propose({})

    propose({"docs/guide.md": "# Three"})
    remote.commit_to_branch({"docs/guide.md": "# A reviewer's edit"})
    assert "alone" in propose({"docs/guide.md": "# Four"})
    assert remote.show("docs/guide.md") == "# A reviewer's edit"
