"""Only what the owner meant goes out, and a checkout that lacks content takes nothing down."""

from support.project import Project
from support.publishing import Remote, small_site

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 48211\n"


def test_files_that_git_ignores_stay_private(project):
    def configure(*generated):
        config = {"theme": {"name": "material", "custom_dir": "overrides"}, "exclude_docs": "notes/"}
        config["markdown_extensions"] = ["pymdownx.snippets"]
        return small_site(project, config, static="static", generated=list(generated))

    rules = ".env\n*.pem\n*~\n__pycache__\napi/\nnotes/\n.well-known/\n.htaccess\n/site\n"
    configure().write({".gitignore": rules, "static/.htaccess": "Tracked", "overrides/main.css": ""})
    project.write({"docs/keys.md": '# Keys\n\n--8<-- "included.pem"'})
    project.git("init", "-q", "-b", "main")
    project.git("add", "-f", "static/.htaccess")
    remote = Remote(project)
    clutter = ["static/.env", "docs/guide.md~", "docs/__pycache__/a.pyc", "docs/api/a.md~", "docs/notes/a.md"]
    doubtful = ["docs/api/client.md", "docs/key.pem", "included.pem", "overrides/key.pem", "static/key.pem"]
    project.write(dict.fromkeys(clutter + doubtful, "Quillon") | {"static/.well-known/id": "Generated"})

    assert [finding["file"] for finding in project.findings("publish", "--push", code=1)] == doubtful
    assert not project.git("branch", "--list", "gh-pages")

    project.write(dict.fromkeys(doubtful[1:]) | {"docs/api/client.md": "# Client"})
    configure("docs/api/", "static/.well-known/").run("publish", "--push")
    assert {"next/api/client/index.html", ".htaccess", ".well-known/id"} <= set(remote.files())
    assert not remote.ever_held("Quillon")

    project.git("clean", "-qfdx", "docs/api")
    assert "generate it first" in project.run("publish", "--push", code=1).output


def test_trials_and_unpushed_branches_stay_out_of_the_remote(project, remote):
    def commit_on(branch, files):
        project.git("switch", "-q", branch)
        project.write(files).commit(f"By hand on {branch}")
        project.git("switch", "-q", "main")

    commit = project.commit("Not pushed")
    project.git("tag", "v3.0")
    for ref in (commit, "v3.0"):
        small_site(project, versions={"3.0": {"ref": ref}})
        assert "only in this clone" in project.run("publish", "--push", code=1).output

    project.git("branch", "release-3")
    small_site(project, versions={"3.0": {"ref": "release-3"}}).commit()
    assert "only in this clone" in project.run("publish", "--push", code=1).output
    project.git("push", "-q", "origin", "release-3")
    commit_on("release-3", {"docs/index.md": "# Quillon"})

    for cname in ("first.example.org", "second.example.org"):
        project.write({"docs/draft.md": "# Quillon"}).run("publish")
        assert "Quillon" in project.git("show", "gh-pages:3.0/index.html")
        project.write({"docs/draft.md": None})
        commit_on("gh-pages", {"CNAME": cname})
        project.run("publish", "--push")
        assert remote.show("CNAME") == cname
        assert project.git("rev-parse", "gh-pages") == remote.git("rev-parse", "gh-pages")
    assert not remote.ever_held("Quillon")


def test_a_checkout_that_lacks_content_is_refused(project, tmp_path):
    def refusal(clone):
        (finding, *_) = clone.findings("publish", code=1)
        return finding["file"], finding["mend"]

    part = Project(tmp_path / "part").write({"guide.md": "# Guide"})
    part.commit()
    small_site(project).write({"docs/about.md": '--8<-- "vendor/included/guide.md"'}).commit()
    (project.root / "docs/alias.md").symlink_to("guide.md")
    local = "-c", "protocol.file.allow=always"
    for folder in ("docs/part", "vendor/included", "vendor/unused"):
        project.git(*local, "submodule", "add", "-q", part.root, folder)
    clone = Remote(project).clone("clone", "-c", "core.symlinks=false")

    assert refusal(clone) == ("docs/alias.md", "git -c core.symlinks=true restore docs/alias.md")
    clone.git("-c", "core.symlinks=true", "restore", "docs/alias.md")
    for folder in ("docs/part", "vendor/included"):
        assert refusal(clone) == (folder, f"git submodule update --init --recursive {folder}")
        clone.git(*local, "submodule", "update", "-q", "--init", folder)
    clone.git("update-index", "--skip-worktree", "versioned_docs/version-1.0/guide.md")
    clone.write({"versioned_docs/version-1.0/guide.md": None})
    assert refusal(clone) == ("versioned_docs/version-1.0/guide.md", "git sparse-checkout disable")
    clone.write(
        {
            "versioned_docs/version-1.0/guide.md": "![Map](map.png)",
            "versioned_docs/version-1.0/map.png": POINTER,
        }
    )
    assert refusal(clone) == ("versioned_docs/version-1.0/map.png", "git lfs install && git lfs pull")


def test_version_remove_keeps_edits_that_git_was_told_to_overlook(project, remote):
    for version, flag in (("1.0", "--assume-unchanged"), ("2.0", "--skip-worktree")):
        page = f"versioned_docs/version-{version}/guide.md"
        project.git("update-index", flag, page)
        assert page in project.write({page: "# Edited"}).run("version", "remove", version, code=1).output
        assert project.read(page) == "# Edited"


def test_a_release_with_a_hook_keeps_the_generated_files_that_its_commit_lacks(project):
    hook = "def on_page_markdown(markdown, **_):\n    return markdown + open('out/help.txt').read()"
    project.configure({"hooks": ["hook.py"]}, generated=["out/*.txt"])
    project.write({"hook.py": hook, "docs/index.md": "# Home\n", ".gitignore": "out/\n"})
    project.write({"out/help.txt": "First", "out/key.pem": "Quillon", "out/.env.txt": "Quillon"})
    remote = Remote(project)
    project.run("version", "add", "1.0")
    project.commit()
    project.git("push", "-q", "origin", "main")

    remote.clone("ci").write({"out/help.txt": "Second"}).run("publish", "--push")
    assert "First" in remote.show("1.0/index.html") and "Second" in remote.show("next/index.html")
    assert not remote.ever_held("Quillon")
