"""Material's settings where the user has chosen none."""

from typing import Any

from docstrata.core.settings import Settings

MATERIAL_NAMES = ("material", "materialx")
"""Either name stands for whichever of Material and its fork is installed."""

_DOCUSAURUS_FEATURES = ("navigation.footer", "content.code.copy", "content.action.edit")
_DOCUSAURUS_NEEDS = ("navigation.indexes", "content.tabs.link")
_SCHEMES = (("light", "default", "weather-night", "dark"), ("dark", "slate", "weather-sunny", "light"))


def chosen_theme(settings: Settings) -> dict[str, Any]:
    """Return the `theme` setting as a mapping. A site that names no theme gets Material."""
    theme = settings.config.values.get("theme") or "material"
    return dict(theme) if isinstance(theme, dict) else {"name": theme}


def theme_defaults(settings: Settings) -> dict[str, Any]:
    """Return the values that go on top of the user's `theme`."""
    chosen = chosen_theme(settings)
    palette = [
        {
            "media": f"(prefers-color-scheme: {mode})",
            "scheme": scheme,
            "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
        }
        for mode, scheme, icon, other in _SCHEMES
    ]
    values: dict[str, Any] = {
        key: value for key, value in {"font": False, "palette": palette}.items() if key not in chosen
    }
    if isinstance(chosen.get("features"), str):
        # Material's templates find a feature in text as well as in a list.
        values["features"] = chosen["features"] = chosen["features"].replace(",", " ").split()
    elif "features" in chosen:
        settings.config.section("theme").get("features", list, [])
    if settings.dialect == "docusaurus":
        features = chosen.get("features", _DOCUSAURUS_FEATURES) or ()
        values["features"] = list(dict.fromkeys([*features, *_DOCUSAURUS_NEEDS]))
    if settings.options.values.get("announcement"):
        values["features"] = [*(values.get("features") or chosen.get("features") or ()), "announce.dismiss"]
    return values


def extra_defaults(settings: Settings) -> dict[str, Any]:
    """Return the values of `extra` that hold unless the user sets others."""
    return {"version": {"provider": "mike"}, "scope": settings.base_path}
