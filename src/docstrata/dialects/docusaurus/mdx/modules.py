"""Binds the names in a page's `import` and `export` statements."""

import re
from collections import ChainMap
from contextlib import suppress

from docstrata.core import data
from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.mdx.context import REFERENCE_MARK, File
from docstrata.dialects.docusaurus.mdx.imports import origin_of, read_import, read_raw, script_files
from docstrata.dialects.docusaurus.mdx.packages import CSS_MODULES, CssModule, package_export
from docstrata.dialects.docusaurus.mdx.script import guarded
from docstrata.dialects.docusaurus.mdx.tree import Container, Line, Tree
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript
from docstrata.sources.model import MDX, SITE

_IMPORT = re.compile(
    r"""(?:^|;)[ \t]*+import\b((?>(?!\b(?:from|import)\b)[^'";])*+)from\s*+"""
    r"""['"]((?<=")[^"\n]++|[^'\n]++)['"]""",
    re.MULTILINE,
)
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|mp4|webm|mov|mp3|ogg|wav)\Z", re.IGNORECASE)
_DOWNLOAD = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|zip|rar)\Z", re.IGNORECASE)


def bind_names(file: File) -> None:
    """Bind a file's imports and exports. Imports hold from the top of the file, wherever they stand."""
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


def site_wide_component(file: File, name: str) -> object:
    """Return what the site's `MDXComponents` file gives every page under this name, if anything."""
    components = _exported(_load_script(file, Line(0, f"{SITE}src/theme/MDXComponents")), "default")
    return components.get(name) if isinstance(components, dict) else None


def _bind_imports(file: File, code: Line) -> None:
    for match in _IMPORT.finditer(code.text):
        module = Line(code.start + match.start(2), match[2])
        plain, _, named = match[1].partition("{")
        for words in filter(None, map(str.split, plain.split(","))):
            _bind(file, words[-1], module, "*" if words[0] == "*" else "default")
        for words in filter(None, map(str.split, named.replace("}", "").split(","))):
            _bind(file, words[-1], module, words[0])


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
    elif not module.text.startswith((".", SITE)):
        file.names[name] = package_export(module.text, exported_as)
    elif module.text.endswith(CSS_MODULES):
        file.names[name] = CssModule(origin_of(file, module.text))
    elif module.text.endswith(".json"):
        try:
            values = data.parse_json(read_import(file, module) or "null", origin_of(file, module.text))
            file.names[name] = _exported(values, exported_as)
        except Failure as failure:
            file.page.findings += failure.findings
    elif not module.text.lower().partition("?")[0].endswith(MDX):
        value = _exported(_load_script(file, module), exported_as)
        if value is not None:
            file.names[name] = value


def _exported(exports: object, name: str) -> object:
    if name == "*" or (name == "default" and not getattr(exports, "is_module", False)):
        return exports
    return exports.get(name) if isinstance(exports, dict) else None


def _load_script(file: File, module: Line) -> object:
    """Return the exports of one of the site's JavaScript files, or None if there is none that can be read."""
    page, stem = file.page, origin_of(file, module.text)
    if stem in page.scripts or not module.text.startswith((".", SITE)):
        return page.scripts.get(stem)
    page.scripts[stem] = None  # Files may import each other in a circle.
    for origin in script_files(stem):
        if (text := page.read(origin)) is not None:
            file.spend(module.start, len(text) + 1000)
            script = File(
                page,
                text.replace(REFERENCE_MARK, "\ufffd"),
                origin,
                file,
                Tree(Container("root", 0)),
                ChainMap({}, {}),
            )
            page.scripts[stem] = _read_exports(script, module.start)
            break
    return page.scripts[stem]


def _read_exports(script: File, offset: int) -> object:
    from docstrata.dialects.docusaurus.mdx.interpreter import ScriptFile

    with suppress(NeedsJavaScript), guarded(offset):
        return ScriptFile(script, _bind_imports, _load_script).read_exports()
    return None
