"""Braces in text: MDX comments, values, and braces that are only text."""

import re
from html import escape

from docstrata.dialects.docusaurus.context import File
from docstrata.dialects.docusaurus.script import NeedsJavaScript, as_html, evaluate
from docstrata.dialects.docusaurus.tree import Line

_FIRST_WORD = re.compile(r"\s*+([\w$]*+)")
_PROGRAM = re.compile(r"=>|\bnew [A-Z]|\A\s*+(?:[\w$]++\.)++[\w$]++\(")


def write_expression(file: File, code: Line) -> str | None:
    """None if the braces are text: Docusaurus 2 reads `/users/{id}` so, and Docusaurus 3 refuses it."""
    if not code.text.strip(" 0123456789"):
        return None
    try:
        return as_html(evaluate(file, code))
    except NeedsJavaScript:
        word = _FIRST_WORD.match(code.text)
        if (word and (word[1] in file.names or word[1] in file.imports)) or _PROGRAM.search(code.text):
            file.report(code.start - 1, "the expression needs JavaScript to run; it is shown as text", "jsx")
            return escape(f"{{{code.text}}}")
        return None
