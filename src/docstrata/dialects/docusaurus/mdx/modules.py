"""`import` and `export` statements."""

import re

from docstrata.core import data
from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.imports import origin_of, read_import, read_raw
from docstrata.dialects.docusaurus.mdx.script import guarded
from docstrata.dialects.docusaurus.mdx.tree import Line
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript
from docstrata.sources.model import SITE

_IMPORT = re.compile(
    r"""(?:^|;)[ \t]*+import\b((?>(?!\b(?:from|import)\b)[^'";])*+)from\s*+['"]([^'"\n]++)['"]""",
    re.MULTILINE,
)
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|mp4|webm|mov|mp3|ogg|wav)\Z", re.IGNORECASE)
_DOWNLOAD = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|zip|rar)\Z", re.IGNORECASE)


def bind_names(file: File) -> None:
    """Imports hold from the top of the file, wherever they stand."""
    for module in sorted(file.tree.modules, key=_exports):
        if not _exports(module):
            _bind_imports(file, module)
            continue
        from docstrata.dialects.docusaurus.mdx.interpreter import Interpreter

        try:
            with guarded(module.start):
                for statement in Interpreter(file, module).declare():
                    _bind_imports(file, statement)
        except NeedsJavaScript:
            file.report(module.start, "this JavaScript cannot be read; it is left out", "jsx")
            _bind_imports(file, module)


def _exports(module: Line) -> bool:
    return re.search(r"(?<![\w/.-])export\s", module.text) is not None


def _bind_imports(file: File, code: Line) -> None:
    for match in _IMPORT.finditer(code.text):
        for clause in re.split("[,{}]", match[1]):
            if words := clause.split():
                _bind(file, words[-1], Line(code.start + match.start(2), match[2]), words[0])


def _bind(file: File, name: str, module: Line, exported_as: str) -> None:
    # A partial's `toc` and front matter are not the partial.
    if exported_as in ("toc", "frontMatter"):
        return
    # Prettier writes `./\_partial.md`, and JavaScript drops the backslash.
    source, module = module, Line(module.start, module.text.replace("\\", ""))
    file.imports[name] = module
    if "raw-loader!" in module.text:
        file.names[name] = read_raw(file, module)
    elif (is_image := _IMAGE.search(module.text)) or _DOWNLOAD.search(module.text):
        url = file.names[name] = file.locate(module.text, source, "import")
        file.page.note_link(url, "image" if is_image else "link")
    elif module.text.endswith(".json") and module.text.startswith((".", SITE)):
        try:
            file.names[name] = data.parse_json(
                read_import(file, module) or "null", origin_of(file, module.text)
            )
        except Failure as failure:
            file.page.findings += failure.findings
