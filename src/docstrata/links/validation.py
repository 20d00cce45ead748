"""MkDocs' `validation` levels: those that the settings give, and those at which MkDocs' own build fails."""

import os
import posixpath
from dataclasses import replace
from urllib.parse import unquote

from docstrata.core import urls
from docstrata.core.findings import Severity
from docstrata.engine.result import Site
from docstrata.links.addresses import Address
from docstrata.links.model import Remark, Spot, Use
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

    def apply(self, use: Use, remarks: list[Remark]) -> list[Remark]:
        """Give a link's problems the level that is set for them. A level may object to a working link."""
        if not self._levels or any(remark.rule == "leaves-version" for remark in remarks):
            return remarks
        is_resolved = use.link.href != use.link.destination
        form = "not_found" if is_resolved else _form_of(use)
        setting = "anchors" if remarks and remarks[0].rule == "broken-anchor" else form
        level = self._levels.get((_part_of(use), setting))
        if level is None or level not in _SEVERITIES:
            return remarks
        severity = _SEVERITIES[level]
        if severity is None:
            return []
        if remarks or form == "not_found":
            return [r if r.rule == "unknown-link" else replace(r, severity=severity) for r in remarks]
        what = "an absolute path" if form == "absolute_links" else "not the path of a source file"
        message = f"link {use.link.destination} is {what} (validation.{_part_of(use)}.{form})"
        return [Remark(form.replace("_links", "-link"), message, severity, applies=_is_markdown)]

    def fails_mkdocs(self, use: Use, remark: Remark, spot: Spot | None) -> bool:
        """Tell whether `mkdocs build --strict` would stop at a link that has this problem."""
        setting = self._setting_of(use, remark, spot)
        default = "warn" if setting == "not_found" else "info"
        return self._levels.get((_part_of(use), setting), default) == "warn"

    def _setting_of(self, use: Use, remark: Remark, spot: Spot | None) -> str:
        """Name the setting under which MkDocs reports a link. It is empty if MkDocs passes over the link."""
        address, form = Address.of(use.link.destination), _form_of(use)
        if address.origin or remark.rule == "unknown-link":
            return ""
        if self._site.settings.dialect == "docusaurus":
            # MkDocs cannot read these pages, and Docusaurus checks a link however it is written.
            by_rule = {"broken-link": "not_found", "broken-image": "not_found", "broken-anchor": "anchors"}
            return by_rule.get(remark.rule, "")
        is_resolved = use.link.href != use.link.destination
        # A link that stands in no source comes from a plugin. Only its form shows that it was Markdown.
        if use.page and not (_is_markdown(spot) if spot else is_resolved or address.path.endswith(MARKDOWN)):
            return ""
        if form == "absolute_links" and self._levels.get((_part_of(use), form)) != "relative_to_docs":
            return form
        if is_resolved or not address.path or self._names_a_source(use, address):
            # A file that is there but excluded from the site is never worth a warning to MkDocs.
            return "anchors" if remark.rule == "broken-anchor" else ""
        return "not_found" if form == "absolute_links" else form

    def _names_a_source(self, use: Use, address: Address) -> bool:
        path = urls.join(use.page.path if use.page else "", unquote(address.path)).lstrip("/")
        folder = self._site.editions[use.key].version.folder
        return not path.startswith("../") and os.path.isfile(folder / path)


def _part_of(use: Use) -> str:
    return "links" if use.page else "nav"


def _is_markdown(spot: Spot | None) -> bool:
    return spot is not None and spot.link.syntax != "html"


def _form_of(use: Use) -> str:
    """Name the setting under which MkDocs reports a link of this form that names no source file."""
    address = Address.of(use.link.destination)
    if address.origin:
        return "not_found"
    if address.path.startswith("/"):
        return "absolute_links"
    has_no_suffix = address.path and not posixpath.splitext(address.path)[1]
    return "unrecognized_links" if use.page and has_no_suffix else "not_found"
