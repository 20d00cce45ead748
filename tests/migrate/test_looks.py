"""A site looks and works after `migrate` as it did: its home page, brand, head, languages and Markdown."""

import pytest

from support.browser import static_host
from support.project import Project

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
CONFIG = r"""
    module.exports = {
      title: 'Widget', tagline: 'The "best" one', url: 'https://acme.example', baseUrl: '/w/', trailingSlash: true,
      i18n: {defaultLocale: 'en', locales: ['en', 'pt'], localeConfigs: {pt: {htmlLang: 'pt-BR'}}},
      markdown: {
        format: 'detect', emoji: false,
        preprocessor: ({fileContent}) => fileContent.replace(new RegExp('\\[\\[name\\]\\]', 'g'), 'Gadget'),
      },
      headTags: [{tagName: 'meta', attributes: {name: 'verify', content: 'a"b'}}],
      scripts: [{src: '/w/js/own.js', defer: true}],
      clientModules: ['./client.js'],
      presets: [['classic', {
        docs: {versions: {'1.0': {banner: 'none', noIndex: true}}},
        theme: {customCss: ['./src/css/site.css']},
        gtag: {trackingID: 'G-1'},
        sitemap: {ignorePatterns: ['/tags/**']},
      }]],
      plugins: [['client-redirects', {
        fromExtensions: ['html'],
        redirects: [{from: '/mac', to: '/docs/next/b?os=mac#top'}],
        createRedirects: (path) => path.startsWith('/docs/next/') ? path.replace('/docs/next/', '/dev/') : [],
      }]],
      themeConfig: {
        image: 'img/card.png',
        navbar: {logo: {src: 'img/light.svg', srcDark: 'img/dark.svg'}, items: [{label: 'Bugs', href: 'https://example.org/?q="a b"&copy;'}]},
        prism: {magicComments: [{className: 'bad', line: 'this fails'}]},
      },
    };
"""
HOME = f"""
    <div id="__docusaurus"><nav class="navbar">Menu</nav><div class="main-wrapper">
    <header><h1>Make <em>widgets</em></h1><div>Costs $5 or $6, {{really}} &lt;b&gt;</div>
    <div><a href="/w/docs/a"><span>Start</span></a></div><div><a href="https://example.org/a (b)">Source</a></div></header>
    <div class="col"><img src="/w/assets/images/fast-1a.svg"><h3>Fast</h3><p>1. Very</p></div>
    <div class="col">{SVG.replace("<svg", '<svg role="img"')}<h3>Small</h3><p>Quite</p></div><p>Thanks</p>
    </div><footer class="footer">Imprint</footer></div>
"""
STYLES = """
    @import './fonts.css';
    :root { --ifm-color-primary: rgb(200, 0, 0); --ifm-font-family-base: Own; }
    html[data-theme='dark'] { --ifm-color-primary: rgb(0, 200, 0); }
    .navbar__item, .shout { font-size: 2rem; }
    [data-theme='dark'] .shout { color: rgb(1, 2, 3); }
    .hero { display: none; }
"""
PAGE = """
    import Card from '@site/src/components/Card';

    <p className="shout">[[name]]</p>

    <Card title="Boxed" />

    [Link](../a)

    <Tabs queryString="os"><TabItem value="linux">apt</TabItem><TabItem value="mac">brew</TabItem></Tabs>

    ```js
    // this fails
    run();
    ```
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("looks"))
    project.write({"index.html": HOME, "assets/images/fast-1a.svg": SVG}).commit()
    project.git("branch", "gh-pages")
    project.write(
        {
            **dict.fromkeys(("index.html", "assets/images/fast-1a.svg")),
            "docusaurus.config.js": CONFIG,
            "docs/a.md": "---\ntitle: On\nkeywords: [no, 'a\"b']\npagination_label: X\n---\n\n    code\n",
            "docs/b.mdx": PAGE,
            "docs/more/_category_.json": {"customProps": {"new": True}},
            "i18n/pt/docusaurus-plugin-content-docs/current/a.md": "# Olá\n",
            "versions.json": ["2.0", "1.0"],
            **{f"versioned_docs/version-{name}/a.md": "# A\n" for name in ("1.0", "2.0")},
            "src/pages/index.js": "export default () => <Layout />;",
            "src/components/Card/index.jsx": "import css from './styles.module.css';\n"
            "export default ({title}) => <div className={css.box}>{title}</div>;",
            "src/components/Card/styles.module.css": ".box { margin-left: 7px }",
            "src/css/site.css": STYLES,
            "src/css/fonts.css": "@font-face { font-family: Own; src: url(../own.woff2) }",
            "src/own.woff2": b"font",
            "static/js/own.js": "window.ran = true",
            **dict.fromkeys(("static/img/light.svg", "static/img/dark.svg"), SVG),
        }
    )
    project.left = [finding["message"] for finding in project.findings("migrate", code=0)]
    project.run("build", "--strict")
    return project


def test_the_home_page_has_the_built_pages_text_links_and_images(site):
    home = site.page("").css_first(".ds-landing")
    assert [node.text(deep=False) for node in home.css("h3")] == ["Fast", "Small"]
    assert home.css_first("h1").text() == "Make widgets"
    assert "Costs $5 or $6, {really} <b>" in home.text()
    assert [card.text().split()[-1] for card in home.css(".ds-card")] == ["Very", "Quite"]
    assert "1. Very" in home.text()
    assert not any(word in home.text() for word in ("Menu", "Imprint"))
    assert [a.attributes["href"] for a in home.css(".ds-buttons a")] == [
        "docs/a/",
        "https://example.org/a%20%28b%29",
    ]
    assert [(site.site / img.attributes["src"]).read_text()[:4] for img in home.css(".ds-card img")] == [
        "<svg"
    ] * 2
    assert [path.name for path in (site.root / "src/pages").iterdir()] == ["index.js"]


def test_the_head_and_the_top_bar_keep_text_as_text(site):
    page = site.page("docs/next/a")
    names = ("name=verify", "name=description", "name=keywords", "property='og:image'")
    assert [page.css_first(f"meta[{name}]").attributes["content"] for name in names] == [
        'a"b',
        'The "best" one',
        'no, a"b',
        "https://acme.example/w/img/card.png",
    ]
    assert page.css_first("a.ds-bar__item").attributes["href"] == "https://example.org/?q=%22a b%22&copy;"
    assert "G-1" in page.css_first("#__analytics").text()


def test_settings_are_honoured_or_named(site):
    page = site.page("docs/next/a").css_first("article")
    assert (page.css_first("h1").text(), page.css_first("code").text()) == ("On", "code\n")
    assert site.page("docs/next/b").css_first(".hll.bad").text() == "run();\n"
    assert "status: supported" in site.read("mkdocs.yml")
    for name in (
        "markdown.emoji",
        "clientModules",
        "1.0.noIndex",
        "sitemap",
        "customProps",
        "pagination_label",
    ):
        assert any(name in message for message in site.left), name


def test_redirects_are_written_as_rules(site):
    assert "/*.html: /*\n        /dev/*: /docs/next/*\n" in site.read("mkdocs.yml")
    assert site.page("dev/b").css_first("a").attributes["href"] == "../../docs/next/b/"
    assert 'href="latest/a/"' in site.read("site/docs/a.html")


def test_languages_have_tags_and_an_untranslated_page_says_so(site):
    translated, untranslated = site.page("pt/docs/next/a"), site.page("pt/docs/next/b")
    assert translated.css_first("html").attributes["lang"] == "pt-BR"
    assert {
        link.attributes["hreflang"]: link.attributes["href"] for link in untranslated.css("link[hreflang]")
    } == {
        "en": "https://acme.example/w/docs/next/b/",
        "pt-BR": "https://acme.example/w/pt/docs/next/b/",
        "x-default": "https://acme.example/w/docs/next/b/",
    }
    pages = (untranslated, translated, site.page("docs/next/b"))
    assert [bool(page.css(".ds-notice--untranslated")) for page in pages] == [True, False, False]


def test_the_brand_and_tabs_in_a_browser(site, tab):
    def style(selector, name):
        return tab.eval_on_selector(selector, "(node, name) => getComputedStyle(node)[name]", name)

    def logo():
        return tab.locator(".md-header .md-logo img:visible").get_attribute("src").rpartition("/")[2]

    link = "article a:text('Link')"
    with static_host(site.site, "/w/") as url:
        tab.goto(url + "mac/")
        tab.get_by_text("brew").wait_for()
        assert tab.url.endswith("/docs/next/b/?os=mac#top")
        tab.get_by_text("linux").click()
        tab.wait_for_url("**/?os=linux*")
        assert tab.evaluate("window.ran")
        assert (style(link, "color"), logo()) == ("rgb(200, 0, 0)", "light.svg")
        assert (tab.text_content(".shout"), style(".shout", "fontSize")) == ("Gadget", "32px")
        assert style(".shout", "fontFamily").startswith("Own")
        assert style(".Card_box", "marginLeft") == "7px"
        tab.get_by_title("Switch to dark mode").click()
        tab.wait_for_function(
            "getComputedStyle(document.querySelector('.Card_box + p > a')).color == 'rgb(0, 200, 0)'"
        )
        assert (style(".shout", "color"), logo()) == ("rgb(1, 2, 3)", "dark.svg")
    assert (site.site / "brand/own.woff2").read_bytes() == b"font"
    assert ".hero" not in site.read("site/brand/brand.css")
