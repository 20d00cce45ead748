"""Works out MkDocs' `theme` setting: logos, colour modes and Material's features."""

from docstrata.migrate.option import Option


def theme_settings(config: Option, docs: Option, has_edit_links: bool) -> dict[str, object]:
    """Set Material up like the classic theme: a plain top bar, system fonts and two colour modes."""
    theme = config["themeConfig"]
    mode, logo = theme["colorMode"], theme["navbar"]["logo"]
    mode.keys("theme.palette")
    logo.keys("theme.logo")
    bar = theme["navbar"]["style"].text("theme.palette")
    light_bar, dark_bar = {"primary": ("custom", "custom"), "dark": ("black", "black")}.get(
        bar, ("white", "black")
    )
    palettes = [
        _palette("light", "default", light_bar, "dark", 7),
        _palette("dark", "slate", dark_bar, "light", 4),
    ]
    if mode["defaultMode"].text("theme.palette") == "dark":
        palettes.reverse()
    unused = [] if mode["respectPrefersColorScheme"].read(bool, "theme.palette") else ["media"]
    if mode["disableSwitch"].read(bool, "theme.palette"):
        palettes, unused = palettes[: 1 if unused else 2], [*unused, "toggle"]
    features = ["navigation.footer", "navigation.indexes", "content.code.copy", "content.tabs.link"]
    chosen = {
        "content.action.edit": has_edit_links,
        "navigation.path": docs["breadcrumbs"].read(bool, "theme.features") is not False,
        "navigation.expand": docs["sidebarCollapsed"].read(bool, "theme.features") is False,
        "header.autohide": theme["navbar"]["hideOnScroll"].read(bool, "theme.features"),
    }
    values = {
        "name": "material",
        "logo": logo["src"].text("theme.logo").removeprefix("/"),
        "logo_dark": logo["srcDark"].text("theme.logo_dark").removeprefix("/"),
        "social_image": theme["image"].text("theme.social_image"),
        "favicon": (config["favicon"].text("theme.favicon") or _icon_tag(config)).removeprefix("/"),
        "font": False,
        "features": features + [name for name, is_on in chosen.items() if is_on],
        "palette": [
            {key: value for key, value in palette.items() if key not in unused} for palette in palettes
        ],
    }
    return {key: value for key, value in values.items() if value != ""}


def _palette(mode: str, scheme: str, primary: str, other: str, icon: int) -> dict[str, object]:
    toggle = {"icon": f"material/brightness-{icon}", "name": f"Switch to {other} mode"}
    return {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "primary": primary,
        "toggle": toggle,
    }


def _icon_tag(config: Option) -> str:
    """Return the icon that `headTags` gives the site, if any."""
    tags = config.peek("headTags")
    for tag in tags if isinstance(tags, list) else ():
        match tag:
            case {"attributes": {"rel": "icon" | "shortcut icon", "href": str(href)}}:
                return str(href)
    return ""
