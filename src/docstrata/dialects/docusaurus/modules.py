"""`import` and `export` statements."""

import re
from contextlib import suppress
from itertools import pairwise

from docstrata.dialects.docusaurus.context import File
from docstrata.dialects.docusaurus.script import NeedsJavaScript, evaluate, read_raw
from docstrata.dialects.docusaurus.tree import Line

_STATEMENT = re.compile(r"(?:^|;)[ \t]*+(?=(?:import|export)\b)", re.MULTILINE)
_IMPORT = re.compile(r"""import\b([^'";]*)\bfrom\s*+['"]([^'"\n]++)['"]""")
_EXPORT = re.compile(r"export\s++(?:const|let|var|function)\s++([\w$]++)\s*+(=?)")
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|mp4|webm|mov|mp3|ogg|wav)\Z", re.IGNORECASE)
_DOWNLOAD = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|zip|rar)\Z", re.IGNORECASE)


def bind_names(file: File) -> None:
    for module in file.tree.modules:
        starts = [match.end() for match in _STATEMENT.finditer(module.text)]
        for start, end in pairwise([*starts, len(module.text)]):
            _bind(file, Line(module.start + start, module.text[start:end]))


def _bind(file: File, statement: Line) -> None:
    if match := _IMPORT.match(statement.text):
        module = Line(statement.start + match.start(2), match[2])
        for word in re.split("[,{}]", match[1]):
            if name := "".join(word.split()[-1:]):
                _import(file, name, module)
    elif match := _EXPORT.match(statement.text):
        file.imports[match[1]] = Line(statement.start, "")
        code = Line(statement.start + match.end(), statement.text[match.end() :])
        # What cannot be read is reported where it is used.
        with suppress(NeedsJavaScript):
            if match[2]:
                file.names[match[1]] = evaluate(file, code, whole=False)


def _import(file: File, name: str, module: Line) -> None:
    file.imports[name] = module
    if "raw-loader!" in module.text:
        file.names[name] = read_raw(file, module)
    elif (is_image := _IMAGE.search(module.text)) or _DOWNLOAD.search(module.text):
        url = file.names[name] = file.locate(module.text, module, "import")
        file.page.note_link(url, "image" if is_image else "link")
