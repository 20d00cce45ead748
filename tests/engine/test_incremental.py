"""The second and third invariants: a rebuild equals a clean build, and the same sources give the same bytes."""

import os
import random
import shutil

import pytest

from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.settings import load_settings
from docstrata.dialects.catalog import read_catalog

from support.project import Project, snapshot

FOLDERS = ["docs", "versioned_docs/version-1.0", "versioned_docs/version-1.1"]
NAMES = ["index.md", "a.md", "b.md", "guide/c.md", "guide/d.md", "guide/deep/e.md"]
EXTENSIONS = {"markdown_extensions": ["pymdownx.snippets", "pymdownx.superfences"]}


def page(chance, name, dialect):
    up = "../" * name.count("/")
    part = {
        "mkdocs": '--8<-- "shared/part.md"',
        "docusaurus": f"import Part from './{up}_part.md';\nimport Far from '@site/shared/part.md';\n\n<Part/>\n\n<Far/>",
    }
    blocks = [f"# Title {chance.randrange(3)}", f"## Part {chance.randrange(3)}", "```yaml\na: 1\n```"]
    blocks += [f"[link]({up}{chance.choice(NAMES)}#part-1)", f"![picture]({up}p{chance.randrange(3)}.png)"]
    return "\n\n".join(blocks + [part[dialect]] * chance.randrange(2)) + "\n"


def start(project, chance, dialect, config=EXTENSIONS):
    pages = {name: page(chance, name, dialect) for name in NAMES} | {"_part.md": "Near", "p0.png": b"0"}
    project.write({f"{folder}/{name}": text for folder in FOLDERS for name, text in pages.items()})
    project.write({"shared/part.md": "Far", "static/robots.txt": "", "pages/about.md": "# About"})
    return project.configure(config, dialect=dialect, static="static", pages="pages")


def change(project, chance, dialect):
    folder, name = chance.choice(FOLDERS), chance.choice(NAMES[1:])
    file = project.root / folder / name
    match chance.randrange(7):
        case 0 if file.exists():
            file.unlink()
        case 1 if file.exists():
            file.replace(file.with_name(f"moved-{chance.randrange(3)}.md"))
        case 2:
            project.write({f"{folder}/p{chance.randrange(3)}.png": chance.randbytes(2)})
        case 3:
            project.write({chance.choice([f"{folder}/_part.md", "shared/part.md"]): f"## P{chance.random()}"})
        case 4 if file.exists():
            before = file.stat()
            file.write_text(file.read_text().replace("Title", "Eltit"))
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        case _:
            project.write({f"{folder}/{name}": page(chance, name, dialect)})


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_rebuild_equals_a_clean_build_after_random_changes(project, tmp_path, dialect, seed):
    chance = random.Random(seed)
    start(project, chance, dialect).run("build")
    for step in range(5):
        for _ in range(chance.randint(1, 4)):
            change(project, chance, dialect)
        clean = tmp_path / f"clean-{step}"
        assert project.findings("build", code=0) == project.findings(
            "build", "--no-cache", "-d", clean, code=0
        )
        assert snapshot(project.site) == snapshot(clean)


@pytest.mark.parametrize(("dialect", "hooks"), [("mkdocs", []), ("docusaurus", []), ("mkdocs", ["hook.py"])])
def test_the_same_sources_give_the_same_bytes(project, tmp_path, dialect, hooks):
    start(project, random.Random(3), dialect, EXTENSIONS | {"hooks": hooks}).write({"hook.py": ""})
    other = Project(shutil.copytree(project.root, tmp_path / "élse where", copy_function=shutil.copy))
    project.run("build", env={"DOCSTRATA_WORKERS": "1", "PYTHONHASHSEED": "1"})
    elsewhere = {"DOCSTRATA_WORKERS": "3", "DOCSTRATA_START_METHOD": "spawn", "SOURCE_DATE_EPOCH": "86400"}
    other.run("build", env=elsewhere | {"PYTHONHASHSEED": "2"})
    assert snapshot(project.site) == snapshot(other.site)


def test_only_the_edited_version_is_built_again(project):
    start(project, random.Random(4), "docusaurus").run("build")
    assert "Building" not in project.run("build").stderr
    project.write({"docs/a.md": "# New"})
    assert "Building versions: 1/1" in project.run("build").stderr


def test_the_cache_sees_the_environment_and_a_snippet_that_appears(project):
    config = "site_name: !ENV NAME\ntheme: material\nmarkdown_extensions: [pymdownx.snippets]\n"
    project.write({"mkdocs.yml": config, "docs/index.md": '--8<-- "late.md"\n'}).run(
        "build", env={"NAME": "One"}
    )
    project.write({"late.md": "Arrived"}).run("build", env={"NAME": "One"})
    assert "Arrived" in project.page("next").css_first("article").text()
    project.run("build", env={"NAME": "Two"})
    assert project.page("next").css_first("title").text() == "Two"


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"123456789"]
)
def test_a_damaged_cache_is_rebuilt(project, damage):
    start(project, random.Random(5), "docusaurus").run("build")
    before = snapshot(project.site)
    files = [path for path in (project.root / ".cache").rglob("*") if path.is_file()]
    for share in ([path for path in files if "packs" in path.parts], files):
        for path in share:
            path.write_bytes(damage(path.read_bytes()))
        shutil.rmtree(project.site)
        project.run("build")
        assert snapshot(project.site) == before


def test_no_cache_keeps_none(project):
    project.configure().write({"docs/index.md": "# Hi"}).run("build", "--no-cache")
    assert sorted(path.name for path in project.root.iterdir()) == ["docs", "mkdocs.yml", "site"]


def test_the_cache_sees_that_a_release_alone_has_a_page_now(project):
    pages = {f"{folder}/{name}.md": f"# {name}" for folder in FOLDERS[:2] for name in ("index", "loose")}
    project.configure({"nav": ["index.md"]}).write(pages).run("build")
    assert "loose" not in project.page("1.0").css_first(".md-nav--primary").text()
    project.write({"docs/loose.md": None}).run("build")
    assert "loose" in project.page("1.0").css_first(".md-nav--primary").text()


def test_a_page_that_is_saved_during_a_build_does_not_pass_for_its_earlier_self(project, tmp_path):
    project.configure().write({"docs/a.md": "# Before"})
    settings, cache = load_settings(project.root / "mkdocs.yml"), Cache(tmp_path / "cache")
    catalog = read_catalog(settings, cache)
    project.write({"docs/a.md": "# After"})
    edition = catalog.editions["next"]
    with pytest.raises(Failure, match="changed meanwhile"):
        edition.text_of(edition.pages["a.md"])
