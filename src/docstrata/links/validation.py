"""MkDocs' `validation` levels, where the settings give them."""

import posixpath
from dataclasses import replace

from docstrata.findings import Severity
from docstrata.links.addresses import Address
from docstrata.links.model import Remark, Use
from docstrata.settings import Settings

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

    def apply(self, use: Use, remark: Remark | None) -> Remark | None:
        """The remark at the level that is set for its kind. A level may also object to a link that works."""
        if not self._levels or (remark and remark.rule == "leaves-version"):
            return remark
        part, form = "links" if use.page else "nav", _form(use)
        if remark is None:
            if form == "not_found" or not (severity := self._levels.get((part, form))):
                return None
            what = "an absolute path" if form == "absolute_links" else "not the path of a source file"
            message = f"link {use.link.destination} is {what} (validation.{part}.{form})"
            rule = form.replace("_links", "-link")
            return Remark(rule, message, severity, applies=lambda spot: spot.link.syntax != "html")
        level = self._levels.get(
            (part, "anchors" if remark.rule == "broken-anchor" else form), remark.severity
        )
        return replace(remark, severity=level) if level else None


def _form(use: Use) -> str:
    """The setting under which MkDocs would report this link."""
    address = Address.of(use.link.destination)
    if address.origin or use.link.href != use.link.destination:
        return "not_found"
    if address.path.startswith("/"):
        return "absolute_links"
    is_vague = use.page and address.path and not posixpath.splitext(address.path)[1]
    return "unrecognized_links" if is_vague else "not_found"
