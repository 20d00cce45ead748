"""MkDocs' `validation` levels: those that the settings give, and those at which MkDocs' own build fails."""

import os
import posixpath
from dataclasses import replace
from urllib.parse import unquote

from docstrata.core import urls
from docstrata.core.findings import Severity
from docstrata.links.addresses import Address
from docstrata.links.model import LinkUse, Location, Problem
from docstrata.site.result import Site
from docstrata.sources.model import MARKDOWN

_SEVERITIES: dict[str, Severity | None] = {"warn": "warning", "info": "note", "ignore": None}


class Validation:
    def __init__(self, site: Site) -> None:
        self._site = site
        section = site.settings.config.section("validation")
        self._levels = {
            (part, name): level
            for part in ("nav", "links")
            for name, level in {**section.values, **section.section(part).values}.items()
            if isinstance(level, str)
        }

    @property
    def has_levels(self) -> bool:
        return bool(self._levels)

    def apply(self, use: LinkUse, problems: list[Problem]) -> list[Problem]:
        """Give a link's problems the level that is set for them. A level may object to a working link."""
        if not self._levels or any(problem.rule == "leaves-version" for problem in problems):
            return problems
        is_resolved = use.link.href != use.link.destination
        form = "not_found" if is_resolved else _form_of(use)
        setting = "anchors" if problems and problems[0].rule == "broken-anchor" else form
        level = self._levels.get((_part_of(use), setting))
        if level is None or level not in _SEVERITIES:
            return problems
        severity = _SEVERITIES[level]
        if severity is None:
            return []
        if problems or form == "not_found":
            return [r if r.rule == "unknown-link" else replace(r, severity=severity) for r in problems]
        what = "an absolute path" if form == "absolute_links" else "not the path of a source file"
        message = f"link {use.link.destination} is {what} (validation.{_part_of(use)}.{form})"
        return [Problem(form.replace("_links", "-link"), message, severity, applies=_is_markdown)]

    def fails_mkdocs(self, use: LinkUse, problem: Problem, location: Location | None) -> bool:
        """Tell whether `mkdocs build --strict` would stop at a link that has this problem."""
        setting = self._setting_of(use, problem, location)
        default = "warn" if setting == "not_found" else "info"
        return self._levels.get((_part_of(use), setting), default) == "warn"

    def _setting_of(self, use: LinkUse, problem: Problem, location: Location | None) -> str:
        """Name the setting under which MkDocs reports a link. It is empty if MkDocs passes over the link."""
        address, form = Address.of(use.link.destination), _form_of(use)
        if address.origin or problem.rule == "unknown-link":
            return ""
        if self._site.settings.dialect == "docusaurus":
            # MkDocs cannot read these pages, and Docusaurus checks a link however it is written.
            by_rule = {"broken-link": "not_found", "broken-image": "not_found", "broken-anchor": "anchors"}
            return by_rule.get(problem.rule, "")
        is_resolved = use.link.href != use.link.destination
        # A link that stands in no source comes from a plugin. Only its form shows that it was Markdown.
        if use.page and not (
            _is_markdown(location) if location else is_resolved or address.path.endswith(MARKDOWN)
        ):
            return ""
        if form == "absolute_links" and self._levels.get((_part_of(use), form)) != "relative_to_docs":
            return form
        if is_resolved or not address.path or self._names_a_source(use, address):
            # A file that is there but excluded from the site is never worth a warning to MkDocs.
            return "anchors" if problem.rule == "broken-anchor" else ""
        return "not_found" if form == "absolute_links" else form

    def _names_a_source(self, use: LinkUse, address: Address) -> bool:
        path = urls.join(use.page.path if use.page else "", unquote(address.path)).lstrip("/")
        folder = self._site.editions[use.key].version.folder
        return not path.startswith("../") and os.path.isfile(folder / path)


def _part_of(use: LinkUse) -> str:
    return "links" if use.page else "nav"


def _is_markdown(location: Location | None) -> bool:
    return location is not None and location.link.syntax != "html"


def _form_of(use: LinkUse) -> str:
    """Name the setting under which MkDocs reports a link of this form that names no source file."""
    address = Address.of(use.link.destination)
    if address.origin:
        return "not_found"
    if address.path.startswith("/"):
        return "absolute_links"
    has_no_suffix = address.path and not posixpath.splitext(address.path)[1]
    return "unrecognized_links" if use.page and has_no_suffix else "not_found"
