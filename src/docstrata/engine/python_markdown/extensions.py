"""The Markdown extensions for one version."""

from importlib.util import find_spec
from typing import Any

from markdown import Extension
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils.yaml import ConfigDirPlaceholder, DocsDirPlaceholder, RelativeDirPlaceholder

from docstrata.core.config_file import Tagged, extensions_of, is_pure_extension
from docstrata.dialects.mkdocs.edition import own_config
from docstrata.engine.job import Job
from docstrata.engine.python_markdown.bounds import Bounds
from docstrata.engine.python_markdown.snippets import NAME as SNIPPETS
from docstrata.engine.python_markdown.snippets import Snippets


class Extensions:
    """Today's, with two things from a release's own config: where it found its snippets, and the
    extensions that have been dropped since, whose markup would otherwise show as text."""

    def __init__(self, job: Job, config: MkDocsConfig) -> None:
        self.names: list[str | Extension] = list(config.markdown_extensions)
        self.options: dict[str, Any] = dict(config.mdx_configs or {})
        has_own = job.version.nav_file and job.settings.dialect == "mkdocs"
        own = own_config(job.settings, job.version).values if has_own else {}
        today = {str(name).removeprefix("markdown.extensions.") for name in self.names}
        taken = {
            name: options or {}
            for name, options in extensions_of(own).items()
            if name == SNIPPETS or (name.removeprefix("markdown.extensions.") not in today and _loads(name))
        }
        for name, options in taken.items():
            self.names += [name] * (name not in self.names)
            values = {key: _made(value, config) for key, value in options.items()}
            self.options[name] = {key: value for key, value in values.items() if "Tagged(" not in repr(value)}
        taken.pop(SNIPPETS, None)
        own_snippets = {k: v for k, v in self.options.get(SNIPPETS, {}).items() if k != "base_path"}
        self.key = repr((job.settings.config.values.get("markdown_extensions"), taken, own_snippets))
        self.snippets = (
            Snippets(job, config, self.options.get(SNIPPETS, {})) if SNIPPETS in self.names else None
        )
        self.names += [*filter(None, [self.snippets]), Bounds(job, config, self.snippets)]


def _loads(name: str) -> bool:
    return is_pure_extension(name) and (not name.startswith("pymdownx.") or find_spec(name) is not None)


def _made(value: Any, config: MkDocsConfig) -> Any:
    if isinstance(value, list):
        return [_made(item, config) for item in value]
    if not isinstance(value, Tagged) or value.tag != "!relative":
        return value
    start, _, rest = str(value.value).partition("/")
    kinds = {"$config_dir": ConfigDirPlaceholder, "$docs_dir": DocsDirPlaceholder}
    return kinds[start](config, rest) if start in kinds else RelativeDirPlaceholder(config)
