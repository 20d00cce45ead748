"""Handles braces in text: MDX comments, values, and braces that are only text."""

import re
from html import escape

from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.script import evaluate
from docstrata.dialects.docusaurus.mdx.tree import Line
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript, as_html

_OPENING = re.compile(r"""\s*+(?:!*+(?![0-9])([\w$]++)|/[*/]|['"`<(\[])""")
_PROGRAM = re.compile(r"=>|\A\s*+`[^`]*\$\{|\bnew [A-Z]|\A\s*+(?>[\w$]++\.)*+[\w$]++\(")
_KEYWORD = re.compile(r"\s*+(?:typeof\s|(?:null|undefined|true|false)\s*+(?:\?|[=!]=|&&|\|\|))")


def write_expression(file: File, code: Line) -> str | None:
    """Return the HTML for an expression in braces.

    It is None if the braces are text: Docusaurus 2 reads `/users/{id}` so, and Docusaurus 3 refuses it.
    """
    if not (opening := _OPENING.match(code.text)):
        return None
    name = opening[1]
    is_script = name in file.names.maps[0] or name in file.imports or _PROGRAM.search(code.text)
    if name and not is_script and not _KEYWORD.match(code.text):
        return None
    try:
        return as_html(evaluate(file, code))
    except NeedsJavaScript:
        if not is_script:
            return None
        file.report(code.start - 1, "the expression needs JavaScript to run; it is shown as text", "jsx")
        return escape(f"{{{code.text}}}")
