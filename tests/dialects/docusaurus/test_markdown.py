"""CommonMark and GFM as MDX reads them: source and HTML side by side."""

import pytest

from support.markup import Rendered

BLOCKS = {
    "    indented\n": "<p>indented</p>",
    "      # Deep\n": "<h1>Deep</h1>",
    "- a\n        - b\n": "<ul><li>a<ul><li>b</li></ul></li></ul>",
    "1. a\n  - b\n": "<ol><li>a</li></ol><ul><li>b</li></ul>",
    "- a\n\n- b\n": "<ul><li><p>a</p></li><li><p>b</p></li></ul>",
    "- a\n\t- b\n": "<ul><li>a<ul><li>b</li></ul></li></ul>",
    "3) a\nlazy\n": '<ol start="3"><li>a\nlazy</li></ol>',
    "in\n2024. it\n": "<p>in\n2024. it</p>",
    "> a\nb\n\n> c\n": "<blockquote><p>a\nb</p></blockquote><blockquote><p>c</p></blockquote>",
    "a\n===\n\n* * *\n": "<h1>a</h1><hr>",
    "- a\n\n      ```\n      x\n        y\n           ```\n": "<ul><li><p>a</p><pre>x\n  y</pre></li></ul>",
    "- ```\n  a:\n  \tb\n  ```\n": "<ul><li><pre>a:\n\tb</pre></li></ul>",
    "> ```\n> x\ny\n": "<blockquote><pre>x</pre></blockquote><p>y</p>",
    "````\n```\n:::note\n````\n": "<pre>```\n:::note</pre>",
    "~~~\nopen": "<pre>open</pre>",
    "<div>\n    *a*\n</div>\n": "<div><p><em>a</em></p></div>",
    "<p>\nonce\n</p>\n": "<p>once</p>",
    "<div>\n- a\n  </div>\n\nb\n": "<div><ul><li>a</li></ul></div><p>b</p>",
    "a <div>b</div> c\n": "<p>a </p><div>b</div><p> c</p>",
    "<ul><li>a<li>b</ul>\n": "<ul><li>a</li><li>b</li></ul>",
    "<style>\na > b { top: 0 }\n</style>\n": "<style>a > b { top: 0 }</style>",
    "<style>{`a > b { top: 0 }`}</style>\n": "<style>a > b { top: 0 }</style>",
    "<!-- a\n\n# b\n--> c\n": "<p>c</p>",
    "{/* a\n\n# b */}\nc {/* d */}e <!-- f -->g\n": "<p>c e g</p>",
    "[//]: # (a (remark)\n\nb\n": "<p>b</p>",
    "import the data\n": "<p>import the data</p>",
    "export PATH=/bin\n": "<p>export PATH=/bin</p>",
    "import {\n  a,\n\n  b} from 'c';\n\nd\n": "<p>d</p>",
    "$$\na < b\n$$\n": '<div class="arithmatex">\\[\na &lt; b\n\\]</div>',
    "```math\nx\n```\n": '<div class="arithmatex">\\[\nx\n\\]</div>',
    "```mermaid\na --> b\n```\n": '<pre class="mermaid"><code>a --&gt; b</code></pre>',
    "```dot\na -> b\n```\n": '<pre class="dot"><code>a -&gt; b</code></pre>',
}
TEXT = {
    "~~a~~ **b** `<c>` `` ` ``": "<del>a</del> <strong>b</strong> <code>&lt;c&gt;</code> <code>`</code>",
    "a < b, <x0> \\<x0>": "a &lt; b, &lt;x0&gt; &lt;x0&gt;",
    "GET /users/{id} {} {2}": "GET /users/{id} {} {2}",
    "a{' '}b{`<c>`}": "a b&lt;c&gt;",
    "&nbsp;": "\xa0",
    "a<br>b<br/>c": "a<br>b<br>c",
    "(https://e.org/a_(b)).": '(<a href="https://e.org/a_(b)">https://e.org/a_(b)</a>).',
    "见https://e.org/a。好": '见<a href="https://e.org/a">https://e.org/a</a>。好',
    "www.e.org a@e.org": '<a href="http://www.e.org">www.e.org</a> <a href="mailto:a@e.org">a@e.org</a>',
    "\\https://e.org": '\\<a href="https://e.org">https://e.org</a>',
    "[https://e.org](b.md)": '<a href="b.md">https://e.org</a>',
    '![a `b`](<c d.png> "<e>")': '<img src="c d.png" alt="a b" title="&lt;e&gt;" />',
    "not](a link) nor](this)": "not](a link) nor](this)",
    "$a_1 * b_2$": '<span class="arithmatex">\\(a_1 * b_2\\)</span>',
    "$5 to $6, $HOME/$USER, ${A}/${B}": "$5 to $6, $HOME/$USER, ${A}/${B}",
    ":tada: 10:100:5 :nothing-like-it:": "🎉 10:100:5 :nothing-like-it:",
    "a \x000\x00": "a \ufffd0\ufffd",
}


@pytest.mark.parametrize("source", BLOCKS)
def test_blocks(source):
    page = Rendered(source)
    assert (page.brief, page.findings) == (BLOCKS[source], [])


@pytest.mark.parametrize("source", TEXT)
def test_text(source):
    assert Rendered(source).brief == f"<p>{TEXT[source]}</p>"


def test_a_table_interrupts_a_paragraph_and_evens_its_rows():
    page = Rendered("intro\n| a | b |\n|:-|-:|\n| `x\\|y` |\n| 1 | <ol><li>2</li></ol> | 3 |\n\nafter\n")
    assert page.texts("p") == ["intro", "after"]
    assert page.texts("td") == ["x|y", "", "1", "2"]
    assert [cell.attrs["style"] for cell in page.css("th")] == ["text-align: left;", "text-align: right;"]


def test_words_on_lines_of_their_own_stay_apart():
    page = Rendered("- a\n  <!-- -->\n  b\n  <b>\n  c\n  </b>\n  d\n")
    assert page.texts("li")[0].split() == ["a", "b", "c", "d"]


def test_task_lists():
    page = Rendered("- [x] done\n- [ ] open\n- plain\n")
    assert page.texts(".task-list > .task-list-item") == ["done", "open"]
    assert ["checked" in box.attrs for box in page.css("input")] == [True, False]


def test_footnotes_are_numbered_as_cited_through_partials():
    text = "import P from './_p.md';\n\na[^z] b[^z] c[^no]\n\n<P/>\n\n[^y]: why\n[^z]: zed[^y]\n\n    more\n"
    page = Rendered(text, {"_p.md": "d[^z]\n\n[^z]: own\n"})
    assert page.texts(".footnote li > p:first-child") == ["zed3", "own\xa0↩", "why\xa0↩"]
    ids = [node.id for node in page.css("[id]")]
    assert sorted(ids) == sorted(page.document.anchors)
    assert {link.attrs["href"][1:] for link in page.css("a")} <= set(ids)
    assert "c[^no]" in page.html
    assert not page.document.references


def test_anchors_are_those_of_docusaurus():
    titles = [
        "# Setup",
        "## Setup",
        "## Setup",
        "## A & `b.c`?",
        "## Über 集群",
        "## X {#own}",
        "## Y {/* #y2 */}",
    ]
    document = Rendered("\n".join(titles)).document
    assert [h.id for h in document.headings] == ["setup-1", "setup-2", "a--bc", "über-集群", "own", "y2"]
    assert [h.title for h in document.headings[2:]] == ["A &amp; b.c?", "Über 集群", "X", "Y"]
    assert "setup" not in document.anchors


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("---\nid: a\n---\n<!-- licence -->\nimport A from 'a';\n\n# *A* & B\n", "A &amp; B"),
        ("## Second\n# First\n", None),
        ("```\n# comment\n```\n", None),
    ],
)
def test_the_title_is_a_leading_heading(source, title):
    assert Rendered(source).document.title == title
