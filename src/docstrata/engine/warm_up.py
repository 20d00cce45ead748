"""Load what the loops of all versions need, once and before workers are forked."""

from contextlib import suppress

import jinja2
import markdown.util
import mkdocs.utils

import docstrata.engine.edited_pages  # noqa: F401
from docstrata.core.findings import Failure
from docstrata.engine.config import extends_material, load_config
from docstrata.engine.job import Job
from docstrata.engine.layout.theme import Theme


def load_settings_and_templates(job: Job) -> None:
    """Load those of a version without foreign code. The next such version can mostly use the same."""
    # The loop meets the same fault, and reports it.
    with suppress(Failure, jinja2.TemplateError, UnicodeError):
        config, _ = load_config(job, str(job.cache.folder / "unused"))
        if extends_material(config) and not job.links_only:
            Theme(job, config).load_templates()


def load_libraries() -> None:
    """Load what a version with foreign code can share with the others: no settings, and none of that code."""
    import docstrata.engine.foreign
    import docstrata.engine.python_markdown.structure  # noqa: F401

    # Each of these reads the metadata of every installed package, and remembers its answer.
    mkdocs.utils.get_themes()
    markdown.util.get_installed_extensions()
