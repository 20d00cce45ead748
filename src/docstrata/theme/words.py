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
        """For a script element. Jinja's `tojson` takes six bytes for each letter beyond ASCII."""
        return json.dumps(self.translations, ensure_ascii=False, separators=(",", ":")).replace(
            "<", "\\u003c"
        )

    def __call__(self, english: str, *values: str) -> str:
        """Plain text, with the values in the places of `{0}` and `{1}`."""
        places = {f"{{{index}}}": value for index, value in enumerate(values)}
        return re.sub(r"\{\d\}", lambda m: places.get(m[0], m[0]), self.translations.get(english, english))


def words_of(settings: Settings) -> Words:
    """Ours for `theme.language`, and on top of them the user's from `extra.words`."""
    language = str(chosen_theme(settings).get("language") or "en")
    ours = next((file for file in LOCALES.iterdir() if file.stem == language), None)
    chosen = settings.config.section("extra").section("words").section(language)
    own = {str(english): chosen.get(english, str, english) for english in chosen.values}
    return Words((json.loads(ours.read_bytes()) if ours else {}) | own)
