"""A site builds with either theme's names, on whichever of Material and MaterialX is installed."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from docstrata.engine.forks import INSTALLED_THEME, IS_MATERIALX

from support.browser import static_host
from support.reading import visit
from support.stock import MKDOCS

WHO_RUNS = """
    import mkdocs

    def on_page_markdown(markdown, **_):
        return f"{markdown}\\n\\nBuilt by {mkdocs.__name__}."
    """


def test_a_release_keeps_the_other_themes_names(project):
    def write(theme):
        plugins = [{f"{theme}/search": {"separator": "[ +]"}}, f"{theme}/tags"]
        project.configure({"theme": {"name": theme}, "plugins": plugins, "hooks": ["hook.py"]}).commit()

    project.write({"docs/index.md": "---\ntags: [Trees]\n---\n# Home", "hook.py": WHO_RUNS})
    write("material")
    project.run("version", "add", "1.0")
    write("materialx")
    project.run("build", "--strict", env={"DOCSTRATA_START_METHOD": "spawn"})
    for version in ("1.0", "next"):
        page = project.page(version)
        assert f"mkdocs-{INSTALLED_THEME}-" in page.css_first("meta[name=generator]").attrs["content"]
        assert f"Built by {MKDOCS}." in page.css_first("article").text()
        assert page.css_first(".md-tag").text(strip=True) == "Trees"
        assert page.css_first(".ds-versions") and page.css_first(".md-search[data-index]")
        index = json.loads(project.read(f"site/{version}/search/search_index.json"))
        assert index["config"]["separator"] == "[ +]"


def test_properdocs_runs_where_mkdocs_is_not_installed(project):
    project.configure({"hooks": ["hook.py"]}).write({"docs/index.md": "# Home", "hook.py": WHO_RUNS})
    program = """if True:
        from importlib.machinery import PathFinder
        find = PathFinder.find_spec
        PathFinder.find_spec = lambda name, *rest: None if name == "mkdocs" else find(name, *rest)
        from docstrata.cli.main import main
        main()
        """
    subprocess.run([sys.executable, "-c", program, "build", "--strict"], cwd=project.root, check=True)
    assert "Built by properdocs." in project.page("next").css_first("article").text()


@pytest.mark.skipif(not IS_MATERIALX, reason="Material has no Pagefind")
def test_a_site_that_names_pagefind_searches_each_version_with_it(project, tab):
    project.configure({"plugins": [{"search": {"provider": "pagefind"}}]})
    project.write({"docs/index.md": "# Home\n\nA new wombat."})
    project.write({"versioned_docs/version-1.0/index.md": "# Home\n\nAn old wombat."}).run("build")
    with static_host(project.site) as url:
        for version, text in (("1.0", "An old wombat."), ("next", "A new wombat.")):
            visit(tab, f"{url}{version}/")
            tab.click(".md-search__input")
            tab.keyboard.type("wombat")
            expect(tab.locator(".md-search-result__list")).to_contain_text(text)
