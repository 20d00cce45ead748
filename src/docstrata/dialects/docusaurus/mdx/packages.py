"""Provides stand-ins for what components import from packages and from style sheets."""

import posixpath
import re
from collections.abc import Callable

from docstrata.dialects.docusaurus.javascript.library import whole
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Unknown, is_true
from docstrata.dialects.docusaurus.mdx.values import as_text, base_url

CSS_MODULES = (".module.css", ".module.scss")


class CssModule(dict[str, str]):
    """This is what `import styles from './Card.module.css'` gives: a class name for every key."""

    def __init__(self, path: str) -> None:
        self._path = path

    def get(self, key: str, default: object = None) -> str:
        return module_class(self._path, key)


def module_class(path: str, name: str) -> str:
    """Return the built name of a CSS module's class: `Card_title` for `.title` in Card.module.css."""
    folder, file = posixpath.split(path)
    stem = file.partition(".")[0]
    owner = posixpath.basename(folder) if stem in ("styles", "style", "index") else stem
    return re.sub(r"[^\w-]|^(?=[0-9])", "_", owner) + f"_{name}"


def package_export(package: str, name: str) -> Function | Unknown:
    """Return the stand-in for a package's export. `name` is `default` for the default one."""
    unknown = Unknown(name, Place(""), module=package)
    action = _FUNCTIONS.get((package, name))
    return Function(whole(action), unknown) if action else unknown


def _class_names(*values: object) -> str:
    names: list[str] = []
    for value in values:
        if isinstance(value, dict):
            names += [name for name, is_on in value.items() if is_true(is_on)]
        elif value:
            names.append(_class_names(*value) if isinstance(value, list) else as_text(value))
    return " ".join(filter(None, names))


_FUNCTIONS: dict[tuple[str, str], Callable[..., object]] = {
    ("clsx", "default"): _class_names,
    ("clsx", "clsx"): _class_names,
    ("classnames", "default"): _class_names,
    ("@docusaurus/useBaseUrl", "default"): base_url,
    ("@docusaurus/Translate", "translate"): lambda text: text["message"],
}
