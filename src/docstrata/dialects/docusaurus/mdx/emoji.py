"""Replaces gitHub's emoji names, such as `:tada:`."""

import re

EMOJI = re.compile(r"(?<![A-Za-z0-9]):[a-z0-9_+-]{1,60}:")


def emoji_of(name: str) -> str | None:
    from pymdownx import gemoji_db

    entry = gemoji_db.emoji.get(gemoji_db.aliases.get(name, name), {})
    points = entry.get("unicode_alt") or entry.get("unicode")
    return "".join(chr(int(point, 16)) for point in points.split("-")) if points else None
