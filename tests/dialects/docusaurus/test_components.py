"""Admonitions, Docusaurus' components, a page's own, and users' templates."""

import pytest

from support.markup import Rendered

TABS = """\
<Tabs
  groupId="os"
  defaultValue="mac"
  values={[
    {label: 'Linux <3', value: 'linux'},
    {label: 'macOS', value: 'mac'},
  ]}>
<TabItem value="mac">

  ```sh
  brew
  ```

</TabItem>
  <TabItem value="linux">apt</TabItem>
</Tabs>
"""


@pytest.mark.parametrize(
    ("opener", "classes", "title"),
    [
        (":::note", "admonition note", "Note"),
        (":::caution Mind `this` ", "admonition warning", "Mind this"),
        (":::info[A *b* [c]]", "admonition info", "A b [c]"),
        (":::tip[A]{.wide #x}", "admonition tip wide", "A"),
        ("::: danger", "admonition danger", "Danger"),
    ],
)
def test_admonitions(opener, classes, title):
    page = Rendered(f"before\n{opener}\n- inside\n:::\nafter\n")
    assert page.css(".admonition")[0].attrs["class"] == classes
    assert page.texts(".admonition-title") == [title]
    assert page.texts(".admonition li") == ["inside"]
    assert (page.texts("body > p"), page.findings) == (["before", "after"], [])


def test_admonitions_nest_and_stand_in_lists():
    page = Rendered("1. a\n   ::::note\n   :::tip\n   ```\n   :::\n   ```\n   :::\n   b\n   ::::\n2. c\n")
    assert page.texts("li > .note > .tip code") == [":::"]
    assert page.texts(".note > p") == ["Note", "b"]
    assert len(page.css("ol > li")) == 2


def test_unknown_and_stray_directives_are_reported():
    page = Rendered(":::custom\na\n:::\n:::\n")
    assert ":::" not in page.html
    assert sorted(finding[1:3] for finding in page.findings) == [(1, "warning"), (4, "note")]


@pytest.mark.parametrize("wrap", ["{}", "````mdx-code-block\n{}````\n", "```mdx-code-block\n{}"])
def test_tabs_follow_their_values(wrap):
    page = Rendered(wrap.format(TABS) + "\nafter\n")
    assert page.texts(".tabbed-set.tabbed-alternate[data-group=os] label") == ["Linux <3", "macOS"]
    assert page.texts(".tabbed-content > .tabbed-block") == ["apt", "brew"]
    assert [node.id for node in page.css("input[checked]")] == ["__tabbed_1_2"]
    assert (page.texts("body > p"), page.findings) == (["after"], [])


def test_tabs_on_one_line_under_other_names():
    imports = "import T from '@theme/Tabs'; import I from '@theme/TabItem';\n\n"
    page = Rendered(imports + '<T><I value="a">1</I><I value="b" label={<b>B</b>} default>2</I></T>\n')
    assert (page.texts("label"), page.texts("label b")) == (["a", "B"], ["B"])
    assert (page.css("input[checked]")[0].id, page.css("body > p")) == ("__tabbed_1_2", [])


def test_more_tabs_than_material_can_show_make_a_further_set():
    page = Rendered(
        "<Tabs>\n" + "".join(f'<TabItem value="{n}">x</TabItem>\n' for n in range(21)) + "</Tabs>"
    )
    assert [node.attrs["data-tabs"] for node in page.css(".tabbed-set")] == ["1:20", "2:1"]


ELEMENTS = {
    "<details>\n<summary>A</summary>\nb\n</details>": "<details><summary>A</summary><p>b</p></details>",
    "<details open><summary>A</summary>\n\nb\n\n</details>": (
        "<details open><summary>A</summary><p>b</p></details>"
    ),
    '<Details summary="A">b</Details>': "<details><summary>A</summary><p>b</p></details>",
    '<Link to="/a" className="b">c</Link>': '<a class="b" href="/a">c</a>',
    "<img src={require('./a.png').default} width={2 * 50} />": '<img src="./a.png" width="100">',
    "<img src={useBaseUrl('img/a.png')} />": '<img src="/img/a.png">',
    "import A from '@site/static/a.png';\n\n<img src={A}/>": '<img src="@site/static/a.png">',
    "import Logo from './a.svg';\n\n<Logo title='b' />": '<img src="./a.svg" alt="b" title="b">',
    "<ThemedImage sources={{light: 'a', dark: 'b'}} />": '<img src="a#only-light"><img src="b#only-dark">',
    "<b style={{marginTop: 4, zIndex: 1}} hidden={false} />": '<b style="margin-top: 4px; z-index: 1"></b>',
    "<b title={'\"><i>'} />": '<b title="&quot;&gt;&lt;i&gt;"></b>',
    "<DocCardList items={useCurrentSidebarCategory().items} />": (
        '<div class="grid cards" data-doc-cards></div>'
    ),
    "<head>\n<title>a</title>\n</head>": "",
    '<Heading as="h3" id="a">b</Heading>': '<h3 id="a">b</h3>',
    '<Admonition type="tip" title="A">b</Admonition>': (
        '<div class="admonition tip"><p class="admonition-title">A</p><p>b</p></div>'
    ),
    "---\nv: <1>\n---\nexport const é = {a: 2};\n\n{frontMatter.v} and {é.a + 1}": "<p>&lt;1&gt; and 3</p>",
    "<ul>\n{['a', 'b'].map((x) => <li id={x}>{x}!</li>)}\n</ul>": (
        '<ul><li id="a">a!</li><li id="b">b!</li></ul>'
    ),
    "export const Mark = ({children, color = 'red'}) => (\n  <mark style={{color}}>\n    &amp; {children}\n"
    "  </mark>\n);\n\na <Mark>*b*</Mark>": '<p>a <mark style="color: red">&amp; <em>b</em></mark></p>',
}


@pytest.mark.parametrize("source", ELEMENTS)
def test_elements(source):
    page = Rendered(source)
    assert (page.brief, page.findings) == (ELEMENTS[source], [])


def test_inline_contents_list_the_headings_after_them():
    page = Rendered("<TOCInline toc={toc} maxHeadingLevel={4} />\n\n## A\n#### B\n### C\n##### D\n## E\n")
    assert page.texts(".toc > ul > li > a") == ["A", "E"]
    assert (page.texts(".toc ul ul a"), page.findings) == (["B", "C"], [])


@pytest.mark.parametrize(
    ("source", "kept", "cause"),
    [
        ("<Chart data={load()}>\n\n*inner*\n\n</Chart>", "<em>inner</em>", "<Chart> cannot be rendered"),
        ("the <name> here", "the &lt;name&gt; here", "<name> is never closed"),
        ("{`v${version()}`}", "`v${version()}`", "needs JavaScript"),
        ("inner</b>", "inner", "</b> closes nothing"),
        ("in {new Date().getFullYear()}", "{new Date().getFullYear()}", "needs JavaScript"),
        ("<b onClick={() => go()}>inner</b>", "<b>inner</b>", "`onClick` of <b>"),
        ("<A>inner</A>\n\nexport const A = () => <b>{useState()}</b>;", "inner", "<A> cannot be rendered"),
    ],
)
def test_what_cannot_be_rendered_is_reported_and_its_text_kept(source, kept, cause):
    page = Rendered(f"---\nid: a\n---\n\n{source}\n")
    [(file, line, severity, message)] = page.findings
    assert (file, line, severity) == ("", 5, "warning")
    assert cause in message
    assert kept in page.html


def test_a_template_escapes_props_and_its_urls_are_references():
    template = '<a id="card" href="{{ to }}">{{ title }} {{ n + 1 }} {{ children }}</a><img src=/i.png>'
    page = Rendered('<Card to="a?b&c" title="<i>" n={1}>![d](e.png)</Card>', Card=template)
    assert page.texts("a") == ["<i> 2"]
    assert [r[:2] for r in page.document.references] == [
        ("a?b&c", "link"),
        ("e.png", "image"),
        ("/i.png", "image"),
    ]
    assert "card" in page.document.anchors


@pytest.mark.parametrize("template", ["{% if %}", "{{ 1 / 0 }}", "{{ ''.__class__.__mro__ }}", '\x009\x00"'])
def test_a_failing_template_is_an_error(template):
    page = Rendered("\n<Card>inner</Card>", Card=template)
    [(_, line, severity, message)] = page.findings
    assert (line, severity, page.html) == (2, "error", "inner")
    assert "the template of <Card> failed" in message
