"""Which page's front matter made the theme fail. MkDocs takes any value, and a template trips on it later."""

from typing import Any

import jinja2

from docstrata.core.findings import Failure, Finding, line_of
from docstrata.engine.job import Job


def front_matter_failure(job: Job, error: BaseException) -> Failure | None:
    """A page's icon also shows in other pages' sidebars, so the page being written need not be at fault."""
    findings = [
        Finding(page.source.name, line_of(job.edition.text_of(page), f"{key}:"), cause, rule="front-matter")
        for page in job.edition.pages.values()
        for key, value in page.meta.items()
        if value and (cause := _cause(key, value, error))
    ]
    return Failure(*findings) if findings else None


def _cause(key: str, value: Any, error: BaseException) -> str | None:
    missing = error.name if isinstance(error, jinja2.TemplateNotFound) else None
    is_wrong_type = isinstance(error, AttributeError | TypeError) and f"'{type(value).__name__}'" in str(
        error
    )
    if key == "search" and is_wrong_type and not isinstance(value, dict):
        return f"`search` must be a mapping, such as `search: {{exclude: true}}`, not {value!r}"
    if key == "hide" and is_wrong_type and not isinstance(value, list | str | dict):
        return f"`hide` must be a list, such as `hide: [toc]`, not {value!r}"
    if key == "template" and (missing == value or (is_wrong_type and not isinstance(value, str))):
        return f"neither the theme nor its `custom_dir` has the template {value!r}"
    if key == "icon" and missing == f".icons/{value}.svg":
        return f"the theme has no icon {value!r}"
    return None
