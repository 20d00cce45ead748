"""Imported Markdown, and input past the limits."""

import pickle

import pytest

from docstrata.core import disk
from docstrata.dialects.model import Reference

from support.markup import Rendered


def including(path, times=1):
    return f"import P from '{path}';\n\n" + "<P />\n" * times


def test_origins_are_relative_to_the_page_or_the_site():
    files = {
        "../parts/_a.mdx": including("./deep/../_b.md") + "\nimport C from '@site/x/_c.md';\n\n<C/>\n",
        "../parts/_b.md": "---\ntitle: b\n---\n[b](b.md) <Odd/>",
        "@site/x/_c.md": including("../_d.md"),
        "@site/_d.md": "![d](d.png)",
    }
    page = Rendered(including("../parts/_a.mdx"), files)
    assert page.document.references == (
        Reference("b.md", "link", "../parts/_b.md"),
        Reference("d.png", "image", "@site/_d.md"),
    )
    found = {origin: digest for origin, digest in page.document.reads.items() if digest}
    assert found == {origin: disk.digest(text) for origin, text in files.items()}
    assert [finding[:2] for finding in page.findings] == [("../parts/_b.md", 4)]
    assert pickle.loads(pickle.dumps(page.document)) == page.document


def test_a_partial_takes_props_and_a_url_keeps_the_file_that_wrote_it():
    files = {"d/_p.mdx": "Hi {props.name}, <a href={props.href}>{props.children}</a>{props.no ? '!' : '.'}"}
    page = Rendered("import P from './d/_p.mdx';\n\n<P name='<A>' href='b.md'>*c*</P>", files)
    assert page.brief == '<p>Hi &lt;A&gt;, <a href="b.md"><em>c</em></a>.</p>'
    assert page.document.references == (Reference("b.md", "link", ""),)


def test_ids_are_unique_when_a_partial_is_used_twice():
    partial = '## Setup\n<Tabs><TabItem value="a">b</TabItem></Tabs>\n'
    page = Rendered("# Setup\n" + including("./_p.md", 2), {"_p.md": partial})
    assert [node.id for node in page.css("[id]")] == ["setup", "__tabbed_1_1", "setup_1", "__tabbed_2_1"]


def test_a_path_that_prettier_has_escaped():
    assert Rendered(including("./\\_p.md"), {"_p.md": "a"}).brief == "<p>a</p>"


def test_data_is_imported_from_json():
    page = Rendered("import v from '@site/versions.json';\n\nv{v[0]}", {"@site/versions.json": '["1.2"]'})
    assert page.brief == "<p>v1.2</p>"


def test_a_missing_partial_is_an_error_and_a_dependency():
    page = Rendered("\n" + including("./_p.md"))
    assert page.findings == [("", 2, "error", "the imported file ./_p.md does not exist")]
    assert page.document.reads == {"_p.md": None}


def test_a_partial_that_imports_itself():
    page = Rendered(including("./_a.md"), {"_a.md": including("./_b.md"), "_b.md": including("./_a.md")})
    assert page.findings == [("_b.md", 1, "error", "./_a.md imports itself")]


CHAIN = {f"{n}.md": including(f"./{n + 1}.md") for n in range(30)}
FAN = {f"{n}.md": including(f"./{n + 1}.md", 9) + "x" * 5000 for n in range(12)} | {"12.md": "x" * 5000}
DOUBLING = "export const a0 = 'x';\n" + "".join(f"export const a{n + 1} = a{n} + a{n};\n" for n in range(60))
PAST_LIMITS = {
    "quotes": (">" * 65 + " a", {}),
    "lists": ("- " * 65 + "a", {}),
    "admonitions": (":::note\n" * 65, {}),
    "elements": ("<div>\n" * 65, {}),
    "arrays": ("<b a={" + "[" * 500 + "]" * 500 + "}/>", {}),
    "calls": ("export const A = () => <A/>;\n\n<A/>", {}),
    "import depth": (including("./0.md"), CHAIN),
    "import count": (including("./0.md"), FAN),
    "constants": (DOUBLING, {}),
    "contents": ("<TOCInline/>\n\n## a\n" * 2000, {}),
    "definitions": (f"[a]: {'b' * 100_000}\n\n" + "[a] " * 200, {}),
    "cells": ("|a" * 2000 + "\n" + "|-" * 2000 + "\n" + "a\n" * 2000, {}),
}


@pytest.mark.parametrize("case", PAST_LIMITS)
def test_input_past_a_limit_is_refused(case):
    page = Rendered(*PAST_LIMITS[case])
    assert any(severity == "error" and "limit" in cause for _, _, severity, cause in page.findings), (
        page.findings
    )


@pytest.mark.parametrize("opener", ["> ", "- ", ":::note\n", "<div>\n"])
def test_nesting_at_the_limit_is_rendered(opener):
    page = Rendered(opener * 64 + "deep")
    assert ("deep" in page.html, page.findings) == (True, [])


def test_a_flood_of_open_brackets_is_refused():
    [(_, _, severity, cause)] = Rendered("<a b={\n\n" * 5000).findings
    assert (severity, "never closed" in cause) == ("error", True)
