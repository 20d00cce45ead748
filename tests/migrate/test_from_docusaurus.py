"""`docstrata migrate` in a Docusaurus site."""

import random
import re
from datetime import date

import pytest
import yaml

from docstrata.core.findings import Failure
from docstrata.migrate.docusaurus import migrate_docusaurus

from support.project import Project, snapshot

SITE = {
    "docusaurus.config.ts": """
        import type {Config} from '@docusaurus/types';
        import {themes} from 'prism-react-renderer';
        import remarkMath from 'remark-math';
        import glossary from 'remark-glossary';
        import versions from './versions.json';

        const repo = 'https://github.com/acme/widget';
        const config: Config = {
          title: 'Widget',
          tagline: 'Does things',
          url: 'https://acme.example',
          baseUrl: '/widget/',
          favicon: 'img/icon.ico',
          deploymentBranch: 'pages',
          presets: [['classic', {
            docs: {
              path: 'manual',
              routeBasePath: '/guide/',
              sidebarPath: require.resolve('./menus/main.ts'),
              exclude: ['internal/**', '**/_*.{md,mdx}'],
              editUrl: ({versionDocsDirPath, docPath}) => `${repo}/edit/main/${versionDocsDirPath}/${docPath}`,
              lastVersion: '1.0',
              onlyIncludeVersions: ['current', ...versions.slice(0, 2)],
              versions: {current: {label: 'Canary', path: 'dev'}, '2.0': {label: '2.0 beta', path: 'v2'}},
              remarkPlugins: [remarkMath, [glossary, {}]],
            },
            blog: {routeBasePath: 'news'},
          }]],
          plugins: [
            ['@docusaurus/plugin-client-redirects', {
              redirects: [{from: ['/old', '/guide/older'], to: '/guide/setup'}],
              createRedirects(path) {
                return path.startsWith('/guide/v2/') ? [path.replace('/guide/v2/', '/beta/')] : undefined;
              },
            }],
            '@docusaurus/plugin-pwa',
            ['content-docs', {id: 'club', path: 'people', routeBasePath: 'join', sidebarPath: './club.js'}],
            function inline() { return {name: 'inline'}; },
          ],
          themeConfig: {
            prism: {theme: themes.github},
            announcementBar: {content: 'Read <a href="/widget/news">the news</a>'},
            navbar: {
              logo: {src: 'img/logo.svg'},
              items: [
                {type: 'docSidebar', sidebarId: 'main', label: 'Guide'},
                {type: 'doc', docId: 'only-new', label: 'New'},
                {label: 'More', items: [{to: 'team/ann', label: 'Ann'}, {href: 'https://example.com', label: 'Out'}]},
                {type: 'doc', docsPluginId: 'club', docId: 'how', label: 'Join'},
                {type: 'docsVersionDropdown'},
                {type: 'custom-login'},
                {href: repo, className: 'header-github-link'},
              ],
            },
            footer: {
              links: [{title: 'Help', items: [{label: 'Setup', to: '/guide/setup'}]}],
              copyright: `<p style="color: #444; margin: 0">© ${new Date().getFullYear()} Acme</p>`,
            },
          },
        };
        export default config;
    """,
    "menus/main.ts": "export default {main: ['setup', 'only-new']};",
    "manual/setup.md": "# Setup\n\n```jsx\n<InCode />\n```\n\n<Badge>hot</Badge>\n",
    "manual/only-new.md": "# New\n\n<Badge>hot</Badge>\n",
    "manual/internal/plan.md": "# Plan\n",
    "versions.json": ["2.0", "1.0", "0.9"],
    **{f"versioned_docs/version-{name}/setup.md": f"# Setup {name}\n" for name in ("2.0", "1.0", "0.9")},
    "versioned_sidebars/version-1.0-sidebars.json": {"main": ["setup"]},
    "people/01-how.md": "# How\n\n[Rules](more/rules.md)\n",
    "people/more/rules.md": "# Rules\n\n[How](01-how.md)\n",
    "club.js": "module.exports = {club: ['how', 'more/rules']};",
    "blog/2024-01-02-hello.md": "# Hello\n",
    "src/pages/index.tsx": "export default () => <main />;",
    "src/pages/team/index.js": "export default () => <main />;",
    "src/pages/team/ann.md": "# Ann\n",
    "src/pages/team/_card.js": "export default () => <div />;",
    "src/pages/help.js": "export default () => <Redirect to='/guide/setup' />;",
    "src/theme/Footer/index.js": "export default () => <footer />;",
    "static/img/logo.svg": "<svg/>",
    "static/img/icon.ico": b"icon",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("migrated")).write(SITE)
    project.before = snapshot(project.root)
    project.left = project.findings("migrate", code=0)
    project.after = snapshot(project.root)
    return project


def settings_of(project):
    config = yaml.safe_load(project.read("mkdocs.yml"))
    return config, config["plugins"][1]["docstrata"]


def test_no_file_of_the_site_is_changed(site):
    assert site.after.items() >= site.before.items()
    assert site.after.keys() - site.before.keys() == {
        "mkdocs.yml",
        ".docstrata-migrate.json",
        "landing/index.md",
    }


def test_the_settings(site):
    config, options = settings_of(site)
    assert {key: value for key, value in config.items() if key not in ("theme", "plugins")} == {
        "site_name": "Widget",
        "site_description": "Does things",
        "site_url": "https://acme.example/widget/",
        "docs_dir": "manual",
        "exclude_docs": "/internal/**\n",
        "copyright": f'<p style="margin: 0">© {date.today().year} Acme</p>',
        "repo_url": "https://github.com/acme/widget",
        "edit_uri": "edit/main/manual/",
    }
    assert (config["theme"]["logo"], config["theme"]["favicon"]) == ("img/logo.svg", "img/icon.ico")
    more = [{"label": "Ann", "href": "/team/ann"}, {"label": "Out", "href": "https://example.com"}]
    assert options == {
        "dialect": "docusaurus",
        "prefix": "guide",
        "sidebars": "menus/main.ts",
        "pages": "src/pages",
        "static": "static",
        "blog": {"folder": "blog", "url": "news"},
        "extra_docs": {
            "club": {"folder": "people", "url": "join", "sidebars": "club.js"},
            "landing": {"folder": "landing", "url": "/", "sidebars": False},
        },
        "branch": "pages",
        "unreleased": "dev",
        "latest": "1.0",
        "versions": {
            "dev": {"title": "Canary"},
            "2.0": {"title": "2.0 beta", "aliases": ["v2"]},
            "0.9": {"removed": True},
        },
        "announcement": 'Read <a href="/news">the news</a>',
        "navbar": [
            {"label": "Guide", "href": "/guide/setup/"},
            {"label": "New", "href": "/guide/dev/only-new/"},
            {"label": "More", "items": more},
            {"label": "Join", "href": "/join/how/"},
        ],
        "footer": [{"title": "Help", "items": [{"label": "Setup", "href": "/guide/setup"}]}],
        "redirects": {
            "/help": "/guide/setup",
            "/team": "/team/ann",
            "/beta/setup": "/guide/v2/setup",
            "/old": "/guide/setup",
            "/guide/older": "/guide/setup",
        },
    }


def test_what_was_left_is_listed_with_file_and_line(site):
    assert [
        (f["file"], f["line"], f["message"].partition(" was not carried")[0])
        for f in site.left
        if f["severity"] != "note"
    ] == [
        ("docusaurus.config.ts", 25, "the Markdown plugin remark-glossary"),
        ("docusaurus.config.ts", 36, "the plugin @docusaurus/plugin-pwa"),
        ("docusaurus.config.ts", 38, "a plugin written in JavaScript"),
        ("docusaurus.config.ts", 51, "the navbar item of the type custom-login"),
        ("manual/only-new.md", 3, "the component <Badge>"),
        ("src/pages/index.tsx", 1, "the home page"),
        ("src/pages/team/index.js", 1, "the React page /team"),
        ("src/theme/Footer/index.js", 1, "this part of the theme"),
    ]


def arrival(project, url):
    for _ in range(5):
        page = project.page(url)
        if page.css_first("article"):
            return page.css_first("article h1").text(deep=False)
        url = f"{url}/{page.css_first('a').attributes['href']}".lstrip("/")
    raise AssertionError("a circle of redirects")


def test_the_old_urls_lead_to_their_pages(site):
    assert {finding["rule"] for finding in site.findings("build", code=0)} == {"jsx"}
    expected = {
        **dict.fromkeys(("guide/setup", "old", "guide/older", "help"), "Setup 1.0"),
        **dict.fromkeys(("guide/v2/setup", "beta/setup"), "Setup 2.0"),
        "guide/dev/setup": "Setup",
        "": "Widget",
        "team": "Ann",
        "join/more/rules": "Rules",
        "news/2024/01/02/hello": "Hello",
    }
    assert {url: arrival(site, url) for url in expected} == expected
    assert not (site.site / "guide/0.9/setup").exists() or arrival(site, "guide/0.9/setup") != "Setup 0.9"
    assert not (site.site / "guide/dev/internal").exists()
    hero = site.page("").css_first(".ds-hero")
    assert "Does things" in hero.text()
    assert hero.css_first(".ds-buttons a").attributes["href"] == "guide/latest/setup/"
    assert hero.css_first("img").attributes["src"] == "img/logo.svg"
    assert "Rules" in site.page("join/how").css_first("nav.md-nav--primary").text()


def migrated(project, config, files=None, code=0):
    project.write({"docs/a.md": "# A\n", "docusaurus.config.js": config, **(files or {})})
    return project.run("migrate", code=code).output


def test_docusaurus_2_with_docs_at_the_root_and_no_current_version(project):
    config = """
        const math = require('remark-math');
        module.exports = async function () {
          return {
            title: 'Old', url: 'https://old.example/', baseUrl: '/',
            i18n: {defaultLocale: 'de', locales: ['en', 'de'], localeConfigs: {de: {label: 'Deutsch'}}},
            presets: [[require.resolve('@docusaurus/preset-classic'), {docs: false, blog: false}]],
            plugins: [['@docusaurus/plugin-content-docs', {
              routeBasePath: '/', includeCurrentVersion: false, numberPrefixParser: false, remarkPlugins: [math],
              editUrl: 'https://gitlab.com/acme/old/-/edit/main/website/',
            }]],
            themeConfig: {footer: {links: [{label: 'A', to: '/01-a'}]}},
          };
        };
    """
    files = {"versions.json": ["1.0"], "versioned_docs/version-1.0/01-a.md": "# Released\n", "blog/x.md": ""}
    assert "Not carried over" not in migrated(project, config, files)
    config, options = settings_of(project)
    assert config["edit_uri"] == "-/edit/main/website/docs/"
    assert list(options["languages"].items()) == [("de", "Deutsch"), ("en", "en")]
    assert options.keys() == {"dialect", "number_prefixes", "versions", "languages", "footer"}
    project.run("build", "--strict")
    assert arrival(project, "01-a") == "Released"
    assert not (project.site / "next/a").exists()


def test_a_value_that_needs_running_names_the_expression_and_the_setting(project):
    config = """
        module.exports = {
          title: readTitle(),
          url: 'https://a.example',
          baseUrl: process.env.BASE || '/docs/',
          themeConfig: {navbar: {items: [...extraLinks(), {label: 'A', to: '/a'}]}},
        };
    """
    output = migrated(project, config)
    assert "config.js:2:10: warning: title: `readTitle()` cannot be read without running it" in output
    assert "mend: write `site_name` in mkdocs.yml" in output
    assert (
        "baseUrl: `process.env.BASE` cannot be read without running it, so its fallback was taken" in output
    )
    assert "`extraLinks()`" in output
    assert "mend: write `navbar` in mkdocs.yml" in output
    config, options = settings_of(project)
    assert (config["site_url"], options["navbar"]) == (
        "https://a.example/docs/",
        [{"label": "A", "href": "/a"}],
    )


def test_a_config_that_needs_running_writes_nothing(project):
    output = migrated(project, "const make = require('maker');\nmodule.exports = make({title: 'A'});", code=1)
    assert "docusaurus.config.js:2:18: error: the config: `make({title: 'A'})` cannot be read" in output
    assert "`site_name`" in output
    assert not (project.root / "mkdocs.yml").exists()


def test_one_run_lists_all_faults_and_writes_the_rest(project):
    files = {"sidebars.js": "module.exports = {docs: scan()};"}
    files |= {
        "versions.json": ["2.0", "1.0"],
        "versioned_docs/version-1.0/a.md": "import B from './b.md'\n\n<B />",
    }
    files |= {"docs/b.md": "<Odd />"}
    output = migrated(project, "module.exports = {title: 'A', presets: ['classic']}", files, 1)
    assert "sidebars.js:1:25: error: `scan()`" in output
    assert "version 2.0 has no folder" in output
    assert "the imported file ./b.md does not exist" in output
    assert "<Odd>" in output
    assert settings_of(project)[0]["site_name"] == "A"


def test_a_second_run_changes_nothing_and_another_sites_file_is_kept(project):
    migrated(project, "module.exports = {title: 'no: #1'}")
    assert settings_of(project)[0]["site_name"] == "no: #1"
    assert "Wrote" not in project.run("migrate").output
    project.write({"mkdocs.yml": "site_name: Mine\n"})
    assert "the file exists" in project.run("migrate", code=2).output
    assert project.read("mkdocs.yml") == "site_name: Mine\n"


def test_a_wrong_value_anywhere_gives_settings_or_a_message(project):
    rng, config = random.Random(4), SITE["docusaurus.config.ts"]
    values = list(re.finditer(r"(?<=: )('[^']*'|\[[^][{}]*\]|\{[^][{}]*\})|(?<=: [{[])", config))
    wrong = ["null", "false", "7", "''", "'../..'", "'a b'", "[]", "[null, 1]", "{}", "f()", "() => 1", "/a/"]
    project.write(SITE)
    outcomes = set()
    for _ in range(60):
        spot, value = rng.choice(values), rng.choice(wrong)
        value = value if spot[0] else f"...({value}),"
        project.write({"docusaurus.config.ts": config[: spot.start()] + value + config[spot.end() :]})
        try:
            migration = migrate_docusaurus(project.root / "docusaurus.config.ts", project.root / "mkdocs.yml")
        except Failure:
            outcomes.add("message")
        else:
            outcomes.add(yaml.safe_load(migration.changes[-2].new)["plugins"][1]["docstrata"]["dialect"])
    assert "docusaurus" in outcomes


def test_the_wrong_folder(project):
    project.write({"website/docusaurus.config.js": ""})
    assert "run it in website" in project.run("migrate", code=2).output
