"""From remarks on built links to findings at their sources."""

from docstrata.core.findings import Finding, line_of
from docstrata.engine.result import Site
from docstrata.links.languages import is_translated
from docstrata.links.locator import Locator
from docstrata.links.model import Fault, Remark, Spot, Use, uses_of


def trace(site: Site, remarks: list[tuple[Use, Remark]]) -> list[Fault]:
    """A link that several pages or versions share is rewritten only if all of them need the same mend."""
    if not remarks:
        return []
    locator = Locator(site)
    traced = [
        (use, remark, spot)
        for use, remark in _without_echoes(site, remarks)
        for spot in locator.spots(use) or (None,)
        if remark.applies is None or remark.applies(spot)
    ]
    wishes: dict[Spot, set[str]] = {}
    for _, remark, spot in traced:
        if spot:
            wish = remark.rewrite.for_link(spot.link) if remark.rewrite else ""
            wishes.setdefault(spot, set()).add(wish)
    rewritten = {use.link.destination for use, remark in remarks if remark.rewrite}
    faulty = {(use.key, id(use.page), use.link) for use, _ in remarks}
    for use in uses_of(site, lambda link: link.destination in rewritten) if rewritten else ():
        if (use.key, id(use.page), use.link) not in faulty:
            for spot in locator.spots(use):
                wishes.setdefault(spot, set()).add("")
    faults = (_fault(site, locator, use, remark, spot, wishes) for use, remark, spot in traced)
    return list(dict.fromkeys(faults))


def _without_echoes(site: Site, remarks: list[tuple[Use, Remark]]) -> list[tuple[Use, Remark]]:
    """A page that is not translated is the default language's file. Elsewhere only its breaks are news."""
    if not any(is_translated(use.key) for use, _ in remarks):
        return remarks
    own = [edition for key, edition in site.editions.items() if not is_translated(key)]
    files = {page.file for edition in own for page in edition.pages if page.facts.links}
    files |= {use.file for use in uses_of(site, lambda link: link.file) if not is_translated(use.key)}
    known = {(use.file, use.link.destination) for use, _ in remarks if not is_translated(use.key)}
    return [
        (use, remark)
        for use, remark in remarks
        if not (is_translated(use.key) and use.file in files)
        or (remark.rule != "leaves-version" and (use.file, use.link.destination) not in known)
    ]


def _fault(
    site: Site,
    locator: Locator,
    use: Use,
    remark: Remark,
    spot: Spot | None,
    wishes: dict[Spot, set[str]],
) -> Fault:
    def finding(file: str, line: int, column: int, mend: str) -> Finding:
        versions = (use.key.removesuffix("/"),) if use.key else ()
        return Finding(file, line, remark.message, column, remark.severity, remark.rule, versions, mend)

    perhaps = f"perhaps {remark.rewrite.markdown}" if remark.rewrite and remark.rewrite.markdown else ""
    if spot is None:
        file = locator.file_of(use)
        line = line_of(file.text, use.link.destination) if file else 1
        return Fault(finding(use.file, line, 1, perhaps or remark.suggestion))
    place = spot.file.name, *spot.file.place(spot.link)
    wish = remark.rewrite.for_link(spot.link) if remark.rewrite else ""
    if not wish or wish == spot.link.destination:
        return Fault(finding(*place, remark.suggestion if wish else perhaps or remark.suggestion), spot)
    if not spot.file.editable:
        return Fault(finding(*place, f"{wish} (by hand: this version is built from git)"), spot)
    if len(wishes[spot]) > 1 or _hides_other_uses(site, spot):
        return Fault(finding(*place, f"{wish} (by hand: other pages or versions share this link)"), spot)
    return Fault(finding(*place, wish), spot, wish)


def _hides_other_uses(site: Site, spot: Spot) -> bool:
    """An entry of the common `nav` is no link in the versions in which it names a page."""
    sharing = (e for e in site.catalog.editions.values() if not (e.version.nav_file or e.version.ref))
    path = spot.link.destination.removeprefix("./")
    return spot.file.name == site.settings.file.name and any(path in edition.pages for edition in sharing)
