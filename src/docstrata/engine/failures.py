"""Trace an error in a template or a plugin to the user's own file that caused it."""

import traceback
from pathlib import Path
from typing import Any

import jinja2

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.engine.job import Job


def failure_of(job: Job, error: BaseException, file: str) -> Failure:
    """Return the failure for an error in the loop.

    `file` takes the blame if neither front matter nor the user's own code is at fault.
    """
    return _in_front_matter(job, error) or _in_own_code(job, error, file)


def _in_own_code(job: Job, error: BaseException, file: str) -> Failure:
    """Name the last line of the user's own templates or hooks that the error passed."""
    line, mend = 1, ""
    for frame in traceback.extract_tb(error.__traceback__):
        path = Path(frame.filename)
        if (
            "-packages" in frame.filename
            or not path.is_file()
            or disk.is_inside(path, Path(__file__).parents[1])
        ):
            continue
        if job.work_tree and disk.is_inside(path, job.work_tree):
            revision = job.version.ref or job.version.commit[:12]
            file, line = f"{revision}:{disk.relative(path, job.work_tree)}", frame.lineno or 1
        elif disk.is_inside(path, job.settings.project):
            file, line = job.settings.name_of(path), frame.lineno or 1
    if job.version.settings_file and file in {source.name for source in job.overrides.values()}:
        mend = "if the template needs one of today's hooks or plugins, name that in `plugins_for_all`"
    return Failure(Finding(file, line, f"{type(error).__name__}: {error}", rule="theme-or-plugin", mend=mend))


def _in_front_matter(job: Job, error: BaseException) -> Failure | None:
    """Name the front matter that caused an error, if any did.

    MkDocs takes any value, and a template trips on it later.

    A page's icon also shows in other pages' sidebars, so the page being written need not be at fault.
    """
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
