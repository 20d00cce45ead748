"""The spans of links and the lines of fences."""

import random

import pytest

from docstrata.core import disk
from docstrata.core.edits import replace_spans
from docstrata.dialects.docusaurus.mdx.locate import find_fences, find_links

from support.markup import Rendered

LINKS = {
    'é [a](b.md#c "d")': [("b.md#c", "b.md#c", "inline")],
    "[a](<b c.md>)": [("b c.md", "b c.md", "inline")],
    "[a](x_(y)) [b](x\\(y%20&amp;z&copy=1)": [
        ("x_(y)", "x_(y)", "inline"),
        ("x\\(y%20&amp;z&copy=1", "x(y%20&z&copy=1", "inline"),
    ],
    "[![a](b.png)](c)": [("b.png", "b.png", "inline"), ("c", "c", "inline")],
    "> - a\n>   [b](\n>   c)": [("c", "c", "inline")],
    "[a] [a]\n\n> [a]:\n>   b\n> [unused]: <c>": [("b", "b", "definition"), ("c", "c", "definition")],
    "<https://h/a>": [("https://h/a", "https://h/a", "autolink")],
    "https://h/a{{ tag }} www.h.org.": [
        ("https://h/a", "https://h/a", "bare"),
        ("www.h.org", "http://www.h.org", "bare"),
    ],
    "[https://h/a](https://h/b)": [("https://h/b", "https://h/b", "inline")],
    "| a |\n|-|\n| \\| [b](c) |": [("c", "c", "inline")],
    "- x <a\n    href='b&amp;c'>d</a>": [("b&amp;c", "b&c", "html")],
    "<img alt={'é'} src={'é' && require(\n'./a.png').default}/>": [("./a.png", "./a.png", "html")],
    "import A from './a.png';\n\n<img src={A}/>": [("./a.png", "./a.png", "import")],
    ':::note[see [a](b)]\n<Card href="c"/>\n:::': [("b", "b", "inline"), ("c", "c", "html")],
    "`[a](b)` <!-- https://h --> {/* [a](b) */} \\[a](b)\n\n```\nhttps://h\n```": [],
    "---\nimage: https://h/a\n---\n": [],
}


@pytest.mark.parametrize(
    "save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "bom-crlf"]
)
@pytest.mark.parametrize("source", LINKS)
def test_spans(source, save):
    text = save(source + "\n")
    found = [
        (text[link.span.start : link.span.end], link.destination, link.syntax) for link in find_links(text)
    ]
    assert found == LINKS[source]


def test_fences():
    text = "---\nid: a\n---\n```JSON title=a\n{}\n```\n\n- b\n\n  ```yaml\n  c:\n    d: 1\n  ```\n"
    assert find_fences(text) == [("json", 5, "{}\n"), ("yaml", 11, "c:\n  d: 1\n")]


FRAGMENTS = [
    *[
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "  ",
        "\t",
        "a",
        "é",
        "😀",
        "\0",
        "- ",
        "1. ",
        "> ",
        "# ",
        "|",
        "\n|-|\n",
    ],
    *[
        "`",
        "```",
        "```mdx-code-block\n",
        ":::",
        ":::note",
        "[",
        "]",
        "(",
        ")",
        "*",
        "\\",
        "$",
        "$$",
        '"',
        "'",
    ],
    *["<", ">", "{", "}", "<!--", "-->", "{/*", "*/}", "<b>", "</b>", "<x0>", "<>", "</>", "<a href=", "/>"],
    *[
        "<Tabs>",
        "</Tabs>",
        "<TabItem value='a'>",
        "</TabItem>",
        "<details>",
        "<style>",
        "</style>",
        "<TOCInline/>",
    ],
    *[
        "[a](/u)",
        "![a](</u>)",
        "](/u)",
        "[r]",
        "\n[r]: /u\n",
        "[^n]",
        "\n[^n]: ",
        " http://h/u ",
        "<http://h/u>",
    ],
    *[
        '<a href="/u">',
        "</a>",
        "<img src={require('/u')}/>",
        "<img\n src={useBaseUrl('/u')} {...props}/>",
        "{[<i/>]}",
    ],
    *[
        "\n\nimport I from '/u.png';\n\n",
        "<img src={I}/>",
        "\n\nexport const E = () => <a href='/u'>é</a>;\n\n",
    ],
    *["<E/>", "{#id}", "{props}", "- [x] ", "===", "---", "&amp;"],
]


@pytest.mark.parametrize("seed", range(4))
def test_every_reference_has_a_link_whose_span_decides_it(seed):
    chance, checked = random.Random(seed), 0
    for _ in range(400):
        text = "".join(chance.choices(FRAGMENTS, k=chance.randint(1, 25)))
        page, links = Rendered(disk.clean(text)), find_links(text)
        assert "\0" not in page.html, text
        destinations = [reference.destination for reference in page.document.references]
        assert set(destinations) <= {link.destination for link in links}, text
        edits = [(link.span, "/moved") for link in links if link.destination == "/u"]
        edited = Rendered(disk.clean(replace_spans(text, edits))).document
        assert [r.destination for r in edited.references].count("/moved") == destinations.count("/u"), text
        checked += destinations.count("/u")
    assert checked > 100
