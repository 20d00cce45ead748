"""The theme's own words in the site's language. Each is known by its English text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from docstrata.core.settings import Settings
from docstrata.theme.defaults import chosen_theme

LOCALES = Path(__file__).parent / "locales"


@dataclass(frozen=True)
class Words:
    translations: Mapping[str, str]

    @cached_property
    def json(self) -> str:
        """The translations as JSON for a script element. Jinja's `tojson` would escape all but ASCII."""
        text = json.dumps(self.translations, ensure_ascii=False, separators=(",", ":"))
        return text.replace("<", "\\u003c")

    def __call__(self, english: str, *values: str) -> str:
        """Translate a text, and put the values in the places of `{0}` and `{1}`. The result is plain text."""
        places = {f"{{{index}}}": value for index, value in enumerate(values)}
        return re.sub(r"\{\d\}", lambda m: places.get(m[0], m[0]), self.translations.get(english, english))


def words_of(settings: Settings) -> Words:
    """Return our translations for `theme.language`, with the user's from `extra.words` on top."""
    language = str(chosen_theme(settings).get("language") or "en")
    ours = next((file for file in LOCALES.iterdir() if file.stem == language), None)
    chosen = settings.config.section("extra").section("words").section(language)
    own = {str(english): chosen.get(english, str, english) for english in chosen.values}
    return Words((json.loads(ours.read_bytes()) if ours else {}) | own)
