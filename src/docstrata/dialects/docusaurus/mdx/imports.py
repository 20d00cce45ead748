"""Reads the files that a page imports."""

import posixpath

from docstrata.dialects.docusaurus.mdx.context import REFERENCE_MARK, File
from docstrata.dialects.docusaurus.mdx.tree import Line
from docstrata.sources.model import SITE

SCRIPTS = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs")


def script_files(path: str) -> list[str]:
    """Return the files that an import of JavaScript may mean, in the order in which they are tried."""
    if path.endswith(SCRIPTS):
        return [path]
    return [f"{stem}{suffix}" for stem in (path, f"{path}/index") for suffix in SCRIPTS]


def origin_of(file: File, module: str) -> str:
    """Return the origin of a file that `file` imports."""
    if module.startswith(SITE):
        return SITE + posixpath.normpath(module.removeprefix(SITE))
    root = SITE if file.origin.startswith(SITE) else ""
    folder = posixpath.dirname(file.origin.removeprefix(root))
    return root + posixpath.normpath(posixpath.join(folder, module))


def read_import(file: File, module: Line) -> str | None:
    text = file.page.read(origin_of(file, module.text))
    if text is None:
        file.report(module.start, f"the imported file {module.text} does not exist", "import", "error")
        return None
    # Even an empty file takes time to read.
    file.spend(module.start, len(text) + 1000)
    return text


def read_raw(file: File, module: Line) -> str:
    """Return the text of a file that is imported through webpack's `raw-loader`."""
    text = read_import(file, Line(module.start, module.text.rpartition("!")[2]))
    return (text or "").replace(REFERENCE_MARK, "\ufffd")
