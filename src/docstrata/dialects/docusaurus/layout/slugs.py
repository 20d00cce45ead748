"""Makes slugs as GitHub makes them, which Docusaurus uses for headings and for the URLs of categories."""

import re
import unicodedata

_KEPT = ("L", "M", "Nd", "Nl", "Pc")


class Slugger:
    """This numbers a slug that it has given before: `setup`, `setup-1`, `setup-2`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def slug(self, text: str, keep_case: bool = False) -> str:
        text = text if keep_case else text.lower()
        slug = first = re.sub(r"[^a-z0-9 _-]", _keep_letter, text).replace(" ", "-")
        while slug in self._repeats:
            self._repeats[first] += 1
            slug = f"{first}-{self._repeats[first]}"
        self._repeats[slug] = 0
        return slug


def _keep_letter(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]).startswith(_KEPT) else ""
