"""Locating links in Python-Markdown's dialect, with the renderer itself as the judge of what is one."""

import random
import textwrap
from functools import partial

import markdown
import pytest
from selectolax.lexbor import LexborHTMLParser

from docstrata.dialects.mkdocs import links, rendering
from docstrata.links.readers import Reader

EXTENSIONS = [
    *("admonition", "attr_list", "def_list", "footnotes", "md_in_html", "tables"),
    *("pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed", "pymdownx.magiclink"),
]
find_links = Reader(links.find_links, partial(rendering.render, dict.fromkeys(EXTENSIONS))).links
BLOCKS = [
    "A [link](a.md), an ![image](b.png 'title') and [both ![c](c.png)](d.md \"t (x)\").",
    "[spaced]( <my page.md> ) and [unquoted](my page.md) and [wrapped\ntext](e.md#x)",
    r"[plain](https://h.test/a_(b)) and [escaped](https://h.test/a_\(c\)) and \[not](no.md)",
    "[button](f.md){ .md-button } ![i](g.png){: width=10 }",
    'See [the reference][one].\n\n[one]: https://h.test/one "Title"',
    "See [two].\n\n[two]:\n    <two.md>",
    "<https://h.test/auto> and https://h.test/bare. (Or https://h.test/x_(y)z.)",
    "[https://h.test/text](https://h.test/target?a=1&b=2)",
    '<a class="x" href="raw.html?a=1&amp;b=2">raw</a> <img alt="https://h.test/alt" src=\'raw.png\'>',
    '<div>\n\n    <img src="deep.png">\n\n</div>',
    "`[no](no.md)` and ``a ` [no](no.md)`` and a [`code` link](h.md)",
    "<!-- [no](no.md)\n\nhttps://h.test/no -->",
    "```md\n[no](no.md)\n\n~~~\nhttps://h.test/no\n```",
    "```md\n- item\n\n    ```\n    [no](no.md)\n    ```\n\n[no](no.md)\n```\n\n[after a fence in a fence](r.md)",
    "Title\n-----\n    https://h.test/no\n\n* * *\n\n    [no](no.md)",
    "- - item\n\n        [two lists deep](s.md)",
    "Text\n\n    [no](no.md)\n\n    https://h.test/no",
    "!!! note\n\n    [in a note](i.md)\n\n        [no](no.md)\n\n    ```\n    [no](no.md)\n    ```",
    '=== "Tab"\n\n    ??? tip\n\n        [deep](j.md)',
    "- item\n\n    [in a list](k.md)\n\n    - nested\n\n        [deeper](l.md)",
    "> [quoted](m.md)\n>\n>     [no](no.md)",
    "Term\n:   [defined](n.md)\n\n    [more](o.md)",
    "| a |\n|---|\n| [cell](p.md) |",
    "Größe 日本語 😀 [after](q.md)",
]


def rendered_links(text):
    nodes = LexborHTMLParser(markdown.markdown(text, extensions=EXTENSIONS)).css("[href], [src]")
    return sorted(node.attributes.get("href") or node.attributes["src"] for node in nodes)


@pytest.mark.parametrize("text", BLOCKS)
def test_the_links_are_those_that_the_renderer_makes(text):
    assert sorted(link.destination for link in find_links(text)) == rendered_links(text)


@pytest.mark.parametrize("seed", range(15))
def test_blocks_in_any_order_and_as_windows_saves_them(seed):
    text = "\n\n# Heading\n\n".join(random.Random(seed).sample(BLOCKS, 8))
    saved = "\ufeff" + f"---\nsee: https://h.test/no\n---\n{text}".replace("\n", "\r\n")
    assert sorted(link.destination for link in find_links(saved)) == rendered_links(text)
    written = [[t[link.span.start : link.span.end] for link in find_links(t)] for t in (text, saved)]
    assert written[0] == written[1]


def test_a_bare_url_keeps_the_bracket_that_it_opened():
    """Here the renderer is no judge: magiclink 12.3, which Python 3.11.2 gets, cuts the bracket off."""
    [link] = find_links("(Or https://h.test/x_(y).)")
    assert link.destination == "https://h.test/x_(y)"


def test_template_tags_are_no_part_of_a_url_that_they_touch():
    text = textwrap.dedent("""
        {% if a %}https://h.test/a{% endif %} [b](https://h.test/b){{ c }} {# https://h.test/no #}
        [d](https://h.test/{{ version }}/d) {{ link("https://h.test/no") }}
    """)
    found = [text[link.span.start : link.span.end] for link in find_links(text)]
    assert found == ["https://h.test/a", "https://h.test/b", "https://h.test/{{ version }}/d"]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_ordered_spans_that_do_not_overlap(seed):
    pieces = [
        *"[]()<>`\\\"' \n\r\t!:#",
        "](",
        "<a href=",
        "https://",
        "a.b",
        "{{",
        "}}",
        "<!--",
        "-->",
        "```",
    ]
    rng = random.Random(seed)
    for _ in range(400):
        text = "".join(rng.choices(pieces, k=40))
        edges = [edge for link in links.find_links(text) for edge in (link.span.start, link.span.end)]
        assert edges == sorted(edges), text
        assert all(edge <= len(text) for edge in edges)
