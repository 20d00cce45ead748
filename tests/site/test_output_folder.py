"""The output folder holds a whole site or the last whole site, and never costs the user a file."""

import subprocess
import sys

import pytest

from support.disks import mounted, small_disk
from support.platforms import posix_only
from support.project import snapshot
from support.stock import mkdocs_build


@pytest.fixture
def site(project):
    return project.configure().write({"docs/index.md": "# Home", "docs/a.md": "# A", "docs/img/a.png": b"a"})


@pytest.mark.parametrize("folder", [".", "..", "docs", "docs/out", "versioned_docs/new", "mkdocs.yml"])
def test_a_folder_with_sources_is_refused(site, folder):
    before = snapshot(site.root)
    assert "output folder" in site.run("build", "-d", folder, "--no-cache", code=2).stderr
    assert snapshot(site.root) == before


@pytest.mark.parametrize("first", ["nothing", "docstrata", "mkdocs"])
def test_a_folder_with_somebody_elses_file_is_refused(site, first):
    if first == "docstrata":
        site.run("build")
    elif first == "mkdocs":
        mkdocs_build(site.root, site.site)
    before = snapshot(site.write({"site/notes/thesis.txt": "Years of work"}).site)
    assert "notes/thesis.txt" in site.run("build", code=2).stderr
    assert snapshot(site.site) == before


def test_mkdocs_output_is_replaced(site):
    mkdocs_build(site.root, site.site)
    site.write({"site/.DS_Store": b""}).run("build")
    assert (site.site / "next/a/index.html").is_file()
    assert not (site.site / "sitemap.xml.gz").exists()


def test_changed_and_deleted_output_is_written_again(site):
    site.run("build")
    before = snapshot(site.site)
    site.write({"site/next/a/index.html": "Scribbled on", "site/latest/index.html": None}).run("build")
    assert snapshot(site.site) == before


def test_what_another_build_writes_meanwhile_is_replaced(site):
    hook = """
        import os, subprocess, sys

        def on_post_build(config):
            if os.environ.get("INTERFERE"):
                other = ["build", "-f", "other/mkdocs.yml", "-d", "site"]
                subprocess.run([sys.executable, "-m", "docstrata", *other], check=True)
    """
    site.write({"other/mkdocs.yml": "site_name: Other", "other/docs/index.md": "# Other", "hook.py": hook})
    site.configure({"hooks": ["hook.py"]}).run("build")
    before = snapshot(site.site)
    assert site.run("build", env={"INTERFERE": "1"}).stderr.count("Built ") == 2
    assert snapshot(site.site) == before


def test_a_failed_or_strict_build_leaves_the_last_site(site):
    site.run("build")
    before = snapshot(site.site)
    site.write({"docs/a.md": "[x](gone.md)"}).run("build", "--strict", code=1)
    site.write({"docs/a.md": b"\xff"}).run("build", code=1)
    assert snapshot(site.site) == before


def test_an_output_folder_that_is_a_symlink_stays_one(site, tmp_path):
    (tmp_path / "www").mkdir()
    site.site.symlink_to(tmp_path / "www")
    site.run("build")
    assert site.site.is_symlink()
    assert (tmp_path / "www/next/index.html").is_file()


@posix_only
def test_the_output_folder_keeps_its_mode(site):
    site.site.mkdir(mode=0o750)
    site.run("build")
    assert site.site.stat().st_mode & 0o777 == 0o750


@posix_only
@pytest.mark.parametrize("kind", ["volume", "bind mount", "layer of an image"])
def test_an_output_folder_that_cannot_be_moved_gets_new_contents(site, tmp_path, kind):
    lower, upper, work, top = (tmp_path / name for name in ("lower", "upper", "work", "top"))
    site.write({"versioned_docs/version-1/index.md": "# One"}).run("build", "-d", lower / "site")
    upper.mkdir(), work.mkdir()
    layers = f"lowerdir={lower},upperdir={upper},workdir={work},redirect_dir=nofollow"
    mounts = {
        "volume": small_disk(top / "site", 20),
        "bind mount": mounted(top / "site", "--bind", lower / "site"),
        "layer of an image": mounted(top, "-t", "overlay", "-o", layers, "overlay"),
    }
    with mounts[kind] as is_mounted:
        if not is_mounted:
            pytest.skip("this user may not mount one")
        (top / "site/lost+found").mkdir()
        for files in ({"docs/img/a.png": None}, {"docs/a.md": None, "docs/a": b"Now a file"}):
            site.write(files).run("build", "-d", top / "site")
            site.run("build")
            assert snapshot(top / "site") == snapshot(site.site)
        assert (top / "site/lost+found").is_dir()


def test_a_large_folder_is_checked_and_replaced_like_a_small_one(project):
    static = {f"static/{n % 3}/{n % 40}/{n}.txt": str(n) for n in range(20_001)}
    project.configure(static="static").write(static | {"docs/index.md": "# Home"}).run("build")
    project.write({"site/1/7/7.txt": "Scribbled on", "docs/index.md": "# Home\n\n## New"}).run("build")
    assert (project.site / "1/7/7.txt").read_text() == "7"
    assert sum(1 for _ in project.site.glob("*/*/*.txt")) == len(static)
    assert not list(project.root.glob(".site*"))
    assert "2/8/mine.txt" in project.write({"site/2/8/mine.txt": "Mine"}).run("build", code=2).stderr


@posix_only
@pytest.mark.parametrize("third_move", ["os.killpg(GROUP, signal.SIGKILL)", "raise OSError(5, 'I/O error')"])
def test_changed_files_move_in_all_or_none(site, tmp_path, third_move):
    """The build is killed, or the disk refuses, when some of the files have moved."""
    stumbling = f"""
import os, signal
from docstrata.cli.main import main

GROUP, replace, calls = os.getpgid(0), os.replace, []

def stumble(source, place):
    if "/site/" in str(place):
        calls.append(place)
        if len(calls) == 3:
            {third_move}
    return replace(source, place)

os.replace = stumble
main()
"""
    site.run("build")
    before = snapshot(site.site)
    site.write({"docs/a.md": "# A\n\nMore", "docs/img/a.png": None, "docs/new/b.md": "# B"})
    site.run("build", "-d", tmp_path / "whole")
    # The pipe is closed only when every process of the build has ended.
    command = [sys.executable, "-c", stumbling, "build"]
    code = subprocess.run(command, cwd=site.root, start_new_session=True, capture_output=True).returncode
    is_killed = "kill" in third_move
    assert code == (-9 if is_killed else 1)
    assert snapshot(site.site) == (snapshot(tmp_path / "whole") if is_killed else before)
    site.run("build")
    assert snapshot(site.site) == snapshot(tmp_path / "whole")
    assert not (site.site / "next/img").exists()
