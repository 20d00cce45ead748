"""The first invariant: in the mkdocs dialect, pages are what `mkdocs build` gives."""

import json
import textwrap

import pytest

from support.project import snapshot
from support.stock import facts_of, mkdocs_build

CONFIG = """
site_name: Orchard & Co
site_url: https://docs.example.org/orchard/
repo_url: https://git.example.org/orchard
edit_uri: edit/main/docs/
use_directory_urls: {directories}
exclude_docs: private.md
not_in_nav: loose.md
theme:
  name: material
  features: [{features}]
  {theme}
markdown_extensions:
  - abbr
  - admonition
  - attr_list
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight: {{anchor_linenums: true}}
  - pymdownx.inlinehilite
  - pymdownx.snippets: {{auto_append: [includes/terms.md]}}
  - pymdownx.superfences
  - pymdownx.tabbed: {{alternate_style: true}}
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
  - toc: {{permalink: true}}
{more}
"""
NAV = """
nav:
  - index.md
  - Guide:
      - guide/index.md
      - Pruning <em>well</em>: guide/pruning.md
      - Deep:
          - guide/deep/roots.md
          - guide/deep/café au lait.md
  - Reference:
      - reference/README.md
      - reference/api.md
  - Source: https://git.example.org/orchard
"""
FILES = {
    "includes/terms.md": "*[HTML]: Hypertext Markup Language\n",
    "includes/tool.py": "def prune(tree):\n    return tree\n",
    "docs/index.md": """
        # Welcome :material-tree:

        HTML, [the guide](guide/index.md), [an anchor](guide/pruning.md#when?x=1&y=2), <me@example.org>,
        [café](guide/deep/café%20au%20lait.md), [missing](gone.md), [raw](/absolute/) and a note[^1].

        ![A leaf](img/leaf.svg){ width=20 } <a href="guide/pruning.md">left alone</a>

        [^1]: With a [link](reference/api.md).
        """,
    "docs/guide/index.md": "---\nicon: material/book\nstatus: new\n---\n# Guide\n\n## First\n### Inner\n## Second\n",
    "docs/guide/pruning.md": """
        ---
        title: How & when to prune
        description: Cut "carefully"
        tags: [trees]
        search: {boost: 2}
        ---

        ## When

        !!! note "Winter"
            Use `#!python prune(tree)`.

        === "Python"
            ```python title="tool.py" linenums="1" hl_lines="2"
            --8<-- "includes/tool.py"
            ```

        === "Table"
            | a | b |
            |---|---|
            | 1 | [up](../index.md) |

        ## Secret { data-search-exclude }

        Not searched.
        """,
    "docs/guide/deep/roots.md": "Title: In MultiMarkdown\n\nNo heading here.\n",
    "docs/guide/deep/café au lait.md": "---\nhide: [toc]\nsearch: {exclude: true}\n---\n# Café\n\n## Au lait\n",
    "docs/reference/README.md": "# Reference\n",
    "docs/reference/api.md": "# API `v1`\n\n# A second title\n\n## Calls\n",
    "docs/loose.md": "# Loose\n",
    "docs/private.md": "# Private\n",
    "docs/img/leaf.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "overrides/main.html": """
        {% extends "base.html" %}
        {% block content %}<p class="stamp">{{ page.file.src_uri }} {{ page.markdown | length }}</p>
        {{ super() }}{% endblock %}
        """,
    "overrides/assets/own.css": "p { color: green }",
    "partials/partials/toc-item.html": '<li><a href="{{ toc_item.url }}">{{ page.url }}{{ toc_item.title }}</a></li>',
    "hook.py": """
        def on_page_markdown(markdown, page, **_):
            return markdown + "\\n\\n## From a hook\\n"

        def on_page_content(html, **_):
            return html.replace("Winter", "Spring")

        def on_nav(nav, **_):
            nav.items.reverse()
        """,
}
TABS = "navigation.tabs, navigation.sections, navigation.indexes, navigation.path, content.action.edit"
CASES = {
    "plain": {"features": "navigation.footer", "more": NAV},
    "automatic navigation": {"features": "navigation.indexes, navigation.footer, content.action.view"},
    "tabs": {"features": TABS, "more": NAV},
    "pruned, as files": {"features": "navigation.prune, toc.integrate", "directories": "false", "more": NAV},
    "a page listed twice": {"more": NAV + "  - Again: [guide/pruning.md]\n"},
    "overrides": {"features": TABS, "theme": "custom_dir: overrides", "more": NAV},
    "an overridden partial": {"theme": "custom_dir: partials", "more": NAV},
    "a plugin, a hook and overrides": {
        "features": TABS,
        "theme": "custom_dir: overrides",
        "more": NAV + "plugins: [search, tags]\nhooks: [hook.py]\n",
    },
}


def orchard(project, case):
    config = CONFIG.format(**{"directories": "true", "features": "", "theme": "", "more": ""} | CASES[case])
    return project.write(FILES | {"mkdocs.yml": config})


@pytest.mark.parametrize("case", CASES)
def test_pages_navigation_and_search_match_stock(project, tmp_path, case):
    orchard(project, case).run("build")
    mkdocs_build(project.root, tmp_path / "stock")
    ours, stock = facts_of(project.site / "next"), facts_of(tmp_path / "stock")
    assert len(stock) == 9
    for name in stock:
        assert ours[name] == stock[name], name
    assert (project.site / "next/img/leaf.svg").is_file()
    assert (project.site / "next/assets/own.css").is_file() == ("overrides" in case)


@pytest.mark.parametrize("case", ["plain", "tabs", "pruned, as files", "overrides"])
def test_remembered_frames_and_sidebars_give_the_same_bytes_as_whole_templates(project, tmp_path, case):
    orchard(project, case).run("build", "--no-cache")
    project.run("build", "--no-cache", "-d", tmp_path / "whole", env={"DOCSTRATA_PLAIN_TEMPLATES": "1"})
    assert snapshot(project.site) == snapshot(tmp_path / "whole")


def test_a_hook_gets_every_event_and_an_unchanged_release_does_not_run_again(project, tmp_path):
    log = tmp_path / "events"
    hook = f"""
        import mkdocs.plugins

        def recorder(name):
            def record(*_, **__):
                with open({str(log)!r}, "a") as file:
                    print(name, file=file)
            return record

        globals().update({{"on_" + name: recorder(name) for name in mkdocs.plugins.EVENTS}})
        """
    project.write({"hook.py": hook, "docs/index.md": "# Hi", "versioned_docs/version-1.0/index.md": "# Hi"})
    project.write({"mkdocs.yml": "site_name: S\ntheme: material\nhooks: [hook.py]\n"})
    mkdocs_build(project.root, tmp_path / "stock")
    stock = log.read_text()
    assert {"startup", "page_read_source", "post_page", "shutdown"} <= set(stock.split())
    log.unlink()
    for _ in range(2):
        project.run("build", env={"DOCSTRATA_WORKERS": "1"})
    assert log.read_text() == stock * 3


def test_a_built_in_theme_keeps_its_assets_and_gets_mikes_selector(project):
    project.write({"mkdocs.yml": "site_name: S\ntheme: readthedocs\n", "docs/index.md": "# Hi"}).run("build")
    scripts = [node.attrs["src"] for node in project.page("next").css("script[src]")]
    assert "js/version-select.js" in scripts
    assert all((project.site / "next" / script).is_file() for script in scripts if "//" not in script)


def test_stock_mkdocs_renders_the_docusaurus_dialect_through_the_plugin(project, tmp_path):
    page = "---\nid: first\ntitle: First <b>\n---\n:::tip\nSee [it](./other.mdx) ![x](./x.png)\n:::\n"
    project.configure(dialect="docusaurus").write(
        {"docs/a.md": page, "docs/other.mdx": "# O", "docs/x.png": b"png"}
    )
    mkdocs_build(project.root, project.site)
    page = project.page("first")
    assert page.css_first("article h1").text() == "First <b>"
    assert page.css_first(".admonition.tip a").attrs["href"] == "../other/"
    assert (project.site / "first" / page.css_first("article img").attrs["src"]).read_bytes() == b"png"
    assert "first/" in [
        entry["location"] for entry in json.loads(project.read("site/search/search_index.json"))["docs"]
    ]


def test_hooks_work_in_the_docusaurus_dialect(project):
    project.configure({"hooks": ["hook.py"]}, dialect="docusaurus")
    project.write({"hook.py": textwrap.dedent(FILES["hook.py"]), "docs/a.md": ":::note\nWinter\n:::\n"}).run(
        "build"
    )
    article = project.page("next/a").css_first("article")
    assert "Spring" in article.css_first(".admonition").text()
    assert article.css_first("h2#from-a-hook")


def test_stock_mkdocs_still_validates_anchors_with_the_plugin(project):
    project.configure({"validation": {"anchors": "warn"}})
    project.write({"docs/index.md": "# Home\n\n[a](#gone) [b](b.md#lost) [c](#home)", "docs/b.md": "# B"})
    said = mkdocs_build(project.root, project.site)
    assert "'#gone'" in said and "'#lost'" in said and "'#home'" not in said
