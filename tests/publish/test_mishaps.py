"""Other publishers, failed pushes, kills and a full disk lose nothing."""

import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.platforms import posix_only
from support.project import GIT_ENV


def hook(folder, name, script):
    (folder / "hooks").mkdir(exist_ok=True)
    (folder / "hooks" / name).write_text(f"#!/bin/sh\n{script}\n", newline="\n")
    (folder / "hooks" / name).chmod(0o755)
    return folder / "hooks" / name


def test_a_shallow_clone_that_loses_the_race_builds_on_the_winner(project, remote):
    project.run("publish", "--push")
    slow = remote.clone("slow", "--depth=1")
    slow.write({"docs/slow.md": "# Slow"}).commit("Slow")
    project.write({"versioned_docs/version-3.0/index.md": "# Three"}).commit("Fast")
    project.run("publish")
    rival = f"git -C {shlex.quote(str(project.root))} push -q origin gh-pages"
    hook(slow.root / ".git", "pre-push", f'rm "$0"; {rival}')
    slow.run("publish", "--push")
    assert remote.subjects() == ["Auto refresh: Slow", "Auto refresh: Fast", "Auto refresh: Start"]
    assert remote.versions()["3.0"]["aliases"] == ["latest"]
    assert {"next/slow/index.html", "3.0/index.html"} <= set(remote.files())


def test_a_slow_run_does_not_undo_newer_sources(project, remote):
    slow = remote.clone("slow", "--depth=1")
    project.write({"docs/newer.md": "# Newer"}).commit("Newer")
    project.run("publish")
    rival = f"git -C {shlex.quote(str(project.root))} push -q origin main gh-pages"
    hook(slow.root / ".git", "pre-push", f'rm "$0"; {rival}')
    assert "newer sources" in slow.run("publish", "--push").stderr
    assert remote.subjects() == ["Auto refresh: Newer"]


def test_older_sources_roll_nothing_back_unless_asked(project, remote):
    older, forked = remote.clone("older", "--depth=1"), remote.clone("forked", "--depth=1")
    project.write({"docs/advisory.md": "# Upgrade now"}).commit("Advise")
    project.git("push", "-q", "origin", "main")
    project.run("publish", "--push")
    remote.commit_to_branch({"CNAME": "docs.example.org"})

    assert "newer sources" in older.write({"docs/dirty.md": "# Dirty"}).run("publish", "--push").stderr
    forked.write({"docs/own.md": "# Own"}).commit("On a stale base")
    assert "pull them first" in forked.run("publish", "--push", code=1).output
    assert remote.subjects() == ["By somebody else", "Auto refresh: Advise"]

    older.run("publish", "--push", "--rollback")
    assert "next/advisory/index.html" not in remote.files()


def test_three_at_once_from_two_clones(project, remote):
    other = remote.clone("other")
    other.write({"versioned_docs/version-0.9/index.md": "# Old"})
    project.write({"versioned_docs/version-3.0/index.md": "# New"})
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda clone: clone.run("publish", "--push"), [project, other, project]))
    assert list(remote.versions()) == ["next", "3.0", "2.0", "1.0", "0.9"]
    assert "New" in remote.show("latest/index.html") and "Old" in remote.show("0.9/index.html")
    remote.git("fsck", "--strict")


def test_a_site_whose_push_failed_is_pushed_next_time(project, remote):
    refusal = hook(remote.root, "pre-receive", "echo closed today; exit 1")
    assert "closed today" in project.run("publish", "--push", code=1).output
    refusal.unlink()
    project.run("publish", "--push")
    assert remote.subjects() == ["Auto refresh: Start"]


def test_somebodys_unpushed_commit_is_merged_or_named_but_never_dropped(project, remote):
    def commit_locally(files):
        project.git("switch", "-q", "gh-pages")
        project.write(files).commit("By hand")
        project.git("switch", "-q", "main")

    project.run("publish", "--push")
    commit_locally({"CNAME": "local"})
    remote.commit_to_branch({"robots-extra.txt": "remote"})
    project.run("publish", "--push")
    assert (remote.show("CNAME"), remote.show("robots-extra.txt")) == ("local", "remote")
    assert "By hand" in remote.subjects()

    commit_locally({"CNAME": "one"})
    remote.commit_to_branch({"CNAME": "another"})
    assert "both changed CNAME" in project.run("publish", "--push", code=1).output
    assert project.git("show", "gh-pages:CNAME") == "one"


def test_a_version_that_only_an_unpushed_commit_has_is_not_dropped(project, remote):
    project.run("publish")
    remote.commit_to_branch({"CNAME": "docs.example.org"})
    shutil.rmtree(project.root / "versioned_docs/version-1.0")
    assert "only the local one has version 1.0" in project.run("publish", "--push", code=1).output


def test_history_that_the_remote_squashed_does_not_come_back(project, remote):
    project.run("publish", "--push")
    remote.commit_to_branch({"CNAME": "docs.example.org"})
    project.run("publish", "--push")
    remote.git("branch", "-f", "gh-pages", remote.git("commit-tree", "-m", "Squashed", "gh-pages^{tree}"))
    project.write({"docs/new.md": "# New"}).run("publish", "--push")
    assert remote.subjects() == ["Auto refresh: Start", "Squashed"]


MISHAPS = {
    "killed while writing": '*fast-import*) head -c 20000 | "$GIT" "$@" 2>/dev/null; kill -9 0 ;;',
    "killed with the branch locked": "*fast-import*) touch .git/refs/heads/gh-pages.lock; kill -9 0 ;;",
    "killed before the push": '*" push "*) kill -9 0 ;;',
    "killed after the push": '*" push "*) "$GIT" "$@"; kill -9 0 ;;',
    "no room for the objects": "*fast-import*) trap '' XFSZ; ulimit -f 1 ;;",
}


@pytest.mark.parametrize("mishap", MISHAPS)
@posix_only
def test_the_branch_stays_whole_and_the_next_run_succeeds(project, remote, tmp_path, mishap):
    remote.commit_to_branch({"CNAME": "docs.example.org"})
    before = remote.files()
    shim = hook(tmp_path, "git", f'case "$*" in {MISHAPS[mishap]} esac\nexec "$GIT" "$@"')
    path = {"PATH": f"{shim.parent}{os.pathsep}{os.environ['PATH']}", "GIT": shutil.which("git")}
    command = [sys.executable, "-m", "docstrata", "publish", "--push"]
    done = subprocess.run(
        command,
        cwd=project.root,
        env=os.environ | GIT_ENV | path,
        start_new_session=True,
        capture_output=True,
    )
    assert done.returncode == (-9 if "killed" in mishap else 1) and b"Traceback" not in done.stderr
    interrupted = remote.files()
    project.run("publish", "--push")
    assert interrupted in (before, remote.files())
    assert remote.subjects() == ["Auto refresh: Start", "By somebody else"]
    assert "2.0/guide/index.html" in remote.files()
    assert not project.git("status", "--porcelain")
