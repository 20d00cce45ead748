"""Real plugins and hooks through a release cycle: each version equals stock MkDocs at its own commit."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from docstrata.engine.forks import IS_MATERIALX

from support.project import GIT_ENV, Project, snapshot
from support.stock import facts_of, mkdocs_build

CONFIG = """
site_name: Widget
site_url: https://docs.example.org/
theme: {name: material}
extra: {release: "RELEASE", token: !ENV [WIDGET_TOKEN, none]}
markdown_extensions: [pymdownx.superfences, pymdownx.snippets]
hooks: [hooks/facts.py]
plugins:
  - search
  - blog
  - include-markdown
  - macros
  - git-revision-date-localized: {type: iso_date, fallback_to_build_date: false}
  - mkdocstrings: {handlers: {python: {paths: [src]}}}
  - redirects: {redirect_maps: {old.md: index.md}}
"""
HOOK = """
import os
from pathlib import Path

def on_page_markdown(markdown, **_):
    import widget
    facts = Path("facts/limit.txt").read_text(), *sorted(os.listdir("facts")), widget.COLOUR
    return markdown.replace("FACTS", " ".join(facts)).replace("EXTRA", str(Path("extra.txt").exists()))
"""


def release_files(release):
    return {
        "mkdocs.yml": CONFIG.replace("RELEASE", release),
        "README.md": f"The readme of {release}.\n",
        "notes.md": f"Notes on {release}.\n",
        "facts/limit.txt": f"limit-{release}",
        "src/widget/__init__.py": f'"""Widget {release}."""\nCOLOUR = "colour-{release}"\n\ndef turn(by: int):\n    """Turn it."""\n',
    }


PAGES = {
    ".gitignore": "site\n__pycache__\n",
    "hooks/facts.py": HOOK,
    "docs/index.md": '# Home\n\n`pip install widget=={{ release }}` FACTS\n\n{% include-markdown "../README.md" %}\n\n--8<-- "notes.md"\n',
    "docs/api.md": "# API\n\n::: widget\n",
    "docs/guide.md": "# Guide\n\nPress the grene button, then [turn][widget.turn].\n\n```python\nturn(1)\n```\n",
    "docs/blog/index.md": "# Blog\n",
    "docs/blog/posts/hello.md": "---\ndate: 2024-01-02\n---\n# Hello\n\nA post.\n",
}


def commit_on(project, day):
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
    if not (project.root / ".git").exists():
        project.git("init", "-q", "-b", "main")
    project.git("add", "-A")
    subprocess.run(
        ["git", "commit", "-qm", day], cwd=project.root, env=os.environ | GIT_ENV | dates, check=True
    )


def with_code(project):
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(project.root / "src"), os.environ.get("PYTHONPATH")]))
    }


def stock_facts(project, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", with_code(project)["PYTHONPATH"])
        mkdocs_build(project.root, folder)
    return facts_of(folder)


def assert_same(ours, stock):
    assert len(stock) > 5
    for name in stock:
        assert ours[name] == stock[name], name


def test_each_release_equals_stock_at_its_commit_and_a_rebuild_equals_a_clean_one(
    project, tmp_path, monkeypatch
):
    stock = {}
    commit_on(project.write(PAGES | release_files("1.0")), "2020-02-03")
    project.git("tag", "v1.0")
    stock["1.0"] = stock_facts(project, tmp_path / "stock-1.0", monkeypatch)
    commit_on(project.write(release_files("2.0") | {"docs/api.md": "# Calls\n\n::: widget\n"}), "2021-04-05")
    stock["2.0"] = stock_facts(project, tmp_path / "stock-2.0", monkeypatch)
    project.run("version", "add", "2.0", env={"WIDGET_TOKEN": "a-secret"})
    assert "a-secret" not in project.read("versioned_docs/version-2.0/.frozen/settings.yml")
    project.write(release_files("3.0") | {"facts/new.txt": ""})
    project.run("version", "add", "1.0", "--ref", "v1.0")
    commit_on(project, "2022-06-07")
    stock["next"] = stock_facts(project, tmp_path / "stock-next", monkeypatch)

    env = with_code(project)
    project.run("build", env=env)
    for name, facts in stock.items():
        assert_same(facts_of(project.site / name), facts)
    home = project.page("1.0").css_first("article").text()
    assert all(word in home for word in ("widget==1.0", "limit-1.0", "colour-1.0", "readme of 1.0"))
    assert ("2020-02-03" in home) != IS_MATERIALX  # The fork's templates do not show this plugin's date.
    assert not project.git("status", "--porcelain") and len(project.git("worktree", "list").splitlines()) == 1

    project.write({"docs/guide.md": PAGES["docs/guide.md"].replace("grene", "green")})
    project.run("backport", "--to", "2.0", "--write")
    assert "Building versions: 2/2" in project.run("build", env=env).stderr
    assert "green" in project.page("2.0/guide").text()
    project.run("build", "--no-cache", "-d", tmp_path / "clean", env=env)
    assert snapshot(project.site) == snapshot(tmp_path / "clean")


TODAY_ONLY = """
import subprocess, sys

def on_page_content(html, **_):
    if os.environ["MIKE_DOCS_VERSION"] == "next":
        printed = subprocess.run([sys.executable, "-S", "-c", "print(open('mood.txt').read())"], capture_output=True, text=True)
        return html + f"<p>{printed.stdout} {os.environ['WEATHER']}</p>"
"""


def test_a_rebuild_follows_all_that_a_hook_reads(project, tmp_path):
    """The release has no commit, so its hook reads today's files. Those of `next` also run a program."""
    pages = {"index.md": "# Home\n\nFACTS EXTRA\n", "a.md": "# A\n\n```sh\nls\n```\n"}
    project.write(
        {
            f"{folder}/{name}": text
            for folder in ("docs", "versioned_docs/version-1.0")
            for name, text in pages.items()
        }
    )
    project.write(release_files("1") | {"hooks/facts.py": HOOK + TODAY_ONLY, "mood.txt": "calm"})
    project.configure({"hooks": ["hooks/facts.py"], "markdown_extensions": ["pymdownx.superfences"]})
    env = with_code(project) | {"WEATHER": "fine"}
    project.run("build", env=env)
    assert "Building versions: 1/1" in project.run("build", env=env).stderr

    changes = [
        ({"facts/limit.txt": "raised"}, "raised"),
        ({"facts/another.txt": ""}, "another.txt"),
        ({"extra.txt": ""}, "True"),
        ({"src/widget/__init__.py": 'COLOUR = "mauve"'}, "mauve"),
    ]
    chance = random.Random(1)
    chance.shuffle(changes)
    for step, (files, word) in enumerate(changes):
        folder = chance.choice(["docs", "docs", "versioned_docs/version-1.0"]) if step == 1 else "docs"
        project.write(files | {"mood.txt": f"mood-{step}", f"{folder}/a.md": f"# A {chance.random()}\n"})
        project.run("build", env=env | {"WEATHER": f"weather-{step}"})
        assert word in project.page("1.0").css_first("article").text()
        assert f"mood-{step}\n weather-{step}" in project.page("next").css_first("article").text()
    project.run("build", "--no-cache", "-d", tmp_path / "clean", env=env | {"WEATHER": "weather-3"})
    assert snapshot(project.site) == snapshot(tmp_path / "clean")


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_an_empty_hook_changes_no_byte_of_the_example(tmp_path, dialect):
    example = Path(__file__).parents[2] / "examples" / "scheduler"
    project = Project(
        shutil.copytree(example, tmp_path / "example", ignore=shutil.ignore_patterns("site", ".cache"))
    )
    settings = project.read("mkdocs.yml").replace(
        "  - docstrata:\n", f"  - docstrata:\n      dialect: {dialect}\n"
    )
    assert dialect in settings
    project.write({"mkdocs.yml": settings}).run("build", "-d", tmp_path / "without")
    project.write({"mkdocs.yml": settings + "\nhooks: [nothing.py]\n", "nothing.py": ""}).run("build")
    assert snapshot(project.site) == snapshot(tmp_path / "without")


def test_a_hook_may_change_the_sidebar_between_pages_and_rewrite_the_themes_script(project, tmp_path):
    hook = """
        from pathlib import Path

        def on_page_context(context, page, nav, **_):
            nav.pages[0].title = f"Seen from {page.file.name}"

        def on_post_build(config):
            for script in Path(config.site_dir).glob("assets/javascripts/bundle.*.js"):
                script.write_text("// Rewritten")
        """
    project.configure({"hooks": ["hook.py"]}).write({"hook.py": hook})
    project.write({f"docs/{name}.md": f"# {name}" for name in ("index", "a", "b")}).run("build")
    page = project.page("next/b")
    assert "Seen from b" in page.css_first(".md-nav--primary").text()
    script = page.css_first("script[src*=bundle]").attrs["src"]
    assert (project.site / "next/b" / script).read_text() == "// Rewritten"
