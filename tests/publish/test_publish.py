"""One small commit for each change, and nothing touched that is not ours."""

import json
import shutil

from support.project import snapshot
from support.publishing import GUIDE, Remote, small_site


def test_a_maintainers_day(project, remote):
    project.write({"notes.txt": "Staged"}).git("add", "notes.txt")
    index = (project.root / ".git/index").read_bytes()

    listing = project.run("publish", "--push", "--dry-run").stdout
    assert "added    2.0/guide/index.html" in listing
    assert not remote.git("branch", "--list", "gh-pages") and not project.git("branch", "--list", "gh-pages")

    project.run("publish", "--push")
    assert remote.subjects() == ["Auto refresh: Start"]
    assert project.git("rev-parse", "HEAD") in remote.git("log", "--format=%b", "gh-pages")
    assert {line.split()[1] for line in listing.splitlines()} == set(remote.files())
    assert (project.root / ".git/index").read_bytes() == index
    assert project.git("status", "--porcelain") == "A  notes.txt"

    project.run("build")
    built = snapshot(project.site)
    assert set(remote.files()) - set(built) == {
        ".docstrata.json",
        *(f"_history/records/{name}.jsonl" for name in ("1.0", "2.0")),
    }
    assert remote.show("latest/guide/index.html") == built["latest/guide/index.html"].decode().strip()
    shutil.rmtree(project.site)

    another_day = {"GIT_COMMITTER_DATE": "2031-05-06T07:08:09Z", "TZ": "Asia/Tokyo", "PYTHONHASHSEED": "7"}
    assert "up to date" in remote.clone("fresh", "--depth=1").run("publish", "--push", env=another_day).output
    assert len(remote.subjects()) == 1

    project.write({"docs/guide.md": GUIDE.replace("beta", "gamma")}).commit("One word")
    project.run("publish", "--push")
    assert remote.subjects()[0] == "Auto refresh: One word"
    assert "next/guide/index.html" in remote.changed() and len(remote.changed()) <= 10
    assert not [path for path in remote.changed() if path.endswith(".html") and not path.startswith("next/")]

    project.run("version", "add", "3.0")
    project.commit("Release 3.0")
    project.run("publish", "--push")
    assert "gamma" in remote.show("latest/guide/index.html")
    assert not [p for p in remote.changed() if p.endswith(".html") and p.startswith(("1.0/", "2.0/"))]


def test_our_pages_go_and_others_files_stay(project, remote):
    theirs = {"CNAME": "docs.example.org", ".asf.yaml": "a: b", "index.html": "<h1>Our own front page</h1>"}
    theirs |= {"other/versions.json": "[]", "other/index.html": "<p>Another site</p>"}
    remote.commit_to_branch(theirs)
    project.write({"docs/old.md": "# Old"}).run("publish", "--push")
    remote.commit_to_branch({"next/api/index.html": "<p>From another job</p>"})
    project.write({"docs/old.md": None}).run("publish", "--push")
    assert "next/old/index.html" in remote.changed() - set(remote.files())
    assert {path: remote.show(path) for path in theirs} == theirs
    assert "next/api/index.html" in remote.files()


def test_two_sites_share_a_branch_without_undoing_each_other(project):
    project.write(
        {
            "api/docs/index.md": "# API",
            "api/mkdocs.yml": "site_name: API\nplugins: [{docstrata: {prefix: api}}]",
        }
    )
    remote = Remote(small_site(project, prefix="guide"))
    for config in ["mkdocs.yml", "api/mkdocs.yml"] * 2:
        project.run("publish", "--push", "-f", config)
    assert len(remote.subjects()) == 2
    assert remote.lands_on("") == "guide/latest/" and remote.lands_on("api/") == "api/latest/"


def test_a_missing_folder_unpublishes_nothing_and_shared_files_go_with_their_last_user(project):
    page = "# Guide\n\n![](old.png)\n"
    small_site(project, dialect="docusaurus").write({"versions.json": ["2.0", "1.0"]})
    project.write({"versioned_docs/version-2.0/guide.md": page, "versioned_docs/version-2.0/old.png": b"PNG"})
    remote = Remote(project)
    project.run("publish", "--push")
    before = remote.files()
    (image,) = [
        path for path in before if path.startswith("_shared/") and path.count("/") == 1 and ".png" in path
    ]
    assert image in json.loads(remote.show(".docstrata.json"))["versions"]["2.0"]

    project.git("rm", "-rq", "versioned_docs/version-2.0")
    project.commit()
    assert "2.0 has no sources" in project.run("publish", "--push").stdout
    stays = {path: oid for path, oid in before.items() if path.startswith(("2.0/", "latest/", image))}
    assert stays.items() <= remote.files().items()
    assert remote.lands_on("guide/") == "latest/guide/"

    project.run("version", "remove", "2.0")
    project.run("publish", "--push")
    assert image not in remote.files()
    assert list(remote.versions()) == ["next", "1.0"]
    assert remote.lands_on("2.0/guide/") == "1.0/guide/"
    assert "up to date" in project.run("publish", "--push").stderr


def test_a_version_that_drops_out_of_versions_json_stays_with_its_translations(project):
    french = "i18n/fr/docusaurus-plugin-content-docs/version-2.0"
    small_site(project, dialect="docusaurus", prefix="docs", languages={"en": "English", "fr": "Français"})
    project.write({f"{french}/guide.md": "# Le guide\n\n![](fr.png)", f"{french}/fr.png": b"FR"})
    remote = Remote(project)
    project.run("publish", "--push")
    parts = "fr/docs/2.0/", "docs/2.0/", "docs/_shared/"
    before = {path: oid for path, oid in remote.files().items() if path.startswith(parts)}
    assert "Le guide" in remote.show("fr/docs/2.0/guide/index.html")

    remote.commit_to_branch({"docs/versions.json": []})
    project.git("rm", "-rq", "versioned_docs/version-2.0", french)
    project.run("publish", "--push")
    assert before.items() <= remote.files().items()
    project.run("version", "remove", "2.0")
    project.run("publish", "--push")
    assert remote.lands_on("fr/docs/2.0/guide/") == "fr/docs/1.0/guide/"


def test_names_and_subjects_stay_text_with_no_identity(project):
    subject = """Fix "it's" `touch a` $(touch b) %s\\n ${HOME} é"""
    small_site(project).write({'docs/ünï "cödé" 100%/文档.md': "# 文档"})
    remote = Remote(project)
    project.commit(subject)
    nobody = {f"GIT_{role}_{part}": "" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    project.run("publish", "--push", env=nobody)
    assert remote.subjects() == [f"Auto refresh: {subject}"]
    assert remote.git("log", "--format=%an %cn", "gh-pages") == "docstrata docstrata"
    assert 'next/ünï "cödé" 100%/文档/index.html' in remote.files()
    assert not project.git("status", "--porcelain")
    project.write({'docs/ünï "cödé" 100%/文档.md': None}).run("publish", "--push", "-m", "By hand")
    assert remote.subjects()[0] == "By hand"
    assert not [path for path in remote.files() if "文档" in path]


def test_main_of_another_remote_is_a_target(project, remote, tmp_path):
    project.git("init", "-q", "--bare", tmp_path / "pages.git")
    project.git("remote", "add", "pages", tmp_path / "pages.git")
    sources = project.git("rev-parse", "main")
    project.run("publish", "--remote", "pages", "--branch", "main", "--push")
    small_site(project, {"remote_name": "pages"}, branch="main").write({"versions.json": ["2.0", "1.0"]})
    project.write({"docs/new.md": "# New"}).run("publish", "--push")
    assert "New" in project.git("-C", tmp_path / "pages.git", "show", "main:next/new/index.html")
    assert project.git("rev-parse", "main") == remote.git("rev-parse", "main") == sources


def test_refusals(project, remote):
    assert "checked out" in project.run("publish", "--branch", "main", code=2).output
    assert "cannot name a branch" in project.run("publish", "--branch", "a..b", code=2).output
    assert "no remote upstream" in project.run("publish", "--remote", "upstream", code=2).output
    project.git("switch", "-q", "--detach")
    assert "holds the site's sources" in project.run("publish", "--branch", "main", code=2).output
    project.write({"docs/guide.md": "[Gone](gone.md)"}).run("publish", "--strict", code=1)
    for files, cause in [
        ({"versions.json": "[{"}, "broken JSON"),
        ({"versions.json": '[{"version": ".."}]'}, "mike's format"),
        ({"versions.json": None, ".docstrata.json": '{"format": 99}'}, "upgrade"),
        ({".docstrata.json": "{}"}, "damaged"),
        ({".docstrata.json": None, "next": "A file"}, "needs a folder"),
    ]:
        remote.commit_to_branch(files)
        assert cause in project.run("publish", "--push", code=1).output
    assert set(remote.subjects()) == {"By somebody else"}
