"""Writes a style sheet that gives Material the site's colours and fonts, and its pages their own classes."""

from collections.abc import Iterator, Mapping, Set
from pathlib import Path

from docstrata.core import disk
from docstrata.dialects.docusaurus.mdx.packages import CSS_MODULES
from docstrata.migrate.css_rules import SCHEMES, SiteStyles
from docstrata.migrate.option import Option

FOLDER = "brand"
"""The folder of the style sheet, within the static folder."""
SHEET = f"{FOLDER}/brand.css"
_BODY = "body[data-md-color-primary]"
_IN_BOTH_MODES = {
    "--ifm-color-primary": ("--md-typeset-a-color", "--md-accent-fg-color"),
    "--ifm-link-color": ("--md-typeset-a-color",),
    "--ifm-link-hover-color": ("--md-accent-fg-color",),
    "--ifm-font-family-base": ("--md-text-font",),
    "--ifm-font-family-monospace": ("--md-code-font",),
}
_IN_ONE_MODE = {
    "--ifm-background-color": "--md-default-bg-color",
    "--ifm-font-color-base": "--md-typeset-color",
    "--ifm-code-background": "--md-code-bg-color",
    "--docusaurus-highlighted-code-line-bg": "--md-code-hl-color--light",
}
"""The variables that hold for one colour mode only.

Docusaurus' dark mode has values of its own for these, so the light ones do not carry on into it.
"""


def brand_files(
    root: Path, project: Path, config: Option, theme: Option | None, classes: Set[str]
) -> dict[str, bytes]:
    """Return the sheet and the files that it needs, by their paths in the static folder.

    There may be none.
    """
    styles = SiteStyles(root, project, classes)
    own = Path(__file__).with_name("infima.css")
    styles.add(own.read_text(encoding="utf-8"), own)
    for file in sorted(path for path in root.glob("src/**/*.module.*") if path.name.endswith(CSS_MODULES)):
        styles.read(file)
    styles.dropped = 0
    for name in theme["customCss"].texts("extra_css") if theme else ():
        styles.read(root / name)
        if theme and not name.endswith(".css"):
            theme["customCss"].leave(
                f"{disk.relative(root / name, root)} was read as plain CSS, without Sass"
            )
    rules = [*_colours_and_fonts(styles.variables, config), *_announcement(config), *styles.rules]
    css = "\n".join(rules)
    css = "\n".join([*styles.imports, *styles.fonts_and_animations(css), css]).strip()
    config.reading.findings += styles.findings
    if theme and styles.dropped:
        cause = f"{styles.dropped} CSS rules were left out, as they name no class that the pages use"
        config.reading.findings.append(theme["customCss"].place.finding(cause, "styles", severity="note"))
    files = {f"{FOLDER}/{name}": content for name, content in styles.files.items()}
    return {SHEET: f"{css}\n".encode(errors="replace"), **files} if css else {}


def _colours_and_fonts(variables: Mapping[str, Mapping[str, str]], config: Option) -> Iterator[str]:
    """Yield the site's own variables, which its pages may use too, and then Material's set from them."""
    for mode, values in variables.items():
        yield from _rule(f"body{SCHEMES.get(mode, '')}", values)
    has_coloured_bar = config["themeConfig"]["navbar"]["style"].value == "primary"
    for mode, scheme in SCHEMES.items():
        known = {**variables[""], **variables[mode]}
        material = {
            ours: f"var({name})" for name in _IN_BOTH_MODES if name in known for ours in _IN_BOTH_MODES[name]
        }
        own = known if mode == "light" else variables[mode]
        material |= {ours: f"var({name})" for name, ours in _IN_ONE_MODE.items() if name in own}
        if has_coloured_bar and "--ifm-color-primary" in known:
            material["--md-primary-fg-color"] = "var(--ifm-color-primary)"
        yield from _rule(_BODY + scheme, material)
    if "--ifm-heading-font-family" in variables[""]:
        yield from _rule(
            ".md-typeset :is(h1, h2, h3, h4, h5, h6)", {"font-family": "var(--ifm-heading-font-family)"}
        )


def _announcement(config: Option) -> Iterator[str]:
    bar = config["themeConfig"]["announcementBar"]
    colours = {
        "background-color": bar["backgroundColor"].text("extra_css"),
        "color": bar["textColor"].text("extra_css"),
    }
    if colours["background-color"]:
        colours["color"] = colours["color"] or "#000"
    yield from _rule(
        ".md-banner, .md-banner .md-typeset a", {name: value for name, value in colours.items() if value}
    )


def _rule(selector: str, values: Mapping[str, str]) -> Iterator[str]:
    if values:
        yield "\n".join([f"{selector} {{", *(f"  {name}: {value};" for name, value in values.items()), "}"])
