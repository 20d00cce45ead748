"""MkDocs' `validation` levels, where the settings give them."""

import posixpath
from dataclasses import replace

from docstrata.core.findings import Severity
from docstrata.core.settings import Settings
from docstrata.links.addresses import Address
from docstrata.links.model import Remark, Spot, Use

_SEVERITIES: dict[str, Severity | None] = {"warn": "warning", "info": "note", "ignore": None}


class Validation:
    def __init__(self, settings: Settings) -> None:
        section = settings.config.section("validation")
        self._levels = {
            (part, name): _SEVERITIES[level]
            for part in ("nav", "links")
            for name, level in {**section.values, **section.section(part).values}.items()
            if isinstance(level, str) and level in _SEVERITIES
        }

    @property
    def has_levels(self) -> bool:
        return bool(self._levels)

    def apply(self, use: Use, remarks: list[Remark]) -> list[Remark]:
        """Remarks at the level that is set for their kind. A level may also object to a link that works."""
        if not self._levels or any(remark.rule == "leaves-version" for remark in remarks):
            return remarks
        part, form = "links" if use.page else "nav", _form(use)
        if remarks:
            name = "anchors" if remarks[0].rule == "broken-anchor" else form
            level = self._levels.get((part, name), remarks[0].severity)
            return [replace(remark, severity=level) for remark in remarks if level]
        if form == "not_found" or not (level := self._levels.get((part, form))):
            return []
        what = "an absolute path" if form == "absolute_links" else "not the path of a source file"
        message = f"link {use.link.destination} is {what} (validation.{part}.{form})"
        return [Remark(form.replace("_links", "-link"), message, level, applies=_is_markdown)]


def _is_markdown(spot: Spot | None) -> bool:
    return spot is not None and spot.link.syntax != "html"


def _form(use: Use) -> str:
    """The setting under which MkDocs would report this link."""
    address = Address.of(use.link.destination)
    if address.origin or use.link.href != use.link.destination:
        return "not_found"
    if address.path.startswith("/"):
        return "absolute_links"
    is_vague = use.page and address.path and not posixpath.splitext(address.path)[1]
    return "unrecognized_links" if is_vague else "not_found"
