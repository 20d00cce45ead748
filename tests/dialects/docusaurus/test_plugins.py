"""What Docusaurus' options, its common plugins and a site's own JavaScript add to pages."""

import pytest

from docstrata.dialects.docusaurus.mdx.render import render
from docstrata.dialects.docusaurus.options import MagicComment, MarkdownOptions

from support.markup import Rendered


class Configured(Rendered):
    def __init__(self, text, options):
        self.document = render(text, {}.get, highlight=False, options=options)
        self.html = "".join(self.document.parts)


@pytest.mark.parametrize(
    ("npm", "others"),
    [
        ("npm i", ["yarn install", "pnpm install", "bun install"]),
        ("npm install --save a", ["yarn add a", "pnpm add a", "bun add a"]),
        ("$ npm i -D a # b", ["$ yarn add --dev a # b", "$ pnpm add -D a # b", "$ bun add --dev a # b"]),
        ("npm rm -g a", ["yarn global remove a", "pnpm remove -g a", "bun remove -g a"]),
        ("cd a && npm run b -- -c", [f"cd a && {name} run b -c" for name in ("yarn", "pnpm", "bun")]),
        ("npx a", ["yarn dlx a", "pnpm dlx a", "bun x a"]),
        ("npm whoami", ["npm whoami"] * 3),
    ],
)
def test_npm2yarn(npm, others):
    page = Rendered(f"```bash npm2yarn\n{npm}\n```")
    assert page.texts("label") == ["npm", "Yarn", "pnpm", "Bun"]
    assert page.texts("code") == [npm, *others]


def test_code_blocks_marked_tab():
    infos = ["js tab", 'ts tab={"span": 2} title="a"', "css", 'sh tab="<Shell>"', 'py title="a tab b"']
    page = Rendered("\n\n".join(f"```{info}\n{number}\n```" for number, info in enumerate(infos)))
    assert page.texts("label") == ["JavaScript", "TypeScript", "<Shell>"]
    assert [[code.text() for code in tab.css("code")] for tab in page.css(".tabbed-block")] == [
        ["0\n"],
        ["1\n", "2\n"],
        ["3\n"],
    ]


@pytest.mark.parametrize(
    ("source", "element", "url"),
    [
        (
            'import P from "react-player/lazy"\n\n<P url="https://youtu.be/abcdefghijk?t=9" />',
            "iframe",
            "https://www.youtube-nocookie.com/embed/abcdefghijk?start=9",
        ),
        (
            '<LiteYouTubeEmbed id="abcdefghijk" />',
            "iframe",
            "https://www.youtube-nocookie.com/embed/abcdefghijk",
        ),
        ('<ReactPlayer src="https://vimeo.com/12" />', "iframe", "https://player.vimeo.com/video/12"),
        ('import clip from "./a.mp4"\n\n<ReactPlayer url={clip} />', "video", "./a.mp4"),
    ],
)
def test_video_players(source, element, url):
    page = Rendered(source)
    assert ([node.attributes["src"] for node in page.css(element)], page.findings) == ([url], [])


def test_an_iconify_icon_stays_in_its_sentence():
    page = Rendered(
        'import {Icon} from "@iconify/react";\n\nPress <Icon icon="mdi:eye-off" color="red" /> now'
    )
    icon = page.css("p > .ds-icon")[0].attributes
    assert icon["style"] == "mask-image: url(https://api.iconify.design/mdi/eye-off.svg); color: red"


def test_constants_and_components_from_the_sites_javascript():
    files = {
        "@site/src/versions.js": "export {chart} from './chart';\nexport const major = 2;",
        "@site/src/chart.ts": "import {major} from './versions';\nexport const chart: object = {url: 'a<b'};",
        "@site/src/Hero/index.tsx": """
            import clsx from 'clsx';
            import css from './styles.module.css';
            export default function Hero({title, size = 'big', children}: Props) {
              return <div className={clsx(css.hero, {[size]: true})}><b>{title}</b> {children}</div>;
            }""",
        "@site/src/Counter.js": "import {useState} from 'react';\nexport default () => <i>{useState(0)[0]}</i>;",
        "@site/src/theme/MDXComponents.js": """
            import stock from '@theme-original/MDXComponents';
            import Image from '@theme/IdealImage';
            export default {...stock, Image, Mark: (props) => <mark>{props.children}</mark>};""",
    }
    source = (
        "import {chart, major as m} from '@site/src/versions';\nimport Hero from '@site/src/Hero';\n"
        "import Counter from '@site/src/Counter';\n\n"
        'v{m} {chart.url} <Mark>x</Mark> <Image img="a.png" />\n\n<Hero title="T">Text</Hero>\n\n<Counter />'
    )
    page = Rendered(source, files)
    assert page.brief == (
        '<p>v2 a&lt;b <mark>x</mark> <img src="a.png"></p><div class="Hero_hero big"><b>T</b> Text</div>'
    )
    assert [finding[3][:23] for finding in page.findings] == ["the component <Counter>"]


def test_null_is_not_undefined():
    source = (
        "Is {[null === undefined, null == undefined, ({a: null}).a === null, [][0] === undefined].join()} "
    )
    assert Rendered(source + "{typeof null} {((a = 1) => a)(null) ?? 2}").texts("p") == [
        "Is false,true,true,true object 2"
    ]


def test_anchors_of_headings_with_emoji_footnotes_and_images():
    source = '## Go :tada:\n\n## Note[^1]\n\n## ![A](a.png) <img src="b.png" alt="B" />C\n\n[^1]: Text\n\n'
    page = Rendered(source + '<Heading as="h3" id="d" children={"D"}>\n</Heading>')
    assert [heading[1:] for heading in page.document.headings] == [
        ("go-tada", "Go 🎉"),
        ("note", "Note"),
        ("a-c", "C"),
        ("d", "D"),
    ]
    assert Configured("## My API", options=MarkdownOptions(keep_anchor_case=True)).document.anchors == {
        "My-API"
    }


def test_commonmark_has_indented_code_and_no_javascript():
    source = "import a from 'b'\n\n    - x\n\n      y\n\n{'z'}\n    lazy\n\n- item\n\n      code\n\n<div>\n    <b>bold</b>\n</div>"
    detect = MarkdownOptions(format="detect")
    for page in (
        Configured(source, options=detect.for_page("a.md")),
        Rendered(f"---\nmdx:\n  format: md\n---\n{source}"),
    ):
        assert [code.text() for code in page.css("code")] == ["- x\n\n  y\n", "code\n"]
        assert page.texts("p")[:2] == ["import a from 'b'", "{'z'}\nlazy"]
        assert page.texts("div b") == ["bold"]
    assert not Configured(source, options=detect.for_page("a.mdx")).css("code")


def test_a_sites_own_magic_comments_replace_the_usual_ones():
    options = MarkdownOptions(magic_comments=(MagicComment("bad", "", "no (", "no )"),))
    page = Configured("```sh\n# no (\na\n# no )\n# highlight-next-line\nb\n```", options=options)
    assert (page.texts("code"), page.texts(".hll.bad")) == (["a\n# highlight-next-line\nb"], ["a"])


def test_a_comment_ends_a_list_and_a_styled_div_stays_in_its_line():
    assert len(Rendered("- a\n\n<!-- -->\n\n- b\n\n  <!-- -->\n- c").css("ul")) == 2
    assert (
        Rendered('A <div class="tip">b</div> c').brief
        == '<div class="ds-paragraph">A <div class="tip">b</div> c</div>'
    )


def test_a_generated_openapi_page_keeps_its_title_method_path_and_description():
    page = Rendered(
        '---\napi: eJz\n---\nimport MethodEndpoint from "@theme/ApiExplorer/MethodEndpoint";\n\n'
        '<Heading\n  as={"h1"}\n  children={"Drop it"}\n>\n</Heading>\n\n'
        '<MethodEndpoint\n  method={"delete"}\n  path={"/a/{id}"}\n>\n</MethodEndpoint>\n\nDrops it.\n\n'
        '<Heading\n  id={"request"}\n  as={"h2"}\n>\n</Heading>\n\n<ParamsItem param={{}} />'
    )
    assert (page.texts("h1, h2, p"), page.findings) == (["Drop it", "DELETE /a/{id}", "Drops it."], [])


def test_a_release_links_to_its_own_pages_through_the_docs_folder(project):
    links = "[1](/docs/b.md) [2](docs/b.md) [3](../docs/b.md) [4](@site/docs/b.md)"
    pages = {"a.md": f"{links} <img src={{require('/static/x.png').default}} />", "b.md": "# B\n"}
    folders = ("docs", "versioned_docs/version-1.0")
    project.write({f"{folder}/{name}": text for folder in folders for name, text in pages.items()})
    project.write({"static/x.png": b"x"}).configure(dialect="docusaurus", static="static").run("build")
    article = project.page("1.0/a").css_first("article")
    assert [a.attributes["href"] for a in article.css("p a")] == ["../b/"] * 4
    assert article.css_first("img").attributes["src"] == "../../x.png"


def test_trailing_slash_off_and_a_release_with_one_url_twice(project):
    pages = {"guide/index.md": "[Setup](guide/setup)", "guide/setup.md": "# Setup\n"}
    release = {f"versioned_docs/version-1.0/{name}.md": f"---\nslug: /same\n---\n# {name}\n" for name in "ab"}
    project.write({f"docs/{name}": text for name, text in pages.items()} | release)
    findings = project.configure(dialect="docusaurus", trailing_slash=False).findings("build", code=0)
    assert [(f["file"][-4:], f["rule"]) for f in findings] == [("b.md", "page-url")]
    assert project.page("next/guide").css_first("article p a").attributes["href"] == "setup/"
    assert [project.page(f"1.0/{url}").css_first("article h1").text() for url in ("same", "b")] == ["a", "b"]
