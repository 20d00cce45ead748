"""Tracing the problems of built links to findings at their sources, with the edits that fix them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from docstrata.core.findings import Finding, line_of
from docstrata.engine.result import Site
from docstrata.links.addresses import Address, SiteMap
from docstrata.links.languages import is_translated
from docstrata.links.locator import Locator
from docstrata.links.model import Fault, Remark, Spot, Use, uses_of


class Traced(NamedTuple):
    use: Use
    remark: Remark
    spot: Spot | None
    """None where the link is written in no source that can be read."""

    @property
    def new_destination(self) -> str:
        """Return what to write in the source, which is empty if there is no safe fix."""
        rewrite = self.remark.rewrite
        return rewrite.for_link(self.spot.link) if rewrite and self.spot else ""


def trace(
    site: Site,
    remarks: list[tuple[Use, Remark]],
    is_serious: Callable[[Use, Remark, Spot | None], bool] | None = None,
) -> list[Fault]:
    """Turn problems into findings. Any that `is_serious` rejects becomes a note."""
    if not remarks:
        return []
    sitemap, locator = SiteMap(site), Locator(site)
    traced = [
        Traced(use, remark, spot)
        for use, remark in _without_repeats_in_translations(site, remarks)
        for spot in locator.spots(use) or (None,)
        if remark.applies is None or remark.applies(spot)
    ]
    contested = _contested(site, locator, remarks, traced)
    faults, uneditable = [], []
    for one in traced:
        if is_serious and not is_serious(*one):
            one = one._replace(remark=replace(one.remark, severity="note"))
        finding = _finding(locator, one)
        if _is_editable(sitemap, one):
            faults.append(_with_edit(site, one, finding, contested))
        else:
            uneditable.append((one, finding))
    return list(dict.fromkeys(faults)) + _once_each(uneditable)


def _without_repeats_in_translations(
    site: Site, remarks: list[tuple[Use, Remark]]
) -> list[tuple[Use, Remark]]:
    """Drop what a translation repeats: a page that is not translated is the default language's own file."""
    if not any(is_translated(use.key) for use, _ in remarks):
        return remarks
    own = [edition for key, edition in site.editions.items() if not is_translated(key)]
    files = {page.file for edition in own for page in edition.pages if page.facts.links}
    files |= {use.file for use in uses_of(site, lambda link: link.file) if not is_translated(use.key)}
    known = {(use.file, use.link.destination) for use, _ in remarks if not is_translated(use.key)}

    def is_repeat(use: Use, remark: Remark) -> bool:
        if not is_translated(use.key) or use.file not in files:
            return False
        return remark.rule == "leaves-version" or (use.file, use.link.destination) in known

    return [(use, remark) for use, remark in remarks if not is_repeat(use, remark)]


def _contested(
    site: Site, locator: Locator, remarks: list[tuple[Use, Remark]], traced: list[Traced]
) -> set[Spot]:
    """Find the links that several pages or versions share without all of them needing the same fix."""
    needs: dict[Spot, set[str]] = {}
    for one in traced:
        if one.spot:
            needs.setdefault(one.spot, set()).add(one.new_destination)
    rewritten = {use.link.destination for use, remark in remarks if remark.rewrite}
    faulty = {(use.key, id(use.page), use.link) for use, _ in remarks}
    for use in uses_of(site, lambda link: link.destination in rewritten) if rewritten else ():
        if (use.key, id(use.page), use.link) not in faulty:
            for spot in locator.spots(use):
                needs.setdefault(spot, set()).add("")
    return {spot for spot, destinations in needs.items() if len(destinations) > 1}


def _is_editable(sitemap: SiteMap, one: Traced) -> bool:
    """Tell whether the link's source is in the work tree, even if its place there is not known."""
    if one.spot:
        return one.spot.file.editable
    return sitemap.is_editable(one.use.key) or one.use.file == sitemap.site.settings.file.name


def _finding(locator: Locator, one: Traced) -> Finding:
    use, remark, spot = one
    if spot:
        name, (line, column) = spot.file.name, spot.file.place(spot.link)
    else:
        file = locator.file_of(use)
        name, line, column = use.file, line_of(file.text, use.link.destination) if file else 1, 1
    hint = remark.suggestion
    if remark.rewrite and remark.rewrite.markdown and not one.new_destination:
        hint = f"perhaps {remark.rewrite.markdown}"
    versions = (use.key.removesuffix("/"),) if use.key else ()
    return Finding(name, line, remark.message, column, remark.severity, remark.rule, versions, hint)


def _with_edit(site: Site, one: Traced, finding: Finding, contested: set[Spot]) -> Fault:
    spot, new = one.spot, one.new_destination
    if spot is None:
        # A plugin made the link, perhaps from a docstring or from a release's own commit.
        move = one.remark.move
        return Fault(replace(finding, mend=move.new), move=move) if move else Fault(finding)
    if not new or new == spot.link.destination:
        return Fault(finding, spot)
    if spot in contested or _is_a_page_elsewhere(site, spot):
        return Fault(replace(finding, mend=f"{new} (by hand: other pages or versions share this link)"), spot)
    return Fault(replace(finding, mend=new), spot, new)


def _is_a_page_elsewhere(site: Site, spot: Spot) -> bool:
    """Tell whether an entry of the common `nav` names a page in some version, where it counts as no link."""
    if spot.file.name != site.settings.file.name:
        return False
    sharing = (e for e in site.catalog.editions.values() if not (e.version.nav_file or e.version.ref))
    path = spot.link.destination.removeprefix("./")
    return any(path in edition.pages for edition in sharing)


def _once_each(uneditable: Iterable[tuple[Traced, Finding]]) -> list[Fault]:
    """Report each problem that nobody can edit once, at its first place, with all its versions.

    A URL that has moved is fixed through the `links.replace` setting. Any other problem is only a note.
    """
    faults: dict[tuple[str, str], Fault] = {}
    for one, finding in uneditable:
        page, is_rooted = one.use.page, Address.of(one.use.link.href).is_rooted
        key = finding.message, page.url if page and not is_rooted else ""
        if key in faults:
            first = faults[key].finding
            versions = tuple(dict.fromkeys(first.versions + finding.versions))
            faults[key] = faults[key]._replace(finding=replace(first, versions=versions))
        elif one.remark.move:
            faults[key] = Fault(replace(finding, mend=one.remark.move.new), move=one.remark.move)
        else:
            hint = f"{one.new_destination} (this version has no source to edit)"
            faults[key] = Fault(
                replace(finding, severity="note", mend=hint if one.new_destination else finding.mend)
            )
    return list(faults.values())
