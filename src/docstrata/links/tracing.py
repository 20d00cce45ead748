"""Tracing the problems of built links to findings at their sources, with the edits that fix them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from docstrata.core.findings import Finding, line_of
from docstrata.links.addresses import Address, SiteMap
from docstrata.links.languages import is_translated
from docstrata.links.locator import Locator
from docstrata.links.model import Fault, LinkUse, Location, Problem, uses_of
from docstrata.site.result import Site


class Traced(NamedTuple):
    use: LinkUse
    problem: Problem
    location: Location | None
    """None where the link is written in no source that can be read."""

    @property
    def new_destination(self) -> str:
        """Return what to write in the source, which is empty if there is no safe fix."""
        rewrite = self.problem.rewrite
        return rewrite.for_link(self.location.link) if rewrite and self.location else ""


def trace(
    site: Site,
    problems: list[tuple[LinkUse, Problem]],
    is_serious: Callable[[LinkUse, Problem, Location | None], bool] | None = None,
) -> list[Fault]:
    """Turn problems into findings. Any that `is_serious` rejects becomes a note."""
    if not problems:
        return []
    sitemap, locator = SiteMap(site), Locator(site)
    traced = [
        Traced(use, problem, location)
        for use, problem in _without_repeats_in_translations(site, problems)
        for location in locator.locations(use) or (None,)
        if problem.applies is None or problem.applies(location)
    ]
    contested = _contested(site, locator, problems, traced)
    faults, uneditable = [], []
    for one in traced:
        if is_serious and not is_serious(*one):
            one = one._replace(problem=replace(one.problem, severity="note"))
        finding = _finding(locator, one)
        if _is_editable(sitemap, one):
            faults.append(_with_edit(site, one, finding, contested))
        else:
            uneditable.append((one, finding))
    return list(dict.fromkeys(faults)) + _once_each(uneditable)


def _without_repeats_in_translations(
    site: Site, problems: list[tuple[LinkUse, Problem]]
) -> list[tuple[LinkUse, Problem]]:
    """Drop what a translation repeats: a page that is not translated is the default language's own file."""
    if not any(is_translated(use.key) for use, _ in problems):
        return problems
    own = [edition for key, edition in site.editions.items() if not is_translated(key)]
    files = {page.file for edition in own for page in edition.pages if page.facts.links}
    files |= {use.file for use in uses_of(site, lambda link: link.file) if not is_translated(use.key)}
    known = {(use.file, use.link.destination) for use, _ in problems if not is_translated(use.key)}

    def is_repeat(use: LinkUse, problem: Problem) -> bool:
        if not is_translated(use.key) or use.file not in files:
            return False
        return problem.rule == "leaves-version" or (use.file, use.link.destination) in known

    return [(use, problem) for use, problem in problems if not is_repeat(use, problem)]


def _contested(
    site: Site, locator: Locator, problems: list[tuple[LinkUse, Problem]], traced: list[Traced]
) -> set[Location]:
    """Find the links that several pages or versions share without all of them needing the same fix."""
    needs: dict[Location, set[str]] = {}
    for one in traced:
        if one.location:
            needs.setdefault(one.location, set()).add(one.new_destination)
    rewritten = {use.link.destination for use, problem in problems if problem.rewrite}
    faulty = {(use.key, id(use.page), use.link) for use, _ in problems}
    for use in uses_of(site, lambda link: link.destination in rewritten) if rewritten else ():
        if (use.key, id(use.page), use.link) not in faulty:
            for location in locator.locations(use):
                needs.setdefault(location, set()).add("")
    return {location for location, destinations in needs.items() if len(destinations) > 1}


def _is_editable(sitemap: SiteMap, one: Traced) -> bool:
    """Tell whether the link's source is in the work tree, even if its place there is not known."""
    if one.location:
        return one.location.file.editable
    return sitemap.is_editable(one.use.key) or one.use.file == sitemap.site.settings.file.name


def _finding(locator: Locator, one: Traced) -> Finding:
    use, problem, location = one
    if location:
        name, (line, column) = location.file.name, location.file.place(location.link)
    else:
        file = locator.file_of(use)
        name, line, column = use.file, line_of(file.text, use.link.destination) if file else 1, 1
    hint = problem.suggestion
    if problem.rewrite and problem.rewrite.markdown and not one.new_destination:
        hint = f"perhaps {problem.rewrite.markdown}"
    versions = (use.key.removesuffix("/"),) if use.key else ()
    return Finding(name, line, problem.message, column, problem.severity, problem.rule, versions, hint)


def _with_edit(site: Site, one: Traced, finding: Finding, contested: set[Location]) -> Fault:
    location, new = one.location, one.new_destination
    if location is None:
        # A plugin made the link, perhaps from a docstring or from a release's own commit.
        move = one.problem.move
        return Fault(replace(finding, mend=move.new), move=move) if move else Fault(finding)
    if not new or new == location.link.destination:
        return Fault(finding, location)
    if location in contested or _is_a_page_elsewhere(site, location):
        return Fault(
            replace(finding, mend=f"{new} (by hand: other pages or versions share this link)"), location
        )
    return Fault(replace(finding, mend=new), location, new)


def _is_a_page_elsewhere(site: Site, location: Location) -> bool:
    """Tell whether an entry of the common `nav` names a page in some version, where it counts as no link."""
    if location.file.name != site.settings.file.name:
        return False
    sharing = (e for e in site.catalog.editions.values() if not (e.version.nav_file or e.version.ref))
    path = location.link.destination.removeprefix("./")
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
            faults[key] = faults[key].also_in(finding.versions)
        elif one.problem.move:
            faults[key] = Fault(replace(finding, mend=one.problem.move.new), move=one.problem.move)
        else:
            hint = f"{one.new_destination} (this version has no source to edit)"
            faults[key] = Fault(
                replace(finding, severity="note", mend=hint if one.new_destination else finding.mend)
            )
    return list(faults.values())
