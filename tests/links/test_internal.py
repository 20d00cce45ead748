"""`links check` and `links fix` within the site."""

import pytest

from support.project import Project, snapshot

SETUP = "Download the archive, unpack it anywhere and run the installer with your own account."
OPTION = "\nType: a whole number. Default: 10.\n"
OLD = "versioned_docs/version-1.3"


def outcome(findings, file):
    """For each line of a file that has a finding, its rule and mend."""
    return {f["line"]: (f["rule"], f["mend"]) for f in findings if f["file"] == file}


def lines(cases):
    return "\n\n".join(case[0] for case in cases) + "\n"


def expected(cases):
    return {2 * index + 1: tuple(case[1:]) for index, case in enumerate(cases) if case[1:]}


IN_NEXT = [
    ("# Home",),
    ("[fine](guide.md#first-steps) [top](#top) [empty](#) [text](guide.md#first-steps:~:text=words)",),
    ('<b id="f1">1</b> [note](#f1) [accent](guide.md#gr%C3%B6%C3%9Fe) [mail](mailto:a@example.org)',),
    ("[own](https://docs.example.org/docs/next/guide/) [about](/about/) [file](/robots.txt)",),
    ("`[code](nowhere.md)` <!-- [comment](nowhere.md) -->",),
    ("Größe 😀 [case](guide.md#First_Steps)", "broken-anchor", "guide.md#first-steps"),
    ("[heading](guide.md#installing)", "broken-anchor", "guide.md#setting-up"),
    ("[section is gone](guide.md#legacy)", "broken-anchor", ""),
    ("[typo](guide.md#first-stops)", "broken-anchor", "perhaps guide.md#first-steps"),
    ("[renamed](old-name.md#Tuning)", "broken-link", "ops/new-name.md#tuning"),
    ("[moved](misc/faq.md?x=1)", "broken-link", "perhaps ops/faq.md?x=1"),
    ("[same words](Ops/FAQ.md?x=1)", "broken-link", "ops/faq.md?x=1"),
    ("[another release](notes/1.1.0.md)", "broken-link", "perhaps notes/1.10.md"),
    ("[another language](api/c++.md)", "broken-link", "perhaps api/c.md"),
    ("[another step](api/c.md#step-1-2)", "broken-anchor", "perhaps api/c.md#step-12"),
    ("[the heading's words](api/c.md#Step-3.4)", "broken-anchor", "api/c.md#step-34"),
    ("[another option](api/c.md#old-wait)", "broken-anchor", ""),
    ('<img src="/robots.txt" srcset="/robots.txt 1x, gone.png 2x" />', "broken-image", ""),
    ('<object data="gone.pdf"></object>', "broken-image", ""),
    ('<video poster="gone.jpg"></video>', "broken-image", ""),
    ('<b style="background: url(gone.gif)">b</b>', "broken-image", ""),
    ('<img srcset="img/logo.png 1x, img/LOGO.png 2x" />', "broken-image", "img/logo.png"),
    ("[two](overview.md)", "broken-link", "perhaps api/overview.md or ops/overview.md"),
    ("[removed](plugins.md)", "broken-link", "perhaps api/plugins.md"),
    ("[nothing like it](nowhere.md)", "broken-link", ""),
    ("![case](img/Logo.PNG)", "broken-image", "img/logo.png"),
    ("![gone](img/none.png)", "broken-image", ""),
    ("[host](http://docs.example.org/About)", "broken-link", "http://docs.example.org/about"),
    ("[host](https://DOCS.example.org/about/#nope)", "broken-anchor", ""),
    ("[malformed](https://exa_mple..org/)", "malformed-url", ""),
]
IN_OLD = [
    ("# Home",),
    ("[its own heading](guide.md#installing) [its own page](old-name.md)",),
    ("[next](/docs/next/guide)", "leaves-version", "guide.md"),
    ("[host](https://docs.example.org/docs/guide#First-Steps)", "broken-anchor", "guide.md#first-steps"),
    ("[alias](/docs/latest/guide/#first-steps)", "leaves-version", "guide.md#first-steps"),
    ("[renamed since](/docs/next/ops/new-name/)", "leaves-version", "old-name.md"),
    (
        "<https://docs.example.org/docs/next/guide/>",
        "leaves-version",
        "https://docs.example.org/docs/1.3/guide/",
    ),
    ('<a href="/docs/next/guide/?a=1">raw</a>', "leaves-version", "guide/?a=1"),
    ("[a release by name](/docs/2.0/guide/) [only there](/docs/next/ops/faq/)",),
    ("Before you upgrade, read [this](/docs/next/guide/#first-steps).",),
    ("To upgrade, [see](/docs/next/guide/#First-Steps).", "broken-anchor", "/docs/next/guide/#first-steps"),
    ("To upgrade, [see](/docs/next/old-name/).", "broken-link", "/docs/next/ops/new-name/"),
    ("[The development docs](/docs/next/)",),
    ("[not here yet](ops/faq.md)", "broken-link", ""),
]


@pytest.fixture(scope="module", params=["mkdocs", "docusaurus"])
def site(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("site"))
    project.configure(dialect=request.param, prefix="docs", pages="pages", static="static")
    guide = f'# Guide\n\n## First steps\n\n<a id="größe"></a>Begin.\n\n## Setting up\n\n{SETUP}\n'
    tuning = f"# Operations\n\n## Tuning\n\n{SETUP}\n\nRaise the limits first.\n\nThen watch the queues.\n"
    old_guide = guide.replace("Setting up", "Installing") + "\n## Legacy\n\nNothing of this is left.\n"
    return project.write(
        {
            "docs/index.md": lines(IN_NEXT),
            "docs/guide.md": guide + "\n## Brand new\n\nOther words altogether.\n",
            "docs/ops/new-name.md": tuning,
            "docs/ops/faq.md": "# Questions\n",
            "docs/ops/overview.md": "# Running it\n",
            "docs/api/overview.md": "# Calling it\n",
            "docs/api/plugins.md": "# Interfaces for extending the server\n",
            "docs/img/logo.png": b"png",
            "docs/notes/1.10.md": "# Notes\n",
            "docs/api/c.md": f"# C\n\n## Step 12\n\n## Step 3.4\n\n## Workers\n{OPTION}\n## Retries\n{OPTION}",
            f"{OLD}/api/c.md": f"# C\n\n## Workers\n{OPTION}\n## Old wait\n{OPTION}",
            "versioned_docs/version-2.0/index.md": "# Home\n\n[the latest is this one](/docs/guide/)\n",
            "versioned_docs/version-2.0/guide.md": guide,
            "versioned_docs/version-2.0/old-name.md": tuning,
            f"{OLD}/index.md": lines(IN_OLD),
            f"{OLD}/guide.md": old_guide,
            f"{OLD}/old-name.md": tuning,
            f"{OLD}/plugins.md": "# A list of third parties' add-ons\n\nNone so far.\n",
            "pages/about.md": "# About\n\n[docs](/docs/guide#Setting-Up)\n\n[moved](/docs/next/old-name)\n",
            "static/robots.txt": "",
        }
    )


def test_each_version_is_judged_by_its_own_pages_and_then_fixed(site):
    before = snapshot(site.root)
    found = site.findings("links", "check", "--no-cache", code=1)
    assert outcome(found, "docs/index.md") == expected(IN_NEXT)
    assert outcome(found, f"{OLD}/index.md") == expected(IN_OLD)
    assert outcome(found, "pages/about.md") == {
        3: ("broken-anchor", "/docs/guide#setting-up"),
        5: ("broken-link", "/docs/next/ops/new-name"),
    }
    assert {f["file"] for f in found} == {"docs/index.md", f"{OLD}/index.md", "pages/about.md"}
    case = next(f for f in found if "First_Steps" in f["message"])
    assert (case["column"], case["versions"], case["severity"]) == (16, ["next"], "error")

    shown = site.run("links", "fix", "--no-cache", code=1)
    assert "+[heading](guide.md#setting-up)\n" in shown.stdout
    assert snapshot(site.root) == before

    site.run("links", "fix", "--write", code=1)
    assert "Größe 😀 [case](guide.md#first-steps)\n" in site.read("docs/index.md")
    assert "[next](guide.md)\n" in site.read(f"{OLD}/index.md")
    left = site.findings("links", "fix", "--write", code=1)
    unsafe = [f for f in found if not f["mend"] or f["mend"].startswith("perhaps")]
    assert left == unsafe


def test_build_warns_by_the_same_judgement_and_a_copy_is_shown_once(project):
    page = "# Home\n\n## Usage\n\n[u](#Usage)\n"
    project.configure().write({"docs/index.md": page, f"{OLD}/index.md": page})
    assert project.run("build").output.count("broken link #Usage: no such anchor [next, 1.3]") == 1
    project.run("build", "--strict", code=1)
    annotations = project.run("links", "check", "--format", "github", code=1).stdout
    assert f"::error file={OLD}/index.md,line=5,col=5::" in annotations
    project.run("links", "fix", "--write", "--summary", "out/summary.md")
    assert "### Rewritten (1)" in project.read("out/summary.md")
    assert "| `docs/index.md:5` | `next, 1.3` |" in project.read("out/summary.md")
    project.run("build", "--strict")


def test_links_into_a_version_that_was_not_built_are_not_broken(project):
    project.configure().write(
        {"docs/index.md": "[old](/1.3/a/) [latest](/a/) ![gone](x.png)\n", f"{OLD}/a.md": "# A\n"}
    )
    output = project.run("build", "--only", "next").output
    assert output.count("broken") == 1
    assert "broken image x.png" in output


def test_a_base_path_and_raw_html_beside_markdown(project):
    cases = [
        ("![fine](logo.png) [fine](/proj/next/other/) [other site](https://docs.example.org/else/)",),
        ('<img src="logo.png">', "broken-image", "../logo.png"),
        ("[no base](/other/)", "broken-link", "other.md"),
        ("[no extension](other)", "broken-link", "other.md"),
        ("[beside](/bugs/)", "outside-site", ""),
        ("[repository](../CHANGES.md)", "broken-link", "perhaps changes.md"),
    ]
    project.configure({"site_url": "https://docs.example.org/proj/"})
    project.write({"docs/page.md": lines(cases), "docs/other.md": "# O\n", "docs/logo.png": b"png"})
    project.write({"CHANGES.md": "# Log\n", "docs/changes.md": "# Making changes\n"})
    assert outcome(project.findings("links", "check", code=1), "docs/page.md") == expected(cases)


def test_a_snippet_is_fixed_where_it_stands_unless_its_pages_disagree(project):
    project.configure({"markdown_extensions": ["pymdownx.snippets", "admonition"]})
    project.write(
        {
            "docs/a.md": '# A\n\n## Usage\n\n## Keys\n\n!!! note\n\n    --8<-- "parts/outer.md"\n',
            "docs/b.md": '# B\n\n## Usage\n\n<a id="Keys"></a>\n\n--8<-- "parts/inner.md"\n',
            "docs/c.md": '# C\n\n```\n--8<-- "parts/code.md"\n```\n\n[u](#Usage)\n',
            "parts/outer.md": '--8<-- "parts/inner.md"\n',
            "parts/inner.md": "Text\n\n[u](#Usage) [k](#Keys)\n",
            "parts/code.md": "[u](#Usage)\n",
        }
    )
    left = [f for f in project.findings("links", "fix", "--write", code=1) if f["rule"] != "rewritten"]
    assert project.read("parts/inner.md") == "Text\n\n[u](#usage) [k](#Keys)\n"
    assert [(f["file"], f["line"]) for f in left] == [("docs/c.md", 7), ("parts/inner.md", 3)]
    assert "share this link" in left[1]["mend"]


def test_a_partial_and_a_sidebar_are_fixed_where_they_stand(project):
    link = {"type": "link", "label": "Use", "href": "/next/a#Usage"}
    project.configure(dialect="docusaurus").write(
        {
            "docs/a.mdx": "import Part from './_part.mdx';\n\n# A\n\n## Usage\n\n<Part />\n",
            "docs/_part.mdx": "Text\n\n[u](#Usage)\n",
            "sidebars.json": {"docs": ["a", link]},
        }
    )
    project.run("links", "fix", "--write")
    assert project.read("docs/_part.mdx") == "Text\n\n[u](#usage)\n"
    assert '"href": "/next/a#usage"' in project.read("sidebars.json")


def test_the_nav_is_fixed_only_if_every_version_needs_it(project):
    project.configure({"nav": ["index.md", {"Guide": "guide.md"}, {"FAQ": "help/FAQ.md"}]})
    pages = {"index.md": "# Home\n", "help/faq.md": "# FAQ\n"}
    project.write({f"{folder}/{name}": text for name, text in pages.items() for folder in ("docs", OLD)})
    project.write({"docs/Guide.md": "# Guide\n", f"{OLD}/guide.md": "# Guide\n"})
    before = project.read("mkdocs.yml")
    left = [f for f in project.findings("links", "fix", "--write", code=1) if f["rule"] != "rewritten"]
    assert project.read("mkdocs.yml") == before.replace("FAQ.md", "faq.md")
    assert [(f["file"], f["line"], f["versions"]) for f in left] == [("mkdocs.yml", 7, ["next"])]


def test_a_link_that_a_hook_made_is_reported_at_its_page(project):
    hook = "def on_page_markdown(markdown, **_):\n    return markdown + '\\n[made](#Home)'\n"
    project.configure({"hooks": ["hook.py"]}).write({"hook.py": hook, "docs/index.md": "# Home\n"})
    found = project.findings("links", "fix", "--write", code=1)
    assert outcome(found, "docs/index.md") == {1: ("broken-anchor", "perhaps #home")}


def test_a_version_from_git_gets_one_note_and_no_edit(project):
    project.configure().write({"docs/index.md": "# Home\n\n[h](#Home)\n"}).commit()
    project.git("tag", "v1")
    project.configure(versions={"1": {"ref": "v1"}, "2": {"ref": "v1"}})
    found = project.findings("links", "fix", "--write")
    assert [(f["file"], f["line"], f["rule"], f["severity"], f["versions"]) for f in found] == [
        ("docs/index.md", 3, "rewritten", "note", ["next"]),
        ("v1:docs/index.md", 3, "broken-anchor", "note", ["2", "1"]),
    ]


def test_validation_levels_and_ignored_patterns(project):
    levels = {"anchors": "info", "links": {"not_found": "ignore", "absolute_links": "warn"}}
    project.configure({"validation": levels}, links={"ignore": ["^/api/"], "ignore_anchors": ["#op-"]})
    page = "[a](#no)\n\n[b](no.md)\n\n[c](/next/)\n\n[d](/api/x) [e](#op-1)\n"
    found = project.write({"docs/index.md": page}).findings("links", "check", code=1)
    assert [(f["line"], f["rule"], f["severity"]) for f in found] == [
        (1, "broken-anchor", "note"),
        (5, "absolute-link", "warning"),
    ]


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        ({"ignore": ["("]}, "links.ignore holds a broken regular expression"),
        ({"hosts": {"h.test": {"concurrency": 0}}}, "concurrency must be at least 1"),
        ({"hosts": {"https://h.test": {}}}, "must be a host"),
        ({"hosts": {"h.test": {"headers": {"X": "a\nb"}}}}, "a value on one line"),
    ],
)
def test_wrong_settings_name_their_line(project, links, cause):
    project.configure(links=links).write({"docs/index.md": "# Home\n"})
    (finding,) = project.findings("links", "check", code=2)
    assert cause in finding["message"]
    assert finding["line"] > 8


def test_fixes_reach_translations_and_spare_the_pages_that_they_fall_back_to(project):
    french = "i18n/fr/docusaurus-plugin-content-docs/version-1.3"
    home = "# Home\n\n[u](guide.md#usage) [out](https://docs.example.org/next/guide/) [fr](/fr/next/guide/)\n"
    pages = {"index.md": home, "guide.md": "# Guide\n\n## Usage\n"}
    project.configure(dialect="docusaurus", languages={"en": "English", "fr": "Français"}, pages="pages")
    project.write({"pages/about.md": "# About\n"})
    project.write({f"{folder}/{name}": text for name, text in pages.items() for folder in ("docs", OLD)})
    project.write(
        {"docs/index.md": "# Home\n", f"{OLD}/index.md": home.replace("(/fr", "(https://docs.example.org/fr")}
    )
    project.write(
        {f"{french}/guide.md": "# Guide\n\n## Emploi\n\n[e](#Emploi) [a](/next/) <https://h.test/a>\n"}
    )
    left = [f for f in project.findings("links", "fix", "--write", code=1) if f["rule"] != "rewritten"]
    assert (
        "[u](guide.md#usage) [out](guide.md) [fr](https://docs.example.org/fr/next/guide/)"
        in project.read(f"{OLD}/index.md")
    )
    assert [(f["file"], f["versions"], f["message"]) for f in left] == [
        (f"{OLD}/index.md", ["fr/1.3"], "broken link guide.md#usage: no such anchor")
    ]
    project.run("links", "replace", "https://h.test/a", "https://h.test/b", "--write")
    assert project.read(f"{french}/guide.md").endswith("[e](#emploi) [a](/next/) <https://h.test/b>\n")


def test_git_knows_a_rename_that_no_version_shows(project):
    project.configure().write(
        {"docs/index.md": "[a](größe.md#setup)\n", "docs/größe.md": f"# Setup\n\n{SETUP}\n"}
    )
    project.commit()
    project.git("mv", "docs/größe.md", "docs/second.md")
    project.commit()
    project.git("mv", "docs/second.md", "docs/third.md")
    project.run("links", "fix", "--write")
    assert project.read("docs/index.md") == "[a](third.md#setup)\n"


def test_an_anchor_that_names_the_title_gets_the_page_as_a_suggestion(project):
    pages = {"docs/index.md": "[a](meta.md#objectmeta)\n", "docs/meta.md": "---\ntitle: ObjectMeta\n---\n"}
    found = project.configure(dialect="docusaurus").write(pages).findings("links", "check", code=1)
    assert outcome(found, "docs/index.md") == {1: ("broken-anchor", "perhaps meta.md")}


def test_a_generated_index_is_named_by_its_url(project):
    pages = {
        "a.md": "# A\n\n[api](/next/category/api)\n",
        "api/_category_.json": {"label": "API", "link": {"type": "generated-index"}},
        "api/b.md": "# B\n",
    }
    project.configure(dialect="docusaurus")
    project.write({f"{folder}/{name}": text for name, text in pages.items() for folder in ("docs", OLD)})
    project.run("links", "fix", "--write")
    assert project.read(f"{OLD}/a.md") == "# A\n\n[api](../category/api/)\n"
    project.run("links", "check")
