"""Docusaurus' locales as the languages in which Material has its own words."""

from importlib.resources import files

_OTHER_NAMES = {"zh-HK": "zh-Hant", "zh-MO": "zh-Hant", "no": "nb", "fil": "tl", "ku": "ku-IQ"}


def theme_language(locale: str) -> str:
    """`zh-Hans` is `zh`; a language that Material lacks gets its English words."""
    folder, locale = files("material") / "templates/partials/languages", locale.replace("_", "-")
    known = {(name := file.name.removesuffix(".html")).lower(): name for file in folder.iterdir()}
    parts = _OTHER_NAMES.get(locale, locale).lower().split("-")
    shorter = ("-".join(parts[:length]) for length in range(len(parts), 0, -1))
    return next((known[name] for name in shorter if name in known), "en")
