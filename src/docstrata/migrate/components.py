"""React code that the pages or the theme rely on."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from docstrata.core.findings import Failure, Finding
from docstrata.dialects.docusaurus.mdx.render import render
from docstrata.sources.model import MDX, Catalog

_COMPONENT = re.compile(r"the component <(.+?)> cannot be rendered")


def custom_components(catalog: Catalog) -> list[Finding]:
    """One finding for each component, at its first use."""
    first: dict[str, Finding] = {}
    uses: Counter[str] = Counter()
    editions = catalog.all_editions
    sources = [s for edition in editions for path, s in edition.files.items() if path.endswith(MDX)]
    seen = set()
    for source in sources:
        if source.digest in seen:
            continue
        seen.add(source.digest)
        try:
            text = source.text()
            findings = (
                render(text, lambda _: "", highlight=False).findings if re.search("<[A-Z]", text) else ()
            )
        except Failure:
            continue  # The build reports it, with its own words.
        for finding in findings:
            if match := _COMPONENT.match(finding.message):
                first.setdefault(match[1], replace(finding, file=source.name))
                uses[match[1]] += 1
    return [
        replace(
            finding,
            message=f"the component <{name}> was not carried over; its inner text is kept"
            + f" ({uses[name]} uses)" * (uses[name] > 1),
            rule="component",
            mend=f"write the template components/{name}.html, and set `components: components`",
        )
        for name, finding in first.items()
    ]


def theme_overrides(root: Path) -> list[Finding]:
    """The classic theme's components that the site has replaced."""
    cause, mend = "this part of the theme was not carried over", "override Material's in `theme.custom_dir`"
    parts = sorted(path for path in (root / "src" / "theme").glob("*") if not path.name.startswith("."))
    files = (min(part.rglob("*.[jt]s*"), key=lambda p: (len(p.parts), p), default=part) for part in parts)
    return [
        Finding(file.relative_to(root).as_posix(), 1, cause, rule="component", mend=mend) for file in files
    ]
